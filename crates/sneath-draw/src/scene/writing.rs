//! A line of text at its place.

use std::f64::consts::PI;
use std::ops::Range;

use crate::geometry::{Capsule, Point};
use crate::letters::Font;

/// A viewer that shrinks a scene further than this leaves out the text that was fitted into it.
const LEAST_ZOOM: f64 = 0.5;

/// Text that runs from `at` in the direction `angle`, and is never upside down.
#[derive(Clone, Debug)]
pub struct Writing {
    pub text: String,
    pub font: Font,
    pub at: Point,
    pub angle: f64,
    /// Whether `at` is its middle.
    pub is_centred: bool,
    /// The enlargements at which a viewer shows it.
    pub zooms: Range<f64>,
}

impl Writing {
    pub fn new(font: Font, at: Point, angle: f64, text: &str) -> Self {
        Self {
            text: text.to_owned(),
            font,
            at,
            angle,
            is_centred: false,
            zooms: LEAST_ZOOM..f64::MAX,
        }
    }

    /// Level text around `at`.
    pub fn centred(font: Font, at: Point, text: &str) -> Self {
        Self { is_centred: true, ..Self::new(font, at, 0.0, text) }
    }

    /// Level text that lies wholly on the side of `at` to which `angle` points.
    pub fn beyond(font: Font, at: Point, angle: f64, text: &str) -> Self {
        /// Nearer to the vertical than this cosine, text stands above or below its point.
        const UPRIGHT: f64 = 0.15;
        let (sin, cos) = libm::sincos(angle);
        let at = at.plus(0.0, sin * font.size * 0.6);
        if cos.abs() < UPRIGHT {
            Self::centred(font, at, text)
        } else {
            Self::new(font, at, if cos < 0.0 { PI } else { 0.0 }, text)
        }
    }

    #[must_use]
    pub fn shown_at(self, zooms: Range<f64>) -> Self {
        Self { zooms, ..self }
    }

    /// The middles of its two ends.
    pub fn ends(&self) -> [Point; 2] {
        let width = self.font.width(&self.text);
        let start = if self.is_centred { -width / 2.0 } else { 0.0 };
        [start, start + width].map(|along| self.at.toward(self.angle, along))
    }

    /// The room that its letters take.
    pub fn room(&self) -> Capsule {
        let ([from, to], radius) = (self.ends(), 0.45 * self.font.size);
        let inset = radius / 2.0;
        Capsule { from: from.toward(self.angle, inset), to: to.toward(self.angle, -inset), radius }
    }
}
