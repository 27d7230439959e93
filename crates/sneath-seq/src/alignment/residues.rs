//! Sixty-four columns of an alignment as bit planes.
//!
//! Only the samples that differ from the first are stored, so DNA takes at most half a byte a
//! base and near-identical genomes far less.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::BAND;
use super::columns::Columns;
use crate::alphabet::{CODE_BITS, Symbols};
use crate::line::{self, Line, TILE, ones};

/// One sample's codes in a band: plane `p` holds bit `p` of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Word(pub [u64; CODE_BITS]);

impl Word {
    /// The columns that hold one of `codes`.
    #[inline(always)]
    pub fn holding(&self, codes: &[u8]) -> u64 {
        let mut columns = 0;
        for code in codes {
            let mut other = 0;
            for (bit, plane) in self.0.iter().enumerate() {
                other |= plane ^ u64::from(code >> bit & 1).wrapping_neg();
            }
            columns |= !other;
        }
        columns
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Residues {
    usual: Word,
    /// A bit for each sample whose word is not the usual one.
    differs: Vec<u64>,
    low_planes: Vec<[u64; 4]>,
    /// Ends after the last word that needs it.
    high_plane: Vec<u64>,
}

impl Residues {
    pub fn new(usual: Word) -> Self {
        Self { usual, differs: Vec::new(), low_planes: Vec::new(), high_plane: Vec::new() }
    }

    /// Samples are set in rising order; those passed over have the usual word.
    #[inline]
    pub fn set(&mut self, sample: usize, word: Word) {
        if word == self.usual {
            return;
        }
        self.differs.resize(sample / 64 + 1, 0);
        self.differs[sample / 64] |= 1 << (sample % 64);
        let [low @ .., high] = word.0;
        if high != 0 {
            self.high_plane.resize(self.low_planes.len(), 0);
            self.high_plane.push(high);
        }
        self.low_planes.push(low);
    }

    /// The word of each of `samples` samples.
    pub fn words(&self, samples: usize) -> impl Iterator<Item = Word> {
        let mut stored = self.stored().peekable();
        (0..samples).map(move |sample| {
            stored.next_if(|&(next, _)| next == sample).map_or(self.usual, |(_, word)| word)
        })
    }

    /// Adds to each sample's total the columns in which it has a known symbol.
    #[inline(always)]
    pub fn add_known(&self, symbols: &Symbols, totals: &mut [u32]) {
        let codes: Vec<u8> = symbols.0.iter().flat_map(|(_, codes)| codes).copied().collect();
        let usual = self.usual.holding(&codes).count_ones();
        totals.iter_mut().for_each(|total| *total += usual);
        for (sample, word) in self.stored() {
            totals[sample] = totals[sample] - usual + word.holding(&codes).count_ones();
        }
    }

    /// Turns the band on its side: for each symbol and column, the samples that have it.
    #[inline(always)]
    pub fn transpose<S: Simd>(&self, simd: S, symbols: &Symbols, columns: &mut Columns) {
        let mut stored = self.stored().peekable();
        let mut words = Vec::with_capacity(TILE);
        for tile in 0..columns.tiles() {
            words.clear();
            while let Some((sample, word)) = stored.next_if(|&(next, _)| next / TILE == tile) {
                words.push((Line::place(sample), word));
            }
            for (place, (_, codes)) in symbols.0.iter().enumerate() {
                let mut anywhere = self.usual.holding(codes);
                let mut square = [u64x8::splat(simd, anywhere); BAND];
                for &((lane, row), word) in &words {
                    let holding = word.holding(codes);
                    square[row][lane] = holding;
                    anywhere |= holding;
                }
                if anywhere != 0 {
                    line::transpose(&mut square);
                }
                for (column, samples) in square.iter().enumerate() {
                    columns.set_line(column, place, tile, Line(samples.to_array()));
                }
            }
        }
    }

    #[inline(always)]
    fn stored(&self) -> impl Iterator<Item = (usize, Word)> {
        let groups = self.differs.iter().enumerate();
        let samples = groups.flat_map(|(group, &bits)| ones(bits).map(move |bit| 64 * group + bit));
        samples.zip(&self.low_planes).enumerate().map(|(place, (sample, &[a, b, c, d]))| {
            (sample, Word([a, b, c, d, self.high_plane.get(place).copied().unwrap_or(0)]))
        })
    }
}
