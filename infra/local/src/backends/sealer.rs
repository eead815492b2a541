use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use async_trait::async_trait;
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use platform::sealer::{Context, Sealer};

use crate::data::write_durably;

/// AES-256-GCM under a key that is made on first use. A sealed secret is its nonce, then its ciphertext.
pub struct KeyFile(RandomizedNonceKey);

impl KeyFile {
    pub fn open(path: &Path) -> Result<Self> {
        if !path.try_exists()? {
            let mut key = [0; 32];
            aws_lc_rs::rand::fill(&mut key)?;
            write_durably(path, &key)?;
        }
        let bytes = std::fs::read(path).with_context(|| format!("reading {}", path.display()))?;
        let key = RandomizedNonceKey::new(&AES_256_GCM, &bytes);
        key.map(Self).map_err(|_| anyhow!("{} is damaged; restore it from a backup", path.display()))
    }
}

#[async_trait]
impl Sealer for KeyFile {
    async fn seal(&self, context: Context<'_>, plain: &[u8]) -> Result<Vec<u8>> {
        let mut sealed = plain.to_vec();
        let nonce = self.0.seal_in_place_append_tag(Aad::from(serde_json::to_vec(context)?), &mut sealed)?;
        Ok([nonce.as_ref(), &sealed[..]].concat())
    }

    async fn open(&self, context: Context<'_>, sealed: &[u8]) -> Result<Vec<u8>> {
        let (nonce, ciphertext) =
            sealed.split_first_chunk::<NONCE_LEN>().context("the sealed secret is cut short")?;
        let (aad, mut buffer) = (Aad::from(serde_json::to_vec(context)?), ciphertext.to_vec());
        let plain = self.0.open_in_place(Nonce::from(nonce), aad, &mut buffer);
        Ok(plain.map_err(|_| anyhow!("it was sealed under another key, tenant or address"))?.to_vec())
    }
}
