//! One tree that sums up many, in memory that grows with their distinct splits.
//!
//! Unrooted trees are all rooted on the same tip, so that their splits are clades. A clade is
//! remembered as the clades that made it up when it was first seen, and never as a list of tips.
//! A tree counts by its [weight](Tree::weight).
//!
//! ```
//! use sneath_tree::consensus::{Anchor, Rule};
//!
//! let trees = ["((A,B),C,(D,E));", "((A,B),D,(C,E));", "((A,B),E,(C,D));"];
//! let anchor = Anchor::new(trees[0].parse()?);
//! let mut clades = anchor.clades(0.0);
//! for tree in trees {
//!     clades.add(&anchor.align(tree.parse()?)?);
//! }
//! assert_eq!(clades.consensus(Rule::Majority, 0).to_string(), "(A,B,(C,D,E)100);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use sneath_error::Result;

use super::evidence::Evidence;
use super::nesting::{Clade, Nesting};
use super::support::percent;
use super::{Key, View, clade_keys, name_key, require_same_tips};
use crate::weight::UNIT;
use crate::{Builder, Tree, root};

/// Which splits the consensus keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Those in every tree.
    Strict,
    /// Those in more than half of the trees.
    Majority,
    /// Those, and then by falling frequency each that fits with all kept. Ties are settled by the
    /// splits' tips, never by the order of the trees.
    Greedy,
    /// Those of the majority that are in at least this percentage of the trees.
    Percent(f64),
}

/// The tips that all trees must have, and the one that they are rooted on.
#[derive(Debug)]
pub struct Anchor {
    first: Tree,
    all_tips: Key,
    least_name: String,
    view: View,
}

/// A tree that is ready to be counted.
#[derive(Debug)]
pub struct Aligned {
    tree: Tree,
    keys: Vec<Key>,
}

impl Anchor {
    /// Takes the tips of `first`, which is not thereby counted.
    pub fn new(first: Tree) -> Self {
        Self::with_view(first, View::Unrooted)
    }

    /// As [`new`](Self::new), for a consensus that may keep the trees' roots.
    pub fn with_view(first: Tree, view: View) -> Self {
        let least_name = first.names().min().unwrap_or_default().to_owned();
        Self { all_tips: clade_keys(&first)[Tree::ROOT], least_name, first, view }
    }

    /// Prepares a tree, which must have the same tips.
    pub fn align(&self, tree: Tree) -> Result<Aligned> {
        let all_tips = tree.names().map(name_key).fold(0, Key::wrapping_add);
        require_same_tips(&self.first, &tree, [self.all_tips, all_tips])?;
        let tree = match tree.simplified() {
            tree if self.view == View::Rooted || tree.is_tip(Tree::ROOT) => tree,
            tree => root::outgroup(tree, |name| name == self.least_name)?,
        };
        Ok(Aligned { keys: clade_keys(&tree), tree })
    }

    /// The clades of no trees. Branches no longer than `zero` will not count.
    pub fn clades(&self, zero: f64) -> Clades<'_> {
        let names = self.first.names().sorted_unstable().collect_vec();
        let list = names.iter().map(|name| Clade::new(name_key(name), 1, 0..0)).collect_vec();
        let index = (0..).zip(&list).map(|(number, clade)| (clade.key, number)).collect();
        let (parts, view) = (Vec::new(), self.view);
        Clades { names, list, index, parts, weight: 0, zero, view, first_only: false }
    }

    /// As [`clades`](Self::clades), but only those of the first tree will be counted. That is
    /// enough for a strict consensus, and memory then does not grow with the trees.
    pub fn clades_of_first(&self, zero: f64) -> Clades<'_> {
        Clades { first_only: true, ..self.clades(zero) }
    }
}

/// Every clade seen so far. The first are the tips, in order of name.
#[derive(Debug)]
pub struct Clades<'a> {
    names: Vec<&'a str>,
    list: Vec<Clade>,
    index: HashMap<Key, u32>,
    parts: Vec<u32>,
    /// The whole weights of the trees, summed.
    weight: u128,
    zero: f64,
    view: View,
    first_only: bool,
}

