//! A deterministic check of one draft reply: a claim of something done needs an applied receipt, and a
//! price or link needs a source.
//!
//! The code holds the grammar; the words are data, in `lexicon/`. Every rule looks at a bounded number of
//! neighbouring words, which keeps the time linear in the length of the draft and its sources.

mod claims;
mod conjugation;
mod lexicon;
mod links;
mod prices;
mod sources;
mod text;

use std::collections::HashSet;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// What a draft may rely on.
pub struct Evidence<'a> {
    /// Effects of the turn's `applied` receipts: "booking", "cancellation", "handoff", "lead", "message",
    /// "memory", "tag" and the others in `lexicon/effects.txt`.
    pub applied: &'a [&'a str],
    /// Texts that may back a price or link: instructions, variables, FAQ, tool results.
    pub sources: &'a [&'a str],
}

/// Something in a draft that the evidence does not back. It displays as one sentence for the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finding {
    /// `effect` is `None` for a bare "Feito", which any applied receipt would back.
    UnbackedClaim {
        quote: String,
        effect: Option<String>,
    },
    UnsourcedPrice {
        quote: String,
    },
    UnsourcedLink {
        quote: String,
    },
    /// A `{{name}}` left in the text.
    UnfilledPlaceholder {
        quote: String,
    },
}

/// Returns each distinct finding: claims, then prices, links and placeholders. Empty means the draft passes.
pub fn check(draft: &str, evidence: &Evidence<'_>) -> Vec<Finding> {
    let draft: String = draft.nfc().collect();
    let sources: Vec<String> = evidence.sources.iter().map(|source| sources::plain_text(source)).collect();
    let terms = text::read(&draft);

    let mut findings = claims::unbacked(&draft, &terms, evidence.applied);
    findings.extend(prices::unsourced(&draft, &terms, &sources));
    findings.extend(links::unsourced(&draft, &sources));
    findings.extend(placeholders(&draft));

    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.to_string()));
    findings
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnbackedClaim { quote, effect: Some(effect) } => {
                write!(f, "The reply says \"{quote}\", but no {effect} change was applied in this turn.")
            }
            Self::UnbackedClaim { quote, effect: None } => {
                write!(f, "The reply says \"{quote}\", but nothing was done in this turn.")
            }
            Self::UnsourcedPrice { quote } => {
                write!(
                    f,
                    "The price \"{quote}\" is in no source, nor a total of sourced prices in the reply."
                )
            }
            Self::UnsourcedLink { quote } => write!(f, "The link \"{quote}\" is in no source."),
            Self::UnfilledPlaceholder { quote } => {
                write!(f, "The placeholder \"{quote}\" was left unfilled.")
            }
        }
    }
}

fn placeholders(draft: &str) -> impl Iterator<Item = Finding> {
    draft.split("{{").skip(1).filter_map(|rest| {
        let (name, _) = rest.split_once("}}")?;
        Some(Finding::UnfilledPlaceholder { quote: ["{{", name, "}}"].concat() })
    })
}
