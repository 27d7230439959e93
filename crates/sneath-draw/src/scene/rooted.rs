//! The rectangular and circular layouts. From the root outwards come the tree, a strip for each
//! coloured column, and the names of the tips or of the large clades.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use itertools::Itertools;
use sneath_tree::NodeId;

use super::canvas::{Canvas, Pen};
use super::frame::Frame;
use super::supports::{self, Branch};
use super::{GAP, Job, LINE_HEIGHT, Medium, PAGE, SPACED_ROW, Scene, Spot, Writing};
use super::{branches, heatmap, labels};
use crate::clades::Clades;
use crate::colors::Color;
use crate::geometry::{Obstacles, Point};
use crate::layout;
use crate::letters::Font;

const USUAL_WIDTH: f64 = 500.0;
const LEVEL_WIDTH: f64 = 40.0;
/// From one strip to the next, and how much of that is coloured.
const STRIP: f64 = 16.0;
const STRIP_FILLED: f64 = 14.0;
/// A merged strip has this many stripes.
const STRIPES: usize = 2000;
/// The share of a circular tree's radius that is left open around the root.
const HOLE: f64 = 0.04;
/// How much of its colour lies behind a named clade.
const TINT: f64 = 0.1;

pub fn draw_rectangular(job: Job) -> Scene {
    let figure = job.figure;
    let roomy = if figure.shows_supports { SPACED_ROW } else { LINE_HEIGHT };
    let row_height =
        if job.is_named() { roomy } else { roomy.min(PAGE / figure.tip_count() as f64) };
    let scale = job.extent.unwrap_or(figure.depths.width(USUAL_WIDTH, LEVEL_WIDTH));
    let has_columns =
        !figure.annotations.tracks.is_empty() || !figure.annotations.labels.is_empty();
    let plan = Plan {
        job,
        frame: Frame::Stack { row_height },
        rows: layout::rows(
            figure.tree,
            figure.shows_supports && (row_height == roomy || job.medium == Medium::Screen),
        ),
        hole: 0.0,
        scale,
        unit: 1.0,
    };
    let mut canvas = job.canvas();
    // In its gap between two whole rows, a support can touch nothing.
    canvas.obstacles = (!job.is_named()).then(|| Obstacles::new(scale));
    let mut scene = plan.draw(canvas, (has_columns || figure.heatmap.is_some()).then_some(scale));
    if let Some(matrix) = &figure.heatmap {
        heatmap::draw(&mut scene.canvas, figure, matrix, row_height);
    }
    scene
}

pub fn draw_circular(job: Job) -> Scene {
    let figure = job.figure;
    // The headings of several rings stand in an opening at the top.
    let headings =
        figure.annotations.tracks.iter().map(|track| Font::PLAIN.width(&track.groups.title));
    let widest = headings.fold(0.0, f64::max) + 3.0 * GAP;
    let wedge = |opening: f64| (TAU - opening) / figure.tip_count() as f64;
    let radius = job.radii(wedge(0.0)).1.min(PAGE / 2.0);
    let opening =
        if figure.annotations.tracks.len() > 1 { (widest / radius).min(FRAC_PI_2) } else { 0.0 };
    let (clear, scale) = job.radii(wedge(opening));
    let ring = clear.max((1.0 + HOLE) * scale);
    let plan = Plan {
        job,
        frame: Frame::Ring { wedge: wedge(opening) },
        rows: layout::rows(figure.tree, figure.shows_supports && figure.shows_names),
        hole: HOLE * scale,
        scale,
        unit: (ring / (0.6 * PAGE)).max(1.0),
    };
    let mut canvas = job.canvas();
    canvas.obstacles =
        (figure.shows_supports || !job.is_named()).then(|| Obstacles::new(2.0 * ring));
    plan.draw(canvas, Some(ring))
}

struct Plan<'a> {
    job: Job<'a>,
    frame: Frame,
    rows: Vec<f64>,
    /// The depth of the root.
    hole: f64,
    scale: f64,
    unit: f64,
}

