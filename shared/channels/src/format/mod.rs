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
    let mut bubbles = Vec::new();
    for part in pix::separate(reply) {
        match part {
            // A bank's app takes the whole bubble when it is copied, so nothing may share it.
            pix::Part::Code(code) => bubbles.push(code.to_owned()),
            pix::Part::Text(text) => {
                bubbles.extend(split::split(&markdown::to_whatsapp(text), style, MAX_BUBBLE_CHARS));
            }
        }
    }
    bubbles
}
