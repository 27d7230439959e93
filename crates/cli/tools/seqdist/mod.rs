//! The `seqdist` tool.

mod arguments;
mod report;

use std::io::Write;
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Arc;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;
use sneath_matrix::write::{Digits, Format};
use sneath_seq::{Closeness, Distances, Model, Options, Undefined};

pub use arguments::Seqdist;
use report::Report;

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::shard::Shard;

impl Tool for Seqdist {
    const NAME: &str = "seqdist";

    const MANUAL: Manual = Manual {
        input: "Aligned DNA, RNA or protein as FASTA, PHYLIP, Clustal, Stockholm or Nexus, or a \
                table of allele profiles with a header of loci and a row for each sample. Gaps, \
                ?, X and, in DNA, N are missing. Each file, and each alignment in it, gives one \
                result.",
        output: "A matrix that nj, upgma and distclust read. Counts are integers; other distances \
                 have six decimals, and more for alignments over 1,000 sites. The long form has \
                 the columns a, b, distance and sites, the number that the pair shares.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Build a tree", "seqdist rrna.fasta | nj"),
            ("Allow for unequal rates", "seqdist -m tn93 --gamma 0.5 -O tsv rrna.fasta"),
            ("Add supports to the tree", "seqdist --bootstrap 100 rrna.fasta | nj | treesupport"),
            ("List genomes within five SNPs", "seqdist -m count --max-dist 5 outbreak.fasta"),
            ("Find each sample's nearest profiles", "seqdist --nearest 3 profiles.tsv"),
            ("Compare proteins by maximum likelihood", "seqdist -m wag protein.fasta"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let format = self.format()?;
        let wanted = Options {
            undefined: self.undefined.unwrap_or_default(),
            sites: format == Format::Long,
            bootstrap: self.replicates.bootstrap.is_some(),
            ..Options::default()
        };
        let mut data_sets =
            self.samples.distances(&self.common, self.query.as_deref(), wanted, reporter)?;
        while let Some(distances) = data_sets.next().transpose()? {
            if self.replicates.shard.is_some()
                && let Some(second) = data_sets.next().transpose()?
            {
                return Err(second.error("--shard divides one alignment, and this is another"));
            }
            self.write(out, Arc::new(distances), format, reporter)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Seqdist {
    fn closeness(&self) -> Option<Closeness> {
        let nearest = self.nearest.map(|nearest| nearest as usize);
        (self.max_dist.is_some() || nearest.is_some())
            .then_some(Closeness { max_distance: self.max_dist, nearest })
    }

    fn format(&self) -> Result<Format> {
        match (self.output.format, self.closeness().is_some(), self.query.is_some()) {
            (_, false, false) => Ok(self.output.format()),
            (None | Some(Format::Long), ..) => Ok(Format::Long),
            (Some(table @ (Format::Tsv | Format::Csv)), false, true) => Ok(table),
            (_, true, _) => Err(Error::new("--max-dist and --nearest write only -O long")),
            (_, false, true) => Err(Error::new("--query writes only -O long, tsv or csv")),
        }
    }

    /// Enough decimals for one difference to show three digits.
    fn digits(&self, distances: &Distances) -> Digits {
        let decimals = (distances.sites() - 1).checked_ilog10().map_or(0, |log| log + 4).max(6);
        self.output.digits(match (distances.model(), self.undefined) {
            (Model::Count, Some(Undefined::Value(value))) if value.fract() > 0.0 => Digits::Exact,
            (Model::Count, _) => Digits::Fixed(0),
            _ => Digits::Fixed(decimals as u8),
        })
    }

    /// Writes this shard of the matrix and its replicates, all threads sharing one stream of blocks.
    fn write(
        &self,
        out: &mut Output,
        distances: Arc<Distances>,
        format: Format,
        reporter: &Reporter,
    ) -> Result<()> {
        let report = Report::new(&distances, format, self.digits(&distances), self.closeness());
        let work = |row| report.columns(row).len() + 1;
        let shard = self.replicates.shard.unwrap_or(Shard::WHOLE);
        let (matrices, shard) = match self.replicates.bootstrap {
            Some(replicates) => (shard.share(1 + replicates as usize, |_| 1), Shard::WHOLE),
            None => (0..1, shard),
        };
        let rows = shard.share(distances.rows().len(), work);
        let work_of = |rows: Range<usize>| rows.map(work).sum::<usize>() as u64;
        reporter.progress.start("measuring", matrices.len() as u64 * work_of(rows.clone()));
        // A shard with no rows may still have the header or the footer to write.
        let blocks = distances.blocks(rows.clone()).pad_using(1, |_| rows.clone()).collect_vec();
        let matrix = |number| match number {
            0 => Ok(Arc::clone(&distances)),
            _ => distances.replicate(self.replicates.seed, number as u64).map(Arc::new),
        };
        let jobs = matrices
            .map(matrix)
            .map_ok(|matrix| itertools::repeat_n(matrix, blocks.len()).zip(&blocks));
        let (texts, workspaces) = (Spares::<Vec<u8>>::default(), Spares::default());
        let format_block = |(matrix, block): (Arc<Distances>, &Range<usize>)| {
            let (mut text, mut workspace) = (texts.take(), workspaces.take());
            text.clear();
            if shard.is_first() && block.start == rows.start {
                report.header(&mut text);
            }
            report.rows(&mut text, &matrix, block.clone(), &mut workspace)?;
            if shard.is_last() && block.end == rows.end {
                report.footer(&mut text);
            }
            workspaces.give(workspace);
            reporter.progress.advance(work_of(block.clone()));
            Ok(text)
        };
        map_ordered(jobs.flatten_ok(), format_block, |text| {
            out.write_all(&text)?;
            texts.give(text);
            Ok(())
        })
    }
}