impl Plan<'_> {
    fn depth(&self, node: NodeId) -> f64 {
        self.hole + self.job.figure.depths.of_node[node] * self.scale
    }

    fn at(&self, node: NodeId) -> Point {
        self.frame.at(self.rows[node], self.depth(node))
    }

    /// Draws everything, with the tips' labels lined up no nearer than `least_edge`, if given.
    fn draw(&self, mut canvas: Canvas, least_edge: Option<f64>) -> Scene {
        let Self { job, frame, .. } = *self;
        let (figure, tree) = (job.figure, job.figure.tree);
        let edge = least_edge.map(|least| self.edge(least));
        let pitch = frame.pitch(edge.unwrap_or(self.scale));
        let clades = Clades::new(figure);
        branches::draw(&mut canvas, job, clades.as_ref(), (self.scale, pitch), |node| {
            let stem = tree
                .parent(node)
                .map(|parent| frame.along(self.rows[node], self.depth(parent), self.depth(node)));
            let last = tree.children(node).skip(1).last();
            let fork = last
                .map(|last| frame.across(self.depth(node), self.rows[node + 1], self.rows[last]));
            stem.into_iter().chain(fork)
        });

        let outer = edge.map(|edge| self.draw_strips(&mut canvas, edge));
        let spot = |tip| Spot {
            at: self.at(tip),
            angle: frame.angle(self.rows[tip]),
            lead: outer.map_or(0.0, |outer| outer - self.depth(tip)),
        };
        let spots: Vec<_> = tree.tips().map(spot).collect();
        let is_led =
            job.is_named() || (job.medium == Medium::Paper && clades.is_some() && pitch >= GAP);
        for (tip, &spot) in tree.tips().zip(&spots).filter(|_| is_led) {
            labels::draw_leader(&mut canvas, spot, edge.map_or(0.0, |edge| edge - self.depth(tip)));
        }
        // Beside a stack, names cost no height, so their room is kept however close the rows are.
        let room = if matches!(frame, Frame::Stack { .. }) { LINE_HEIGHT } else { pitch };
        labels::draw_names(&mut canvas, job, &spots, room);
        if let (Some(clades), Some(edge), Some(outer), false) =
            (&clades, edge, outer, job.is_named())
        {
            self.draw_clades(&mut canvas, clades, edge, outer);
        }
        let crowded = supports::draw(&mut canvas, job, |node| Branch {
            end: self.at(node),
            angle: frame.angle(self.rows[node]),
            length: self.depth(node) - self.depth(tree.parent(node).unwrap_or(node)),
            opening: Some(frame.pitch(self.depth(node))),
        });
        Scene { canvas, spots, scale: self.scale, pitch, unit: self.unit, crowded }
    }

    /// A depth beyond every tip and, if all are written, every support.
    fn edge(&self, least: f64) -> f64 {
        let supports = self.job.figure.supports().filter(|_| self.job.is_named());
        let ends = supports
            .map(|(node, text)| self.depth(node) + supports::INDENT + Font::SMALL.width(&text));
        ends.fold(least, f64::max)
    }

    /// Draws the strips from `edge` outwards, and returns the depth at which they end.
    fn draw_strips(&self, canvas: &mut Canvas, edge: f64) -> f64 {
        let (tracks, tips) = (&self.job.figure.annotations.tracks, self.job.figure.tip_count());
        // A stripe shows one of its tips. Showing their commonest value would hide minorities.
        let step = if branches::merges(self.job) { tips.div_ceil(STRIPES) } else { 1 };
        let mut outer = edge;
        for track in tracks {
            let inner = outer + if outer == edge { GAP } else { STRIP - STRIP_FILLED } * self.unit;
            outer = inner + STRIP_FILLED * self.unit;
            let mut first = 0;
            for (stripes, color) in
                (0..tips).step_by(step).map(|tip| track.color(tip)).dedup_with_count()
            {
                let run = first..tips.min(first + stripes * step);
                first = run.end;
                color.inspect(|&color| {
                    canvas.fill(Pen::Fill(color), &self.frame.band(run, inner..outer))
                });
            }
            let middle = (inner + outer) / 2.0;
            canvas.keep_clear(
                self.frame.across(middle, 0.0, tips as f64 - 1.0).capsules(outer - inner),
            );
            if tracks.len() > 1 {
                let angle = if matches!(self.frame, Frame::Stack { .. }) { -FRAC_PI_2 } else { PI };
                let start = self.frame.at(-0.5, middle).toward(angle, GAP * self.unit);
                canvas.write(Writing::new(
                    Font::PLAIN.scaled(self.unit),
                    start,
                    angle,
                    &track.groups.title,
                ));
            }
        }
        if let Frame::Ring { .. } = self.frame {
            canvas.bounds.cover(Point::ORIGIN, outer);
        }
        outer
    }

    fn draw_clades(&self, canvas: &mut Canvas, clades: &Clades, edge: f64, outer: f64) {
        for clade in clades.large() {
            let tips = self.job.figure.samples(clade.node);
            let middle = (tips.start + tips.end - 1) as f64 / 2.0;
            let backdrop = Pen::Backdrop(Color::WHITE.mixed(clade.color, TINT));
            canvas.fill(backdrop, &self.frame.band(tips, self.depth(clade.node)..edge + GAP));
            let (at, angle) = (self.frame.at(middle, outer), self.frame.angle(middle));
            labels::draw_clade_name(canvas, &clade, at, angle, self.frame.pitch(outer));
        }
    }
}
