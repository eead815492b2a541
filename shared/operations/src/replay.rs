//! Idempotency keys: a repeated write gets the first one's answer, and changes nothing.

use std::time::Duration;

use domain::{
    secret::{Binding, Sealed, Secret},
    text::digest,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use store::{
    Stored, Write,
    keys::{self, Record},
};

use crate::{Code, Context, Operation, Problem, Result};

const LIFETIME: Duration = Duration::from_hours(24);
/// It must fit one item.
const MAX_KEPT_BYTES: usize = 350_000;

pub(crate) struct Replay {
    request: String,
    secret: bool,
    /// An expired answer that the table has not deleted yet.
    expired: Option<Stored<Kept>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Kept {
    request: String,
    output: Output,
    until: Timestamp,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Output {
    Plain(Value),
    Sealed(Sealed),
    TooLarge,
}

impl Record for Kept {
    fn expires_at(&self) -> Option<Timestamp> {
        Some(self.until)
    }
}

impl Replay {
    pub fn new(operation: &Operation, key: &str, input: &Value) -> Self {
        // A quick hash of a password would undo the slow one.
        let mut input = input.clone();
        input
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|name, _| !name.contains("password")));
        input.sort_all_objects();
        Self {
            request: digest(&[key, operation.name, &input.to_string()]),
            secret: operation.reveals_secret,
            expired: None,
        }
    }

    pub async fn earlier_output(&mut self, context: &Context) -> Result<Option<Value>> {
        let kept = match context.scope().get(keys::replay::<Kept>(&context.request_id)).await? {
            Some(kept) if context.now < kept.until => kept.into_inner(),
            expired => {
                self.expired = expired;
                return Ok(None);
            }
        };
        match kept.output {
            _ if kept.request != self.request => Err(Problem::new(
                Code::KeyReused,
                "this Idempotency-Key was used for another request; send a new one",
            )),
            Output::Plain(output) => Ok(Some(output)),
            Output::TooLarge => {
                Err(Problem::new(Code::VersionConflict, "this was applied already; read the record again"))
            }
            Output::Sealed(sealed) => {
                let json = context.services().store.open(binding(context), &sealed).await?;
                Ok(Some(serde_json::from_str(json.expose()).map_err(anyhow::Error::from)?))
            }
        }
    }

    pub async fn keep(self, context: &Context, output: &Value, write: &mut Write) -> Result<()> {
        let output = if self.secret {
            Output::Sealed(
                context.services().store.seal(binding(context), &Secret::new(output.to_string())).await?,
            )
        } else if output.to_string().len() > MAX_KEPT_BYTES {
            Output::TooLarge
        } else {
            Output::Plain(output.clone())
        };
        let kept = Kept { request: self.request, output, until: context.now + LIFETIME };
        let mut stored =
            self.expired.unwrap_or_else(|| Stored::new(keys::replay(&context.request_id), kept.clone()));
        *stored = kept;
        write.save(&mut stored);
        Ok(())
    }
}

fn binding(context: &Context) -> Binding<'_> {
    Binding { tenant: &context.tenant, destination: "replay" }
}
