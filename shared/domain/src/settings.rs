//! How a tenant is set up: its profile, models and channels.

use std::time::Duration;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    catalogue::Locale,
    ids::{AgentId, ChannelId, TenantId},
    secret::{Binding, Sealed},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub id: TenantId,
    pub name: String,
    #[serde(with = "jiff::fmt::serde::tz::required")]
    pub timezone: TimeZone,
    pub locale: Locale,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Models {
    pub fast: Option<Model>,
    pub default: Option<Model>,
    pub deep: Option<Model>,
    pub speech: Option<Model>,
    /// Tried when a text tier's own model fails.
    pub fallback: Option<Model>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Fast,
    Default,
    Deep,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub provider: ModelProvider,
    pub base_url: Url,
    /// A server of one's own may need none.
    pub api_key: Option<Sealed>,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ModelProvider {
    Anthropic,
    Gemini,
    Openai,
    OpenaiCompatible,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub id: ChannelId,
    pub name: String,
    pub agent: AgentId,
    /// The agent drafts, but sends and changes nothing.
    pub shadow: bool,
    pub webhook_token: Sealed,
    /// The provider's webhook settings from before ours, whose address may hold a secret.
    pub previous_webhook: Option<Sealed>,
    /// A message older than this when it reaches us is stored but not answered.
    pub late_after: Duration,
    pub bubbles: Bubbles,
    pub account: Account,
}

/// Whether a reply is split as a person would, or only where a limit or a Pix code demands it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bubbles {
    Natural,
    Fewest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "provider", rename_all = "snake_case")]
pub enum Account {
    Evolution {
        api: Api,
        instance: String,
    },
    Uazapi {
        api: Api,
    },
    Meta {
        api: Api,
        phone_number_id: String,
        app_secret: Sealed,
        verify_token: Sealed,
    },
    /// Reaches no one: replies stay in the store, where `lastro chat` reads them.
    Simulator,
}

/// A provider's address, with the key that is tied to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Api {
    pub base_url: Url,
    pub key: Sealed,
}

impl Models {
    /// The models to try for a tier, in order.
    pub fn chain(&self, tier: Tier) -> Vec<&Model> {
        let own = match tier {
            Tier::Fast => self.fast.as_ref(),
            Tier::Default => None,
            Tier::Deep => self.deep.as_ref(),
        };
        own.or(self.default.as_ref()).into_iter().chain(&self.fallback).collect()
    }
}

impl ModelProvider {
    /// The model to use when none is named.
    pub fn suggested_model(self, tier: Tier) -> Option<&'static str> {
        let by_tier = match self {
            Self::Anthropic => ["claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"],
            Self::Gemini => ["gemini-3.5-flash-lite", "gemini-4-hydrogen", "gemini-4-carbon"],
            Self::Openai => ["gpt-6-luna", "gpt-6.1-terra", "gpt-6.2-sol"],
            Self::OpenaiCompatible => return None,
        };
        Some(by_tier[tier as usize])
    }

    pub fn default_url(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::Gemini => Some("https://generativelanguage.googleapis.com"),
            Self::Openai => Some("https://api.openai.com/v1"),
            Self::OpenaiCompatible => None,
        }
    }
}

impl Account {
    pub fn api(&self) -> Option<&Api> {
        match self {
            Self::Evolution { api, .. } | Self::Uazapi { api } | Self::Meta { api, .. } => Some(api),
            Self::Simulator => None,
        }
    }

    /// The provider's id for the business number, where its webhooks name one.
    pub fn number(&self) -> Option<&str> {
        match self {
            Self::Meta { phone_number_id, .. } => Some(phone_number_id),
            _ => None,
        }
    }

    /// How long after a contact's last message a free-form reply may still be sent.
    pub fn reply_window(&self) -> Option<Duration> {
        matches!(self, Self::Meta { .. }).then_some(Duration::from_hours(24))
    }
}

impl TenantId {
    /// The binding of a key that we send to `url`.
    pub fn outbound<'a>(&'a self, url: &'a Url) -> Binding<'a> {
        Binding { tenant: self, destination: url.as_str() }
    }

    /// The binding of a secret that proves a webhook's caller, and is sent nowhere.
    pub fn inbound(&self) -> Binding<'_> {
        Binding { tenant: self, destination: "webhook" }
    }
}
