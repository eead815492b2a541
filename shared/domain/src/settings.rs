//! How a tenant is set up: its models, agents and channels.

use std::{borrow::Cow, collections::BTreeMap, time::Duration};

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    catalogue::Locale,
    ids::{AgentId, ChannelId, TenantId},
    secret::{Binding, Sealed},
    variables,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub profile: Profile,
    pub models: Models,
    pub agents: BTreeMap<AgentId, Agent>,
    pub channels: BTreeMap<ChannelId, Channel>,
}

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelProvider {
    Anthropic,
    Gemini,
    Openai,
    OpenaiCompatible,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub id: AgentId,
    pub name: String,
    pub enabled: bool,
    pub instructions: String,
    pub variables: BTreeMap<String, String>,
    pub faq: Vec<FaqEntry>,
    pub fallback_text: Option<String>,
    pub timing: Timing,
    pub pacing: bool,
    /// How long a takeover or a handoff keeps the agent out of a chat.
    pub pause: Duration,
    pub limits: Limits,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FaqEntry {
    pub question: String,
    pub answer: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// How long the contact must be quiet before a reply leaves.
    pub debounce: Duration,
    /// Whether the model may work during that wait.
    pub early_start: bool,
}

/// What one turn may spend.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub tier: Tier,
    pub tool_rounds: u32,
    pub history_tokens: u32,
    pub output_tokens: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub id: ChannelId,
    pub agent: AgentId,
    pub webhook_token: Sealed,
    /// A message older than this when it reaches us is stored but not answered.
    pub late_after: Duration,
    pub bubbles: Bubbles,
    pub account: Account,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bubbles {
    /// Split as a person would.
    Natural,
    /// Split only where the channel's limit or a Pix code demands it.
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

/// How long a takeover or a handoff lasts, unless the agent says otherwise.
pub const DEFAULT_PAUSE: Duration = Duration::from_hours(12);

impl Settings {
    /// The agent that answers on a channel, whether or not it is switched on.
    pub fn agent_on(&self, channel: &ChannelId) -> Option<&Agent> {
        self.agents.get(&self.channels.get(channel)?.agent)
    }

    pub fn secrets(&self) -> Vec<&Sealed> {
        let Models { fast, default, deep, speech, fallback } = &self.models;
        let models = [fast, default, deep, speech, fallback].into_iter().flatten();
        let mut secrets: Vec<_> = models.filter_map(|model| model.api_key.as_ref()).collect();
        for channel in self.channels.values() {
            secrets.push(&channel.webhook_token);
            secrets.extend(channel.account.api().map(|api| &api.key));
            if let Account::Meta { app_secret, verify_token, .. } = &channel.account {
                secrets.extend([app_secret, verify_token]);
            }
        }
        secrets
    }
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
    pub fn default_url(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("https://api.anthropic.com"),
            Self::Gemini => Some("https://generativelanguage.googleapis.com"),
            Self::Openai => Some("https://api.openai.com/v1"),
            Self::OpenaiCompatible => None,
        }
    }
}

impl Agent {
    pub fn fill<'a>(&self, template: &'a str) -> Cow<'a, str> {
        variables::fill(template, &self.variables)
    }

    pub fn fallback(&self, locale: Locale) -> String {
        self.fill(self.fallback_text.as_deref().unwrap_or(&locale.catalogue().fallback)).into_owned()
    }

    /// Everything that the business wrote for this agent, which may back a price or a link.
    pub fn sources(&self) -> Vec<Cow<'_, str>> {
        let variables = self.variables.iter().map(|(name, value)| format!("{name}: {value}").into());
        let faq = self.faq.iter().map(|entry| self.fill(&entry.answer));
        [self.fill(&self.instructions)].into_iter().chain(variables).chain(faq).collect()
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
