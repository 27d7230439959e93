//! Where sites go as they are read: straight into the counts, or into memory to be counted later.

use sneath_error::{Error, ErrorKind, Result};

use super::counts::PairCounts;
use super::engine::GenotypeEngine;
use super::panel::MOST_PLANES;
use super::sites::Sites;
use crate::{Deletion, MAX_SITES, Options};

/// Sites are collected until they take this many bytes, or are enough for a whole panel.
const ROUND_BYTES: usize = 12 << 20;

#[derive(Debug)]
pub(crate) struct Store {
    pub sites: usize,
    /// For each sample, the sites that it lacks.
    gaps: Vec<u32>,
    decimals: u8,
    /// Whether sites are counted and forgotten as they come.
    streams: bool,
    options: Options,
    round: Sites,
    held: Vec<Sites>,
    counts: PairCounts,
}

impl Store {
    /// With `holds`, samples can be dropped even under complete deletion.
    pub fn new(samples: usize, options: &Options, holds: bool) -> Self {
        Self {
            sites: 0,
            gaps: vec![0; samples],
            decimals: 0,
            streams: !holds && !options.bootstrap,
            options: options.clone(),
            round: Sites::default(),
            held: Vec::new(),
            counts: PairCounts::new(samples),
        }
    }

    pub fn push(&mut self, sites: &Sites) -> Result<()> {
        self.sites += sites.len;
        if self.sites > MAX_SITES {
            let message = format!("there are more than {MAX_SITES} sites, the limit");
            return Err(Error::new(message).because(ErrorKind::Limit));
        }
        sites.count_gaps(&mut self.gaps);
        self.decimals = self.decimals.max(sites.decimals);
        self.round.append(sites);
        Ok(())
    }

    /// Whether it is time to [`end_round`](Self::end_round).
    pub fn is_full(&self) -> bool {
        self.round.bytes() >= ROUND_BYTES.max(self.gaps.len() * MOST_PLANES / 4)
    }

    /// Counts or shelves the latest sites. This uses all threads, so reading should pause for it.
    pub fn end_round(&mut self) -> Result<()> {
        let round = std::mem::take(&mut self.round);
        if !self.streams {
            self.held.push(round);
            return Ok(());
        }
        self.counts.add(&round, &[], &self.required(0..self.gaps.len()));
        drop(round);
        if self.options.some_rows { Ok(()) } else { self.counts.limit_memory() }
    }

    /// The sites that a sample does not lack.
    pub fn known_sites(&self, sample: usize) -> u32 {
        self.sites as u32 - self.gaps[sample]
    }

    /// The engine whose samples are those at `places` here.
    pub fn finish(mut self, places: Vec<usize>) -> Result<GenotypeEngine> {
        self.end_round()?;
        let required = self.required(places.iter().copied());
        if self.streams && !required.is_empty() && places.len() < self.gaps.len() {
            let message = "complete deletion after dropping samples needs the sites to be held";
            return Err(Error::new(message).because(ErrorKind::Request));
        }
        let Self { held, mut counts, decimals, options, .. } = self;
        for round in &held {
            counts.add(round, &[], &required);
            counts.limit_memory()?;
        }
        if !options.some_rows {
            counts.prefer_table()?;
        }
        let held = if options.bootstrap { held } else { Vec::new() };
        Ok(GenotypeEngine::new(counts, places, held, required, decimals))
    }

    /// A bit for each of `samples` under complete deletion, and otherwise nothing.
    fn required(&self, samples: impl Iterator<Item = usize>) -> Vec<u64> {
        if self.options.deletion != Deletion::Complete {
            return Vec::new();
        }
        let mut bits = vec![0; self.gaps.len().div_ceil(64)];
        samples.for_each(|sample| bits[sample / 64] |= 1 << (sample % 64));
        bits
    }
}
