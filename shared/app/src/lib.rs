//! The top floor: it puts the speakers into the engine and the operations into the registry.

pub mod api;
pub mod workspace;

use std::sync::{Arc, LazyLock};

use agents::CustomerAgent;
use engine::{Engine, Toolbox};
use models::Providers;
use operations::Registry;
pub use operations::Site;
use pipeline::{Services, brain::Brain};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    accounts::register(&mut registry);
    setup::register(&mut registry);
    inbox::register(&mut registry);
    registry
});

pub fn brain(services: Arc<Services>) -> Brain {
    brain_with(services, agents::toolbox())
}

pub fn brain_with(services: Arc<Services>, tools: Toolbox) -> Brain {
    let completer = Arc::new(Providers { http: services.http.clone(), clock: services.clock.clone() });
    Brain { services, drafter: Arc::new(Engine { speaker: Box::new(CustomerAgent { tools }), completer }) }
}
