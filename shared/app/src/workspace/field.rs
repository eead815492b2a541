//! Reads one value of a workspace file. Every mistake names its field and says how to fix it.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr, time::Duration};

use domain::{ids::InvalidSlug, text::clip};

use super::file::Text;

/// Looks up the variable in a `${NAME}`.
pub type Environment<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

#[derive(Debug, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Mistake {
    field: String,
    problem: String,
}

/// A part of the file, such as `agents[0]`.
pub struct Section<'a> {
    path: String,
    env: Environment<'a>,
}

/// A value with its environment variables filled in. Blank counts as absent.
pub struct Field {
    path: String,
    pub value: Option<String>,
}

impl<'a> Section<'a> {
    pub fn root(env: Environment<'a>) -> Self {
        Self { path: String::new(), env }
    }

    pub fn at(&self, name: &str) -> Self {
        Self {
            path: if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) },
            env: self.env,
        }
    }

    pub fn mistake(&self, name: &str, problem: impl Display) -> Mistake {
        Mistake { field: self.at(name).path, problem: problem.to_string() }
    }

    pub fn field(&self, name: &str, text: &Text) -> Result<Field, Mistake> {
        let value = text.as_deref().map(|text| expand(text, self.env)).transpose().map_err(|variable| {
            let fix = format!("set it, or write $${{{variable}}} for that very text");
            self.mistake(name, format!("the environment variable {variable} is not set; {fix}"))
        })?;
        Ok(Field { path: self.at(name).path, value: value.filter(|value| !value.trim().is_empty()) })
    }
}

impl Field {
    pub fn trimmed(&self) -> Option<&str> {
        self.value.as_deref().map(str::trim)
    }

    pub fn mistake(&self, problem: impl Display) -> Mistake {
        Mistake { field: self.path.clone(), problem: problem.to_string() }
    }

    /// Quotes the value, so it is not for secrets.
    pub fn unexpected(&self, wanted: impl Display) -> Mistake {
        match self.trimmed() {
            Some(value) => self.mistake(format!("`{}` will not do; write {wanted}", clip(value, 60))),
            None => self.mistake(format!("is missing; write {wanted}")),
        }
    }

    pub fn required(&self, wanted: &str) -> Result<&str, Mistake> {
        self.trimmed().ok_or_else(|| self.unexpected(wanted))
    }

    pub fn slug<T: FromStr<Err = InvalidSlug>>(&self, example: &str) -> Result<T, Mistake> {
        let slug = self.required(&format!("a short name such as `{example}`"))?;
        slug.parse().map_err(|rule| self.mistake(format!("`{}` is not a slug; {rule}", clip(slug, 60))))
    }

    /// One of a few words, in any letter case and with `_` for `-`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<Option<T>, Mistake> {
        self.trimmed().map(|_| self.required_choice(choices)).transpose()
    }

    pub fn required_choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Mistake> {
        let word = self.trimmed().unwrap_or_default().replace('_', "-");
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.unexpected(format!("one of {}", names.join(", ")))
        })
    }

    pub fn flag(&self, default: bool) -> Result<bool, Mistake> {
        let words =
            [("true", true), ("false", false), ("yes", true), ("no", false), ("on", true), ("off", false)];
        Ok(self.choice(&words)?.unwrap_or(default))
    }

    pub fn count(&self, range: RangeInclusive<u32>, default: u32) -> Result<u32, Mistake> {
        let Some(text) = self.trimmed() else { return Ok(default) };
        let count =
            text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|count| range.contains(count));
        count.ok_or_else(|| {
            self.unexpected(format!(
                "a whole number from {} to {}, in digits only",
                range.start(),
                range.end()
            ))
        })
    }

    /// A number of `unit`s, which may have a fraction.
    pub fn duration(
        &self,
        unit: Duration,
        range: RangeInclusive<f64>,
        default: Duration,
    ) -> Result<Duration, Mistake> {
        let Some(text) = self.trimmed() else { return Ok(default) };
        let text = text.replace(',', ".");
        if text.split_once('.').is_some_and(|(whole, fraction)| whole != "0" && fraction.len() == 3) {
            return Err(self.unexpected("it without a thousands separator, or with at most two decimals"));
        }
        let amount = text.parse().ok().filter(|amount| range.contains(amount));
        let wanted = || self.unexpected(format!("a number from {} to {}", range.start(), range.end()));
        Ok(unit.mul_f64(amount.ok_or_else(wanted)?))
    }
}

/// Fills in each `${NAME}`, or returns the first name that is not set.
fn expand(text: &str, env: Environment<'_>) -> Result<String, String> {
    let mut pieces = text.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    let mut escaped = expanded.ends_with('$');
    for piece in pieces {
        let is_name =
            |name: &str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        match piece.split_once('}').filter(|(name, _)| is_name(name)) {
            Some(_) if escaped => expanded.extend(["{", piece]),
            Some((name, rest)) => expanded.extend([env(name).ok_or(name)?.as_str(), rest]),
            // As in `R${{price}}`.
            None => expanded.extend(["${", piece]),
        }
        escaped = piece.ends_with('$');
    }
    Ok(expanded)
}
