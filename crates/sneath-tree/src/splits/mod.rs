//! A tree as the set of ways in which its branches part the tips.
//!
//! A set of tips is known by the sum of their names' 128-bit hashes, so one pass gives a tree's
//! splits, and no name is looked up. Among a billion splits the chance that two share a key is
//! below 10⁻²⁰.

pub mod compare;
pub mod consensus;
mod evidence;
mod nesting;
pub mod support;
#[cfg(test)]
mod tests;
mod transfer;

use foldhash::HashSet;
use hashbrown::HashTable;
use sneath_error::{Error, Result};
use twox_hash::XxHash3_128;

use crate::tree::joined;
use crate::{Fault, NodeId, Tree};

type Key = u128;

const NO_SPLIT: u32 = u32::MAX;

/// Whether the root's place counts. If it does, the "splits" are clades.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The two branches at a two-way root are one.
    Unrooted,
    /// Every branch is known by the tips below it.
    Rooted,
}

#[derive(Clone, Copy, Debug)]
struct Split {
    key: Key,
    /// NaN if there is none.
    length: f64,
    /// The first node whose branch makes this split.
    node: u32,
    /// One side is a single tip, so every tree has it.
    is_trivial: bool,
}

impl Split {
    fn is_informative(&self, evidence: &evidence::Evidence) -> bool {
        !self.is_trivial && evidence.counts(self.node as usize, self.length())
    }

    fn length(&self) -> Option<f64> {
        Some(self.length).filter(|length| !length.is_nan())
    }
}

/// The distinct splits of a tree, in written order.
#[derive(Debug)]
struct Splits {
    list: Vec<Split>,
    /// Each node's place in `list`.
    of_node: Vec<u32>,
    all_tips: Key,
}

impl Splits {
    fn new(tree: &Tree, view: View) -> Self {
        let (keys, runs) = (clade_keys(tree), tree.tip_runs());
        let (all_tips, tips) = (keys[Tree::ROOT], runs[Tree::ROOT].len());
        let twin = tree.twin().filter(|_| view == View::Unrooted);
        let mut list: Vec<Split> = Vec::with_capacity(keys.len());
        let mut of_node = vec![NO_SPLIT; keys.len()];
        for (node, parent) in tree.branches().skip(tree.crown()) {
            if Some(node) == twin || tree.is_unary(parent) {
                of_node[node] = if Some(node) == twin { 0 } else { of_node[parent] };
                let split = &mut list[of_node[node] as usize];
                split.length = joined(split.length(), tree.length(node)).unwrap_or(f64::NAN);
                continue;
            }
            let (mut key, mut size) = (keys[node], runs[node].len());
            if view == View::Unrooted {
                (key, size) = (key.min(all_tips.wrapping_sub(key)), size.min(tips - size));
            }
            of_node[node] = list.len() as u32;
            let length = tree.nodes[node].length;
            list.push(Split { key, length, node: node as u32, is_trivial: size == 1 });
        }
        Self { list, of_node, all_tips }
    }

    /// The place of the split that the branch above `node` makes.
    fn place(&self, node: NodeId) -> Option<usize> {
        Some(self.of_node[node]).filter(|&place| place != NO_SPLIT).map(|place| place as usize)
    }
}

/// Splits that can be found by key. The table holds only their places, so that it stays in cache.
#[derive(Debug)]
struct Index {
    splits: Splits,
    places: HashTable<u32>,
}

impl Index {
    /// Only the splits that `wanted` accepts will be found.
    fn new(splits: Splits, wanted: impl Fn(&Split) -> bool) -> Self {
        // A key is a hash already.
        let hash = |place: &u32| splits.list[*place as usize].key as u64;
        let mut places = HashTable::with_capacity(splits.list.len());
        for (place, _) in (0..).zip(&splits.list).filter(|(_, split)| wanted(split)) {
            places.insert_unique(hash(&place), place, hash);
        }
        Self { splits, places }
    }

    #[inline]
    fn find(&self, key: Key) -> Option<u32> {
        self.places.find(key as u64, |&place| self.splits.list[place as usize].key == key).copied()
    }
}

fn name_key(name: &str) -> Key {
    XxHash3_128::oneshot(name.as_bytes())
}

/// The key of the tips below each node.
fn clade_keys(tree: &Tree) -> Vec<Key> {
    let own = |node| if tree.is_tip(node) { name_key(tree.label(node)) } else { 0 };
    let mut keys: Vec<Key> = tree.nodes().map(own).collect();
    for (node, parent) in tree.branches().rev() {
        keys[parent] = keys[parent].wrapping_add(keys[node]);
    }
    keys
}

/// Refuses a tree whose tips are not those of `first`, naming one. Equal `keys` of all their tips
/// clear it at once.
fn require_same_tips(first: &Tree, tree: &Tree, keys: [Key; 2]) -> Result<()> {
    if keys[0] == keys[1] {
        return Ok(());
    }
    let only_in = |tree: &Tree, other: &Tree| {
        let others: HashSet<&str> = other.names().collect();
        tree.names().find(|name| !others.contains(name)).map(str::to_owned)
    };
    let extra = only_in(tree, first).map(|name| format!("has '{name}'"));
    let lacking = only_in(first, tree).map(|name| format!("lacks '{name}'"));
    let differences = itertools::join(extra.into_iter().chain(lacking), " and ");
    Err(Error::new(format!("the tips differ: unlike the first tree, this one {differences}"))
        .because(Fault::OtherTaxa))
}
