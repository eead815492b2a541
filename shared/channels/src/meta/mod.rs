//! Meta's WhatsApp Cloud API.

mod client;
mod proof;
mod webhook;

pub use self::{
    client::Client,
    proof::{Handshake, signature_matches},
    webhook::read,
};
