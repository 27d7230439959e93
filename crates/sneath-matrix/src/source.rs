//! Anything that can say how far apart its samples are, whether or not it holds a matrix.

use std::ops::Range;
use std::sync::Mutex;

use itertools::Itertools;
use sneath_error::Result;
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use crate::{Cell, Matrix, Taxa, Triangle};

/// One sample's distances to some others.
#[derive(Clone, Copy, Debug)]
pub struct DistanceRow<'a> {
    /// The sample that they are from.
    pub sample: usize,
    /// Its distances, in the order asked for. NaN marks a pair that has none.
    pub distances: &'a [f64],
    /// The sites that it shares with each; empty if the source does not count them.
    pub sites: &'a [u32],
}

/// Distances on demand, among samples that are numbered as their [`Taxa`] are.
///
/// Threads may share a source, each with a workspace of its own. A pair's distance is the same
/// either way round, and does not depend on how or with what others it is asked for.
///
/// ```
/// use sneath_matrix::{DistanceSource, Matrix};
///
/// let matrix: Matrix = Matrix::from_lower(["a", "b", "c"], &[1.0, 2.0, 3.0])?;
/// let mut found: Vec<f64> = Vec::new();
/// matrix.between(&[2], &[1, 0], &mut Default::default(), |row| found.extend(row.distances))?;
/// assert_eq!(found, [3.0, 2.0]);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub trait DistanceSource: Sync {
    /// Buffers that one thread reuses from call to call.
    type Workspace: Default + Send;

    /// The names of the samples.
    fn taxa(&self) -> &Taxa;

    /// Shows `visit` each sample of `from` in turn, with its distances to those of `to`.
    fn between(
        &self,
        from: &[usize],
        to: &[usize],
        workspace: &mut Self::Workspace,
        visit: impl FnMut(DistanceRow),
    ) -> Result<()>;

    /// Shows `visit` each of `samples` in turn, with its distances to those before it.
    fn among(
        &self,
        samples: &[usize],
        workspace: &mut Self::Workspace,
        mut visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        (0..samples.len()).try_for_each(|place| {
            self.between(&samples[place..=place], &samples[..place], workspace, &mut visit)
        })
    }

    /// Shows `visit` each of `rows` in turn, with its distances to its own range of samples.
    /// This is the quick way to whole rows, a [block](Self::row_blocks) at a time.
    fn rows(
        &self,
        rows: Range<usize>,
        columns: impl Fn(usize) -> Range<usize>,
        workspace: &mut Self::Workspace,
        mut visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        rows.into_iter().try_for_each(|row| {
            self.between(&[row], &columns(row).collect_vec(), workspace, &mut visit)
        })
    }

    /// Cuts `rows` into blocks of a good size for one thread and one call of [`rows`](Self::rows).
    fn row_blocks(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        const HEIGHT: usize = 64;
        rows.clone().step_by(HEIGHT).map(|start| start..rows.end.min(start + HEIGHT)).collect()
    }

    /// An index that finds close pairs without whole rows, if the source has one.
    fn neighbours(&self) -> Option<&dyn crate::pairs::Neighbours> {
        None
    }

    /// The whole matrix, computed on all threads.
    fn matrix<C: Cell>(&self) -> Result<Matrix<C>> {
        let taxa = self.taxa().clone();
        let mut triangle = Triangle::<C>::zeros(taxa.len())?;
        let cells = triangle.rows_mut().map(Mutex::new).collect_vec();
        let workspaces = Spares::default();
        let fill = |block| {
            let mut workspace = workspaces.take();
            let store = |row: DistanceRow| {
                let mut cells = cells[row.sample].lock().expect("each row has one thread");
                cells.iter_mut().zip(row.distances).for_each(|(cell, &d)| *cell = C::nearest(d));
            };
            self.rows(block, |row| 0..row, &mut workspace, store)?;
            workspaces.give(workspace);
            Ok(())
        };
        map_ordered(self.row_blocks(0..taxa.len()).into_iter().map(Ok), fill, Ok)?;
        Matrix::new(taxa, triangle)
    }
}

impl<C: Cell> DistanceSource for Matrix<C> {
    type Workspace = Vec<f64>;

    fn taxa(&self) -> &Taxa {
        &self.taxa
    }

    fn between(
        &self,
        from: &[usize],
        to: &[usize],
        distances: &mut Vec<f64>,
        mut visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        for &sample in from {
            distances.clear();
            distances.extend(to.iter().map(|&other| self.distances.get(sample, other)));
            visit(DistanceRow { sample, distances, sites: &[] });
        }
        Ok(())
    }
}
