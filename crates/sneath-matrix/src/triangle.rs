//! The storage of a symmetric matrix: its lower triangle, row after row.

use std::ops::Range;

use sneath_error::Result;
use sneath_machine::memory::Buffer;
use sneath_machine::parallel;

use crate::Cell;
use crate::room::{self, too_big};

/// One cell for each pair of `size` items. Row `i` holds the pairs `(i, 0..i)`.
#[derive(Debug)]
pub struct Triangle<C = f64> {
    size: usize,
    cells: Buffer<C>,
}

impl<C: Cell> Triangle<C> {
    /// All zeros, or a refusal that says what would fit in memory.
    pub fn zeros(size: usize) -> Result<Self> {
        Self::room_for(size, 0)?;
        let cells = Buffer::zeros(Self::row_start(size)).ok_or_else(|| too_big::<C>(size, 0))?;
        Ok(Self { size, cells })
    }

    /// Refuses `size` items if they would not fit in memory when `held` bytes are taken already.
    pub(crate) fn room_for(size: usize, held: u64) -> Result<u64> {
        room::room_for::<C>(size, held)
    }

    /// Drops the last items, or adds items with all distances zero.
    pub fn resize(&mut self, size: usize) -> Result<()> {
        if size != self.size {
            let held = Self::bytes_needed(self.size);
            Self::room_for(size, held)?;
            self.cells.resize(Self::row_start(size)).ok_or_else(|| too_big::<C>(size, held))?;
            self.size = size;
        }
        Ok(())
    }

    /// Fills each pair `(i, j)`, `j < i`, with `distance(i, j)`.
    pub fn from_fn(size: usize, mut distance: impl FnMut(usize, usize) -> f64) -> Result<Self> {
        let mut triangle = Self::zeros(size)?;
        for (i, row) in triangle.rows_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                *cell = C::nearest(distance(i, j));
            }
        }
        Ok(triangle)
    }

    /// A copy, if it fits in memory.
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::zeros(self.size)?;
        copy.cells_mut().copy_from_slice(self.cells());
        Ok(copy)
    }

    /// The memory that `size` items take.
    pub fn bytes_needed(size: usize) -> u64 {
        room::bytes::<C>(size)
    }

    /// Where row `i` starts in [`cells`](Self::cells).
    #[inline(always)]
    pub fn row_start(i: usize) -> usize {
        i * i.wrapping_sub(1) / 2
    }

    /// The number of items.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Every cell, row after row.
    #[inline]
    pub fn cells(&self) -> &[C] {
        &self.cells
    }

    /// Every cell, row after row.
    #[inline]
    pub fn cells_mut(&mut self) -> &mut [C] {
        &mut self.cells
    }

    /// The distances from `i` to `0..i`.
    #[inline]
    pub fn row(&self, i: usize) -> &[C] {
        &self.cells()[Self::row_start(i)..][..i]
    }

    /// The distances from `i` to `0..i`.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [C] {
        &mut self.cells_mut()[Self::row_start(i)..][..i]
    }

    /// Every row, the empty row 0 included.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [C]> {
        let size = self.size;
        let mut rest = self.cells_mut();
        (0..size).map(move |i| rest.split_off_mut(..i).expect("the rows tile the cells"))
    }

    /// Calls `update` with each row and its number, on all threads if there are many.
    pub fn update_rows(&mut self, update: impl Fn(usize, &mut [C]) + Sync) {
        let steps = self.size / 4;
        parallel::for_each(self.rows_mut().enumerate(), steps, |(i, row)| update(i, row));
    }

    /// The rows in blocks that suit one thread and [`copy_rows`](Self::copy_rows).
    pub fn row_blocks(&self) -> impl Iterator<Item = Range<usize>> + Send + use<C> {
        const CELLS: usize = 1 << 16;
        const CACHE_LINE_OF_ROWS: usize = 16;
        let size = self.size;
        let height = (CELLS / size.max(1)).max(CACHE_LINE_OF_ROWS);
        (0..size).step_by(height).map(move |start| start..size.min(start + height))
    }

    /// Fills `out` with the first `width` columns of `rows` of the square matrix, row after row.
    pub fn copy_rows(&self, rows: Range<usize>, width: usize, out: &mut Vec<f64>) {
        out.resize(rows.len() * width, 0.0);
        for (i, copy) in rows.clone().zip(out.chunks_exact_mut(width.max(1))) {
            copy.iter_mut().zip(self.row(i)).for_each(|(to, &from)| *to = from.into());
            if let Some(diagonal) = copy.get_mut(i) {
                *diagonal = 0.0;
            }
        }
        // What lies right of the diagonal is stored in columns.
        let beyond = rows.end.min(width);
        for j in rows.start + 1..beyond {
            for (place, &cell) in self.row(j)[rows.start..].iter().enumerate() {
                out[place * width + j] = cell.into();
            }
        }
        // Fetching a patch before transposing it lets its cache misses overlap.
        const PATCH: usize = 64;
        let mut patch = Vec::new();
        for first in (beyond..width).step_by(PATCH) {
            let columns = first..width.min(first + PATCH);
            patch.clear();
            columns.clone().for_each(|j| patch.extend_from_slice(&self.row(j)[rows.clone()]));
            for (place, copy) in out.chunks_exact_mut(width).enumerate() {
                let cells = patch.chunks_exact(rows.len()).map(|column| column[place].into());
                copy[columns.clone()].iter_mut().zip(cells).for_each(|(to, from)| *to = from);
            }
        }
    }

    /// The distance between `i` and `j`, in either order; 0 if they are the same.
    #[inline]
    pub fn get(&self, i: usize, j: usize) -> f64 {
        if i == j { 0.0 } else { self.row(i.max(j))[i.min(j)].into() }
    }

    /// Sets the distance between two different items, in either order.
    #[inline]
    pub fn set(&mut self, i: usize, j: usize, distance: f64) {
        self.row_mut(i.max(j))[i.min(j)] = C::nearest(distance);
    }

    /// Keeps the distinct items of `order`, in that order.
    pub(crate) fn select(&mut self, order: &[usize]) -> Result<()> {
        let mut item_at: Vec<usize> = (0..self.size).collect();
        let mut place_of = item_at.clone();
        for (place, &item) in order.iter().enumerate() {
            let from = place_of[item];
            if from != place {
                self.swap(place, from);
                place_of.swap(item, item_at[place]);
                item_at.swap(place, from);
            }
        }
        self.resize(order.len())
    }

    fn swap(&mut self, a: usize, b: usize) {
        let (size, cells) = (self.size, self.cells_mut());
        let place = |i: usize, j: usize| Self::row_start(i.max(j)) + i.min(j);
        for other in (0..size).filter(|&other| other != a && other != b) {
            cells.swap(place(a, other), place(b, other));
        }
    }
}
