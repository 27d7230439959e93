//! The options that say which samples to read and how to measure them.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sneath_seq::{Absent, Ambiguous, DataType, Deletion, Dots, Model, Variants};

use crate::subset::Subset;
use crate::values::{non_negative, one_of};

/// What the tools that read samples share.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SampleOptions {
    /// count, p, jc69, tn93, lg and others; see --help
    ///
    /// For all data: count (differences), p (their proportion). For DNA: jc69, k2p, f81, t92, f84,
    /// tn93, logdet, paralinear. For protein: poisson, kimura, and jtt, wag and lg by maximum
    /// likelihood. For binary data: jaccard. The default is jc69 for DNA, lg for protein, p for
    /// genotypes, and count for tables and binary data.
    #[arg(short, long, value_parser = model(), ignore_case = true, hide_possible_values = true)]
    pub(super) model: Option<Model>,

    /// Let rates vary among sites as a gamma distribution
    ///
    /// A smaller shape means more variation. Not for count, p, logdet, paralinear, kimura or
    /// jaccard.
    #[arg(long, value_name = "SHAPE", value_parser = non_negative, allow_negative_numbers = true)]
    pub(super) gamma: Option<f64>,

    /// Drop missing sites pairwise (default) or complete
    ///
    /// pairwise drops a column only for the pairs that lack it; complete drops it for everyone.
    #[arg(long, value_name = "HOW", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("pairwise", Deletion::Pairwise), ("complete", Deletion::Complete)]))]
    #[arg(hide_short_help = true)]
    pub(super) deletion: Option<Deletion>,

    /// IUPAC codes: missing, overlap or heterozygous
    ///
    /// With overlap, a code such as R (A or G) counts as a site and differs only from codes that
    /// share no base with it; for count, p, jc69 and f81. With heterozygous, R is the genotype A/G
    /// and A is A/A, as in a VCF; for count and p. N is always missing. The default is missing, but
    /// where codes for two bases fill over 2% of the known cells this must be given.
    #[arg(long, value_name = "HOW", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([
        ("missing", Ambiguous::Missing),
        ("overlap", Ambiguous::Overlap),
        ("heterozygous", Ambiguous::Heterozygous),
    ]))]
    pub(super) ambiguous: Option<Ambiguous>,

    /// Drop samples that lack more than this fraction
    ///
    /// Each is named on standard error. Without this option, samples with under half the median
    /// number of known sites are kept, with a warning.
    #[arg(long, value_name = "F", value_parser = fraction, allow_negative_numbers = true)]
    pub(crate) max_missing: Option<f64>,

    /// Pairs that share fewer sites are undefined
    #[arg(long, value_name = "N", default_value_t = 1, hide_default_value = true)]
    #[arg(hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) min_overlap: u32,

    /// The data are dna, protein, alleles or binary
    ///
    /// Needed only where the content leaves it in doubt.
    #[arg(long = "type", value_name = "TYPE", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([
        ("dna", DataType::Dna),
        ("rna", DataType::Dna),
        ("protein", DataType::Protein),
        ("alleles", DataType::Alleles),
        ("binary", DataType::Binary),
    ]))]
    #[arg(hide_short_help = true)]
    pub(super) data_type: Option<DataType>,

    /// A dot means a gap, or the same as the first sequence
    ///
    /// gap or same. Needed only where the first sequence has no dot and the others look as if
    /// theirs stood for it.
    #[arg(long, value_name = "WHAT", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("same", Dots::Same), ("gap", Dots::Gap)]), hide_short_help = true)]
    pub(super) dots: Option<Dots>,

    /// Read all input as one data set
    ///
    /// Each file adds its samples; the loci of tables are matched by name. VCF and BCF files must
    /// have the same samples, and each adds its sites.
    #[arg(long)]
    pub(super) pool: bool,

    #[command(flatten)]
    pub(super) subset: Subset,

    /// A FASTA name is the whole header, not its first word
    #[arg(long, hide_short_help = true)]
    pub(super) full_names: bool,

    /// The table has a column for each sample
    ///
    /// As in the .Rtab files of Roary and Panaroo.
    #[arg(long, hide_short_help = true)]
    pub(super) transpose: bool,

    /// The VCF records to use: snps (default) or all
    ///
    /// all adds indels and symbolic alleles. Standard error says how many were used and skipped.
    #[arg(long, value_name = "WHICH", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("snps", Variants::Snps), ("all", Variants::All)]))]
    #[arg(hide_short_help = true)]
    pub(super) variants: Option<Variants>,

    /// Also use the VCF records that failed a filter
    #[arg(long, hide_short_help = true)]
    pub(super) keep_filtered: bool,

    /// The genotype ./. is missing (default), or reference
    ///
    /// Needed where no call is the reference's, as bcftools merge leaves single samples.
    #[arg(long, value_name = "WHAT", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = one_of([("missing", Absent::Missing), ("reference", Absent::Reference)]))]
    #[arg(hide_short_help = true)]
    pub(super) absent: Option<Absent>,

    /// Replicates draw runs of N sites, for linked variants
    ///
    /// The sites are cut into runs from the first on, and as many runs are drawn as there are.
    #[arg(long, value_name = "N", requires = "bootstrap", hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) block: Option<u32>,
}

fn model() -> impl TypedValueParser<Value = Model> {
    let value = |model: Model| PossibleValue::new(model.names()[0]).aliases(&model.names()[1..]);
    PossibleValuesParser::new(Model::all().map(value)).try_map(|name| name.parse::<Model>())
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    non_negative(text).ok().filter(|&number| number <= 1.0).ok_or("expected a number from 0 to 1")
}
