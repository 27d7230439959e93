//! Text to bit planes, 64 letters at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64};

use super::Dots;
use super::text::is_blank;
use crate::alignment::{BAND, Word};
use crate::alphabet::{ABSENT, CODE_BITS, GAPS, LETTERS, PLAIN_NUCLEOTIDE, PRESENT, PROTEIN_ONLY};

/// Evidence about what an alignment holds. Stretches that repeat the first sequence add none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub letters: u64,
    pub plain_nucleotides: u64,
    /// Letters that are N.
    pub unknown_bases: u64,
    /// Dots, where the first sequence has none.
    pub dots: u64,
    /// Letters equal to the first sequence's, in the sequences that have such dots.
    pub repeats: u64,
}

impl std::ops::AddAssign for Census {
    fn add_assign(&mut self, other: Self) {
        self.letters += other.letters;
        self.plain_nucleotides += other.plain_nucleotides;
        self.unknown_bases += other.unknown_bases;
        self.dots += other.dots;
        self.repeats += other.repeats;
    }
}

/// One encoded sequence. Sites are counted from 0.
#[derive(Debug, Default)]
pub(super) struct Encoded {
    pub sites: usize,
    /// The bands whose text is not the first sequence's.
    pub words: Vec<(usize, Word)>,
    pub census: Census,
    /// The first character that is no letter or gap, and the text from there.
    pub illegal: Option<(usize, Vec<u8>)>,
    /// The first letter that is no nucleotide code.
    pub protein_only: Option<(usize, u8)>,
    /// The first 0 or 1.
    pub digit: Option<(usize, u8)>,
}

/// Encodes sequences against the first of their alignment.
#[derive(Debug, Default)]
pub(super) struct Encoder {
    first: Vec<u8>,
    dots: Option<Dots>,
    /// Whether dots may mean "as the first sequence" and nobody has said.
    doubt_dots: bool,
}

impl Encoder {
    /// The encoder, and every band of the first sequence.
    pub fn new(first_text: &[u8], dots: Option<Dots>) -> (Self, Encoded) {
        let mut first = Vec::new();
        let encoded = Self::default().encode(first_text, &mut first);
        first.truncate(encoded.sites);
        (Self { doubt_dots: dots.is_none() && !first.contains(&b'.'), first, dots }, encoded)
    }

    /// The sites of the first sequence.
    pub fn sites(&self) -> usize {
        self.first.len()
    }

    /// Encodes `text`, which may hold blanks and line ends. `buffer` is scratch space.
    pub fn encode(&self, text: &[u8], buffer: &mut Vec<u8>) -> Encoded {
        dispatch!(sneath_machine::simd::level(), simd => {
            let sites = copy_without_blanks(simd, text, buffer);
            let mut row = Encoded { sites, ..Encoded::default() };
            self.read_dots(&mut buffer[..sites], &mut row.census);
            buffer[sites..][..BAND].fill(b'-');
            self.encode_bands(simd, &buffer[..sites.next_multiple_of(BAND)], &mut row);
            row
        })
    }

    #[inline(always)]
    fn read_dots(&self, letters: &mut [u8], census: &mut Census) {
        if self.dots == Some(Dots::Same) {
            for (letter, &first) in letters.iter_mut().zip(&self.first) {
                *letter = if *letter == b'.' { first } else { *letter };
            }
        } else if self.doubt_dots && memchr::memchr(b'.', letters).is_some() {
            for (letter, first) in letters.iter().zip(&self.first) {
                census.dots += u64::from(*letter == b'.');
                census.repeats += u64::from(letter == first && !b"-?NXnx".contains(letter));
            }
        }
    }

    #[inline(always)]
    fn encode_bands<S: Simd>(&self, simd: S, letters: &[u8], row: &mut Encoded) {
        let table = [&LETTERS[..16], &LETTERS[16..]];
        let table = table.map(|half| u8x64::block_splat(u8x16::from_slice(simd, half)));
        let first = self.first.as_chunks::<BAND>().0;
        for (band, text) in letters.as_chunks::<BAND>().0.iter().enumerate() {
            let bytes = u8x64::load_array_ref(simd, text);
            if band < first.len() && bytes.simd_eq(first[band]).all_true() {
                continue;
            }
            let is_letter = ((bytes | 0x20) - b'a').simd_lt(26);
            let early = table[0].swizzle_dyn_within_blocks(bytes & 15);
            let late = table[1].swizzle_dyn_within_blocks(bytes & 15);
            let entries = (bytes & 16).simd_eq(0).select(early, late);
            let entries = is_letter.select(entries, u8x64::splat(simd, 0));
            let mut planes = [0; CODE_BITS];
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane = having(entries, 1 << bit);
            }
            let [a, c, g, t, other] = planes;
            row.census.letters += u64::from((a | c | g | t | other).count_ones());
            row.census.unknown_bases += u64::from((a & c & g & t & !other).count_ones());
            row.census.plain_nucleotides +=
                u64::from(having(entries, PLAIN_NUCLEOTIDE).count_ones());
            let first_of = |columns: u64| {
                let site = band * BAND + columns.trailing_zeros() as usize;
                (columns != 0).then(|| (site, letters[site]))
            };
            row.protein_only = row.protein_only.or(first_of(having(entries, PROTEIN_ONLY)));
            let mut legal = is_letter;
            for gap in GAPS {
                legal |= bytes.simd_eq(gap);
            }
            if !legal.all_true() {
                let ones = bytes.simd_eq(b'1').to_bitmask();
                let zeros = bytes.simd_eq(b'0').to_bitmask();
                if let Some((site, _)) = first_of(!(legal.to_bitmask() | ones | zeros)) {
                    let text = letters[site..row.sites].iter().take(20).copied().collect();
                    row.illegal = row.illegal.take().or(Some((site, text)));
                }
                row.digit = row.digit.or(first_of(ones | zeros));
                planes[PRESENT.ilog2() as usize] |= ones;
                planes[ABSENT.ilog2() as usize] |= zeros;
            }
            row.words.push((band, Word(planes)));
        }
    }
}

#[inline(always)]
fn having<S: Simd>(bytes: u8x64<S>, bit: u8) -> u64 {
    (bytes & bit).simd_eq(bit).to_bitmask()
}

/// Returns how many bytes were copied; `buffer` has room for a band after them.
#[inline(always)]
fn copy_without_blanks<S: Simd>(simd: S, mut text: &[u8], buffer: &mut Vec<u8>) -> usize {
    buffer.resize(buffer.len().max(text.len() + BAND), 0);
    let mut length = 0;
    while let Some(ahead) = text.first_chunk::<BAND>() {
        buffer[length..][..BAND].copy_from_slice(ahead);
        let low = u8x64::load_array_ref(simd, ahead).simd_le(b' ').to_bitmask();
        if low == 0 {
            (length, text) = (length + BAND, &text[BAND..]);
        } else {
            let run = low.trailing_zeros() as usize;
            (length, text) = (length + run + usize::from(!is_blank(ahead[run])), &text[run + 1..]);
        }
    }
    for &byte in text {
        buffer[length] = byte;
        length += usize::from(!is_blank(byte));
    }
    length
}
