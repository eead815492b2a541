//! Decides whether one verb, where it stands, states that something was done in this turn.

use super::clauses::Clause;
use super::effects;
use crate::lexicon::Role;
use crate::text::{self, Kind, Term, any};

pub struct Claim<'a> {
    pub terms: &'a [Term],
    /// Parted by `|`; a receipt of any one backs the claim.
    pub effects: &'static str,
}

/// `continues_claim` says that the previous clause of the sentence made a claim.
pub fn claim_at<'a>(clause: &Clause<'a>, at: usize, continues_claim: bool) -> Option<Claim<'a>> {
    let word = &clause.terms[at];
    let class = word.entry.verb_class?;
    let before = text::last(&clause.terms[..at], REACH);
    let rest = text::first(&clause.terms[at + 1..], REACH);
    let after = rest.split(|term| term.is(Role::Relative)).next().unwrap_or(rest);
    let verb = Verb { clause, before, word, after, continues_claim };

    let voice = verb.voice()?;
    if verb.is_withheld(voice) {
        return None;
    }
    let subject = if voice == Voice::Active { &[] } else { before };
    let object = after.iter().take_while(|term| !term.is(Role::Condition));
    let effects = effects::of(class, subject.iter().chain(object).chain(clause.announces))?;
    Some(Claim { terms: &clause.terms[at - before.len()..=at + rest.len()], effects })
}

/// How many terms on each side of a verb can bear on it.
const REACH: usize = 16;
const LONGEST_VERBLESS_SUBJECT: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    /// "Agendei", "I've booked".
    Active,
    /// "Deixei seu horário reservado".
    Resultative,
    /// "Foi agendado".
    Passive,
    /// "Está agendado", "Horário agendado", "Agendamos": forms that also describe how things usually go.
    Timeless,
}

struct Verb<'a> {
    clause: &'a Clause<'a>,
    before: &'a [Term],
    word: &'a Term,
    after: &'a [Term],
    continues_claim: bool,
}

