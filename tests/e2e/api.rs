//! What the registry gives every operation: validation, versions, idempotency, cursors and receipts.

use crate::support::*;

#[test]
fn the_admin_apps_copy_of_the_openapi_document_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/admin/openapi.json");
    let document = format!("{:#}\n", app::REGISTRY.openapi());
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, &document).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == document, "run this test again with UPDATE_OPENAPI=1");
}

#[tokio::test]
async fn a_problem_names_the_field() {
    let app = App::start().await;
    let owner = app.owner().await;
    let spec = |spec: Value| json!({"spec": spec});
    for (route, body, expected) in [
        ("POST agents", json!({}), (422, "required", "spec")),
        ("POST agents", spec(json!({"name": " "})), (422, "required", "spec.name")),
        ("POST agents", spec(json!({"name": 5})), (422, "invalid", "spec.name")),
        ("POST agents", spec(json!({"nome": "Bia"})), (422, "unknown_field", "spec.nome")),
        ("POST agents", spec(json!({"name": "x".repeat(81)})), (422, "too_long", "spec.name")),
        ("POST agents", spec(json!({"debounce_seconds": 31})), (422, "too_large", "spec.debounce_seconds")),
        ("POST agents", spec(json!({"tier": "huge"})), (422, "invalid", "spec.tier")),
        ("POST agents", spec(json!({"faq": [{"question": "q"}]})), (422, "required", "spec.faq[0].answer")),
        ("POST agents", json!({"slug": "clara", "spec": {"name": "C"}}), (409, "taken", "slug")),
        (
            "PATCH variables",
            json!({"version": 1, "switches": [{"at": "2027-02-30T00:00:00Z"}]}),
            (422, "invalid", "switches[0].at"),
        ),
        ("PATCH variables", json!({"version": 1, "shared": {"a{b": "1"}}), (422, "invalid", "shared.a{b")),
        (
            "POST channels",
            json!({"provider": "uazapi", "agent": "clara", "base_url": "http://10.0.0.1"}),
            (422, "private_address", "base_url"),
        ),
        ("GET contacts?limit=0", Value::Null, (422, "too_small", "limit")),
        ("GET contacts?cursor=%2A", Value::Null, (422, "invalid", "cursor")),
        ("GET agents/Not%20A%20Slug", Value::Null, (404, "not_found", "")),
        ("GET nothing", Value::Null, (404, "not_found", "")),
        ("PUT agents", Value::Null, (405, "method_not_allowed", "")),
    ] {
        assert_eq!(owner.call(route, body.clone()).await.problem(), expected, "{route} {body}");
    }
    assert_eq!(owner.send("POST agents", b"{".into()).await.problem().1, "malformed");
    assert_eq!(owner.send("POST agents", vec![b' '; app::api::MAX_BODY_BYTES + 1]).await.status, 413);
}

#[tokio::test]
async fn two_editors_cannot_overwrite_each_other() {
    let app = App::start().await;
    let owner = app.owner().await;
    let edit =
        |name: &str| owner.call("PUT agents/clara/draft", json!({"version": 1, "spec": {"name": name}}));
    let (first, second) = tokio::join!(edit("Uma"), edit("Outra"));
    let (won, lost) = if first.status == 200 { (first, second) } else { (second, first) };
    assert_eq!(lost.problem(), (409, "version_conflict", "version"));
    assert_eq!(owner.get("agents/clara").await["draft"], won.ok()["draft"]);
}

#[tokio::test]
async fn a_write_repeated_with_its_idempotency_key_happens_once() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (once, body) =
        (owner.with("idempotency-key", "k1"), json!({"name": "script", "scopes": ["inbox_read"]}));
    let (first, second) =
        tokio::join!(once.call("POST keys", body.clone()), once.call("POST keys", body.clone()));
    let created = first.ok();
    assert_eq!((&second.ok(), &once.call("POST keys", body.clone()).await.ok()), (&created, &created));
    assert_eq!(owner.column("keys", "name").await, json!(["script"]));
    assert!(!app.calls.bodies().contains(created["secret"].as_str().unwrap().rsplit('.').next().unwrap()));
    assert_eq!(once.call("POST agents", json!({"spec": {"name": "Bia"}})).await.problem().1, "key_reused");

    // The key is the caller's own, and lasts a day.
    let admin = owner.invite("aurora", "admin").await.with("idempotency-key", "k1");
    assert_ne!(admin.call("POST keys", body.clone()).await.ok(), created);
    app.clock.advance(seconds(24 * 3600));
    assert_ne!(once.call("POST keys", body).await.ok(), created);
}

