//! Finding the samples near a sample without measuring all the others.

use std::ops::Range;

use super::Pair;

/// An index that a [`DistanceSource`](crate::DistanceSource) may have. It skips only pairs that a
/// bound shows to be too far, so every result is that of measuring all pairs.
pub trait Neighbours: Sync {
    /// All samples in blocks, similar ones side by side.
    fn blocks(&self) -> Vec<&[usize]>;

    /// Gives `seeker` every pair that it wants of a sample of `from`, as `a`, and another sample
    /// of `blocks` within its radius. It may be given farther pairs too, but none twice. Samples
    /// that lie side by side are quickest together.
    fn search(&self, from: &[usize], blocks: Range<usize>, seeker: &mut dyn Seeker);
}

/// What a search looks for, and where its finds go.
pub trait Seeker {
    /// How far from `sample` to look. It may only shrink.
    fn radius(&self, sample: usize) -> f64;

    /// Whether finds shrink a radius, and so should be handed over at once, the nearest first.
    fn narrows(&self) -> bool;

    /// Whether none of a block is wanted for `sample`.
    fn skips(&self, _sample: usize, _block: usize) -> bool {
        false
    }

    /// Whether a pair is worth measuring.
    fn wants(&self, sample: usize, other: usize) -> bool;

    /// Takes some of the finds.
    fn take(&mut self, pairs: &[Pair]);
}
