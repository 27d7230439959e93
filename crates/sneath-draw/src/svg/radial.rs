//! The circular and unrooted layouts.
//!
//! In both, each tip has a wedge to itself, and its name starts where that is a line high.

use std::f64::consts::{FRAC_PI_2, TAU};

use foldhash::HashSet;
use sneath_tree::{NodeId, Tree};

use super::Drawn;
use super::canvas::{Canvas, Font, Pen, Point};
use super::labels::{self, GAP, LINE_HEIGHT, Place};
use crate::{Figure, layout};

const USUAL_RADIUS: f64 = 250.0;
const LEVEL_RADIUS: f64 = 60.0;
const ROOM_FOR_SUPPORTS: f64 = 1.6;

pub fn draw_circular(canvas: &mut Canvas, figure: &Figure, radius: Option<f64>) -> Drawn {
    let Figure { tree, depths, .. } = figure;
    let (wedge, clear, scale) = dimensions(figure, radius);
    let rows = layout::rows(tree, figure.shows_supports);
    let angle = |node: NodeId| (rows[node] + 0.5) * wedge - FRAC_PI_2;
    let radius = |node: NodeId| depths.of_node[node] * scale;
    let at = |node: NodeId| Point::default().toward(angle(node), radius(node));

    for (node, parent) in tree.branches() {
        canvas.line(Pen::Branch, &[Point::default().toward(angle(node), radius(parent)), at(node)]);
        if tree.subtree(node).end == tree.subtree(parent).end && radius(parent) > 0.0 {
            canvas.arc(radius(parent), angle(parent + 1), angle(node));
        }
    }
    let ring = scale.max(clear);
    canvas.cover(Point::default(), ring);
    let place = |node| Place { tip: at(node), angle: angle(node), lead: ring - radius(node) };
    labels::draw(canvas, figure, place);
    let beyond = |node, _| Some((at(node).toward(angle(node), GAP / 2.0), angle(node)));
    Drawn { scale, crowded_supports: draw_supports(canvas, figure, place, beyond) }
}

pub fn draw_unrooted(canvas: &mut Canvas, figure: &Figure, radius: Option<f64>) -> Drawn {
    let Figure { tree, depths, .. } = figure;
    let (_, clear, scale) = dimensions(figure, radius);
    let spokes = layout::equal_angle(tree, depths);
    let at = |node: NodeId| Point { x: spokes[node].x * scale, y: spokes[node].y * scale };
    let length = |node: NodeId| {
        (depths.of_node[node] - depths.of_node[tree.parent(node).unwrap_or(Tree::ROOT)]) * scale
    };

    for (node, parent) in tree.branches() {
        canvas.line(Pen::Branch, &[at(parent), at(node)]);
    }
    let place = |node: NodeId| Place {
        tip: at(node),
        angle: spokes[node].angle,
        lead: (clear - length(node)).max(0.0),
    };
    labels::draw(canvas, figure, place);
    let alongside = |node: NodeId, width: f64| {
        let angle = spokes[node].angle;
        let start = at(node).toward(angle, -(length(node) + width) / 2.0);
        // Beside a shorter branch, it would seem to belong to a neighbour.
        let fits = length(node) >= width.min(2.0 * GAP);
        let is_first = tree.parent(node).is_some_and(|parent| parent + 1 == node);
        let away_from_siblings = if is_first { -FRAC_PI_2 } else { FRAC_PI_2 };
        fits.then(|| (start.toward(angle + away_from_siblings, 0.7 * Font::SMALL.size), angle))
    };
    Drawn { scale, crowded_supports: draw_supports(canvas, figure, place, alongside) }
}

/// The angle of a tip's wedge, the distance at which it is a line high, and the tree's radius.
fn dimensions(figure: &Figure, radius: Option<f64>) -> (f64, f64, f64) {
    let wedge = TAU / figure.tree.tips().count() as f64;
    let clear = if figure.shows_names { LINE_HEIGHT / wedge } else { 0.0 };
    let usual = figure.depths.width(USUAL_RADIUS, LEVEL_RADIUS).max(clear);
    let room = if figure.shows_supports { ROOM_FOR_SUPPORTS } else { 1.0 };
    (wedge, clear, radius.unwrap_or(usual * room))
}

/// Draws each support that covers no name and no other support, and counts the rest. `site` gives
/// the start and direction of a node's support from its width, if it has a place.
fn draw_supports(
    canvas: &mut Canvas,
    figure: &Figure,
    place: impl Fn(NodeId) -> Place,
    site: impl Fn(NodeId, f64) -> Option<(Point, f64)>,
) -> usize {
    if !figure.shows_supports {
        return 0;
    }
    let mut taken = HashSet::default();
    for node in figure.tree.tips() {
        let Place { tip, angle, lead } = place(node);
        let (start, width) = (tip.toward(angle, lead + GAP), labels::width(figure, node) - GAP);
        taken.extend(squares_under(Font::PLAIN, start, angle, width));
    }
    let mut crowded = 0;
    for (node, support) in figure.supports() {
        let width = Font::SMALL.width(&support);
        let squares = |(start, angle)| squares_under(Font::SMALL, start, angle, width);
        match site(node, width).filter(|&site| !squares(site).any(|s| taken.contains(&s))) {
            Some((start, angle)) => {
                taken.extend(squares((start, angle)));
                canvas.text(Font::SMALL, start, angle, &support);
            }
            None => crowded += 1,
        }
    }
    crowded
}

/// The squares of a fixed grid that the letters of a line of text touch.
fn squares_under(
    font: Font,
    start: Point,
    angle: f64,
    width: f64,
) -> impl Iterator<Item = (i32, i32)> {
    const SIDE: f64 = 5.0;
    const STRIDE: f64 = 3.0;
    let ((sin, cos), reach) = (libm::sincos(angle), font.size / 3.0);
    (0..=(width / STRIDE) as u32).flat_map(move |step| {
        let along = f64::from(step) * STRIDE;
        [-reach, 0.0, reach].map(|across| {
            let point = start.plus(along * cos - across * sin, along * sin + across * cos);
            ((point.x / SIDE).floor() as i32, (point.y / SIDE).floor() as i32)
        })
    })
}
