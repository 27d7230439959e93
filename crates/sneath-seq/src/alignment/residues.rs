//! Sixty-four columns of an alignment as bit planes.
//!
//! Only the samples that differ from the first are stored, so DNA takes at most half a byte a
//! base and near-identical genomes far less.

use std::ops::{BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::BAND;
use super::columns::Columns;
use crate::alphabet::{CODE_BITS, Symbols};
use crate::line::{self, Line, TILE, ones};

/// One sample's codes in a band: plane `p` holds bit `p` of each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word(pub [u64; CODE_BITS]);

impl Word {
    /// The columns that hold one of `codes`.
    #[inline(always)]
    pub fn holding(&self, codes: &[u8]) -> u64 {
        columns_holding(self.0, 0, codes)
    }
}

/// One plane of eight stored words, so that a vector can take them together.
type Eight = [u64; 8];

#[derive(Clone, Debug)]
pub(crate) struct Residues {
    usual: Word,
    /// A bit for each sample whose word is not the usual one, and so is stored.
    differs: Vec<u64>,
    stored: usize,
    low_planes: Vec<[Eight; 4]>,
    /// Ends after the last word that needs it.
    high_plane: Vec<Eight>,
}

impl Residues {
    pub fn new(usual: Word) -> Self {
        Self {
            usual,
            differs: Vec::new(),
            stored: 0,
            low_planes: Vec::new(),
            high_plane: Vec::new(),
        }
    }

    /// The first word is the usual one.
    pub fn from_words(mut words: impl Iterator<Item = Word>) -> Self {
        let mut residues = Self::new(words.next().unwrap_or_default());
        (1..).zip(words).for_each(|(sample, word)| residues.set(sample, word));
        residues
    }

    /// Samples are set in rising order; those passed over have the usual word.
    #[inline(always)]
    pub fn set(&mut self, sample: usize, word: Word) {
        if word.0.iter().zip(self.usual.0).fold(0, |any, (ours, usual)| any | (ours ^ usual)) == 0 {
            return;
        }
        if self.differs.len() <= sample / 64 {
            self.differs.resize(sample / 64 + 1, 0);
        }
        self.differs[sample / 64] |= 1 << (sample % 64);
        let (eight, lane) = (self.stored / 8, self.stored % 8);
        self.stored += 1;
        if lane == 0 {
            self.low_planes.push([[0; 8]; 4]);
        }
        let [low @ .., high] = word.0;
        self.low_planes[eight].iter_mut().zip(low).for_each(|(plane, bits)| plane[lane] = bits);
        if high != 0 {
            self.high_plane.resize(eight + 1, [0; 8]);
            self.high_plane[eight][lane] = high;
        }
    }

    /// The word of each of `samples` samples.
    pub fn words(&self, samples: usize) -> impl Iterator<Item = Word> {
        let mut stored = self.stored_samples().into_iter().enumerate().peekable();
        (0..samples).map(move |sample| match stored.next_if(|&(_, next)| next == sample) {
            Some((place, _)) => Word(self.planes(place / 8).map(|plane| plane[place % 8])),
            None => self.usual,
        })
    }

    /// The word of every sample that is not stored.
    pub fn usual(&self) -> Word {
        self.usual
    }

    /// The columns in which the usual word has one of `codes`. Adds to each sample's entry in
    /// `excess` how many more such columns its own word has, wrapping around if they are fewer.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, codes: &[u8], excess: &mut [u32]) -> u32 {
        let usual = self.usual.holding(codes).count_ones();
        for (sample, columns) in self.stored_samples().into_iter().zip(self.holding(simd, codes)) {
            excess[sample] = excess[sample].wrapping_add(columns.count_ones()).wrapping_sub(usual);
        }
        usual
    }

    /// Turns the band on its side: for each symbol and column, the samples that have it.
    #[inline(always)]
    pub fn transpose<S: Simd>(&self, simd: S, symbols: &Symbols, columns: &mut Columns) {
        let samples = self.stored_samples();
        for (slot, (_, codes)) in symbols.0.iter().enumerate() {
            let (usual, holding) = (self.usual.holding(codes), self.holding(simd, codes));
            let mut start = 0;
            for tile in 0..columns.tiles() {
                let end = samples.partition_point(|&sample| sample / TILE <= tile);
                let (mut square, mut anywhere) = ([u64x8::splat(simd, usual); BAND], usual);
                for (&sample, &holding) in samples[start..end].iter().zip(&holding[start..end]) {
                    let (lane, row) = Line::place(sample);
                    square[row][lane] = holding;
                    anywhere |= holding;
                }
                if anywhere != 0 {
                    line::transpose(&mut square);
                }
                for (column, samples) in square.iter().enumerate() {
                    columns.set_line(column, slot, tile, Line(samples.to_array()));
                }
                start = end;
            }
        }
    }

    /// [`Word::holding`] for each stored word.
    #[inline(always)]
    pub fn holding<S: Simd>(&self, simd: S, codes: &[u8]) -> Vec<u64> {
        let mut holding = vec![[0; 8]; self.low_planes.len()];
        for (eight, columns) in holding.iter_mut().enumerate() {
            let mut planes = [u64x8::splat(simd, 0); CODE_BITS];
            for (vector, plane) in planes.iter_mut().zip(self.planes(eight)) {
                *vector = u64x8::load_array_ref(simd, plane);
            }
            *columns = columns_holding(planes, u64x8::splat(simd, 0), codes).to_array();
        }
        holding.into_flattened()
    }

    #[inline(always)]
    fn planes(&self, eight: usize) -> [&Eight; CODE_BITS] {
        let [a, b, c, d] = &self.low_planes[eight];
        [a, b, c, d, self.high_plane.get(eight).unwrap_or(&[0; 8])]
    }

    #[inline(always)]
    pub fn stored_samples(&self) -> Vec<usize> {
        let mut samples = Vec::with_capacity(self.stored);
        for (group, &bits) in self.differs.iter().enumerate() {
            ones(bits).for_each(|bit| samples.push(64 * group + bit));
        }
        samples
    }
}

/// The columns that hold one of `codes`, in a word or in a vector of words.
#[inline(always)]
fn columns_holding<T>(planes: [T; CODE_BITS], none: T, codes: &[u8]) -> T
where
    T: Copy + BitOr<Output = T> + BitXor<u64, Output = T> + Not<Output = T>,
{
    let mut columns = none;
    for code in codes {
        let mut other = none;
        for (bit, &plane) in planes.iter().enumerate() {
            other = other | (plane ^ u64::from(code >> bit & 1).wrapping_neg());
        }
        columns = columns | !other;
    }
    columns
}
