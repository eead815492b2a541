use lambda_runtime::{Error, LambdaEvent, service_fn};
use pipeline::{Services, scheduler};
use platform::logging;
use serde::de::IgnoredAny;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    logging::init_json();
    let services = &*Services::on_aws().await?;
    let handler = service_fn(|_: LambdaEvent<IgnoredAny>| async move {
        scheduler::tick(services).await.map_err(|error| Error::from(format!("{error:#}")))
    });
    lambda_runtime::run(handler).await.map_err(anyhow::Error::from_boxed)
}
