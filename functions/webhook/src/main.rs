use std::convert::Infallible;

use lambda_http::{Request, service_fn};
use pipeline::{Services, webhook};
use platform::logging;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    logging::init_json();
    let services = &*Services::on_aws().await?;
    let handler = service_fn(|request: Request| async move {
        let (head, body) = request.into_parts();
        Ok::<_, Infallible>(webhook::handle(services, &head, &body).await)
    });
    lambda_http::run(handler).await.map_err(anyhow::Error::from_boxed)
}
