//! Cells that arrive row by row, and are wanted locus by locus.

use itertools::Itertools;

use crate::alignment::{BAND, Band};
use crate::alphabet::Symbol;

/// A table in strips of 64 columns, so that each can be turned within the cache and then freed.
pub(in crate::read) struct Grid {
    width: usize,
    rows: usize,
    strips: Vec<Vec<Symbol>>,
}

impl Grid {
    pub fn new(width: usize) -> Self {
        Self { width, rows: 0, strips: vec![Vec::new(); width.div_ceil(BAND)] }
    }

    pub fn push(&mut self, row: &[Symbol]) {
        self.rows += 1;
        for (strip, cells) in self.strips.iter_mut().zip(row.chunks(BAND)) {
            strip.extend_from_slice(cells);
        }
    }

    /// The loci are the rows or the columns. Each cell becomes its `meaning`.
    pub fn into_bands(self, rows_are_loci: bool, meaning: impl Fn(Symbol) -> Symbol) -> Vec<Band> {
        let mut loci = vec![Vec::new(); if rows_are_loci { self.rows } else { 0 }];
        loci.iter_mut().for_each(|locus| locus.reserve_exact(self.width));
        for (number, mut strip) in self.strips.into_iter().enumerate() {
            strip.iter_mut().for_each(|cell| *cell = meaning(*cell));
            let width = BAND.min(self.width - number * BAND);
            if rows_are_loci {
                loci.iter_mut().zip(strip.chunks(width)).for_each(|(locus, row)| locus.extend(row));
            } else {
                let column =
                    |column| strip.chunks_exact(width).map(|row| row[column]).collect_vec();
                loci.extend((0..width).map(column));
            }
        }
        let bands = loci.into_iter().chunks(BAND);
        bands.into_iter().map(|loci| Band::Alleles(loci.collect())).collect()
    }
}
