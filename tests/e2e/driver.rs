//! The batch driver, given batches such as only SQS makes.

use std::sync::Mutex;

use async_trait::async_trait;
use platform::{
    batch::{Attempt, Consumer, Failure, Handler},
    clock::Clock,
    queue::{Delivery, Queue},
};
use tokio::sync::Barrier;

use crate::support::*;

struct Obedient {
    handled: Mutex<Vec<String>>,
    meeting: Barrier,
}

#[async_trait]
impl Handler for Obedient {
    type Message = String;
    const QUEUE: Queue = pipeline::work::INBOX;

    async fn handle(&self, order: String, _: Attempt) -> Result<(), Failure> {
        self.handled.lock().unwrap().push(order.clone());
        match order.as_str() {
            "fail" => return Err(anyhow::anyhow!("as told").into()),
            "panic" => panic!("as told"),
            "meet" => _ = self.meeting.wait().await,
            _ => {}
        }
        Ok(())
    }
}

/// Takes each message's group, hops and order, and returns the failed ids and the orders handled.
async fn consume(batch: &[(Option<&str>, u8, &str)]) -> (Vec<String>, Vec<String>) {
    let app = App::start().await;
    let driver = app.services.drive(|_| Obedient { handled: Mutex::default(), meeting: Barrier::new(2) });
    let batch = batch.iter().enumerate().map(|(id, (group, hops, order))| Delivery {
        id: id.to_string(),
        handle: String::new(),
        body: json!({"version": 1, "hops": hops, "message": order}).to_string(),
        group: group.map(Into::into),
        receives: 1,
    });
    let failed = driver.consume(&batch.collect::<Vec<_>>(), app.clock.now() + seconds(20)).await;
    assert_eq!(app.calls.made("queue postpone").len(), failed.len());
    (failed, driver.handler.handled.into_inner().unwrap())
}

#[tokio::test]
async fn a_failure_returns_the_rest_of_its_group_untouched_and_spares_the_others() {
    let (a, b) = (Some("a"), Some("b"));
    let (failed, handled) = consume(&[
        (a, 0, "one"),
        (a, 0, "fail"),
        (b, 0, "two"),
        (a, 0, "never"),
        (None, 0, "fail"),
        (None, 0, "three"),
    ])
    .await;
    assert_eq!(failed, ["1", "3", "4"]);
    assert_eq!(handled, ["one", "fail", "two", "fail", "three"]);
}

#[tokio::test]
async fn groups_run_at_the_same_time() {
    assert!(consume(&[(Some("a"), 0, "meet"), (Some("b"), 0, "meet")]).await.0.is_empty());
}

#[tokio::test]
async fn a_panic_or_a_looping_chain_fails_only_its_own_message() {
    let group = Some("a");
    let (failed, handled) =
        consume(&[(group, 0, "panic"), (group, 15, "looping"), (group, 14, "fine")]).await;
    assert_eq!((failed, handled), (vec!["0".into(), "1".into()], vec!["panic".into(), "fine".into()]));
}
