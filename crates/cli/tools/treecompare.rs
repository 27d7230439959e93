//! `treecompare`: trees to their distances from each other, or their fit to a matrix.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::table::guard;
use sneath_io::{Input, number};
use sneath_matrix::write::{self, Digits};
use sneath_matrix::{Matrix, Taxa};
use sneath_tree::compare::{self, Difference, Reference, View};
use sneath_tree::{Fit, Reader, Source, Tree, map_sources, map_trees};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::matrix_output::MatrixOutput;
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tree_output::tree_name;

/// Measure how trees differ from each other, or how well they fit a matrix
///
/// The first tree is the reference, and each of the others gives one row. rf (Robinson-Foulds) is
/// the number of inner splits that are in only one of the two trees, and rf_normalised their share
/// of both trees' inner splits. weighted_rf sums the differences in length over all splits, an
/// absent one having length 0, and branch_score is the root of the sum of their squares.
#[derive(Debug, clap::Parser)]
#[command(mut_arg("format", |arg| arg.requires("all_pairs")))]
pub struct Treecompare {
    /// Compare clades, so that the place of the root counts
    #[arg(long)]
    rooted: bool,

    /// Prune to the tips in common, which otherwise must match
    ///
    /// Each comparison uses the tips that its two sides share; --all-pairs uses those in every tree.
    #[arg(long)]
    shared: bool,

    /// Write the matrix of distances between all the trees
    #[arg(long)]
    all_pairs: bool,

    /// For --all-pairs: rf, rf_normalised, weighted_rf or branch_score
    #[arg(long, value_name = "NAME", default_value = "rf", requires = "all_pairs")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    metric: Metric,

    /// Measure each tree's fit to the distances in FILE
    ///
    /// cophenetic_r is the correlation between the distances and the tree's path lengths, and rss
    /// the sum of their squared differences. balanced_length is what balanced minimum evolution
    /// minimises, and needs no branch lengths. length is the sum of the tree's own.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all_pairs", "rooted", "format", "metric"])]
    matrix: Option<PathBuf>,

    #[command(flatten)]
    layout: MatrixOutput,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Metric {
    Rf,
    #[value(aliases = ["rf-normalised", "rf_normalized", "rf-normalized"])]
    RfNormalised,
    #[value(alias = "weighted-rf")]
    WeightedRf,
    #[value(alias = "branch-score")]
    BranchScore,
}

impl Metric {
    const ALL: [Self; 4] = [Self::Rf, Self::RfNormalised, Self::WeightedRf, Self::BranchScore];

