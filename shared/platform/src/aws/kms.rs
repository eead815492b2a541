use std::collections::HashMap;

use anyhow::{Context as _, Result};
use async_trait::async_trait;
use aws_sdk_kms::{Client, primitives::Blob};

use super::SdkConfig;
use crate::sealer::{Context, Sealer};

pub struct Kms {
    client: Client,
    key: String,
}

impl Kms {
    pub fn new(config: &SdkConfig, key: String) -> Self {
        Self { client: Client::new(config), key }
    }
}

#[async_trait]
impl Sealer for Kms {
    async fn seal(&self, context: Context<'_>, plain: &[u8]) -> Result<Vec<u8>> {
        let request = self.client.encrypt().key_id(&self.key).plaintext(Blob::new(plain));
        let reply = request.set_encryption_context(Some(owned(context))).send().await?;
        Ok(reply.ciphertext_blob.context("KMS returned no ciphertext")?.into_inner())
    }

    async fn open(&self, context: Context<'_>, sealed: &[u8]) -> Result<Vec<u8>> {
        let request = self.client.decrypt().key_id(&self.key).ciphertext_blob(Blob::new(sealed));
        let reply = request.set_encryption_context(Some(owned(context))).send().await?;
        Ok(reply.plaintext.context("KMS returned no plaintext")?.into_inner())
    }
}

fn owned(context: Context<'_>) -> HashMap<String, String> {
    context.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}
