//! Pix copy-and-paste codes. They hold spaces and asterisks, and one changed byte voids them.

const START: &str = "000201";
const SCHEME: &str = "br.gov.bcb.pix";
/// The last field: a checksum of four hex digits.
const CHECKSUM: &str = "6304";
const MAX_BYTES: usize = 1024;
/// Holds a code's place while the text around it is formatted.
const PLACE: char = '\u{f8f1}';

/// The reply with a placeholder for each code, and the codes.
pub fn take_out(reply: &str) -> (String, Vec<&str>) {
    let (mut text, mut codes, mut done) = (String::new(), Vec::new(), 0);
    for (start, _) in reply.match_indices(START) {
        if let Some(code) = code_at(&reply[start..]).filter(|_| start >= done) {
            text += &reply[done..start].replace(PLACE, "");
            text.push(PLACE);
            codes.push(code);
            done = start + code.len();
        }
    }
    (text + &reply[done..].replace(PLACE, ""), codes)
}

/// The formatted text between the codes, without what the cuts leave dangling.
pub fn pieces_around(formatted: &str) -> Vec<String> {
    let mut pieces: Vec<String> = formatted.split(PLACE).map(Into::into).collect();
    for cut in 1..pieces.len() {
        let (mut before, mut after) =
            (std::mem::take(&mut pieces[cut - 1]), std::mem::take(&mut pieces[cut]));
        for mark in ["```", "`", "*", "_", "~"] {
            let line = if mark == "```" { 0 } else { before.rfind('\n').unwrap_or(0) };
            let rest = if mark == "```" { &after[..] } else { after.lines().next().unwrap_or_default() };
            if let (Some(open), Some(close)) = (before.rfind(mark), rest.find(mark))
                && before[line..].matches(mark).count() % 2 == 1
            {
                before.replace_range(open..open + mark.len(), "");
                after.replace_range(close..close + mark.len(), "");
            }
        }
        pieces[cut - 1] = before.trim_end_matches(['(', '"', '“', '>', '-', ' ', '\n']).into();
        pieces[cut] = after.trim_start_matches([')', '"', '”', '.', ',', '!', ' ', '\n']).into();
    }
    pieces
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
