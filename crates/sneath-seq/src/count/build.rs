//! Building the index on all threads: each plans some bands, and the parts are joined in order.

use std::borrow::Borrow;

use itertools::Itertools;
use sneath_error::{Error, ErrorKind, Result};
use sneath_machine::Spares;
use sneath_machine::parallel::map_ordered;

use super::index::{Index, Set, Term, Variant};
use super::plan::Planner;
use super::recipe::Recipe;
use crate::alignment::{BAND, Band};
use crate::line::{Line, TILE};

/// The cells that one thread indexes at a time.
const JOB_CELLS: usize = 1 << 21;

impl Index {
    /// Indexes numbered bands. Those given by value are freed on the way.
    pub fn build<B: Borrow<Band> + Send>(
        mut bands: impl Iterator<Item = (usize, B)> + Send,
        recipe: &Recipe,
    ) -> Result<Self> {
        let tiles = recipe.samples.div_ceil(TILE);
        let per_job = JOB_CELLS.div_ceil(tiles * TILE * BAND);
        let jobs = std::iter::repeat_with(|| bands.by_ref().take(per_job).collect_vec());
        let mut index = Self { tiles: vec![vec![Line::default()]; tiles], ..Self::default() };
        let planners = Spares::default();
        let plan = |job: Vec<(usize, B)>| {
            let mut planner: Planner = planners.take();
            planner.clear(tiles);
            for (number, band) in job {
                planner.add_band(number, band.borrow(), recipe);
            }
            Ok(planner)
        };
        map_ordered(jobs.take_while(|job| !job.is_empty()).map(Ok), plan, |mut planner| {
            index.append(&mut planner.part)?;
            planners.give(planner);
            Ok(())
        })?;
        index.list_rare_variants(recipe.samples);
        Ok(index)
    }

    /// Moves everything over from `part`, which keeps its buffers.
    fn append(&mut self, part: &mut Self) -> Result<()> {
        let too_large = || {
            Error::new("the alignment has too many variants to hold in memory")
                .because(ErrorKind::Memory)
        };
        let offset = |ours: usize, theirs: usize| {
            u32::try_from(ours + theirs).map(|_| ours as u32).map_err(|_| too_large())
        };
        let lines = offset(self.tiles[0].len(), part.tiles[0].len())?;
        let members = offset(self.members.len(), part.members.len())?;
        let terms = offset(self.terms.len(), part.terms.len())?;
        let moved = |set| match set {
            Set::Everyone => set,
            Set::Bitmap(line) => Set::Bitmap(lines + line),
            Set::List(start, end) => Set::List(members + start, members + end),
        };
        for (ours, theirs) in self.tiles.iter_mut().zip(&mut part.tiles) {
            ours.try_reserve(theirs.len()).map_err(|_| too_large())?;
            ours.append(theirs);
        }
        self.members.append(&mut part.members);
        self.terms.extend(part.terms.drain(..).map(|term| Term { set: moved(term.set), ..term }));
        for (ours, theirs) in [
            (&mut self.consensus, &mut part.consensus),
            (&mut self.common, &mut part.common),
            (&mut self.rare, &mut part.rare),
        ] {
            ours.extend(theirs.drain(..).map(|variant| Variant {
                carriers: moved(variant.carriers),
                terms: terms + variant.terms.start..terms + variant.terms.end,
                ..variant
            }));
        }
        self.gaps.append(&mut part.gaps);
        self.bases.append(&mut part.bases);
        Ok(())
    }

    fn list_rare_variants(&mut self, samples: usize) {
        self.rare_of = vec![Vec::new(); samples];
        for (place, variant) in (0..).zip(&self.rare) {
            if let Set::List(start, end) = variant.carriers {
                let carriers = &self.members[start as usize..end as usize];
                carriers.iter().for_each(|&sample| self.rare_of[sample as usize].push(place));
            }
        }
    }
}
