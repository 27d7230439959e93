//! Whether all tips of a tree are equally far from its root.

use itertools::Itertools;
use sneath_io::Result;
use sneath_io::number::denoise;
use sneath_tree::{NodeId, Tree};

use super::SLACK;

/// A tip and its distance from the root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tip {
    /// The tip.
    pub node: NodeId,
    /// The length of its path from the root.
    pub depth: f64,
}

/// The farthest tip and the nearest, if their distances from the root differ by more than
/// `tolerance`. Every branch must have a length.
pub fn uneven_tips(tree: &Tree, tolerance: f64) -> Result<Option<[Tip; 2]>> {
    let depths = tree.depths()?;
    let scale = depths.iter().fold(0.0, |scale, depth| depth.abs().max(scale));
    let tips = tree.tips().map(|node| Tip { node, depth: denoise(depths[node], scale) });
    let extremes = tips.minmax_by(|a, b| a.depth.total_cmp(&b.depth)).into_option();
    let uneven = extremes.filter(|(near, far)| far.depth - near.depth > tolerance + SLACK * scale);
    Ok(uneven.map(|(near, far)| [far, near]))
}
