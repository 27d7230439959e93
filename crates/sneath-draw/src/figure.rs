//! Everything that one picture shows.

use std::borrow::Cow;

use sneath_tree::{NodeId, Tree};

use crate::layout::{self, Depths};
use crate::{Groups, Heatmap};

/// What to leave out of a figure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Ignore branch lengths and line the tips up.
    pub cladogram: bool,
    /// Leave out the labels of inner nodes.
    pub hide_supports: bool,
    /// Leave out all labels, which lets a tree of any size fit on a page.
    pub overview: bool,
}

/// A tree that is ready to be drawn, with whatever goes beside it.
#[derive(Debug)]
pub struct Figure<'a> {
    /// The colours of the tips.
    pub groups: Option<Groups>,
    /// Distances to show beside the tips.
    pub heatmap: Option<Heatmap<'a>>,
    pub(crate) tree: &'a Tree,
    pub(crate) depths: Depths,
    pub(crate) shows_names: bool,
    pub(crate) shows_supports: bool,
}

impl<'a> Figure<'a> {
    /// Lays out `tree`. It is drawn to scale if every branch has a length, with negative lengths
    /// as zero, and otherwise as a cladogram.
    pub fn new(tree: &'a Tree, options: Options) -> Self {
        let to_scale = (!options.cladogram).then(|| layout::to_scale(tree)).flatten();
        let has_support = |node| !tree.is_tip(node) && !tree.label(node).is_empty();
        Self {
            groups: None,
            heatmap: None,
            tree,
            depths: to_scale.unwrap_or_else(|| layout::cladogram(tree)),
            shows_names: !options.overview,
            shows_supports: !(options.overview || options.hide_supports)
                && tree.nodes().any(has_support),
        }
    }

    /// Whether branches are drawn in proportion to their lengths.
    pub fn is_to_scale(&self) -> bool {
        self.depths.is_to_scale()
    }

    /// A tip's name, or the support of an inner node if there is one to show.
    pub(crate) fn label(&self, node: NodeId) -> Cow<'a, str> {
        let shown = if self.tree.is_tip(node) { self.shows_names } else { self.shows_supports };
        printable(if shown { self.tree.label(node) } else { "" })
    }

    /// The supports to show. A node with a single child has no line of its own to put one on.
    pub(crate) fn supports(&self) -> impl Iterator<Item = (NodeId, Cow<'a, str>)> {
        let forks = self.tree.nodes().filter(|&node| self.tree.children(node).nth(1).is_some());
        forks.map(|node| (node, self.label(node))).filter(|(_, support)| !support.is_empty())
    }
}

/// Replaces the characters that a terminal would obey or that XML forbids.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}
