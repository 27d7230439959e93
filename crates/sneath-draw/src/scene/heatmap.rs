//! The heat map beside a rectangular tree.

use std::f64::consts::FRAC_PI_2;

use itertools::Itertools;

use super::canvas::{Canvas, Pen};
use super::keys::CLEARANCE;
use super::{GAP, LINE_HEIGHT, Writing};
use crate::colors::Ramp;
use crate::geometry::Point;
use crate::letters::Font;
use crate::{Figure, Heatmap};

const MOST_COLUMNS: usize = 100;
/// Up to this many tips, each cell shows its number.
const NUMBERED_TIPS: usize = 40;

pub fn draw(canvas: &mut Canvas, figure: &Figure, heatmap: &Heatmap, row_height: f64) {
    let tips = figure.tip_count();
    let height = tips as f64 * row_height;
    let cells = heatmap.cells(height.ceil() as usize, MOST_COLUMNS);
    let corner = Point { x: (canvas.bounds.bottom_right.x + GAP).ceil(), y: -row_height / 2.0 };
    let numbered = 0..if tips <= NUMBERED_TIPS { tips } else { 0 };
    let numbers = numbered
        .clone()
        .cartesian_product(numbered)
        .map(|(a, b)| heatmap.number(a, b))
        .collect_vec();
    let narrowest =
        if cells.tips_in_column == 1 { row_height.min(LINE_HEIGHT).ceil().max(GAP) } else { GAP };
    let cell_width = numbers
        .iter()
        .map(|number| (Font::SMALL.width(number) + GAP).ceil())
        .fold(narrowest, f64::max);

    // Edges between pixels would let the background shine through.
    let top =
        |row: usize| (corner.y + height.min((row * cells.tips_in_row) as f64 * row_height)).round();
    for row in 0..cells.rows {
        let mut at = Point { x: corner.x, y: top(row) };
        for (count, level) in cells.levels(row, Ramp::LEVELS).dedup_with_count() {
            let width = count as f64 * cell_width;
            if let Some(level) = level {
                canvas.rectangle(
                    Pen::Fill(Ramp::DISTANCES.shade(level)),
                    at,
                    width,
                    top(row + 1) - at.y,
                );
            }
            at.x += width;
        }
    }
    let middle = |column: usize| corner.x + (column as f64 + 0.5) * cell_width;
    for (row, numbers) in numbers.chunks(tips).enumerate() {
        for (column, (number, level)) in
            numbers.iter().zip(cells.levels(row, Ramp::LEVELS)).enumerate()
        {
            let color =
                level.map_or(Font::SMALL.color, |level| Ramp::DISTANCES.shade(level).contrast());
            let at = Point { x: middle(column), y: row as f64 * row_height };
            canvas.write(Writing::centred(Font::SMALL.colored(color), at, number));
        }
    }
    if cells.tips_in_column == 1 && cell_width >= Font::PLAIN.size {
        for (column, tip) in figure.tree.tips().enumerate() {
            let start = Point { x: middle(column), y: corner.y - GAP };
            canvas.text(Font::PLAIN, start, -FRAC_PI_2, &figure.label(tip));
        }
    }
    let caption = cells.caveat().map_or("distance".to_owned(), |note| format!("distance; {note}"));
    draw_key(canvas, corner.plus(0.0, height + CLEARANCE), &heatmap.largest(), &caption);
}

fn draw_key(canvas: &mut Canvas, start: Point, largest: &str, caption: &str) {
    canvas.text(Font::PLAIN, start, 0.0, "0");
    let ramp = start.plus(3.0 * GAP, 0.0);
    for level in 0..Ramp::LEVELS {
        let corner = ramp.plus(level as f64 * GAP, -GAP);
        canvas.rectangle(Pen::Fill(Ramp::DISTANCES.shade(level)), corner, GAP, 2.0 * GAP);
    }
    canvas.text(Font::PLAIN, ramp.plus((Ramp::LEVELS + 1) as f64 * GAP, 0.0), 0.0, largest);
    canvas.text(Font::PLAIN, start.plus(0.0, LINE_HEIGHT), 0.0, caption);
}