impl Verb<'_> {
    fn voice(&self) -> Option<Voice> {
        let word = self.word;
        let is_participle = word.is(Role::Participle);
        if word.is(Role::FirstPerson)
            || word.is(Role::Infinitive) && self.follows(Role::Managed)
            || (word.is(Role::Past) || is_participle) && self.follows(Role::Speaker)
            || word.is(Role::Past) && self.drops_its_subject()
        {
            Some(Voice::Active)
        } else if word.is(Role::We) {
            self.is_past_plural().then_some(Voice::Timeless)
        } else if word.is(Role::Impersonal) || is_participle && self.follows(Role::Passive) {
            Some(Voice::Passive)
        } else if !is_participle {
            None
        } else if any(self.before, Role::Left) {
            Some(Voice::Resultative)
        } else if self.follows(Role::Stative) {
            self.is_new_state().then_some(Voice::Timeless)
        } else {
            self.is_verbless_claim().then_some(Voice::Timeless)
        }
    }

    /// Whether the clause asks, denies, supposes, recalls or generalises instead of asserting.
    fn is_withheld(&self, voice: Voice) -> bool {
        let clause = self.clause;
        let is_unasserted = clause.is_question
            || clause.is_example
            || [Role::Negation, Role::Condition, Role::Relative].iter().any(|&role| any(self.before, role))
            || self.near(Role::Elsewhere)
            || self.after.first().is_some_and(|term| term.is(Role::Negation) && term.is(Role::Determiner));
        let is_supposed = clause.is_conditional && !self.continues_claim || any(self.before, Role::Modal);
        is_unasserted
            || match voice {
                // "The link I sent" mentions a deed without announcing it.
                Voice::Active | Voice::Resultative => {
                    self.word.is(Role::Past)
                        && self.before.first().is_some_and(|term| term.is(Role::Determiner))
                }
                Voice::Passive => is_supposed || self.is_about_something_else(),
                Voice::Timeless => {
                    is_supposed
                        || self.is_about_something_else()
                        || self.near(Role::Habit)
                        || any(self.after, Role::Condition)
                }
            }
    }

    /// "A clínica foi registrada em 2010": nothing ties the subject to this conversation.
    fn is_about_something_else(&self) -> bool {
        any(text::first(self.before, 2), Role::Own) && !names(self.before, "staff")
            || !(self.has_known_subject()
                || self.near(Role::Addressee)
                || self.names_a_time()
                || self.clause.has_cue
                || self.continues_claim)
    }

    fn follows(&self, role: Role) -> bool {
        text::follows(self.before, role, Role::Filler)
    }

    fn near(&self, role: Role) -> bool {
        any(self.before, role) || any(self.after, role)
    }

    fn has_no_subject(&self) -> bool {
        text::all(self.before, &[Role::Filler, Role::Stative, Role::Passive, Role::Cue])
    }

    fn has_known_subject(&self) -> bool {
        self.has_no_subject() || self.before.iter().any(|term| term.entry.topic.is_some())
    }

    /// One short noun phrase. An article further in betrays a verb: "informe o e-mail cadastrado".
    fn has_plain_subject(&self) -> bool {
        let opens_phrase = |term: &Term| term.is(Role::Determiner) || term.is(Role::Addressee);
        self.before.len() <= LONGEST_VERBLESS_SUBJECT
            && !self.before.iter().skip_while(|term| opens_phrase(term)).any(opens_phrase)
    }

    fn names_a_time(&self) -> bool {
        names(self.after, "time")
    }

    /// "Booked you in", "and messaged them".
    fn drops_its_subject(&self) -> bool {
        let has_object =
            self.after.first().is_some_and(|term| term.is(Role::Determiner) || term.is(Role::Addressee));
        text::all(self.before, &[Role::Filler])
            && !any(self.after, Role::Describes)
            && (self.continues_claim || has_object && (self.clause.opens_sentence || self.clause.has_cue))
    }

    /// "Já enviamos o boleto" reports; "Enviamos para todo o Brasil" describes.
    fn is_past_plural(&self) -> bool {
        let is_personal = text::first(self.after, 2).iter().any(|term| term.is(Role::Addressee));
        let changes_a_booking = matches!(self.word.entry.verb_class, Some("book" | "cancel"));
        let is_dated = self.names_a_time() || self.word.entry.verb_class == Some("cancel");
        any(self.before, Role::Already) && self.near(Role::Addressee)
            || is_personal && (self.clause.has_cue || changes_a_booking && is_dated)
    }

    /// "Seu horário está reservado" reports; "Esse horário já está reservado" describes.
    fn is_new_state(&self) -> bool {
        let is_particular = self.near(Role::Addressee)
            || self.near(Role::Now)
            || self.names_a_time() && self.has_claim_tail();
        let is_standing = any(self.before, Role::Already) || any(self.before, Role::Stays);
        self.clause.has_cue
            || self.continues_claim
            || is_particular && !is_standing
            || self.has_no_subject() && self.has_claim_tail()
    }

    fn has_claim_tail(&self) -> bool {
        self.after.first().is_none_or(|term| {
            term.is(Role::Tail)
                || term.is(Role::Cue)
                || term.kind == Kind::Digits
                || term.entry.topic == Some("time")
        })
    }

    /// "Pedido confirmado ✅" reports; "Pedidos confirmados até 12h saem hoje" describes.
    fn is_verbless_claim(&self) -> bool {
        let clause = self.clause;
        let has_other_verb =
            [Role::Describes, Role::Stative, Role::Passive, Role::Speaker].iter().any(|&role| {
                any(self.before, role) || self.after.iter().any(|term| term.is(role) && !term.is(Role::Tail))
            });
        if has_other_verb
            || any(self.after, Role::Modal)
            || clause.follows_description && !self.continues_claim
            || !(self.has_no_subject() || self.has_plain_subject())
            || !self.has_claim_tail()
            || self.before.is_empty() && self.after.is_empty() && self.word.is(Role::Acknowledges)
        {
            return false;
        }
        let is_particular = self.names_a_time() && !self.word.is(Role::Plural) || self.near(Role::Addressee);
        let names_recipient = names(self.after, "staff");
        clause.has_cue
            || self.continues_claim
            || is_particular
            || self.after.is_empty()
            || (clause.is_exclaimed || names_recipient) && !self.word.is(Role::Plural)
    }
}

fn names(terms: &[Term], topic: &str) -> bool {
    terms.iter().any(|term| term.entry.topic == Some(topic))
}
