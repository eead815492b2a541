//! What a write did. Receipts are the audit log and the verifier's evidence.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::ids::{AgentId, ConversationId, TurnId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The same on every retry of the write.
    pub id: String,
    pub at: Timestamp,
    pub actor: Actor,
    pub operation: String,
    pub effect: Effect,
    pub outcome: Outcome,
    pub reason: Option<String>,
    pub touched: Vec<Touched>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Agent { agent: AgentId, conversation: ConversationId, turn: TurnId },
}

/// The kind of change, which is what a claim in a reply is matched against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Handoff,
    /// A change to what is known about a contact.
    Lead,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Applied,
    Refused,
}

/// A record, at the version that the write gave it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Touched {
    pub record: String,
    pub version: u64,
}

impl Effect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Handoff => "handoff",
            Self::Lead => "lead",
        }
    }
}
