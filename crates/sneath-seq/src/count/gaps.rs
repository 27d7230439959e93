//! Shared sites where missing data come in runs, as in assembled genomes.
//!
//! Two samples share a band's columns, less those that each lacks, plus those that both lack.
//! Where few samples lack any, one word for each of them replaces up to 64 bitmaps.

use crate::alignment::Columns;
use crate::alphabet::MISSING;
use crate::line::Line;

/// The samples that lack some of a band's columns.
#[derive(Debug)]
pub(super) struct Gaps {
    width: u32,
    samples: Vec<u32>,
    lacking: Vec<u64>,
}

impl Gaps {
    /// The band's gaps, unless bitmaps would count them sooner.
    pub fn if_cheaper(columns: &Columns, samples: usize) -> Option<Self> {
        let missing = columns.all().iter().map(|column| &column[0]).enumerate();
        let missing = missing.filter(|(_, carriers)| carriers.symbol == MISSING);
        let mut anyone = vec![Line::default(); columns.tiles()];
        let mut lines = 0;
        for (_, carriers) in missing.clone() {
            columns.add_to(carriers, &mut anyone);
            lines += carriers.count.min(samples - carriers.count) * columns.tiles();
        }
        let listed: usize = anyone.iter().map(Line::count).sum();
        // A line costs about as much as two words.
        if listed * listed > 2 * lines {
            return None;
        }
        let mut lacking = vec![0_u64; samples];
        for (column, carriers) in missing {
            columns.for_each(carriers, |sample| lacking[sample] |= 1 << column);
        }
        let (samples, lacking) = (0..).zip(lacking).filter(|&(_, lacking)| lacking != 0).unzip();
        Some(Self { width: columns.all().len() as u32, samples, lacking })
    }

    /// The columns of the band.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Takes from each sample the columns that it lacks.
    pub fn subtract_lacking(&self, sites: &mut [u32]) {
        for (&sample, lacking) in self.samples.iter().zip(&self.lacking) {
            sites[sample as usize] = sites[sample as usize].wrapping_sub(lacking.count_ones());
        }
    }

    /// The columns that each of `rows` lacks, for those that lack any. `rows` are in rising order.
    #[inline(always)]
    pub fn of_rows(&self, rows: &[usize]) -> impl Iterator<Item = (usize, u64)> {
        let from = |row: usize| self.samples.partition_point(|&sample| (sample as usize) < row);
        (from(rows[0])..from(rows[rows.len() - 1] + 1)).filter_map(|entry| {
            let place = rows.binary_search(&(self.samples[entry] as usize)).ok()?;
            Some((place, self.lacking[entry]))
        })
    }

    /// Adds, for the samples before `end`, the columns of `lacking` that they lack too.
    #[inline(always)]
    pub fn add_overlaps(&self, lacking: u64, end: usize, sites: &mut [u32]) {
        let wanted = self.samples.partition_point(|&sample| (sample as usize) < end);
        for (&sample, theirs) in self.samples[..wanted].iter().zip(&self.lacking) {
            let sites = &mut sites[sample as usize];
            *sites = sites.wrapping_add((lacking & theirs).count_ones());
        }
    }
}
