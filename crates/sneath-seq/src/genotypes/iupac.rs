//! DNA whose two-base codes are heterozygotes, as genotypes.

use fearless_simd::dispatch;
use itertools::Itertools;
use sneath_error::Result;
use sneath_machine::parallel;

use super::engine::GenotypeEngine;
use super::sites::{Class, Sites};
use super::store::Store;
use crate::Options;
use crate::alignment::{BAND, Band, Carriers, Columns};
use crate::alphabet::{Ambiguous, DataType, Symbols};
use crate::line::{GROUP, Line, TILE, ones};

/// The cells that are turned between two looks at the store.
const CELLS_AT_ONCE: usize = 1 << 24;

impl GenotypeEngine {
    /// The bands are freed on the way.
    pub fn from_bands(
        bands: Vec<Band>,
        (samples, sites): (usize, usize),
        options: &Options,
    ) -> Result<Self> {
        let symbols = Symbols::new(DataType::Dna, Ambiguous::Heterozygous);
        let turn = |columns: &mut Columns, (number, band): (usize, Band)| {
            columns.load(&band, (samples, BAND.min(sites - number * BAND)), &symbols);
            let mut turned = Sites::default();
            for column in columns.all() {
                turned
                    .push_classes(&column.iter().map(|c| class(columns, c, samples)).collect_vec());
            }
            turned
        };
        let (mut store, mut bands) =
            (Store::new(samples, options, false), bands.into_iter().enumerate());
        let cells = samples.next_multiple_of(TILE) * BAND;
        while bands.len() > 0 {
            let some = bands.by_ref().take(CELLS_AT_ONCE.div_ceil(cells));
            for turned in parallel::map_with(some, cells, Columns::default, turn) {
                store.push(&turned)?;
            }
            if store.is_full() {
                store.end_round()?;
            }
        }
        store.finish((0..samples).collect())
    }
}

fn class(columns: &Columns, carriers: &Carriers, samples: usize) -> Class {
    let mut lines = vec![Line::default(); columns.tiles()];
    columns.add_to(carriers, &mut lines);
    let mut members = vec![0; samples.div_ceil(GROUP)];
    dispatch!(sneath_machine::simd::level(), simd => for (group, word) in members.iter_mut().enumerate() {
        *word = lines[group * GROUP / TILE].group(simd, group);
    });
    Class { alleles: ones(carriers.symbol.into()).collect(), members }
}
