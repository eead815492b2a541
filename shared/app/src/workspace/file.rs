//! The shape of a workspace file. Every value is read as text, just as it was typed, so that `42.50`
//! keeps its zero and `${NAME}` works in any field.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde::Deserialize;

pub type Text = Option<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub tenant: Tenant,
    #[serde(deserialize_with = "or_empty")]
    pub models: Tiers,
    #[serde(deserialize_with = "or_empty")]
    pub agents: Vec<Agent>,
    #[serde(deserialize_with = "or_empty")]
    pub channels: Vec<Channel>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tenant {
    pub slug: Text,
    pub name: Text,
    pub timezone: Text,
    pub locale: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tiers {
    pub fast: Option<Model>,
    pub default: Option<Model>,
    pub deep: Option<Model>,
    pub speech: Option<Model>,
    pub fallback: Option<Model>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub provider: Text,
    pub base_url: Text,
    pub api_key: Text,
    pub model: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    pub slug: Text,
    pub name: Text,
    pub enabled: Text,
    pub instructions: Text,
    #[serde(deserialize_with = "or_empty")]
    pub variables: BTreeMap<String, Text>,
    #[serde(deserialize_with = "or_empty")]
    pub faq: Vec<FaqEntry>,
    pub fallback_text: Text,
    pub debounce_seconds: Text,
    pub early_start: Text,
    pub pacing: Text,
    pub pause_hours: Text,
    pub tier: Text,
    pub tool_rounds: Text,
    pub history_tokens: Text,
    pub output_tokens: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FaqEntry {
    pub question: Text,
    pub answer: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Channel {
    pub slug: Text,
    pub provider: Text,
    pub agent: Text,
    pub webhook_token: Text,
    pub late_after_minutes: Text,
    pub bubbles: Text,
    pub base_url: Text,
    pub instance: Text,
    pub api_key: Text,
    pub phone_number_id: Text,
    pub access_token: Text,
    pub app_secret: Text,
    pub verify_token: Text,
}

/// A heading with nothing under it, as is left when its entries are commented out.
fn or_empty<'de, D: serde::Deserializer<'de>, T: Default + Deserialize<'de>>(
    section: D,
) -> Result<T, D::Error> {
    Option::deserialize(section).map(Option::unwrap_or_default)
}

/// JSON is YAML too, so one parser reads both.
pub fn parse(text: &str) -> Result<File> {
    let mut track = serde_path_to_error::Track::new();
    // A snippet of the file could show a secret.
    let options = serde_saphyr::options! { with_snippet: false };
    let parsed = serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
        File::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    });
    parsed.map_err(|error| {
        let (path, message) = (track.path().to_string(), error.to_string());
        let field = if path == "." { String::new() } else { format!("{}: ", path.trim_end_matches(".?")) };
        let fix = if message.contains("unknown field") {
            ""
        } else {
            "; check the indentation, and put quotes around text that holds `: `, `#` or braces"
        };
        anyhow!("{field}{message}{fix}")
    })
}
