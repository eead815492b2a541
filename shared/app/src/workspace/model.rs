use anyhow::Result;
use domain::settings::{Model, ModelProvider, Models};

use super::{field::Section, file, secrets::Secrets};

const PROVIDERS: [(&str, ModelProvider); 4] = [
    ("anthropic", ModelProvider::Anthropic),
    ("gemini", ModelProvider::Gemini),
    ("openai", ModelProvider::Openai),
    ("openai-compatible", ModelProvider::OpenaiCompatible),
];

pub async fn tiers(section: &Section<'_>, tiers: &file::Tiers, secrets: &Secrets<'_>) -> Result<Models> {
    let tier = async |name, model: &Option<file::Model>| match model {
        Some(model) => read(&section.at(name), model, secrets).await.map(Some),
        None => Ok(None),
    };
    let models = Models {
        fast: tier("fast", &tiers.fast).await?,
        default: tier("default", &tiers.default).await?,
        deep: tier("deep", &tiers.deep).await?,
        speech: tier("speech", &tiers.speech).await?,
        fallback: tier("fallback", &tiers.fallback).await?,
    };
    if models.default.is_none()
        && (models.fast.is_some() || models.deep.is_some() || models.fallback.is_some())
    {
        return Err(section
            .mistake("default", "is missing; the other text tiers lean on it, so add it")
            .into());
    }
    Ok(models)
}

async fn read(section: &Section<'_>, model: &file::Model, secrets: &Secrets<'_>) -> Result<Model> {
    let provider = section.field("provider", &model.provider)?.required_choice(&PROVIDERS)?;
    let name = section
        .field("model", &model.model)?
        .required("the model's id, as its provider spells it")?
        .to_owned();
    let base_url = section.field("base_url", &model.base_url)?;
    let base_url = secrets.base_url(&base_url, provider.default_url(), "https://models.example.com/v1")?;
    let key = section.field("api_key", &model.api_key)?;
    let api_key = match key.value {
        None if provider == ModelProvider::OpenaiCompatible => None,
        _ => Some(secrets.seal(&key, secrets.tenant.outbound(&base_url), "the provider's API key").await?),
    };
    Ok(Model { provider, base_url, api_key, name })
}
