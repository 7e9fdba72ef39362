//! Makes text from files safe to show on a terminal.

use std::borrow::Cow;

/// Writes each character that could steer a terminal as `\uXXXX`. Those are the C0 and C1 controls, line ends among
/// them, DEL, and the marks that change the direction of writing.
///
/// JSON has the same escapes, so a line of compact JSON keeps its meaning.
///
/// ```
/// assert_eq!(wayfare_formats::escape_controls("mud\x1b[2J"), r"mud\u001b[2J");
/// ```
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect::<String>()
        .into()
}

fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
