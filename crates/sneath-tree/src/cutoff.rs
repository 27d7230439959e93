//! Telling weak branches from the others by their supports.

use std::str::FromStr;

use itertools::Itertools;
use sneath_error::{Error, ErrorKind, Result};

use crate::label::Support;
use crate::{Fault, NodeId, Tree};

/// The least support that a branch needs: `70`, or `80/95` for branches that have two, or `-/95`
/// to judge them by the second alone.
///
/// ```
/// use sneath_tree::{Cutoff, Tree};
///
/// let tree: Tree = "((A:1,B:1)40:1,(C:1,D:1)90:1,E:1);".parse()?;
/// let cutoff: Cutoff = "70".parse()?;
/// cutoff.check(&tree)?;
/// let collapsed = tree.collapsed(|node| cutoff.rejects(&tree, node));
/// assert_eq!(collapsed.to_string(), "(A:2,B:2,(C:1,D:1)90:1,E:1);");
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cutoff(Vec<Option<f64>>);

impl FromStr for Cutoff {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let written = Support::parse(text).filter(|support| support.least() >= 0.0);
        let refusal = || unsuited("expected a support such as 70, 0.95 or 80/95".to_owned());
        Ok(Self(written.ok_or_else(refusal)?.values().collect()))
    }
}

impl Cutoff {
    /// Whether the branch above `node` has a support, and it falls short. Of the two branches at a
    /// two-way root, one that has none takes the other's.
    pub fn rejects(&self, tree: &Tree, node: NodeId) -> bool {
        let support = tree.support(node).or_else(|| tree.support(tree.other_half(node)?));
        support.is_some_and(|support| self.pairs(support).any(|(_, value, least)| value < least))
    }

    /// Refuses a tree on which the cutoff would not do what it seems to: one with no supports,
    /// with supports on another scale, or with several on a branch that it would judge differently.
    pub fn check(&self, tree: &Tree) -> Result<()> {
        // For each place in a support: the greatest value there, and its cutoff.
        let mut greatest: Vec<(f64, f64)> = Vec::new();
        for support in tree.nodes().filter_map(|node| tree.support(node)) {
            self.check_parts(support)?;
            for (place, value, least) in self.pairs(support) {
                greatest.resize(greatest.len().max(place + 1), (0.0, 0.0));
                greatest[place] = (greatest[place].0.max(value), least);
            }
        }
        let has_inner_branch = || tree.nodes().skip(1).any(|node| !tree.is_tip(node));
        if greatest.is_empty() && tree.tips().count() > 3 && has_inner_branch() {
            return Err(Error::new("no branch has a support").because(Fault::NoSupport));
        }
        greatest.into_iter().try_for_each(|(value, least)| check_scale(value, least))
    }

    fn check_parts(&self, support: Support) -> Result<()> {
        let is_clear = match self.0.len() {
            1 => self.pairs(support).map(|(_, value, least)| value < least).all_equal(),
            parts => parts == support.values().count(),
        };
        if is_clear {
            return Ok(());
        }
        let error = unsuited(format!("the cutoff does not say how to judge the support {support}"));
        Err(error.help("give one for each number, as in 80/95, or -/95 for the second alone"))
    }

    /// Each number of `support` that has a cutoff: its place, its value and the cutoff.
    fn pairs(&self, support: Support) -> impl Iterator<Item = (usize, f64, f64)> {
        let pairs = support.values().zip(self.0.iter().cycle()).enumerate();
        pairs.filter_map(|(place, (value, &least))| Some((place, value?, least?)))
    }
}

fn check_scale(greatest: f64, least: f64) -> Result<()> {
    let (scale, meant) = if greatest > 0.0 && greatest <= 1.0 && least > 1.0 {
        ("lie between 0 and 1", least / 100.0)
    } else if greatest > 1.0 && least > 0.0 && least < 1.0 {
        ("are percentages", least * 100.0)
    } else {
        return Ok(());
    };
    let error = unsuited(format!("the supports {scale}, but the cutoff is {least}"));
    Err(error.help(format!("did you mean {}?", sneath_io::number::significant(meant))))
}

fn unsuited(message: String) -> Error {
    Error::new(message).because(ErrorKind::Request)
}
