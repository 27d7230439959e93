//! The options for bootstrap replicates, and for sharing work among machines.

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
