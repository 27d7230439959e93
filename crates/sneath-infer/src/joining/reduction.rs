//! How a joined pair's distances become the new node's: all that tells NJ from BIONJ.

/// A joining method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Neighbour joining: the two joined nodes count equally.
    #[default]
    Nj,
    /// BIONJ: the node whose distances have less variance counts for more.
    Bionj,
}

/// One of the two nodes of a join.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    /// Its `r`.
    pub mean: f64,
    /// See [`Reduction::variance`].
    pub variance: f64,
}

/// The new node `u` has `d(u, k) = weights[0]·d(a, k) + weights[1]·d(b, k) − offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reduction {
    /// The branches from `u` to `a` and `b`.
    pub lengths: [f64; 2],
    pub weights: [f64; 2],
    pub offset: f64,
    /// BIONJ updates variances with the same weights as distances, so they differ only by a
    /// term for each node: `v(i, j) = d(i, j) + variance(i) + variance(j)`. This is the term of
    /// `u`. No second matrix is needed.
    pub variance: f64,
}

impl Method {
    /// Joins `a` and `b`, which lie `distance` apart; a variance within `slack` of 0 is 0.
    pub(super) fn reduce(self, [a, b]: [Side; 2], distance: f64, slack: f64) -> Reduction {
        let to_a = (distance + (a.mean - b.mean)) / 2.0;
        let lengths = [to_a, distance - to_a];
        let between = distance + a.variance + b.variance;
        let weight = if self == Self::Nj || between.abs() <= slack {
            0.5
        } else {
            let excess = (b.mean + b.variance) - (a.mean + a.variance);
            (0.5 + excess / (2.0 * between)).clamp(0.0, 1.0)
        };
        let weights = [weight, 1.0 - weight];
        let mix = |[of_a, of_b]: [f64; 2]| weights[0] * of_a + weights[1] * of_b;
        let offset = mix(lengths);
        let variance = mix([a.variance, b.variance]) + offset - weights[0] * weights[1] * between;
        Reduction { lengths, weights, offset, variance }
    }
}
