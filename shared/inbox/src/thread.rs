//! A conversation's messages, with what became of each one that we sent.

use domain::{
    account::Permission::InboxRead,
    conversation::Conversation,
    ids::{ConversationId, TurnId},
    message::{Author, Bubble, Kind, Message, Position, Revised, Unanswered},
    sighting::{Clue, Status},
    text::word,
};
use jiff::Timestamp;
use operations::{Context, Method::Get, Page, Paging, Registry, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::Seen;

use crate::conversations::open;

pub fn register(registry: &mut Registry) {
    registry.read(
        Get("/conversations/{conversation}/messages"),
        InboxRead,
        "List a conversation's messages, newest first",
        list_messages,
    );
}

#[derive(Serialize, JsonSchema)]
pub struct MessageView {
    id: String,
    at: Timestamp,
    author: AuthorKind,
    author_name: Option<String>,
    /// One of text, audio, image, video, document, sticker, location, contact_card, choice, catalogue,
    /// reaction and unreadable.
    kind: String,
    text: Option<String>,
    /// A file's name, a place, or the names on a contact card.
    attachment: Option<String>,
    /// The title of the ad that it came from.
    ad: Option<String>,
    revised: Option<Revised>,
    unanswered: Option<Unanswered>,
    delivery: Option<Delivery>,
    /// For an agent's message, where its trace is.
    trace: Option<TraceLink>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum AuthorKind {
    Contact,
    Member,
    Owner,
    Agent,
    Staff,
    Note,
}

#[derive(Serialize, JsonSchema)]
struct Delivery {
    state: DeliveryState,
    /// In English, often in the provider's terms.
    failure: Option<String>,
    can_retry: bool,
    /// More than one means that the contact may have it twice.
    attempts: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum DeliveryState {
    Sent,
    Delivered,
    Read,
    Failed,
    Shadow,
}

#[derive(Serialize, JsonSchema)]
struct TraceLink {
    conversation: ConversationId,
    turn: TurnId,
}

#[derive(Deserialize, JsonSchema)]
struct ListMessages {
    conversation: ConversationId,
    #[serde(flatten)]
    paging: Paging,
}

async fn list_messages(context: Context, input: ListMessages) -> Result<Page<MessageView>> {
    page(&context, &open(&context, &input.conversation).await?.0, &input.paging).await
}

pub async fn page(
    context: &Context,
    conversation: &Conversation,
    paging: &Paging,
) -> Result<Page<MessageView>> {
    let before =
        paging.after()?.map(|cursor| position(&cursor).ok_or_else(Paging::bad_cursor)).transpose()?;
    // Sequence numbers start at 1, so this is the place just before the cursor's own.
    let last = before.map_or(Position::LAST, |at| Position { seq: at.seq.saturating_sub(1), ..at });
    let history = context.scope().messages(conversation, Position::FIRST..=last, paging.limit()).await?;
    let clues: Vec<_> = history.messages.iter().flat_map(clues).collect();
    let seen = context.scope().sightings(&conversation.id.channel, &clues).await?;
    let next = history.messages.first().filter(|_| history.more).map(|oldest| id_of(oldest.position));
    Ok(Page::new(history.messages.into_iter().rev().map(|message| view(message, &seen)).collect(), next))
}

fn id_of(Position { millis, seq }: Position) -> String {
    format!("{millis}-{seq}")
}

pub fn position(id: &str) -> Option<Position> {
    let (millis, seq) = id.split_once('-')?;
    let position = Position { millis: millis.parse().ok()?, seq: seq.parse().ok()? };
    (position.millis <= Position::LAST.millis && position.seq <= Position::LAST.seq).then_some(position)
}

fn clues(message: &Message) -> Vec<Clue> {
    match (&message.author, &message.provider_id) {
        (Author::Sent(bubble), Some(id)) => vec![Clue::Id(id.clone()), Clue::Tag(bubble.tag.clone())],
        _ => Vec::new(),
    }
}

fn view(message: Message, seen: &[Seen]) -> MessageView {
    let (author, author_name, bubble) = match message.author {
        Author::Contact => (AuthorKind::Contact, None, None),
        Author::Member(member) => (AuthorKind::Member, member.name, None),
        Author::Owner => (AuthorKind::Owner, None, None),
        Author::Note(person) => (AuthorKind::Note, Some(person.name), None),
        Author::Sent(bubble) => match &bubble.staff {
            Some(person) => (AuthorKind::Staff, Some(person.name.clone()), Some(bubble)),
            None => (AuthorKind::Agent, None, Some(bubble)),
        },
    };
    let statuses = seen.iter().filter(|seen| Some(&seen.sighting.id) == message.provider_id.as_ref());
    let status = statuses.map(|seen| seen.sighting.status).max();
    let content = message.content;
    MessageView {
        id: id_of(message.position),
        at: message.at,
        author,
        author_name,
        kind: word(&content.kind),
        text: content.text.filter(|_| message.revised != Some(Revised::Deleted)),
        attachment: match content.kind {
            Kind::Document { name } | Kind::Catalogue { item: name } => name,
            Kind::Location { place, latitude, longitude } => {
                place.or(latitude.zip(longitude).map(|(a, b)| format!("{a}, {b}")))
            }
            Kind::ContactCard { names } => Some(names.join(", ")),
            _ => None,
        },
        ad: content.referral.and_then(|ad| ad.title),
        revised: message.revised,
        unanswered: message.unanswered,
        trace: bubble.as_ref().filter(|bubble| bubble.staff.is_none()).and_then(|bubble| {
            Some(TraceLink { conversation: bubble.tag.conversation()?, turn: bubble.turn })
        }),
        delivery: bubble.map(|bubble| delivery(bubble, status)),
    }
}

fn delivery(bubble: Bubble, status: Option<Status>) -> Delivery {
    let state = match status {
        Some(Status::Read) => DeliveryState::Read,
        Some(Status::Delivered) => DeliveryState::Delivered,
        _ if bubble.shadow => DeliveryState::Shadow,
        _ if bubble.failure.is_some() => DeliveryState::Failed,
        _ => DeliveryState::Sent,
    };
    let failed = matches!(state, DeliveryState::Failed);
    Delivery {
        state,
        can_retry: failed && !bubble.retried,
        failure: bubble.failure.filter(|_| failed),
        attempts: bubble.attempts,
    }
}
