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

impl Scope<'_> {
    /// The newest messages within `range`, oldest first, those of merged contacts included. There are
    /// at most `limit`, and at most 1 MB of them from each contact.
    pub async fn messages(
        &self,
        conversation: &Conversation,
        range: RangeInclusive<Position>,
        limit: u16,
    ) -> Result<Vec<Message>> {
        let threads = [&conversation.id].into_iter().chain(&conversation.earlier);
        let mut messages = try_join_all(threads.map(|id| self.thread(id, &range, limit))).await?.concat();
        messages.sort_by_key(|message| message.position);
        Ok(messages.split_off(messages.len().saturating_sub(limit.into())))
    }

    async fn thread(
        &self,
        id: &ConversationId,
        range: &RangeInclusive<Position>,
        limit: u16,
    ) -> Result<Vec<Message>> {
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
            .limit(limit.into());
        let reply = Box::pin(request.send()).await.context("reading a conversation's messages")?;
        reply.items().iter().map(item::decode).collect()
    }
}
