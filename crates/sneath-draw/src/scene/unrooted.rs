//! The unrooted layout. Each tip has a wedge to itself, and its name starts where that is a line
//! high. A dot before the name stands for each coloured column.

use std::f64::consts::TAU;

use sneath_tree::NodeId;

use super::canvas::{Canvas, Pen};
use super::supports::{self, Branch};
use super::{GAP, Job, Medium, PAGE, Scene, Spot, branches, labels};
use crate::clades::Clades;
use crate::geometry::{Bounds, Course, Obstacles, Point};
use crate::layout::{self, Spoke};

const MOST_GROWTH: f64 = 1.5;
const LARGEST_DOT: f64 = 9.0;
const SMALLEST_DOT: f64 = 2.0;

pub fn draw(job: Job) -> Scene {
    let (figure, tree) = (job.figure, job.figure.tree);
    let spokes = layout::equal_angle(tree, &figure.depths);
    let wedge = TAU / figure.tip_count() as f64;
    let (clear, mut scale) = job.radii(wedge);
    if !job.is_named() && job.extent.is_none() {
        // Unlike a circle, this tree may fill little of its radius.
        scale *= 2.0 / longer_side(&spokes).max(0.5);
    } else if job.extent.is_none() {
        // A larger tree has shorter ways from its tips to their names.
        let stem = |tip| {
            figure.depths.of_node[tip] - figure.depths.of_node[tree.parent(tip).unwrap_or(tip)]
        };
        let mean = tree.tips().map(stem).sum::<f64>() / figure.tip_count() as f64;
        scale = (clear / mean).clamp(scale, MOST_GROWTH * scale);
    }
    let pitch = wedge * scale.max(clear);
    let at = |node: NodeId| Point { x: spokes[node].x * scale, y: spokes[node].y * scale };
    let length = |node: NodeId| at(node).distance(at(tree.parent(node).unwrap_or(node)));

    let (mut canvas, clades) = (job.canvas(), Clades::new(figure));
    canvas.obstacles =
        (figure.shows_supports || !job.is_named()).then(|| Obstacles::new(2.0 * scale.max(clear)));
    branches::draw(&mut canvas, job, clades.as_ref(), (scale, pitch), |node| {
        tree.parent(node).map(|parent| Course::Straight(at(parent), at(node)))
    });
    let spot =
        |tip| Spot { at: at(tip), angle: spokes[tip].angle, lead: (clear - length(tip)).max(0.0) };
    let mut spots: Vec<_> = tree.tips().map(spot).collect();
    spots.iter().for_each(|&spot| labels::draw_leader(&mut canvas, spot, spot.lead));
    draw_dots(&mut canvas, job, &mut spots, (0.6 * pitch).clamp(SMALLEST_DOT, LARGEST_DOT));
    labels::draw_names(&mut canvas, job, &spots, pitch);

    for clade in clades.iter().filter(|_| !job.is_named()).flat_map(Clades::large) {
        let (angle, base) = (spokes[clade.node].angle, at(clade.node));
        let (sin, cos) = libm::sincos(angle);
        let reach =
            |spot: &Spot| (spot.at.x - base.x) * cos + (spot.at.y - base.y) * sin + spot.lead;
        let farthest = spots[figure.samples(clade.node)].iter().map(reach).fold(0.0, f64::max);
        labels::draw_clade_name(&mut canvas, &clade, base.toward(angle, farthest), angle, pitch);
    }
    let branch = |node| Branch {
        end: at(node),
        angle: spokes[node].angle,
        length: length(node),
        opening: None,
    };
    let crowded = supports::draw(&mut canvas, job, branch);
    let unit = (canvas.bounds.height() / (1.1 * PAGE)).max(1.0);
    Scene { canvas, spots, scale, pitch, unit, crowded }
}

fn longer_side(spokes: &[Spoke]) -> f64 {
    let mut bounds = Bounds::default();
    spokes.iter().for_each(|&Spoke { x, y, .. }| bounds.cover(Point { x, y }, 0.0));
    bounds.width().max(bounds.height())
}

/// Draws the dots of each tip, and moves its name past them. Of dots that would hide each other
/// in a merged picture, the first is drawn.
fn draw_dots(canvas: &mut Canvas, job: Job, spots: &mut [Spot], size: f64) {
    let mut dotted = foldhash::HashSet::default();
    let margin = if job.is_named() { GAP / 2.0 } else { 0.0 };
    // Enlarged on a screen, a row of dots would drift apart.
    let most = if job.medium == Medium::Screen { 1 } else { usize::MAX };
    for track in job.figure.annotations.tracks.iter().take(most) {
        for (sample, spot) in spots.iter_mut().enumerate() {
            let offset = if job.is_named() { margin + size / 2.0 } else { 0.0 };
            let centre = spot.at.toward(spot.angle, spot.lead + offset);
            if let Some(color) = track.color(sample)
                && (!branches::merges(job) || dotted.insert(centre.square(1.5 * size)))
            {
                canvas.line(Pen::line(size, color), Course::Straight(centre, centre));
            }
            spot.lead += if job.medium == Medium::Paper { margin + size } else { 0.0 };
        }
    }
}
