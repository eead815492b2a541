//! `{{name}}` placeholders in what a business writes for its agents.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Values = BTreeMap<String, String>;

/// A tenant's variables beyond each agent's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Variables {
    /// Every agent has these, unless it has its own of the same name.
    pub shared: Values,
    /// Named sets of values. The one in force overrides both shared values and agents' own.
    pub sets: BTreeMap<String, Values>,
    /// Which set is in force from when.
    #[schemars(length(max = 50))]
    pub switches: Vec<Switch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Switch {
    pub at: Timestamp,
    /// Null goes back to no set.
    pub set: Option<String>,
}

impl Variables {
    /// Read from the clock, so a switch needs no job and is never late.
    pub fn active_set(&self, now: Timestamp) -> Option<&str> {
        self.switches.iter().filter(|switch| switch.at <= now).max_by_key(|switch| switch.at)?.set.as_deref()
    }

    pub fn in_force(&self, own: &Values, now: Timestamp) -> Values {
        let set = self.active_set(now).and_then(|name| self.sets.get(name));
        let layers = [Some(&self.shared), Some(own), set].into_iter().flatten().flatten();
        layers.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

/// Replaces known placeholders in one pass, so a value is never expanded in its turn.
pub fn fill<'a>(template: &'a str, values: &Values) -> Cow<'a, str> {
    let (mut filled, mut copied) = (String::new(), 0);
    for (span, name) in placeholders(template) {
        if let Some(value) = values.get(name) {
            filled.push_str(&template[copied..span.start]);
            filled.push_str(value);
            copied = span.end;
        }
    }
    if copied == 0 { template.into() } else { (filled + &template[copied..]).into() }
}

/// Each placeholder's place and name.
pub fn placeholders(template: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut searched = 0;
    template.match_indices("}}").filter_map(move |(close, _)| {
        let from = std::mem::replace(&mut searched, close + 2);
        let open = from + template[from..close].rfind("{{")?;
        let name = template[open + 2..close].trim();
        is_name(name).then_some((open..close + 2, name))
    })
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_known_names_once() {
        let values = [("preço", "R$ 42"), ("loop", "{{preço}}")].map(|(k, v)| (k.into(), v.into())).into();
        for (template, filled) in [
            ("Custa {{preço}}, {{ preço }}.", "Custa R$ 42, R$ 42."),
            ("{{loop}}", "{{preço}}"),
            ("{{outro}} {{preço}}", "{{outro}} R$ 42"),
            (r#"{"a":{"b":1}} {{{preço}}}"#, r#"{"a":{"b":1}} {R$ 42}"#),
            ("}} {{ {{", "}} {{ {{"),
        ] {
            assert_eq!(fill(template, &values), filled);
        }
    }
}
