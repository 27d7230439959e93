//! Growing a tree from clades, keeping each that fits with those before it.
//!
//! A clade fits exactly if it is the union of some children of one node. The test works down from
//! the clade to parts that were kept, and up from those to the children that hold them. It costs
//! O(n) at worst, but it climbs by jumps and starts from the clade's outermost tips, so it meets a
//! conflict early. Both aids age as the tree grows, and are renewed once tests have cost as much.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use itertools::Itertools;

use super::Key;

/// A set of tips, as the clades that made it up when it was first seen.
#[derive(Debug)]
pub struct Clade {
    pub key: Key,
    pub size: u32,
    /// Where the numbers of its parts lie in a list that all clades share.
    pub parts: Range<usize>,
    /// The whole weights of the trees that hold it, summed.
    pub weight: u128,
    /// Its lengths times their trees' weights; NaN once a tree has given it none.
    pub total_length: f64,
}

impl Clade {
    pub fn new(key: Key, size: u32, parts: Range<usize>) -> Self {
        Self { key, size, parts, weight: 0, total_length: 0.0 }
    }
}

/// The tree so far.
pub struct Nesting<'a> {
    clades: &'a [Clade],
    parts: &'a [u32],
    /// The tips come first.
    pub nodes: Vec<Kept>,
    node_of: Vec<Option<u32>>,
    /// Each clade's first and last tip, in the order that the tree had at the last renewal.
    outermost: Vec<[u32; 2]>,
    /// Steps taken since then.
    steps: usize,
}

pub struct Kept {
    pub clade: usize,
    /// The root is its own.
    pub parent: usize,
    /// Some ancestor. Insertions leave it one, but let the steps between jumps grow.
    jump: usize,
    children: usize,
    /// The last candidate whose test passed here.
    seen_by: usize,
}

impl<'a> Nesting<'a> {
    /// The unresolved tree. The first `tips` of the `clades` are the tips.
    pub fn star(clades: &'a [Clade], parts: &'a [u32], tips: usize) -> Self {
        let node_of = vec![None; clades.len()];
        let mut nesting =
            Self { clades, parts, nodes: Vec::new(), node_of, outermost: Vec::new(), steps: 0 };
        let whole = clades.iter().skip(tips).position(|clade| clade.size as usize == tips);
        for tip in 0..tips {
            nesting.push(tip, if whole.is_some() { tips } else { tip }, 0);
        }
        if let Some(whole) = whole {
            nesting.push(tips + whole, tips, tips);
        }
        nesting
    }

    pub fn insert_if_compatible(&mut self, clade: usize) {
        if self.steps > 4 * self.clades.len() {
            let downwards = (0..self.nodes.len())
                .sorted_by_cached_key(|&node| Reverse(self.size(node)))
                .collect_vec();
            self.lay_jumps(&downwards[1..]);
            self.find_outermost(&downwards[1..]);
            self.steps = 0;
        }
        let Some((parent, children)) = self.siblings_that_make(clade) else { return };
        let node = self.nodes.len();
        children.iter().for_each(|&child| self.nodes[child].parent = node);
        self.nodes[parent].children -= children.len() - 1;
        self.push(clade, parent, children.len());
    }

    fn push(&mut self, clade: usize, parent: usize, children: usize) {
        self.node_of[clade] = Some(self.nodes.len() as u32);
        self.nodes.push(Kept { clade, parent, jump: parent, children, seen_by: usize::MAX });
    }

    fn size(&self, node: usize) -> u32 {
        self.clades[self.nodes[node].clade].size
    }

    /// With these jumps any ancestor is O(log n) steps away (Myers 1983).
    fn lay_jumps(&mut self, downwards: &[usize]) {
        let mut depths = vec![0; self.nodes.len()];
        for &node in downwards {
            let parent = self.nodes[node].parent;
            let near = self.nodes[parent].jump;
            let far = self.nodes[near].jump;
            let are_equal = depths[parent] + depths[far] == 2 * depths[near];
            self.nodes[node].jump = if are_equal { far } else { parent };
            depths[node] = depths[parent] + 1;
        }
    }

    fn find_outermost(&mut self, downwards: &[usize]) {
        // The first place not yet given to a child; for a tip, that stays its own place.
        let mut places = vec![0; self.nodes.len()];
        for &node in downwards {
            let parent = self.nodes[node].parent;
            places[node] = places[parent];
            places[parent] += self.size(node);
        }
        self.outermost.clear();
        for (number, clade) in (0..).zip(self.clades) {
            let parts = self.parts[clade.parts.clone()].iter();
            let tips = parts.flat_map(|&part| self.outermost[part as usize]);
            let ends = tips.minmax_by_key(|&tip| places[tip as usize]).into_option();
            self.outermost.push(ends.map_or([number; 2], Into::into));
        }
    }

    fn siblings_that_make(&mut self, clade: usize) -> Option<(usize, Vec<usize>)> {
        let size = self.clades[clade].size;
        let (mut common_parent, mut siblings, mut room) = (None, Vec::new(), size);
        let mut pending = VecDeque::from([clade]);
        pending.extend(self.outermost.get(clade).into_iter().flatten().map(|&tip| tip as usize));
        while let Some(next) = pending.pop_front() {
            self.steps += 1;
            let Some(node) = self.node_of[next].map(|node| node as usize) else {
                let parts = &self.parts[self.clades[next].parts.clone()];
                pending.extend(parts.iter().map(|&part| part as usize));
                continue;
            };
            if std::mem::replace(&mut self.nodes[node].seen_by, clade) == clade {
                continue;
            }
            let Kept { parent, jump, .. } = self.nodes[node];
            if let Some(above) = [jump, parent].into_iter().find(|&above| self.size(above) < size) {
                pending.push_back(self.nodes[above].clade);
                continue;
            }
            if *common_parent.get_or_insert(parent) != parent || self.nodes[parent].children < 3 {
                return None;
            }
            room = room.checked_sub(self.clades[next].size)?;
            siblings.push(node);
        }
        Some((common_parent?, siblings))
    }
}
