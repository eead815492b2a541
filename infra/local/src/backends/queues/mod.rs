//! A small durable queue with the semantics of SQS.
//!
//! Order and visibility are kept in memory, and a journal on disk holds each message from before its
//! send returns until after its delete. A receive is not journalled, so after a restart every message
//! is visible at once and has lost none of its receives.

mod journal;
mod lane;

use std::{
    collections::HashMap,
    path::Path,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use jiff::Timestamp;
use platform::{
    clock::Clock,
    queue::{Delivery, Mode, Outgoing, Queue, Queues},
};
use tokio::sync::Notify;

use self::{
    journal::{Entry, Journal},
    lane::{Lane, Message, Received},
};
use crate::template::QueueSpec;

const BATCH: usize = 10;
const MAX_BODY_BYTES: usize = 1 << 20;

pub struct LocalQueues {
    lanes: Arc<Lanes>,
    journal: Journal,
    next_id: AtomicI64,
    clock: Arc<dyn Clock>,
}

struct Lanes(HashMap<String, (Mutex<Lane>, Notify)>);

impl LocalQueues {
    pub fn open(path: &Path, specs: Vec<QueueSpec>, clock: Arc<dyn Clock>) -> Result<Self> {
        let lanes =
            specs.into_iter().map(|spec| (spec.name.clone(), (Mutex::new(Lane::new(spec)), Notify::new())));
        let lanes = Arc::new(Lanes(lanes.collect()));
        let (journal, stored) = Journal::open(path).with_context(|| format!("opening {}", path.display()))?;
        let next_id = AtomicI64::new(stored.last().map_or(1, |(_, message)| message.id + 1));
        for (queue, message) in stored {
            lanes.add(&queue, [message], clock.now())?;
        }
        Ok(Self { lanes, journal, next_id, clock })
    }

    /// When the next message becomes visible, if the queue has any.
    pub fn next_visible(&self, queue: Queue) -> Result<Option<Timestamp>> {
        Ok(self.lanes.lock(queue.0)?.next_visible())
    }

    /// Returns when a receive may find something. Each queue may have one such waiter.
    pub async fn wait(&self, queue: Queue) -> Result<()> {
        let changed = self.lanes.get(queue.0)?.1.notified();
        match self.next_visible(queue)? {
            Some(at) => tokio::select! { () = changed => {}, () = self.clock.sleep_until(at) => {} },
            None => changed.await,
        }
        Ok(())
    }

    /// Returns once everything done so far is on disk.
    pub async fn flush(&self) -> Result<()> {
        self.journal.commit(Vec::new(), || Ok(())).await
    }

    /// Deletes dead letters that have outlived their queue's retention. Live messages never expire here:
    /// a machine that was off for a week should still find them.
    pub fn expire_dead_letters(&self) {
        for (lane, _) in self.lanes.0.values() {
            let expired = lane.lock().unwrap().take_expired(self.clock.now());
            expired.into_iter().for_each(|id| self.journal.note(Entry::Delete(id)));
        }
    }
}

#[async_trait]
impl Queues for LocalQueues {
    async fn send(&self, queue: Queue, messages: Vec<Outgoing>) -> Result<()> {
        let now = self.clock.now();
        let mut fresh = Vec::new();
        {
            let lane = self.lanes.lock(queue.0)?;
            for outgoing in messages {
                let message = admit(&lane.spec, outgoing, self.next_id.fetch_add(1, Ordering::Relaxed), now)?;
                fresh.extend((!lane.has_seen(&message, now)).then_some(message));
            }
        }
        if fresh.is_empty() {
            return Ok(());
        }
        let entries = fresh.iter().map(|message| Entry::Save(queue.0.into(), message.clone())).collect();
        let (lanes, journal) = (self.lanes.clone(), self.journal.clone());
        // A message counts as seen only once it is on disk, so two copies sent at once are both written.
        let publish = move || {
            lanes.add(queue.0, fresh, now)?.into_iter().for_each(|copy| journal.note(Entry::Delete(copy)));
            Ok(())
        };
        self.journal.commit(entries, publish).await
    }

    async fn receive(&self, queue: Queue) -> Result<Vec<Delivery>> {
        let (now, mut batch) = (self.clock.now(), Vec::new());
        while batch.len() < BATCH {
            let received = self.lanes.lock(queue.0)?.receive(now);
            match received {
                None => break,
                Some(Received::Live(delivery)) => batch.push(delivery),
                Some(Received::Dead { target, message }) => {
                    tracing::error!(queue = queue.0, message_id = message.id, "a message was dead-lettered");
                    self.journal.note(Entry::Save(target.clone(), message.clone()));
                    self.lanes.add(&target, [message], now)?;
                }
            }
        }
        Ok(batch)
    }

    async fn delete(&self, queue: Queue, handle: &str) -> Result<()> {
        // A delete that a crash undoes only repeats a message, so nothing waits for it.
        let id = self.lanes.change(queue.0, |lane| lane.delete(handle))?;
        self.journal.note(Entry::Delete(id));
        Ok(())
    }

    async fn postpone(&self, queue: Queue, handle: &str, wait: Duration) -> Result<()> {
        let until = self.clock.now() + wait;
        let message = self.lanes.change(queue.0, |lane| lane.postpone(handle, until))?;
        self.journal.note(Entry::Save(queue.0.into(), message));
        Ok(())
    }
}

impl Lanes {
    fn get(&self, queue: &str) -> Result<&(Mutex<Lane>, Notify)> {
        self.0.get(queue).with_context(|| format!("template.yaml has no queue {queue}"))
    }

    fn lock(&self, queue: &str) -> Result<MutexGuard<'_, Lane>> {
        Ok(self.get(queue)?.0.lock().unwrap())
    }

    fn change<T>(&self, queue: &str, change: impl FnOnce(&mut Lane) -> Option<T>) -> Result<T> {
        let outcome = change(&mut *self.lock(queue)?);
        self.get(queue)?.1.notify_one();
        outcome.context("the receipt handle is no longer valid")
    }

    /// Returns the ids of the messages that turned out to be copies.
    fn add(
        &self,
        queue: &str,
        messages: impl IntoIterator<Item = Message>,
        now: Timestamp,
    ) -> Result<Vec<i64>> {
        self.change(queue, |lane| {
            Some(messages.into_iter().filter_map(|message| lane.add(message, now).err()).collect())
        })
    }
}

/// Refuses what SQS refuses, so that a mistake shows locally too.
fn admit(
    spec: &QueueSpec,
    Outgoing { body, group, mode }: Outgoing,
    id: i64,
    now: Timestamp,
) -> Result<Message> {
    let is_id = |id: &str| (1..=128).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_graphic());
    let refused =
        |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    ensure!((1..=MAX_BODY_BYTES).contains(&body.len()), "a message must have from 1 byte to 1 MiB");
    ensure!(!body.contains(refused), "the message holds a character that SQS refuses");
    ensure!(is_id(&group), "a group id must have 1 to 128 visible ASCII characters");
    let (deduplication_id, delay) = match mode {
        Mode::Fifo { deduplication_id } if spec.fifo && is_id(&deduplication_id) => {
            (Some(deduplication_id), 0)
        }
        Mode::Standard { delay_seconds: delay @ ..=900 } if !spec.fifo => (None, delay),
        mode => bail!("{mode:?} does not suit the queue {}", spec.name),
    };
    let not_before = now + Duration::from_secs(delay.into());
    Ok(Message { id, group, deduplication_id, body: body.into(), not_before, receives: 0 })
}
