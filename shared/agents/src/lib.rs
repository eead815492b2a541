//! The agents that serve a business's customers.

mod faq;
mod tools;

use domain::agent::Limits;
use engine::{ActiveTurn, Layer, Speaker, Toolbox};

pub use crate::tools::toolbox;

/// Speaks as whichever agent the turn's channel names.
pub struct CustomerAgent {
    pub tools: Toolbox,
}

impl Speaker for CustomerAgent {
    fn layers(&self, turn: &ActiveTurn<'_>) -> Vec<Layer> {
        let (agent, business) = (turn.agent, &turn.settings.profile);
        let role = format!(
            "You are {}, who serves the customers of {} on WhatsApp. Write as people do there: briefly, with \
             light Markdown at most. Reply in the customer's language, by default {}. Times are in {}.",
            agent.name,
            business.name,
            business.locale.language(),
            business.timezone.iana_name().unwrap_or("UTC"),
        );
        let faq = agent
            .faq
            .iter()
            .map(|entry| format!("Q: {}\nA: {}", agent.fill(&entry.question), agent.fill(&entry.answer)));
        vec![
            Layer { name: "role", text: role },
            Layer { name: "instructions", text: agent.fill(&agent.instructions).into_owned() },
            Layer { name: "faq", text: faq.collect::<Vec<_>>().join("\n") },
        ]
    }

    fn tools(&self) -> &Toolbox {
        &self.tools
    }

    fn limits(&self, turn: &ActiveTurn<'_>) -> Limits {
        turn.agent.limits()
    }

    fn answer_without_model(&self, turn: &ActiveTurn<'_>, question: &str) -> Option<String> {
        let locale = turn.settings.profile.locale;
        let entry = faq::best_match(&turn.agent.faq, question, locale)?;
        Some(format!("{}\n{}", locale.catalogue().no_model_label, turn.agent.fill(&entry.answer)))
    }
}
