//! Splits a reply into clauses, leaving out what is quoted, and notes how each sits in its sentence.

use crate::lexicon::Role;
use crate::text::{self, Kind, Term};

#[derive(Clone, Copy, Default)]
pub struct Clause<'a> {
    pub terms: &'a [Term],
    pub opens_sentence: bool,
    pub is_question: bool,
    /// An earlier clause of the sentence sets a condition or describes a habit.
    pub is_conditional: bool,
    /// The sentence has announced a sample text.
    pub is_example: bool,
    /// An earlier clause has a verb that this one may share: "é separado e enviado".
    pub follows_description: bool,
    /// The sentence signals completion, or follows a lone "Pronto!".
    pub has_cue: bool,
    pub is_exclaimed: bool,
    /// The first term after a closing colon: "Confirmado: sábado às 10h".
    pub announces: Option<&'a Term>,
}

pub fn split(terms: &[Term]) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let mut quotes = Quotes::default();
    let mut after_cue = false;
    let (mut opens_line, mut in_example) = (true, false);
    for sentence in text::sentences(terms) {
        // An example that ends in a colon runs on through the list under it.
        in_example &= !(opens_line && sentence[0].kind == Kind::Word);
        opens_line = sentence.last().is_some_and(|end| end.text == "\n");
        let has_cue = text::any(sentence, Role::Cue);
        let asks = sentence.last().is_some_and(|end| end.text == "?");
        let first_clause = clauses.len();
        let mut next = Clause {
            opens_sentence: true,
            has_cue: has_cue || after_cue,
            is_example: in_example,
            ..Clause::default()
        };
        let mut pieces = sentence.split_inclusive(is_boundary).peekable();
        while let Some(piece) = pieces.next() {
            let boundary = piece.last().filter(|term| is_boundary(term));
            let terms = &piece[..piece.len() - usize::from(boundary.is_some())];
            let mark = boundary.map_or("", |term| term.text.as_str());
            if !terms.is_empty() && !quotes.is_open {
                let is_question = next.is_question || asks && text::any(terms, Role::Interrogative);
                let announces = pieces.peek().and_then(|piece| piece.first()).filter(|_| mark == ":");
                clauses.push(Clause { terms, is_question, announces, is_exclaimed: mark == "!", ..next });
                next.opens_sentence = false;
                next.is_conditional |= sets_condition(terms);
                next.is_example |= text::any(terms, Role::Example);
                next.follows_description |=
                    text::any(terms, Role::Describes) || text::any(terms, Role::Modal);
            }
            next.is_question |= mark == "¿";
            next.follows_description &= !boundary.is_some_and(|term| term.is(Role::Breaks));
            quotes.read(mark, terms.is_empty() && next.opens_sentence);
        }
        // "Agendei para terça, tudo bem?" asks only with its last clause.
        if let Some(clause) = clauses[first_clause..].last_mut() {
            clause.is_question |= asks;
        }
        in_example |= next.is_example && matches!(sentence, [.., colon, _] if colon.text == ":");
        after_cue = has_cue && sentence.len() <= 4;
    }
    clauses
}

#[derive(Default)]
struct Quotes {
    is_open: bool,
}

impl Quotes {
    /// The end of a line closes any quotation, so a stray mark cannot hide the rest of a reply.
    fn read(&mut self, mark: &str, opens_sentence: bool) {
        match mark {
            "\"" => self.is_open = !self.is_open,
            "“" | "«" | "‘" => self.is_open = true,
            ">" if opens_sentence => self.is_open = true,
            "”" | "»" | "’" | "\n" => self.is_open = false,
            _ => {}
        }
    }
}

fn sets_condition(terms: &[Term]) -> bool {
    text::any(terms, Role::Condition)
        || text::any(terms, Role::Habit)
        || text::any(text::first(terms, 1), Role::Premise) && text::any(terms, Role::Participle)
}

fn is_boundary(term: &Term) -> bool {
    let is_inside_clause = term.kind == Kind::Mark && "/%$€#@º°+".contains(&term.text);
    term.is_mark() && !is_inside_clause || term.is(Role::Joins) || term.is(Role::Breaks)
}
