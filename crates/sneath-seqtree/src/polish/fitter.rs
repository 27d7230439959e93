//! Fitting one branch.

use super::columns::{Columns, End, Outcomes};

/// No branch gets more jumps a site than this.
const LONGEST: f32 = 3.0;
const MOST_STEPS: usize = 6;
/// A length has settled once the square of a step is this share of its own variance.
const SETTLED: f32 = 0.1;

/// Fits branches whose lengths, before their columns are seen, are exponential.
pub(super) struct Fitter<'a, const STATES: usize> {
    pub columns: Columns<'a, STATES>,
    pub usual_length: f32,
}

/// A branch at its likeliest length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub length: f32,
    /// About how many changes it has, and one more.
    changes: f32,
}

impl<const STATES: usize> Fitter<'_, STATES> {
    /// Fits the branch between two ends, starting from `length`, and leaves its `outcomes`.
    pub fn fit(&self, ends: [End; 2], length: f32, outcomes: &mut Outcomes) -> Fit {
        self.columns.meet(ends, outcomes);
        let mut fit = Fit { length, changes: 1.0 };
        for _ in 0..MOST_STEPS {
            // Where it is plain which columns changed, one step arrives.
            let (more, fewer) = self.columns.surprise(outcomes, fit.length);
            let factor = (more + 1.0) / (fewer + fit.length / self.usual_length);
            fit = Fit { length: (fit.length * factor).min(LONGEST), changes: more + 1.0 };
            if (factor - 1.0) * (factor - 1.0) * fit.changes < SETTLED {
                break;
            }
        }
        fit
    }

    /// The logarithm of the likelihood summed over all lengths of a fitted branch (by Laplace's
    /// method, in the logarithm of the length). Unlike the greatest likelihood, this also ranks
    /// arrangements that are all likeliest with no branch.
    ///
    /// If `relative`, it is taken over the likelihood of the two ends apart.
    pub fn weight(&self, fit: Fit, outcomes: &Outcomes, relative: bool) -> f64 {
        let width = libm::log(f64::from(fit.length) / f64::from(fit.changes).sqrt());
        let prior = fit.length * (self.columns.unseen + 1.0 / self.usual_length);
        self.columns.log_likelihood(outcomes, fit.length, relative) + width - f64::from(prior)
    }
}
