//! Sign-in, teams, one-time links, API keys and the audit log.

mod api_keys;
mod audit;
mod links;
mod operators;
mod passwords;
mod sessions;
mod team;
mod tokens;

use operations::Registry;

pub use crate::{
    api_keys::{authenticate_key, tenant_of_key},
    links::{needs_setup, setup_link},
    sessions::authenticate_session,
};

pub fn register(registry: &mut Registry) {
    sessions::register(registry);
    links::register(registry);
    team::register(registry);
    api_keys::register(registry);
    operators::register(registry);
    audit::register(registry);
}
