//! The words that tenants and customers read, from `locales/`.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Locale {
    #[serde(rename = "pt-BR")]
    PtBr,
    #[serde(rename = "en")]
    En,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    pub fallback: String,
    pub no_model_label: String,
    pub chat_welcome: String,
    pub chat_prompt: String,
    pub chat_paused: String,
    pub chat_restarted: String,
    pub chat_no_reply: String,
}

impl Locale {
    pub fn catalogue(self) -> &'static Catalogue {
        static PT_BR: LazyLock<Catalogue> = LazyLock::new(|| read(include_str!("../locales/pt-BR.json")));
        static EN: LazyLock<Catalogue> = LazyLock::new(|| read(include_str!("../locales/en.json")));
        match self {
            Self::PtBr => &PT_BR,
            Self::En => &EN,
        }
    }

    /// The language's name, for prompts.
    pub fn language(self) -> &'static str {
        match self {
            Self::PtBr => "Brazilian Portuguese",
            Self::En => "English",
        }
    }
}

fn read(json: &str) -> Catalogue {
    serde_json::from_str(json).expect("a test reads every catalogue")
}

#[cfg(test)]
mod tests {
    use super::Locale;

    #[test]
    fn every_catalogue_is_whole() {
        assert_ne!(Locale::PtBr.catalogue().fallback, Locale::En.catalogue().fallback);
    }
}
