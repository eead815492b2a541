//! Secrets in the clear and sealed. Only the sealed form can be serialised.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::{ids::TenantId, text::digest};

#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(inline, extend("writeOnly" = true, "minLength" = 1, "maxLength" = 1000))]
pub struct Secret(String);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sealed {
    pub ciphertext: String,
    /// Lets a token be checked, and an unchanged secret be recognised, without opening it.
    pub fingerprint: String,
}

/// What a secret is tied to. It opens for no other tenant and no other destination.
#[derive(Debug, Clone, Copy)]
pub struct Binding<'a> {
    pub tenant: &'a TenantId,
    pub destination: &'a str,
}

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl Binding<'_> {
    pub fn fingerprint(self, plain: &str) -> String {
        digest(&[self.tenant.as_str(), self.destination, plain])
    }
}

impl Sealed {
    pub fn matches(&self, binding: Binding<'_>, candidate: &str) -> bool {
        is_same(&self.fingerprint, &binding.fingerprint(candidate))
    }
}

/// Compares two digests in constant time.
pub fn is_same(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}
