//! Keeps a tenant's daily totals up with its log. Counting in the pipeline itself would add a write to
//! every answer, and count twice on a retry.

use std::time::Duration;

use anyhow::Result;
use domain::figures::Rollup;
use jiff::{Timestamp, tz::TimeZone};

use crate::{Scope, Stored, Write, keys};

/// An event is stored a moment after its own time, so the newest are not yet taken as complete.
const SETTLING: Duration = Duration::from_mins(3);
const PAGE: usize = 500;

impl Scope<'_> {
    /// The totals up to now, from the stored ones and at most `pages` of the log.
    pub async fn figures(&self, zone: &TimeZone, pages: usize) -> Result<Rollup> {
        Ok(self.fold(zone, Timestamp::MAX, pages).await?.1.into_inner())
    }

    pub async fn roll_up(&self, zone: &TimeZone, pages: usize) -> Result<()> {
        let (changed, mut rollup) = self.fold(zone, self.store.clock.now() - SETTLING, pages).await?;
        let mut write = Write::default();
        if changed {
            write.save(&mut rollup);
        }
        self.commit(write).await.map(|_stored_by_us_or_another| ())
    }

    async fn fold(&self, zone: &TimeZone, until: Timestamp, pages: usize) -> Result<(bool, Stored<Rollup>)> {
        let stored = self.get(keys::rollup()).await?;
        let (mut rollup, mut changed) =
            (stored.unwrap_or_else(|| Stored::new(keys::rollup(), Rollup::default())), false);
        for _ in 0..pages {
            let page = self.page(&keys::events(), rollup.cursor.as_deref(), PAGE).await?;
            for (cursor, event) in page.items.into_iter().take_while(|(_, event)| event.at <= until) {
                rollup.add(&event, zone);
                (rollup.cursor, changed) = (Some(cursor), true);
            }
            if page.next != rollup.cursor || page.next.is_none() {
                break;
            }
        }
        Ok((changed, rollup))
    }
}
