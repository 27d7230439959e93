//! The options of the tools that write matrices.

use sneath_matrix::write::{Digits, Format};

use crate::values::one_of;

const MAX_DECIMALS: i64 = 30;

/// The format and decimals of a matrix.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct MatrixOutput {
    /// phylip (default), lower, tsv, csv, long or nexus
    ///
    /// phylip is square and lower is its tab-separated lower triangle, at half the size. tsv and
    /// csv have a header row. long has one pair a line.
    #[arg(short = 'O', long = "output-format", alias = "format", value_name = "FORMAT")]
    #[arg(value_parser = one_of(Format::NAMED), ignore_case = true, hide_possible_values = true)]
    pub format: Option<Format>,

    /// Print distances with N decimals
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=MAX_DECIMALS))]
    pub precision: Option<u8>,
}

impl MatrixOutput {
    /// The format asked for, or square PHYLIP.
    pub fn format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    /// The decimals asked for, or `usual`.
    pub fn digits(&self, usual: Digits) -> Digits {
        self.precision.map_or(usual, Digits::Fixed)
    }
}
