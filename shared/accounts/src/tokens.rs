//! Sessions, links and API keys share one form: `{owner}.{id}.{secret}`. The owner and the id say where
//! to look, and only a digest of the secret is stored there.

use std::time::Duration;

use domain::{
    account::Token,
    ids::{TokenId, random_id},
    secret::is_same,
    text::digest,
};
use jiff::Timestamp;

pub struct Presented<'a> {
    pub owner: &'a str,
    pub id: TokenId,
    secret: &'a str,
}

/// Returns what to store, and the text to hand over.
pub fn issue<T>(
    owner: &str,
    id: TokenId,
    grants: T,
    lifetime: Option<Duration>,
    now: Timestamp,
) -> (Token<T>, String) {
    let secret = random_id() + &random_id();
    let text = format!("{owner}.{id}.{secret}");
    let expires_at = lifetime.map(|lifetime| now + lifetime);
    (Token { id, digest: digest(&[&secret]), created_at: now, expires_at, grants }, text)
}

pub fn is_live<T>(token: &Token<T>, now: Timestamp) -> bool {
    token.expires_at.is_none_or(|at| now < at)
}

impl<'a> Presented<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let [owner, id, secret] = text.trim().splitn(3, '.').collect::<Vec<_>>()[..] else { return None };
        Some(Self { owner, id: id.parse().ok()?, secret })
    }

    pub fn opens<T>(&self, token: &Token<T>, now: Timestamp) -> bool {
        is_same(&token.digest, &digest(&[self.secret])) && is_live(token, now)
    }
}
