//! The time, behind a trait so that tests can own it.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;

#[async_trait]
pub trait Clock: Send + Sync {
    fn now(&self) -> Timestamp;

    async fn sleep(&self, duration: Duration);

    /// Zero once `instant` has passed.
    fn until(&self, instant: Timestamp) -> Duration {
        instant.duration_since(self.now()).try_into().unwrap_or_default()
    }

    async fn sleep_until(&self, instant: Timestamp) {
        let wait = self.until(instant);
        if !wait.is_zero() {
            self.sleep(wait).await;
        }
    }
}

pub struct SystemClock;

#[async_trait]
impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    async fn sleep(&self, duration: Duration) {
        tokio::time::sleep(duration).await;
    }
}
