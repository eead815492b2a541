//! The local host's HTTP surface.

use std::sync::Arc;

use app::Site;
use axum::{
    Router,
    body::to_bytes,
    extract::{Request, State},
    response::{IntoResponse, Response},
    routing::{any, get},
};
use pipeline::{
    Services,
    webhook::{self, MAX_BODY_BYTES, Rejection},
};

use crate::{admin, simulator};

pub fn routes(site: Arc<Site>) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok"))
        .route("/webhooks/{*rest}", any(receive))
        .route("/simulator/{tenant}/{channel}/{token}/{person}", get(simulator::view))
        .with_state(site.services.clone())
        .merge(app::api::routes(site))
        .fallback(admin::serve)
}

async fn receive(State(services): State<Arc<Services>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    match to_bytes(body, MAX_BODY_BYTES).await {
        Ok(body) => webhook::handle(&services, &head, &body).await,
        // The only other cause is a broken connection, where no answer is heard.
        Err(_) => Rejection::TooLarge.into_response(),
    }
    .into_response()
}
