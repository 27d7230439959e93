//! The rectangular layout, and the heat map beside it.

use std::f64::consts::FRAC_PI_2;

use itertools::Itertools;
use sneath_tree::NodeId;

use super::Drawn;
use super::canvas::{Canvas, Font, Pen, Point};
use super::keys::CLEARANCE;
use super::labels::{self, GAP, LINE_HEIGHT, Place};
use crate::palette::Color;
use crate::{Figure, Heatmap, layout};

const USUAL_WIDTH: f64 = 500.0;
const LEVEL_WIDTH: f64 = 40.0;
/// Leaves a line for a support between two names.
const SPACED_ROW: f64 = 22.0;
const OVERVIEW_HEIGHT: f64 = 800.0;
const HEATMAP_COLUMNS: usize = 100;
const HEATMAP_LEVELS: usize = 32;

pub fn draw(canvas: &mut Canvas, figure: &Figure, width: Option<f64>) -> Drawn {
    let Figure { tree, depths, shows_supports, .. } = figure;
    let scale = width.unwrap_or(depths.width(USUAL_WIDTH, LEVEL_WIDTH));
    let row_height = row_height(figure);
    let rows = layout::rows(tree, *shows_supports);
    let at = |node: NodeId| Point { x: depths.of_node[node] * scale, y: rows[node] * row_height };

    for (node, parent) in tree.branches() {
        let (from, to) = (at(parent), at(node));
        let corner = Point { x: from.x, y: to.y };
        let is_outer = node == parent + 1 || tree.subtree(node).end == tree.subtree(parent).end;
        canvas.line(Pen::Branch, &[from, corner, to][usize::from(!is_outer)..]);
    }
    for (node, support) in figure.supports() {
        canvas.text(Font::SMALL, at(node).plus(GAP / 2.0, 0.0), 0.0, &support);
    }
    let aligned = figure.heatmap.is_some();
    labels::draw(canvas, figure, |node| {
        let tip = at(node);
        Place { tip, angle: 0.0, lead: if aligned { scale - tip.x } else { 0.0 } }
    });
    if let Some(heatmap) = &figure.heatmap {
        draw_heatmap(canvas, figure, heatmap, row_height);
    }
    Drawn { scale, crowded_supports: 0 }
}

fn row_height(figure: &Figure) -> f64 {
    if figure.shows_supports {
        SPACED_ROW
    } else if figure.shows_names {
        LINE_HEIGHT
    } else {
        LINE_HEIGHT.min(OVERVIEW_HEIGHT / figure.tree.tips().count() as f64)
    }
}

fn draw_heatmap(canvas: &mut Canvas, figure: &Figure, heatmap: &Heatmap, row_height: f64) {
    let cells = heatmap.cells(HEATMAP_COLUMNS);
    let corner = Point { x: (canvas.bottom_right.x + GAP).ceil(), y: -(row_height / 2.0).floor() };
    let cell_width = if cells.tips_in_column == 1 { LINE_HEIGHT } else { GAP };
    let tips = figure.tree.tips().count();

    let mut runs_of_level = vec![Vec::new(); HEATMAP_LEVELS];
    for row in 0..tips {
        let mut at = corner.plus(0.0, row as f64 * row_height);
        for (count, level) in cells.levels(row, HEATMAP_LEVELS).dedup_with_count() {
            let width = count as f64 * cell_width;
            level.inspect(|&level| runs_of_level[level].push((at, width)));
            at.x += width;
        }
    }
    // Rows that were thinner than a pixel would let the background shine through.
    let height = row_height.max(1.0);
    for (level, runs) in runs_of_level.into_iter().enumerate() {
        runs.into_iter().for_each(|(at, width)| canvas.rectangle(shade(level), at, width, height));
    }

    if cells.tips_in_column == 1 && figure.shows_names {
        for (column, tip) in figure.tree.tips().enumerate() {
            let start = corner.plus((column as f64 + 0.5) * cell_width, -GAP);
            canvas.text(Font::PLAIN, start, -FRAC_PI_2, &figure.label(tip));
        }
    }
    let key = corner.plus(0.0, tips as f64 * row_height + CLEARANCE);
    let caption = cells.caveat().map_or("distance".to_owned(), |note| format!("distance; {note}"));
    draw_key(canvas, key, &heatmap.largest(), &caption);
}

fn draw_key(canvas: &mut Canvas, start: Point, largest: &str, caption: &str) {
    canvas.text(Font::PLAIN, start, 0.0, "0");
    let ramp = start.plus(3.0 * GAP, 0.0);
    for level in 0..HEATMAP_LEVELS {
        canvas.rectangle(shade(level), ramp.plus(level as f64 * GAP, -GAP), GAP, 2.0 * GAP);
    }
    canvas.text(Font::PLAIN, ramp.plus((HEATMAP_LEVELS + 1) as f64 * GAP, 0.0), 0.0, largest);
    canvas.text(Font::PLAIN, start.plus(0.0, LINE_HEIGHT), 0.0, caption);
}

fn shade(level: usize) -> Color {
    Color::ramp(level as f64 / (HEATMAP_LEVELS - 1) as f64)
}
