//! Supports, each where it touches no line and no other text.

use std::cmp::Reverse;
use std::f64::consts::FRAC_PI_2;

use itertools::Itertools;
use sneath_tree::NodeId;

use super::canvas::Canvas;
use super::{Job, Medium, SPACED_ROW, Writing};
use crate::geometry::Point;
use crate::letters::Font;

/// From a node to the support after it.
pub const INDENT: f64 = 3.0;

/// The branch that a support belongs to.
pub struct Branch {
    /// Its end at the node.
    pub end: Point,
    pub angle: f64,
    pub length: f64,
    /// The pixels between the tips on either side of the node, if it opens as a fork in which
    /// the support can stand.
    pub opening: Option<f64>,
}

/// Draws the supports that have room, those of large clades first, and counts the rest.
pub fn draw(canvas: &mut Canvas, job: Job, branch: impl Fn(NodeId) -> Branch) -> usize {
    let by_size =
        job.figure.supports().sorted_by_key(|&(node, _)| Reverse(job.figure.samples(node).len()));
    let mut crowded = 0;
    for (node, support) in by_size {
        match job.medium {
            Medium::Paper => {
                crowded += usize::from(!canvas.write_if_clear(choices(&branch(node), &support)))
            }
            Medium::Screen => canvas.writings.push(on_screen(&branch(node), &support)),
        }
    }
    crowded
}

/// In the fork, or else on either side of the branch: by its end, or by its middle.
fn choices(branch: &Branch, support: &str) -> impl Iterator<Item = Writing> {
    let &Branch { end, angle, length, opening } = branch;
    let width = Font::SMALL.width(support);
    let beside = move |back: f64, side: f64| {
        end.toward(angle, -back).toward(angle + side * FRAC_PI_2, 0.65 * Font::SMALL.size)
    };
    let backs = [width + INDENT, (length + width) / 2.0];
    let sides = backs
        .into_iter()
        .cartesian_product([-1.0, 1.0])
        .map(move |(back, side)| beside(back, side));
    // Beside a much shorter branch, it would seem to belong to a neighbour.
    let sides = sides.filter(move |_| length >= width.min(3.0 * INDENT));
    let starts = opening.map(|_| end.toward(angle, INDENT)).into_iter().chain(sides);
    starts.map(move |start| Writing::new(Font::SMALL, start, angle, support))
}

/// A viewer shows a support once its fork has opened wide enough, or its branch is long enough.
fn on_screen(branch: &Branch, support: &str) -> Writing {
    let &Branch { end, angle, length, opening } = branch;
    let zooms = |needed: f64, had: f64| (needed / had).min(f64::MAX)..f64::MAX;
    match opening {
        Some(opening) => Writing::new(Font::SMALL, end, angle, support)
            .shown_at(zooms(0.9 * SPACED_ROW, opening)),
        None => Writing::centred(Font::SMALL, end.toward(angle, -length / 2.0), support)
            .shown_at(zooms(2.0 * Font::SMALL.width(support), length)),
    }
}
