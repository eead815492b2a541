//! Typing and read marks. They are a courtesy, so one that fails or hangs never holds up a reply.

use std::time::Duration;

use channels::SendError;

const PATIENCE: Duration = Duration::from_secs(2);

/// `takes` is how long the call is meant to last.
pub async fn attempt(call: impl Future<Output = Result<(), SendError>>, takes: Duration) {
    if let Ok(Err(error)) = tokio::time::timeout(takes + PATIENCE, call).await {
        tracing::debug!(%error, "a typing or read mark failed");
    }
}
