//! The command line of `seqdist`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sneath_seq::{Ambiguous, DataType, Deletion, Dots, Model, Undefined};

use super::shard::Shard;
use crate::common::Common;
use crate::matrix_output::MatrixOutput;
use crate::values::{non_negative, one_of};

const MAX_REPLICATES: u64 = 1_000_000;

/// Distances between aligned sequences or allele profiles
#[derive(Debug, clap::Parser)]
pub struct Seqdist {
    #[command(flatten)]
    pub(super) common: Common,

    /// count, p, jc69, tn93, lg and others; see --help
    ///
    /// For all data: count (differences), p (their proportion). For DNA: jc69, k2p, f81, t92, f84,
    /// tn93, logdet, paralinear. For protein: poisson, kimura, and jtt, wag and lg by maximum
    /// likelihood. The default is jc69 for DNA, lg for protein and count for allele profiles.
    #[arg(short, long, value_parser = model(), ignore_case = true, hide_possible_values = true)]
    pub(super) model: Option<Model>,

    /// Let rates vary among sites as a gamma distribution
    ///
    /// A smaller shape means more variation. Not for count, p, logdet, paralinear or kimura.
    #[arg(long, value_name = "SHAPE", value_parser = non_negative, allow_negative_numbers = true)]
    pub(super) gamma: Option<f64>,

    /// Drop missing sites pairwise (default) or complete
    ///
    /// pairwise drops a column only for the pairs that lack it; complete drops it for everyone.
    #[arg(long, value_name = "HOW", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("pairwise", Deletion::Pairwise), ("complete", Deletion::Complete)]))]
    pub(super) deletion: Option<Deletion>,

    /// IUPAC codes are missing (default), or match on overlap
    ///
    /// With overlap, a code such as R (A or G) counts as a site and differs only from codes that
    /// share no base with it. For count, p, jc69 and f81. N is always missing.
    #[arg(long, value_name = "HOW", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("missing", Ambiguous::Missing), ("overlap", Ambiguous::Overlap)]))]
    pub(super) ambiguous: Option<Ambiguous>,

    /// Drop samples that lack more than this fraction
    ///
    /// Each is named on standard error. Without this option, samples with under half the median
    /// number of known sites are kept, with a warning.
    #[arg(long, value_name = "F", value_parser = fraction, allow_negative_numbers = true)]
    pub(super) max_missing: Option<f64>,

    /// Pairs that share fewer sites are undefined
    #[arg(long, value_name = "N", default_value_t = 1, hide_default_value = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) min_overlap: u32,

    /// Undefined pairs: error (default), na or a number
    ///
    /// A pair is undefined when it shares too few sites, or is saturated: too different for the
    /// model to give a distance. nj --missing reads NA. A pair that is NA is never close.
    #[arg(long, value_name = "WHAT", value_parser = undefined, allow_negative_numbers = true)]
    pub(super) undefined: Option<Undefined>,

    /// Follow the matrix with N bootstrap replicates
    #[arg(short, long, value_name = "N", conflicts_with_all = ["query", "max_dist", "nearest"])]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_REPLICATES))]
    pub(super) bootstrap: Option<u64>,

    /// Seed of the replicates
    ///
    /// Replicate k depends on the seed and k alone.
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(super) seed: u64,

    /// Only the samples of FILE against the input
    ///
    /// The output is long, or a rectangular tsv or csv with a row for each query.
    #[arg(long, value_name = "FILE")]
    pub(super) query: Option<PathBuf>,

    /// List only the pairs at most D apart
    ///
    /// The output is long. A sample with no such pair is paired with itself.
    #[arg(long, value_name = "D", value_parser = non_negative, allow_negative_numbers = true)]
    pub(super) max_dist: Option<f64>,

    /// List only the K nearest to each sample
    ///
    /// The output is long, with the sample first and the nearest first; ties go by name.
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) nearest: Option<u32>,

    /// Write only part I of N of the output
    ///
    /// The parts, counted from 1, take equal work: rows, or whole matrices with --bootstrap. cat
    /// joins them into the whole output, byte for byte.
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,

    /// The data are dna, protein or alleles
    ///
    /// Needed only where the content leaves it in doubt.
    #[arg(long = "type", value_name = "TYPE", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([
        ("dna", DataType::Dna),
        ("rna", DataType::Dna),
        ("protein", DataType::Protein),
        ("alleles", DataType::Alleles),
    ]))]
    pub(super) data_type: Option<DataType>,

    /// A dot means a gap, or the same as the first sequence
    ///
    /// gap or same. Needed only where the first sequence has no dot and the others look as if
    /// theirs stood for it.
    #[arg(long, value_name = "WHAT", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("same", Dots::Same), ("gap", Dots::Gap)]), hide_short_help = true)]
    pub(super) dots: Option<Dots>,

    #[command(flatten)]
    pub(super) output: MatrixOutput,
}

fn model() -> impl TypedValueParser<Value = Model> {
    let value = |model: Model| PossibleValue::new(model.names()[0]).aliases(&model.names()[1..]);
    PossibleValuesParser::new(Model::all().map(value)).try_map(|name| name.parse::<Model>())
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    non_negative(text).ok().filter(|&number| number <= 1.0).ok_or("expected a number from 0 to 1")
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
