//! Whether all tips of a tree are equally far from its root.

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::number::{self, denoise};
use sneath_tree::Tree;

use super::{FORGIVEN_SHARE, Verdict};

/// The most that rounding the lengths can put between two tips' depths, if they seem rounded: to
/// the decimals of the finest, which must be four or more, or to the digits of the longest.
pub fn default_tree_tolerance(tree: &Tree) -> f64 {
    // The places of the first and last digits.
    let places = |length: f64| {
        let text = format!("{:e}", length.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let first: i32 = exponent.parse().unwrap_or(0);
        (first, first - digits.len().saturating_sub(2) as i32)
    };
    let places =
        tree.nodes().map(|node| tree.length(node).filter(|&l| l != 0.0).map(places)).collect_vec();
    let finest = places.iter().flatten().map(|&(_, last)| last).min().unwrap_or(0);
    let spread = places.iter().flatten().map(|&(first, last)| first - last).max().unwrap_or(0);
    // Short numbers such as 2e-9 were typed, however many decimals they have.
    if finest > -4 || spread < 2 {
        return 0.0;
    }
    let mut units = vec![0.0; places.len()];
    for node in tree.nodes().skip(1) {
        let place = places[node].map_or(finest, |(first, _)| finest.max(first - spread));
        let unit = number::parse(format!("1e{place}").as_bytes()).unwrap_or(0.0);
        units[node] = units[tree.parent(node).unwrap_or(Tree::ROOT)] + unit;
    }
    // Each of two paths is off by up to half its units.
    let most = units.into_iter().fold(0.0, f64::max);
    denoise(most, 1e9 * most)
}

/// Whether the tips' distances from the root differ by no more than `tolerance`. A witness is the
/// nodes of the farthest tip and the nearest. Every branch must have a length.
pub fn check_tree(tree: &Tree, tolerance: f64) -> Result<Verdict> {
    let depths = tree.depths()?;
    let scale = depths.iter().fold(0.0, |scale, depth| depth.abs().max(scale));
    let extremes = tree.tips().minmax_by(|&a, &b| depths[a].total_cmp(&depths[b]));
    let (near, far) = extremes.into_option().expect("a tree has a tip");
    let (excess, slack) = (depths[far] - depths[near], FORGIVEN_SHARE * scale);
    Ok(if excess > tolerance + slack {
        Verdict { witness: vec![far, near], excess: denoise(excess, scale) }
    } else {
        Verdict::held(excess, slack)
    })
}
