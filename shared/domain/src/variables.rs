//! `{{name}}` placeholders in what a business writes for its agents.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

/// Replaces known placeholders in one pass, so a value is never expanded in its turn.
pub fn fill<'a>(template: &'a str, values: &BTreeMap<String, String>) -> Cow<'a, str> {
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
