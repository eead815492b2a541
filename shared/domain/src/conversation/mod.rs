//! A conversation is the state machine that every stage reads and advances.
//!
//! It has at most one turn at a time, and input that the turn does not cover waits for the next.
//! Stages change it only by a conditional write of the whole record, so each rule here is decided on
//! current state, and [`Conversation::next_step`] can always tell what is left to do.

mod drafting;
mod sending;
#[cfg(test)]
mod tests;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use sending::Gate;

use crate::{
    address::Address,
    ids::{ConversationId, TurnId},
    message::{Position, Unanswered},
    turn::{Burst, Ending, Phase, Turn, TurnEnd},
};

/// How long input may go unanswered before the sweep hands the conversation to a person.
pub const OVERDUE_AFTER: Duration = Duration::from_mins(5);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub id: ConversationId,
    pub reply_to: Address,
    /// Conversations of contacts merged into this one, whose messages belong to its history.
    pub earlier: Vec<ConversationId>,
    /// Where the prompt's history starts. It moves in large steps, to keep the prefix cacheable.
    pub history_from: Option<Position>,
    newest: Position,
    contact_wrote_at: Option<Timestamp>,
    waiting: Option<Burst>,
    turn: Option<Turn>,
    paused_until: Option<Timestamp>,
    attention: Option<Attention>,
    due_at: Option<Timestamp>,
    /// The next turn waits for a scheduler tick, which starts a new chain of queue hops.
    parked: bool,
    recent_sends: Vec<sending::RecentSend>,
    /// Turns that ended since this was read, to be stored with it.
    #[serde(skip)]
    ended: Vec<TurnEnd>,
}

