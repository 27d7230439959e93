//! Union-find (Tarjan 1975): which items have been linked, directly or through others.

/// Items numbered from 0, each in a set of its own until it is united with another. Any number
/// may be named at any time.
///
/// ```
/// use sneath_matrix::pairs::DisjointSets;
///
/// let mut sets = DisjointSets::default();
/// assert!(sets.unite(0, 2) && sets.unite(2, 5) && !sets.unite(5, 0));
/// assert_eq!((sets.size(5), sets.root(0) == sets.root(5), sets.root(9)), (3, true, 9));
/// ```
#[derive(Clone, Debug, Default)]
pub struct DisjointSets {
    parents: Vec<u32>,
    /// Up to date only at roots.
    sizes: Vec<u32>,
}

impl DisjointSets {
    /// Makes one set of those of `a` and `b`, and says whether they were two. The root of the
    /// larger, or of `a`'s if they are as large, stands for both.
    #[inline]
    pub fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let (kept, lost) = if self.sizes[a] < self.sizes[b] { (b, a) } else { (a, b) };
            self.parents[lost] = kept as u32;
            self.sizes[kept] += self.sizes[lost];
        }
        a != b
    }

    /// The item that stands for the set of `item`.
    #[inline]
    pub fn root(&mut self, mut item: usize) -> usize {
        if item >= self.parents.len() {
            self.parents.extend(self.parents.len() as u32..=item as u32);
            self.sizes.resize(item + 1, 1);
        }
        while self.parents[item] as usize != item {
            // Halving the path keeps later searches short.
            self.parents[item] = self.parents[self.parents[item] as usize];
            item = self.parents[item] as usize;
        }
        item
    }

    /// How many items share the set of `item`, itself included.
    pub fn size(&mut self, item: usize) -> usize {
        let root = self.root(item);
        self.sizes[root] as usize
    }
}
