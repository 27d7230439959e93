//! One cluster's distances to all others, copied out of the triangle, and the nearest of them.

use fearless_simd::{f64x8, prelude::*};

use crate::slots::{BLOCK, Gap, Lane, load, vectors, vectors_mut};

/// The rank of a vacant slot, and the distance to it. Ranks are floats to share vectors with
/// distances.
pub(super) const VACANT: f64 = f64::INFINITY;

/// Distances that agree in all but this many last bits differ only by rounding, and tie.
const NOISE_BITS: u32 = 8;

/// The greatest distance that ties with `distance`.
#[inline(always)]
fn tie_limit(distance: f64) -> f64 {
    let half = 1 << (NOISE_BITS - 1);
    // Round numbers lie in the middle of their range, not at its edge.
    let bits =
        ((distance.clamp(f64::MIN_POSITIVE, 1e300).to_bits() + half) | (2 * half - 1)) - half;
    f64::from_bits(bits)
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
