//! How tree-like distances are: the three- and four-point conditions, and delta scores.
//!
//! The *excess* of three numbers is the largest minus the middle one. A matrix is ultrametric when
//! the three distances of every triple have no excess, and additive when the three pair sums of
//! every quartet have none (Buneman 1974). A quartet that holds a taxon twice is a triangle
//! inequality. Verdicts under a tolerance equal these definitions exactly.
//!
//! A violation is first sought by local search in O(n). Failing that, the matrix is compared with
//! an ultrametric fitted to it, in O(n²): no excess can exceed the range of the residuals, and only
//! a pair with a large residual can be part of a violation. The Farris transform does the same for
//! the quartets that hold one base taxon, and bounds all others by twice the range. Only when the
//! tolerance lies between the worst excess and that bound is more needed: O(n) for each such pair,
//! and for quartets O(n²) for each taxon in one.
//!
//! ```
//! use sneath_infer::likeness::{Condition, check};
//!
//! let matrix = sneath_tree::path_lengths(&"((A:5,B:1):2,C:1,D:5);".parse()?)?;
//! assert!(check(&matrix, Condition::Additive, 0.0, None)?.holds());
//! let verdict = check(&matrix, Condition::Ultrametric, 0.0, None)?;
//! assert_eq!((verdict.witness.len(), verdict.excess), (3, 4.0));
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod clock;
mod delta;
mod fit;
mod hierarchy;
#[cfg(test)]
mod tests;
mod view;
mod witness;

use sneath_error::Result;
use sneath_io::Progress;
use sneath_io::number::denoise;
use sneath_matrix::{Cell, Matrix};

pub use self::clock::{check_tree, default_tree_tolerance};
pub use self::delta::{Deltas, Sampling, deltas};
use self::fit::Fit;
use self::hierarchy::Hierarchy;
use self::view::View;
use self::witness::climb;
use crate::meter::Meter;
use crate::span::Span;

/// This share of the largest distance is added to every tolerance. It covers arithmetic on branch
/// lengths that were written to 12 digits.
const FORGIVEN_SHARE: f64 = 1e-10;

/// How often a hierarchy is refitted in parallel before the best one is found on one thread.
const REFITS: usize = 7;

/// What makes distances those of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The three-point condition: a rooted tree with all tips equally far from the root.
    Ultrametric,
    /// The four-point condition and the triangle inequality: any tree.
    Additive,
}

/// Whether a condition holds, and if not, why.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Taxa that break the condition by more than the tolerance, the first two being the pair that
    /// is too far apart; empty if it holds. Three that break the additive condition break the
    /// triangle inequality.
    pub witness: Vec<usize>,
    /// The largest excess met, which is the witness's if there is one. No exchange of a single
    /// taxon raises it, but it need not be the largest of all.
    pub excess: f64,
}

impl Verdict {
    /// Whether the condition holds.
    pub fn holds(&self) -> bool {
        self.witness.is_empty()
    }

    fn held(excess: f64, slack: f64) -> Self {
        let excess = if excess > slack { denoise(excess, slack / FORGIVEN_SHARE) } else { 0.0 };
        Self { witness: Vec::new(), excess }
    }
}

/// The tolerance that forgives rounding to the decimals that the file printed, if at least four.
pub fn default_tolerance<C>(matrix: &Matrix<C>) -> f64 {
    match matrix.decimals {
        Some(decimals @ 4..) => 6.0 / (0..decimals).fold(1.0, |power, _| power * 10.0),
        _ => 0.0,
    }
}

/// Whether `matrix` meets `condition` within `tolerance`. It must have no missing distances.
pub fn check<'a, C: Cell>(
    matrix: &Matrix<C>,
    condition: Condition,
    tolerance: f64,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Verdict> {
    let meter = Meter::new(progress);
    let (distances, size) = (&matrix.distances, matrix.taxa.len());
    let slack = FORGIVEN_SHARE * Span::of_complete(matrix)?.largest;
    let limit = tolerance + slack;
    let members = if condition == Condition::Ultrametric { 3 } else { 4 };
    let guess = climb(distances, (0..members).map(|member| member * size / members).collect());
    let found = match condition {
        _ if guess.excess > limit => Some(guess.members),
        _ if size < 3 => None,
        Condition::Ultrametric => examine(&View::plain(matrix), limit, limit, meter).witness(),
        Condition::Additive => bad_quartet(matrix, limit, meter),
    };
    Ok(match found {
        Some(members) => climb(distances, members).into_verdict(distances),
        None => Verdict::held(guess.excess, slack),
    })
}

fn bad_quartet<C: Cell>(matrix: &Matrix<C>, limit: f64, meter: Meter) -> Option<Vec<usize>> {
    let first = match examine(&View::from_base(matrix, 0), limit, limit / 2.0, meter) {
        Examined::Clear(fit) => fit,
        Examined::Broken(quartet) => return Some(quartet),
    };
    // The largest sum of a bad quartet is of two pairs, whose residuals together pass the limit.
    let bases = first.rows_above(limit / 2.0);
    meter.start("checking quartets", bases.len() as u64);
    bases.into_iter().find_map(|base| {
        let outcome = examine(&View::from_base(matrix, base), limit, limit, Meter::default());
        meter.advance(1);
        outcome.witness()
    })
}

/// What the triples of a view are like.
enum Examined {
    /// The base, if any, and a triple with too great an excess.
    Broken(Vec<usize>),
    /// There is none, as this fit has shown.
    Clear(Fit),
}

impl Examined {
    fn witness(self) -> Option<Vec<usize>> {
        match self {
            Self::Broken(members) => Some(members),
            Self::Clear(_) => None,
        }
    }
}

/// Looks for a triple of `view` with an excess over `limit`. If there is none, the fit's residuals
/// span no more than `close`, or else it is the best fit there is.
fn examine<C: Cell>(view: &View<C>, limit: f64, close: f64, meter: Meter) -> Examined {
    let mut fit = Fit::new(view, Hierarchy::flat(view.size()));
    let mut links = Vec::new();
    for round in 0..=REFITS {
        if fit.range() <= close {
            return Examined::Clear(fit);
        }
        if round > 0 {
            // Unless the violations are slight, the worst row is part of one.
            let suspects = fit.rows_above(limit);
            if let Some(members) =
                fit.witness_among(view, &suspects[..suspects.len().min(1)], limit, meter)
            {
                return Examined::Broken(members);
            }
            if fit.overshoot() <= limit / 1000.0 {
                break;
            }
        }
        links.extend(fit.lowest_links(view));
        // A refit only lowers the hierarchy, so it cannot help a residual that is too high.
        if round == REFITS || (round > 0 && fit.range() - fit.overshoot() > close) {
            links = view.single_linkage();
        }
        fit = Fit::new(view, Hierarchy::new(view.size(), &mut links));
    }
    let found = fit.witness_among(view, &fit.rows_above(limit), limit, meter);
    found.map_or(Examined::Clear(fit), Examined::Broken)
}
