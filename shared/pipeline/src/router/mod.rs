//! Stage 2: store each event once, and start a turn where one is wanted.

mod identity;
mod message;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use async_trait::async_trait;
use domain::{
    event::Event,
    ids::ProviderId,
    message::MessageRef,
    sighting::{Sighting, Status},
};
use platform::{
    batch::{Attempt, Failure, Handler, Hops},
    queue::Queue,
};
use store::{Seen, Write, keys};

use crate::{
    Services,
    work::{INBOX, Inbound, JOBS, Job},
};

/// How long an event waits for the message that it is about.
const REROUTE_DELAY: Duration = Duration::from_secs(10);

pub struct Router(pub Arc<Services>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    First,
    /// After waiting for the message that the event is about.
    Second,
    /// From the dead-letter queue. The contact has waited too long, so a person takes over.
    Salvage,
}

pub(crate) struct Routing<'a> {
    pub services: &'a Services,
    pub inbound: &'a Inbound,
    pub pass: Pass,
    pub hops: Hops,
}

#[async_trait]
impl Handler for Router {
    type Message = Inbound;
    const QUEUE: Queue = INBOX;

    async fn handle(&self, inbound: Inbound, attempt: Attempt) -> Result<(), Failure> {
        Ok(Routing { services: &self.0, inbound: &inbound, pass: Pass::First, hops: attempt.hops }
            .run()
            .await?)
    }
}

impl Routing<'_> {
    pub async fn run(&self) -> Result<()> {
        let Inbound { tenant, channel, received_at, event } = self.inbound;
        let scope = self.services.store.scope(tenant);
        match event {
            Event::Message(incoming) => self.store_message(incoming).await,
            Event::Revised { target, revision } => {
                let Some(place) = self.locate(target).await? else { return Ok(()) };
                let Some(mut message) = scope.get(keys::message(&place.conversation, place.position)).await?
                else {
                    return Ok(());
                };
                scope.change(&mut message, |message, _| message.revise(revision)).await
            }
            Event::Sighted { clue, sighting } => {
                let seen = Seen { sighting: sighting.clone(), received_at: *received_at };
                scope.file_sighting(channel, clue, &seen).await?;
                if sighting.status == Status::Failed {
                    self.flag_failed_delivery(sighting).await?;
                }
                Ok(())
            }
            Event::Connection(connection) => {
                tracing::info!(%tenant, %channel, state = ?connection.state, "a channel's connection changed");
                let mut write = Write::default();
                write.raise(keys::connection(channel), connection, received_at.as_millisecond().try_into()?);
                scope.commit(write).await.map(|_outranked_or_stored| ())
            }
        }
    }

    async fn flag_failed_delivery(&self, sighting: &Sighting) -> Result<()> {
        let scope = self.services.store.scope(&self.inbound.tenant);
        let Some(place) = self.locate(&sighting.id).await? else { return Ok(()) };
        let Some(mut conversation) = scope.get(keys::conversation(&place.conversation)).await? else {
            return Ok(());
        };
        tracing::warn!(
            tenant = %scope.tenant,
            conversation = %place.conversation,
            cause = sighting.failure,
            "the provider could not deliver a message"
        );
        scope.change(&mut conversation, |conversation, _| conversation.delivery_failed()).await
    }

    /// Finds the message that an event is about. Events come in any order, so one that finds nothing
    /// gets a second try a little later.
    async fn locate(&self, id: &ProviderId) -> Result<Option<MessageRef>> {
        let Inbound { tenant, channel, .. } = self.inbound;
        let found = self.services.store.scope(tenant).get(keys::message_ref(channel, id)).await?;
        if found.is_none() && self.pass == Pass::First {
            let job = Job::Reroute(self.inbound.clone()).into_letter(REROUTE_DELAY);
            self.services.post.send(JOBS, self.hops, vec![job]).await?;
        }
        Ok(found.map(store::Stored::into_inner))
    }
}
