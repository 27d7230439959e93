//! `distconv`: matrix or tree → matrix.

mod mst;
mod order;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use sneath_error::{Error, Result};
use sneath_io::limits::MAX_DISTANCE;
use sneath_io::{Input, Kind};
use sneath_matrix::write::{self, Digits};
use sneath_matrix::{Farris, Hints, Matrix, Reader, Symmetrize, Taxa};

use self::order::TipOrder;
use crate::common::Common;
use crate::data_set::{DataSet, or_error};
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::matrix_input::MatrixInput;
use crate::matrix_output::MatrixOutput;
use crate::output::Output;
use crate::reporter::Reporter;
use crate::subset::{Lists, Subset};
use crate::tool::Tool;
use crate::values::{non_negative, one_of};

/// Convert, subset, reorder or transform distance matrices
///
/// Reads a matrix in any form, or a tree, whose path lengths are its matrix. The options apply in
/// this order: --similarity and --symmetrize, --keep and --drop, --sort or --order, --farris.
/// With --keep or --drop, only the distances that remain need be known.
#[derive(Debug, Parser)]
pub struct Distconv {
    #[command(flatten)]
    matrix_output: MatrixOutput,

    #[command(flatten)]
    subset: Subset,

    /// Order the taxa by name
    #[arg(long)]
    sort: bool,

    /// Order the taxa as the tips of TREE
    ///
    /// The first tree of the file must hold every taxon, and may hold more.
    #[arg(long, value_name = "TREE", conflicts_with = "sort")]
    order: Option<PathBuf>,

    /// Make an additive matrix ultrametric
    ///
    /// The Farris transform: d(i,j) + 2m - d(a,i) - d(a,j), where a is TAXON and m its longest
    /// distance. The default TAXON is an end of the longest distance.
    #[arg(long, value_name = "TAXON", require_equals = true)]
    farris: Option<Option<String>>,

    /// Read similarities x, such as ANI, as MAX - x
    ///
    /// MAX is 100 for percentages and 1 for fractions. Of 100, a 0 means no result, as skani writes
    /// it, and is a hole. The two directions of a pair are averaged, unless --symmetrize says
    /// otherwise.
    #[arg(long, value_name = "MAX", value_parser = maximum)]
    similarity: Option<f64>,

    /// Join a pair's several values: mean, min or max
    #[arg(long, value_name = "RULE", value_parser = one_of(RULES))]
    #[arg(ignore_case = true, hide_possible_values = true)]
    symmetrize: Option<Symmetrize>,

    /// List only the minimum spanning tree
    ///
    /// Its pairs give distclust the single-linkage clusters at every threshold, and treedraw a
    /// network. Ties go by name. With --missing there may be several trees.
    #[arg(long)]
    mst: bool,

    /// Accept missing distances, and write them as NA
    #[arg(long)]
    missing: bool,

    #[command(flatten)]
    matrix_input: MatrixInput,

    #[command(flatten)]
    common: Common,
}

fn maximum(text: &str) -> Result<f64, &'static str> {
    let number =
        non_negative(text).ok().filter(|&maximum| maximum > 0.0 && maximum <= MAX_DISTANCE);
    number.ok_or("it must be a positive number, such as 1 or 100")
}

const RULES: [(&str, Symmetrize); 3] =
    [("mean", Symmetrize::Mean), ("min", Symmetrize::Min), ("max", Symmetrize::Max)];

impl Tool for Distconv {
    const NAME: &str = "distconv";
    const MANUAL: Manual = Manual {
        input: "Distance matrices in any form that nj reads, or Newick or Nexus trees with a \
            length on every branch. A Nexus file that holds both gives its matrices.",
        output: "One matrix for each. Distances that were only read keep their value, with the \
            fewest decimals that hold them all. Computed ones keep 13 digits of the largest, \
            and at least 6 of the smallest.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("A PHYLIP matrix for a spreadsheet", "distconv -O csv rrna.phy"),
            ("The path lengths of a tree, one pair a line", "distconv -O long rrna.nwk"),
            (
                "Rows in the order of a tree, for a heat map",
                "distconv --order rrna.nwk -O tsv rrna.phy",
            ),
            ("The Farris transform from taxon a", "distconv --farris=a five.tsv"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let order = self.order.as_deref().map(TipOrder::read).transpose()?;
        let (lists, hints) = (self.subset.read()?, self.matrix_input.hints()?);
        let data_sets = |input| or_error(self.data_sets(input, &hints, lists.is_given()));
        let mut earlier = None;
        for data_set in self.common.sourced_data_sets(data_sets) {
            let (origin, data_set) = data_set?;
            let is_computed = self.computes() || matches!(data_set, DataSet::Tree(_));
            let matrix = self.transform(data_set, &lists, order.as_ref());
            let matrix = matrix.map_err(|error| origin.blame(error))?;
            let digits = match self.matrix_output.precision {
                Some(decimals) => Digits::Fixed(decimals),
                None if is_computed => Digits::without_noise(&matrix.distances),
                None => Digits::preserving(&matrix.distances),
            };
            if self.mst {
                let format = self.matrix_output.format;
                mst::write(out, &matrix, format, digits, reporter).map_err(|e| origin.blame(e))?;
            } else {
                write::matrix_after(
                    earlier.as_ref(),
                    out,
                    &matrix,
                    self.matrix_output.format(),
                    digits,
                )?;
            }
            earlier = Some(matrix.into_parts().taxa);
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Distconv {
    fn data_sets(
        &self,
        mut input: Input,
        hints: &Hints,
        is_subset: bool,
    ) -> Result<impl Iterator<Item = Result<DataSet>> + Send + use<>> {
        if self.similarity.is_some() && Kind::of_content(&mut input)? == Kind::Tree {
            return Err(input.error("this is a tree, but --similarity needs a matrix"));
        }
        DataSet::read(input, &|input| {
            let rule = self.symmetrize.or(self.similarity.and(Some(Symmetrize::Mean)));
            let reader = Reader::new(input).similarity(self.similarity).symmetrize(rule);
            reader.accept_missing(self.missing || is_subset).hints(hints.clone())
        })
    }

    fn computes(&self) -> bool {
        self.farris.is_some()
            || self.similarity.is_some()
            || self.symmetrize == Some(Symmetrize::Mean)
    }

    fn transform(
        &self,
        data_set: DataSet,
        lists: &Lists,
        order: Option<&TipOrder>,
    ) -> Result<Matrix> {
        let mut matrix = data_set.into_matrix()?;
        if lists.is_given() || self.sort || order.is_some() {
            let chosen = self.chosen(&matrix.taxa, lists)?;
            matrix.select(&match order {
                Some(tips) => tips.arrange(&matrix.taxa, chosen)?,
                None => chosen,
            })?;
        }
        if lists.is_given() && !self.missing {
            matrix.check_complete()?;
        }
        if let Some(base) = &self.farris {
            Farris::new(&matrix, base.as_deref())?.apply(&mut matrix);
        }
        Ok(matrix)
    }

    fn chosen(&self, taxa: &Taxa, lists: &Lists) -> Result<Vec<usize>> {
        let mut chosen = if self.sort { taxa.by_name() } else { (0..taxa.len()).collect() };
        lists.forget_met();
        chosen.retain(|&taxon| lists.wants(&taxa[taxon]));
        lists.check_all_met("the matrix")?;
        if chosen.is_empty() {
            return Err(Error::new("no taxon is left"));
        }
        Ok(chosen)
    }
}
