//! Evolution API v2, on its Baileys integration.

mod client;
mod pairing;
mod webhook;

pub use self::{client::Client, webhook::read};
