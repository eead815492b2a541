//! Uazapi (uazapiGO v2).

mod client;
mod pairing;
mod webhook;

pub use self::{
    client::Client,
    pairing::create_uazapi_instance,
    webhook::{body_token, read},
};
