//! The owner typing on the phone pauses the agent. The echo of our own send does not.

use domain::message::{Author, Unanswered};
use pipeline::work::{DRAFTS, INBOX, TURNS};

use crate::support::{bodies::Text, *};

#[tokio::test]
async fn the_owner_pauses_the_agent_for_twelve_hours() {
    for provider in PROVIDERS {
        let app = App::start().await;
        app.ask(provider, MARINA, "Oi").await;
        app.owner_says(provider, MARINA, "Deixa comigo.").await;
        app.drain().await;
        app.clock.advance(seconds(12 * 3600 - 1));
        assert!(app.ask(provider, MARINA, "Obrigada").await.is_empty());
        assert_eq!(app.messages(provider, MARINA).await[3].unanswered, Some(Unanswered::Paused));
        assert_eq!(app.contact(MARINA).await.name.unwrap(), "Marina");
        app.clock.advance(seconds(1));
        assert_eq!(app.ask(provider, MARINA, "Voltei").await, ["Re: Obrigada + Voltei"]);
        assert!(app.model.last_prompt().contains("Deixa comigo."));
    }
}

#[tokio::test]
async fn a_takeover_stops_a_reply_that_is_on_its_way() {
    for done in [&[INBOX][..], &[INBOX, TURNS], &[INBOX, TURNS, DRAFTS]] {
        let app = App::start().await;
        app.say(Uazapi, MARINA, "Oi").await;
        app.steps(done).await;
        app.owner_says(Uazapi, MARINA, "Oi, Marina!").await;
        app.drain().await;
        app.clock.advance(seconds(600));
        app.tick().await;
        assert!(app.received(MARINA).is_empty());
    }
}

#[tokio::test]
async fn a_takeover_between_bubbles_stops_the_rest() {
    let app = App::with_agent(json!({"pacing": true, "debounce_seconds": 0})).await;
    app.model.will([Say::text("Um.\n\nDois.\n\nTrês.")]);
    app.say(Evolution, MARINA, "Oi").await;
    app.steps(&[INBOX, TURNS, DRAFTS]).await;
    // It is routed during the first typing pause.
    app.owner_says(Evolution, MARINA, "Eu assumo.").await;
    app.steps(&[pipeline::work::OUTBOX]).await;
    app.drain().await;
    assert_eq!(app.received(MARINA), ["Um."]);
}

#[tokio::test]
async fn an_echo_that_looks_like_the_owner_is_no_takeover() {
    let app = App::start().await;
    app.providers.world().never_confirms = true;
    app.ask(Evolution, MARINA, "um").await;
    let id = app.providers.world().sent[0].id.clone();
    app.post(Evolution, &Text { id, from_me: true, ..app.text(MARINA, "Re: um") }.body(Evolution)).await;
    assert_eq!(app.ask(Evolution, MARINA, "dois").await, ["Re: dois"]);
    assert!(app.messages(Evolution, MARINA).await.iter().all(|message| message.author != Author::Owner));
}

#[tokio::test]
async fn the_owner_repeating_our_words_is_a_takeover() {
    let app = App::start().await;
    app.ask(Evolution, MARINA, "um").await;
    app.owner_says(Evolution, MARINA, "Re: um").await;
    assert!(app.ask(Evolution, MARINA, "dois").await.is_empty());
}

#[tokio::test]
async fn imported_history_and_the_owners_reaction_pause_nothing() {
    let app = App::start().await;
    let mut history = bodies::sample("evolution/history");
    history["data"][1]["messageTimestamp"] = json!(1_798_891_700);
    let mut reaction = bodies::sample("evolution/reaction");
    reaction["data"]["key"]["fromMe"] = json!(true);
    app.post(Evolution, &history).await;
    app.post(Evolution, &reaction).await;
    assert_eq!(app.ask(Evolution, MARINA, "Oi").await, ["Re: Oi"]);
    assert_eq!(app.model.last_prompt().texts("assistant"), ["Fazemos, sim!"]);
}
