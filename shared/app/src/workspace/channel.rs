use std::{collections::BTreeMap, time::Duration};

use anyhow::{Result, bail};
use domain::{
    ids::AgentId,
    settings::{Account, Agent, Api, Bubbles, Channel},
};

use super::{
    field::Section,
    file::{self, Text},
    secrets::Secrets,
};

const META_URL: &str = "https://graph.facebook.com/v25.0";
/// For Evolution, the token is the only proof of the caller.
const MIN_TOKEN_CHARS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Provider {
    Evolution,
    Uazapi,
    Meta,
    Simulator,
}

const PROVIDERS: [(&str, Provider); 4] = [
    ("evolution", Provider::Evolution),
    ("uazapi", Provider::Uazapi),
    ("meta", Provider::Meta),
    ("simulator", Provider::Simulator),
];

pub async fn read(
    section: &Section<'_>,
    entry: &file::Channel,
    agents: &BTreeMap<AgentId, Agent>,
    secrets: &Secrets<'_>,
) -> Result<Channel> {
    let field = |name, text| section.field(name, text);
    let id = field("slug", &entry.slug)?.slug("loja")?;
    let provider = field("provider", &entry.provider)?.required_choice(&PROVIDERS)?;
    refuse_foreign_fields(section, entry, provider)?;
    let slugs: Vec<_> = agents.keys().map(|id| (id.as_str(), id)).collect();
    if slugs.is_empty() {
        bail!(section.mistake("agent", "the file has no agents; add one under `agents`"));
    }
    let agent = field("agent", &entry.agent)?.required_choice(&slugs)?.clone();
    let token = field("webhook_token", &entry.webhook_token)?;
    let fits_url = |token: &str| token.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._~".contains(&b));
    if token.trimmed().is_some_and(|token| token.len() < MIN_TOKEN_CHARS || !fits_url(token)) {
        bail!(token.mistake(format!(
            "needs {MIN_TOKEN_CHARS} or more letters, digits or `-._~`; make one with `openssl rand -hex 24`"
        )));
    }
    // Meta bills each bubble.
    let usual = if provider == Provider::Meta { Bubbles::Fewest } else { Bubbles::Natural };
    let styles = [("natural", Bubbles::Natural), ("fewest", Bubbles::Fewest)];
    let minute = Duration::from_mins(1);
    Ok(Channel {
        id,
        agent,
        webhook_token: secrets.seal(&token, secrets.tenant.inbound(), "a long random text").await?,
        late_after: field("late_after_minutes", &entry.late_after_minutes)?.duration(
            minute,
            1.0..=525_600.0,
            30 * minute,
        )?,
        bubbles: field("bubbles", &entry.bubbles)?.choice(&styles)?.unwrap_or(usual),
        account: account(section, entry, provider, secrets).await?,
    })
}

async fn account(
    section: &Section<'_>,
    entry: &file::Channel,
    provider: Provider,
    secrets: &Secrets<'_>,
) -> Result<Account> {
    let api = async |default, example, key_name, key: &Text| -> Result<Api> {
        let base_url = secrets.base_url(&section.field("base_url", &entry.base_url)?, default, example)?;
        let key = section.field(key_name, key)?;
        let key = secrets.seal(&key, secrets.tenant.outbound(&base_url), "the account's token").await?;
        Ok(Api { base_url, key })
    };
    let inbound = async |name, text: &Text, wanted| {
        secrets.seal(&section.field(name, text)?, secrets.tenant.inbound(), wanted).await
    };
    Ok(match provider {
        Provider::Evolution => Account::Evolution {
            api: api(None, "https://evo.example.com", "api_key", &entry.api_key).await?,
            instance: section
                .field("instance", &entry.instance)?
                .required("the instance's name in Evolution")?
                .into(),
        },
        Provider::Uazapi => {
            Account::Uazapi { api: api(None, "https://yours.uazapi.com", "api_key", &entry.api_key).await? }
        }
        Provider::Meta => {
            let number = section.field("phone_number_id", &entry.phone_number_id)?;
            let digits = number.trimmed().filter(|id| id.bytes().all(|b| b.is_ascii_digit()));
            Account::Meta {
                phone_number_id: digits
                    .ok_or_else(|| number.unexpected("the number's id from Meta, all digits"))?
                    .into(),
                api: api(Some(META_URL), META_URL, "access_token", &entry.access_token).await?,
                app_secret: inbound("app_secret", &entry.app_secret, "the Meta app's secret").await?,
                verify_token: inbound(
                    "verify_token",
                    &entry.verify_token,
                    "the text that you give Meta to verify the webhook",
                )
                .await?,
            }
        }
        Provider::Simulator => Account::Simulator,
    })
}

/// A field of another provider's is most likely a slip, such as `api_key` for `access_token`.
fn refuse_foreign_fields(section: &Section<'_>, entry: &file::Channel, provider: Provider) -> Result<()> {
    let own: &[&str] = match provider {
        Provider::Evolution => &["base_url", "instance", "api_key"],
        // Uazapi's token selects the instance, so naming it does no harm.
        Provider::Uazapi => &["base_url", "api_key", "instance"],
        Provider::Meta => &["base_url", "phone_number_id", "access_token", "app_secret", "verify_token"],
        Provider::Simulator => &[],
    };
    let given = [
        ("base_url", &entry.base_url),
        ("instance", &entry.instance),
        ("api_key", &entry.api_key),
        ("phone_number_id", &entry.phone_number_id),
        ("access_token", &entry.access_token),
        ("app_secret", &entry.app_secret),
        ("verify_token", &entry.verify_token),
    ];
    if let Some((name, _)) = given.iter().find(|(name, text)| text.is_some() && !own.contains(name)) {
        let own = if own.is_empty() { "no account fields".into() } else { own.join(", ") };
        bail!(
            section.mistake(name, format!("does not apply to this provider, which takes {own}; remove it"))
        );
    }
    Ok(())
}
