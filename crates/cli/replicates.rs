//! The options for bootstrap replicates, and for sharing work among machines.

use sneath_error::Result;
use sneath_seq::Distances;

use crate::shard::Shard;

const MAX_REPLICATES: u64 = 1_000_000;

/// How many replicates to draw, and which part of the output to write.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Replicates {
    /// Follow the result with N bootstrap replicates
    #[arg(short, long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_REPLICATES))]
    pub bootstrap: Option<u64>,

    /// Seed of the replicates
    ///
    /// Replicate k depends on the seed and k alone.
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,

    /// Write only part I of N of the output
    ///
    /// The parts, counted from 1, take equal work: rows of a matrix, or whole results with --bootstrap. cat
    /// joins them into the whole output, byte for byte.
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl Replicates {
    /// The `data_sets`, of which there must be just one if it is to be divided.
    pub fn shardable(
        &self,
        mut data_sets: impl Iterator<Item = Result<Distances>>,
    ) -> impl Iterator<Item = Result<Distances>> {
        std::iter::from_fn(move || {
            let first = data_sets.next()?;
            let second =
                if self.shard.is_some() && first.is_ok() { data_sets.next() } else { None };
            let refuse = |second: Distances| {
                Err(second.error("--shard divides one alignment, and this is another"))
            };
            Some(second.map_or(first, |second| second.and_then(refuse)))
        })
    }
}
