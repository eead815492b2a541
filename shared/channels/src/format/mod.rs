//! From a reply written in Markdown to the bubbles that WhatsApp shows.

mod markdown;
mod pix;
mod split;
#[cfg(test)]
mod tests;

use domain::settings::Bubbles;

/// Meta's limit. The other providers take more, but a longer bubble helps no reader.
pub const MAX_BUBBLE_CHARS: usize = 4096;

pub fn bubbles(reply: &str, style: Bubbles) -> Vec<String> {
    cut(reply, style, markdown::to_whatsapp)
}

/// A person writes WhatsApp's own formatting, and chooses their own breaks.
pub fn typed_bubbles(reply: &str) -> Vec<String> {
    cut(reply, Bubbles::Fewest, |text| text.trim().into())
}

fn cut(reply: &str, style: Bubbles, format: fn(&str) -> String) -> Vec<String> {
    let (text, codes) = pix::take_out(reply);
    let (mut bubbles, mut codes) = (Vec::new(), codes.into_iter());
    for piece in pix::pieces_around(&format(&text)) {
        bubbles.extend(split::split(piece.trim(), style, MAX_BUBBLE_CHARS));
        // A bank's app takes the whole bubble when it is copied, so nothing may share it.
        bubbles.extend(codes.next().map(Into::into));
    }
    bubbles.extend(codes.map(Into::into));
    bubbles
}
