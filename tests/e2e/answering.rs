//! The main job, and its timing.

use domain::{ids::TurnId, message::Unanswered, trace::Step, turn::Ending};
use pipeline::work::{DRAFTS, INBOX, OUTBOX, TURNS};
use platform::clock::Clock;
use store::keys;

use crate::support::{bodies::Text, *};

#[tokio::test]
async fn each_provider_answers_and_marks_the_message_read() {
    let app = App::start().await;
    for (provider, phone) in PROVIDERS.into_iter().zip(["5511955500211", "5511955500212", "5511955500213"]) {
        let id = app.say(provider, phone, "Oi").await;
        app.drain().await;
        assert_eq!(app.ask(provider, phone, "Tudo bem?").await, ["Re: Tudo bem?"]);
        assert_eq!(app.received(phone), ["Re: Oi", "Re: Tudo bem?"]);
        assert_eq!(app.providers.world().sent.last().unwrap().provider, provider);
        assert!(app.providers.world().courtesies.contains(&format!("read {id}")));
    }
}

#[tokio::test]
async fn one_bubble_to_a_known_contact_takes_at_most_12_store_calls_and_5_queue_messages() {
    let app = App::start().await;
    for provider in PROVIDERS {
        app.ask(provider, MARINA, "Oi").await;
        app.clock.advance(seconds(60));
        app.ask(provider, MARINA, "Settings are remembered from here on").await;
        app.calls.reset();
        assert_eq!(app.ask(provider, MARINA, "E o bolo?").await.len(), 1);
        // Both counts include the provider's echo or status of the reply.
        let (store, queue) = (app.calls.made("store"), app.calls.made("queue send"));
        assert!(store.len() <= 12, "{store:?}");
        assert!(queue.len() <= 5, "{queue:?}");
    }
}

#[tokio::test]
async fn the_model_starts_after_one_quiet_second_and_the_reply_waits_for_the_window() {
    for (early_start, model_starts, reply_leaves) in [(true, 1, 5), (false, 5, 9)] {
        let app = App::with_agent(json!({"early_start": early_start})).await;
        let began = app.clock.now();
        app.say(Meta, MARINA, "Oi").await;
        app.while_the_model_works(async {
            assert_eq!(app.clock.now(), began + seconds(model_starts));
            app.clock.advance(seconds(4));
        })
        .await;
        app.drain().await;
        assert_eq!(app.providers.world().sent[0].at, began + seconds(reply_leaves));
    }
}

