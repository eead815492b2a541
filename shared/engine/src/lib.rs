//! The turn engine: prompt, model, tools, draft. It serves every kind of speaker and knows none.

mod history;
mod model;
mod prompt;
mod rounds;
mod tools;
mod transcript;

use std::sync::Arc;

use async_trait::async_trait;
use domain::{agent::Limits, conversation::Handoff, trace::Step};
use models::Completer;
pub use pipeline::brain::{ActiveTurn, Records};
use pipeline::brain::{Draft, Drafter, Interrupted};

pub use crate::{
    prompt::Layer,
    tools::{ReadTool, Tool, Toolbox, WriteTool},
};
use crate::{prompt::Prompt, transcript::Transcript};

/// Someone whom the engine can speak as.
pub trait Speaker: Send + Sync {
    /// The system prompt. It must hold nothing about the contact or the time, so that it can be cached.
    fn layers(&self, turn: &ActiveTurn<'_>) -> Vec<Layer>;

    fn tools(&self) -> &Toolbox;

    fn limits(&self, turn: &ActiveTurn<'_>) -> Limits;

    /// An answer to `question` for a tenant that has no model, or `None` to hand off.
    fn answer_without_model(&self, turn: &ActiveTurn<'_>, question: &str) -> Option<String>;
}

pub struct Engine {
    pub speaker: Box<dyn Speaker>,
    pub completer: Arc<dyn Completer>,
}

#[async_trait]
impl Drafter for Engine {
    /// What comes next is always read from the trace, so a first run and a retry take the same path.
    async fn draft(&self, turn: &mut ActiveTurn<'_>) -> Result<Draft, Interrupted> {
        let limits = self.speaker.limits(turn);
        let models = turn.settings.models.chain(limits.tier);
        let history = history::load(turn, limits.history_tokens).await?;
        if models.is_empty() {
            turn.trace.steps.push(Step::NoModel);
            let answer = self.speaker.answer_without_model(turn, &history::unanswered_text(&history));
            return Ok(answer.map_or(Draft::GiveUp(Handoff::NoAnswer), Draft::Reply));
        }
        let prompt = Prompt::build(&*self.speaker, turn, &history);
        prompt.note_in(&mut turn.trace);
        loop {
            rounds::run_open_calls(self.speaker.tools(), turn).await?;
            if Transcript(&turn.trace.steps).should_withdraw_tools(limits.tool_rounds) {
                turn.trace.steps.push(Step::ToolsWithdrawn);
            }
            match self.ask(turn, &models, &prompt, limits).await? {
                model::Answer::Text(text) => return Ok(Draft::Reply(text)),
                model::Answer::Calls => {}
                model::Answer::None => return Ok(Draft::GiveUp(Handoff::ModelFailed)),
            }
        }
    }
}
