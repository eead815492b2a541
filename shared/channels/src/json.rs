//! Lenient reading of providers' JSON, where any field may be missing, null, empty or of another type.

use domain::{ids::ProviderId, text::clip};
use jiff::Timestamp;
use serde_json::Value;

/// WhatsApp's own limit for a text.
const MAX_TEXT_CHARS: usize = 65_536;
/// For names, titles and the like.
const MAX_LABEL_CHARS: usize = 500;
/// Ids become keys in the store, so a longer one is not cut but refused.
const MAX_ID_BYTES: usize = 256;

pub trait Lenient {
    /// A string that is not blank.
    fn str(&self) -> Option<&str>;
    fn number(&self) -> Option<f64>;
    fn is_true(&self) -> bool;
    /// An array's items, or a lone object as the only item.
    fn items(&self) -> &[Value];

    fn text(&self) -> Option<String> {
        self.str().map(|text| clip(text, MAX_TEXT_CHARS).to_owned())
    }

    fn label(&self) -> Option<String> {
        self.str().map(|text| clip(text, MAX_LABEL_CHARS).to_owned())
    }

    fn token(&self) -> Option<&str> {
        self.str().filter(|id| id.len() <= MAX_ID_BYTES)
    }

    fn id(&self) -> Option<ProviderId> {
        self.token().map(|id| ProviderId(id.to_owned()))
    }

    /// Unix time in seconds or milliseconds. Providers mix them, and the size tells which.
    fn instant(&self) -> Option<Timestamp> {
        let value = self.number().filter(|value| *value > 0.0)?;
        Timestamp::from_millisecond(if value < 1e11 { value * 1000.0 } else { value } as i64).ok()
    }
}

impl Lenient for Value {
    fn str(&self) -> Option<&str> {
        self.as_str().filter(|text| !text.trim().is_empty())
    }

    fn number(&self) -> Option<f64> {
        let number = match self {
            Self::String(text) => text.parse().ok(),
            // A 64-bit integer as JavaScript's protobuf writes it, with a signed low half.
            Self::Object(long) => {
                let half = |name| long.get(name)?.as_i64();
                Some(half("high")? as f64 * 4_294_967_296.0 + f64::from(half("low")? as u32))
            }
            other => other.as_f64(),
        };
        number.filter(|number: &f64| number.is_finite())
    }

    fn is_true(&self) -> bool {
        self == true || self == "true"
    }

    fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) => items,
            Self::Object(_) => std::slice::from_ref(self),
            _ => &[],
        }
    }
}

/// The first of several spellings of a field that is present.
pub fn first<'a>(value: &'a Value, names: &[&str]) -> &'a Value {
    names
        .iter()
        .map(|name| &value[name])
        .find(|field| !field.is_null() && *field != "")
        .unwrap_or(&Value::Null)
}

/// A place's name and address on one line.
pub fn place(location: &Value) -> Option<String> {
    let parts: Vec<_> = ["name", "address"].iter().filter_map(|name| location[name].label()).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The names on shared contact cards.
pub fn card_names<'a>(names: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    names.into_iter().filter_map(Lenient::label).take(20).collect()
}
