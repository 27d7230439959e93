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
//! # Ok::<(), sneath_io::Error>(())
//! ```

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use sneath_io::Result;

use super::support::percent;
use super::{Key, clade_keys, is_evidence, name_key, require_same_tips};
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

#[derive(Debug)]
struct Clade {
    key: Key,
    size: u32,
    parts: Range<usize>,
    count: u64,
    /// NaN once a tree has given it none.
    total_length: f64,
}

impl Clade {
    fn new(key: Key, size: u32, parts: Range<usize>) -> Self {
        Self { key, size, parts, count: 0, total_length: 0.0 }
    }
}

impl Clades<'_> {
    /// Counts a tree.
    pub fn add(&mut self, Aligned { tree, keys }: &Aligned) {
        let mut numbers = vec![0; keys.len()];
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
            if is_trivial || is_evidence(tree.length(node), self.zero) {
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
        let mut nesting = Nesting::star(self);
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

    /// Majority clades all fit together, and cost least when the small ones come first.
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
        let ranked =
            wanted.map(|(number, c)| (Reverse(c.count.min(majority)), c.size, c.key, number));
        ranked.sorted_unstable().map(|(.., number)| number)
    }
}

/// The consensus so far, as each kept clade's place in the next larger one. The tips come first.
struct Nesting<'a> {
    clades: &'a Clades<'a>,
    nodes: Vec<Kept>,
    node_of: Vec<Option<u32>>,
}

struct Kept {
    clade: usize,
    parent: usize,
    children: usize,
    /// The last candidate that was found to hold this clade.
    seen_by: usize,
}

impl<'a> Nesting<'a> {
    fn star(clades: &'a Clades<'a>) -> Self {
        let mut nesting =
            Self { clades, nodes: Vec::new(), node_of: vec![None; clades.list.len()] };
        let tips = clades.names.len();
        let whole = clades.list.iter().skip(tips).position(|clade| clade.size as usize == tips);
        for tip in 0..tips {
            nesting.push(tip, if whole.is_some() { tips } else { tip }, 0);
        }
        if let Some(whole) = whole {
            nesting.push(tips + whole, tips, tips);
        }
        nesting
    }

    fn push(&mut self, clade: usize, parent: usize, children: usize) {
        self.node_of[clade] = Some(self.nodes.len() as u32);
        self.nodes.push(Kept { clade, parent, children, seen_by: usize::MAX });
    }

    fn insert_if_compatible(&mut self, clade: usize) {
        let Some((parent, children)) = self.siblings_that_make(clade) else { return };
        let node = self.nodes.len();
        children.iter().for_each(|&child| self.nodes[child].parent = node);
        self.nodes[parent].children -= children.len() - 1;
        self.push(clade, parent, children.len());
    }

    /// A clade fits exactly if it is the union of some children of one node.
    fn siblings_that_make(&mut self, clade: usize) -> Option<(usize, Vec<usize>)> {
        let Clades { list, parts, .. } = self.clades;
        let (mut common_parent, mut siblings, mut room) = (None, Vec::new(), list[clade].size);
        let mut pending = vec![clade];
        while let Some(part) = pending.pop() {
            let Some(node) = self.node_of[part] else {
                pending.extend(parts[list[part].parts.clone()].iter().map(|&part| part as usize));
                continue;
            };
            let Some(top) = self.largest_smaller_than(clade, node as usize) else { continue };
            let parent = self.nodes[top].parent;
            if *common_parent.get_or_insert(parent) != parent || self.nodes[parent].children < 3 {
                return None;
            }
            room = room.checked_sub(list[self.nodes[top].clade].size)?;
            siblings.push(top);
        }
        Some((common_parent?, siblings))
    }

    /// The largest kept clade around `node` that is smaller than `clade`, unless found before.
    fn largest_smaller_than(&mut self, clade: usize, mut node: usize) -> Option<usize> {
        let list = &self.clades.list;
        while std::mem::replace(&mut self.nodes[node].seen_by, clade) != clade {
            let parent = self.nodes[node].parent;
            if list[self.nodes[parent].clade].size >= list[clade].size {
                return Some(node);
            }
            node = parent;
        }
        None
    }
}
