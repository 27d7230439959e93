//! One module for each tool.
pub mod counttrees;
pub mod distclust;
pub mod distconv;
pub mod nj;
pub mod reroot;
pub mod seqdist;
pub mod seqtree;
pub mod treecompare;
pub mod treedraw;
pub mod treeedit;
pub mod treesupport;
pub mod ultracheck;
pub mod upgma;

/// The first few of `names` for a message, if there are any.
pub(crate) fn some_of(mut names: impl ExactSizeIterator<Item = String>) -> Option<String> {
    const NAMED: usize = 20;
    let listed = names.by_ref().take(NAMED).reduce(|list, name| format!("{list}, {name}"))?;
    Some(if names.len() == 0 { listed } else { format!("{listed} and {} more", names.len()) })
}
