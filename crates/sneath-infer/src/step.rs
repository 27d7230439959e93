//! A snapshot of one join, for showing the work.

/// The clusters before a join, and the pair that is joined.
#[derive(Clone, Debug)]
pub struct Step {
    /// The clusters in order of name. Taxa are numbered as in the matrix, and each join makes
    /// the next number.
    pub nodes: Vec<usize>,
    /// The square matrix of distances between them.
    pub distances: Vec<Vec<f64>>,
    /// Which of them are joined, as places in `nodes`, each with the length of its branch.
    pub joined: Vec<(usize, f64)>,
}

impl Step {
    /// `members` holds each cluster's node and slot, and `joined` slots with their lengths.
    pub(crate) fn new(
        members: &[(usize, usize)],
        distance: impl Fn(usize, usize) -> f64,
        joined: &[(usize, f64)],
    ) -> Self {
        let slots = || members.iter().map(|&(_, slot)| slot);
        let length = |slot| joined.iter().find(|branch| branch.0 == slot).map(|branch| branch.1);
        Self {
            nodes: members.iter().map(|&(node, _)| node).collect(),
            distances: slots().map(|i| slots().map(|j| distance(i, j)).collect()).collect(),
            joined: slots()
                .enumerate()
                .filter_map(|(at, slot)| Some((at, length(slot)?)))
                .collect(),
        }
    }
}
