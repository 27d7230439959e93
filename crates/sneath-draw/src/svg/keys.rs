//! The scale bar and the legend, each set clear of all that is already drawn.

use super::canvas::{Canvas, Font, Pen, Point};
use super::labels::{GAP, LINE_HEIGHT, MARKER};
use crate::Figure;

/// Between a key and the rest of the picture.
pub const CLEARANCE: f64 = 20.0;

/// Below the picture, on its left. `scale` is the pixels of a depth of 1.
pub fn draw_scale_bar(canvas: &mut Canvas, figure: &Figure, scale: f64) {
    let Some(bar) = figure.depths.scale_bar() else { return };
    let start = Point { x: canvas.top_left.x, y: canvas.bottom_right.y + CLEARANCE };
    let end = start.plus(bar.depth * scale, 0.0);
    canvas.line(Pen::Branch, &[start, end]);
    for tick in [start, end] {
        canvas.line(Pen::Branch, &[tick.plus(0.0, -GAP), tick.plus(0.0, GAP)]);
    }
    canvas.text(Font::PLAIN, end.plus(2.0 * GAP, 0.0), 0.0, &bar.label);
}

/// Right of the picture, at its top.
pub fn draw_legend(canvas: &mut Canvas, figure: &Figure) {
    let Some(groups) = &figure.groups else { return };
    let mut at = Point { x: canvas.bottom_right.x + CLEARANCE, y: canvas.top_left.y + LINE_HEIGHT };
    if !groups.title.is_empty() {
        canvas.text(Font::PLAIN, at, 0.0, &groups.title);
        at.y += LINE_HEIGHT + GAP;
    }
    for (marker, text) in groups.legend() {
        canvas.marker(marker, at.plus(MARKER / 3.0, 0.0));
        canvas.text(Font::PLAIN, at.plus(MARKER, 0.0), 0.0, &text);
        at.y += LINE_HEIGHT;
    }
}
