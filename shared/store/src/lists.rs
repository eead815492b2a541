//! The lists that conversations, contacts and log events are on, and how each gets there.

use std::collections::BTreeSet;

use domain::{
    contact::Contact,
    conversation::Conversation,
    ids::{ContactId, ConversationId, UserId},
    log::{self, Level, LogEvent},
    text::{clip, plain_words},
};
use jiff::Timestamp;

use crate::{
    Shelf, Write,
    keys::{self, Record},
    shelf::{Index, Listing},
};

/// Each term is a write, so a name is found by its first words and its last.
const NAME_TERMS: usize = 3;
const TERM_CHARS: usize = 24;
/// What a number ends in, whether or not it is typed with its country, area or ninth digit.
const PHONE_DIGITS: usize = 8;
const PARTICLES: [&str; 6] = ["da", "das", "de", "do", "dos", "e"];

pub enum Inbox<'a> {
    All,
    NeedsPerson,
    Missed,
    AssignedTo(&'a UserId),
}

impl Inbox<'_> {
    pub fn shelf(&self) -> Shelf<Conversation> {
        let (index, list) = self.list();
        Shelf::listed(index, list).reversed()
    }

    fn list(&self) -> (Index, String) {
        match self {
            Self::All => (Index::List1, "inbox".into()),
            Self::NeedsPerson => (Index::List2, "needs-person".into()),
            Self::Missed => (Index::List3, "missed".into()),
            Self::AssignedTo(user) => (Index::List4, format!("assigned#{user}")),
        }
    }
}

impl Record for Conversation {
    fn due_at(&self) -> Option<Timestamp> {
        Conversation::due_at(self)
    }

    fn listings(&self) -> Vec<Listing> {
        let Some(at) = self.card.active_at.filter(|_| !self.card.merged && !self.id.channel.is_playground())
        else {
            return Vec::new();
        };
        let lists = [
            Some(Inbox::All),
            self.attention().map(|_| Inbox::NeedsPerson),
            self.was_missed().then_some(Inbox::Missed),
            self.card.assignee.as_ref().map(|person| Inbox::AssignedTo(&person.id)),
        ];
        let listing = |(index, list)| Listing { index, list, order: keys::timed(at, &self.id) };
        lists.iter().flatten().map(Inbox::list).map(listing).collect()
    }

    fn add_companions(&mut self, write: &mut Write) {
        let journal = self.take_journal();
        journal
            .messages
            .iter()
            .for_each(|message| write.put(keys::message(&self.id, message.position), message));
        journal.events.iter().for_each(|event| write.put(keys::event(event), event));
        journal.ended.iter().for_each(|end| write.put(keys::turn_end(&self.id, end.turn), end));
    }
}

/// By name.
pub fn contacts() -> Shelf<Contact> {
    Shelf::listed(Index::List1, "contacts".into())
}

/// Of the words in a search, the one that the index is likeliest to have, and fewest contacts to share.
pub fn search_word(words: &[String]) -> Option<&String> {
    words.iter().max_by_key(|word| (!PARTICLES.contains(&word.as_str()), word.len()))
}

/// Contacts with a word in their name that starts with `word`, once for each such word.
pub fn contacts_named(word: &str) -> Shelf<ContactId> {
    Shelf::beside(keys::search_term("")).starting_with(&name_term(word))
}

/// Contacts whose number ends in the last digits of `digits`.
pub fn contacts_numbered(digits: &str) -> Shelf<ContactId> {
    Shelf::beside(keys::search_term("")).starting_with(&phone_term(digits))
}

impl Record for Contact {
    fn listings(&self) -> Vec<Listing> {
        let name = plain_words(self.name.as_deref().unwrap_or_default()).join(" ");
        // Those without a name come last.
        let order = format!("{}!{}", if name.is_empty() { "~" } else { clip(&name, 40) }, self.id);
        self.is_listed()
            .then(|| Listing { index: Index::List1, list: "contacts".into(), order })
            .into_iter()
            .collect()
    }

    fn add_companions(&mut self, write: &mut Write) {
        let mut words = plain_words(self.name.as_deref().unwrap_or_default());
        words.retain(|word| !PARTICLES.contains(&word.as_str()));
        let named = words.iter().take(NAME_TERMS).chain(words.last()).map(|word| name_term(word));
        let terms: BTreeSet<_> =
            named.chain(self.phone().map(phone_term)).filter(|_| self.is_listed()).collect();
        let key = |term: &String| keys::search_term(&format!("{term}!{}", self.id));
        terms.difference(&self.indexed).for_each(|term| write.put(key(term), &self.id));
        self.indexed.difference(&terms).for_each(|term| write.delete(key(term)));
        self.indexed = terms;
    }
}

fn name_term(word: &str) -> String {
    format!("n:{}", clip(word, TERM_CHARS))
}

/// Reversed, so that an ending is a prefix.
fn phone_term(digits: &str) -> String {
    "p:".chars().chain(digits.chars().rev().take(PHONE_DIGITS)).collect()
}

/// The log, newest first: the shortest list that holds every event of this conversation and level.
pub fn events(conversation: Option<&ConversationId>, level: Level) -> Shelf<LogEvent> {
    let shelf = match conversation {
        Some(id) => Shelf::listed(Index::List1, format!("events#{id}")),
        None if level > Level::Info => Shelf::listed(Index::List2, "problems".into()),
        None => keys::events(),
    };
    shelf.reversed()
}

impl Record for LogEvent {
    fn expires_at(&self) -> Option<Timestamp> {
        Some(self.at + log::RETENTION)
    }

    fn listings(&self) -> Vec<Listing> {
        let own = self.conversation.as_ref().map(|id| (Index::List1, format!("events#{id}")));
        let problem = (self.name.level() > Level::Info).then(|| (Index::List2, "problems".into()));
        let listing = |(index, list)| Listing { index, list, order: keys::timed(self.at, &self.id) };
        own.into_iter().chain(problem).map(listing).collect()
    }
}