#[tokio::test]
async fn a_slow_model_shows_typing() {
    let app = App::start().await;
    for provider in PROVIDERS {
        app.providers.world().courtesies.clear();
        app.say(provider, MARINA, "Oi").await;
        let typing = async {
            while !app.providers.world().courtesies.contains(&"typing".into()) {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        app.while_the_model_works(async { tokio::time::timeout(seconds(30), typing).await.unwrap() }).await;
        app.drain().await;
    }
}

#[tokio::test]
async fn a_burst_gets_one_reply_from_one_model_call() {
    let app = App::start().await;
    for text in ["um", "dois", "três"] {
        app.say(Evolution, MARINA, text).await;
        app.clock.advance(Duration::from_millis(200));
    }
    app.drain().await;
    assert_eq!(app.received(MARINA), ["Re: um + dois + três"]);
    assert_eq!(app.model.prompts().len(), 1);
}

#[tokio::test]
async fn a_newer_message_drops_the_draft_at_any_stage_and_its_tokens_stay_on_record() {
    for done in [&[][..], &[INBOX, TURNS], &[INBOX, TURNS, DRAFTS]] {
        let app = App::start().await;
        app.say(Evolution, MARINA, "um").await;
        let second = async {
            app.say(Evolution, MARINA, "dois").await;
            app.steps(&[INBOX]).await;
        };
        if done.is_empty() {
            app.while_the_model_works(second).await;
        } else {
            app.steps(done).await;
            second.await;
        }
        app.drain().await;
        assert_eq!(app.received(MARINA), ["Re: um + dois"]);
        let id = app.conversation(Evolution, MARINA).await.id;
        assert_eq!(
            app.scope().get(keys::turn_end(&id, TurnId(1))).await.unwrap().unwrap().ending,
            Ending::Overtaken
        );
        let dropped = app.scope().get(keys::trace(&id, TurnId(1))).await.unwrap().unwrap();
        assert!(matches!(dropped.steps[0], Step::Model { usage, .. } if usage.output == 20));
    }
}

#[tokio::test]
async fn a_message_during_the_hold_is_caught_by_the_gate() {
    let app = App::start().await;
    app.say(Meta, MARINA, "um").await;
    app.steps(&[INBOX, TURNS, DRAFTS]).await;
    // It is routed while the sender, which has already read the conversation, waits for the window.
    app.say(Meta, MARINA, "dois").await;
    app.steps(&[OUTBOX]).await;
    assert!(app.received(MARINA).is_empty());
    app.drain().await;
    assert_eq!(app.received(MARINA), ["Re: um + dois"]);
}

#[tokio::test]
async fn a_fragment_that_cannot_be_answered_is_overtaken_before_any_handoff() {
    for failure in [vec![Say::error(400)], vec![Say::text("Sai por R$ 1,99."); 2]] {
        let app = App::start().await;
        let laps = failure.len();
        app.model.will(failure);
        app.say(Meta, MARINA, "quanto fica").await;
        app.steps(&[INBOX, TURNS, DRAFTS, TURNS, DRAFTS][..laps * 3 - 1]).await;
        assert_eq!(app.ask(Meta, MARINA, "o bolo?").await, ["Re: quanto fica + o bolo?"]);
        assert_eq!(app.handoff(Meta, MARINA).await, None);
    }
}

#[tokio::test]
async fn a_model_still_working_on_an_overtaken_draft_is_dropped_when_the_window_closes() {
    let app = App::with_agent(json!({"debounce_seconds": 4})).await;
    let _never_answers = app.model.hold.write().await;
    app.say(Meta, MARINA, "um").await;
    app.steps(&[INBOX]).await;
    let (turns, late) =
        (app.services.post.queues.receive(TURNS).await.unwrap(), app.text(MARINA, "dois").body(Meta));
    // Routed before the brain's look, and unknown to it until then.
    let overtake = async {
        app.model.asked.notified().await;
        app.post(Meta, &late).await;
        app.steps(&[INBOX]).await;
    };
    let (failed, ()) =
        tokio::join!(app.consumer(TURNS).consume(&turns, app.clock.now() + seconds(30)), overtake);
    assert!(failed.is_empty());
}

#[tokio::test]
async fn a_sticker_or_reaction_overtakes_nothing() {
    let app = App::start().await;
    app.say(Evolution, MARINA, "Oi").await;
    app.steps(&[INBOX, TURNS]).await;
    app.post(Evolution, &bodies::sample("evolution/sticker")).await;
    app.post(Evolution, &bodies::sample("evolution/reaction")).await;
    app.drain().await;
    assert_eq!((app.received(MARINA), app.model.prompts().len()), (vec!["Re: Oi".into()], 1));
}

#[tokio::test]
async fn input_thirty_seconds_old_is_answered_and_history_puts_the_reply_after_it() {
    let app = App::start().await;
    app.say(Meta, MARINA, "um").await;
    app.while_the_model_works(async {
        app.clock.advance(seconds(30));
        app.say(Meta, MARINA, "dois").await;
        app.steps(&[INBOX]).await;
    })
    .await;
    app.drain().await;
    assert_eq!(app.received(MARINA), ["Re: um", "Re: dois"]);
    let texts: Vec<_> =
        app.messages(Meta, MARINA).await.into_iter().filter_map(|message| message.content.text).collect();
    assert_eq!(texts, ["um", "Re: um", "dois", "Re: dois"]);
}

#[tokio::test]
async fn a_long_chain_of_turns_continues_from_a_scheduler_tick() {
    let app = App::start().await;
    app.say(Meta, MARINA, "0").await;
    app.steps(&[INBOX]).await;
    // Each message comes once its predecessor can no longer be overtaken, so the sender starts its turn.
    for n in 1..=9 {
        while app.conversation(Meta, MARINA).await.turn().is_none() {
            app.steps(&[TURNS]).await;
        }
        app.steps(&[DRAFTS]).await;
        app.clock.advance(seconds(31));
        app.say(Meta, MARINA, &n.to_string()).await;
        while app.step(INBOX).await | app.step(OUTBOX).await {}
        if app.conversation(Meta, MARINA).await.next_step().is_none() {
            break;
        }
    }
    app.drain().await;
    assert_eq!(app.received(MARINA).len(), 9);
    app.tick().await;
    assert_eq!(app.received(MARINA).last().unwrap(), "Re: 9");
    assert_eq!(app.handoff(Meta, MARINA).await, None);
}

#[tokio::test]
async fn late_backlog_is_stored_and_marked_unanswered() {
    let app = App::with(json!({"channels": [{}, {"late_after_minutes": 60}]})).await;
    let old = || Text { at: app.clock.now() - seconds(31 * 60), ..app.text(MARINA, "Tem pão?") };
    app.post(Evolution, &old().body(Evolution)).await;
    app.drain().await;
    assert!(app.received(MARINA).is_empty());
    assert_eq!(app.messages(Evolution, MARINA).await[0].unanswered, Some(Unanswered::Late));
    assert_eq!(app.ask(Evolution, MARINA, "Alô?").await, ["Re: Tem pão? + Alô?"]);
    assert_eq!(app.conversation(Evolution, MARINA).await.attention(), None);

    app.post(Uazapi, &old().body(Uazapi)).await;
    app.drain().await;
    assert_eq!(app.received(MARINA).last().unwrap(), "Re: Tem pão?");
}

#[tokio::test]
async fn an_agent_that_is_switched_off_stays_silent_even_with_a_draft_ready() {
    let app = App::start().await;
    app.say(Meta, MARINA, "Oi").await;
    app.steps(&[INBOX, TURNS, DRAFTS]).await;
    app.configure(json!({"agents": [{"enabled": false}]})).await.unwrap();
    app.drain().await;
    app.ask(Meta, MARINA, "Alô?").await;
    assert!(app.received(MARINA).is_empty());
    assert_eq!(app.messages(Meta, MARINA).await[1].unanswered, Some(Unanswered::AgentOff));
}

#[tokio::test]
async fn without_a_model_the_agent_answers_from_its_faq_or_hands_off() {
    let faq = json!([{"question": "Quanto custa o bolo?", "answer": "Custa {{bolo}}."}]);
    let app =
        App::with(json!({"models": {"default": null}, "tenant": {"locale": "en"}, "agents": [{"faq": faq}]}))
            .await;
    assert_eq!(
        app.ask(Meta, MARINA, "quanto custa um BOLO").await,
        ["[No-model mode: answer from the FAQ]\nCusta R$ 42,00."]
    );
    assert_eq!(app.ask(Meta, MARINA, "Quero reclamar").await, [FALLBACK]);
    assert!(app.handoff(Meta, MARINA).await.is_some());
}