impl Clades<'_> {
    /// Counts a tree.
    pub fn add(&mut self, Aligned { tree, keys }: &Aligned) {
        let (weight, is_closed) = (tree.whole_weight(), self.first_only && self.weight > 0);
        if weight == 0 {
            return;
        }
        let (mut numbers, evidence) = (vec![0; keys.len()], Evidence::new(tree, self.zero));
        for node in tree.nodes().rev() {
            numbers[node] = match self.index.get(&keys[node]) {
                Some(&number) => number,
                None if is_closed => continue,
                None => self.push(keys[node], tree.children(node).map(|child| numbers[child])),
            };
            let number = numbers[node] as usize;
            if self.is_trivial(&self.list[number]) || evidence.counts(node, tree.length(node)) {
                self.list[number].weight += weight;
                self.list[number].total_length += tree.weight() * tree.nodes[node].length;
            }
        }
        self.weight += weight;
    }

    /// The sum of the weights of the trees that have been counted.
    pub fn weight(&self) -> f64 {
        self.weight as f64 / UNIT
    }

    fn push(&mut self, key: Key, parts: impl Iterator<Item = u32>) -> u32 {
        let (start, number) = (self.parts.len(), self.list.len() as u32);
        self.parts.extend(parts);
        let size = self.parts[start..].iter().map(|&part| self.list[part as usize].size).sum();
        self.list.push(Clade::new(key, size, start..self.parts.len()));
        self.index.insert(key, number);
        number
    }

    /// Whether every tree has `clade`: one tip, all of them, or all but the one that is the root.
    fn is_trivial(&self, clade: &Clade) -> bool {
        let outside = self.names.len() - clade.size as usize;
        clade.size == 1 || outside <= usize::from(self.view == View::Unrooted)
    }

    /// The consensus. A branch has its mean length in the trees that hold it, and as its label
    /// their share, in percent to at most `decimals` places.
    pub fn consensus(&self, rule: Rule, decimals: u8) -> Tree {
        let tips = self.names.len();
        let mut nesting = Nesting::star(&self.list, &self.parts, tips);
        for clade in self.candidates(rule) {
            nesting.insert_if_compatible(clade);
        }
        let mut builder = Builder::default();
        for clade in nesting.nodes.iter().map(|node| &self.list[node.clade]) {
            match clade.size {
                1 => builder.node(self.names[self.index[&clade.key] as usize]),
                _ if self.is_trivial(clade) => builder.node(""),
                _ => builder.node(&percent(clade.weight, self.weight, decimals)),
            };
        }
        let mean_length = |node: usize| {
            let clade = &self.list[nesting.nodes[node].clade];
            Some(clade.total_length / (clade.weight as f64 / UNIT))
        };
        let parents = nesting.nodes.iter().map(|node| node.parent).collect_vec();
        let root = builder.attach_all(tips, &parents, mean_length);
        let tree = builder.finish(root);
        if self.view == View::Unrooted { root::unrooted(tree) } else { tree }
    }

    /// Majority clades all fit together, and cost least when the small ones come first. Ties among
    /// the others go by key, which scatters them: conflicts then show early, even on ladders.
    fn candidates(&self, rule: Rule) -> impl Iterator<Item = usize> {
        let majority = self.weight / 2 + 1;
        let needed = match rule {
            Rule::Strict => self.weight,
            Rule::Majority => majority,
            Rule::Greedy => 1,
            Rule::Percent(percent) => {
                let billionths = (percent.clamp(0.0, 100.0) * 1e7).round() as u128;
                (self.weight * billionths).div_ceil(1_000_000_000).max(majority)
            }
        };
        let forks = self.list.iter().enumerate().skip(self.names.len());
        let wanted =
            forks.filter(|(_, c)| c.weight >= needed && (c.size as usize) < self.names.len());
        let ranked = wanted.map(|(number, clade)| {
            let size = if clade.weight >= majority { clade.size } else { 0 };
            (Reverse(clade.weight.min(majority)), size, clade.key, number)
        });
        ranked.sorted_unstable().map(|(.., number)| number)
    }
}
