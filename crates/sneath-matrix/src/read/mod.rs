//! Reading matrices in any form, told from their content.
//!
//! Three layers, each written once: [`text`] parses blocks of lines into numbers on several
//! threads, [`forms`] finds names and rows in them, and the [`builder`] checks every cell on its
//! way to one of the [`sinks`]. Time is linear in the text, and only a few blocks of it are held.

mod builder;
mod fault;
mod forms;
mod options;
mod shape;
mod sinks;
mod text;

use std::marker::PhantomData;

use sneath_error::Result;
use sneath_io::Input;

use self::builder::Labels;
use self::forms::DataSets;
use self::options::Options;
pub use self::options::{Hints, ReadCause, Symmetrize};
pub use self::sinks::GoodPairs;
use self::sinks::{Close, Dense};
use crate::{Cell, Matrix, Taxa};

/// The matrices of an input: PHYLIP, delimited tables, the long form, MEGA, hat2 or Nexus.
///
/// An input with no matrix is an error, and nothing follows an error.
///
/// ```
/// use sneath_io::Input;
/// use sneath_matrix::Reader;
///
/// let input = Input::from_bytes("three.phy", "3\na\nb 0.3\nc 0.4 0.5\n")?;
/// let matrix = Reader::<f64>::new(input).next().unwrap()?;
/// assert_eq!((&matrix.taxa[2], matrix.distances.get(2, 1)), ("c", 0.5));
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct Reader<C = f64> {
    data_sets: DataSets,
    options: Options,
    cell: PhantomData<C>,
}

impl<C: Cell> Reader<C> {
    /// A reader that refuses holes and asymmetry.
    pub fn new(input: Input) -> Self {
        Self { data_sets: DataSets::new(input), options: Options::default(), cell: PhantomData }
    }

    /// Says what the text does not.
    #[must_use]
    pub fn hints(mut self, hints: Hints) -> Self {
        self.data_sets.hints = hints;
        self
    }

    /// Reads `NA`, empty cells, -1 and absent pairs as NaN.
    #[must_use]
    pub fn accept_missing(mut self, accept: bool) -> Self {
        self.options.accept_missing = accept;
        self
    }

    /// Reads each value x as a similarity, whose distance is `maximum` − x. Of 100, 0 is a hole.
    #[must_use]
    pub fn similarity(mut self, maximum: Option<f64>) -> Self {
        self.options.similarity = maximum;
        self
    }

    /// Accepts two different values for one pair.
    #[must_use]
    pub fn symmetrize(mut self, rule: Option<Symmetrize>) -> Self {
        self.options.symmetrize = rule;
        self
    }

    fn read(&mut self) -> Result<Option<Matrix<C>>> {
        let mut dense = Dense::new(self.options)?;
        let labels = self.data_sets.read(&mut dense, self.options)?;
        let Some(Labels { taxa, decimals, row_order, listing }) = labels else { return Ok(None) };
        let mut matrix =
            Matrix(crate::Parts { taxa, distances: dense.triangle, decimals, listing });
        if let Some(order) = row_order {
            matrix.select(&order)?;
        }
        Ok(Some(matrix))
    }
}

impl<C: Cell> Iterator for Reader<C> {
    type Item = Result<Matrix<C>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl<C: Cell> Matrix<C> {
    /// Refuses a missing distance in the words of a [`Reader`] that does not accept one.
    pub fn check_complete(&self) -> Result<()> {
        let check = |taxon| Options::default().check_known(taxon, 0, self.distances.row(taxon));
        (0..self.taxa.len()).try_for_each(check).map_err(|fault| fault.explain(&self.taxa))
    }
}

/// The close pairs of each matrix of an input, in memory that does not grow with their number.
///
/// Reads what [`Reader`] does. Pairs that the long form leaves out are taken to be far apart.
///
/// ```
/// use sneath_io::Input;
/// use sneath_matrix::ClosePairs;
///
/// let input = Input::from_bytes("pairs.tsv", "a\tb\t2\nb\tc\t9\n")?;
/// let mut close = Vec::new();
/// let taxa = ClosePairs::new(input).read(5.0, |a, b, _| close.push((a, b)))?.unwrap();
/// assert_eq!((taxa.len(), close), (3, vec![(0, 1)]));
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub struct ClosePairs {
    data_sets: DataSets,
    options: Options,
}

impl ClosePairs {
    /// A reader that refuses cells marked as missing.
    pub fn new(input: Input) -> Self {
        Self { data_sets: DataSets::new(input), options: Options::default() }
    }

    /// Says what the text does not.
    #[must_use]
    pub fn hints(mut self, hints: Hints) -> Self {
        self.data_sets.hints = hints;
        self
    }

    /// Takes `NA`, empty cells and -1 to be far apart.
    #[must_use]
    pub fn accept_missing(mut self, accept: bool) -> Self {
        self.options.accept_missing = accept;
        self
    }

    /// Shows `visit` each pair of the next matrix that lies within `limit`, as often as it is
    /// given, and returns the taxa that its numbers refer to; `None` if no matrix is left.
    pub fn read(
        &mut self,
        limit: f64,
        visit: impl FnMut(usize, usize, f64),
    ) -> Result<Option<Taxa>> {
        let mut close = Close::new(limit, visit, self.options);
        Ok(self.data_sets.read(&mut close, self.options)?.map(|labels| labels.taxa))
    }
}
