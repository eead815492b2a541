//! The queues' messages on disk. One thread writes whatever has gathered as a single transaction, so
//! concurrent sends share one wait for the disk.

use std::{
    path::Path,
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use rusqlite::{Connection, params};
use tokio::sync::oneshot;

use super::lane::Message;

/// How long entries that nobody waits for may wait for a commit to ride on.
const LINGER: Duration = Duration::from_millis(200);

pub enum Entry {
    /// A message, new or changed, and the queue that it is in.
    Save(String, Message),
    Delete(i64),
}

#[derive(Clone)]
pub struct Journal(mpsc::Sender<Request>);

struct Request {
    entries: Vec<Entry>,
    waiter: Option<Waiter>,
}

struct Waiter {
    publish: Box<dyn FnOnce() -> Result<()> + Send>,
    done: oneshot::Sender<Result<()>>,
}

impl Journal {
    /// Also returns the stored messages with their queues, oldest first.
    pub fn open(path: &Path) -> Result<(Self, Vec<(String, Message)>)> {
        let connection = Connection::open(path)?;
        connection.execute_batch(
            "PRAGMA journal_mode = WAL;
             PRAGMA synchronous = FULL;
             CREATE TABLE IF NOT EXISTS messages (
                 id INTEGER PRIMARY KEY, queue TEXT NOT NULL, group_id TEXT NOT NULL, deduplication_id TEXT,
                 body TEXT NOT NULL, not_before_ms INTEGER NOT NULL, receives INTEGER NOT NULL
             ) STRICT",
        )?;
        let stored = load(&connection)?;
        let (sender, requests) = mpsc::channel();
        std::thread::Builder::new().name("queues".into()).spawn(move || write_all(connection, &requests))?;
        Ok((Self(sender), stored))
    }

    /// Writes soon, without waiting.
    pub fn note(&self, entry: Entry) {
        self.0.send(Request { entries: vec![entry], waiter: None }).ok();
    }

    /// Runs `publish` once the entries are on disk, even if the caller has stopped waiting by then.
    pub async fn commit(
        &self,
        entries: Vec<Entry>,
        publish: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        self.0.send(Request { entries, waiter: Some(Waiter { publish: Box::new(publish), done }) }).ok();
        outcome.await.context("the queues' thread has stopped")?
    }
}

fn load(connection: &Connection) -> Result<Vec<(String, Message)>> {
    let mut select = connection.prepare("SELECT * FROM messages ORDER BY id")?;
    let rows = select.query_and_then([], |row| {
        let message = Message {
            id: row.get("id")?,
            group: row.get("group_id")?,
            deduplication_id: row.get("deduplication_id")?,
            body: row.get("body")?,
            not_before: Timestamp::from_millisecond(row.get("not_before_ms")?)?,
            receives: row.get("receives")?,
        };
        Ok((row.get("queue")?, message))
    });
    rows?.collect()
}

fn write_all(mut connection: Connection, requests: &Receiver<Request>) {
    while let Ok(first) = requests.recv() {
        let mut batch = vec![first];
        while batch.last().is_some_and(|request| request.waiter.is_none()) {
            match requests.recv_timeout(LINGER) {
                Ok(request) => batch.push(request),
                Err(_) => break,
            }
        }
        batch.extend(requests.try_iter());
        let written = write(&mut connection, batch.iter().flat_map(|request| &request.entries));
        for Waiter { publish, done } in batch.into_iter().filter_map(|request| request.waiter) {
            let outcome = written.as_ref().map_err(|error| anyhow!("writing the queues' journal: {error}"));
            done.send(outcome.and_then(|()| publish())).ok();
        }
    }
}

fn write<'a>(connection: &mut Connection, entries: impl Iterator<Item = &'a Entry>) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    for entry in entries {
        match entry {
            Entry::Delete(id) => {
                transaction.prepare_cached("DELETE FROM messages WHERE id = ?")?.execute([id])?
            }
            Entry::Save(queue, Message { id, group, deduplication_id, body, not_before, receives }) => {
                transaction.prepare_cached("REPLACE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(
                    params![id, queue, group, deduplication_id, body, not_before.as_millisecond(), receives],
                )?
            }
        };
    }
    transaction.commit()
}
