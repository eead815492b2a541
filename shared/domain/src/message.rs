//! The messages of a conversation, as stored.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    address::Party,
    event::Revision,
    ids::{AgentId, ConversationId, ProviderId, SendTag, TurnId},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub position: Position,
    pub at: Timestamp,
    pub author: Author,
    pub content: Content,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider_id: Option<ProviderId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unanswered: Option<Unanswered>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revised: Option<Revised>,
}

/// A place in a conversation's history. A reply shares its instant with the input that it answers,
/// so it sorts right after that input even when newer input arrived first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub millis: u64,
    pub seq: u64,
}

/// Where the message with a given provider id is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MessageRef {
    pub conversation: ConversationId,
    pub position: Position,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Contact,
    /// Someone in a group.
    Member(Party),
    /// A person typing on the business's own phone.
    Owner,
    Agent(Bubble),
}

/// How one part of an agent's reply went out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bubble {
    pub agent: AgentId,
    pub turn: TurnId,
    pub tag: SendTag,
    /// More than one means that no proof of an earlier attempt came, and the contact may have it twice.
    pub attempts: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// On a reply's last bubble, the whole reply as written, where formatting changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub kind: Kind,
    /// The text, a caption, a choice's label or a reaction's emoji.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotes: Option<ProviderId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub referral: Option<Referral>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Text,
    Audio,
    Image,
    Video,
    Document {
        name: Option<String>,
    },
    Sticker,
    Location {
        latitude: Option<f64>,
        longitude: Option<f64>,
        place: Option<String>,
    },
    ContactCard {
        names: Vec<String>,
    },
    Choice {
        id: Option<String>,
    },
    Reaction {
        target: Option<ProviderId>,
    },
    #[default]
    Unreadable,
}

/// The ad whose click opened the chat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Referral {
    pub source_id: Option<String>,
    pub title: Option<String>,
    pub body: Option<String>,
    pub url: Option<String>,
    pub click_id: Option<String>,
}

/// Why a message that wanted an answer started no turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unanswered {
    Late,
    Paused,
    AgentOff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Revised {
    Edited,
    Deleted,
}

impl Position {
    pub const FIRST: Self = Self { millis: 0, seq: 0 };
}

impl Content {
    pub fn text(text: impl Into<String>) -> Self {
        Self { kind: Kind::Text, text: Some(text.into()), ..Self::default() }
    }

    /// Whether an owner who sends this is joining the conversation. A thumbs-up on a message is not.
    pub fn is_deliberate(&self) -> bool {
        !matches!(self.kind, Kind::Reaction { .. })
    }

    pub fn wants_answer(&self) -> bool {
        match self.kind {
            Kind::Sticker | Kind::Reaction { .. } | Kind::Unreadable => false,
            Kind::Text => self.text.is_some(),
            _ => true,
        }
    }
}

impl Message {
    pub fn new(position: Position, at: Timestamp, author: Author, content: Content) -> Self {
        Self { position, at, author, content, provider_id: None, unanswered: None, revised: None }
    }

    /// A deletion is final, whichever of the two arrives first.
    pub fn revise(&mut self, revision: &Revision) {
        match revision {
            _ if self.revised == Some(Revised::Deleted) => {}
            Revision::Deleted => self.revised = Some(Revised::Deleted),
            Revision::Edited(text) => {
                self.revised = Some(Revised::Edited);
                if text.is_some() {
                    self.content.text.clone_from(text);
                }
            }
        }
    }
}
