//! Small helpers for text that several crates need.

use sha2::{Digest, Sha256};

/// A hash of several parts, in hex. Lengths are hashed too, so parts cannot run into each other.
pub fn digest(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..16])
}

/// The first `limit` characters.
pub fn clip(text: &str, limit: usize) -> &str {
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}
