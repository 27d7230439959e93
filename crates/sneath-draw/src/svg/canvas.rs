//! SVG elements, with the box that holds them all so that nothing is clipped.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::palette::{Color, Marker};

/// XML parsers refuse very long attributes, so a path is cut after this many bytes.
const PATH_BYTES: usize = 1 << 15;
/// From the middle of a line of text down to its baseline, as a share of the font size.
const BASELINE: f64 = 0.35;

/// A place in pixels; y grows downwards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn plus(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    /// The point `distance` away in the direction `angle`.
    pub fn toward(self, angle: f64, distance: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        self.plus(distance * cos, distance * sin)
    }
}

/// The size and colour of text.
#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    pub size: f64,
    pub color: Color,
}

impl Font {
    pub const PLAIN: Self = Self { size: 12.0, color: Color::INK };
    pub const SMALL: Self = Self { size: 9.0, color: Color::GREY };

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
        self.size * text.chars().map(ems).sum::<f64>()
    }
}

/// How lines are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Pen {
    Branch,
    /// Leads the eye from a tip to its name.
    Leader,
    Fill(Color),
}

/// One picture's elements.
#[derive(Default)]
pub struct Canvas {
    body: String,
    /// The pen of the path that is still open, and where in the body that starts.
    path: Option<(Pen, usize)>,
    pub top_left: Point,
    pub bottom_right: Point,
}

impl Canvas {
    /// The elements as XML.
    pub fn finish(mut self) -> String {
        self.close_path();
        self.body
    }

    /// A line through `points`. Those of one pen are best drawn together: they then share a path.
    pub fn line(&mut self, pen: Pen, points: &[Point]) {
        self.open_path(pen);
        for (index, &point) in points.iter().enumerate() {
            self.push_point(if index == 0 { "M" } else { "L" }, point);
        }
    }

    /// A branch along the circle of `radius` around the origin, clockwise between two angles.
    pub fn arc(&mut self, radius: f64, from: f64, to: f64) {
        self.line(Pen::Branch, &[Point::default().toward(from, radius)]);
        // The ends of a longer piece, once rounded, would fix its centre poorly.
        let pieces = ((to - from) / FRAC_PI_2).ceil() as u32;
        for piece in 1..=pieces {
            let angle = from + (to - from) * f64::from(piece) / f64::from(pieces);
            self.push_pair("A", Point { x: radius, y: radius });
            self.push_point(" 0 0 1 ", Point::default().toward(angle, radius));
        }
    }

    pub fn rectangle(&mut self, color: Color, corner: Point, width: f64, height: f64) {
        self.line(Pen::Fill(color), &[corner]);
        self.cover(corner.plus(width, height), 0.0);
        for (command, length) in [('h', width), ('v', height), ('h', -width)] {
            self.body.push(command);
            push_number(&mut self.body, length);
        }
        self.body.push('z');
    }

    pub fn marker(&mut self, marker: Marker, centre: Point) {
        self.line(Pen::Fill(marker.color), &[centre]);
        self.body.push_str(marker.shape);
        self.cover(centre, Marker::RADIUS);
    }

    /// Text that runs from `start` in the direction `angle`, and is never upside down.
    pub fn text(&mut self, font: Font, start: Point, angle: f64, text: &str) {
        self.close_path();
        self.cover(start, font.size / 2.0);
        self.cover(start.toward(angle, font.width(text)), font.size / 2.0);
        let backwards = libm::cos(angle) < -1e-9;
        let turn = if backwards { angle - PI } else { angle };
        let anchor = start.toward(turn + FRAC_PI_2, BASELINE * font.size);
        if turn == 0.0 {
            self.body.push_str("<text x=\"");
            push_number(&mut self.body, anchor.x);
            self.body.push_str("\" y=\"");
            push_number(&mut self.body, anchor.y);
        } else {
            self.push_pair("<text transform=\"translate(", anchor);
            self.body.push_str(")rotate(");
            push_number(&mut self.body, turn.to_degrees());
            self.body.push(')');
        }
        self.body.push_str(if backwards { "\" text-anchor=\"end\"" } else { "\"" });
        if font != Font::PLAIN {
            let _ = write!(self.body, " font-size=\"{}\" fill=\"{}\"", font.size, font.color);
        }
        self.body.push('>');
        push_escaped(&mut self.body, text);
        self.body.push_str("</text>\n");
    }

    /// Widens the box to hold everything within `reach` of `point`.
    pub fn cover(&mut self, point: Point, reach: f64) {
        let (low, high) = (&mut self.top_left, &mut self.bottom_right);
        (low.x, low.y) = (low.x.min(point.x - reach), low.y.min(point.y - reach));
        (high.x, high.y) = (high.x.max(point.x + reach), high.y.max(point.y + reach));
    }

    fn open_path(&mut self, pen: Pen) {
        if self
            .path
            .is_some_and(|(open, start)| open == pen && self.body.len() < start + PATH_BYTES)
        {
            return;
        }
        self.close_path();
        self.path = Some((pen, self.body.len()));
        let _ = match pen {
            Pen::Branch => write!(self.body, r#"<path fill="none" stroke="{}" d=""#, Color::INK),
            Pen::Leader => {
                write!(
                    self.body,
                    r#"<path fill="none" stroke="{}" stroke-width="1" stroke-dasharray="1 4" d=""#,
                    Color::FAINT
                )
            }
            Pen::Fill(color) => write!(self.body, r#"<path fill="{color}" d=""#),
        };
    }

    fn close_path(&mut self) {
        if self.path.take().is_some() {
            self.body.push_str("\"/>\n");
        }
    }

    fn push_point(&mut self, command: &str, point: Point) {
        self.cover(point, 0.0);
        self.push_pair(command, point);
    }

    fn push_pair(&mut self, command: &str, Point { x, y }: Point) {
        self.body.push_str(command);
        push_number(&mut self.body, x);
        self.body.push(' ');
        push_number(&mut self.body, y);
    }
}

/// Appends `value` to one decimal.
fn push_number(out: &mut String, value: f64) {
    let tenths = (value * 10.0).round() as i64;
    if tenths < 0 {
        out.push('-');
    }
    out.push_str(itoa::Buffer::new().format(tenths.unsigned_abs() / 10));
    if let decimal @ 1.. = tenths.unsigned_abs() % 10 {
        out.extend(['.', char::from(b'0' + decimal as u8)]);
    }
}

fn push_escaped(out: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            _ => out.push(character),
        }
    }
}
