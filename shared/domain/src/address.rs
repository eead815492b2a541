//! How a person is reached, and how they are recognised.

use serde::{Deserialize, Serialize};

use crate::text::digest;

/// Where replies go, as the provider wrote it. It is never normalised: no rule predicts which form
/// of a number an account is registered under.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address(pub String);

/// One of the names under which a contact appears. Aliases serve matching only.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alias {
    Phone(Phone),
    /// WhatsApp's opaque id. Its digits are not a phone number.
    Lid(String),
    /// Meta's business-scoped user id.
    MetaUser(String),
    Group(String),
    Simulated(String),
}

/// A digest of an alias, for keys and queue groups, where a phone number should not show.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AliasKey(pub String);

/// A number in the one form that all its spellings share.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Phone(String);

/// The other side of a chat, or a member of a group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub address: Address,
    /// Sorted, so a phone comes first.
    pub aliases: Vec<Alias>,
    pub name: Option<String>,
}

impl Phone {
    /// Reads digits that start with the country code.
    pub fn parse(digits: &str) -> Option<Self> {
        let digits = digits.strip_prefix('+').unwrap_or(digits);
        if !(7..=15).contains(&digits.len()) || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return None;
        }
        Some(Self(match digits.as_bytes() {
            // A Brazilian mobile registered before the ninth digit. Landlines start with 2 to 5.
            [b'5', b'5', _, _, b'6'..=b'9', ..] if digits.len() == 12 => {
                format!("{}9{}", &digits[..4], &digits[4..])
            }
            // Mexico and Argentina appear with and without a mobile prefix.
            [b'5', b'2', b'1', ..] | [b'5', b'4', b'9', ..] if digits.len() == 13 => {
                format!("{}{}", &digits[..2], &digits[3..])
            }
            _ => digits.to_owned(),
        }))
    }

    pub fn digits(&self) -> &str {
        &self.0
    }
}

impl Party {
    /// `None` without an alias, as such a party could never be recognised again.
    pub fn new(
        address: Address,
        aliases: impl IntoIterator<Item = Alias>,
        name: Option<String>,
    ) -> Option<Self> {
        let mut aliases: Vec<_> = aliases.into_iter().collect();
        aliases.sort();
        aliases.dedup();
        (!aliases.is_empty()).then_some(Self { address, aliases, name })
    }

    pub fn is_group(&self) -> bool {
        matches!(self.aliases.first(), Some(Alias::Group(_)))
    }
}

impl Alias {
    pub fn key(&self) -> AliasKey {
        let (kind, value) = match self {
            Self::Phone(Phone(digits)) => ("phone", digits),
            Self::Lid(id) => ("lid", id),
            Self::MetaUser(id) => ("meta", id),
            Self::Group(id) => ("group", id),
            Self::Simulated(id) => ("simulated", id),
        };
        AliasKey(digest(&[kind, value]))
    }
}

#[cfg(test)]
mod tests {
    use super::Phone;

    #[test]
    fn spellings_of_one_number_match() {
        for (a, b) in [
            ("553185550202", "5531985550202"),
            ("555599990000", "+5555999990000"),
            ("5215512345678", "525512345678"),
            ("5491123456789", "541123456789"),
        ] {
            assert_eq!(Phone::parse(a).unwrap(), Phone::parse(b).unwrap());
        }
    }

    #[test]
    fn a_landline_is_not_the_mobile_with_the_same_digits() {
        assert_ne!(Phone::parse("551133334444").unwrap(), Phone::parse("5511933334444").unwrap());
    }

    #[test]
    fn other_text_is_no_phone() {
        for text in ["", "123", "BR.2338059058955078", "120363400000000301", "５５１１９"] {
            assert_eq!(Phone::parse(text), None);
        }
    }
}
