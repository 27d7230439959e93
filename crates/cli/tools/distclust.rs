//! `distclust`: matrix or close pairs → clusters.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_infer::clusters::{Linker, Previous};
use sneath_infer::linkage::{Linkage, cluster};
use sneath_io::Input;
use sneath_io::limits::MAX_DISTANCE;
use sneath_io::number::shortest;
use sneath_matrix::{ClosePairs, Matrix, Reader, Taxa};

use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::tool::Tool;
use crate::values;

/// Group samples that lie within distance thresholds
///
/// With single linkage, the default, two samples share a cluster when a chain of distances no
/// greater than the threshold joins them. That needs no matrix in memory, and takes pairs that the
/// input leaves out to be far apart, so it can read `seqdist --max-dist D`. A threshold above that
/// D cannot be detected, and gives the clusters of D.
#[derive(Debug, Parser)]
pub struct Distclust {
    /// Thresholds, none above the input's --max-dist
    #[arg(short, long, value_name = "T,...", required = true, value_delimiter = ',')]
    #[arg(value_parser = threshold, allow_negative_numbers = true, alias = "thresholds")]
    threshold: Vec<f64>,

    /// The distance between clusters
    ///
    /// As for upgma. All but single hold the whole matrix, and need every distance.
    #[arg(short = 'm', long, default_value = "single", ignore_case = true)]
    #[arg(value_parser = values::linkage())]
    linkage: Linkage,

    /// Keep the cluster numbers of an earlier run
    ///
    /// Each cluster takes the number of the earlier one that it shares most samples with, and new
    /// clusters are numbered above all those in FILE. Merges and splits go to standard error.
    #[arg(long, value_name = "FILE")]
    previous: Option<PathBuf>,

    /// Take missing distances (NA) to be far
    ///
    /// For single and complete linkage. It also lets complete linkage read close pairs only.
    #[arg(long)]
    missing: bool,

    #[command(flatten)]
    common: Common,
}

fn threshold(text: &str) -> Result<f64, &'static str> {
    let number = values::non_negative(text).ok().filter(|&limit| limit < MAX_DISTANCE);
    number.ok_or("a threshold is a distance: a number, 0 or more")
}

impl Tool for Distclust {
    const NAME: &str = "distclust";
    const MANUAL: Manual = Manual {
        input: "Distance matrices in any form that nj reads, or the close pairs of seqdist \
            --max-dist. Single linkage keeps no pairs, so if a list gives one twice, the smaller \
            distance counts.",
        output: "A tab-separated table for each matrix, sorted by name: name, then a column of \
            cluster numbers headed by each threshold. Clusters are numbered from 1 by falling \
            size, then by their first name.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            (
                "Outbreak clusters at 2 and 5 SNPs, with no matrix",
                "seqdist -m count --max-dist 5 outbreak.fasta | distclust -t 2,5",
            ),
            (
                "The same, keeping last week's numbers",
                "seqdist -m count outbreak.fasta | distclust -t 2,5 --previous clusters.tsv",
            ),
            ("Groups in which no two are over 0.1 apart", "distclust -m complete -t 0.1 rrna.phy"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        self.check_options()?;
        let previous = self.read_previous(reporter)?;
        for input in self.common.inputs() {
            self.for_each_linked(input?, reporter, |taxa, linker| {
                let mut clusters = linker.clusters(taxa);
                if let Some(previous) = &previous {
                    self.renumber(previous, taxa, &mut clusters, reporter);
                }
                self.write(out, taxa, &clusters)
            })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Distclust {
    fn check_options(&self) -> Result<()> {
        if let Some(twice) = self.threshold.iter().duplicates_by(|limit| limit.to_bits()).next() {
            return Err(Error::new(format!("the threshold {} is given twice", shortest(*twice)))
                .help("commas part thresholds; decimals take a point"));
        }
        if self.missing && !matches!(self.linkage, Linkage::Single | Linkage::Complete) {
            return Err(Error::new("a mean needs every distance")
                .help("--missing is for single and complete linkage"));
        }
        Ok(())
    }

    fn read_previous(&self, reporter: &Reporter) -> Result<Option<Previous>> {
        let Some(path) = &self.previous else { return Ok(None) };
        let (previous, file) = (Previous::read(Input::open(path)?)?, path.display());
        let new = self.threshold.iter().filter(|limit| !previous.thresholds().contains(limit));
        let new = new.map(|&limit| shortest(limit)).collect_vec();
        if new.len() == self.threshold.len() {
            let had = previous.thresholds().map(shortest).join(",");
            return Err(Error::new(format!("{file} has none of these thresholds, only {had}")));
        }
        for limit in new {
            reporter
                .warn(format_args!("{file} has no threshold {limit}, which is numbered afresh"));
        }
        Ok(Some(previous))
    }

    /// Shows `visit` the links of each data set.
    fn for_each_linked(
        &self,
        input: Input,
        reporter: &Reporter,
        mut visit: impl FnMut(&Taxa, Linker) -> Result<()>,
    ) -> Result<()> {
        if self.linkage != Linkage::Single {
            return Reader::new(input).accept_missing(self.missing).try_for_each(|matrix| {
                let dendrogram = cluster(self.filled(matrix?), self.linkage, &reporter.progress)?;
                let mut linker = Linker::new(&self.threshold);
                linker.link_merges(&dendrogram);
                visit(dendrogram.taxa(), linker)
            });
        }
        let mut pairs = ClosePairs::new(input).accept_missing(self.missing);
        loop {
            let mut linker = Linker::new(&self.threshold);
            match pairs.read(linker.reach(), |a, b, distance| linker.link(a, b, distance))? {
                Some(taxa) => visit(&taxa, linker)?,
                None => return Ok(()),
            }
        }
    }

    /// Puts missing pairs beyond every threshold.
    fn filled(&self, mut matrix: Matrix) -> Matrix {
        if self.missing {
            let far = 2.0 * self.threshold.iter().copied().fold(1.0, f64::max);
            let fill = |_, row: &mut [f64]| row.iter_mut().for_each(|cell| *cell = cell.min(far));
            matrix.update_rows(fill);
        }
        matrix
    }

    fn renumber(
        &self,
        previous: &Previous,
        taxa: &Taxa,
        clusters: &mut [Vec<u64>],
        reporter: &Reporter,
    ) {
        if !previous.knows_any(taxa) {
            reporter.warn("the earlier run had none of these samples");
        }
        for (&limit, clusters) in self.threshold.iter().zip(clusters) {
            for change in previous.renumber(limit, taxa, clusters) {
                reporter.note(format_args!("at {}, {change}", shortest(limit)));
            }
        }
    }

    fn write(&self, out: &mut Output, taxa: &Taxa, clusters: &[Vec<u64>]) -> Result<()> {
        let mut table = out.table();
        table.write_field("name")?;
        table.write_record(self.threshold.iter().map(|&limit| shortest(limit)))?;
        for taxon in taxa.by_name() {
            table.write_field(&taxa[taxon])?;
            table.write_record(clusters.iter().map(|numbers| numbers[taxon].to_string()))?;
        }
        Ok(table.flush()?)
    }
}
