//! The command line of `seqdist`.

use std::path::PathBuf;

use sneath_seq::Undefined;

use crate::common::Common;
use crate::matrix_output::MatrixOutput;
use crate::replicates::Replicates;
use crate::samples::SampleOptions;
use crate::threshold::Threshold;
use crate::values::non_negative;

/// Distances between aligned sequences, allele profiles or genotypes
#[derive(Debug, clap::Parser)]
pub struct Seqdist {
    #[command(flatten)]
    pub(super) common: Common,

    #[command(flatten)]
    pub(super) samples: SampleOptions,

    /// Undefined pairs: error (default), na or a number
    ///
    /// A pair is undefined when it shares too few sites, or is saturated: too different for the
    /// model to give a distance. nj --missing reads NA. A pair that is NA is never close.
    #[arg(long, value_name = "WHAT", value_parser = undefined, allow_negative_numbers = true)]
    pub(super) undefined: Option<Undefined>,

    #[command(flatten)]
    pub(super) replicates: Replicates,

    /// Only the samples of FILE against the input
    ///
    /// The output is long, or a rectangular tsv or csv with a row for each query. With a VCF or
    /// BCF as input, FILE names those of its samples that are the queries, one a line. With
    /// --max-dist, a query with no match has NA for its partner and its distance.
    #[arg(long, value_name = "FILE", conflicts_with = "bootstrap")]
    pub(super) query: Option<PathBuf>,

    /// List only the pairs at most D apart
    ///
    /// A sample with no such pair is paired with itself. A whole number such as 5 is a count of
    /// differences, and needs -m count; under other models write 5.0.
    #[arg(long, value_name = "D", allow_negative_numbers = true, conflicts_with = "bootstrap")]
    pub(super) max_dist: Option<Threshold>,

    /// List only the minimum spanning tree
    ///
    /// Its pairs give distclust the single-linkage clusters at every threshold, and treedraw a
    /// network. Ties go by name. A poor sample is a leaf on its nearest good one.
    #[arg(long, conflicts_with_all = ["bootstrap", "shard", "query", "nearest"])]
    pub(super) mst: bool,

    /// List only the K nearest to each sample
    ///
    /// Each sample is in the first column, with its nearest first; ties go by name.
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with = "bootstrap")]
    pub(super) nearest: Option<u32>,

    #[command(flatten)]
    pub(super) output: MatrixOutput,
}

fn undefined(text: &str) -> Result<Undefined, &'static str> {
    match text.to_lowercase().as_str() {
        "error" => Ok(Undefined::Refuse),
        "na" => Ok(Undefined::Value(f64::NAN)),
        number => non_negative(number)
            .map(Undefined::Value)
            .map_err(|_| "expected error, na or a number, 0 or more"),
    }
}
