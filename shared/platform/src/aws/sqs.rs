use std::{
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use aws_sdk_sqs::{
    Client,
    types::{MessageSystemAttributeName as Attribute, SendMessageBatchRequestEntry},
};
use futures::future::try_join_all;

use super::SdkConfig;
use crate::queue::{Delivery, Mode, Outgoing, Queue, Queues};

const BATCH: usize = 10;
/// How many batches of a large send are in flight at once.
const LANES: usize = 16;

type Locate = dyn Fn(Queue) -> Result<String> + Send + Sync;

pub struct Sqs {
    client: Client,
    url_of: Box<Locate>,
}

impl Sqs {
    pub fn new(config: &SdkConfig, url_of: impl Fn(Queue) -> Result<String> + Send + Sync + 'static) -> Self {
        Self { client: Client::new(config), url_of: Box::new(url_of) }
    }

    async fn send_in_order(&self, url: &str, messages: &[Outgoing]) -> Result<()> {
        for batch in messages.chunks(BATCH) {
            let entries = batch.iter().enumerate().map(|(index, message)| {
                let (deduplication_id, delay) = options(&message.mode);
                SendMessageBatchRequestEntry::builder()
                    .id(index.to_string())
                    .message_body(&message.body)
                    .message_group_id(&message.group)
                    .set_message_deduplication_id(deduplication_id)
                    .set_delay_seconds(delay)
                    .build()
            });
            let request = self.client.send_message_batch().queue_url(url);
            let reply = request.set_entries(Some(entries.collect::<Result<_, _>>()?)).send().await?;
            // The call succeeds even when entries fail.
            if let Some(failed) = reply.failed.first() {
                bail!("SQS refused {} of {} messages: {}", reply.failed.len(), batch.len(), failed.code);
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Queues for Sqs {
    async fn send(&self, queue: Queue, messages: Vec<Outgoing>) -> Result<()> {
        let url = (self.url_of)(queue)?;
        if let [message] = &messages[..] {
            let (deduplication_id, delay) = options(&message.mode);
            let request = self.client.send_message().queue_url(url).message_body(&message.body);
            let request = request.message_group_id(&message.group).set_delay_seconds(delay);
            request.set_message_deduplication_id(deduplication_id).send().await?;
            return Ok(());
        }
        // A group stays in one lane, which keeps its order.
        let (count, hasher) = (messages.len().div_ceil(BATCH).min(LANES), RandomState::new());
        let mut lanes = vec![Vec::new(); count];
        for message in messages {
            lanes[hasher.hash_one(&message.group) as usize % count].push(message);
        }
        try_join_all(lanes.iter().map(|lane| self.send_in_order(&url, lane))).await?;
        Ok(())
    }

    async fn receive(&self, queue: Queue) -> Result<Vec<Delivery>> {
        let request = self.client.receive_message().queue_url((self.url_of)(queue)?);
        // A poll without any wait samples only some of SQS's servers.
        let request = request.max_number_of_messages(BATCH as i32).wait_time_seconds(1);
        let reply = request.message_system_attribute_names(Attribute::All).send().await?;
        let deliveries = reply.messages.unwrap_or_default().into_iter().map(|message| {
            let attributes = message.attributes.unwrap_or_default();
            let attribute = |name: &str| attributes.get(&Attribute::from(name)).cloned();
            delivery(message.message_id, message.receipt_handle, message.body, attribute)
        });
        deliveries.collect()
    }

    async fn delete(&self, queue: Queue, handle: &str) -> Result<()> {
        self.client.delete_message().queue_url((self.url_of)(queue)?).receipt_handle(handle).send().await?;
        Ok(())
    }

    async fn postpone(&self, queue: Queue, handle: &str, wait: Duration) -> Result<()> {
        let request = self.client.change_message_visibility().queue_url((self.url_of)(queue)?);
        request.receipt_handle(handle).visibility_timeout(wait.as_secs().try_into()?).send().await?;
        Ok(())
    }
}

/// A message as SQS describes it, whether we polled for it or Lambda did.
pub(super) fn delivery(
    id: Option<String>,
    handle: Option<String>,
    body: Option<String>,
    attribute: impl Fn(&str) -> Option<String>,
) -> Result<Delivery> {
    Ok(Delivery {
        id: id.context("a queue message has no id")?,
        handle: handle.context("a queue message has no receipt handle")?,
        body: body.unwrap_or_default(),
        // A standard queue's groups are for fairness, and imply no order.
        group: attribute("MessageDeduplicationId").and(attribute("MessageGroupId")),
        receives: attribute("ApproximateReceiveCount").and_then(|count| count.parse().ok()).unwrap_or(1),
    })
}

fn options(mode: &Mode) -> (Option<String>, Option<i32>) {
    match mode {
        Mode::Fifo { deduplication_id } => (Some(deduplication_id.clone()), None),
        Mode::Standard { delay_seconds } => (None, Some((*delay_seconds).into())),
    }
}
