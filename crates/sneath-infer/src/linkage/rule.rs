//! The linkages: how far a merged cluster lies from each other one.

/// How the distance between two clusters follows from those of their members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// The mean over all pairs of members.
    #[default]
    Upgma,
    /// The mean of the two merged clusters' distances, whatever their sizes.
    Wpgma,
    /// The least.
    Single,
    /// The greatest.
    Complete,
}

impl Linkage {
    /// Every linkage.
    pub const ALL: [Self; 4] = [Self::Upgma, Self::Wpgma, Self::Single, Self::Complete];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Upgma => "upgma",
            Self::Wpgma => "wpgma",
            Self::Single => "single",
            Self::Complete => "complete",
        }
    }

    /// The rule for merging clusters `a` and `b` of these sizes.
    pub(super) fn rule(self, size_a: u32, size_b: u32) -> Rule {
        match self {
            Self::Upgma => {
                Rule::Mean { share_of_b: f64::from(size_b) / f64::from(size_a + size_b) }
            }
            Self::Wpgma => Rule::Mean { share_of_b: 0.5 },
            Self::Single => Rule::Least,
            Self::Complete => Rule::Greatest,
        }
    }
}

/// Never gives less than the lesser of two distances, even by rounding: the chain relies on it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Mean { share_of_b: f64 },
    Least,
    Greatest,
}

impl Rule {
    #[inline(always)]
    pub fn apply(self, to_a: f64, to_b: f64) -> f64 {
        match self {
            // In this form the mean of equal distances is exactly that distance.
            Self::Mean { share_of_b } => to_a + share_of_b * (to_b - to_a),
            Self::Least => to_a.min(to_b),
            Self::Greatest => to_a.max(to_b),
        }
    }
}
