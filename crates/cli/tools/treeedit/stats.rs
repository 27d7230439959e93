//! The table of `--stats`.

use sneath_error::Result;
use sneath_io::number;
use sneath_io::table::guard;
use sneath_tree::{Source, Summary, Tree, map_sources};

use crate::common::Common;
use crate::output::Output;
use crate::tree_output::tree_name;

/// Each heading, with the text of its cell.
type Column = (&'static str, fn(&Summary) -> String);

const COLUMNS: [Column; 11] = [
    ("tips", |tree| tree.tips.to_string()),
    ("forks", |tree| tree.forks.to_string()),
    ("polytomies", |tree| tree.polytomies.to_string()),
    ("rooted", |tree| if tree.is_rooted { "yes" } else { "no" }.to_owned()),
    ("length", |tree| measure(tree.length)),
    ("height", |tree| measure(tree.height)),
    ("diameter", |tree| measure(tree.diameter)),
    ("negative_branches", |tree| tree.negative_branches.to_string()),
    ("supports", |tree| tree.supports.to_string()),
    ("min_support", |tree| measure(tree.min_support)),
    ("median_support", |tree| measure(tree.median_support)),
];

/// Writes a row for each tree, as `edit` leaves it.
pub fn write(
    out: &mut Output,
    common: &Common,
    sources: impl Iterator<Item = Result<Source>> + Send,
    edit: impl Fn(Tree) -> Result<Tree> + Sync,
) -> Result<()> {
    let mut table = out.table();
    table.write_field("tree")?;
    table.write_record(COLUMNS.map(|(heading, _)| heading))?;
    let summary = |tree| Ok(Summary::of(&edit(tree)?));
    map_sources(sources, summary, |source, summary| {
        table.write_field(&*guard(&tree_name(common, source)))?;
        Ok(table.write_record(COLUMNS.map(|(_, cell)| cell(&summary)))?)
    })?;
    Ok(table.flush()?)
}

fn measure(value: f64) -> String {
    if value.is_nan() { "NA".to_owned() } else { number::significant(value) }
}
