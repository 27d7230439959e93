//! Delta scores (Holland, Huber, Dress and Moulton 2002).
//!
//! A quartet whose pair sums are m₁ ≥ m₂ ≥ m₃ scores (m₁ − m₂)/(m₁ − m₃): 0 if it fits a tree, and
//! 1 if two trees fit it equally well. All quartets take O(n⁴), so large matrices are sampled.

use fearless_simd::dispatch;
use itertools::izip;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use sneath_error::{Error, Result};
use sneath_io::Progress;
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Matrix, Triangle};

use super::FORGIVEN_SHARE;
use super::witness::{descending, sides};
use crate::meter::Meter;

/// Up to this many taxa, all quartets take a fraction of a second.
const EXACT_TAXA: usize = 250;

/// How the quartets of a large matrix are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// How many for each taxon. If it is in no more than that, all are used.
    pub quartets: u64,
    /// The same seed draws the same quartets, whatever the order of the rows.
    pub seed: u64,
}

/// Mean delta scores.
#[derive(Clone, Debug, PartialEq)]
pub struct Deltas {
    /// Of all quartets.
    pub overall: f64,
    /// Of the quartets that hold each taxon.
    pub by_taxon: Vec<f64>,
    /// How many quartets each taxon's score is the mean of.
    pub quartets: u64,
    /// Whether those are all that hold it, and not a sample.
    pub exact: bool,
}

/// The scores of a complete matrix of four or more taxa: exact up to 250 taxa, then sampled.
pub fn deltas<'a, C: Cell>(
    matrix: &Matrix<C>,
    sampling: Sampling,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Deltas> {
    let meter = Meter::new(progress);
    let (order, size) = (matrix.taxa.by_name(), matrix.taxa.len());
    if size < 4 {
        return Err(Error::new(format!("delta scores need at least 4 taxa, and there are {size}")));
    }
    let all = (1..=3).map(|less| (size - less) as u128).product::<u128>() / 6;
    let exact = size <= EXACT_TAXA || all <= sampling.quartets.into();
    let quartets = if exact { all as u64 } else { sampling.quartets };
    meter.start("scoring quartets", size as u64);
    let sums = if exact {
        let sorted = Triangle::from_fn(size, |i, j| matrix.distances.get(order[i], order[j]))?;
        let parts = for_each_taxon(size, quartets, meter, |last| sums_up_to(&sorted, last));
        (0..size).map(|i| parts[i..].iter().map(|part| part[i]).sum()).collect()
    } else {
        let sum = |rank| sampled_sum(&matrix.distances, &order, rank, sampling);
        for_each_taxon(size, quartets, meter, sum)
    };
    let mean = |sum: f64| sum / quartets as f64;
    Ok(Deltas {
        overall: mean(sums.iter().sum()) / size as f64,
        by_taxon: matrix.taxa.ranks().into_iter().map(|rank| mean(sums[rank as usize])).collect(),
        quartets,
        exact,
    })
}

fn for_each_taxon<T: Send>(
    size: usize,
    quartets: u64,
    meter: Meter,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let work = |taxon| {
        let result = work(taxon);
        meter.advance(1);
        result
    };
    parallel::map(0..size, quartets as usize, work)
}

/// What the quartets whose last taxon is `i` add to each taxon's sum.
fn sums_up_to(distances: &Triangle, i: usize) -> Vec<f64> {
    let mut sums = vec![0.0; i + 1];
    let mut scores = vec![0.0; i];
    dispatch!(simd::level(), _ => {
        for j in 0..i {
            for k in 0..j {
                let [of_i, of_j, of_k] = [i, j, k].map(|taxon| distances.row(taxon));
                let (ij, ik, jk) = (of_i[j], of_i[k], of_j[k]);
                for (out, sum, il, jl, kl) in izip!(&mut scores, &mut sums, of_i, of_j, of_k) {
                    *out = score([ij + kl, ik + jl, jk + il]);
                    *sum += *out;
                }
                let total = sum_in_lanes(&scores[..k]);
                [i, j, k].into_iter().for_each(|taxon| sums[taxon] += total);
            }
        }
    });
    sums
}

/// Adds in an order that suits vectors and is the same for all of them.
#[inline(always)]
fn sum_in_lanes(values: &[f64]) -> f64 {
    let (whole, rest) = values.as_chunks::<4>();
    let add = |sums: [f64; 4], next: &[f64; 4]| std::array::from_fn(|lane| sums[lane] + next[lane]);
    whole.iter().fold([0.0; 4], add).iter().chain(rest).sum()
}

fn sampled_sum<C: Cell>(
    distances: &Triangle<C>,
    order: &[usize],
    rank: usize,
    sampling: Sampling,
) -> f64 {
    const BATCH: u64 = 256;
    let mut rng = ChaCha8Rng::seed_from_u64(sampling.seed);
    rng.set_stream(rank as u64);
    let mut draw = || loop {
        let [a, b, c] = [(); 3].map(|()| rng.random_range(0..order.len() as u32) as usize);
        if a != b && a != c && b != c && ![a, b, c].contains(&rank) {
            return [rank, a, b, c].map(|rank| order[rank]);
        }
    };
    // With the drawing done first, the reads of many quartets wait for memory together.
    let batch = |done: u64| {
        let quartets: Vec<_> = (0..BATCH.min(sampling.quartets - done)).map(|_| draw()).collect();
        quartets.iter().map(|quartet| score(sides(distances, quartet))).sum::<f64>()
    };
    (0..sampling.quartets).step_by(BATCH as usize).map(batch).sum()
}

#[inline(always)]
fn score(sums: [f64; 3]) -> f64 {
    let [largest, middle, least] = descending(sums);
    if largest - middle > FORGIVEN_SHARE * largest {
        (largest - middle) / (largest - least)
    } else {
        0.0
    }
}
