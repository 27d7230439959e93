//! The shrinking matrix that neighbour joining and linkage both work in.
//!
//! Each cluster has a slot, a row and column of the triangle. A join leaves its result in one
//! slot and vacates the other, and the matrix is compacted when half the slots are vacant.
//! Slots are handled in blocks: one block is a unit of work for a thread, and what is known
//! about its slots is held in arrays that vector loops run over.

mod strip;

use fearless_simd::{f64x8, prelude::*};
use sneath_matrix::{Cell, Triangle};
pub(crate) use strip::Strip;

/// Slots in a block.
pub(crate) const BLOCK: usize = 256;

/// Values in a vector.
pub(crate) const LANES: usize = 8;

/// One value for each slot of a block.
pub(crate) type Lane<T> = [T; BLOCK];

/// Unused memory between the state of two blocks, which belong to different threads. Without it
/// the CPU reads ahead past the end of one and takes the lines of the other from their core.
#[derive(Clone, Debug)]
pub(crate) struct Gap(#[expect(dead_code)] [u8; 2048]);

impl Gap {
    pub const fn new() -> Self {
        Self([0; 2048])
    }
}

/// One bit for each slot of a block.
type Occupancy = [u64; BLOCK / 64];

#[derive(Debug)]
pub(crate) struct Slots<C> {
    distances: Triangle<C>,
    occupied: Vec<Occupancy>,
    size: usize,
    clusters: usize,
}

impl<C: Cell> Slots<C> {
    pub fn new(distances: Triangle<C>) -> Self {
        let size = distances.size();
        let mut slots = Self { distances, occupied: Vec::new(), size, clusters: 0 };
        slots.occupy_first(size);
        slots
    }

    /// The cells of the slots, vacant ones included.
    #[inline(always)]
    pub fn distances(&self) -> &Triangle<C> {
        &self.distances
    }

    /// How many slots there are, vacant ones included.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn blocks(&self) -> usize {
        self.occupied.len()
    }

    /// How many slots are occupied.
    pub fn clusters(&self) -> usize {
        self.clusters
    }

    pub fn occupied(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.size).filter(|&slot| is_occupied(&self.occupied, slot))
    }

    pub fn vacate(&mut self, slot: usize) {
        self.occupied.as_flattened_mut()[slot / 64] &= !(1 << (slot % 64));
        self.clusters -= 1;
    }

    pub fn occupy(&mut self, slot: usize) {
        assert!(slot < self.size);
        self.occupied.as_flattened_mut()[slot / 64] |= 1 << (slot % 64);
        self.clusters += 1;
    }

    /// For each block, the access to its distances from the vacant slots.
    pub fn strips(&mut self) -> impl ExactSizeIterator<Item = Strip<'_, C>> {
        Strip::all(self.distances.cells_mut(), &self.occupied, self.size)
    }

    /// Once half the slots are vacant, closes the gaps and returns the old slot of each new one.
    pub fn compact(&mut self) -> Option<Vec<usize>> {
        if self.clusters > self.size / 2 || self.size <= BLOCK {
            return None;
        }
        let kept: Vec<usize> = self.occupied().collect();
        let cells = self.distances.cells_mut();
        for (row, &old_row) in kept.iter().enumerate() {
            let (to, from) = (Triangle::<C>::row_start(row), Triangle::<C>::row_start(old_row));
            for (column, &old_column) in kept[..row].iter().enumerate() {
                cells[to + column] = cells[from + old_column];
            }
        }
        self.occupy_first(kept.len());
        Some(kept)
    }

    fn occupy_first(&mut self, size: usize) {
        (self.size, self.clusters) = (size, 0);
        self.occupied = vec![Occupancy::default(); size.div_ceil(BLOCK)];
        (0..size).for_each(|slot| self.occupy(slot));
    }
}

fn is_occupied(occupied: &[Occupancy], slot: usize) -> bool {
    occupied.as_flattened()[slot / 64] >> (slot % 64) & 1 == 1
}

/// One value for each slot, cut into blocks; the last is filled up with `padding`.
pub(crate) fn in_blocks<T: Copy>(values: impl IntoIterator<Item = T>, padding: T) -> Vec<Lane<T>> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.resize(values.len().next_multiple_of(BLOCK), padding);
    values.as_chunks().0.to_vec()
}

/// Cells as a vector of distances.
#[inline(always)]
pub(crate) fn load<S: Simd, C: Cell>(simd: S, cells: &[C; LANES]) -> f64x8<S> {
    let mut distances = [0.0; LANES];
    for (distance, &cell) in distances.iter_mut().zip(cells) {
        *distance = cell.into();
    }
    f64x8::load_array(simd, distances)
}

/// A lane as the vectors it holds.
#[inline(always)]
pub(crate) fn vectors<T>(lane: &Lane<T>) -> &[[T; LANES]] {
    lane.as_chunks().0
}

/// A lane as the vectors it holds.
#[inline(always)]
pub(crate) fn vectors_mut<T>(lane: &mut Lane<T>) -> &mut [[T; LANES]] {
    lane.as_chunks_mut().0
}

/// Some of the places of a lane, as one bit each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Places([u64; BLOCK / 64]);

impl Places {
    /// Those whose values are at most `limit`.
    #[inline(always)]
    pub fn within<S: Simd>(simd: S, lane: &Lane<f64>, limit: f64) -> Self {
        let mut bytes = [0; BLOCK / LANES];
        for (byte, values) in bytes.iter_mut().zip(vectors(lane)) {
            *byte = load(simd, values).simd_le(limit).to_bitmask() as u8;
        }
        Self::of_vectors(bytes)
    }

    /// From a byte for each vector.
    #[inline(always)]
    pub fn of_vectors(bytes: [u8; BLOCK / LANES]) -> Self {
        Self(std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word])))
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (word, bits) = self.0.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
            let place = 64 * word + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            Some(place)
        })
    }
}
