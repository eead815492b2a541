//! Workspace files: one tenant's settings as YAML or JSON.

mod agent;
mod channel;
mod field;
mod file;
mod model;
mod secrets;

use std::{collections::BTreeMap, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};
use domain::{
    catalogue::Locale,
    ids::TenantId,
    settings::{Profile, Settings},
};
use jiff::tz::TimeZone;
use platform::guard::Guard;
use store::{MAX_AGENTS_AND_CHANNELS, Store};

pub use self::field::Environment;
use self::{
    field::{Mistake, Section},
    secrets::Secrets,
};

const MAX_FILE_BYTES: u64 = 2 << 20;

pub struct Workspace {
    /// How errors name it.
    pub name: String,
    pub text: String,
}

pub struct Applied {
    pub tenant: TenantId,
    pub changed: bool,
}

impl Workspace {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut text) = (path.display().to_string(), String::new());
        let file = std::fs::File::open(path).with_context(|| format!("{name}: cannot be opened"))?;
        let read = file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text);
        read.with_context(|| format!("{name}: cannot be read; it must be a text file saved as UTF-8"))?;
        ensure!(text.len() as u64 <= MAX_FILE_BYTES, "{name}: a workspace file may have at most 2 MiB");
        Ok(Self { name, text })
    }
}

/// Checks every file before it stores any, and stores each tenant in one transaction.
pub async fn apply(
    store: &Store,
    guard: &Guard,
    env: Environment<'_>,
    workspaces: &[Workspace],
) -> Result<Vec<Applied>> {
    let mut plans: Vec<(&str, Option<Settings>, Settings)> = Vec::new();
    for workspace in workspaces {
        let (old, new) =
            plan(store, guard, env, &workspace.text).await.with_context(|| workspace.name.clone())?;
        if let Some((other, ..)) = plans.iter().find(|(_, _, planned)| planned.profile.id == new.profile.id) {
            bail!(
                "{}: tenant.slug: {other} describes `{}` too; keep one file per tenant",
                workspace.name,
                new.profile.id
            );
        }
        plans.push((&workspace.name, old, new));
    }
    let mut applied = Vec::new();
    for (name, old, new) in plans {
        let changed = old.as_ref() != Some(&new);
        if changed {
            store
                .scope(&new.profile.id)
                .replace_settings(old.as_ref(), &new)
                .await
                .context(name.to_owned())?;
        }
        applied.push(Applied { tenant: new.profile.id, changed });
    }
    Ok(applied)
}

/// The tenant's settings as they are, and as the file wants them.
async fn plan(
    store: &Store,
    guard: &Guard,
    env: Environment<'_>,
    text: &str,
) -> Result<(Option<Settings>, Settings)> {
    let file = file::parse(text)?;
    let root = Section::root(env);
    let profile = profile(&root.at("tenant"), &file.tenant)?;
    let old = store.scope(&profile.id).current_settings().await?;
    let known = old.iter().flat_map(Settings::secrets).cloned().collect::<Vec<_>>().into();
    let secrets = Secrets { store, guard, tenant: &profile.id, known };
    let models = model::tiers(&root.at("models"), &file.models, &secrets).await?;
    if file.agents.len() + file.channels.len() > MAX_AGENTS_AND_CHANNELS {
        bail!(
            "agents, channels: a tenant may have {MAX_AGENTS_AND_CHANNELS} of them in all; split it into two tenants"
        );
    }
    let (mut agents, mut channels) = (BTreeMap::new(), BTreeMap::new());
    for (index, entry) in file.agents.iter().enumerate() {
        let section = root.at(&format!("agents[{index}]"));
        let agent = agent::read(&section, entry)?;
        if agents.insert(agent.id.clone(), agent).is_some() {
            bail!(section.mistake("slug", "another agent has this slug; give each its own"));
        }
    }
    for (index, entry) in file.channels.iter().enumerate() {
        let section = root.at(&format!("channels[{index}]"));
        let channel = channel::read(&section, entry, &agents, &secrets).await?;
        if channels.insert(channel.id.clone(), channel).is_some() {
            bail!(section.mistake("slug", "another channel has this slug; give each its own"));
        }
    }
    Ok((old, Settings { profile, models, agents, channels }))
}

fn profile(section: &Section<'_>, tenant: &file::Tenant) -> Result<Profile, Mistake> {
    let id: TenantId = section.field("slug", &tenant.slug)?.slug("aurora")?;
    let zone = section.field("timezone", &tenant.timezone)?;
    let timezone = TimeZone::get(zone.trimmed().unwrap_or("America/Sao_Paulo"))
        .map_err(|_| zone.unexpected("a time zone such as America/Sao_Paulo"))?;
    let locales = [("pt-BR", Locale::PtBr), ("en", Locale::En)];
    Ok(Profile {
        name: section.field("name", &tenant.name)?.trimmed().unwrap_or(id.as_str()).into(),
        locale: section.field("locale", &tenant.locale)?.choice(&locales)?.unwrap_or(Locale::PtBr),
        timezone,
        id,
    })
}
