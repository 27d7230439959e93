//! Users' text in a picture: what is safe to show, and how much room it takes.

use std::borrow::Cow;

use sneath_io::number;
use unicode_width::UnicodeWidthChar;

use crate::colors::Color;

/// Replaces the characters that a terminal would obey or that XML forbids.
pub fn printable<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if !text.contains(is_unsafe) {
        return text;
    }
    sneath_error::printable(&text, &[]).replace(is_unsafe, "\u{fffd}").into()
}

/// `text` as the content of an XML or HTML element.
pub fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(['&', '<', '>']) {
        return text.into();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").into()
}

/// `value` with no more decimals than three digits of `scale` need.
pub fn rounded(value: f64, scale: f64) -> String {
    let decimals = (2 - number::exponent(scale)).max(0) as usize;
    number::significant(format!("{value:.decimals$}").parse().unwrap_or(value))
}

/// The size, weight and colour of text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
    pub color: Color,
}

impl Font {
    pub const PLAIN: Self = Self { size: 12.0, is_bold: false, color: Color::INK };
    pub const SMALL: Self = Self { size: 9.0, is_bold: false, color: Color::GREY };
    pub const HEADING: Self = Self { is_bold: true, ..Self::PLAIN };
    pub const FAMILY: &str = "Helvetica, Arial, sans-serif";

    pub fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { size: (self.size * factor * 10.0).round() / 10.0, ..self }
    }

    /// The viewer picks the font, so this errs on the wide side of the usual sans-serif ones.
    pub fn width(self, text: &str) -> f64 {
        let ems = |c: char| match c {
            ' ' | '!' | '\'' | ',' | '.' | ':' | ';' | 'I' | 'i' | 'j' | 'l' | '|' => 0.34,
            '(' | ')' | '-' | '/' | '[' | ']' | 'f' | 'r' | 't' => 0.42,
            '%' | '@' | 'M' | 'W' | 'm' | 'w' => 1.02,
            'a'..='z' | '0'..='9' | '_' => 0.64,
            _ if c.is_ascii() => 0.84,
            _ => [0.0, 0.95, 1.25][c.width().unwrap_or(0).min(2)],
        };
        self.size * if self.is_bold { 1.1 } else { 1.0 } * text.chars().map(ems).sum::<f64>()
    }
}
