//! The edits that the options ask for, in their order.

use std::path::PathBuf;
use std::sync::Once;

use sneath_error::Result;
use sneath_tree::{NodeId, Tree};

use super::Treeedit;
use super::renaming::Renaming;
use crate::reporter::Reporter;
use crate::tip_list::{TipList, unsuited};

/// The options, with the files that they name.
pub struct Editor<'a> {
    options: &'a Treeedit,
    keep: Option<TipList>,
    drop: Option<TipList>,
    renaming: Option<Renaming>,
    reporter: &'a Reporter,
    warning: Once,
}

impl<'a> Editor<'a> {
    pub fn new(options: &'a Treeedit, reporter: &'a Reporter) -> Result<Self> {
        let read = |path: &Option<PathBuf>| path.as_deref().map(TipList::read).transpose();
        let (keep, drop) = (read(&options.subset.keep)?, read(&options.subset.drop)?);
        let renaming = options.rename.as_ref().map(Renaming::read).transpose()?;
        Ok(Self { options, keep, drop, renaming, reporter, warning: Once::new() })
    }

    pub fn edit(&self, tree: Tree) -> Result<Tree> {
        let options = self.options;
        self.check(&tree)?;
        let is_kept = self.kept_tips(&tree)?;
        let stays = |&tip: &NodeId| is_kept.as_ref().is_none_or(|is_kept| is_kept[tip]);
        // No edit changes the order of the tips, so these names wait in it.
        let mut new_names = Vec::new();
        if let Some(renaming) = &self.renaming {
            let of_nodes = renaming.new_names(&tree, options.subset.ignore_absent)?;
            new_names.extend(tree.tips().filter(stays).map(|tip| of_nodes[tip]));
        }
        let pruned = match &is_kept {
            Some(is_kept) => tree.pruned_to(|tip| is_kept[tip]),
            None => Some(tree),
        };
        let mut tree = self.collapsed(pruned.ok_or_else(|| unsuited("no tip would be left"))?);
        options.scale.map_or(Ok(()), |factor| tree.scale(factor))?;
        options.strip.iter().for_each(|&detail| tree.strip(detail));
        if new_names.is_empty() { Ok(tree) } else { tree.renamed(new_names) }
    }

    /// What the options say is held against the tree as it came, before any of it is cut away.
    fn check(&self, tree: &Tree) -> Result<()> {
        let options = self.options;
        options.collapse_support.iter().try_for_each(|cutoff| cutoff.check(tree))?;
        let uses_lengths = options.scale.or(options.collapse_length).is_some();
        if uses_lengths && tree.nodes().all(|node| tree.length(node).is_none()) {
            tree.require_lengths()?;
        }
        Ok(())
    }

    /// Whether each node stays, if it is a tip; `None` if no option prunes.
    fn kept_tips(&self, tree: &Tree) -> Result<Option<Vec<bool>>> {
        if self.options.clade.is_empty() && self.keep.is_none() && self.drop.is_none() {
            return Ok(None);
        }
        let ignore_missing = self.options.subset.ignore_absent;
        let clade = tree.subtree(self.clade(tree)?);
        let mut is_kept = vec![false; tree.nodes().len()];
        match &self.keep {
            None => is_kept[clade].fill(true),
            Some(keep) => {
                let tips = keep.find_some(tree, ignore_missing)?;
                tips.into_iter().for_each(|tip| is_kept[tip] = clade.contains(&tip));
            }
        }
        if let Some(drop) = &self.drop {
            let tips = drop.find(tree, |_| ignore_missing)?;
            tips.into_iter().for_each(|(tip, _)| is_kept[tip] = false);
        }
        Ok(Some(is_kept))
    }

    fn clade(&self, tree: &Tree) -> Result<NodeId> {
        if self.options.clade.is_empty() {
            return Ok(Tree::ROOT);
        }
        let named = TipList::typed("--clade", &self.options.clade, tree)?;
        let tips = named.find_some(tree, self.options.subset.ignore_absent)?;
        let clade = tree.common_ancestor(tips).unwrap_or(Tree::ROOT);
        if clade == Tree::ROOT && tree.children(clade).count() == 3 {
            let warning = "the clade is the whole tree, which seems unrooted; reroot places a root";
            self.warning.call_once(|| self.reporter.warn(warning));
        }
        Ok(clade)
    }

    fn collapsed(&self, tree: Tree) -> Tree {
        let (cutoff, longest) = (&self.options.collapse_support, self.options.collapse_length);
        if cutoff.is_none() && longest.is_none() {
            return tree;
        }
        tree.collapsed(|node| {
            let is_short = tree.length(node).zip(longest).is_some_and(|(own, most)| own <= most);
            is_short || cutoff.as_ref().is_some_and(|cutoff| cutoff.rejects(&tree, node))
        })
    }
}
