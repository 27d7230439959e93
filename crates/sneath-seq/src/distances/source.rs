//! The distances of an alignment as any builder of trees or lists takes them.

use std::ops::Range;

use itertools::Itertools;
use sneath_error::Result;
use sneath_matrix::{DistanceRow, DistanceSource, Taxa};

use super::{Distances, Workspace};

/// The samples are the [`columns`](Distances::columns); queries are left out.
impl DistanceSource for Distances {
    type Workspace = Workspace;

    fn taxa(&self) -> &Taxa {
        self.columns()
    }

    fn between(
        &self,
        from: &[usize],
        to: &[usize],
        workspace: &mut Workspace,
        mut visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        for &sample in from {
            let (mut distances, mut sites) = (Vec::new(), Vec::new());
            for run in to.chunk_by(|one, next| one + 1 == *next) {
                let columns = |_| run[0]..run[0] + run.len();
                self.measure_from(0, [sample], columns, workspace, |row| {
                    distances.extend_from_slice(row.distances);
                    sites.extend_from_slice(row.sites);
                })?;
            }
            visit(DistanceRow { sample, distances: &distances, sites: &sites });
        }
        Ok(())
    }

    fn rows(
        &self,
        rows: Range<usize>,
        columns: impl Fn(usize) -> Range<usize>,
        workspace: &mut Workspace,
        visit: impl FnMut(DistanceRow),
    ) -> Result<()> {
        self.measure_from(0, rows, columns, workspace, visit)
    }

    fn row_blocks(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        self.blocks(rows).collect_vec()
    }
}
