//! One suite for the local queue and for SQS, which `.ci/run` points at an emulator.

use std::sync::Arc;

use aws_sdk_sqs::types::QueueAttributeName as Attribute;
use lastro::{backends::LocalQueues, template::QueueSpec};
use platform::{
    aws::Sqs,
    clock::{Clock, SystemClock},
    queue::{Delivery, Mode, Outgoing, Queue, Queues},
};

use crate::support::*;

const FIFO: Queue = Queue("Fifo");
const DEAD: Queue = Queue("Dead");
const PLAIN: Queue = Queue("Plain");
const VISIBILITY: Duration = Duration::from_secs(5);

fn specs() -> Vec<QueueSpec> {
    let spec = |queue: Queue, fifo, redrive| QueueSpec {
        name: queue.0.into(),
        fifo,
        visibility: VISIBILITY,
        retention: seconds(3600),
        redrive,
    };
    vec![spec(DEAD, true, None), spec(FIFO, true, Some((DEAD.0.into(), 3))), spec(PLAIN, false, None)]
}

fn fifo(group: &str, body: &str) -> Outgoing {
    Outgoing { body: body.into(), group: group.into(), mode: Mode::Fifo { deduplication_id: body.into() } }
}

fn texts(batch: &[Delivery]) -> Vec<&str> {
    batch.iter().map(|delivery| delivery.body.as_str()).collect()
}

async fn take_all(queues: &dyn Queues, queue: Queue) -> Vec<Delivery> {
    let mut taken = Vec::new();
    loop {
        let batch = queues.receive(queue).await.unwrap();
        for delivery in &batch {
            queues.delete(queue, &delivery.handle).await.unwrap();
        }
        if batch.is_empty() {
            return taken;
        }
        taken.extend(batch);
    }
}

async fn behaves_like_sqs(queues: &dyn Queues, clock: &dyn Clock) {
    // Each group keeps its order through a send of several batches.
    let many = (0..45).map(|n| fifo(&format!("g{}", n % 3), &format!("{n:02}")));
    queues.send(FIFO, many.collect()).await.unwrap();
    let taken = take_all(queues, FIFO).await;
    assert_eq!(taken.len(), 45);
    for group in ["g0", "g1", "g2"] {
        assert!(taken.iter().filter(|d| d.group.as_deref() == Some(group)).map(|d| &d.body).is_sorted());
    }

    // A copy is dropped, even after the first was deleted.
    queues.send(FIFO, vec![fifo("g0", "00")]).await.unwrap();
    assert!(queues.receive(FIFO).await.unwrap().is_empty());

    // A message in flight holds its own group only.
    queues.send(FIFO, vec![fifo("a", "first")]).await.unwrap();
    assert_eq!(queues.receive(FIFO).await.unwrap()[0].receives, 1);
    queues.send(FIFO, vec![fifo("b", "other")]).await.unwrap();
    assert_eq!(texts(&take_all(queues, FIFO).await), ["other"]);

    // It comes back after the visibility timeout, or when it is told to.
    clock.sleep(VISIBILITY).await;
    let second = queues.receive(FIFO).await.unwrap().remove(0);
    queues.postpone(FIFO, &second.handle, Duration::ZERO).await.unwrap();
    let third = queues.receive(FIFO).await.unwrap().remove(0);
    assert_eq!((second.receives, third.receives), (2, 3));
    queues.send(FIFO, vec![fifo("a", "next")]).await.unwrap();
    assert!(queues.receive(FIFO).await.unwrap().is_empty());

    // Out of receives, it is dead-lettered and its group moves on.
    queues.postpone(FIFO, &third.handle, Duration::ZERO).await.unwrap();
    assert_eq!(texts(&take_all(queues, FIFO).await), ["next"]);
    let dead = take_all(queues, DEAD).await;
    assert_eq!((texts(&dead), dead[0].group.as_deref()), (vec!["first"], Some("a")));

    // A standard queue has delays, and no order.
    let plain = |body: &str, delay_seconds| Outgoing {
        body: body.into(),
        group: "t".into(),
        mode: Mode::Standard { delay_seconds },
    };
    queues.send(PLAIN, vec![plain("later", 5), plain("now", 0)]).await.unwrap();
    let now = take_all(queues, PLAIN).await;
    assert_eq!((texts(&now), &now[0].group), (vec!["now"], &None));
    clock.sleep(seconds(5)).await;
    assert_eq!(texts(&take_all(queues, PLAIN).await), ["later"]);
}

