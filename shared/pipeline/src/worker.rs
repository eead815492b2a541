//! Delayed jobs, and those that a scheduler tick starts.

use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use domain::{
    conversation::{Conversation, Handoff},
    ids::{ConversationId, TenantId},
};
use jiff::Timestamp;
use platform::{
    batch::{Attempt, Failure, Handler, Hops},
    queue::Queue,
};
use store::keys;

use crate::{
    Services,
    router::{Pass, Routing},
    work::{JOBS, Job},
};

pub struct Worker(pub Arc<Services>);

#[async_trait]
impl Handler for Worker {
    type Message = Job;
    const QUEUE: Queue = JOBS;

    async fn handle(&self, job: Job, attempt: Attempt) -> Result<(), Failure> {
        let (services, hops) = (&*self.0, attempt.hops);
        match job {
            Job::Reroute(inbound) => {
                Routing { services, inbound: &inbound, pass: Pass::Second, hops }.run().await?
            }
            Job::Salvage(inbound) => {
                Routing { services, inbound: &inbound, pass: Pass::Salvage, hops }.run().await?
            }
            Job::Sweep { tenant, conversation } => {
                let overdue = |conversation: &mut Conversation, now| {
                    let due = conversation.due_at().is_some_and(|at| at <= now);
                    (due && !conversation.unpark(now)).then_some(Handoff::Overdue)
                };
                self.hand_off_if(&tenant, &conversation, hops, overdue).await?;
            }
            Job::Flag { tenant, channel, alias } => {
                if let Some(contact) = services.store.scope(&tenant).get(keys::alias(&alias)).await? {
                    let conversation = ConversationId { contact: contact.into_inner(), channel };
                    self.hand_off_if(&tenant, &conversation, hops, |_, _| Some(Handoff::DeadLetter)).await?;
                }
            }
        }
        Ok(())
    }
}

impl Worker {
    async fn hand_off_if(
        &self,
        tenant: &TenantId,
        id: &ConversationId,
        hops: Hops,
        reason: impl Fn(&mut Conversation, Timestamp) -> Option<Handoff> + Send + Sync,
    ) -> Result<()> {
        let (scope, now) = (self.0.store.scope(tenant), self.0.clock.now());
        let Some(mut conversation) = scope.get(keys::conversation(id)).await? else { return Ok(()) };
        let settings = scope.settings().await?.context("the tenant has no settings")?;
        let handed_off = scope.change(&mut conversation, |conversation, _| {
            let why = reason(conversation, now)?;
            match settings.agent_on(&id.channel).filter(|agent| agent.enabled) {
                Some(agent) => {
                    conversation.fall_back(
                        agent.fallback(settings.profile.locale),
                        why.clone(),
                        now + agent.pause,
                        now,
                    );
                }
                None => conversation.switch_off(now),
            }
            Some(why)
        });
        if let Some(reason) = handed_off.await? {
            tracing::error!(%tenant, conversation = %id, ?reason, "handed off");
        }
        self.0.advance(tenant, &conversation, JOBS, hops).await
    }
}
