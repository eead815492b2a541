//! Where each kind of record lives within a tenant. A key's type says what it holds.

use std::marker::PhantomData;

use domain::{
    address::AliasKey,
    contact::Contact,
    conversation::Conversation,
    event::Connection,
    ids::{AgentId, ChannelId, ContactId, ConversationId, ProviderId, TurnId},
    message::{Message, MessageRef, Position},
    receipt::Receipt,
    settings::{Agent, Channel, Models, Profile},
    sighting::Clue,
    trace::Trace,
    turn::TurnEnd,
};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Seen, Write};

#[derive(Debug)]
pub struct Key<T> {
    pub place: Place,
    holds: PhantomData<fn() -> T>,
}

/// A key without its type, for reading several kinds of record in one call.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub(crate) table: Table,
    /// The partition key, less the tenant's id.
    pub(crate) partition: String,
    pub(crate) sort: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Table {
    Settings,
    Records,
}

pub trait Record: Serialize + DeserializeOwned + Clone + PartialEq + Send + Sync {
    /// When the scheduler should look at the record.
    fn due_at(&self) -> Option<Timestamp> {
        None
    }

    /// When the table may delete the record. That can take days, so readers must not rely on it.
    fn expires_at(&self) -> Option<Timestamp> {
        None
    }

    /// Adds whatever must be stored in the same transaction.
    fn add_companions(&mut self, _: &mut Write) {}
}

impl Record for Conversation {
    fn due_at(&self) -> Option<Timestamp> {
        Conversation::due_at(self)
    }

    fn add_companions(&mut self, write: &mut Write) {
        for end in self.take_ended() {
            write.put(turn_end(&self.id, end.turn), &end);
        }
    }
}

macro_rules! plain_records {
    ($($record:ty),*) => { $(impl Record for $record {})* };
}

plain_records!(Agent, Channel, Models, Profile);
plain_records!(Connection, Contact, ContactId, Message, MessageRef, Receipt, Trace, TurnEnd);

pub fn alias(alias: &AliasKey) -> Key<ContactId> {
    record(format!("alias#{}", alias.0), "alias")
}

pub fn contact(id: &ContactId) -> Key<Contact> {
    record(format!("contact#{id}"), "contact")
}

pub fn conversation(id: &ConversationId) -> Key<Conversation> {
    record(format!("conversation#{id}"), "conversation")
}

pub fn message(conversation: &ConversationId, Position { millis, seq }: Position) -> Key<Message> {
    record(format!("messages#{conversation}"), format!("{millis:015}.{seq:012}"))
}

/// Also the proof that a message is already stored, so it never expires.
pub fn message_ref(channel: &ChannelId, id: &ProviderId) -> Key<MessageRef> {
    record(format!("ref#{channel}#{}", id.0), "ref")
}

pub fn trace(conversation: &ConversationId, turn: TurnId) -> Key<Trace> {
    record(format!("turns#{conversation}"), format!("{:012}#trace", turn.0))
}

pub fn turn_end(conversation: &ConversationId, turn: TurnId) -> Key<TurnEnd> {
    record(format!("turns#{conversation}"), format!("{:012}#end", turn.0))
}

pub fn receipt(receipt: &Receipt) -> Key<Receipt> {
    let day = receipt.at.strftime("%F");
    record(format!("receipts#{day}"), format!("{:015}#{}", receipt.at.as_millisecond(), receipt.id))
}

pub fn connection(channel: &ChannelId) -> Key<Connection> {
    record("connections".into(), channel.as_str())
}

pub(crate) fn sighting(channel: &ChannelId, clue: &Clue) -> Key<Seen> {
    let (kind, value) = match clue {
        Clue::Id(id) => ("id", &id.0),
        Clue::Tag(tag) => ("tag", &tag.0),
        Clue::Text(digest) => ("text", digest),
    };
    record(format!("sighting#{channel}#{kind}#{value}"), "sighting")
}

pub(crate) fn profile() -> Key<Profile> {
    setting("profile".into())
}

pub(crate) fn models() -> Key<Models> {
    setting("models".into())
}

pub(crate) fn agent(id: &AgentId) -> Key<Agent> {
    setting(format!("agent#{id}"))
}

pub(crate) fn channel(id: &ChannelId) -> Key<Channel> {
    setting(format!("channel#{id}"))
}

fn record<T>(partition: String, sort: impl Into<String>) -> Key<T> {
    Key { place: Place { table: Table::Records, partition, sort: sort.into() }, holds: PhantomData }
}

fn setting<T>(sort: String) -> Key<T> {
    Key { place: Place { table: Table::Settings, partition: "settings".into(), sort }, holds: PhantomData }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        Self { place: self.place.clone(), holds: PhantomData }
    }
}
