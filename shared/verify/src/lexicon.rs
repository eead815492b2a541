//! Loads the word lists in `lexicon/`, once, on first use. `lexicon/README.md` describes their format.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::conjugation;

/// In order of preference when a text could be in several.
pub static LEXICONS: LazyLock<[Lexicon; 3]> = LazyLock::new(|| {
    [
        Lexicon::load(Language::Portuguese, include_str!("../lexicon/pt.txt")),
        Lexicon::load(Language::English, include_str!("../lexicon/en.txt")),
        Lexicon::load(Language::Spanish, include_str!("../lexicon/es.txt")),
    ]
});

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Portuguese,
    English,
    Spanish,
}

pub struct Lexicon {
    entries: HashMap<String, Entry>,
}

/// All that is known of a word or phrase.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    roles: u64,
    /// A class in `lexicon/effects.txt`.
    pub verb_class: Option<&'static str>,
    /// What a noun is about, such as "staff" or "order".
    pub topic: Option<&'static str>,
    /// The value of a number word.
    pub value: Option<u64>,
    /// How many words follow this one in the longest phrase that it starts.
    pub longest_tail: usize,
}

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident,)*) => {
        /// What a word does. A heading in the lexicon names one of these.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Role { $($(#[$doc])* $role,)* }

        const ROLE_NAMES: &[(&str, Role)] = &[$((stringify!($role), Role::$role),)*];
    };
}

roles! {
    Infinitive,
    /// "agendei": the ending names the speaker.
    FirstPerson,
    /// "agendamos", which is both past and present.
    We,
    /// "booked", which needs a subject.
    Past,
    /// "se canceló".
    Impersonal,
    Participle,
    Plural,
    /// Makes the next verb the speaker's own deed: "I've", "hemos".
    Speaker,
    /// The same, for an infinitive: "acabei de".
    Managed,
    /// The same, for a later participle: "deixei".
    Left,
    Passive,
    Stative,
    /// A stative that mostly states a policy: "fica reservada por 24h".
    Stays,
    Now,
    /// Can stand between an auxiliary and its verb.
    Filler,
    Already,
    /// Points at the listener: "seu", "você".
    Addressee,
    /// Points at the business: "nosso".
    Own,
    Determiner,
    /// Can follow the participle of a verbless claim.
    Tail,
    /// Shows that a clause is a description rather than a verbless claim.
    Describes,
    /// Signals completion: "pronto", "✅".
    Cue,
    /// A claim by itself: "feito".
    Done,
    /// A claim only when nothing else is said: "pronto".
    Ready,
    /// An acknowledgement when it stands alone: "anotado".
    Acknowledges,
    Negation,
    Modal,
    Condition,
    /// Sets a condition when it opens a clause with a participle: "com o pagamento confirmado".
    Premise,
    /// Opens a clause that is mentioned rather than asserted: "que".
    Relative,
    Interrogative,
    /// Points away from a change made in this turn: "ontem", "rascunho".
    Elsewhere,
    Habit,
    Example,
    /// Starts a clause that leans on the previous one.
    Joins,
    /// Starts an independent clause.
    Breaks,
    /// Has no part in any rule: it tells the language, or hides the words of an idiom.
    Plain,
    CurrencyBefore,
    CurrencyAfter,
    Cents,
    /// "mil", "hundred".
    Scale,
    And,
    /// A bare number after this is a price: "custa".
    Costs,
    /// The same, if the number shows cents: "fica".
    MayCost,
    /// Can stand between a price word and its amount.
    BeforePrice,
    /// Can follow a bare price: "cada".
    AfterPrice,
    Unit,
    /// The next number is a time, a position or a limit: "às", "dia".
    Locates,
    /// Numbers near this are not prices: "telefone", "rua".
    Label,
    /// Opens a range whose currency comes last: "entre 40 e 60 reais".
    Between,
    Total,
    /// The amount after this is the customer's own: "troco para".
    Tendered,
}

impl Entry {
    pub fn is(&self, role: Role) -> bool {
        self.roles & (1 << role as u64) != 0
    }

    pub fn is_known(&self) -> bool {
        self.roles != 0 || self.topic.is_some() || self.value.is_some()
    }

    fn add(&mut self, role: Role) {
        self.roles |= 1 << role as u64;
    }
}

impl Lexicon {
    pub fn get(&self, phrase: &str) -> Entry {
        self.entries.get(phrase).copied().unwrap_or_default()
    }

    fn load(language: Language, words: &'static str) -> Self {
        let mut lexicon = Self { entries: HashMap::with_capacity(2048) };
        for (heading, items) in sections(include_str!("../lexicon/common.txt")).chain(sections(words)) {
            let (kind, name) = heading.split_once(' ').unwrap_or((heading, ""));
            for item in items.split_whitespace() {
                lexicon.add(language, kind, name, item.replace('_', " "));
            }
        }
        lexicon
    }

    fn add(&mut self, language: Language, kind: &str, name: &'static str, item: String) {
        match kind {
            "verb" | "active" => {
                for (form, role) in conjugation::forms(language, &item) {
                    if kind == "verb" || role != Role::Participle {
                        let entry = self.entry(form);
                        entry.add(role);
                        entry.verb_class = Some(name);
                    }
                }
            }
            "noun" => self.entry(item).topic = Some(name),
            "number" => {
                let (word, value) = item.split_once('=').expect("a number is written word=value");
                self.entry(word.to_owned()).value = value.parse().ok();
            }
            _ => {
                let (_, role) =
                    ROLE_NAMES.iter().find(|(name, _)| *name == kind).expect("a heading names a role");
                self.entry(item).add(*role);
            }
        }
    }

    fn entry(&mut self, phrase: String) -> &mut Entry {
        if let Some((first, tail)) = phrase.split_once(' ') {
            let first = self.entries.entry(first.to_owned()).or_default();
            first.longest_tail = first.longest_tail.max(tail.split(' ').count());
        }
        self.entries.entry(phrase).or_default()
    }
}

/// Each `[heading]` of a data file, with the text under it.
pub fn sections(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    file.split('[').filter_map(|section| section.split_once(']'))
}
