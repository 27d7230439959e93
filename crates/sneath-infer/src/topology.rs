//! The shape of an unrooted binary tree, without names or lengths.

use itertools::Itertools;
use sneath_error::{Error, ErrorKind, Result};
use sneath_matrix::Taxa;
use sneath_tree::Tree;

/// The neighbours of each node of an unrooted binary tree on three or more tips.
///
/// With n tips, nodes `0..n` are the tips, numbered as the rows of their distances, and `n..2n − 2`
/// the inner nodes. A tip has its one neighbour three times.
///
/// ```
/// use sneath_infer::Topology;
///
/// let quartet = Topology::new(vec![[4; 3], [4; 3], [5; 3], [5; 3], [0, 1, 5], [2, 3, 4]])?;
/// assert_eq!(quartet.tips(), 4);
/// assert!(Topology::new(vec![[4; 3], [5; 3], [5; 3], [5; 3], [0, 1, 5], [2, 3, 4]]).is_err());
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology(pub(crate) Vec<[u32; 3]>);

/// Takes `node` and the subtree behind its neighbour `subtree` to the middle of the edge `target`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Regraft {
    pub node: usize,
    pub subtree: usize,
    pub target: [usize; 2],
}

impl Topology {
    /// Refuses `neighbours` that do not make such a tree. Of a tip's, only the first is read.
    pub fn new(mut neighbours: Vec<[u32; 3]>) -> Result<Self> {
        let tips = neighbours.len() / 2 + 1;
        neighbours.iter_mut().take(tips).for_each(|links| *links = [links[0]; 3]);
        let topology = Self(neighbours);
        if topology.is_tree() {
            return Ok(topology);
        }
        let message = "the neighbours do not make an unrooted binary tree";
        Err(Error::new(message).because(ErrorKind::Request))
    }

    /// Refuses a tree that is not binary with a three-way root, or not on exactly these taxa.
    pub(crate) fn of_tree(tree: &Tree, taxa: &Taxa) -> Result<Self> {
        let refusal = |message: String| Error::new(message).because(ErrorKind::Request);
        let around = |node| tree.parent(node).into_iter().chain(tree.children(node));
        let mut placed = vec![false; taxa.len()];
        let mut numbers = vec![0; tree.nodes().len()];
        let mut inner = taxa.len()..;
        for node in tree.nodes().rev() {
            numbers[node] = if tree.is_tip(node) {
                let name = tree.label(node);
                let is_new = |&taxon: &usize| !std::mem::replace(&mut placed[taxon], true);
                taxa.index_of(name).filter(is_new).ok_or_else(|| {
                    refusal(format!("the tip '{name}' is repeated or not in the matrix"))
                })?
            } else if around(node).count() == 3 {
                inner.next().unwrap_or_default()
            } else {
                return Err(refusal("the start tree is not binary with a three-way root".into()));
            };
        }
        if let Some(taxon) = placed.iter().position(|&placed| !placed) {
            return Err(refusal(format!("the start tree lacks '{}'", &taxa[taxon])));
        }
        let mut neighbours = vec![[0; 3]; numbers.len()];
        for node in tree.nodes() {
            let links = around(node).map(|next| numbers[next] as u32).collect_vec();
            neighbours[numbers[node]] = std::array::from_fn(|side| links[side % links.len()]);
        }
        Ok(Self(neighbours))
    }

    /// How many tips there are.
    pub fn tips(&self) -> usize {
        self.0.len() / 2 + 1
    }

    /// The neighbours of every node.
    pub fn neighbours(&self) -> &[[u32; 3]] {
        &self.0
    }

    pub(crate) fn around(&self, node: usize) -> [usize; 3] {
        self.0[node].map(|next| next as usize)
    }

    /// Whether the target lies outside the subtree. The smaller side is searched: the subtree if
    /// `subtree_is_small`, and else the rest.
    pub(crate) fn can_apply(&self, regraft: Regraft, subtree_is_small: bool) -> bool {
        let Regraft { node, subtree, target } = regraft;
        let sides =
            self.around(node).into_iter().filter(|&side| (side == subtree) == subtree_is_small);
        let mut pending = sides.map(|side| (side, node)).collect_vec();
        while let Some((at, from)) = pending.pop() {
            if at == target[0] {
                return !subtree_is_small;
            } else if at >= self.tips() {
                pending.extend(without(self.around(at), from).map(|next| (next, at)));
            }
        }
        subtree_is_small
    }

    pub(crate) fn apply(&mut self, Regraft { node, subtree, target: [near, far] }: Regraft) {
        let [a, b] = without(self.around(node), subtree);
        for (at, old, new) in [(a, node, b), (b, node, a), (near, far, node), (far, near, node)] {
            let links = self.0[at].iter_mut().filter(|link| **link == old as u32);
            links.for_each(|link| *link = new as u32);
        }
        self.0[node] = [subtree, near, far].map(|next| next as u32);
    }

    /// Whether a walk from tip 0 meets every node once, and finds each link returned.
    fn is_tree(&self) -> bool {
        let nodes = self.0.len();
        if nodes < 4 || nodes % 2 == 1 || self.0.as_flattened().iter().any(|&n| n as usize >= nodes)
        {
            return false;
        }
        let (mut met, mut pending) = (vec![false; nodes], vec![(self.around(0)[0], 0)]);
        met[0] = true;
        while let Some((node, from)) = pending.pop() {
            if std::mem::replace(&mut met[node], true) || !self.around(node).contains(&from) {
                return false;
            }
            if node >= self.tips() {
                pending.extend(without(self.around(node), from).map(|next| (next, node)));
            }
        }
        met.into_iter().all(|met| met)
    }
}

/// The other two of three.
#[inline]
pub(crate) fn without([a, b, c]: [usize; 3], one: usize) -> [usize; 2] {
    match one {
        _ if one == a => [b, c],
        _ if one == b => [a, c],
        _ => [a, b],
    }
}
