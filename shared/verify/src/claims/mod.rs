//! Finds statements that something was done, and compares them with the applied effects.

mod clauses;
mod effects;
mod grammar;

use crate::Finding;
use crate::lexicon::Role;
use crate::text::{self, Term};
use clauses::Clause;

pub fn unbacked(draft: &str, terms: &[Term], applied: &[&str]) -> Vec<Finding> {
    let clauses = clauses::split(terms);
    let mut findings = Vec::new();
    let mut after_claim = false;
    for clause in &clauses {
        let continues_claim = after_claim && !clause.opens_sentence;
        after_claim = false;
        for at in 0..clause.terms.len() {
            let Some(claim) = grammar::claim_at(clause, at, continues_claim) else { continue };
            after_claim = true;
            if !claim.effects.split('|').any(|effect| applied.contains(&effect)) {
                let effect = claim.effects.split('|').next().map(str::to_owned);
                findings.push(Finding::UnbackedClaim { quote: text::quote(draft, claim.terms), effect });
            }
        }
    }
    // Next to a claim that names its effect, a bare "Feito" tells the model nothing more.
    if findings.is_empty() && applied.is_empty() {
        let bare = clauses.iter().find(|clause| is_bare_claim(clause, clauses.len() == 1));
        findings.extend(
            bare.map(|clause| Finding::UnbackedClaim {
                quote: text::quote(draft, clause.terms),
                effect: None,
            }),
        );
    }
    findings
}

fn is_bare_claim(clause: &Clause<'_>, is_whole_reply: bool) -> bool {
    let Some((word, before)) = clause.terms.split_last() else { return false };
    let says_done = word.is(Role::Done) || word.is(Role::Ready) && is_whole_reply;
    says_done
        && !(clause.is_question || clause.is_conditional || clause.is_example || clause.follows_description)
        && text::all(before, &[Role::Filler, Role::Stative, Role::Passive])
}
