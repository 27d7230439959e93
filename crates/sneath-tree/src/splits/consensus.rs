//! One tree that sums up many, in memory that grows with their distinct splits.
//!
//! Every tree is rooted on the same tip, so its splits are clades. A clade is remembered as the
//! clades that made it up when it was first seen, and never as a list of tips.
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
use super::{Key, clade_keys, name_key, require_same_tips};
use crate::{Builder, Tree, root};

/// Which splits the consensus keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Those in every tree.
    Strict,
    /// Those in more than half of the trees.
    Majority,
    /// Those, and then by falling frequency each that fits with all kept. Ties are settled by the
    /// splits' tips, never by the order of the trees.
    Greedy,
}

/// The tips that all trees must have, and the one that they are rooted on.
#[derive(Debug)]
pub struct Anchor {
    first: Tree,
    all_tips: Key,
    least_name: String,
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
        let least_name = first.names().min().unwrap_or_default().to_owned();
        Self { all_tips: clade_keys(&first)[Tree::ROOT], least_name, first }
    }

    /// Prepares a tree, which must have the same tips.
    pub fn align(&self, tree: Tree) -> Result<Aligned> {
        let all_tips = tree.names().map(name_key).fold(0, Key::wrapping_add);
        require_same_tips(&self.first, &tree, [self.all_tips, all_tips])?;
        let tree = match tree.simplified() {
            tip if tip.is_tip(Tree::ROOT) => tip,
            tree => root::outgroup(tree, |name| name == self.least_name)?,
        };
        Ok(Aligned { keys: clade_keys(&tree), tree })
    }

    /// The clades of no trees. Branches no longer than `zero` will not count.
    pub fn clades(&self, zero: f64) -> Clades<'_> {
        let names = self.first.names().sorted_unstable().collect_vec();
        let list = names.iter().map(|name| Clade::new(name_key(name), 1, 0..0)).collect_vec();
        let index = (0..).zip(&list).map(|(number, clade)| (clade.key, number)).collect();
        Clades { names, list, index, parts: Vec::new(), trees: 0, zero }
    }
}

/// Every clade seen so far. The first are the tips, in order of name.
#[derive(Debug)]
pub struct Clades<'a> {
    names: Vec<&'a str>,
    list: Vec<Clade>,
    index: HashMap<Key, u32>,
    parts: Vec<u32>,
    trees: u64,
    zero: f64,
}

impl Clades<'_> {
    /// Counts a tree.
    pub fn add(&mut self, Aligned { tree, keys }: &Aligned) {
        let (mut numbers, evidence) = (vec![0; keys.len()], Evidence::new(tree, self.zero));
        for node in tree.nodes().rev() {
            numbers[node] = *self.index.entry(keys[node]).or_insert_with(|| {
                let start = self.parts.len();
                self.parts.extend(tree.children(node).map(|child| numbers[child]));
                let size = self.parts[start..].iter().map(|&p| self.list[p as usize].size).sum();
                self.list.push(Clade::new(keys[node], size, start..self.parts.len()));
                self.list.len() as u32 - 1
            });
            let clade = &mut self.list[numbers[node] as usize];
            let is_trivial = clade.size == 1 || clade.size as usize + 1 >= self.names.len();
            if is_trivial || evidence.counts(node, tree.length(node)) {
                clade.count += 1;
                clade.total_length += tree.nodes[node].length;
            }
        }
        self.trees += 1;
    }

    /// The unrooted consensus. A branch has its mean length in the trees that hold it, and as its
    /// label their share, in percent to at most `decimals` places.
    pub fn consensus(&self, rule: Rule, decimals: u8) -> Tree {
        let tips = self.names.len();
        let mut nesting = Nesting::star(&self.list, &self.parts, tips);
        for clade in self.candidates(rule) {
            nesting.insert_if_compatible(clade);
        }
        let mut builder = Builder::default();
        for clade in nesting.nodes.iter().map(|node| &self.list[node.clade]) {
            match clade.size as usize {
                1 => builder.node(self.names[self.index[&clade.key] as usize]),
                size if size + 1 >= tips => builder.node(""),
                _ => builder.node(&percent(clade.count, self.trees, decimals)),
            };
        }
        let mean_length = |node: usize| {
            let clade = &self.list[nesting.nodes[node].clade];
            Some(clade.total_length / clade.count as f64)
        };
        let parents = nesting.nodes.iter().map(|node| node.parent).collect_vec();
        let root = builder.attach_all(tips, &parents, mean_length);
        root::unrooted(builder.finish(root))
    }

    /// Majority clades all fit together, and cost least when the small ones come first. Ties among
    /// the others go by key, which scatters them: conflicts then show early, even on ladders.
    fn candidates(&self, rule: Rule) -> impl Iterator<Item = usize> {
        let majority = self.trees / 2 + 1;
        let needed = match rule {
            Rule::Strict => self.trees,
            Rule::Majority => majority,
            Rule::Greedy => 1,
        };
        let forks = self.list.iter().enumerate().skip(self.names.len());
        let wanted =
            forks.filter(|(_, c)| c.count >= needed && (c.size as usize) < self.names.len());
        let ranked = wanted.map(|(number, clade)| {
            let size = if clade.count >= majority { clade.size } else { 0 };
            (Reverse(clade.count.min(majority)), size, clade.key, number)
        });
        ranked.sorted_unstable().map(|(.., number)| number)
    }
}
