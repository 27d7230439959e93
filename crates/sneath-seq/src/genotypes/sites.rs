//! Sites as columns of two bits a sample.
//!
//! Two samples differ at a site by half the sum, over its alleles, of how far their shares of the
//! allele lie apart. Sort the shares that occur: two of them lie as far apart as the steps between
//! them add up to. So each step becomes a bit, "has at least this share", and a distance is a
//! weighted count of unequal bits, whatever the ploidy and the number of alleles.
//!
//! A column holds two steps of one weight, and so a whole site of diploids with two alleles:
//!
//! | call | `0/0` | `0/1` | `1/1` | missing |
//! |---|---|---|---|---|
//! | first plane | 0 | 1 | 1 | 0 |
//! | second plane | 0 | 0 | 1 | 1 |

use itertools::Itertools;

use crate::line::ones;

/// A whole difference, so that sums are exact integers. Half of it, which is a share of 1, can be
/// divided by every ploidy up to 22; for others a share is rounded to one part in 10⁹.
pub(super) const WHOLE: u32 = 16 * 232_792_560;
const HALF: u32 = WHOLE / 2;

/// Decimals that show a count whose fractions are not halves.
const MANY_DECIMALS: u8 = 6;

/// The samples that have one genotype at a site.
#[derive(Debug)]
pub(crate) struct Class {
    /// An allele for each copy, in any order; none if the call is missing.
    pub alleles: Vec<usize>,
    /// A bit for each sample.
    pub members: Vec<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub site: u32,
    /// The difference that one unequal bit makes, out of [`WHOLE`].
    pub weight: u32,
    /// Whether some sample is missing.
    pub has_gaps: bool,
    /// Whether this is its site's first column, by which the shared sites are counted.
    pub is_first: bool,
}

/// A run of sites. One at which all samples are known and alike needs no column.
#[derive(Debug, Default)]
pub(crate) struct Sites {
    pub len: usize,
    /// The decimals that a count of differences at these sites may have.
    pub(super) decimals: u8,
    pub(super) columns: Vec<Column>,
    /// The two planes of each column.
    planes: Vec<u64>,
}

impl Sites {
    /// Adds a site of diploids with two alleles, as the planes of its column.
    #[inline(always)]
    pub fn push_diploid(&mut self, first: &[u64], second: &[u64]) {
        let any = |test: fn(u64, u64) -> u64| {
            first.iter().zip(second).fold(0, |any, (&a, &b)| any | test(a, b)) != 0
        };
        if any(|a, b| a | b) {
            self.decimals = self.decimals.max(any(|a, b| a & !b).into());
            self.push_column(HALF, any(|a, b| b & !a), first, second);
        }
        self.len += 1;
    }

    /// Adds any site. Each sample must be in one of the classes.
    pub fn push_classes(&mut self, classes: &[Class]) {
        let words = classes[0].members.len();
        let occurs = |class: &&Class| class.members.iter().any(|&word| word != 0);
        let (gaps, known): (Vec<_>, Vec<_>) =
            classes.iter().filter(occurs).partition(|class| class.alleles.is_empty());
        let (has_gaps, missing) = (!gaps.is_empty(), union(words, gaps.into_iter()));
        let alleles = known.iter().flat_map(|class| &class.alleles).sorted().dedup().collect_vec();
        // Of two alleles, either mirrors the other.
        let (alleles, times) =
            if alleles.len() == 2 { (&alleles[1..], 2) } else { (&alleles[..], 1) };
        let columns = self.columns.len();
        for &&allele in alleles {
            let shares = known.iter().map(|class| class.share(allele)).collect_vec();
            let at_least = |least| {
                let classes = known.iter().zip(&shares).filter(|(_, share)| **share >= least);
                union(words, classes.map(|(class, _)| *class))
            };
            let levels = shares.iter().copied().sorted().dedup();
            let mut steps = levels.tuple_windows().map(|(low, high)| (high - low, high)).peekable();
            while let Some((step, level)) = steps.next() {
                let twin = steps.next_if(|&(next, _)| next == step);
                let mut second = twin.map_or(vec![0; words], |(_, level)| at_least(level));
                second.iter_mut().zip(&missing).for_each(|(word, missing)| *word |= missing);
                self.push_column(times * step, has_gaps, &at_least(level), &second);
                self.decimals = self.decimals.max(match step {
                    HALF => 0,
                    _ if step == HALF / 2 => 1,
                    _ => MANY_DECIMALS,
                });
            }
        }
        if has_gaps && self.columns.len() == columns {
            self.push_column(HALF, true, &vec![0; words], &missing);
        }
        self.len += 1;
    }

    #[inline(always)]
    fn push_column(&mut self, weight: u32, has_gaps: bool, first: &[u64], second: &[u64]) {
        let site = self.len as u32;
        let is_first = self.columns.last().is_none_or(|last| last.site != site);
        self.columns.push(Column { site, weight, has_gaps, is_first });
        self.planes.extend_from_slice(first);
        self.planes.extend_from_slice(second);
    }

    pub(super) fn append(&mut self, more: &Self) {
        let moved = |column: &Column| Column { site: self.len as u32 + column.site, ..*column };
        self.columns.extend(more.columns.iter().map(moved));
        self.planes.extend_from_slice(&more.planes);
        self.len += more.len;
        self.decimals = self.decimals.max(more.decimals);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.columns[..]) + size_of_val(&self.planes[..])
    }

    /// Each column with its two planes.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Column, [&[u64]; 2])> {
        let words = self.planes.len().checked_div(self.columns.len()).unwrap_or(2);
        let planes = self.planes.chunks(words).map(move |both| both.split_at(words / 2).into());
        self.columns.iter().copied().zip(planes)
    }

    /// Adds to each sample's total the sites that it lacks.
    pub(super) fn count_gaps(&self, totals: &mut [u32]) {
        for (_, planes) in self.iter().filter(|(column, _)| column.is_first && column.has_gaps) {
            for (missing, totals) in gaps(planes).zip(totals.chunks_mut(64)) {
                ones(missing).for_each(|sample| totals[sample] += 1);
            }
        }
    }
}

impl Class {
    /// The share of an allele, out of half of [`WHOLE`].
    fn share(&self, allele: usize) -> u32 {
        let copies = self.alleles.iter().filter(|&&own| own == allele).count() as u64;
        let ploidy = self.alleles.len() as u64;
        ((u64::from(HALF) * copies + ploidy / 2) / ploidy) as u32
    }
}

/// The samples that a column lacks.
pub(super) fn gaps([first, second]: [&[u64]; 2]) -> impl Iterator<Item = u64> {
    first.iter().zip(second).map(|(first, second)| second & !first)
}

fn union<'a>(words: usize, classes: impl Iterator<Item = &'a Class>) -> Vec<u64> {
    let mut all = vec![0; words];
    for class in classes {
        all.iter_mut().zip(&class.members).for_each(|(all, members)| *all |= members);
    }
    all
}
