//! A band seen column by column: which samples carry which symbol.

use fearless_simd::dispatch;

use super::{BAND, Band};
use crate::alphabet::{MISSING, Symbol, Symbols};
use crate::line::{Line, TILE};

/// The samples that have one symbol in one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carriers {
    pub symbol: Symbol,
    pub count: usize,
    /// Where they are: in the lines for residues, in the list for alleles.
    start: usize,
}

/// The columns of the band loaded last.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    samples: usize,
    /// The bits of the last tile that stand for no sample.
    padding: Line,
    /// Lines for each column: those of every symbol, and of missing data last.
    slots: usize,
    carriers: Vec<Vec<Carriers>>,
    lines: Vec<Line>,
    list: Vec<(Symbol, u32)>,
}

impl Columns {
    /// Replaces the columns by the first `width` of `band`.
    pub fn load(&mut self, band: &Band, (samples, width): (usize, usize), symbols: &Symbols) {
        if samples != self.samples {
            (self.samples, self.padding) = (samples, Line::default());
            (samples..samples.next_multiple_of(TILE)).for_each(|past| self.padding.insert(past));
        }
        self.carriers.resize_with(width, Vec::new);
        self.carriers.iter_mut().for_each(Vec::clear);
        self.list.clear();
        match band {
            Band::Residues(residues) => {
                self.slots = symbols.0.len() + 1;
                self.lines.resize(BAND * self.slots * self.tiles(), Line::default());
                dispatch!(sneath_machine::simd::level(), simd => {
                    residues.transpose(simd, symbols, self);
                    for column in 0..width {
                        self.count_lines(column, symbols);
                    }
                });
            }
            Band::Alleles(loci) => (0..width).for_each(|locus| self.sort(locus, &loci[locus])),
        }
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        self.samples.div_ceil(TILE)
    }

    /// For each column, the symbols that occur in it, in rising order.
    pub fn all(&self) -> &[Vec<Carriers>] {
        &self.carriers
    }

    /// Visits the carriers in no useful order.
    #[inline(always)]
    pub fn for_each(&self, carriers: &Carriers, mut visit: impl FnMut(usize)) {
        if self.list.is_empty() {
            for (tile, line) in self.lines[carriers.start..][..self.tiles()].iter().enumerate() {
                line.for_each(|sample| visit(tile * TILE + sample));
            }
        } else {
            let list = &self.list[carriers.start..][..carriers.count];
            list.iter().for_each(|&(_, sample)| visit(sample as usize));
        }
    }

    /// Adds the carriers to a set that has one line for each tile.
    #[inline(always)]
    pub fn add_to(&self, carriers: &Carriers, set: &mut [Line]) {
        if self.list.is_empty() {
            for (sum, line) in set.iter_mut().zip(&self.lines[carriers.start..]) {
                sum.insert_all(line);
            }
        } else {
            self.for_each(carriers, |sample| set[sample / TILE].insert(sample));
        }
    }

    #[inline(always)]
    pub(super) fn set_line(&mut self, column: usize, slot: usize, tile: usize, line: Line) {
        let start = self.start(column, slot);
        self.lines[start + tile] = line;
    }

    #[inline(always)]
    fn start(&self, column: usize, slot: usize) -> usize {
        (column * self.slots + slot) * self.tiles()
    }

    /// Counts each symbol, and finds the missing data as what is left.
    #[inline(always)]
    fn count_lines(&mut self, column: usize, symbols: &Symbols) {
        let (first, tiles) = (self.start(column, 0), self.tiles());
        let (known, rest) = self.lines[first..].split_at_mut(symbols.0.len() * tiles);
        let missing = &mut rest[..tiles];
        missing.fill(Line([u64::MAX; 8]));
        missing[tiles - 1] = missing[tiles - 1].without(&self.padding);
        let found = &mut self.carriers[column];
        let (mut start, mut left) = (first, self.samples);
        for (lines, &(symbol, _)) in known.chunks_mut(tiles).zip(&symbols.0) {
            lines[tiles - 1] = lines[tiles - 1].without(&self.padding);
            let mut count = 0;
            for (missing, line) in missing.iter_mut().zip(&*lines) {
                *missing = missing.without(line);
                count += line.count();
            }
            found.extend((count > 0).then_some(Carriers { symbol, count, start }));
            (start, left) = (start + tiles, left - count);
        }
        if left > 0 {
            found.insert(0, Carriers { symbol: MISSING, count: left, start });
        }
    }

    fn sort(&mut self, column: usize, alleles: &[Symbol]) {
        let mut start = self.list.len();
        self.list.extend(alleles.iter().copied().zip(0..));
        self.list[start..].sort_unstable_by_key(|&(symbol, _)| symbol);
        for same in self.list[start..].chunk_by(|a, b| a.0 == b.0) {
            self.carriers[column].push(Carriers { symbol: same[0].0, count: same.len(), start });
            start += same.len();
        }
    }
}
