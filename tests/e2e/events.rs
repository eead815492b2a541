//! Each function's sample event in `events/`, through the same adapter as on Lambda.

use pipeline::work::{DRAFTS, INBOX, JOBS, OUTBOX, TURNS};
use platform::{aws::lambda, clock::Clock};

use crate::support::*;

fn event(function: &str) -> String {
    std::fs::read_to_string(format!("{}/events/{function}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[tokio::test]
async fn the_webhooks_event_is_answered() {
    let app = App::start().await;
    let (head, body) = lambda_http::request::from_str(&event("webhook")).unwrap().into_parts();
    assert_eq!(pipeline::webhook::handle(&app.services, &head, &body).await.status(), 200);
    app.drain().await;
    assert_eq!(app.received(MARINA), ["Re: Bom dia!"]);
}

#[tokio::test]
async fn the_queue_events_take_one_message_to_its_reply() {
    let app = App::start().await;
    let mut contact = String::new();
    for (function, queue) in
        [("router", INBOX), ("brain", TURNS), ("verifier", DRAFTS), ("sender", OUTBOX), ("worker", JOBS)]
    {
        assert_eq!(app.received(MARINA).len(), usize::from(queue == JOBS));
        let event =
            serde_json::from_str(&event(function).replace("5f0c1d2e3a4b4c5d8e6f708192a3b4c5", &contact))
                .unwrap();
        let response =
            lambda::answer(app.consumer(queue), event, app.clock.now() + seconds(120)).await.unwrap();
        assert_eq!(json!(response), json!({"batchItemFailures": []}), "{function}");
        contact = app.contact(MARINA).await.id.to_string();
    }
    assert_eq!(app.received(MARINA), ["Re: Bom dia!"]);
}

#[tokio::test]
async fn the_apis_event_signs_in() {
    let app = App::start().await;
    app.owner().await;
    let request = lambda_http::request::from_str(&event("api")).unwrap();
    let response = tower::ServiceExt::oneshot(app::api::routes(app.site.clone()), request).await.unwrap();
    assert!(response.status() == 200 && response.headers().contains_key("set-cookie"));
}
