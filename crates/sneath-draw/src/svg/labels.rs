//! The names of tips, with their markers, in any layout.

use std::borrow::Cow;

use sneath_tree::NodeId;

use super::canvas::{Canvas, Font, Pen, Point};
use crate::Figure;

/// The least distance between the middles of two names.
pub const LINE_HEIGHT: f64 = 15.0;
/// Between a branch and its label.
pub const GAP: f64 = 4.0;
/// The room that a marker takes before a name.
pub const MARKER: f64 = 13.0;

/// Where the name of a tip goes.
pub struct Place {
    /// The end of the tip's branch.
    pub tip: Point,
    /// The direction in which the name runs.
    pub angle: f64,
    /// How far beyond the tip the name is set, to line it up or to keep it clear of others.
    pub lead: f64,
}

/// Draws every tip's name at its place, led to by a dotted line if that is not at the tip.
pub fn draw(canvas: &mut Canvas, figure: &Figure, place: impl Fn(NodeId) -> Place) {
    for Place { tip, angle, lead } in figure.tree.tips().map(&place) {
        if figure.shows_names && lead > 2.0 * GAP {
            canvas.line(Pen::Leader, &[tip.toward(angle, GAP), tip.toward(angle, lead)]);
        }
    }
    for node in figure.tree.tips() {
        let Place { tip, angle, lead } = place(node);
        let mut font = Font::PLAIN;
        if let Some(group) = figure.groups.as_ref().and_then(|groups| groups.of(node)) {
            canvas.marker(group.marker, tip.toward(angle, lead + GAP + MARKER / 3.0));
            font.color = group.marker.color;
        }
        if figure.shows_names {
            canvas.text(font, tip.toward(angle, lead + indent(figure)), angle, &name(figure, node));
        }
    }
}

/// The room that the label of `tip` needs.
pub fn width(figure: &Figure, tip: NodeId) -> f64 {
    indent(figure) + Font::PLAIN.width(&name(figure, tip))
}

fn indent(figure: &Figure) -> f64 {
    if figure.groups.is_some() { GAP + MARKER } else { GAP }
}

fn name<'a>(figure: &Figure<'a>, tip: NodeId) -> Cow<'a, str> {
    let name = figure.label(tip);
    match figure.groups.as_ref().and_then(|groups| groups.of(tip)) {
        Some(group) if group.shares_marker => format!("{name} [{}]", group.name).into(),
        _ => name,
    }
}