/// Why a person should look at a conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attention {
    HandedOff(Handoff),
    Unanswered(Unanswered),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handoff {
    /// The agent asked for it, for this reason.
    Requested(String),
    NoAnswer,
    ModelFailed,
    Unverified,
    SendFailed,
    WindowClosed,
    Overdue,
    /// A message from the contact could not be processed.
    DeadLetter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NextStep {
    pub work: Work,
    pub turn: TurnId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Think { not_before: Timestamp },
    Verify,
    Send,
}

/// The turn that a stage was working on is no longer the conversation's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the turn was overtaken or stopped")]
pub struct Stale;

impl Conversation {
    pub fn new(id: ConversationId, reply_to: Address) -> Self {
        Self {
            id,
            reply_to,
            earlier: Vec::new(),
            history_from: None,
            newest: Position::FIRST,
            contact_wrote_at: None,
            waiting: None,
            turn: None,
            paused_until: None,
            attention: None,
            due_at: None,
            parked: false,
            recent_sends: Vec::new(),
            ended: Vec::new(),
        }
    }

    pub fn next_step(&self) -> Option<NextStep> {
        let input = self.input().filter(|_| !self.parked)?;
        let work = match self.turn.as_ref().map(|turn| &turn.phase) {
            None | Some(Phase::Thinking) => Work::Think { not_before: input.starts_at() },
            Some(Phase::Drafted(_)) => Work::Verify,
            Some(Phase::Approved(_) | Phase::Sending(_)) => Work::Send,
        };
        Some(NextStep { work, turn: input.turn() })
    }

    /// The input to be answered first. A turn is recorded only once it has something to save.
    pub fn input(&self) -> Option<&Burst> {
        self.turn.as_ref().map(|turn| &turn.input).or(self.waiting.as_ref())
    }

    pub fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    pub fn is_paused(&self, now: Timestamp) -> bool {
        self.paused_until.is_some_and(|until| now < until)
    }

    pub fn attention(&self) -> Option<&Attention> {
        self.attention.as_ref()
    }

    /// When the sweep should look at this conversation. Set exactly while input is unanswered.
    pub fn due_at(&self) -> Option<Timestamp> {
        self.due_at
    }

    pub fn newest(&self) -> Position {
        self.newest
    }

    pub fn take_ended(&mut self) -> Vec<TurnEnd> {
        std::mem::take(&mut self.ended)
    }

    /// A place for a live message, after everything stored so far.
    pub fn place_next(&mut self, at: Timestamp) -> Position {
        self.newest = Position { millis: millis(at).max(self.newest.millis + 1), seq: self.newest.seq + 1 };
        self.newest
    }

    /// A place for an imported message, at the time when it was written.
    pub fn place_at(&mut self, at: Timestamp) -> Position {
        self.place(millis(at))
    }

    /// Notes that the contact wrote, which opens a channel's reply window.
    pub fn heard_from_contact(&mut self, at: Timestamp) {
        self.contact_wrote_at = self.contact_wrote_at.max(Some(at));
    }

    /// Adds input that wants an answer, dropping a draft that it overtakes.
    pub fn receive(&mut self, mut input: Burst, now: Timestamp) {
        if let Some(overtaken) = self.turn.take_if(|turn| turn.can_be_overtaken(now)) {
            input = input.after(&overtaken.input);
            self.ended.push(overtaken.end(Ending::Overtaken, now));
        }
        if let Some(waiting) = &self.waiting {
            input = input.after(waiting);
        }
        self.waiting = Some(input);
        self.unpark(now);
        self.due_at.get_or_insert(now + OVERDUE_AFTER);
    }

    pub fn leave_unanswered(&mut self, reason: Unanswered) {
        self.attention.get_or_insert(Attention::Unanswered(reason));
    }

    /// A person wrote from the business's phone.
    pub fn take_over(&mut self, until: Timestamp, now: Timestamp) {
        if until <= now {
            return;
        }
        self.attention = None;
        self.pause(until);
        // A reply that has begun is left to the gate, as a bubble may be with the provider right now.
        if self.turn.as_ref().is_some_and(|turn| !turn.notice && turn.outgoing().is_none()) {
            self.end_turn(Ending::TakenOver, now);
        }
    }

    /// Passes the conversation to a person. The current turn's reply becomes the notice of that.
    pub fn hand_off(&mut self, why: Handoff, until: Timestamp) {
        self.attention = Some(Attention::HandedOff(why));
        self.pause(until);
        if let Some(turn) = &mut self.turn {
            turn.notice = true;
        }
    }

    /// Gives up on all unanswered input, because no agent is there to answer it.
    pub fn switch_off(&mut self, now: Timestamp) {
        self.waiting = None;
        self.leave_unanswered(Unanswered::AgentOff);
        self.end_turn(Ending::SwitchedOff, now);
    }

    /// Leaves the next turn to a scheduler tick.
    pub fn park(&mut self, now: Timestamp) {
        if self.turn.is_none() && self.waiting.is_some() {
            (self.parked, self.due_at) = (true, Some(now));
        }
    }

    /// Returns whether the conversation was parked.
    pub fn unpark(&mut self, now: Timestamp) -> bool {
        if self.parked {
            self.due_at = Some(now + OVERDUE_AFTER);
        }
        std::mem::take(&mut self.parked)
    }

    /// Takes in the conversation of a contact that turned out to be the same person.
    pub fn absorb(&mut self, other: &mut Self, now: Timestamp) {
        self.earlier.push(other.id.clone());
        self.earlier.extend(other.earlier.iter().cloned());
        self.history_from = None;
        self.newest.millis = self.newest.millis.max(other.newest.millis);
        self.contact_wrote_at = self.contact_wrote_at.max(other.contact_wrote_at);
        self.recent_sends.extend(other.recent_sends.iter().cloned());
        let attention = self.attention.take().or(other.attention.take());
        if let Some(until) = self.paused_until.max(other.paused_until) {
            self.take_over(until, now);
            other.take_over(until, now);
        }
        self.attention = attention;
    }

    fn place(&mut self, millis: u64) -> Position {
        self.newest.seq += 1;
        Position { millis, seq: self.newest.seq }
    }

    fn pause(&mut self, until: Timestamp) {
        self.paused_until = self.paused_until.max(Some(until));
        (self.waiting, self.parked) = (None, false);
        if self.turn.is_none() {
            self.due_at = None;
        }
    }

    fn end_turn(&mut self, ending: Ending, now: Timestamp) {
        self.ended.extend(self.turn.take().map(|turn| turn.end(ending, now)));
        self.parked = false;
        self.due_at = self.waiting.as_ref().map(|_| now + OVERDUE_AFTER);
    }
}

fn millis(at: Timestamp) -> u64 {
    at.as_millisecond().try_into().unwrap_or(0)
}
