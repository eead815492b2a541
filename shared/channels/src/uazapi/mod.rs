//! Uazapi (uazapiGO v2).

mod client;
mod webhook;

pub use self::{
    client::Client,
    webhook::{body_token, read},
};
