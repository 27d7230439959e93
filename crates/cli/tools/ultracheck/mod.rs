//! `ultracheck`: matrix or tree → verdict.

mod finding;
mod report;
mod spool;

use std::process::ExitCode;

use clap::{Parser, value_parser};
use sneath_error::{Origin, Result};
use sneath_infer::likeness::{self, Condition, Sampling};
use sneath_io::Input;
use sneath_matrix::Reader;

use self::finding::Finding;
use self::report::{Format, Report};
use self::spool::Spool;
use crate::common::Common;
use crate::data_set::{DataSet, or_error};
use crate::help::Manual;
use crate::matrix_input::MatrixInput;
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tool::Tool;
use crate::values::non_negative;

/// Test whether distances are ultrametric or additive
///
/// Ultrametric distances fit a tree with a molecular clock, which upgma recovers: in every triple
/// the two longest are equal (the three-point condition). A tree is ultrametric if all its tips
/// are equally far from its root. The verdict is exact, and a failure comes with taxa that show it.
#[derive(Debug, Parser)]
pub struct Ultracheck {
    /// Test the four-point condition instead
    ///
    /// Additive distances fit some tree, which nj recovers: in every quartet the two largest of
    /// the three sums of two pairs are equal, and no triple breaks the triangle inequality. Of a
    /// tree, the path lengths are tested.
    #[arg(short, long)]
    additive: bool,

    /// Forgive an excess of up to T [default: the file's rounding]
    ///
    /// The excess is the largest distance, or sum, less the second largest. The default is 6 in
    /// the last place for a matrix printed with four or more fixed decimals, and otherwise 0. For
    /// such a tree it is 1 in the last place for each branch on a path from the root. A
    /// ten-billionth of the largest distance is always added. A tolerance just above the worst
    /// excess can make a large matrix slow to pass.
    #[arg(short, long, value_name = "T", value_parser = non_negative, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Copy the input to the output, only if all of it holds
    ///
    /// Guards a pipe. The text is unpacked if it was compressed, and waits in a temporary file
    /// (under TMPDIR) if it is large.
    #[arg(long, conflicts_with = "format")]
    pass: bool,

    /// Print delta scores, from 0 for a tree to 1
    ///
    /// The mean over quartets of (m1 - m2)/(m1 - m3), where m1 >= m2 >= m3 are the three sums: for
    /// each taxon, then for all. Up to 250 taxa every quartet counts; beyond that, a sample.
    #[arg(long, conflicts_with_all = ["additive", "tolerance", "pass"])]
    delta: bool,

    /// With --delta, quartets to sample for each taxon
    #[arg(long, value_name = "N", default_value_t = 2000, requires = "delta")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    quartets: u64,

    /// With --delta, the seed of the sample
    #[arg(long, value_name = "S", default_value_t = 1, requires = "delta")]
    seed: u64,

    /// Output format
    #[arg(short = 'O', long = "output-format", alias = "format")]
    #[arg(value_enum, default_value_t, ignore_case = true)]
    format: Format,

    #[command(flatten)]
    matrix_input: MatrixInput,

    #[command(flatten)]
    common: Common,
}

impl Tool for Ultracheck {
    const NAME: &str = "ultracheck";
    const MANUAL: Manual = Manual {
        input: "Distance matrices in any form that nj reads, or Newick or Nexus trees with branch \
            lengths.",
        output: "A tab-separated table with one row for each data set: the condition, whether it \
            holds (yes or no), the number of taxa, the tolerance, the largest excess met, and for \
            a failure its witness, one name a column. The witness is a triple, a quartet or two \
            tips. It truly fails, but need not be the worst, and standard error explains it. With \
            --delta the columns are the taxon, its score and the number of quartets behind that; \
            the row (all) closes each data set. -O json writes one object a line.",
        exit_status: "0 if every data set holds, and for --delta; 1 if one does not; 2 for bad \
            usage, bad input or a failed write.",
        examples: &[
            ("These distances fit a tree exactly", "ultracheck --additive four.tsv"),
            (
                "Every tip of a UPGMA tree is equally far from the root",
                "upgma rrna.phy | ultracheck",
            ),
            (
                "Cluster only if the distances are near enough to a clock",
                "ultracheck --pass --tolerance 0.3 rrna.phy | upgma",
            ),
            (
                "The taxa that fit a tree least",
                "ultracheck --delta rrna.phy | sort -k2,2gr | sed 5q",
            ),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        if !self.delta {
            out.outlive_reader();
        }
        let hints = self.matrix_input.hints()?;
        let spool = self.pass.then(Spool::default);
        let mut report = Report::new(self.format, self.condition());
        let mut all_hold = true;
        let read = |mut input: Input| {
            spool.iter().try_for_each(|spool| spool.record(&mut input))?;
            DataSet::read(input, &|input| Reader::new(input).hints(hints.clone()))
        };
        for data_set in self.common.sourced_data_sets(|input| or_error(read(input))) {
            let (origin, data_set) = data_set?;
            if self.delta {
                self.score(data_set, &origin, &mut report, out, reporter)?;
                continue;
            }
            let finding = self.judge(data_set, reporter).map_err(|error| origin.blame(error))?;
            all_hold &= finding.holds;
            if let Some(reason) = &finding.reason {
                reporter.note(origin.error(reason));
            }
            if !self.pass {
                report.verdict(out, &finding)?;
            }
        }
        match spool {
            Some(spool) if all_hold => spool.copy_to(out)?,
            Some(_) => out.keep_old_file(),
            None => {}
        }
        Ok(ExitCode::from(u8::from(!all_hold)))
    }
}

impl Ultracheck {
    fn condition(&self) -> Condition {
        if self.additive { Condition::Additive } else { Condition::Ultrametric }
    }

    fn judge(&self, data_set: DataSet, reporter: &Reporter) -> Result<Finding> {
        if let (DataSet::Tree(tree), false) = (&data_set, self.additive) {
            let tolerance =
                self.tolerance.unwrap_or_else(|| likeness::default_tree_tolerance(tree));
            return Finding::of_tree(tree, tolerance);
        }
        let matrix = data_set.into_matrix()?;
        let tolerance = self.tolerance.unwrap_or_else(|| likeness::default_tolerance(&matrix));
        Finding::of_matrix(&matrix, self.condition(), tolerance, &reporter.progress)
    }

    fn score(
        &self,
        data_set: DataSet,
        origin: &Origin,
        report: &mut Report,
        out: &mut Output,
        reporter: &Reporter,
    ) -> Result<()> {
        let sampling = Sampling { quartets: self.quartets, seed: self.seed };
        let matrix = data_set.into_matrix().map_err(|error| origin.blame(error))?;
        let deltas = likeness::deltas(&matrix, sampling, &reporter.progress);
        let deltas = deltas.map_err(|error| origin.blame(error))?;
        if !deltas.exact {
            let count = deltas.quartets;
            reporter.note(format_args!("the scores are from a sample of {count} quartets a taxon"));
        }
        report.deltas(out, &matrix.taxa, &deltas)
    }
}
