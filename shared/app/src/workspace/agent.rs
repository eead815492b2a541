use std::{collections::BTreeMap, time::Duration};

use domain::{
    ids::AgentId,
    settings::{Agent, DEFAULT_PAUSE, FaqEntry, Limits, Tier, Timing},
    turn::MAX_WAIT,
    variables,
};

use super::{
    field::{Mistake, Section},
    file::{self, Text},
};

/// An agent is stored as one item of at most 400 KB.
const MAX_AGENT_BYTES: usize = 300_000;
const MAX_FALLBACK_BYTES: usize = 4000;
const TIERS: [(&str, Tier); 3] = [("fast", Tier::Fast), ("default", Tier::Default), ("deep", Tier::Deep)];

pub fn read(section: &Section<'_>, entry: &file::Agent) -> Result<Agent, Mistake> {
    let field = |name, text| section.field(name, text);
    let id: AgentId = field("slug", &entry.slug)?.slug("clara")?;
    let variables = read_variables(&section.at("variables"), &entry.variables)?;
    let template = |name: &str, text| template(section, name, text, &variables);
    let faq = entry.faq.iter().enumerate().map(|(index, entry)| {
        let part = |name, text| {
            let name = format!("faq[{index}].{name}");
            template(&name, text)?
                .ok_or_else(|| section.mistake(&name, "is missing; an entry needs a question and an answer"))
        };
        Ok(FaqEntry { question: part("question", &entry.question)?, answer: part("answer", &entry.answer)? })
    });
    let (second, hour) = (Duration::from_secs(1), Duration::from_hours(1));
    let agent = Agent {
        name: field("name", &entry.name)?.trimmed().unwrap_or(id.as_str()).into(),
        enabled: field("enabled", &entry.enabled)?.flag(true)?,
        instructions: template("instructions", &entry.instructions)?.unwrap_or_default(),
        faq: faq.collect::<Result<_, _>>()?,
        fallback_text: template("fallback_text", &entry.fallback_text)?,
        timing: Timing {
            debounce: field("debounce_seconds", &entry.debounce_seconds)?.duration(
                second,
                0.0..=MAX_WAIT.as_secs_f64(),
                5 * second,
            )?,
            early_start: field("early_start", &entry.early_start)?.flag(true)?,
        },
        pacing: field("pacing", &entry.pacing)?.flag(true)?,
        pause: field("pause_hours", &entry.pause_hours)?.duration(hour, 0.01..=8760.0, DEFAULT_PAUSE)?,
        limits: Limits {
            tier: field("tier", &entry.tier)?.choice(&TIERS)?.unwrap_or(Tier::Default),
            tool_rounds: field("tool_rounds", &entry.tool_rounds)?.count(1..=20, 6)?,
            history_tokens: field("history_tokens", &entry.history_tokens)?.count(200..=100_000, 6000)?,
            output_tokens: field("output_tokens", &entry.output_tokens)?.count(100..=8192, 2048)?,
        },
        variables,
        id,
    };
    if serde_json::to_vec(&agent).map_or(0, |json| json.len()) > MAX_AGENT_BYTES {
        return Err(
            section.mistake("instructions", "with the FAQ and variables, this is over 300 KB; shorten them")
        );
    }
    if agent.fallback_text.as_ref().is_some_and(|text| agent.fill(text).len() > MAX_FALLBACK_BYTES) {
        return Err(section.mistake("fallback_text", "is over 4 KB; shorten it"));
    }
    Ok(agent)
}

fn read_variables(
    section: &Section<'_>,
    entries: &BTreeMap<String, Text>,
) -> Result<BTreeMap<String, String>, Mistake> {
    let read = entries.iter().map(|(name, text)| {
        if !variables::is_name(name) {
            return Err(section.mistake(name, "is not a variable's name; use letters, digits and `_`"));
        }
        Ok((name.trim().to_owned(), section.field(name, text)?.trimmed().unwrap_or_default().to_owned()))
    });
    read.collect()
}

/// A text whose placeholders must all be fillable, or one would reach the model or a customer.
fn template(
    section: &Section<'_>,
    name: &str,
    text: &Text,
    variables: &BTreeMap<String, String>,
) -> Result<Option<String>, Mistake> {
    let field = section.field(name, text)?;
    let mut filled_bytes = 0;
    for (_, placeholder) in variables::placeholders(field.trimmed().unwrap_or_default()) {
        let missing = || {
            field
                .mistake(format!("{{{{{placeholder}}}}} has no value; add `{placeholder}` under `variables`"))
        };
        filled_bytes += variables.get(placeholder).ok_or_else(missing)?.len();
    }
    if filled_bytes > MAX_AGENT_BYTES {
        return Err(field.mistake("is over 300 KB once its variables are filled in; shorten them"));
    }
    Ok(field.trimmed().map(Into::into))
}
