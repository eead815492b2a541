//! Derives the forms of a verb that can state something done, so the lexicon lists each verb once.

use crate::lexicon::{Language, Role};

/// `entry` is an infinitive, or `infinitive/past/participle` where the rules do not give those. Words after
/// the first, as in "sign you up", stay as they are.
pub fn forms(language: Language, entry: &str) -> Vec<(String, Role)> {
    let (verb, particle) = entry.split_at(entry.find(' ').unwrap_or(entry.len()));
    let mut given = verb.split('/');
    let infinitive = given.next().unwrap_or(verb);
    let (past, participle) = (given.next().filter(|past| !past.is_empty()), given.next());
    let mut forms = match language {
        Language::English => english(infinitive, past, participle),
        Language::Portuguese | Language::Spanish => romance(language, infinitive, past, participle),
    };
    forms.push((infinitive.to_owned(), Role::Infinitive));
    forms.iter_mut().for_each(|(form, _)| form.push_str(particle));
    forms
}

fn english(infinitive: &str, past: Option<&str>, participle: Option<&str>) -> Vec<(String, Role)> {
    let past = past.map_or_else(|| format!("{}ed", infinitive.trim_end_matches('e')), str::to_owned);
    let participle = participle.unwrap_or(&past).to_owned();
    vec![(past, Role::Past), (participle, Role::Participle)]
}

fn romance(
    language: Language,
    infinitive: &str,
    past: Option<&str>,
    participle: Option<&str>,
) -> Vec<(String, Role)> {
    let (stem, ending) = infinitive.split_at(infinitive.floor_char_boundary(infinitive.len() - 2));
    let spanish = language == Language::Spanish;
    let (regular_past, vowel, impersonal) = match (ending, spanish) {
        ("ar", false) => (before_e(stem, "ç") + "ei", "a", ""),
        ("ar", true) => (before_e(stem, "z") + "é", "a", "ó"),
        (_, false) => (format!("{stem}i"), "i", ""),
        (_, true) => (format!("{stem}í"), "i", "ió"),
    };
    let participle = participle.map_or_else(|| format!("{stem}{vowel}do"), str::to_owned);
    let (participle, genders) = match participle.strip_suffix('o') {
        Some(stem) => (stem, &["o", "a"][..]),
        None => (participle.as_str(), &[""][..]),
    };
    let mut forms = vec![
        (past.map_or(regular_past, str::to_owned), Role::FirstPerson),
        (format!("{}mos", infinitive.trim_end_matches('r')), Role::We),
    ];
    for gender in genders {
        forms.push((format!("{participle}{gender}"), Role::Participle));
        forms.push((format!("{participle}{gender}s"), Role::Participle));
        forms.push((format!("{participle}{gender}s"), Role::Plural));
    }
    if spanish {
        forms.push((format!("se {stem}{impersonal}"), Role::Impersonal));
    }
    forms
}

/// The spelling that keeps a stem's sound before an "e": marcar, marquei.
fn before_e(stem: &str, soft_c: &str) -> String {
    [("c", "qu"), ("g", "gu"), (soft_c, "c")]
        .iter()
        .find_map(|(from, to)| Some(format!("{}{to}", stem.strip_suffix(from)?)))
        .unwrap_or_else(|| stem.to_owned())
}