#[tokio::test]
async fn a_change_and_its_receipt_are_stored_together_or_not_at_all() {
    let app = App::start().await;
    let owner = app.owner().await;
    for when in [When::Before, When::After] {
        for index in 0..6 {
            let name = format!("{when:?}{index}").to_lowercase();
            let (client, body) = (owner.with("idempotency-key", &name), json!({"spec": {"name": name}}));
            app.calls.reset();
            app.calls.fail_nth(index, when);
            assert!(matches!(client.call("POST agents", body.clone()).await.status, 200 | 503));
            app.calls.reset();
            assert_eq!(client.call("POST agents", body).await.ok()["slug"], name);
        }
    }
    let receipts = owner.column("receipts?effect=agent&outcome=applied", "subject").await;
    assert_eq!(
        (receipts.as_array().unwrap().len(), owner.column("agents", "slug").await.as_array().unwrap().len()),
        (12, 13)
    );
}

#[tokio::test]
async fn the_audit_shows_who_did_what_with_refusals_and_operators_visits() {
    let app = App::start().await;
    let operator = app.operator().await;
    let viewer = operator.invite("aurora", "viewer").await;
    app.clock.advance(seconds(3600));
    operator.get("conversations").await;
    operator.get("contacts").await;
    app.clock.advance(seconds(1));
    viewer.call("PATCH agents/clara", json!({"version": 1, "enabled": false})).await;
    app.clock.advance(seconds(1));
    operator.call("PATCH agents/clara", json!({"version": 1, "enabled": false})).await.ok();
    let receipts = viewer.get("receipts?limit=3").await;
    let brief =
        |r: &Value| json!([r["operation"], r["outcome"], r["actor"]["visiting"], r["subject"], r["touched"]]);
    assert_eq!(
        receipts["items"].as_array().unwrap().iter().map(brief).collect::<Value>(),
        json!([
            ["switch_agent", "applied", true, "clara", [{"record": "settings/agent#clara", "version": 2}]],
            ["switch_agent", "refused", false, "clara", []],
            ["visit_tenant", "applied", true, null, []],
        ])
    );
}

#[tokio::test]
async fn cursors_visit_each_record_once_and_a_page_takes_a_fixed_number_of_calls() {
    let app = App::with_agent(json!({"enabled": false})).await;
    let owner = app.owner().await;
    for n in 0..23 {
        app.say(Evolution, &format!("55119555010{n:02}"), "Oi").await;
        app.say(Meta, "5511955501000", &n.to_string()).await;
    }
    app.drain().await;
    let messages = format!("{}/messages?", app.chat(Meta, "5511955501000").await);
    for (path, count) in [
        ("conversations?", 24),
        ("conversations?channel=evolution&", 23),
        ("contacts?", 23),
        ("contacts?search=mar&", 23),
        ("logs?", 46),
        (&messages, 23),
    ] {
        let (mut ids, mut cursor) = (Vec::new(), json!(""));
        while let Some(after) = cursor.as_str() {
            app.calls.reset();
            let page = owner.get(&format!("{path}limit=5&cursor={after}")).await;
            assert!(app.calls.made("store").len() <= 7, "{path}: {:?}", app.calls.made("store"));
            ids.extend(page["items"].as_array().unwrap().iter().map(|item| item["id"].to_string()));
            cursor = page["next_cursor"].clone();
        }
        assert_eq!(
            (ids.len(), ids.iter().collect::<std::collections::HashSet<_>>().len()),
            (count, count),
            "{path}"
        );
    }
}

#[tokio::test]
async fn the_largest_agent_can_be_edited_with_an_idempotency_key() {
    let app = App::start().await;
    let owner = app.owner().await;
    let spec = |text: &str| json!({"name": "Grande", "instructions": text.repeat(48_000)});
    owner.call("POST agents", json!({"spec": spec("€"), "variables": {"a": "x".repeat(58_000)}})).await.ok();
    let (once, draft) = (owner.with("idempotency-key", "k"), json!({"version": 1, "spec": spec("₢")}));
    once.call("PUT agents/grande/draft", draft.clone()).await.ok();
    assert_eq!(once.call("PUT agents/grande/draft", draft).await.status, 409);
}
