//! Where the nodes lie, in units that know nothing of characters or pixels. All of it is O(n).

use std::f64::consts::TAU;

use sneath_tree::Tree;

/// How far each node is from the root.
#[derive(Debug)]
pub struct Depths {
    /// From 0 at the root to 1 at the farthest tip; all 0 if the tree has no extent.
    pub of_node: Vec<f64>,
    extent: Extent,
}

/// What a depth of 1 stands for.
#[derive(Clone, Copy, Debug)]
enum Extent {
    Length(f64),
    Levels(f64),
}

/// A round length and the depth that it spans.
pub struct ScaleBar {
    pub label: String,
    pub depth: f64,
}

/// Depths in proportion to branch lengths, or `None` if a branch has none.
pub fn to_scale(tree: &Tree) -> Option<Depths> {
    let mut of_node = vec![0.0; tree.nodes().len()];
    for (node, parent) in tree.branches() {
        of_node[node] = of_node[parent] + tree.length(node)?.max(0.0);
    }
    let height = of_node.iter().copied().fold(0.0, f64::max);
    if height > 0.0 {
        of_node.iter_mut().for_each(|depth| *depth /= height);
    }
    Some(Depths { of_node, extent: Extent::Length(height) })
}

/// Depths that line the tips up, with each node as near to them as it can be.
pub fn cladogram(tree: &Tree) -> Depths {
    let mut heights = vec![0.0_f64; tree.nodes().len()];
    for (node, parent) in tree.branches().rev() {
        heights[parent] = heights[parent].max(heights[node] + 1.0);
    }
    let levels = heights[Tree::ROOT];
    let of_node = heights.into_iter().map(|height| (levels - height) / levels.max(1.0)).collect();
    Depths { of_node, extent: Extent::Levels(levels) }
}

impl Depths {
    pub fn is_to_scale(&self) -> bool {
        self.length().is_some()
    }

    /// The branch length that a depth of 1 stands for, if the tree is to scale.
    pub fn length(&self) -> Option<f64> {
        match self.extent {
            Extent::Length(length) => Some(length),
            Extent::Levels(_) => None,
        }
    }

    /// How much of `room` the tree should fill: a cladogram needs only `level` for each level.
    pub fn width(&self, room: f64, level: f64) -> f64 {
        match self.extent {
            Extent::Length(_) => room,
            Extent::Levels(levels) => room.min(levels * level),
        }
    }

    /// The longest bar of 1, 2 or 5 times a power of ten that is at most a third of the tree.
    pub fn scale_bar(&self) -> Option<ScaleBar> {
        let height = self.length()?;
        let most = Some(height / 3.0).filter(|most| most.is_normal())?;
        let text = format!("{most:e}");
        let digit = match text.as_bytes()[0] {
            b'1' => 1,
            b'2'..=b'4' => 2,
            _ => 5,
        };
        let length: f64 = format!("{digit}{}", &text[text.find('e')?..]).parse().ok()?;
        Some(ScaleBar { label: sneath_io::number::significant(length), depth: length / height })
    }
}

/// Each node's place across the tree, with the tips at 0, 1, 2….
///
/// An inner node lies midway between its outer children. With `in_gaps` it lies instead between
/// the tips of its two middle children, on a line that no other branch or name is on, so that a
/// label after it never overlaps anything.
pub fn rows(tree: &Tree, in_gaps: bool) -> Vec<f64> {
    let runs = tree.tip_runs();
    let mut rows: Vec<_> = runs.iter().map(|run| f64::from(run.start)).collect();
    for node in tree.nodes().rev() {
        let mut children = tree.children(node);
        let Some((count, last)) = children.clone().enumerate().last() else { continue };
        let middle = children.nth(count.div_ceil(2)).filter(|_| in_gaps && count > 0);
        rows[node] = match middle {
            Some(middle) => f64::from(runs[middle].start) - 0.5,
            None => (rows[node + 1] + rows[last]) / 2.0,
        };
    }
    rows
}

/// A node of an unrooted drawing.
#[derive(Clone, Copy, Default)]
pub struct Spoke {
    pub x: f64,
    pub y: f64,
    /// The direction of the branch that leads to it, in radians.
    pub angle: f64,
}

/// Felsenstein's equal-angle layout. Each tip has a
/// wedge of equal angle to itself, whose apex is its parent, so no two branches cross.
pub fn equal_angle(tree: &Tree, depths: &Depths) -> Vec<Spoke> {
    let runs = tree.tip_runs();
    let wedge = TAU / tree.tips().count() as f64;
    let mut spokes = vec![Spoke::default(); tree.nodes().len()];
    for (node, parent) in tree.branches() {
        let angle = wedge * (f64::from(runs[node].start) + f64::from(runs[node].end)) / 2.0;
        let length = depths.of_node[node] - depths.of_node[parent];
        let ((sin, cos), from) = (libm::sincos(angle), spokes[parent]);
        spokes[node] = Spoke { x: from.x + length * cos, y: from.y + length * sin, angle };
    }
    spokes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(newick: &str) -> Tree {
        newick.parse().unwrap()
    }

    #[test]
    fn inner_nodes_lie_midway_or_in_gaps() {
        let tree = tree("(((A,B),C),D,E);");
        assert_eq!(rows(&tree, false), [2.625, 1.25, 0.5, 0.0, 1.0, 2.0, 3.0, 4.0]);
        assert_eq!(rows(&tree, true), [2.5, 1.5, 0.5, 0.0, 1.0, 2.0, 3.0, 4.0]);
    }

    #[test]
    fn negative_lengths_are_zero_and_absent_ones_give_no_scale() {
        let depths = |newick| to_scale(&tree(newick)).map(|depths| depths.of_node);
        assert_eq!(depths("((A:-1,B:2):2,C:1);").unwrap(), [0.0, 0.5, 0.5, 1.0, 0.25]);
        assert_eq!(depths("(A:0,B:0);").unwrap(), [0.0; 3]);
        assert_eq!(depths("(A:1,B);"), None);
    }

    #[test]
    fn scale_bars_are_round() {
        for (height, label) in [("0.4", "0.1"), ("8", "2"), ("2900", "500"), ("4e-9", "1e-9")] {
            let depths = to_scale(&tree(&format!("(A:{height},B:0);"))).unwrap();
            assert_eq!(depths.scale_bar().unwrap().label, label);
        }
    }

    #[test]
    fn unrooted_branches_keep_their_lengths() {
        let tree = tree("((A:1,B:2):2,C:4,(D:1,E:3):1);");
        let spokes = equal_angle(&tree, &to_scale(&tree).unwrap());
        for (node, parent) in tree.branches() {
            let drawn =
                (spokes[node].x - spokes[parent].x).hypot(spokes[node].y - spokes[parent].y);
            assert!((4.0 * drawn - tree.length(node).unwrap()).abs() < 1e-12);
        }
    }
}
