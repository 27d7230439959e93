//! The command line of `seqdist`.

use std::path::PathBuf;

use sneath_seq::Undefined;

use crate::common::Common;
use crate::matrix_output::MatrixOutput;
use crate::replicates::Replicates;
use crate::samples::SampleOptions;
use crate::values::non_negative;

/// Distances between aligned sequences or allele profiles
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
    /// The output is long, or a rectangular tsv or csv with a row for each query.
    #[arg(long, value_name = "FILE", conflicts_with = "bootstrap")]
    pub(super) query: Option<PathBuf>,

    /// List only the pairs at most D apart
    ///
    /// The output is long. A sample with no such pair is paired with itself.
    #[arg(long, value_name = "D", value_parser = non_negative, allow_negative_numbers = true)]
    #[arg(conflicts_with = "bootstrap")]
    pub(super) max_dist: Option<f64>,

    /// List only the K nearest to each sample
    ///
    /// The output is long, with the sample first and the nearest first; ties go by name.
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
