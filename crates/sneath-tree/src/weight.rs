//! How much a tree counts among others.
//!
//! MrBayes and PAUP write `[&W 0.25]` or `[&W 1/4]` before a tree, and PHYLIP `[0.25]` after it.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;

use crate::Tree;

const MAX_WEIGHT: f64 = 1e9;

/// Weights are summed as whole numbers of such parts of 1, so that the order of the trees cannot
/// matter. Seven decimals and all fractions down to 1/16 are then exact, and so are ties.
pub(crate) const UNIT: f64 = 720_720e6;

/// A weight, and where it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Weight {
    Before(f64),
    After(f64),
}

impl Weight {
    /// The weight in a comment that precedes a tree, if it holds one.
    pub fn before(comment: &[u8]) -> Result<Option<Self>> {
        let [b'[', b'&', b'W' | b'w', text @ .., b']'] = comment else { return Ok(None) };
        if text.first().is_some_and(u8::is_ascii_alphabetic) {
            return Ok(None);
        }
        match fraction(text.strip_prefix(b"=").unwrap_or(text)) {
            Some(weight) => Ok(Some(Self::Before(weight))),
            None => Err(Error::new(format!(
                "the tree's weight {} is not a number from 0 to {MAX_WEIGHT:e}",
                excerpt(comment)
            ))),
        }
    }

    /// The weight that is all of the comment on a root.
    pub fn after(comment: &str) -> Option<Self> {
        fraction(comment.strip_prefix('[')?.strip_suffix(']')?.as_bytes()).map(Self::After)
    }
}

fn fraction(text: &[u8]) -> Option<f64> {
    let mut parts = text.splitn(2, |&byte| byte == b'/').map(<[u8]>::trim_ascii).map(number::parse);
    let value = parts.next()?? / parts.next().unwrap_or(Some(1.0))?;
    (0.0..=MAX_WEIGHT).contains(&value).then_some(value)
}

impl Tree {
    /// How much the tree counts in a consensus or as a replicate: 1, unless its file said more.
    pub fn weight(&self) -> f64 {
        self.traits.weight.map_or(1.0, |(Weight::Before(weight) | Weight::After(weight))| weight)
    }

    /// The weight in [`UNIT`]s.
    pub(crate) fn whole_weight(&self) -> u128 {
        (self.weight() * UNIT).round() as u128
    }
}
