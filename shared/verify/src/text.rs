//! Reads a text into terms: words, phrases, numbers and marks, each with its entry in the lexicon.

use std::cmp::Reverse;
use std::ops::Range;

use crate::lexicon::{Entry, LEXICONS, Lexicon, Role};
use crate::links;

pub struct Term {
    /// In lower case.
    pub text: String,
    pub span: Range<usize>,
    pub kind: Kind,
    pub entry: Entry,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Digits,
    Link,
    Mark,
    SentenceEnd,
}

/// Each sentence is read in its own language, because "no" denies in Spanish and not in Portuguese.
pub fn read(text: &str) -> Vec<Term> {
    let tokens = tokens(text);
    let overall = votes(&tokens);
    let mut terms = Vec::with_capacity(tokens.len());
    for sentence in sentences(&tokens) {
        let own = votes(sentence);
        let best = (0..LEXICONS.len()).min_by_key(|&i| Reverse((own[i], overall[i]))).unwrap_or(0);
        let mut rest = sentence;
        while !rest.is_empty() {
            let (term, length) = longest_phrase(&LEXICONS[best], rest);
            terms.push(term);
            rest = &rest[length..];
        }
    }
    terms
}

pub fn sentences(terms: &[Term]) -> impl Iterator<Item = &[Term]> {
    terms.split_inclusive(|term| term.kind == Kind::SentenceEnd)
}

/// The stretch of `text` that `terms` were read from.
pub fn quote(text: &str, terms: &[Term]) -> String {
    terms
        .first()
        .zip(terms.last())
        .map_or("", |(first, last)| &text[first.span.start..last.span.end])
        .to_owned()
}

pub fn any(terms: &[Term], role: Role) -> bool {
    terms.iter().any(|term| term.is(role))
}

/// Whether every term has one of `roles`.
pub fn all(terms: &[Term], roles: &[Role]) -> bool {
    terms.iter().all(|term| roles.iter().any(|&role| term.is(role)))
}

/// Whether `before` ends in a term with `role`, disregarding terms that may stand `between`.
pub fn follows(before: &[Term], role: Role, between: Role) -> bool {
    before.iter().rfind(|term| term.is(role) || !term.is(between)).is_some_and(|term| term.is(role))
}

/// The last `count` items, or all if there are fewer.
pub fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

/// The first `count` items, or all if there are fewer.
pub fn first<T>(items: &[T], count: usize) -> &[T] {
    &items[..count.min(items.len())]
}

impl Term {
    pub fn is(&self, role: Role) -> bool {
        self.entry.is(role)
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.kind, Kind::Mark | Kind::SentenceEnd)
    }
}

const ABBREVIATIONS: [&str; 10] = ["dr", "dra", "sr", "sra", "prof", "av", "r", "tel", "mr", "mrs"];

fn votes(tokens: &[Term]) -> [usize; 3] {
    LEXICONS
        .each_ref()
        .map(|lexicon| tokens.iter().filter(|token| lexicon.get(&token.text).is_known()).count())
}

fn longest_phrase(lexicon: &Lexicon, tokens: &[Term]) -> (Term, usize) {
    let head = &tokens[0];
    let entry = lexicon.get(&head.text);
    let mut best = (Term { text: head.text.clone(), span: head.span.clone(), kind: head.kind, entry }, 1);
    let mut phrase = head.text.clone();
    for (index, token) in tokens.iter().enumerate().skip(1).take(entry.longest_tail) {
        phrase.extend([" ", &token.text]);
        let entry = lexicon.get(&phrase);
        if entry.is_known() {
            let span = head.span.start..token.span.end;
            best = (Term { text: phrase.clone(), span, kind: Kind::Word, entry }, index + 1);
        }
    }
    best
}

fn tokens(text: &str) -> Vec<Term> {
    let mut links = links::find(text).into_iter().peekable();
    let mut tokens: Vec<Term> = Vec::new();
    let mut start = 0;
    while let Some(c) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = if let Some(link) = links.next_if(|link| link.start <= start) {
            (Some(Kind::Link), link.end.saturating_sub(start))
        } else if c.is_ascii_digit() {
            (Some(Kind::Digits), run(rest, |c| c.is_ascii_digit(), ".,"))
        } else if c.is_alphabetic() {
            let length = run(rest, char::is_alphabetic, "-'’");
            (Some(Kind::Word), length + usize::from(rest[length..].starts_with('$')))
        } else {
            (mark(c, &rest[c.len_utf8()..], tokens.last()), c.len_utf8())
        };
        if let Some(kind) = kind {
            let text = rest[..length].to_lowercase().replace('’', "'");
            tokens.push(Term { text, span: start..start + length, kind, entry: Entry::default() });
        }
        start += length;
    }
    tokens
}

/// The length of a run of members, which a single joiner may link: "e-mail", "1.200,00".
fn run(text: &str, is_member: fn(char) -> bool, joiners: &str) -> usize {
    let continues = |at: usize, c: char| {
        is_member(c) || joiners.contains(c) && text[at + c.len_utf8()..].starts_with(is_member)
    };
    text.char_indices().find(|&(at, c)| !continues(at, c)).map_or(text.len(), |(at, _)| at)
}

/// `None` for spaces, emphasis and whatever else carries no meaning.
fn mark(c: char, following: &str, previous: Option<&Term>) -> Option<Kind> {
    match c {
        '.' if previous.is_some_and(|term| ABBREVIATIONS.contains(&term.text.as_str())) => None,
        '.' if following.starts_with(char::is_lowercase) => None,
        // The colon of 7:30 ends no clause.
        ':' if previous.is_some_and(|term| term.kind == Kind::Digits)
            && following.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            None
        }
        '.' | '!' | '?' | '\n' => Some(Kind::SentenceEnd),
        '*' | '_' | '~' | '`' | '\u{200b}'..='\u{200d}' | '\u{fe0f}' => None,
        _ if c.is_whitespace() => None,
        _ => Some(Kind::Mark),
    }
}
