//! Lists with cursors.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Scope, Shelf, Stored, keys::Record};

use crate::{Code, Problem, Result};

const DEFAULT_LIMIT: u16 = 30;
/// Pages of the store that one request may read in search of matches.
const MAX_READS: usize = 5;

#[derive(Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// The `next_cursor` of the page before.
    #[schemars(length(max = 600))]
    cursor: Option<String>,
    #[schemars(range(min = 1, max = 100))]
    limit: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Null at the end. A filtered page can be short, or empty, and still have one.
    pub next_cursor: Option<String>,
}

impl Paging {
    pub fn limit(&self) -> u16 {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    pub fn after(&self) -> Result<Option<String>> {
        let decode = |cursor| String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok();
        let cursor = self.cursor.as_ref().filter(|cursor| !cursor.is_empty());
        cursor.map(|cursor| decode(cursor).ok_or_else(Self::bad_cursor)).transpose()
    }

    pub fn bad_cursor() -> Problem {
        Problem::at(Code::Invalid, "cursor", "is not a cursor of this list; start again without one")
    }

    pub async fn read<T: Record>(&self, scope: Scope<'_>, shelf: &Shelf<T>) -> Result<Page<Stored<T>>> {
        let page = scope.page(shelf, self.after()?.as_deref(), self.limit().into()).await?;
        Ok(Page::new(page.items.into_iter().map(|(_, item)| item).collect(), page.next))
    }

    /// Like [`Self::read`] with a filter, and with a bound on how far it looks.
    pub async fn search<T: Record>(
        &self,
        scope: Scope<'_>,
        shelf: &Shelf<T>,
        matches: impl Fn(&T) -> bool,
    ) -> Result<Page<Stored<T>>> {
        let (mut items, mut after, limit) = (Vec::new(), self.after()?, usize::from(self.limit()));
        for read in 0..MAX_READS {
            let page = scope.page(shelf, after.as_deref(), if read == 0 { limit } else { 100 }).await?;
            let mut found = page.items.into_iter().filter(|(_, item)| matches(item)).peekable();
            while let Some((cursor, item)) = found.next() {
                items.push(item);
                if items.len() == limit {
                    let more = found.peek().is_some() || page.next.is_some();
                    return Ok(Page::new(items, more.then_some(cursor)));
                }
            }
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        Ok(Page::new(items, after))
    }

    /// A page of a short list that is in memory, ordered by its keys.
    pub fn slice<K: ToString, T>(&self, items: impl IntoIterator<Item = (K, T)>) -> Result<Page<T>> {
        let (after, limit) = (self.after()?, usize::from(self.limit()));
        let items = items.into_iter().map(|(key, item)| (key.to_string(), item));
        let mut items: Vec<_> =
            items.filter(|(key, _)| after.as_ref().is_none_or(|after| key > after)).collect();
        items.sort_by(|a, b| a.0.cmp(&b.0));
        let next = (items.len() > limit).then(|| items[limit - 1].0.clone());
        Ok(Page::new(items.into_iter().take(limit).map(|(_, item)| item).collect(), next))
    }
}

impl<T> Page<T> {
    pub fn new(items: Vec<T>, next: Option<String>) -> Self {
        Self { items, next_cursor: next.map(|next| BASE64_URL_SAFE_NO_PAD.encode(next)) }
    }

    pub fn map<U>(self, view: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(view).collect(), next_cursor: self.next_cursor }
    }

    pub fn with<U>(&self, items: Vec<U>) -> Page<U> {
        Page { items, next_cursor: self.next_cursor.clone() }
    }
}
