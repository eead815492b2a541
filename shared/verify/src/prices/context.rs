//! Tells from its neighbours what an amount is: a price, a quantity, or an hour, weight or phone number.

use super::amounts::Amount;
use crate::lexicon::Role;
use crate::text::{self, Kind, Term, any};

impl Amount<'_> {
    /// Strict, for a draft: only what a reader would surely take as a price.
    pub fn stated_price(&self) -> Option<u64> {
        let follows = |role| text::follows(self.before, role, Role::BeforePrice);
        let is_bare_price = self.stands_alone()
            && (follows(Role::Costs) || self.shows_cents && follows(Role::MayCost) && !self.is_labelled(4));
        let opens_range = follows(Role::Between)
            && matches!(self.after, [to, end, currency, ..]
                if to.is(Role::AfterPrice) && end.kind == Kind::Digits && currency.is(Role::CurrencyAfter));
        (self.has_currency && !follows(Role::Tendered) || is_bare_price || opens_range).then_some(self.cents)
    }

    /// Lenient, for a source: also a value in a list, such as `bolo: 42`, unless it is something else.
    pub fn sourced_price(&self) -> Option<u64> {
        if self.has_currency || self.stated_price().is_some() {
            return Some(self.cents);
        }
        if !self.stands_alone() || self.is_labelled(if self.shows_cents { 2 } else { 6 }) {
            return None;
        }
        if any(text::last(self.before, 2), Role::Cents) {
            return Some(self.cents / 100);
        }
        let is_listed = match self.before {
            [] => true,
            [.., previous] if previous.is(Role::Locates) => false,
            [.., number, mark] if number.kind == Kind::Digits && mark.text == "-" => false,
            // "Combo de 2 por 25".
            [.., previous] if previous.kind == Kind::Word => !matches!(self.after, [word, number, ..]
                    if word.kind == Kind::Word && number.kind == Kind::Digits),
            [.., previous] => ![",", "(", ")", "#", "+"].contains(&previous.text.as_str()),
        };
        let is_short = self.terms[0].text.len() <= 6;
        let is_hour = self.before.last().is_some_and(|term| term.is(Role::Locates)) && self.cents < 2400;
        (self.shows_cents && !is_hour || is_listed && is_short).then_some(self.cents)
    }

    /// How many of something, in hundredths: "dois bolos", "3x", "1,5 kg".
    pub fn quantity(&self) -> Option<u64> {
        let counts_something = match self.after.first() {
            Some(next) if next.kind == Kind::Word => !next.is(Role::Locates),
            Some(next) if next.text == "×" => true,
            _ => self.terms[0].kind == Kind::Word || self.before.last().is_some_and(|term| term.text == "x"),
        };
        let is_located = self.before.last().is_some_and(|term| term.is(Role::Locates));
        (counts_something && !is_located && !self.is_part_of_code() && self.cents > 0).then_some(self.cents)
    }

    pub fn is_called_a_total(&self) -> bool {
        any(self.before, Role::Total) || any(text::first(self.after, 3), Role::Total)
    }

    /// In digits, and counting or measuring nothing.
    fn stands_alone(&self) -> bool {
        let is_free = match self.after {
            [] => true,
            [next, ..] if next.is(Role::Unit) || next.kind == Kind::Digits => false,
            _ if self.shows_cents => true,
            [dash, number, ..] if dash.text == "-" && number.kind == Kind::Digits => false,
            [next, ..] => next.is_mark() || next.is(Role::AfterPrice),
        };
        self.terms[0].kind == Kind::Digits && is_free && !self.is_part_of_code()
    }

    /// Joined to more digits, as in 18:30, 12/05 or 99999-1234, or to a letter before it, as in 8h30.
    fn is_part_of_code(&self) -> bool {
        let span = &self.terms[0].span;
        let joins = |mark: &Term, other: &Term| {
            ["/", "-"].contains(&mark.text.as_str())
                && other.kind == Kind::Digits
                && (other.span.end + 1 == span.start || span.end + 1 == other.span.start)
        };
        let is_suffix =
            |term: &Term| term.kind == Kind::Digits || term.kind == Kind::Word && term.span.end == span.start;
        !self.shows_cents
            && (matches!(self.before, [.., other, mark] if joins(mark, other))
                || matches!(self.after, [mark, other, ..] if joins(mark, other))
                || self.before.last().is_some_and(is_suffix))
    }

    fn is_labelled(&self, reach: usize) -> bool {
        let before = text::last(self.before, reach);
        let ends_label = |term: &Term| term.is(Role::Costs) || term.is(Role::Cents) || term.text == ";";
        let key = before.rsplit(ends_label).next().unwrap_or(before);
        // In "Aula de 1 hora: 90" the word measures the number before it.
        let measures = |at: usize| at > 0 && key[at].is(Role::Unit) && key[at - 1].kind == Kind::Digits;
        (0..key.len()).any(|at| key[at].is(Role::Label) && !measures(at))
    }
}
