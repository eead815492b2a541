//! Reads by key. All are strongly consistent, since stages act on what the last one wrote.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use aws_sdk_dynamodb::types::KeysAndAttributes;

use crate::{
    Conflicts, Scope, Stored,
    item::{self, Item},
    keys::{Key, Place, Record},
};

/// The result of reading several records at once.
pub struct Found(HashMap<(String, String), Item>);

impl Scope<'_> {
    pub async fn get<T: Record>(&self, key: Key<T>) -> Result<Option<Stored<T>>> {
        let request = self.store.client.get_item().table_name(self.table_of(&key.place));
        let request = request.set_key(Some(self.key_of(&key.place))).consistent_read(true);
        let reply = Box::pin(request.send()).await.context("reading a record")?;
        reply.item.map(|item| Stored::from_item(key, &item)).transpose()
    }

    pub async fn reload<T: Record>(&self, stored: &mut Stored<T>) -> Result<()> {
        *stored = self.get(stored.key.clone()).await?.context("a record that was being changed is gone")?;
        Ok(())
    }

    /// Reads up to 100 records, settings excepted, in one call.
    pub async fn get_many(&self, places: &[&Place]) -> Result<Found> {
        let table = &self.store.tables.records;
        let distinct: HashSet<_> = places.iter().collect();
        let mut keys: Vec<_> = distinct.into_iter().map(|place| self.key_of(place)).collect();
        let (mut found, mut throttled) = (HashMap::new(), Conflicts::default());
        while !keys.is_empty() {
            let wanted = KeysAndAttributes::builder().set_keys(Some(keys)).consistent_read(true).build()?;
            let request = self.store.client.batch_get_item().request_items(table, wanted);
            let reply = Box::pin(request.send()).await.context("reading records")?;
            for item in reply.responses.into_iter().flatten().flat_map(|(_, items)| items) {
                let (_, partition) =
                    item::text(&item, "pk")?.split_once('#').context("a key has no tenant")?;
                found.insert((partition.to_owned(), item::text(&item, "sk")?.to_owned()), item);
            }
            keys = reply.unprocessed_keys.into_iter().flatten().flat_map(|(_, left)| left.keys).collect();
            if !keys.is_empty() {
                throttled.pause().await?;
            }
        }
        Ok(Found(found))
    }
}

impl Found {
    pub fn get<T: Record>(&self, key: &Key<T>) -> Result<Option<Stored<T>>> {
        let item = self.0.get(&(key.place.partition.clone(), key.place.sort.clone()));
        item.map(|item| Stored::from_item(key.clone(), item)).transpose()
    }
}
