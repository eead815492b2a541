//! Stand-ins for Evolution, Uazapi and Meta. They refuse wrong keys and malformed calls.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, Method, StatusCode},
    routing::any,
};
use jiff::Timestamp;
use platform::clock::Clock;
use serde_json::{Value, json};

use super::{
    Calls, When,
    bodies::{self, NUMBER_ID, Text},
    merge, secrets,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Provider {
    Evolution,
    Uazapi,
    Meta,
}

pub const PROVIDERS: [Provider; 3] = [Provider::Evolution, Provider::Uazapi, Provider::Meta];

#[derive(Debug, Clone)]
pub struct Sent {
    pub provider: Provider,
    pub to: String,
    pub text: String,
    pub id: String,
    pub at: Timestamp,
    pub request: Value,
    record: Value,
}

/// The answer to the next send, and whether its message leaves all the same.
pub struct SendFault {
    pub status: u16,
    pub body: Value,
    pub delivered: bool,
}

#[derive(Default)]
pub struct World {
    pub sent: Vec<Sent>,
    /// Typing and read marks, as `typing` or `read <id>`.
    pub courtesies: Vec<String>,
    pub faults: VecDeque<SendFault>,
    /// Echoes and statuses that are yet to be posted to our webhook.
    pub confirmations: Vec<(Provider, Value)>,
    pub never_confirms: bool,
    pub search_is_down: bool,
    pub instance: Instance,
    pub global_key_uses: usize,
}

pub struct Instance {
    pub exists: bool,
    pub connected: bool,
    pub webhook: Value,
}

impl Default for Instance {
    fn default() -> Self {
        Self { exists: true, connected: true, webhook: Value::Null }
    }
}

pub struct Providers {
    world: Mutex<World>,
    clock: Arc<dyn Clock>,
    calls: Arc<Calls>,
}

type Reply = (StatusCode, Json<Value>);

impl Provider {
    pub fn slug(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Providers {
    pub fn new(clock: Arc<dyn Clock>, calls: Arc<Calls>) -> Arc<Self> {
        Arc::new(Self { world: Mutex::default(), clock, calls })
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        Router::new().route("/whatsapp/{provider}/{*call}", any(serve)).with_state(self.clone())
    }

    fn pair(&self, provider: Provider, call: &str, body: &Value) -> Option<Reply> {
        const QR_CODE: &str = "data:image/png;base64,iVBORw0KGgo=";
        let instance = &mut self.world().instance;
        let state = |connected, not| if instance.connected { connected } else { not };
        let answer = match (provider, call.trim_end_matches("/padaria aurora")) {
            (_, "POST instance/create") if instance.exists => {
                return Some(reply(403, json!({"error": "name taken"})));
            }
            (_, "POST instance/create") => {
                body["name"].as_str().or(body["instanceName"]
                    .as_str()
                    .filter(|_| body["integration"] == "WHATSAPP-BAILEYS"))?;
                instance.exists = true;
                json!({"token": secrets::UAZAPI, "hash": secrets::EVOLUTION})
            }
            _ if !instance.exists => return Some(reply(404, json!({"error": "no such instance"}))),
            (Provider::Evolution, "GET instance/connectionState") => {
                json!({"instance": {"state": state("open", "close")}})
            }
            (Provider::Evolution, "GET instance/connect") => json!({"base64": QR_CODE}),
            (Provider::Evolution, "GET webhook/find") => instance.webhook.clone(),
            (Provider::Uazapi, "GET instance/status") => {
                json!({"instance": {"status": state("connected", "disconnected")}})
            }
            (Provider::Uazapi, "POST instance/connect") => json!({"instance": {"qrcode": QR_CODE}}),
            (Provider::Uazapi, "GET webhook") => json!([instance.webhook]),
            (Provider::Evolution, "POST webhook/set") | (Provider::Uazapi, "POST webhook") => {
                let webhook = if provider == Provider::Evolution { &body["webhook"] } else { body };
                webhook["enabled"]
                    .as_bool()
                    .zip(webhook["url"].as_str())
                    .zip(webhook["events"].as_array())?;
                instance.webhook = webhook.clone();
                json!({})
            }
            (Provider::Meta, call) if call == format!("GET {NUMBER_ID}") => json!({"id": NUMBER_ID}),
            _ => return None,
        };
        Some(reply(200, answer))
    }

    fn answer(&self, provider: Provider, call: &str, body: &Value) -> Option<Reply> {
        let courtesy = |mark: String| {
            self.world().courtesies.push(mark);
            Some(reply(200, json!({"success": true})))
        };
        match (provider, call.trim_end_matches("/padaria aurora")) {
            (Provider::Evolution, "message/sendText") | (Provider::Uazapi, "send/text") => {
                self.send(provider, body["number"].as_str()?, body["text"].as_str()?, body)
            }
            (Provider::Evolution, "chat/sendPresence") | (Provider::Uazapi, "message/presence") => {
                body["number"]
                    .as_str()
                    .zip(body["delay"].as_u64())
                    .filter(|_| body["presence"] == "composing")?;
                courtesy("typing".into())
            }
            (Provider::Evolution, "chat/markMessageAsRead") => {
                courtesy(format!("read {}", body["readMessages"][0]["id"].as_str()?))
            }
            (Provider::Uazapi, "message/markread") => courtesy(format!("read {}", body["id"][0].as_str()?)),
            (_, "chat/findMessages" | "message/find") if self.world().search_is_down => {
                Some(reply(500, json!({})))
            }
            (Provider::Evolution, "chat/findMessages") => {
                let records =
                    self.search(|record| record["key"]["remoteJid"] == body["where"]["key"]["remoteJid"]);
                Some(reply(
                    200,
                    json!({"messages": {"total": records.len(), "pages": 1, "records": records}}),
                ))
            }
            (Provider::Uazapi, "message/find") => Some(reply(
                200,
                json!({"messages": self.search(|record| record["track_id"] == body["track_id"])}),
            )),
            (Provider::Meta, call)
                if call != format!("{NUMBER_ID}/messages") || body["messaging_product"] != "whatsapp" =>
            {
                None
            }
            (Provider::Meta, _) if body["typing_indicator"]["type"] == "text" => courtesy("typing".into()),
            (Provider::Meta, _) if body["status"] == "read" => {
                courtesy(format!("read {}", body["message_id"].as_str()?))
            }
            (Provider::Meta, _) => {
                let phone = body["to"].as_str().filter(|to| to.bytes().all(|b| b.is_ascii_digit()));
                let to = phone.or(body["recipient"].as_str().filter(|id| id.contains('.')))?;
                self.send(
                    provider,
                    to,
                    body["text"]["body"].as_str().filter(|text| text.chars().count() <= 4096)?,
                    body,
                )
            }
            _ => None,
        }
    }

    fn search(&self, matches: impl Fn(&Value) -> bool) -> Vec<Value> {
        self.world().sent.iter().rev().map(|sent| sent.record.clone()).filter(matches).collect()
    }

    fn send(&self, provider: Provider, to: &str, text: &str, request: &Value) -> Option<Reply> {
        let mut world = self.world();
        let fault = world.faults.pop_front();
        let (id, at) = (bodies::new_id(), self.clock.now());
        let mut record = Text { id: id.clone(), chat: to, text, from_me: true, at }.record(provider);
        let (confirmation, accepted) = match provider {
            _ if text.trim().is_empty() => return None,
            Provider::Evolution => {
                (bodies::evolution("send.message", record.clone()), reply(201, record.clone()))
            }
            Provider::Uazapi => {
                merge(&mut record, &json!({"wasSentByApi": true, "track_id": request["track_id"]}));
                (bodies::uazapi(record.clone()), reply(200, record.clone()))
            }
            Provider::Meta => {
                let status = json!({"id": id, "status": "sent", "biz_opaque_callback_data": request["biz_opaque_callback_data"]});
                (
                    bodies::meta("messages", json!({"statuses": [status]})),
                    reply(200, json!({"messages": [{"id": id}]})),
                )
            }
        };
        if fault.as_ref().is_none_or(|fault| fault.delivered) {
            world.sent.push(Sent {
                provider,
                to: to.into(),
                text: text.into(),
                id,
                at,
                request: request.clone(),
                record,
            });
            if !world.never_confirms {
                world.confirmations.push((provider, confirmation));
            }
        }
        Some(fault.map_or(accepted, |fault| reply(fault.status, fault.body)))
    }
}

async fn serve(
    State(providers): State<Arc<Providers>>,
    Path((provider, call)): Path<(String, String)>,
    headers: HeaderMap,
    method: Method,
    body: Bytes,
) -> Reply {
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let (provider, header, key) = match provider.as_str() {
        "evolution"
            if call == "instance/create"
                || headers.get("apikey").is_some_and(|key| key == secrets::EVOLUTION_GLOBAL) =>
        {
            providers.world().global_key_uses += 1;
            (Provider::Evolution, "apikey", secrets::EVOLUTION_GLOBAL.into())
        }
        "evolution" => (Provider::Evolution, "apikey", secrets::EVOLUTION.into()),
        "uazapi" if call == "instance/create" => {
            (Provider::Uazapi, "admintoken", secrets::UAZAPI_ADMIN.into())
        }
        "uazapi" => (Provider::Uazapi, "token", secrets::UAZAPI.into()),
        _ => (Provider::Meta, "authorization", format!("Bearer {}", secrets::META)),
    };
    if headers.get(header).is_none_or(|given| *given != key) {
        return reply(401, json!({"error": "wrong key"}));
    }
    let answer = || {
        providers
            .pair(provider, &format!("{method} {call}"), &body)
            .or_else(|| providers.answer(provider, &call, &body))
            .unwrap_or_else(|| reply(400, json!({"error": {"code": 100}})))
    };
    match providers.calls.note(format!("provider {call}")) {
        None => answer(),
        Some(when) => {
            if when == When::After {
                _ = answer();
            }
            reply(500, json!({"error": "injected fault"}))
        }
    }
}

fn reply(status: u16, body: Value) -> Reply {
    (StatusCode::from_u16(status).unwrap(), Json(body))
}
