//! `treeedit`: trees to the same trees pruned, collapsed, rescaled or renamed.

mod editor;
mod renaming;
mod stats;

use std::io::Write;
use std::process::ExitCode;

use sneath_error::Result;
use sneath_tree::{Cutoff, Detail, Reader, Tree, map_trees};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use crate::subset::Subset;
use crate::tree_output::TreeOutput;
use crate::values::{TableColumn, non_negative, one_of};
use editor::Editor;

/// Prune, collapse, rescale or rename trees, or list what they hold
///
/// The edits are made in the order of the options below, however they are typed, so all names and
/// lengths are those of the input. Pruning keeps the paths between the tips that remain, the root,
/// and the supports of the splits that survive.
#[derive(Debug, clap::Parser)]
#[command(mut_arg("ignore_absent", |arg| {
    arg.long("ignore-missing").visible_alias(None).alias("ignore-absent").hide_short_help(false)
}))]
pub struct Treeedit {
    /// Keep only the smallest clade that holds these tips
    ///
    /// Clades depend on the root, so root an unrooted tree first. May be repeated.
    #[arg(long, value_name = "A,B,...")]
    clade: Vec<String>,

    #[command(flatten)]
    subset: Subset,

    /// Remove the branches with a support below X
    ///
    /// X is on the tree's own scale: 70 for percentages, 0.95 for probabilities. For branches with
    /// two supports give two, as in 80/95, or -/95 to judge by the second alone. A branch with no
    /// support stays. A lost length is added to the branches below, so no tip moves.
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    collapse_support: Option<Cutoff>,

    /// Remove the inner branches of length X or less
    #[arg(long, value_name = "X", value_parser = non_negative, allow_negative_numbers = true)]
    collapse_length: Option<f64>,

    /// Multiply the lengths by F
    #[arg(long, value_name = "F", value_parser = positive, allow_negative_numbers = true)]
    scale: Option<f64>,

    /// Remove lengths, supports, comments or node-names
    ///
    /// Several may be parted by commas. supports removes them from comments as well as labels.
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = one_of(DETAILS))]
    #[arg(ignore_case = true, hide_possible_values = true)]
    strip: Vec<Detail>,

    /// Give the tips the names in a table
    ///
    /// The first column holds the old names, and the second, or the one headed COLUMN, the new.
    /// Several columns, as in names.tsv:species,id, are joined by blanks.
    /// A tip with no row or an empty cell keeps its name. Two tips may not end up alike.
    #[arg(long, value_name = "TABLE[:COLUMN]")]
    rename: Option<TableColumn>,

    #[command(flatten)]
    layout: TreeOutput,

    /// Print the tips, one a line, instead of the tree
    #[arg(long, display_order = 91)]
    list: bool,

    /// Print a row of measures instead of each tree
    ///
    /// forks are the nodes with several children, and polytomies those that are unresolved. A tree
    /// is rooted if its top has two children. length sums the branches, height is the longest path
    /// from the top and diameter the longest between tips. Of several supports on a branch the
    /// least is taken. What needs lengths or supports that the tree lacks is NA.
    #[arg(long, conflicts_with = "list", display_order = 92)]
    stats: bool,

    #[command(flatten)]
    common: Common,
}

const DETAILS: [(&str, Detail); 4] = [
    ("lengths", Detail::Lengths),
    ("supports", Detail::Supports),
    ("comments", Detail::Comments),
    ("node-names", Detail::NodeNames),
];

fn positive(text: &str) -> Result<f64, &'static str> {
    non_negative(text).ok().filter(|&number| number > 0.0).ok_or("expected a number above 0")
}

impl Tool for Treeedit {
    const NAME: &str = "treeedit";

    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus. A listed name that a tree lacks is refused, unless \
                --ignore-missing.",
        output: "Newick, one tree a line, in the order read; names under --list; a tab-separated \
                 table with a header under --stats.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            (
                "Keep only the well supported branches",
                "treesupport replicates.nwk | treeedit --collapse-support 70",
            ),
            (
                "Pull a clade out of a rooted tree",
                "reroot -g Methanococcus rrna.nwk | treeedit --clade Escherichia,Pseudomonas",
            ),
            (
                "Leave out the tips that match a pattern",
                "treeedit --list rrna.nwk | grep coccus | treeedit --drop - rrna.nwk",
            ),
            ("Measure some trees", "treeedit --stats replicates.nwk"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let editor = Editor::new(self, reporter)?;
        let sources = self.common.data_sets(Reader::sources);
        if self.stats {
            stats::write(out, &self.common, sources, |tree| editor.edit(tree))?;
        } else {
            let text = |tree| Ok(self.text(editor.edit(tree)?));
            map_trees(sources, text, |text| Ok(out.write_all(&text)?))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Treeedit {
    fn text(&self, tree: Tree) -> Vec<u8> {
        if !self.list {
            return self.layout.text(tree);
        }
        self.layout.ordered(tree).names().flat_map(|name| [name, "\n"]).collect::<String>().into()
    }
}
