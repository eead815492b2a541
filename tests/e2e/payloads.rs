//! Every sample in `events/providers/` reads as its line in `expected.tsv` says.

use std::collections::BTreeSet;

use domain::{
    address::Party,
    event::{Event, Revision},
    message::Author,
};

use crate::support::*;

const EXPECTED: &str = include_str!("../../events/providers/expected.tsv");

fn provider_of(sample: &str) -> Provider {
    PROVIDERS.into_iter().find(|provider| sample.starts_with(&provider.slug())).unwrap()
}

fn samples() -> BTreeSet<String> {
    let folder = |provider: Provider| {
        std::fs::read_dir(format!("{}/events/providers/{}", env!("CARGO_MANIFEST_DIR"), provider.slug()))
            .unwrap()
    };
    let names = PROVIDERS.map(|provider| {
        folder(provider).map(move |file| {
            format!("{}/{}", provider.slug(), file.unwrap().path().file_stem().unwrap().display())
        })
    });
    names.into_iter().flatten().collect()
}

async fn read(app: &App, sample: &str, body: &Value) -> Vec<channels::Reading> {
    let channel = app.scope().channel(&provider_of(sample).slug().parse().unwrap()).await.unwrap().unwrap();
    channels::read(&channel.account, body)
}

fn summary(event: &Event) -> String {
    let who = |party: &Party| format!("{} {}", party.address.0, json!(party.aliases));
    match event {
        Event::Message(message) => {
            let author = match &message.author {
                Author::Member(member) => who(member),
                other => json!(other).as_str().unwrap().into(),
            };
            let reading = if message.wants_answer() { "answer" } else { "store" };
            format!("{reading}\t{author}\t{}\t{}", who(&message.chat), json!(message.content))
        }
        Event::Revised { target, revision: Revision::Deleted } => format!("store\tdeletes {}", target.0),
        Event::Revised { target, revision: Revision::Edited(text) } => {
            format!("store\tedits {}\t{}", target.0, json!(text))
        }
        Event::Sighted { clue, sighting } => format!("ignore\t{}\t{}", json!(clue), json!(sighting)),
        Event::Connection(connection) => format!("ignore\t{}", json!(connection)),
    }
}

#[tokio::test]
async fn every_sample_reads_as_expected() {
    let (app, mut lines) = (App::start().await, String::new());
    for sample in samples() {
        for reading in read(&app, &sample, &bodies::sample(&sample)).await {
            lines += &format!("{sample}\t{}\n", reading.event.as_ref().map_or("ignore".into(), summary));
        }
    }
    assert!(lines == EXPECTED, "the samples now read:\n{lines}");
}

#[tokio::test]
async fn every_sample_runs_through_the_pipeline_and_only_those_to_answer_get_a_reply() {
    let app = App::start().await;
    app.model.always(|_| Say::text("Olá!"));
    // The owner's own messages pause the agent, so they go last.
    let mut samples: Vec<_> = samples().into_iter().collect();
    samples.sort_by_key(|sample| EXPECTED.contains(&format!("{sample}\tstore\towner")));
    for sample in samples {
        let before = app.providers.world().sent.len();
        app.post(provider_of(&sample), &bodies::sample(&sample)).await;
        app.drain().await;
        let expected = usize::from(EXPECTED.contains(&format!("{sample}\tanswer")));
        assert_eq!(app.providers.world().sent.len() - before, expected, "{sample}");
    }
    assert!(app.deliveries.lock().unwrap().iter().all(|(_, delivery)| delivery.receives == 1));
    let state =
        app.scope().get(store::keys::connection(&"evolution".parse().unwrap())).await.unwrap().unwrap();
    assert_eq!(state.state, domain::event::ConnectionState::Disconnected);
}

#[tokio::test]
async fn any_field_may_be_missing_null_or_of_another_type() {
    fn spoil(value: &mut Value, rng: &mut fastrand::Rng) {
        match value {
            _ if rng.u8(..12) == 0 => {
                let odd = [
                    json!(null),
                    json!(""),
                    json!(-1e300),
                    json!([[]]),
                    json!({"message": {}}),
                    json!("@:"),
                    json!("é".repeat(999)),
                ];
                *value = odd[rng.usize(..odd.len())].clone();
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| spoil(field, rng)),
            Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, rng)),
            _ => {}
        }
    }
    let (app, mut rng, mut messages) = (App::start().await, fastrand::Rng::with_seed(7), 0);
    for sample in samples() {
        for _ in 0..100 {
            let mut body = bodies::sample(&sample);
            spoil(&mut body, &mut rng);
            for event in read(&app, &sample, &body).await.into_iter().filter_map(|reading| reading.event.ok())
            {
                assert_eq!(serde_json::from_value::<Event>(json!(event)).unwrap(), event);
                if let Event::Message(message) = event {
                    assert!(!message.chat.aliases.is_empty() && (1..=256).contains(&message.id.0.len()));
                    messages += 1;
                }
            }
        }
    }
    assert!(messages > 1000);
}
