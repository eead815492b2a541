//! Finds links and compares them with those in the sources.

use std::collections::HashSet;
use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::Finding;

pub fn unsourced(draft: &str, sources: &[String]) -> Vec<Finding> {
    let links: Vec<&str> = find(draft).into_iter().map(|span| &draft[span]).collect();
    if links.is_empty() {
        return Vec::new();
    }
    let known: HashSet<String> = sources
        .iter()
        .flat_map(|source| find(source).into_iter().flat_map(|span| forms(&source[span])))
        .collect();
    links
        .into_iter()
        .filter(|link| {
            let [.., whole] = forms(link);
            !known.contains(&whole)
        })
        .map(|link| Finding::UnsourcedLink { quote: link.to_owned() })
        .collect()
}

/// The byte ranges of the links in `text`, in order. E-mail addresses are not links.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    let mut spans = Vec::new();
    let mut offset = 0;
    for piece in text.split_inclusive(ends_link) {
        let candidate = piece.trim_start_matches(['_', '~']).trim_end_matches(ends_link);
        let start = offset + piece.len() - piece.trim_start_matches(['_', '~']).len();
        let candidate = candidate[..candidate.floor_char_boundary(LONGEST_LINK)].trim_end_matches(TRAILING);
        for link in finder.links(candidate) {
            if *link.kind() == LinkKind::Url && is_address(link.as_str()) {
                spans.push(start + link.start()..start + link.end());
            }
        }
        offset += piece.len();
    }
    spans
}

/// Bounds the work of the finder, which may rescan a piece from each of its dots.
const LONGEST_LINK: usize = 2048;
const TRAILING: [char; 8] = ['.', ',', ';', ':', '!', '?', '_', '~'];
const ENDINGS: &str = include_str!("../lexicon/domains.txt");

/// Spaces, Markdown, typographic marks and emoji.
fn ends_link(c: char) -> bool {
    c.is_whitespace() || "[]<>\"*`|\\".contains(c) || !(c.is_ascii() || c.is_alphanumeric())
}

/// Without a scheme, only the ending tells `loja.com` from `cardapio.pdf` or `Obrigado.Volte`.
fn is_address(link: &str) -> bool {
    if link.contains("://") || link.to_lowercase().starts_with("www.") {
        return true;
    }
    let (host, path) = link.split_once('/').unwrap_or((link, ""));
    let Some((name, ending)) = host.rsplit_once('.') else { return false };
    let starts_sentence = ending.starts_with(char::is_uppercase) && ending.ends_with(char::is_lowercase);
    let mut endings = ENDINGS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let is_known = endings.any(|known| known.eq_ignore_ascii_case(ending));
    let is_country_with_path = ending.len() == 2 && !path.is_empty();
    name.contains(char::is_alphabetic)
        && ending.chars().all(char::is_alphabetic)
        && !starts_sentence
        && (is_known || is_country_with_path)
}

/// What a link vouches for, normalised: its host, its page, and itself with the query.
fn forms(link: &str) -> [String; 3] {
    let has_scheme = |(scheme, _): &(&str, &str)| !scheme.contains('/');
    let link = link.split_once("://").filter(has_scheme).map_or(link, |(_, rest)| rest);
    let link = link.split_once('#').map_or(link, |(address, _)| address);
    let (page, query) = link.split_at(link.find('?').unwrap_or(link.len()));
    let (host, path) = page.split_at(page.find('/').unwrap_or(page.len()));
    let host = host.to_lowercase();
    let host = host.strip_prefix("www.").unwrap_or(&host);
    let path = path.trim_end_matches('/');
    [host.to_owned(), format!("{host}{path}"), format!("{host}{path}{query}")]
}
