//! Queues with the semantics of SQS.

use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

/// A queue, by its logical id in `template.yaml`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Queue(pub &'static str);

#[derive(Debug, Clone)]
pub struct Outgoing {
    pub body: String,
    /// The unit of order on a FIFO queue, and of fairness on a standard one.
    pub group: String,
    pub mode: Mode,
}

/// SQS offers deduplication only on FIFO queues, and a delay per message only on standard ones.
#[derive(Debug, Clone)]
pub enum Mode {
    Fifo { deduplication_id: String },
    Standard { delay_seconds: u16 },
}

#[derive(Debug, Clone)]
pub struct Delivery {
    pub id: String,
    /// Names this receive, for deleting or postponing the message.
    pub handle: String,
    pub body: String,
    /// Set on FIFO queues only.
    pub group: Option<String>,
    /// 1 on the first receive.
    pub receives: u32,
}

#[async_trait]
pub trait Queues: Send + Sync {
    /// Succeeds only once every message is durable. Messages of one group keep their order.
    async fn send(&self, queue: Queue, messages: Vec<Outgoing>) -> Result<()>;

    /// Up to ten of the messages that are visible now.
    async fn receive(&self, queue: Queue) -> Result<Vec<Delivery>>;

    async fn delete(&self, queue: Queue, handle: &str) -> Result<()>;

    /// Makes a received message visible again after `wait`, in whole seconds.
    async fn postpone(&self, queue: Queue, handle: &str, wait: Duration) -> Result<()>;
}
