//! An ultrametric in O(n) memory, whose rows are read one after another.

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
        // A cluster is a list, known by its first taxon.
        let mut leader: Vec<usize> = (0..size).collect();
        let mut last = leader.clone();
        let mut next = vec![None; size];
        for link in links {
            let [a, b] = link.ends.map(|taxon| first_of(&mut leader, taxon));
            if a != b {
                next[last[a]] = Some((b, link.height));
                (leader[b], last[a]) = (a, last[b]);
            }
        }
        let first = first_of(&mut leader, 0);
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

fn first_of(leader: &mut [usize], mut taxon: usize) -> usize {
    while leader[taxon] != taxon {
        leader[taxon] = leader[leader[taxon]];
        taxon = leader[taxon];
    }
    taxon
}
