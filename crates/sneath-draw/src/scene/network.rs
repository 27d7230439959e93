//! A network's circles, sliced by colour, and its edges with their distances.

use std::cmp::Reverse;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use itertools::Itertools;

use super::canvas::{Canvas, Pen};
use super::{GAP, Medium, PAGE, Scene, Spot, Writing};
use crate::Network;
use crate::colors::Color;
use crate::geometry::{Bounds, Capsule, Course, Obstacles};
use crate::letters::Font;
use crate::metadata::Track;
use crate::network::{Circle, Edge, RING};

/// Of a circle when no column is coloured.
const PLAIN_FILL: Color = Color([0xdd, 0xe6, 0xee]);
/// A viewer shows crowded distances from this enlargement.
const ROOMY_ZOOM: f64 = 2.0;
/// The room that a viewer can count on for the name of a circle.
const NAME_PITCH: f64 = 11.0;

impl Scene {
    pub fn of_network(network: &Network, medium: Medium) -> Self {
        let (circles, mut canvas) = (network.circles(), Canvas::new(1));
        let mut bounds = Bounds::default();
        circles.iter().for_each(|circle| bounds.cover(circle.centre, circle.radius));
        let side = bounds.width().max(bounds.height());
        let unit = (side / (1.2 * PAGE)).max(1.0);
        (canvas.bounds, canvas.obstacles) = (bounds, Some(Obstacles::new(side)));
        circles
            .iter()
            .for_each(|circle| draw_circle(&mut canvas, circle, &network.annotations.tracks));
        let weight = if medium == Medium::Paper { unit.sqrt() } else { 1.0 };
        let mut crowded = draw_edges(&mut canvas, network, &circles, weight, medium);
        let spots = spots(network, &circles);
        if network.options.shows_names() && medium == Medium::Paper {
            let by_size = circles
                .iter()
                .zip(&spots)
                .sorted_by_key(|(circle, _)| Reverse(circle.samples.len()));
            for (circle, &spot) in by_size {
                crowded +=
                    usize::from(!draw_name(&mut canvas, spot, &network.caption(circle.samples)));
            }
        }
        Self { canvas, spots, scale: side, pitch: NAME_PITCH, unit, crowded }
    }
}

/// The first column slices the circle, and each further one a ring around it.
fn draw_circle(canvas: &mut Canvas, circle: &Circle, tracks: &[Track]) {
    let &Circle { centre, radius, samples } = circle;
    let core = radius - RING * tracks.len().saturating_sub(1) as f64;
    let backdrop = if tracks.is_empty() { PLAIN_FILL } else { Color::WHITE };
    canvas.fill(Pen::Backdrop(backdrop), &[Course::circle(centre, radius)]);
    for (ring, track) in tracks.iter().enumerate() {
        let outer = core + RING * ring as f64;
        let inner = if ring == 0 { 0.0 } else { outer - RING + 1.0 };
        let arc = |radius, from, to| Course::Arc { centre, radius, from, to };
        let mut from = -FRAC_PI_2;
        for (count, color) in
            samples.iter().map(|&sample| track.color(sample)).sorted().dedup_with_count()
        {
            let to = from + TAU * count as f64 / samples.len() as f64;
            color.inspect(|&color| {
                canvas.fill(Pen::Fill(color), &[arc(outer, from, to), arc(inner, to, from)])
            });
            from = to;
        }
    }
    canvas.fill(Pen::Outline(Color::INK), &[Course::circle(centre, radius)]);
    canvas.keep_clear([Capsule::disc(centre, radius)]);
    if samples.len() > 1 {
        let count =
            Writing::centred(Font::SMALL.colored(Color::INK), centre, &samples.len().to_string());
        let hub = Font::SMALL.width(&count.text) / 2.0 + 2.0;
        canvas.fill(Pen::Cover, &[Course::circle(centre, hub)]);
        canvas.write(count);
    }
}

