//! The title, the scale bar and the legend, each on a canvas of its own, so that it can be
//! enlarged to suit the picture or kept still while that moves.

use super::canvas::{Canvas, Pen};
use super::{GAP, Writing};
use crate::Annotations;
use crate::colors::{Color, Ramp};
use crate::geometry::{Course, Point};
use crate::letters::{Font, printable};
use crate::metadata::Key;

/// Between a key and the rest of the picture.
pub const CLEARANCE: f64 = 20.0;
const ENTRY_HEIGHT: f64 = 19.0;
const SWATCH: f64 = 13.0;
const LEVEL_HEIGHT: f64 = 3.0;
const ENLARGED: f64 = 1.1;

pub fn title(annotations: &Annotations) -> Canvas {
    let mut canvas = Canvas::new(1);
    canvas.text(Font::HEADING.scaled(1.5), Point::ORIGIN, 0.0, &printable(&annotations.title));
    canvas
}

pub fn scale_bar(length: f64, label: &str) -> Canvas {
    let (mut canvas, pen) = (Canvas::new(2), Pen::line(1.3, Color::INK));
    let ends = [Point::ORIGIN, Point { x: length, y: 0.0 }];
    canvas.line(pen, Course::Straight(ends[0], ends[1]));
    for end in ends {
        canvas.line(pen, Course::Straight(end.plus(0.0, -GAP), end.plus(0.0, GAP)));
    }
    canvas.text(Font::PLAIN, ends[1].plus(2.0 * GAP, 0.0), 0.0, label);
    canvas
}

pub fn legend(annotations: &Annotations) -> Canvas {
    let (mut canvas, mut top) = (Canvas::new(1), 0.0);
    let entry = |y: f64, text: &str| {
        Writing::new(Font::PLAIN.scaled(ENLARGED), Point { x: SWATCH + 1.5 * GAP, y }, 0.0, text)
    };
    for track in &annotations.tracks {
        if !track.groups.title.is_empty() {
            let start = Point { x: 0.0, y: top + SWATCH / 2.0 };
            canvas.text(Font::HEADING.scaled(ENLARGED), start, 0.0, &track.groups.title);
            top += ENTRY_HEIGHT + GAP / 2.0;
        }
        for key in track.legend() {
            match key {
                Key::Swatch(color, text) => {
                    let pen = color.map_or(Pen::Outline(Color::FAINT), Pen::Fill);
                    canvas.rectangle(pen, Point { x: 0.0, y: top }, SWATCH, SWATCH);
                    canvas.write(entry(top + SWATCH / 2.0, &text));
                }
                Key::Scale(ramp, ticks) => {
                    let (start, height) = (top + GAP, Ramp::LEVELS as f64 * LEVEL_HEIGHT);
                    for level in 0..Ramp::LEVELS {
                        let corner = Point { x: 0.0, y: start + level as f64 * LEVEL_HEIGHT };
                        // Each overlaps the next, so that no seam shows.
                        canvas.rectangle(
                            Pen::Fill(ramp.shade(level)),
                            corner,
                            SWATCH,
                            LEVEL_HEIGHT + 0.5,
                        );
                    }
                    ticks.iter().for_each(|(share, text)| {
                        canvas.write(entry(start + share * height, text))
                    });
                    top += height;
                }
            }
            top += ENTRY_HEIGHT;
        }
        top += SWATCH;
    }
    canvas
}
