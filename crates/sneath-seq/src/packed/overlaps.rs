//! Shared sites from runs of missing ones: all sites, less those that each of two samples lacks,
//! plus those that both lack.

use super::sparse::Sparse;

/// The gaps of some samples, sorted so that those near a given gap are quickly found.
#[derive(Debug, Default)]
pub(super) struct Overlaps {
    /// For each sample, the sites that it has.
    known: Vec<u32>,
    /// The start, the end and the sample's place. Long gaps are cut up, so that a piece that
    /// reaches a column starts at most `longest` before it.
    pieces: Vec<(u32, u32, u32)>,
    longest: u32,
}

impl Overlaps {
    pub fn load(&mut self, sparse: &Sparse, samples: &[usize]) {
        let listed = || samples.iter().map(|&sample| &sparse.samples[sample]);
        let sites = sparse.reference.len() as u32;
        self.known.clear();
        self.known.extend(listed().map(|sample| sites - sample.lacking()));
        let lacking: usize = self.known.iter().map(|&known| (sites - known) as usize).sum();
        let gaps: usize = listed().map(|sample| sample.gaps.len()).sum();
        self.longest = (2 * lacking / gaps.max(1)).clamp(1, sites.max(1) as usize) as u32;
        self.pieces.clear();
        for (place, sample) in (0..).zip(listed()) {
            for gap in &sample.gaps {
                let starts = gap.clone().step_by(self.longest as usize);
                let piece = |start: u32| (start, gap.end.min(start + self.longest), place);
                self.pieces.extend(starts.map(piece));
            }
        }
        self.pieces.sort_unstable_by_key(|piece| piece.0);
    }

    /// Sets the sites that `sample` shares with each of the first that were loaded.
    pub fn shared_sites(&self, sparse: &Sparse, sample: usize, shared: &mut [u32]) {
        let sample = &sparse.samples[sample];
        let lacking = sample.lacking();
        for (shared, known) in shared.iter_mut().zip(&self.known) {
            *shared = known.wrapping_sub(lacking);
        }
        for gap in &sample.gaps {
            let first = self.pieces.partition_point(|piece| piece.0 + self.longest <= gap.start);
            let near = self.pieces[first..].iter().take_while(|piece| piece.0 < gap.end);
            for &(start, end, place) in near {
                if let Some(shared) = shared.get_mut(place as usize) {
                    let both = end.min(gap.end).saturating_sub(start.max(gap.start));
                    *shared = shared.wrapping_add(both);
                }
            }
        }
    }
}
