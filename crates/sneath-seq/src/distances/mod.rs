//! The distances of an alignment, computed a block of rows at a time and never held whole.

mod poor;
mod prepare;
mod source;
mod undefined;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_error::{Error, ErrorKind, Origin, Result};
use sneath_matrix::{DistanceRow, DistanceSource, Matrix, Taxa};

use crate::count::{Block, Counter};
use crate::model::{Formula, Likelihood};
use crate::packed::{Against, Packed, PackedSpace};
use crate::{Alignment, Model, Options};

/// The counts and the text of a block of rows should fit in this many bytes or, if that is more,
/// in one byte for so many cells of the alignment.
const BLOCK_BYTES: usize = 8 << 20;
const CELLS_PER_BYTE: usize = 32;
const BYTES_OF_TEXT: usize = 8;
const FEWEST_ROWS: usize = 8;
const MOST_ROWS: usize = 128;

/// Buffers that one thread reuses from block to block.
#[derive(Debug, Default)]
pub struct Workspace {
    block: Block,
    packed: PackedSpace,
    distances: Vec<f64>,
    sites: Vec<u32>,
}

/// An alignment, or a bootstrap replicate of it, made ready to give its distances.
///
/// Threads may share it, and the distances do not depend on how the rows are dealt out.
#[derive(Debug)]
pub struct Distances {
    subject: Arc<Subject>,
    engine: Engine,
    /// 0 for the alignment itself.
    replicate: u64,
}

/// What the replicates of an alignment have in common.
#[derive(Debug)]
struct Subject {
    taxa: Taxa,
    /// These follow `taxa` in the engine.
    queries: Option<Taxa>,
    sites: usize,
    /// For each of `taxa`, then each query.
    known_sites: Vec<u32>,
    model: Model,
    options: Options,
    origin: Origin,
    /// Whether the shared sites are counted.
    with_sites: bool,
}

#[derive(Debug)]
enum Engine {
    /// With the formula for given frequencies of the bases.
    Counts(Counter, fn([f64; 4]) -> Formula),
    /// Likewise, for chosen samples.
    Packed(Packed, fn([f64; 4]) -> Formula),
    /// With the weight of each column, unless all are 1, and the characters of chosen samples.
    Likelihood(Arc<Likelihood>, Vec<u32>, Option<Packed>),
}

impl Distances {
    /// The distances among the samples of `alignment`.
    pub fn new(alignment: Alignment, options: &Options) -> Result<Self> {
        Self::prepare(alignment, None, options)
    }

    /// The distances from each of `queries` to each sample of `alignment`. They are those that
    /// one alignment of both would have.
    pub fn from_queries(
        queries: &Alignment,
        alignment: Alignment,
        options: &Options,
    ) -> Result<Self> {
        Self::prepare(alignment, Some(queries), options)
    }

    /// The distances after drawing as many columns as there are, with replacement. They depend on
    /// `seed` and `number` alone; number 0 is the alignment itself.
    ///
    /// It is an error if [`Options::bootstrap`] was not set.
    pub fn replicate(&self, seed: u64, number: u64) -> Result<Self> {
        if !self.subject.options.bootstrap {
            return Err(
                Error::new("replicates need `Options::bootstrap`").because(ErrorKind::Request)
            );
        }
        let weights = if number == 0 { Vec::new() } else { draw(self.sites(), seed, number) };
        let engine = match &self.engine {
            Engine::Counts(counter, formula) => {
                Engine::Counts(counter.reweighted(weights)?, *formula)
            }
            Engine::Packed(packed, formula) => {
                Engine::Packed(packed.reweighted(&weights)?, *formula)
            }
            Engine::Likelihood(likelihood, _, packed) => {
                let packed = packed.as_ref().map(|packed| packed.reweighted(&weights));
                Engine::Likelihood(Arc::clone(likelihood), weights, packed.transpose()?)
            }
        };
        Ok(Self { subject: Arc::clone(&self.subject), engine, replicate: number })
    }

    /// The samples that distances are from: the queries, if there are any.
    pub fn rows(&self) -> &Taxa {
        self.subject.queries.as_ref().unwrap_or(self.columns())
    }

    /// The samples that distances are to.
    pub fn columns(&self) -> &Taxa {
        &self.subject.taxa
    }

    /// Whether the rows are queries and not the same samples as the columns.
    pub fn has_queries(&self) -> bool {
        self.subject.queries.is_some()
    }

    /// The number of columns in the alignment.
    pub fn sites(&self) -> usize {
        self.subject.sites
    }

