//! Passwords: hashed with argon2id, and tried only a few times.

use std::time::Duration;

use anyhow::anyhow;
use argon2::{
    Argon2, PasswordHasher, PasswordVerifier,
    password_hash::{PasswordHash, SaltString},
};
use domain::account::{Attempts, User};
use operations::{Code, Context, Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use store::{Stored, global};
use tokio::sync::Semaphore;

const MAX_ATTEMPTS: u32 = 8;
const WINDOW: Duration = Duration::from_mins(15);

/// Each hash takes 19 MiB and a core, so a crowd of them waits its turn.
static HASHING: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize, JsonSchema)]
#[schemars(inline, extend("writeOnly" = true, "minLength" = 10, "maxLength" = 200))]
pub struct NewPassword(String);

#[derive(Deserialize, JsonSchema)]
#[schemars(inline, extend("writeOnly" = true, "maxLength" = 200))]
pub struct Password(String);

#[derive(Deserialize, JsonSchema)]
#[schemars(inline, extend("minLength" = 3, "maxLength" = 254))]
pub struct Email(String);

impl Email {
    pub fn normalised(&self) -> Result<String> {
        let email = self.0.trim().to_lowercase();
        let parts = email.split_once('@').filter(|(name, host)| !name.is_empty() && !host.is_empty());
        let plain = !email.contains(|c: char| c.is_whitespace() || c.is_control());
        let problem = || Problem::at(Code::Invalid, "email", "is not an e-mail address");
        if parts.is_some() && plain { Ok(email) } else { Err(problem()) }
    }
}

impl NewPassword {
    pub async fn hash(self) -> Result<String> {
        let salt =
            SaltString::encode_b64(domain::ids::random_id().as_bytes()).map_err(|error| anyhow!(error))?;
        let hash = slowly(move || Ok(Argon2::default().hash_password(self.0.as_bytes(), &salt)?.to_string()))
            .await?;
        Ok(hash.map_err(|error: argon2::password_hash::Error| anyhow!(error))?)
    }

    pub fn into_attempt(self) -> Password {
        Password(self.0)
    }
}

impl Password {
    /// Returns the account that has this address and password. An unknown address takes as long and is
    /// throttled alike, so neither tells a stranger who has an account.
    pub async fn check(self, context: &Context, email: &str) -> Result<Stored<User>> {
        count_attempt(context, email).await?;
        let user = find_user(context, email).await?;
        let matches = match user.as_ref().map(|user| user.password_hash.clone()) {
            None => NewPassword(self.0).hash().await.map(|_| false)?,
            Some(hash) => {
                let verify =
                    move || Argon2::default().verify_password(self.0.as_bytes(), &PasswordHash::new(&hash)?);
                slowly(verify).await?.is_ok()
            }
        };
        let wrong =
            || Problem::at(Code::WrongPassword, "password", "the e-mail address or the password is wrong");
        let user = user.filter(|_| matches).ok_or_else(wrong)?;
        context.stage(|write| write.delete(global::attempts(email)));
        Ok(user)
    }
}

pub async fn find_user(context: &Context, email: &str) -> Result<Option<Stored<User>>> {
    let Some(id) = context.scope().get(global::email(email)).await? else { return Ok(None) };
    Ok(context.scope().get(global::user(&id)).await?)
}

/// Counted before the password is looked at, so that guesses made in parallel are all counted.
async fn count_attempt(context: &Context, email: &str) -> Result<()> {
    let (scope, now) = (context.scope(), context.now);
    let fresh = Attempts { count: 0, until: now + WINDOW };
    let mut attempts = scope
        .get(global::attempts(email))
        .await?
        .unwrap_or(Stored::new(global::attempts(email), fresh.clone()));
    let allowed = scope.change(&mut attempts, |attempts, _| {
        if attempts.until <= now {
            attempts.clone_from(&fresh);
        }
        let allowed = attempts.count < MAX_ATTEMPTS;
        attempts.count += u32::from(allowed);
        allowed
    });
    if allowed.await? {
        return Ok(());
    }
    let wait = attempts.until.duration_since(now).as_secs() + 1;
    Err(Problem::new(Code::Throttled, format!("too many attempts; try again in {wait} s"))
        .with_limit(wait as f64))
}

async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    let turn = HASHING.acquire().await?;
    // The permit goes with the work, which runs to its end even if the caller hangs up.
    Ok(tokio::task::spawn_blocking(move || (work(), drop(turn)).0).await?)
}
