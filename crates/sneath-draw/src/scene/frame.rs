//! A rooted picture is the same whether its rows are stacked or bent into a ring. A frame turns a
//! row and a depth into a point for either.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use crate::geometry::{Course, Point};

/// Tips lie on the rows 0, 1, 2…, and depths are pixels from the left or the centre.
#[derive(Clone, Copy)]
pub enum Frame {
    Stack {
        row_height: f64,
    },
    /// Clockwise from the top.
    Ring {
        wedge: f64,
    },
}

impl Frame {
    /// The direction in which depth grows.
    pub fn angle(self, row: f64) -> f64 {
        match self {
            Self::Stack { .. } => 0.0,
            Self::Ring { wedge } => (row + 0.5) * wedge - FRAC_PI_2,
        }
    }

    pub fn at(self, row: f64, depth: f64) -> Point {
        match self {
            Self::Stack { row_height } => Point { x: depth, y: row * row_height },
            Self::Ring { .. } => Point::ORIGIN.toward(self.angle(row), depth),
        }
    }

    /// The pixels from one row to the next.
    pub fn pitch(self, depth: f64) -> f64 {
        match self {
            Self::Stack { row_height } => row_height,
            Self::Ring { wedge } => wedge * depth,
        }
    }

    pub fn along(self, row: f64, from: f64, to: f64) -> Course {
        Course::Straight(self.at(row, from), self.at(row, to))
    }

    pub fn across(self, depth: f64, from: f64, to: f64) -> Course {
        match self {
            Self::Stack { .. } => Course::Straight(self.at(from, depth), self.at(to, depth)),
            Self::Ring { .. } => Course::Arc {
                centre: Point::ORIGIN,
                radius: depth,
                from: self.angle(from),
                to: self.angle(to),
            },
        }
    }

    /// The two sides of a band that covers the whole rows of `tips`.
    pub fn band(self, tips: Range<usize>, depths: Range<f64>) -> [Course; 2] {
        let (first, last) = (tips.start as f64 - 0.5, tips.end as f64 - 0.5);
        [self.across(depths.end, first, last), self.across(depths.start, last, first)]
    }
}
