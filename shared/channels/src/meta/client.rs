use std::time::Duration;

use async_trait::async_trait;
use domain::{
    address::{Address, Phone},
    event::ConnectionState,
    ids::{ProviderId, SendTag},
};
use serde_json::{Value, json};

use crate::{
    Line, Pairing, QrPairing, SendError,
    line::{Caller, Reply, sent_as},
};

pub struct Client<'a> {
    pub caller: Caller<'a>,
    pub phone_number_id: &'a str,
}

impl Client<'_> {
    async fn call(&self, mut body: Value) -> Result<Value, SendError> {
        body["messaging_product"] = "whatsapp".into();
        judge(self.caller.post(&[self.phone_number_id, "messages"], &body).await?)
    }
}

fn judge(reply: Reply) -> Result<Value, SendError> {
    match reply.body["error"]["code"].as_u64().filter(|_| reply.status.is_client_error()) {
        Some(code @ (4 | 80007 | 130429 | 131000 | 131016 | 131056 | 131057)) => {
            Err(SendError::Later { cause: describe(code), after: reply.retry_after })
        }
        Some(code @ (0 | 190)) => Err(SendError::WrongKey(describe(code))),
        Some(code) if reply.status != 429 => Err(SendError::Refused(describe(code))),
        _ => reply.accepted(),
    }
}

#[async_trait]
impl Pairing for Client<'_> {
    /// A Cloud API number has no session to lose: it is connected if its token can read it.
    async fn state(&self) -> Result<Option<ConnectionState>, SendError> {
        let number = judge(self.caller.get(&[self.phone_number_id]).await?)?;
        Ok((number["id"] == self.phone_number_id).then_some(ConnectionState::Connected))
    }

    fn by_qr_code(&self) -> Option<&dyn QrPairing> {
        None
    }
}

/// Meta cannot be searched. Its statuses repeat our tag instead.
#[async_trait]
impl Line for Client<'_> {
    async fn send(&self, to: &Address, text: &str, tag: &SendTag) -> Result<Option<ProviderId>, SendError> {
        let field = if Phone::parse(&to.0).is_some() { "to" } else { "recipient" };
        let body =
            json!({field: to.0, "type": "text", "text": {"body": text}, "biz_opaque_callback_data": tag.0});
        sent_as(&self.call(body).await?["messages"][0]["id"])
    }

    async fn show_typing(&self, _: &Address, answering: &ProviderId, _: Duration) -> Result<(), SendError> {
        let body = json!({"status": "read", "message_id": answering.0, "typing_indicator": {"type": "text"}});
        self.call(body).await.map(drop)
    }

    async fn mark_read(&self, _: &Address, message: &ProviderId) -> Result<(), SendError> {
        self.call(json!({"status": "read", "message_id": message.0})).await.map(drop)
    }
}

pub(super) fn describe(code: u64) -> String {
    let meaning = match code {
        0 | 190 => "the access token is wrong or has expired",
        10 | 200..300 => "the access token lacks a permission",
        4 | 80007 | 130429 | 131056 => "too many messages",
        368 | 131031 => "the account is blocked",
        131026 => "the message cannot be delivered to this person",
        131042 => "the account has a payment problem",
        131047 => "the 24-hour window has closed, so only a template can be sent",
        131048 => "the account reached its spam limit",
        _ => return format!("Meta error {code}"),
    };
    format!("Meta error {code}: {meaning}")
}
