//! A tenant's settings: one partition, read whole and remembered briefly.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use domain::{
    ids::ChannelId,
    settings::{Agent, Channel, Models, Settings},
};

use crate::{Commit, Scope, Write, global, item, keys};

/// A transaction holds 100 items, and replacing every agent and channel touches each place twice.
pub const MAX_AGENTS_AND_CHANNELS: usize = 48;

impl Scope<'_> {
    pub async fn settings(&self) -> Result<Option<Arc<Settings>>> {
        let load = async { Ok(self.current_settings().await?.map(Arc::new)) };
        self.store.settings.get_or_load(self.tenant.clone(), self.store.clock.now(), load).await
    }

    /// One channel alone, for the webhook, which should not wait for every agent's instructions.
    pub async fn channel(&self, id: &ChannelId) -> Result<Option<Arc<Channel>>> {
        let load =
            async { Ok(self.get(keys::channel(id)).await?.map(|stored| Arc::new(stored.into_inner()))) };
        self.store.channels.get_or_load((self.tenant.clone(), id.clone()), self.store.clock.now(), load).await
    }

    /// The settings as stored this instant.
    pub async fn current_settings(&self) -> Result<Option<Settings>> {
        let (mut profile, mut models) = (None, Models::default());
        let (mut agents, mut channels) = (BTreeMap::new(), BTreeMap::new());
        for item in self.store.settings_partition(self.partition_key(&keys::profile().place)).await? {
            match item::text(&item, "sk")?.split('#').next() {
                Some("profile") => profile = Some(item::decode(&item)?),
                Some("models") => models = item::decode(&item)?,
                Some("agent") => agents.extend([item::decode(&item).map(|a: Agent| (a.id.clone(), a))?]),
                Some("channel") => {
                    channels.extend([item::decode(&item).map(|c: Channel| (c.id.clone(), c))?])
                }
                _ => {}
            }
        }
        Ok(profile.map(|profile| Settings { profile, models, agents, channels }))
    }

    /// Replaces `old` with `new` in one transaction.
    pub async fn replace_settings(&self, old: Option<&Settings>, new: &Settings) -> Result<()> {
        let mut write = Write::default();
        write.put(keys::profile(), &new.profile);
        write.put(keys::models(), &new.models);
        new.agents.values().for_each(|agent| write.put(keys::agent(&agent.id), agent));
        new.channels.values().for_each(|channel| write.put(keys::channel(&channel.id), channel));
        if let Some(old) = old {
            let agents = old.agents.keys().filter(|id| !new.agents.contains_key(id));
            let channels = old.channels.keys().filter(|id| !new.channels.contains_key(id));
            write.deletes.extend(agents.map(|id| keys::agent(id).place));
            write.deletes.extend(channels.map(|id| keys::channel(id).place));
        }
        let mut actions = self.actions(write)?;
        actions.push(global::directory_entry(self.store, self.tenant)?);
        let commit = self.transact(actions).await.context("saving settings")?;
        ensure!(commit == Commit::Done, "someone else is changing the tenant's settings; try again");
        self.store.settings.clear();
        self.store.channels.clear();
        Ok(())
    }
}
