//! Tells which effect a verb claims, from its class and the nouns around it.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::lexicon;
use crate::text::Term;

/// The effects, parted by `|`, of which any one backs the claim. The first noun with a rule decides.
pub fn of<'a>(class: &'static str, nouns: impl Iterator<Item = &'a Term> + Clone) -> Option<&'static str> {
    let rule = |topic| RULES.get(&(class, topic)).copied();
    let mut topics = nouns.filter_map(|noun| noun.entry.topic);
    // Whatever was passed on, passing it to staff is a handoff.
    let to_staff = rule("to-staff").filter(|_| topics.clone().any(|topic| topic == "staff"));
    to_staff.or_else(|| topics.find_map(rule)).or_else(|| rule("*")).filter(|effects| *effects != "-")
}

static RULES: LazyLock<HashMap<(&str, &str), &str>> = LazyLock::new(|| {
    let mut rules = HashMap::new();
    for (classes, lines) in lexicon::sections(include_str!("../../lexicon/effects.txt")) {
        for (topic, effects) in lines.split_whitespace().filter_map(|rule| rule.split_once('=')) {
            rules.extend(classes.split(' ').map(|class| ((class, topic), effects)));
        }
    }
    rules
});
