//! Each sample's variants, the commonest first.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use sneath_machine::parallel;

use crate::packed::sparse::Sparse;

/// A column and a code.
pub(super) type Variant = (u32, u32);

#[derive(Debug)]
pub(super) struct Paths {
    /// By falling number of carriers.
    pub variants: Vec<Variant>,
    /// Places in `variants`, sample after sample.
    steps: Vec<u32>,
    starts: Vec<usize>,
}

impl Paths {
    pub fn new(sparse: &Sparse) -> Self {
        let mut numbers = HashMap::<Variant, u32>::default();
        let mut starts = vec![0];
        for sample in &sparse.samples {
            sample.differences.iter().for_each(|&own| *numbers.entry(own).or_default() += 1);
            starts.push(starts[starts.len() - 1] + sample.differences.len());
        }
        let by_carriers = numbers.iter().map(|(&variant, &count)| (Reverse(count), variant));
        let variants = by_carriers.sorted_unstable().map(|(_, variant)| variant).collect_vec();
        numbers.extend(variants.iter().copied().zip(0..));

        let mut steps = vec![0; starts[starts.len() - 1]];
        let mut rest = &mut steps[..];
        let paths = sparse.samples.iter().map(|sample| {
            let path = rest.split_off_mut(..sample.differences.len());
            (sample, path.expect("a step for each variant"))
        });
        parallel::for_each(paths, 200, |(sample, path)| {
            path.iter_mut().zip(&sample.differences).for_each(|(step, own)| *step = numbers[own]);
            path.sort_unstable();
        });
        Self { variants, steps, starts }
    }

    #[inline]
    pub fn of(&self, sample: usize) -> &[u32] {
        &self.steps[self.starts[sample]..self.starts[sample + 1]]
    }
}
