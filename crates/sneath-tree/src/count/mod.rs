//! How many trees there are, and the trees themselves.
//!
//! ```
//! use sneath_tree::count::{Counter, Family, Kind};
//!
//! let family = Family::new(Kind::Binary, true).unwrap();
//! let mut counter = Counter::default();
//! assert_eq!(counter.exact(family, 20)?.to_string(), "8200794532637891559375");
//! assert_eq!(counter.approximate(family, 20).to_string(), "8.2008e21");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod approximate;
mod exact;
mod generate;
mod shapes;
#[cfg(test)]
mod tests;

pub use approximate::Scientific;
pub use exact::Counter;
pub use generate::Generator;

/// What makes two trees different.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Named leaves and two-way forks.
    Binary,
    /// Named leaves and forks of any size.
    Multifurcating,
    /// As binary, and the order of the forks in time counts.
    Ranked,
    /// As binary, without the names.
    Shapes,
}

/// The rooted or the unrooted trees of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    kind: Kind,
    rooted: bool,
}

impl Family {
    /// `None` for unrooted ranked trees: time runs from a root.
    pub fn new(kind: Kind, rooted: bool) -> Option<Self> {
        (rooted || kind != Kind::Ranked).then_some(Self { kind, rooted })
    }

    /// The most leaves for which the exact count takes only seconds.
    pub fn exact_limit(self) -> u64 {
        match self.kind {
            Kind::Binary | Kind::Ranked => 1_000_000,
            Kind::Multifurcating | Kind::Shapes => 2_000,
        }
    }

    /// The same count from rooted trees, where that is possible: a named leaf serves as a root.
    fn reduced(self, leaves: u64) -> (Self, u64) {
        match self {
            Self { kind: kind @ (Kind::Binary | Kind::Multifurcating), rooted: false } => {
                (Self { kind, rooted: true }, leaves.saturating_sub(1))
            }
            _ => (self, leaves),
        }
    }
}