    /// For each of the [`columns`](Self::columns) and then each query, the sites that it does not
    /// lack.
    pub fn known_sites(&self) -> &[u32] {
        &self.subject.known_sites
    }

    /// An error that names the file of these samples and, unless it is the first, their data set.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.subject.origin.error(message)
    }

    /// The model in use.
    pub fn model(&self) -> Model {
        self.subject.model
    }

    /// Cuts `rows` into blocks of a good size for [`measure`](Self::measure).
    pub fn blocks(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send + use<> {
        let (tallies, most) = match &self.engine {
            Engine::Counts(counter, _) => (counter.tallies(), MOST_ROWS),
            Engine::Packed(..) => (0, MOST_ROWS),
            Engine::Likelihood(..) => (0, 2 * FEWEST_ROWS),
        };
        let row_bytes = self.columns().len() * (4 * tallies + BYTES_OF_TEXT);
        let bytes = BLOCK_BYTES.max(self.columns().len() * self.sites() / CELLS_PER_BYTE);
        let size = 1 << (bytes / row_bytes).clamp(FEWEST_ROWS, most).ilog2();
        let starts = rows.clone().filter(move |&row| row == rows.start || row % size == 0);
        starts.map(move |start| start..rows.end.min((start + 1).next_multiple_of(size)))
    }

    /// Shows `visit` each of `rows`, which must rise, against its own range of columns.
    pub fn measure(
        &self,
        rows: impl IntoIterator<Item = usize>,
        columns: impl Fn(usize) -> Range<usize>,
        workspace: &mut Workspace,
        visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        let offset = if self.has_queries() { self.columns().len() } else { 0 };
        self.measure_from(offset, rows, columns, workspace, visit)
    }

    /// Row 0 is sample `offset` of the engine.
    fn measure_from(
        &self,
        offset: usize,
        rows: impl IntoIterator<Item = usize>,
        columns: impl Fn(usize) -> Range<usize>,
        workspace: &mut Workspace,
        mut visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        let rows = rows.into_iter().map(|row| offset + row).collect_vec();
        assert!(rows.is_sorted_by(|row, next| row < next), "the rows do not rise");
        let ranges = rows.iter().map(|row| columns(row - offset));
        let Some(span) = ranges.clone().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        else {
            return Ok(());
        };
        let mut finish = |row: usize, start: usize, distances: &mut [f64], sites: &[u32]| {
            self.settle(row, offset, |place| start + place, distances, sites)?;
            if let Some(own) = row.checked_sub(start).and_then(|place| distances.get_mut(place)) {
                *own = 0.0;
            }
            visit(DistanceRow { sample: row - offset, distances, sites });
            Ok(())
        };
        let Engine::Counts(counter, formula) = &self.engine else {
            // Only packed samples gain from counting rows together, at some waste.
            let height = if let Engine::Packed(..) = self.engine { rows.len() } else { 1 };
            return rows.chunks(height).try_for_each(|rows| {
                let span = if height == 1 { columns(rows[0] - offset) } else { span.clone() };
                let others = span.clone().collect_vec();
                self.compute(
                    rows,
                    Against::These(&others),
                    workspace,
                    &mut |place, distances, sites| {
                        let range = columns(rows[place] - offset);
                        let part = range.start - span.start..range.end - span.start;
                        finish(rows[place], range.start, &mut distances[part.clone()], &sites[part])
                    },
                )
            });
        };
        let Workspace { block, distances, .. } = workspace;
        let formula = formula(counter.frequencies());
        counter.start(&rows, &span, block);
        distances.resize(distances.len().max(span.len()), 0.0);
        for (place, (&row, range)) in rows.iter().zip(ranges).enumerate() {
            let distances = &mut distances[..range.len()];
            let tallies = counter.row(place, row, &range, block);
            formula.evaluate(self.subject.options.gamma, &tallies, distances);
            let sites = if self.subject.with_sites { tallies[tallies.len() - 1] } else { &[] };
            finish(row, range.start, distances, sites)?;
        }
        Ok(())
    }

    /// The whole matrix, computed on all threads.
    pub fn to_matrix(&self) -> Result<Matrix> {
        if self.has_queries() {
            return Err(Error::new("distances from queries make no symmetric matrix"));
        }
        self.matrix()
    }
}

/// How often each column is drawn for a replicate.
fn draw(sites: usize, seed: u64, number: u64) -> Vec<u32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(number);
    let mut weights = vec![0; sites];
    (0..sites).for_each(|_| weights[random.random_range(0..sites as u32) as usize] += 1);
    weights
}
