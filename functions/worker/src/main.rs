use pipeline::{Services, worker::Worker};
use platform::{aws::lambda, logging};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    logging::init_json();
    lambda::consume(Services::on_aws().await?.drive(Worker)).await
}
