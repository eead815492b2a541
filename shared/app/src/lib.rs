//! The top floor: it puts the speakers into the engine, and applies workspace files.

pub mod workspace;

use std::sync::Arc;

use agents::CustomerAgent;
use engine::{Engine, Toolbox};
use models::Providers;
use pipeline::{Services, brain::Brain};

pub fn brain(services: Arc<Services>) -> Brain {
    brain_with(services, agents::toolbox())
}

pub fn brain_with(services: Arc<Services>, tools: Toolbox) -> Brain {
    let completer = Arc::new(Providers { http: services.http.clone(), clock: services.clock.clone() });
    Brain { services, drafter: Arc::new(Engine { speaker: Box::new(CustomerAgent { tools }), completer }) }
}
