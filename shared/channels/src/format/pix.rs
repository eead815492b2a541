//! Finds Pix copy-and-paste codes. They hold spaces and asterisks, and one changed byte voids them.

const START: &str = "000201";
const SCHEME: &str = "br.gov.bcb.pix";
/// The last field: a checksum of four hex digits.
const CHECKSUM: &str = "6304";
const MAX_BYTES: usize = 1024;

pub enum Part<'a> {
    Text(&'a str),
    Code(&'a str),
}

pub fn separate(reply: &str) -> Vec<Part<'_>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (start, _) in reply.match_indices(START) {
        if start < done {
            continue;
        }
        if let Some(code) = code_at(&reply[start..]) {
            let (before, after) = unwrap(&reply[done..start], &reply[start + code.len()..]);
            parts.extend([Part::Text(before), Part::Code(code)]);
            done = reply.len() - after.len();
        }
    }
    parts.push(Part::Text(&reply[done..]));
    parts
}

fn code_at(text: &str) -> Option<&str> {
    let line = text[..text.floor_char_boundary(MAX_BYTES)].lines().next()?;
    let scheme = line.to_ascii_lowercase().find(SCHEME)?;
    // Only digits lead up to the scheme, which tells a code from an earlier number on its line.
    if !line[..scheme].bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    (scheme..line.len()).find_map(|at| {
        let checksum = line.get(at..)?.strip_prefix(CHECKSUM)?.get(..4)?;
        let end = at + CHECKSUM.len() + checksum.len();
        let goes_on = line[end..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
        (checksum.bytes().all(|b| b.is_ascii_hexdigit()) && !goes_on).then(|| &line[..end])
    })
}

/// Drops the code fence, emphasis or quotes around a code, and a full stop after it.
fn unwrap<'a>(mut before: &'a str, mut after: &'a str) -> (&'a str, &'a str) {
    if let (Some(open), Some(rest)) = (before.rfind("```"), after.trim_start().strip_prefix("```"))
        && before[open + 3..].trim().chars().all(char::is_alphanumeric)
    {
        (before, after) = (&before[..open], rest);
    }
    let marks = ['`', '*', '_', '"', '“', '”'];
    (
        before.trim_end_matches(marks).trim_end_matches([' ', '>']),
        after.trim_start_matches(marks).trim_start_matches(['.', ',']),
    )
}
