//! `upgma`: matrix → rooted tree.

use std::process::ExitCode;

use clap::Parser;
use sneath_error::Result;
use sneath_infer::linkage::{Linkage, additive_tree, cluster, cluster_stepwise};
use sneath_matrix::{Cell, Farris, Matrix};
use sneath_tree::Tree;

use crate::common::Common;
use crate::each_matrix::{Inference, MATRIX_INPUT, Storage, write_trees};
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tool::Tool;
use crate::trace::Trace;
use crate::values;

/// Build a rooted tree from distances by clustering
///
/// Joins the two closest clusters, at half their distance, until one is left. As a phylogeny the
/// tree assumes a molecular clock: ultracheck tests that, and nj does without. The tree is the
/// same for any order of the rows: ties go by name.
#[derive(Debug, Parser)]
pub struct Upgma {
    /// The distance between clusters
    ///
    /// upgma is the mean over all pairs of members, wpgma the mean of the two merged clusters'
    /// distances, single the least and complete the greatest.
    #[arg(short = 'm', long, default_value = "upgma", ignore_case = true)]
    #[arg(value_parser = values::linkage())]
    linkage: Linkage,

    /// Find the unrooted tree of an additive matrix
    ///
    /// Transforms the matrix to an ultrametric one as seen from TAXON, clusters that, and maps
    /// the tree back. The default TAXON is an end of the longest distance.
    #[arg(long, value_name = "TAXON", require_equals = true)]
    farris: Option<Option<String>>,

    #[command(flatten)]
    storage: Storage,

    /// Show each step on standard error, for up to 100 taxa
    #[arg(long)]
    trace: bool,

    #[command(flatten)]
    common: Common,
}

impl Tool for Upgma {
    const NAME: &str = "upgma";
    const MANUAL: Manual = Manual {
        input: MATRIX_INPUT,
        output: "One rooted Newick tree a line for each matrix, with every tip equally far from \
            the root. With --farris the tree is unrooted.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Cluster genomes by their SNP distances", "seqdist -m count outbreak.fasta | upgma"),
            ("Follow the steps on four taxa", "upgma --trace four.tsv"),
            (
                "The tree of an additive matrix, by way of an ultrametric one",
                "upgma --farris=a five.tsv",
            ),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        write_trees(self, &self.storage, out, reporter)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Inference for Upgma {
    fn is_traced(&self) -> bool {
        self.trace
    }

    fn tree<C: Cell>(&self, matrix: Matrix<C>, reporter: &Reporter) -> Result<Tree> {
        if self.trace {
            self.show_steps(&matrix, reporter)?;
        }
        match &self.farris {
            Some(base) => additive_tree(matrix, base.as_deref(), self.linkage, &reporter.progress),
            None => Ok(cluster(matrix, self.linkage, &reporter.progress)?.tree()),
        }
    }
}

impl Upgma {
    fn show_steps<C: Cell>(&self, matrix: &Matrix<C>, reporter: &Reporter) -> Result<()> {
        let (mut trace, mut matrix) = (Trace::new(&matrix.taxa)?, matrix.try_clone()?);
        if let Some(base) = &self.farris {
            let farris = Farris::new(&matrix, base.as_deref())?;
            reporter.write(trace.transforming(&farris));
            farris.apply(&mut matrix);
        }
        let show = |step| reporter.write(trace.merging(&step));
        cluster_stepwise(matrix, self.linkage, show).map(drop)
    }
}
