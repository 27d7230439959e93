//! Lines, fills and texts, with the box that holds them all so that nothing is clipped.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt::Write;

use super::Writing;
use crate::colors::Color;
use crate::geometry::{Bounds, Capsule, Course, Obstacles, Point};
use crate::letters::{Font, escaped};

/// XML parsers refuse very long attributes, so a path is cut after this many bytes.
const PATH_BYTES: usize = 1 << 15;
/// From the middle of a line of text down to its baseline, as a share of the font size.
const BASELINE: f64 = 0.35;

/// How a shape is drawn. Later kinds lie on top of earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pen {
    Backdrop(Color),
    /// Leads the eye from a tip to its name.
    Leader,
    Line {
        hundredths: u32,
        color: Color,
    },
    Fill(Color),
    /// White, for text to stand on.
    Cover,
    Outline(Color),
}

impl Pen {
    pub fn line(width: f64, color: Color) -> Self {
        Self::Line { hundredths: (width * 100.0).round() as u32, color }
    }

    fn width(self) -> f64 {
        match self {
            Self::Line { hundredths, .. } => f64::from(hundredths) / 100.0,
            _ => 0.8,
        }
    }

    fn attributes(self) -> String {
        let stroke =
            |color| format!(r#"fill="none" stroke="{color}" stroke-width="{}""#, self.width());
        match self {
            Self::Backdrop(color) | Self::Fill(color) => format!(r#"fill="{color}""#),
            Self::Cover => Self::Fill(Color::WHITE).attributes(),
            Self::Leader => stroke(Color::FAINT) + r#" stroke-dasharray="1 3""#,
            Self::Line { color, .. } | Self::Outline(color) => stroke(color),
        }
    }
}

/// One picture's elements.
pub struct Canvas {
    pub bounds: Bounds,
    pub writings: Vec<Writing>,
    /// The room that lines and texts have taken, if text is to be fitted between them.
    pub obstacles: Option<Obstacles>,
    /// Path data, in absolute `M`, `L`, `A` and `Z` commands only: the viewer counts on that.
    paths: BTreeMap<Pen, Vec<String>>,
    decimals: u32,
}

impl Canvas {
    pub fn new(decimals: u32) -> Self {
        let (bounds, writings, paths) = Default::default();
        Self { bounds, writings, obstacles: None, paths, decimals }
    }

    pub fn line(&mut self, pen: Pen, course: Course) {
        self.keep_clear(course.capsules(pen.width()));
        self.path(pen, &[course], "");
    }

    /// Fills the shape that `sides` bound, each joined to the next by a straight line.
    pub fn fill(&mut self, pen: Pen, sides: &[Course]) {
        self.path(pen, sides, "Z");
    }

    pub fn rectangle(&mut self, pen: Pen, corner: Point, width: f64, height: f64) {
        let top = Course::Straight(corner, corner.plus(width, 0.0));
        self.fill(
            pen,
            &[top, Course::Straight(corner.plus(width, height), corner.plus(0.0, height))],
        );
    }

    pub fn text(&mut self, font: Font, start: Point, angle: f64, text: &str) {
        self.write(Writing::new(font, start, angle, text));
    }

    pub fn write(&mut self, writing: Writing) {
        if !writing.text.is_empty() {
            writing
                .ends()
                .into_iter()
                .for_each(|end| self.bounds.cover(end, writing.font.size / 2.0));
            self.keep_clear(std::iter::once_with(|| writing.room()));
            self.writings.push(writing);
        }
    }

    /// Writes the first of `choices` that would touch nothing, and says if there was one.
    pub fn write_if_clear(&mut self, choices: impl IntoIterator<Item = Writing>) -> bool {
        let clear =
            choices.into_iter().find(|choice| self.in_the_way(choice.room()).next().is_none());
        clear.map(|writing| self.write(writing)).is_some()
    }

    pub fn in_the_way(&self, room: Capsule) -> impl Iterator<Item = Capsule> {
        self.obstacles.iter().flat_map(move |obstacles| obstacles.in_the_way(room))
    }

    pub fn keep_clear(&mut self, rooms: impl IntoIterator<Item = Capsule>) {
        if let Some(obstacles) = &mut self.obstacles {
            rooms.into_iter().for_each(|room| obstacles.add(room));
        }
    }

    /// The lines and fills as SVG elements.
    pub fn shapes(&self) -> String {
        let mut out = String::new();
        for (pen, paths) in &self.paths {
            for path in paths {
                let _ = writeln!(out, r#"<path {} d="{path}"/>"#, pen.attributes());
            }
        }
        out
    }

    /// Everything as SVG elements.
    pub fn elements(&self) -> String {
        let mut out = self.shapes();
        self.writings.iter().for_each(|writing| push_text(&mut out, writing));
        out
    }

    fn path(&mut self, pen: Pen, courses: &[Course], end: &str) {
        let paths = self.paths.entry(pen).or_default();
        let mut path = paths.pop_if(|path| path.len() < PATH_BYTES).unwrap_or_default();
        let mut push = |command, Point { x, y }| {
            path.push_str(command);
            push_number(&mut path, x, self.decimals);
            path.push(' ');
            push_number(&mut path, y, self.decimals);
        };
        for (index, &course) in courses.iter().enumerate() {
            push(if index == 0 { "M" } else { "L" }, course.at(0.0));
            self.bounds.cover(course.at(0.0), 0.0);
            if let Course::Arc { radius, from, to, .. } = course {
                // The ends of a longer piece, once rounded, would fix its centre poorly.
                for point in course.points((to - from).abs() / FRAC_PI_2).skip(1) {
                    push("A", Point { x: radius, y: radius });
                    push(if to > from { " 0 0 1 " } else { " 0 0 0 " }, point);
                }
            } else {
                push("L", course.at(1.0));
            }
            self.bounds.cover(course.at(1.0), 0.0);
        }
        paths.push(path + end);
    }
}

fn push_text(out: &mut String, Writing { text, font, at, angle, is_centred, .. }: &Writing) {
    let backwards = libm::cos(*angle) < -1e-9;
    let turn = if backwards { angle - PI } else { *angle };
    let Point { x, y } = at.toward(turn + FRAC_PI_2, BASELINE * font.size);
    let mut push = |before, value, decimals| {
        out.push_str(before);
        push_number(out, value, decimals);
    };
    if turn == 0.0 {
        push(r#"<text x=""#, x, 1);
        push(r#"" y=""#, y, 1);
    } else {
        push(r#"<text transform="translate("#, x, 1);
        push(" ", y, 1);
        push(")rotate(", turn.to_degrees(), 2);
    }
    out.push_str(if turn == 0.0 { "\"" } else { ")\"" });
    if *is_centred || backwards {
        let _ = write!(out, r#" text-anchor="{}""#, if *is_centred { "middle" } else { "end" });
    }
    if (font.size, font.color) != (Font::PLAIN.size, Font::PLAIN.color) {
        let _ = write!(out, r#" font-size="{}" fill="{}""#, font.size, font.color);
    }
    out.push_str(if font.is_bold { r#" font-weight="bold">"# } else { ">" });
    out.push_str(&escaped(text));
    out.push_str("</text>\n");
}

/// Appends `value` with at most so many decimals.
fn push_number(out: &mut String, value: f64, decimals: u32) {
    let one = 10_u64.pow(decimals);
    let units = (value * one as f64).round() as i64;
    out.push_str(if units < 0 { "-" } else { "" });
    let mut digits = itoa::Buffer::new();
    out.push_str(digits.format(units.unsigned_abs() / one));
    if let fraction @ 1.. = units.unsigned_abs() % one {
        out.push('.');
        // The added one keeps the fraction's leading zeros.
        out.push_str(digits.format(one + fraction)[1..].trim_end_matches('0'));
    }
}
