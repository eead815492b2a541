//! The demo tenant, so that a first run has someone to talk to with no key and no WhatsApp number.

use anyhow::Result;
use app::workspace::{self, Environment, Workspace};
use pipeline::Services;

use crate::data::{DataFolder, write_durably};

const SOURCE: &str = include_str!("../demo.yaml");
/// In the data folder. It is there for as long as the tenant `demo` is ours to keep up to date.
const TOKEN_FILE: &str = "demo.token";

/// The environment variable, provider and model, in order of preference.
const MODELS: [(&str, &str, &str); 3] = [
    ("ANTHROPIC_API_KEY", "anthropic", "claude-sonnet-5-6"),
    ("GEMINI_API_KEY", "gemini", "gemini-4-hydrogen"),
    ("OPENAI_API_KEY", "openai", "gpt-6.1-terra"),
];

/// Adds the demo to an empty installation, and refreshes it at each start so that it follows the
/// keys in the environment. Returns a line for the operator if there is a demo.
pub async fn refresh(data: &DataFolder, services: &Services, env: Environment<'_>) -> Result<Option<String>> {
    let path = data.join(TOKEN_FILE);
    if !path.exists() {
        if !services.store.tenants().await?.is_empty() {
            return Ok(None);
        }
        write_durably(&path, uuid::Uuid::new_v4().simple().to_string().as_bytes())?;
    }
    let token = std::fs::read_to_string(&path)?;
    let (models, note) = match MODELS
        .iter()
        .find(|(key, ..)| env(key).is_some_and(|key| !key.trim().is_empty()))
    {
        Some((key, provider, model)) => (
            format!("models: {{default: {{provider: {provider}, model: {model}, api_key: \"${{{key}}}\"}}}}"),
            format!("The demo bakery answers with {model}, using {key}."),
        ),
        None => {
            let keys = MODELS.map(|(key, ..)| key).join(", ");
            (
                String::new(),
                format!(
                    "The demo bakery is in no-model mode and answers from its FAQ. For a model, set one of {keys}."
                ),
            )
        }
    };
    let demo = Workspace { name: "the demo".into(), text: format!("{SOURCE}{models}") };
    let env = |name: &str| if name == "DEMO_TOKEN" { Some(token.clone()) } else { env(name) };
    workspace::apply(&services.store, services.http.guard(), &env, &[demo]).await?;
    Ok(Some(note))
}

/// Leaves the tenant `demo` alone from now on, because a workspace file has taken its name.
pub fn release(data: &DataFolder) -> Result<()> {
    let path = data.join(TOKEN_FILE);
    if path.exists() {
        std::fs::remove_file(path)?;
    }
    Ok(())
}