fn open(folder: &tempfile::TempDir, clock: &Arc<TestClock>) -> LocalQueues {
    LocalQueues::open(&folder.path().join("queues.sqlite"), specs(), clock.clone()).unwrap()
}

#[tokio::test]
async fn the_suite_locally() {
    let (folder, clock) = (tempfile::tempdir().unwrap(), TestClock::new());
    behaves_like_sqs(&open(&folder, &clock), &*clock).await;
}

#[tokio::test]
#[ignore = "needs an SQS emulator at AWS_ENDPOINT_URL"]
async fn the_suite_on_sqs() {
    assert!(
        std::env::var("AWS_ENDPOINT_URL").unwrap().starts_with("http://127.0.0.1:"),
        "this creates queues"
    );
    let config = platform::aws::config().await;
    let (client, run) = (aws_sdk_sqs::Client::new(&config), bodies::new_id());
    let (mut urls, mut last_arn) = (std::collections::HashMap::new(), String::new());
    for spec in specs() {
        let name = format!("{}{run}{}", spec.name, if spec.fifo { ".fifo" } else { "" });
        let mut create = client
            .create_queue()
            .queue_name(name)
            .attributes(Attribute::VisibilityTimeout, spec.visibility.as_secs().to_string());
        if spec.fifo {
            create = create.attributes(Attribute::FifoQueue, "true");
        }
        if let Some((_, receives)) = spec.redrive {
            let policy = json!({"deadLetterTargetArn": last_arn, "maxReceiveCount": receives});
            create = create.attributes(Attribute::RedrivePolicy, policy.to_string());
        }
        let url = create.send().await.unwrap().queue_url.unwrap();
        let attributes = client
            .get_queue_attributes()
            .queue_url(&url)
            .attribute_names(Attribute::QueueArn)
            .send()
            .await
            .unwrap();
        last_arn = attributes.attributes.unwrap()[&Attribute::QueueArn].clone();
        urls.insert(spec.name, url);
    }
    behaves_like_sqs(&Sqs::new(&config, move |queue| Ok(urls[queue.0].clone())), &SystemClock).await;
}

#[tokio::test]
async fn after_a_restart_messages_are_visible_at_once_with_no_receive_used_up() {
    let (folder, clock) = (tempfile::tempdir().unwrap(), TestClock::new());
    let queues = open(&folder, &clock);
    queues.send(FIFO, vec![fifo("a", "done"), fifo("a", "taken"), fifo("a", "waiting")]).await.unwrap();
    queues.delete(FIFO, &queues.receive(FIFO).await.unwrap()[0].handle).await.unwrap();
    queues.receive(FIFO).await.unwrap();
    queues.flush().await.unwrap();
    let taken = take_all(&open(&folder, &clock), FIFO).await;
    assert_eq!((texts(&taken), taken[0].receives), (vec!["taken", "waiting"], 1));
}

#[tokio::test]
async fn the_local_queue_refuses_what_sqs_refuses_and_expires_only_dead_letters() {
    let (folder, clock) = (tempfile::tempdir().unwrap(), TestClock::new());
    let queues = open(&folder, &clock);
    let with_body = |body: String| Outgoing { body, ..fifo("a", "id") };
    for refused in [
        with_body("\u{ffff}".into()),
        with_body("x".repeat((1 << 20) + 1)),
        fifo("ç", "id"),
        fifo("a", &"x".repeat(129)),
    ] {
        assert!(queues.send(FIFO, vec![refused]).await.is_err());
    }
    assert!(queues.send(PLAIN, vec![fifo("a", "id")]).await.is_err());
    for queue in [FIFO, DEAD] {
        queues.send(queue, vec![fifo("a", "old")]).await.unwrap();
    }
    clock.advance(seconds(3600));
    queues.expire_dead_letters();
    assert_eq!((take_all(&queues, FIFO).await.len(), take_all(&queues, DEAD).await.len()), (1, 0));
}
