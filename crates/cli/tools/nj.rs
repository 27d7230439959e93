//! `nj`: matrix → unrooted tree.

use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use sneath_error::{Error, Result};
use sneath_infer::joining::{self, Method};
use sneath_infer::{evolution, incomplete, tidy};
use sneath_matrix::{Cell, Matrix};
use sneath_tree::Tree;

use crate::common::Common;
use crate::each_matrix::{Inference, MATRIX_INPUT, Storage, write_trees};
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tool::Tool;
use crate::trace::Trace;

/// Build an unrooted tree from distances by neighbour joining
///
/// Needs no molecular clock, and returns the very tree of any additive matrix. The tree is the
/// same for any order of the rows: ties go by name.
#[derive(Debug, Parser)]
pub struct Nj {
    /// How to build the tree
    #[arg(short, long, value_enum, default_value_t, ignore_case = true)]
    method: Recipe,

    /// What to do with negative branch lengths
    #[arg(long, value_enum, default_value_t, value_name = "WHAT")]
    negative: Negative,

    /// Accept NA cells and absent pairs (NJ*, BIONJ*)
    ///
    /// From 500 taxa on, a few of them are estimated from the others instead, which is as quick as
    /// a complete matrix.
    #[arg(long, conflicts_with = "trace")]
    missing: bool,

    /// Turn inner branches of length zero into polytomies
    #[arg(long)]
    collapse: bool,

    #[command(flatten)]
    storage: Storage,

    /// Show each step on standard error, as a textbook does
    ///
    /// For up to 100 taxa. With bme, the steps are those of the tree that it starts from.
    #[arg(long)]
    trace: bool,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
enum Recipe {
    /// Exact neighbour joining
    #[default]
    Nj,
    /// Weights distances by their variance; better when they are long
    Bionj,
    /// Balanced minimum evolution: improves the nj tree by NNI and SPR moves
    Bme,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
enum Negative {
    /// Write them as computed
    #[default]
    Keep,
    /// Write 0, and shorten the sister branch as much
    Zero,
}

impl Tool for Nj {
    const NAME: &str = "nj";
    const MANUAL: Manual = Manual {
        input: MATRIX_INPUT,
        output: "One Newick tree a line for each matrix. It is unrooted, and written with three \
            branches at the top; reroot places a root.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("From an alignment to a rooted tree", "seqdist rrna.fasta | nj | reroot --midpoint"),
            ("Follow the steps on four taxa", "nj --trace four.tsv"),
            ("A minimum evolution tree", "nj -m bme rrna.phy"),
            (
                "An outbreak tree with identical genomes side by side",
                "seqdist -m count outbreak.fasta | nj --negative zero --collapse",
            ),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        if self.missing && self.method == Recipe::Bme {
            return Err(Error::new("-m bme needs every distance")
                .help("with --missing use -m nj or -m bionj"));
        }
        write_trees(self, &self.storage, out, reporter)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Inference for Nj {
    fn is_traced(&self) -> bool {
        self.trace
    }

    fn accepts_missing(&self) -> bool {
        self.missing
    }

    fn bytes_beside<C: Cell>(&self, taxa: usize) -> u64 {
        match self.method {
            Recipe::Bme => evolution::bytes_beside::<C>(taxa),
            _ if self.missing => incomplete::bytes_beside::<C>(taxa, self.joining()),
            _ => 0,
        }
    }

    fn tree<C: Cell>(&self, matrix: Matrix<C>, reporter: &Reporter) -> Result<Tree> {
        let mut tree = self.build(matrix, reporter)?;
        if self.negative == Negative::Zero {
            tidy::zero_negative_lengths(&mut tree);
        }
        Ok(if self.collapse { tidy::collapse(&tree) } else { tree })
    }
}

impl Nj {
    fn build<C: Cell>(&self, matrix: Matrix<C>, reporter: &Reporter) -> Result<Tree> {
        let (method, progress) = (self.joining(), &reporter.progress);
        if self.trace {
            let mut trace = Trace::new(&matrix.taxa)?;
            let show = |step| reporter.write(trace.joining(&step));
            joining::join_stepwise(matrix.try_clone()?, method, show)?;
        }
        match self.method {
            Recipe::Bme => evolution::tree(matrix, progress),
            _ if self.missing => incomplete::join(matrix, method, progress),
            _ => joining::join(matrix, method, progress),
        }
    }

    fn joining(&self) -> Method {
        if self.method == Recipe::Bionj { Method::Bionj } else { Method::Nj }
    }
}
