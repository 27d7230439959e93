//! One cluster's distances to all others, copied out of the triangle, and the nearest of them.

use fearless_simd::{f64x8, prelude::*};

use crate::slots::{BLOCK, Gap, Lane, load, vectors, vectors_mut};

/// The rank of a vacant slot, and the distance to it. Ranks are floats to share vectors with
/// distances.
pub(super) const VACANT: f64 = f64::INFINITY;

/// How many neighbouring floats differ only by rounding, and so tie.
const FLOATS_IN_A_TIE: u64 = 256;

/// The greatest distance that ties with `distance`.
///
/// "Within so much of each other" would not do: if a ties with b and b with c but not a with c, the
/// chain can circle. So the floats are cut into fixed runs, and those of one run tie. Read as
/// integers, the bits of positive floats count them in order, so a run is a range of integers. Round
/// numbers such as 0.5 have bits that are multiples of the run's length, and are put in the middle
/// of their runs, so that an error to either side keeps them there.
#[inline(always)]
fn tie_limit(distance: f64) -> f64 {
    let half = FLOATS_IN_A_TIE / 2;
    // Zero has no floats below it, and infinity none above.
    let number = distance.clamp(f64::MIN_POSITIVE, 1e300).to_bits();
    let middle = (number + half) / FLOATS_IN_A_TIE * FLOATS_IN_A_TIE;
    f64::from_bits(middle + half - 1)
}

/// The closest of some clusters. Lesser is closer, or as close and earlier by name.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Nearest {
    pub tie_limit: f64,
    pub rank: f64,
}

/// The distances from one cluster to the slots of one block.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Neighbours {
    pub distances: Lane<f64>,
    pub nearest: Nearest,
    _gap: Gap,
}

impl Neighbours {
    pub const NONE: Self = Self {
        distances: [VACANT; BLOCK],
        nearest: Nearest { tie_limit: VACANT, rank: VACANT },
        _gap: Gap::new(),
    };

    /// Blanks the vacant slots of newly written distances, and finds the nearest.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, ranks: &Lane<f64>) {
        let vacant = f64x8::splat(simd, VACANT);
        let (mut least, mut first) = (vacant, vacant);
        for (distances, ranks) in vectors_mut(&mut self.distances).iter_mut().zip(vectors(ranks)) {
            let blanked = load(simd, ranks).simd_lt(vacant).select(load(simd, distances), vacant);
            blanked.store_array(distances);
            least = least.min(blanked);
        }
        let tie_limit = tie_limit(least.reduce_min());
        for (distances, ranks) in vectors(&self.distances).iter().zip(vectors(ranks)) {
            let tied = load(simd, distances).simd_le(tie_limit);
            first = first.min(tied.select(load(simd, ranks), vacant));
        }
        self.nearest = Nearest { tie_limit, rank: first.reduce_min() };
    }
}