/// Draws each edge, broken by its distance if that touches nothing else, and counts those without.
fn draw_edges(
    canvas: &mut Canvas,
    network: &Network,
    circles: &[Circle],
    weight: f64,
    medium: Medium,
) -> usize {
    let line = |&Edge { a, b, .. }: &Edge| {
        let (a, b) = (&circles[a], &circles[b]);
        let length = a.centre.distance(b.centre);
        let [from, to] =
            [a.radius, length - b.radius].map(|along| a.centre.between(b.centre, along / length));
        Capsule { from, to, radius: 0.5 }
    };
    canvas.keep_clear(network.edges.iter().map(line));
    let (mut lines, mut crowded) = (Vec::new(), 0);
    for edge in &network.edges {
        let pen = pen(edge, weight);
        let own @ Capsule { from, to, .. } = line(edge);
        let label = |share| {
            Writing::centred(
                Font::SMALL.scaled(1.1).colored(Color::INK),
                from.between(to, share),
                &edge.label,
            )
        };
        let is_wanted = network.options.shows_supports();
        let mut choices = [0.5, 0.65, 0.35, 0.8, 0.2].into_iter().filter(|_| is_wanted).map(label);
        let Some(label) =
            choices.find(|label| canvas.in_the_way(label.room()).all(|other| other == own))
        else {
            lines.push((pen, Course::Straight(from, to)));
            if is_wanted && medium == Medium::Screen {
                canvas.writings.push(label(0.5).shown_at(ROOMY_ZOOM..f64::MAX));
            }
            crowded += usize::from(is_wanted);
            continue;
        };
        // The line stops where it meets the box around the label.
        let (sin, cos) = libm::sincos(from.direction(to));
        let gap = ((label.font.width(&label.text) / 2.0 + 2.5) / cos.abs())
            .min(0.7 * label.font.size / sin.abs());
        for end in [from, to] {
            let share = (gap / label.at.distance(end)).min(1.0);
            lines.push((pen, Course::Straight(end, label.at.between(end, share))));
        }
        canvas.write(label);
    }
    lines.into_iter().for_each(|(pen, course)| canvas.line(pen, course));
    crowded
}

/// Lengths cannot be to scale, so close samples are also joined more boldly.
fn pen(edge: &Edge, weight: f64) -> Pen {
    match edge.remoteness {
        ..=0.5 => Pen::line(2.2 * weight, Color::INK),
        ..=2.0 => Pen::line(1.2 * weight, Color::GREY),
        _ => Pen::line(weight, Color::GREY.mixed(Color::WHITE, 0.4)),
    }
}

/// Each circle's name points into the widest angle between its edges.
fn spots(network: &Network, circles: &[Circle]) -> Vec<Spot> {
    let mut directions = vec![Vec::new(); circles.len()];
    for (from, to) in network.edges.iter().flat_map(|edge| [(edge.a, edge.b), (edge.b, edge.a)]) {
        directions[from].push(circles[from].centre.direction(circles[to].centre));
    }
    let spot = |(circle, mut directions): (&Circle, Vec<f64>)| {
        directions.sort_by(f64::total_cmp);
        directions.extend(directions.first().map(|first| first + TAU));
        let widest = directions
            .iter()
            .tuple_windows()
            .max_by(|(a, b), (c, d)| (*b - *a).total_cmp(&(*d - *c)));
        Spot {
            at: circle.centre,
            angle: widest.map_or(FRAC_PI_2, |(a, b)| (a + b) / 2.0),
            lead: circle.radius,
        }
    };
    circles.iter().zip(directions).map(spot).collect()
}

/// Level if it can be, or else pointing away from the circle, or at last over its edges.
fn draw_name(canvas: &mut Canvas, Spot { at, angle, lead }: Spot, name: &str) -> bool {
    let font = Font::SMALL.scaled(1.1);
    let start = |angle| at.toward(angle, lead + 0.8 * GAP);
    let angles =
        [0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0].map(|turns| angle + turns * FRAC_PI_4);
    let level = angles.map(|angle| Writing::beyond(font, start(angle), angle, name));
    let choices =
        level.into_iter().chain(angles.map(|angle| Writing::new(font, start(angle), angle, name)));
    // Beside another circle, it would seem to be that one's name.
    let is_stranger = |other: Capsule| other.from == other.to && other.from != at;
    let unmistakable =
        choices.filter(|name| !canvas.in_the_way(name.room().widened(1.5 * GAP)).any(is_stranger));
    let unmistakable = unmistakable.collect_vec();
    let is_line = |other: Capsule| other.radius < GAP;
    let over_lines =
        unmistakable.iter().find(|name| canvas.in_the_way(name.room()).all(is_line)).cloned();
    if canvas.write_if_clear(unmistakable) {
        return true;
    }
    let Some(name) = over_lines else { return false };
    let [from, to] = name.ends();
    let side = |turn: f64| [from, to].map(|end| end.toward(name.angle + turn, font.size / 2.0));
    let ([a, b], [d, c]) = (side(FRAC_PI_2), side(-FRAC_PI_2));
    canvas.fill(Pen::Cover, &[Course::Straight(a, b), Course::Straight(c, d)]);
    canvas.write(name);
    true
}
