//! The secrets of a workspace file, and the addresses that they are tied to.

use std::sync::Mutex;

use anyhow::Result;
use domain::{
    ids::TenantId,
    secret::{Binding, Sealed, Secret},
};
use platform::guard::Guard;
use store::Store;
use url::Url;

use super::field::{Field, Mistake};

/// KMS seals at most 4 KB.
const MAX_SECRET_BYTES: usize = 4096;

pub struct Secrets<'a> {
    pub store: &'a Store,
    pub guard: &'a Guard,
    pub tenant: &'a TenantId,
    /// The tenant's stored secrets, and those sealed since.
    pub known: Mutex<Vec<Sealed>>,
}

impl Secrets<'_> {
    /// An unchanged secret keeps its ciphertext, so that applying a file again changes nothing.
    pub async fn seal(&self, field: &Field, binding: Binding<'_>, wanted: &str) -> Result<Sealed> {
        let plain =
            field.required(&format!("{wanted}, best as \"${{NAME}}\" to read it from the environment"))?;
        if plain.len() > MAX_SECRET_BYTES || plain.contains(char::is_control) {
            return Err(field.mistake("a secret must be one line of at most 4 KB; copy it again").into());
        }
        let known = self.known.lock().unwrap().iter().rfind(|sealed| sealed.matches(binding, plain)).cloned();
        if let Some(sealed) = known
            && self.store.open(binding, &sealed).await.is_ok()
        {
            return Ok(sealed);
        }
        let sealed = self.store.seal(binding, &Secret::new(plain)).await?;
        self.known.lock().unwrap().push(sealed.clone());
        Ok(sealed)
    }

    /// Errors do not quote the address, which may hold a password.
    pub fn base_url(&self, field: &Field, default: Option<&str>, example: &str) -> Result<Url, Mistake> {
        let wanted = format!("the server's address, such as {example}");
        let text = field.trimmed().or(default).ok_or_else(|| field.unexpected(&wanted))?;
        let url = Url::parse(text.trim_end_matches('/'))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| field.mistake(format!("is not an http or https address; write {wanted}")))?;
        if url.password().is_some()
            || !url.username().is_empty()
            || url.query().is_some()
            || url.fragment().is_some()
        {
            return Err(
                field.mistake("cannot hold a password, a query or a fragment; put the key in its own field")
            );
        }
        self.guard.check_url(&url).map_err(|refused| field.mistake(refused))?;
        Ok(url)
    }
}
