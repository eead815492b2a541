//! A person (or group) that a tenant talks to, under all their aliases.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    address::Alias,
    ids::{ChannelId, ContactId, ConversationId},
};

/// Details go into every prompt, so their number is bounded.
pub const MAX_DETAILS: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub id: ContactId,
    pub created_at: Timestamp,
    /// The name on their profile, which they choose themselves.
    pub name: Option<String>,
    pub aliases: BTreeSet<Alias>,
    /// The channels on which they have a conversation.
    pub channels: BTreeSet<ChannelId>,
    /// What they told us. It has no authority: it backs no price and grants nothing.
    pub details: BTreeMap<String, String>,
    pub opted_out_at: Option<Timestamp>,
    pub merged_into: Option<ContactId>,
    /// The terms under which the search index has it.
    pub indexed: BTreeSet<String>,
}

impl Contact {
    pub fn new(id: ContactId, now: Timestamp) -> Self {
        Self {
            id,
            created_at: now,
            name: None,
            aliases: BTreeSet::new(),
            channels: BTreeSet::new(),
            details: BTreeMap::new(),
            opted_out_at: None,
            merged_into: None,
            indexed: BTreeSet::new(),
        }
    }

    pub fn phone(&self) -> Option<&str> {
        self.aliases
            .iter()
            .find_map(|alias| if let Alias::Phone(phone) = alias { Some(phone.digits()) } else { None })
    }

    pub fn is_group(&self) -> bool {
        matches!(self.aliases.first(), Some(Alias::Group(_)))
    }

    /// Whether it is someone to show among the tenant's contacts.
    pub fn is_listed(&self) -> bool {
        self.merged_into.is_none() && !self.is_group() && !self.channels.iter().any(ChannelId::is_playground)
    }

    pub fn conversations(&self) -> Vec<ConversationId> {
        let on = |channel: &ChannelId| ConversationId { contact: self.id.clone(), channel: channel.clone() };
        self.channels.iter().map(on).collect()
    }

    /// Takes in a contact that turned out to be the same person. Where both know a thing, ours stays.
    pub fn absorb(&mut self, other: &mut Self) {
        self.created_at = self.created_at.min(other.created_at);
        self.name = self.name.take().or_else(|| other.name.clone());
        self.aliases.extend(other.aliases.iter().cloned());
        self.channels.extend(other.channels.iter().cloned());
        for (key, value) in &other.details {
            self.details.entry(key.clone()).or_insert_with(|| value.clone());
        }
        self.opted_out_at = self.opted_out_at.or(other.opted_out_at);
        other.merged_into = Some(self.id.clone());
    }
}
