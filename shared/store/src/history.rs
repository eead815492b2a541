//! Bounded reads of a conversation's messages.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use aws_sdk_dynamodb::types::AttributeValue::S;
use domain::{
    conversation::Conversation,
    ids::ConversationId,
    message::{Message, Position},
};
use futures::future::try_join_all;

use crate::{Scope, item, keys};

pub struct History {
    /// Oldest first.
    pub messages: Vec<Message>,
    /// Whether older messages may be left within the range.
    pub more: bool,
}

impl Scope<'_> {
    /// The newest messages within `range`, those of merged contacts included. There are
    /// at most `limit`, and at most 1 MB of them from each contact.
    pub async fn messages(
        &self,
        conversation: &Conversation,
        range: RangeInclusive<Position>,
        limit: u16,
    ) -> Result<History> {
        let threads = [&conversation.id].into_iter().chain(&conversation.earlier);
        let (messages, cut_short): (Vec<_>, Vec<_>) =
            try_join_all(threads.map(|id| self.thread(id, &range, limit))).await?.into_iter().unzip();
        let mut messages = messages.concat();
        messages.sort_by_key(|message| message.position);
        let surplus = messages.len().saturating_sub(limit.into());
        Ok(History { messages: messages.split_off(surplus), more: surplus > 0 || cut_short.contains(&true) })
    }

    async fn thread(
        &self,
        id: &ConversationId,
        range: &RangeInclusive<Position>,
        limit: u16,
    ) -> Result<(Vec<Message>, bool)> {
        let (from, to) = (keys::message(id, *range.start()).place, keys::message(id, *range.end()).place);
        let request = self
            .store
            .client
            .query()
            .table_name(self.table_of(&from))
            .key_condition_expression("pk = :pk AND sk BETWEEN :from AND :to")
            .expression_attribute_values(":pk", S(self.partition_key(&from)))
            .expression_attribute_values(":from", S(from.sort))
            .expression_attribute_values(":to", S(to.sort))
            .scan_index_forward(false)
            .consistent_read(true)
            // One more, to tell whether there are more.
            .limit(i32::from(limit) + 1);
        let reply = Box::pin(request.send()).await.context("reading a conversation's messages")?;
        Ok((
            reply.items().iter().map(item::decode).collect::<Result<_>>()?,
            reply.last_evaluated_key.is_some(),
        ))
    }
}
