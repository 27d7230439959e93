//! What a list of pairs is complete for.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;

/// The ways in which a list leaves pairs out. The default leaves none out, or does not say.
///
/// ```
/// use sneath_matrix::pairs::Coverage;
///
/// let coverage: Coverage = "mst,within=5".parse()?;
/// assert_eq!(coverage, Coverage { spanning: true, within: Some(5.0), ..Coverage::default() });
/// # Ok::<(), sneath_error::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Only pairs of a query and another sample are there.
    pub queries: bool,
    /// Only the pairs of a minimum spanning tree are there.
    pub spanning: bool,
    /// Only this many pairs are there for each sample.
    pub nearest: Option<usize>,
    /// Only pairs at most this far apart are there.
    pub within: Option<f64>,
}

impl Coverage {
    /// What is sure of a list that has lines from both.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            queries: self.queries || other.queries,
            spanning: self.spanning || other.spanning,
            nearest: self.nearest.into_iter().chain(other.nearest).min(),
            within: self.within.into_iter().chain(other.within).reduce(f64::min),
        }
    }

    /// Whether a minimum spanning tree of the listed pairs is one of all pairs, as far as they
    /// reach.
    pub fn keeps_spanning_tree(self) -> bool {
        !self.queries && self.nearest.is_none()
    }

    /// The pairs that are there, in words for a message.
    pub fn described(self) -> String {
        let pairs = match (self.queries, self.spanning, self.nearest) {
            (true, ..) => "the pairs of queries".to_owned(),
            (_, true, _) => "the pairs of a spanning tree".to_owned(),
            (.., Some(nearest)) => format!("the {nearest} nearest to each sample"),
            _ => "the pairs".to_owned(),
        };
        let reach = self.within.map(|limit| format!(" within {}", number::shortest(limit)));
        pairs + &reach.unwrap_or_default()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = [
            self.queries.then(|| "query".to_owned()),
            self.spanning.then(|| "mst".to_owned()),
            self.nearest.map(|nearest| format!("nearest={nearest}")),
            self.within.map(|limit| format!("within={}", number::shortest(limit))),
        ];
        write!(f, "{}", terms.iter().flatten().format(","))
    }
}

impl FromStr for Coverage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let add = |coverage: Self, term: &str| {
            Some(match term.split_once('=').unwrap_or((term, "")) {
                ("query", "") => Self { queries: true, ..coverage },
                ("mst", "") => Self { spanning: true, ..coverage },
                ("nearest", count) => Self { nearest: Some(count.parse().ok()?), ..coverage },
                ("within", limit) => {
                    Self { within: Some(limit.parse().ok().filter(|&d| d >= 0.0)?), ..coverage }
                }
                _ => return None,
            })
        };
        text.split(',').try_fold(Self::default(), add).ok_or_else(|| {
            let text = excerpt(text.as_bytes());
            Error::new(format!("{text} does not say which pairs the list is complete for"))
        })
    }
}
