//! The command line of `distclust`.

use std::path::PathBuf;
use std::str::FromStr;

use sneath_infer::linkage::Linkage;

use crate::common::Common;
use crate::matrix_input::MatrixInput;
use crate::threshold::Threshold;
use crate::values;

/// Group samples that lie within distance thresholds
///
/// With single linkage, the default, two samples share a cluster when a chain of distances no
/// greater than the threshold joins them. That needs no matrix, so it can read the lists of
/// `seqdist --mst` and `--max-dist`. A sample that a list marks as poor joins the cluster of its
/// nearest good sample, if that is within the threshold, and never links two.
#[derive(Debug, clap::Parser)]
pub struct Distclust {
    /// Thresholds; T=COLUMN names T's column in --previous
    ///
    /// A whole number such as 5 is taken for a count of differences, and refused if the distances
    /// look like changes per site; 5.0 is never refused for that.
    #[arg(short, long, value_name = "T,...", required = true, value_delimiter = ',')]
    #[arg(allow_negative_numbers = true, alias = "thresholds")]
    pub(super) threshold: Vec<Level>,

    /// The distance between clusters
    ///
    /// As for upgma. upgma and wpgma hold the whole matrix, and need every distance.
    #[arg(short = 'm', long, default_value = "single", ignore_case = true)]
    #[arg(value_parser = values::linkage())]
    pub(super) linkage: Linkage,

    /// Keep the cluster names of an earlier run
    ///
    /// Each cluster takes the name of the earlier one that it shares most samples with, and new
    /// clusters are numbered above all that there ever were. Names may be text, such as
    /// cluster_35. Merges and splits go to standard error.
    #[arg(long, value_name = "FILE")]
    pub(super) previous: Option<PathBuf>,

    /// Write what became of each cluster to FILE
    ///
    /// A tab-separated row for each cluster of two or more, and for each lone sample that changes
    /// its name: threshold, name, size, change (new, merged, split, grown or same), former_names,
    /// new_samples and merged_by, the new samples that link earlier clusters under single linkage.
    #[arg(long, value_name = "FILE")]
    pub(super) report: Option<PathBuf>,

    /// Sum up the columns of TABLE in the report
    ///
    /// Each column gives the counts of its values, or if it holds dates the first and the last.
    #[arg(long, value_name = "TABLE", requires = "report")]
    pub(super) metadata: Option<PathBuf>,

    /// Take missing distances (NA) to be far
    ///
    /// For single and complete linkage. It also lets complete linkage read any list of close
    /// pairs, and hold a matrix only of the largest group that they connect.
    #[arg(long)]
    pub(super) missing: bool,

    #[command(flatten)]
    pub(super) matrix_input: MatrixInput,

    #[command(flatten)]
    pub(super) common: Common,
}

/// A threshold, perhaps with the heading of its column in an earlier table.
#[derive(Clone, Debug)]
pub(super) struct Level {
    pub limit: Threshold,
    pub heading: Option<String>,
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (limit, heading) = text.split_once('=').map_or((text, None), |(t, h)| (t, Some(h)));
        Ok(Self { limit: limit.parse()?, heading: heading.map(str::to_owned) })
    }
}
