use std::sync::OnceLock;

use anyhow::Result;
use async_trait::async_trait;
use aws_sdk_s3::Client;

use super::SdkConfig;
use crate::blobs::Blobs;

pub struct S3 {
    config: SdkConfig,
    bucket: String,
    /// Most runs of a function touch no blob, so they do not pay for a client.
    client: OnceLock<Client>,
}

impl S3 {
    pub fn new(config: &SdkConfig, bucket: String) -> Self {
        Self { config: config.clone(), bucket, client: OnceLock::new() }
    }

    fn client(&self) -> &Client {
        self.client.get_or_init(|| Client::new(&self.config))
    }
}

#[async_trait]
impl Blobs for S3 {
    async fn put(&self, key: &str, bytes: Vec<u8>) -> Result<()> {
        self.client().put_object().bucket(&self.bucket).key(key).body(bytes.into()).send().await?;
        Ok(())
    }

    async fn get(&self, key: &str) -> Result<Vec<u8>> {
        let object = self.client().get_object().bucket(&self.bucket).key(key).send().await?;
        Ok(object.body.collect().await?.to_vec())
    }
}
