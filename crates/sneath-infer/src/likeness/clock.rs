//! Whether all tips of a tree are equally far from its root.

use itertools::Itertools;
use sneath_io::Result;
use sneath_io::number::denoise;
use sneath_tree::Tree;

use super::{SLACK, Verdict};

/// Whether the tips' distances from the root differ by no more than `tolerance`. A witness is the
/// nodes of the farthest tip and the nearest. Every branch must have a length.
pub fn check_tree(tree: &Tree, tolerance: f64) -> Result<Verdict> {
    let depths = tree.depths()?;
    let scale = depths.iter().fold(0.0, |scale, depth| depth.abs().max(scale));
    let extremes = tree.tips().minmax_by(|&a, &b| depths[a].total_cmp(&depths[b]));
    let (near, far) = extremes.into_option().expect("a tree has a tip");
    let (excess, slack) = (depths[far] - depths[near], SLACK * scale);
    Ok(if excess > tolerance + slack {
        Verdict { witness: vec![far, near], excess: denoise(excess, scale) }
    } else {
        Verdict::held(excess, slack)
    })
}
