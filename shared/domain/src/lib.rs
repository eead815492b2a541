//! Lastro's types and rules. Nothing here does I/O, reads a clock, or knows a provider's JSON.

pub mod address;
pub mod catalogue;
pub mod contact;
pub mod conversation;
pub mod event;
pub mod ids;
pub mod message;
pub mod receipt;
pub mod secret;
pub mod settings;
pub mod sighting;
pub mod text;
pub mod trace;
pub mod turn;
pub mod variables;
