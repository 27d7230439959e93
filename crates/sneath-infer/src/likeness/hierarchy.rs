//! An ultrametric in O(n) memory, whose rows are read one after another.

use sneath_matrix::pairs::DisjointSets;

/// Two taxa that are in one cluster from `height` up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: [usize; 2],
    pub height: f64,
}

/// Taxa in the order of a dendrogram. Two are as far apart as the highest gap between them.
#[derive(Debug)]
pub(super) struct Hierarchy {
    pub order: Vec<usize>,
    gaps: Vec<f64>,
}

impl Hierarchy {
    /// All taxa 0 apart.
    pub fn flat(size: usize) -> Self {
        Self { order: (0..size).collect(), gaps: vec![0.0; size - 1] }
    }

    /// Joins clusters by the lowest link first (Kruskal). The links must connect all taxa.
    pub fn new(size: usize, links: &mut [Link]) -> Self {
        links.sort_by(|a, b| a.height.total_cmp(&b.height));
        // A cluster is a list, whose ends are kept at its root.
        let (mut clusters, mut next) = (DisjointSets::default(), vec![None; size]);
        let mut ends: Vec<[usize; 2]> = (0..size).map(|taxon| [taxon; 2]).collect();
        for &mut Link { ends: [a, b], height } in links {
            let [[first, last_of_a], [first_of_b, last]] =
                [a, b].map(|taxon| ends[clusters.root(taxon)]);
            if clusters.unite(a, b) {
                next[last_of_a] = Some((first_of_b, height));
                ends[clusters.root(a)] = [first, last];
            }
        }
        let [first, _] = ends[clusters.root(0)];
        let steps = std::iter::successors(next[first], |&(taxon, _)| next[taxon]);
        let mut hierarchy = Self { order: vec![first], gaps: Vec::new() };
        for (taxon, gap) in steps {
            hierarchy.order.push(taxon);
            hierarchy.gaps.push(gap);
        }
        hierarchy
    }

    /// Calls `set(taxon, distance)` for the row of the taxon at `place`, which is as far from itself
    /// as from its nearest. With `after_previous`, it skips what is as in the previous place's row.
    pub fn row(&self, place: usize, after_previous: bool, mut set: impl FnMut(usize, f64)) {
        let (before, after) = self.gaps.split_at(place);
        let crossed = before.last().copied().filter(|_| after_previous).unwrap_or(f64::INFINITY);
        let mut highest = f64::NEG_INFINITY;
        for (at, &gap) in before.iter().enumerate().rev() {
            if gap >= crossed && at + 1 < place {
                break;
            }
            highest = if gap > highest { gap } else { highest };
            set(self.order[at], highest);
        }
        highest = f64::NEG_INFINITY;
        for (&taxon, &gap) in self.order[place + 1..].iter().zip(after) {
            if gap >= crossed {
                break;
            }
            highest = if gap > highest { gap } else { highest };
            set(taxon, highest);
        }
        let beside = before.last().into_iter().chain(after.first());
        set(self.order[place], beside.copied().fold(f64::INFINITY, f64::min));
    }
}
