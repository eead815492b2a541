//! What the local host takes from `template.yaml`, so that the two hosts cannot drift.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result};
use platform::queue::Queue;
use serde::Deserialize;
use serde_json::Value;

const SOURCE: &str = include_str!("../../../template.yaml");

/// Tags such as `!GetAtt` are dropped, which leaves their argument: `Inbox.Arn`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Template {
    pub resources: BTreeMap<String, Value>,
}

#[derive(Debug, Clone)]
pub struct QueueSpec {
    pub name: String,
    pub fifo: bool,
    pub visibility: Duration,
    pub retention: Duration,
    /// The dead-letter queue, and the receives after which a message moves there.
    pub redrive: Option<(String, u32)>,
}

impl Template {
    pub fn load() -> Result<Self> {
        serde_saphyr::from_str(SOURCE).context("reading template.yaml")
    }

    /// Each resource of a type, as its logical id and its properties.
    pub fn of_type(&self, kind: &str) -> impl Iterator<Item = (&str, &Value)> {
        let resources = self.resources.iter().filter(move |(_, resource)| resource["Type"] == kind);
        resources.map(|(name, resource)| (name.as_str(), &resource["Properties"]))
    }

    pub fn queues(&self) -> Result<Vec<QueueSpec>> {
        let specs = self.of_type("AWS::SQS::Queue").map(|(name, queue)| {
            let policy = &queue["RedrivePolicy"];
            let redrive = logical_id(&policy["deadLetterTargetArn"]).zip(policy["maxReceiveCount"].as_u64());
            Ok(QueueSpec {
                name: name.into(),
                fifo: queue["FifoQueue"] == true,
                visibility: seconds(&queue["VisibilityTimeout"])?,
                retention: seconds(&queue["MessageRetentionPeriod"])?,
                redrive: redrive.map(|(target, receives)| (target.into(), receives as u32)),
            })
        });
        specs.collect()
    }

    /// The timeout of the function that reads `queue`.
    pub fn timeout_for(&self, queue: Queue) -> Result<Duration> {
        let mut readers =
            self.events("SQS").filter(|(_, event)| logical_id(&event["Queue"]) == Some(queue.0));
        seconds(&readers.next().with_context(|| format!("no function reads {}", queue.0))?.0["Timeout"])
    }

    /// The time between scheduler ticks.
    pub fn tick(&self) -> Result<Duration> {
        let rate =
            self.events("Schedule").find_map(|(_, event)| event["Schedule"].as_str()?.strip_prefix("rate("));
        let minutes = rate.and_then(|rate| rate.split_once(" minute")?.0.parse().ok());
        minutes.map(Duration::from_mins).context("the schedule is not a rate in minutes")
    }

    /// How long spilled messages are kept.
    pub fn spill_lifetime(&self) -> Result<Duration> {
        let days =
            self.resources["Bucket"]["Properties"]["LifecycleConfiguration"]["Rules"][0]["ExpirationInDays"]
                .as_u64();
        Ok(Duration::from_hours(24 * days.context("the bucket has no lifecycle rule")?))
    }

    /// Each event of a type, as its function's properties and its own.
    pub fn events(&self, kind: &str) -> impl Iterator<Item = (&Value, &Value)> {
        self.of_type("AWS::Serverless::Function").flat_map(move |(_, function)| {
            let events = function["Events"].as_object().into_iter().flat_map(|events| events.values());
            events
                .filter(move |event| event["Type"] == kind)
                .map(move |event| (function, &event["Properties"]))
        })
    }
}

fn logical_id(reference: &Value) -> Option<&str> {
    reference.as_str()?.strip_suffix(".Arn")
}

fn seconds(value: &Value) -> Result<Duration> {
    value.as_u64().map(Duration::from_secs).context("template.yaml lacks a time in seconds")
}
