//! A turn from its approved reply to its last bubble: the gate, the intent and the result.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Attention, Conversation, Handoff, Stale};
use crate::{
    ids::{AgentId, ProviderId, SendTag},
    message::{Author, Bubble, Content, Message},
    text::digest,
    turn::{Ending, Intent, Outgoing, Phase},
};

/// How long after an attempt a message from our own number with the same text is taken as its echo.
const ECHO_WINDOW: Duration = Duration::from_mins(2);
const RECENT_SENDS: usize = 4;

/// What the gate needs to know beyond the conversation.
#[derive(Debug, Clone, Copy)]
pub struct Gate {
    pub switched_on: bool,
    pub reply_window: Option<Duration>,
    /// How long a handoff pauses the agent.
    pub pause: Duration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RecentSend {
    /// Kept only where the id cannot account for every copy that may have left.
    text: Option<String>,
    id: Option<ProviderId>,
    at: Timestamp,
}

impl Conversation {
    /// Fixes the bubbles of an approved reply, so that a retry sends the same ones.
    pub fn split_reply(&mut self, split: impl FnOnce(&str) -> Vec<String>) {
        if let Some(turn) = &mut self.turn
            && let Phase::Approved(text) = &turn.phase
        {
            let bubbles = split(text);
            let markdown = (bubbles.join("\n\n") != *text).then(|| text.clone());
            turn.phase = Phase::Sending(Outgoing { bubbles, markdown, sent: 0, intent: None });
        }
    }

    /// The one gate. Records the intent to send the next bubble and returns it, or ends the turn.
    pub fn pass_gate(&mut self, gate: Gate, now: Timestamp) -> Option<(SendTag, String)> {
        let notice = self.turn.as_ref()?.notice;
        let window_open = |window| self.contact_wrote_at.is_some_and(|at| now < at + window);
        if !notice && self.is_paused(now) {
            self.end_turn(Ending::TakenOver, now);
        } else if !notice && !gate.switched_on {
            self.switch_off(now);
        } else if !gate.reply_window.is_none_or(window_open) {
            self.hand_off(Handoff::WindowClosed, now + gate.pause);
            self.end_turn(Ending::WindowClosed, now);
        } else {
            let outgoing = self.outgoing_mut()?;
            if outgoing.sent < outgoing.bubbles.len() {
                outgoing.intent.get_or_insert(Intent { at: now, attempts: 0 }).attempts += 1;
                return self.open_bubble().map(|(tag, text, _)| (tag, text.to_owned()));
            }
            // Formatting left nothing to send, and silence is no answer.
            self.hand_off(Handoff::NoAnswer, now + gate.pause);
            self.end_turn(Ending::Abandoned, now);
        }
        None
    }

    /// The tag, text and intent of the bubble whose result is not yet known.
    pub fn open_bubble(&self) -> Option<(SendTag, &str, Intent)> {
        let turn = self.turn.as_ref()?;
        let outgoing = turn.outgoing()?;
        let tag = SendTag::new(&self.id, turn.id(), outgoing.sent);
        Some((tag, outgoing.bubbles.get(outgoing.sent)?, outgoing.intent?))
    }

    /// The provider turned the last attempt down, so it surely did not leave.
    pub fn withdraw_attempt(&mut self) {
        if let Some(outgoing) = self.outgoing_mut() {
            let earlier = |intent: Intent| Intent { attempts: intent.attempts - 1, ..intent };
            outgoing.intent = outgoing.intent.map(earlier).filter(|intent| intent.attempts > 0);
        }
    }

    /// Records that the open bubble left, and returns it as a message.
    pub fn bubble_sent(
        &mut self,
        agent: &AgentId,
        id: Option<ProviderId>,
        now: Timestamp,
    ) -> Result<Message, Stale> {
        let (_, text, intent) = self.open_bubble().ok_or(Stale)?;
        let text = (id.is_none() || intent.attempts > 1).then(|| fingerprint(text));
        let mut message = self.close_bubble(agent, None, now)?;
        self.recent_sends.retain(|send| now < send.at + ECHO_WINDOW);
        self.recent_sends.truncate(RECENT_SENDS - 1);
        self.recent_sends.insert(0, RecentSend { text, id: id.clone(), at: now });
        message.provider_id = id;
        if self.outgoing_mut().is_some_and(|outgoing| outgoing.sent == outgoing.bubbles.len()) {
            if self.turn.as_ref().is_some_and(|turn| !turn.notice) && !self.is_paused(now) {
                self.attention = None;
            }
            self.end_turn(Ending::Sent, now);
        }
        Ok(message)
    }

    /// Records that the open bubble cannot be sent, and hands the conversation off.
    pub fn bubble_failed(
        &mut self,
        agent: &AgentId,
        cause: &str,
        until: Timestamp,
        now: Timestamp,
    ) -> Result<Message, Stale> {
        let message = self.close_bubble(agent, Some(cause.to_owned()), now)?;
        self.hand_off(Handoff::SendFailed, until);
        self.end_turn(Ending::SendFailed, now);
        Ok(message)
    }

    /// The provider accepted a bubble and later reported that it failed. The agent stays on.
    pub fn delivery_failed(&mut self) {
        self.attention.get_or_insert(Attention::HandedOff(Handoff::SendFailed));
    }

    /// Whether a message from our own number is the echo of a bubble rather than a person typing.
    pub fn is_echo(&self, text: &str, now: Timestamp) -> bool {
        let text = fingerprint(text);
        self.open_bubble().is_some_and(|(_, open, _)| fingerprint(open) == text)
            || self
                .recent_sends
                .iter()
                .any(|send| send.text.as_ref() == Some(&text) && now < send.at + ECHO_WINDOW)
    }

    /// Whether an earlier bubble already accounts for this message of the provider's.
    pub fn has_claimed(&self, id: &ProviderId) -> bool {
        self.recent_sends.iter().any(|send| send.id.as_ref() == Some(id))
    }

    fn close_bubble(
        &mut self,
        agent: &AgentId,
        failure: Option<String>,
        now: Timestamp,
    ) -> Result<Message, Stale> {
        let (tag, text, intent) = self.open_bubble().ok_or(Stale)?;
        let content = Content::text(text);
        let input = self.input().ok_or(Stale)?;
        let (turn, answers) = (input.turn(), input.last);
        let outgoing = self.outgoing_mut().ok_or(Stale)?;
        (outgoing.sent, outgoing.intent) = (outgoing.sent + 1, None);
        let whole = outgoing.sent == outgoing.bubbles.len();
        let markdown = outgoing.markdown.take_if(|_| whole);
        let bubble = Bubble { agent: agent.clone(), turn, tag, attempts: intent.attempts, failure, markdown };
        Ok(Message::new(self.place(answers.millis), now, Author::Agent(bubble), content))
    }

    fn outgoing_mut(&mut self) -> Option<&mut Outgoing> {
        match &mut self.turn.as_mut()?.phase {
            Phase::Sending(outgoing) => Some(outgoing),
            _ => None,
        }
    }
}

fn fingerprint(text: &str) -> String {
    digest(&[text.trim()])[..12].to_owned()
}