    fn of(self, difference: Difference) -> f64 {
        match self {
            Self::Rf => difference.rf as f64,
            Self::RfNormalised => difference.rf_normalised,
            Self::WeightedRf => difference.weighted_rf,
            Self::BranchScore => difference.branch_score,
        }
    }
}

impl Tool for Treecompare {
    const NAME: &str = "treecompare";

    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus, in one file or several.",
        output: "A tab-separated table with a header, or for --all-pairs a matrix that nj reads. \
                 With one input a tree is named by its number, from 1; with several, as FILE, then \
                 FILE:2 and so on. A measure that is undefined or lacks branch lengths is NA.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Compare UPGMA with neighbour joining", "upgma rrna.phy | treecompare rrna.nwk -"),
            ("Cluster replicate trees", "treecompare --all-pairs replicates.nwk | nj"),
            (
                "Score every possible tree; the least balanced_length wins",
                "counttrees --list five.tsv | treecompare --matrix five.tsv",
            ),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let sources = self.common.data_sets(Reader::sources);
        match &self.matrix {
            Some(path) => self.write_fits(out, sources, &only_matrix(path)?)?,
            None if self.all_pairs => self.write_all_pairs(out, sources, reporter)?,
            None => self.write_differences(out, sources)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Treecompare {
    fn write_differences(
        &self,
        out: &mut Output,
        mut sources: impl Iterator<Item = Result<Source>> + Send,
    ) -> Result<()> {
        let first = sources.next().expect("an input gives a tree or an error")?;
        let reference = Reference::new(first.parse()?, self.view());
        let mut others = sources.peekable();
        if others.peek().is_none() {
            let error = Error::new("there is only one tree").in_file(first.file());
            return Err(error.help("give a second to compare it with, or --matrix"));
        }
        let compare = |tree: Tree| match reference.compare(&tree) {
            Err(_) if self.shared => {
                let own = shared(&tree, reference.tree())?;
                Reference::new(shared(reference.tree(), &own)?, self.view()).compare(&own)
            }
            outcome => outcome,
        };
        let header = ["rf", "rf_normalised", "weighted_rf", "branch_score"];
        self.write_table(out, header, others, |tree| {
            compare(tree).map(|difference| Metric::ALL.map(|metric| metric.of(difference)))
        })
    }

    fn write_fits(
        &self,
        out: &mut Output,
        sources: impl Iterator<Item = Result<Source>> + Send,
        matrix: &Matrix,
    ) -> Result<()> {
        let header = ["cophenetic_r", "rss", "balanced_length", "length"];
        self.write_table(out, header, sources, |tree| {
            let fit = match self.shared {
                true => Fit::of_shared(&tree, matrix)?,
                false => Fit::new(&tree, matrix)?,
            };
            Ok([fit.cophenetic_r, fit.rss, fit.balanced_length, fit.length])
        })
    }

    fn write_table(
        &self,
        out: &mut Output,
        header: [&str; 4],
        sources: impl Iterator<Item = Result<Source>> + Send,
        measure: impl Fn(Tree) -> Result<[f64; 4]> + Sync,
    ) -> Result<()> {
        let mut table = out.table();
        table.write_field("tree")?;
        table.write_record(header)?;
        let cells = |tree| Ok(measure(tree)?.map(|value| self.cell(value)));
        map_sources(sources, cells, |source, cells| {
            table.write_field(&*guard(&tree_name(&self.common, source)))?;
            Ok(table.write_record(cells)?)
        })?;
        Ok(table.flush()?)
    }

    fn write_all_pairs(
        &self,
        out: &mut Output,
        sources: impl Iterator<Item = Result<Source>> + Send,
        reporter: &Reporter,
    ) -> Result<()> {
        let sources: Vec<Source> = sources.try_collect()?;
        let taxa = Taxa::from_names(sources.iter().map(|source| tree_name(&self.common, source)));
        let taxa = taxa.map_err(|error| error.help("give each file once"))?;
        let mut common = sources[0].parse()?;
        for source in sources.iter().skip(1).filter(|_| self.shared) {
            common = shared(&common, &source.parse()?).map_err(|error| source.locate(error))?;
        }
        let reference = Reference::new(common, self.view());
        let member = |tree: Tree| {
            let tree = if self.shared { shared(&tree, reference.tree())? } else { tree };
            if matches!(self.metric, Metric::WeightedRf | Metric::BranchScore) {
                tree.require_lengths()?;
            }
            reference.member(&tree)
        };
        let mut members = Vec::new();
        map_trees(sources.into_iter().map(Ok), member, |member| {
            members.push(member);
            Ok(())
        })?;
        let measure = |difference| match self.metric.of(difference) {
            count if self.metric == Metric::Rf => count,
            // Twelve digits, as in the table.
            value => number::denoise(value, 100.0 * value),
        };
        let distances = compare::all_pairs(&members, measure, &reporter.progress)?;
        let usual = if self.metric == Metric::Rf { Digits::Fixed(0) } else { Digits::Exact };
        let matrix = Matrix::new(taxa, distances)?;
        write::matrix(out, &matrix, self.layout.format(), self.layout.digits(usual))
    }

    fn view(&self) -> View {
        if self.rooted { View::Rooted } else { View::Unrooted }
    }

    fn cell(&self, value: f64) -> String {
        match self.layout.precision {
            _ if value.is_nan() => "NA".to_owned(),
            Some(decimals) if value.fract() != 0.0 => format!("{value:.*}", decimals.into()),
            _ => number::significant(value),
        }
    }
}

fn shared(tree: &Tree, other: &Tree) -> Result<Tree> {
    tree.shared_with(other).ok_or_else(|| Error::new("the trees have no tip in common"))
}

fn only_matrix(path: &Path) -> Result<Matrix> {
    let input = Input::open(path)?;
    let file = input.name().to_owned();
    let mut matrices = sneath_matrix::Reader::new(input);
    let first = matrices.next().expect("an input gives a matrix or an error")?;
    match matrices.next().transpose()? {
        None => Ok(first),
        Some(_) => {
            Err(Error::new("--matrix takes one matrix, but this file holds more").in_file(&file))
        }
    }
}
