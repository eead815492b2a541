//! Runs a queue consumer as a Lambda function.

use anyhow::Result;
use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use jiff::Timestamp;
use lambda_runtime::{LambdaEvent, service_fn};

use super::sqs::delivery;
use crate::batch::Consumer;

pub async fn consume(consumer: impl Consumer) -> Result<()> {
    let consumer = &consumer;
    let handler = service_fn(|event: LambdaEvent<SqsEvent>| async move {
        let deadline = Timestamp::try_from(event.context.deadline())?;
        Ok::<_, lambda_runtime::Error>(answer(consumer, event.payload, deadline).await?)
    });
    lambda_runtime::run(handler).await.map_err(anyhow::Error::from_boxed)
}

/// Lambda deletes every message that the response does not list.
pub async fn answer(
    consumer: &dyn Consumer,
    event: SqsEvent,
    deadline: Timestamp,
) -> Result<SqsBatchResponse> {
    let batch = event.records.into_iter().map(|record| {
        delivery(record.message_id, record.receipt_handle, record.body, |name| {
            record.attributes.get(name).cloned()
        })
    });
    let mut response = SqsBatchResponse::default();
    for id in consumer.consume(&batch.collect::<Result<Vec<_>>>()?, deadline).await {
        response.add_failure(id);
    }
    Ok(response)
}
