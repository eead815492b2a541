//! Encryption of small secrets.

use anyhow::Result;
use async_trait::async_trait;

/// Names and values that a ciphertext is bound to: it opens only with the same ones.
pub type Context<'a> = &'a [(&'a str, &'a str)];

#[async_trait]
pub trait Sealer: Send + Sync {
    async fn seal(&self, context: Context<'_>, plain: &[u8]) -> Result<Vec<u8>>;

    async fn open(&self, context: Context<'_>, sealed: &[u8]) -> Result<Vec<u8>>;
}
