//! The only keys that do not start with a tenant's id: the tenant directory and the index of due times.

use anyhow::{Context, Result};
use aws_sdk_dynamodb::types::{AttributeValue, AttributeValue::S, Put, TransactWriteItem};
use domain::ids::{ConversationId, TenantId};
use futures::future::try_join_all;
use jiff::Timestamp;

use crate::{
    Store,
    item::{self, Item, numeric},
    keys::Place,
};

/// No tenant's id can start with `#`.
const DIRECTORY: &str = "#directory";
/// Every answer enters and leaves the index, and one partition takes 1,000 writes a second.
const DUE_SHARDS: usize = 4;
/// What is left over is found by the next sweep.
const DUE_PER_SHARD: i32 = 500;

impl Store {
    pub async fn tenants(&self) -> Result<Vec<TenantId>> {
        self.settings_partition(DIRECTORY.into()).await?.iter().map(item::decode).collect()
    }

    /// Conversations that are due for the sweep. The index may lag, so read each before acting.
    pub async fn due_conversations(&self, now: Timestamp) -> Result<Vec<(TenantId, ConversationId)>> {
        let shards = (0..DUE_SHARDS).map(|shard| {
            self.client
                .query()
                .table_name(&self.tables.records)
                .index_name("due")
                .key_condition_expression("due_shard = :shard AND due_at <= :now")
                .expression_attribute_values(":shard", numeric(shard))
                .expression_attribute_values(":now", numeric(now.as_second()))
                .limit(DUE_PER_SHARD)
                .send()
        });
        let pages = try_join_all(shards).await.context("reading due times")?;
        pages.iter().flat_map(|page| page.items()).map(due_conversation).collect()
    }

    pub(crate) async fn settings_partition(&self, partition: String) -> Result<Vec<Item>> {
        let request = self.client.query().table_name(&self.tables.settings).consistent_read(true);
        let request =
            request.key_condition_expression("pk = :pk").expression_attribute_values(":pk", S(partition));
        request.into_paginator().items().send().try_collect().await.context("reading settings")
    }
}

pub(crate) fn directory_entry(store: &Store, tenant: &TenantId) -> Result<TransactWriteItem> {
    let mut entry = item::key(DIRECTORY.into(), tenant.to_string());
    entry.extend(item::encode(tenant));
    let put = Put::builder().table_name(&store.tables.settings).set_item(Some(entry)).build()?;
    Ok(TransactWriteItem::builder().put(put).build())
}

pub(crate) fn due_attributes(place: &Place, at: Timestamp) -> [(String, AttributeValue); 2] {
    let shard = place.partition.bytes().map(usize::from).sum::<usize>() % DUE_SHARDS;
    [("due_shard".into(), numeric(shard)), ("due_at".into(), numeric(at.as_second()))]
}

fn due_conversation(item: &Item) -> Result<(TenantId, ConversationId)> {
    let (tenant, id) = item::text(item, "pk")?.split_once("#conversation#").context("a due record's key")?;
    let (contact, channel) = id.split_once('.').context("a due conversation's id")?;
    Ok((tenant.parse()?, ConversationId { contact: contact.parse()?, channel: channel.parse()? }))
}
