//! Which of a conversation's messages go into the prompt.

use anyhow::Result;
use domain::message::{Kind, Message};
use pipeline::brain::ActiveTurn;

const MAX_MESSAGES: u16 = 200;
/// A pasted document should not crowd out the conversation.
pub const MAX_MESSAGE_CHARS: usize = 8000;

/// The history that fits `budget` tokens, trimmed by whole turns.
///
/// Trimming one turn at a time would change the start of every prompt and defeat the provider's
/// cache. So history grows until it is over budget, and is then cut to half.
pub async fn load(turn: &mut ActiveTurn<'_>, budget: u32) -> Result<Vec<Message>> {
    let (history, budget) = (turn.history(MAX_MESSAGES).await?, budget as usize);
    let (mut messages, too_many) = (history.messages, history.more);
    messages.retain(is_worth_reading);
    if too_many || messages.iter().map(tokens).sum::<usize>() > budget {
        messages.drain(..cut(&messages, budget));
        turn.history_from = messages.first().map(|message| message.position);
    }
    Ok(messages)
}

/// The contact's latest run of messages.
pub fn unanswered_text(messages: &[Message]) -> String {
    let run = messages.rsplit(|message| !message.is_theirs()).find(|run| !run.is_empty()).unwrap_or_default();
    run.iter().filter_map(|message| message.content.text.as_deref()).collect::<Vec<_>>().join("\n")
}

/// The index of the first message to keep.
fn cut(messages: &[Message], budget: usize) -> usize {
    let (mut spent, mut keep_from) = (0, None);
    for (index, message) in messages.iter().enumerate().rev() {
        spent += tokens(message);
        match keep_from {
            Some(start) if spent > budget / 2 || messages.len() - index > usize::from(MAX_MESSAGES / 2) => {
                return start;
            }
            // The turn being answered is kept whole, unless it is a flood.
            None if spent > 2 * budget && index + 1 < messages.len() => return index + 1,
            _ => {}
        }
        if message.is_theirs() && (index == 0 || !messages[index - 1].is_theirs()) {
            keep_from = Some(index);
        }
    }
    keep_from.unwrap_or(0)
}

fn is_worth_reading(message: &Message) -> bool {
    !message.never_arrived() && !matches!(message.content.kind, Kind::Reaction { .. })
}

/// An estimate that suits Portuguese, since each provider has its own tokenizer.
fn tokens(message: &Message) -> usize {
    let text = message.content.text.as_deref().unwrap_or_default();
    4 + domain::text::clip(text, MAX_MESSAGE_CHARS).len() * 2 / 7
}
