use std::{
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use async_trait::async_trait;
use futures::future::BoxFuture;
use jiff::Timestamp;
use platform::clock::Clock;

type Meanwhile = Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>;

/// Stands still until someone sleeps, and then jumps.
pub struct TestClock {
    now: Mutex<Timestamp>,
    /// What the rest of the system does while a handler sleeps.
    pub meanwhile: OnceLock<Meanwhile>,
}

impl TestClock {
    /// A Saturday, 09:10 in São Paulo: just after the sample payloads were sent.
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            now: Mutex::new("2027-01-02T12:10:00Z".parse().unwrap()),
            meanwhile: OnceLock::new(),
        })
    }

    pub fn advance(&self, duration: Duration) {
        *self.now.lock().unwrap() += duration;
    }
}

#[async_trait]
impl Clock for TestClock {
    fn now(&self) -> Timestamp {
        *self.now.lock().unwrap()
    }

    async fn sleep(&self, duration: Duration) {
        let wake = self.now() + duration;
        if let Some(meanwhile) = self.meanwhile.get() {
            meanwhile().await;
        }
        self.advance(self.until(wake));
    }
}
