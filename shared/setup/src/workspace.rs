//! A tenant's settings as one document, which is what a workspace file holds.

use std::collections::{BTreeMap, BTreeSet};

use domain::{
    account::Permission::*,
    ids::{ChannelId, TenantId},
    receipt::Effect,
    variables::{self, Switch, Values, Variables},
};
use operations::{Code, Context, Method::*, NoInput, Problem, Registry, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::Settings;

use crate::{
    agents::AgentDocument,
    channel_fields::{ChannelFields, Provider},
    diff::{self, Difference},
    models::Tiers,
    save::save,
    tenants::{ProfileFields, new_settings},
};

pub fn register(registry: &mut Registry) {
    registry.read(
        Get("/workspace"),
        SettingsRead,
        "The tenant's settings as one document, without secrets",
        export_workspace,
    );
    registry.read(
        Post("/workspace/plan"),
        SettingsWrite,
        "Show what applying a document would change",
        plan_workspace,
    );
    registry
        .write(
            Put("/workspace"),
            SettingsWrite,
            Effect::Tenant,
            "Apply a document, whole or not at all",
            apply_workspace,
        )
        .risky();
}

/// Whatever it leaves out stays as it is.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Workspace {
    tenant: TenantDocument,
    models: Option<Tiers>,
    variables: Option<VariablesDocument>,
    #[serde(default)]
    #[schemars(length(max = 30))]
    agents: Vec<AgentDocument>,
    #[serde(default)]
    #[schemars(length(max = 30))]
    channels: Vec<ChannelDocument>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TenantDocument {
    slug: TenantId,
    #[serde(flatten)]
    profile: ProfileFields,
}

/// Each part that is there replaces the stored one.
#[derive(Serialize, Deserialize, JsonSchema)]
struct VariablesDocument {
    shared: Option<Values>,
    sets: Option<BTreeMap<String, Values>>,
    #[schemars(length(max = 50))]
    switches: Option<Vec<Switch>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ChannelDocument {
    slug: ChannelId,
    provider: Provider,
    #[serde(flatten)]
    fields: ChannelFields,
}

impl Workspace {
    pub fn of(settings: &Settings) -> Self {
        let Variables { shared, sets, switches } = Variables::clone(&settings.variables);
        let channel = |channel: &domain::settings::Channel| ChannelDocument {
            slug: channel.id.clone(),
            provider: Provider::of(&channel.account),
            fields: ChannelFields::of(channel),
        };
        Self {
            tenant: TenantDocument {
                slug: settings.profile.id.clone(),
                profile: ProfileFields::of(&settings.profile),
            },
            models: Some(Tiers::of(&settings.models)),
            variables: Some(VariablesDocument {
                shared: Some(shared),
                sets: Some(sets),
                switches: Some(switches),
            }),
            agents: settings.agents.values().map(|agent| AgentDocument::of(agent)).collect(),
            channels: settings.channels.values().map(|stored| channel(stored)).collect(),
        }
    }

    async fn apply(self, context: &Context) -> Result<Settings> {
        let under = |field: String| move |problem: Problem| problem.within(&field);
        if self.tenant.slug != context.tenant {
            return Err(Problem::at(
                Code::Invalid,
                "tenant.slug",
                format!("must be {}, the tenant that it is applied to", context.tenant),
            ));
        }
        let mut settings = context.settings().cloned().or_else(|_| new_settings(context.tenant.clone()))?;
        self.tenant.profile.apply(&mut settings.profile).map_err(under("tenant".into()))?;
        if let Some(tiers) = &self.models {
            *settings.models =
                tiers.build(context, &settings.models).await.map_err(under("models".into()))?;
        }
        if let Some(given) = self.variables {
            let Variables { shared, sets, switches } = Variables::clone(&settings.variables);
            let variables = Variables {
                shared: given.shared.unwrap_or(shared),
                sets: given.sets.unwrap_or(sets),
                switches: given.switches.unwrap_or(switches),
            };
            crate::variables::replace(&mut settings.variables, variables, context.now)
                .map_err(under("variables".into()))?;
        }
        refuse_repeats("agents", self.agents.iter().map(|agent| agent.slug.as_str()))?;
        refuse_repeats("channels", self.channels.iter().map(|channel| channel.slug.as_str()))?;
        for (index, agent) in self.agents.into_iter().enumerate() {
            let id = agent.slug.clone();
            let before = settings.agents.get(&id).map(|agent| agent.published.clone());
            agent.apply(&mut settings).map_err(under(format!("agents[{index}]")))?;
            if before.as_ref() != Some(&settings.agents[&id].published) {
                refuse_unknown_placeholders(&settings, &id).map_err(under(format!("agents[{index}]")))?;
            }
        }
        for (index, ChannelDocument { slug, provider, fields }) in self.channels.iter().enumerate() {
            fields
                .apply(context, &mut settings, slug, *provider)
                .await
                .map_err(under(format!("channels[{index}]")))?;
        }
        Ok(settings)
    }
}

fn refuse_repeats<'a>(section: &str, slugs: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = BTreeSet::new();
    let Some((index, _)) = slugs.enumerate().find(|(_, slug)| !seen.insert(*slug)) else { return Ok(()) };
    Err(Problem::at(
        Code::Taken,
        &format!("{section}[{index}].slug"),
        "an earlier entry has this slug; give each its own",
    ))
}

/// The editor flags these as one types. A file has no editor, so there they are mistakes.
fn refuse_unknown_placeholders(settings: &Settings, id: &domain::ids::AgentId) -> Result<()> {
    let agent = &settings.agents[id];
    let layers =
        || [&agent.variables, &settings.variables.shared].into_iter().chain(settings.variables.sets.values());
    for (field, text) in agent.published.templates() {
        if let Some((_, name)) =
            variables::placeholders(text).find(|(_, name)| layers().all(|values| !values.contains_key(*name)))
        {
            return Err(Problem::at(
                Code::Required,
                &field,
                format!("{{{{{name}}}}} has no value; add `{name}` under `variables`"),
            ));
        }
    }
    Ok(())
}

async fn export_workspace(context: Context, _: NoInput) -> Result<Workspace> {
    Ok(Workspace::of(context.settings()?))
}

#[derive(Deserialize, JsonSchema)]
struct Apply {
    workspace: Workspace,
}

#[derive(Serialize, JsonSchema)]
struct Changes {
    count: usize,
    /// At most 100 for each section.
    differences: Vec<Difference>,
}

/// It stages the same changes as applying does, and the registry commits nothing for a read.
async fn plan_workspace(context: Context, input: Apply) -> Result<Changes> {
    apply_workspace(context, input).await
}

async fn apply_workspace(context: Context, input: Apply) -> Result<Changes> {
    let mut settings =
        input.workspace.apply(&context).await.map_err(|problem| problem.within("workspace"))?;
    save(&context, &mut settings)?;
    let (count, differences) = diff::between(context.stored_settings.as_deref(), &settings);
    Ok(Changes { count, differences })
}
