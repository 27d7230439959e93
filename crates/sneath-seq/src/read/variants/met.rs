//! Notices a site that two pooled files both hold, in bounded memory.
//!
//! Each site has a hash. All are kept at first; whenever they grow too many, only those with one
//! more leading zero bit stay. The same site has the same hash in every file, so a file that repeats
//! a stretch of another repeats some of the hashes that stayed.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

const MOST_HASHES: usize = 1 << 20;

/// The hashes of the sites that have been read, or of a share of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Met {
    hashes: Vec<u64>,
    leading_zeros: u32,
}

/// The sites of the files before this one.
#[derive(Debug)]
pub(super) struct Earlier(Met);

pub(super) fn hash(chromosome: &[u8], position: &[u8], alleles: &[&[u8]]) -> u64 {
    FixedState::default().hash_one((chromosome, position, alleles))
}

impl Met {
    pub fn extend(&mut self, hashes: &[u64]) {
        let zeros = self.leading_zeros;
        self.hashes.extend(hashes.iter().filter(|hash| hash.leading_zeros() >= zeros));
        if self.hashes.len() > MOST_HASHES {
            self.leading_zeros += 1;
            self.hashes.retain(|hash| hash.leading_zeros() > zeros);
        }
    }

    pub fn so_far(&mut self) -> Earlier {
        // The stable sort merges what it sorted last time, and is quick for many small files.
        self.hashes.sort();
        Earlier(self.clone())
    }
}

impl Earlier {
    pub fn holds(&self, hash: u64) -> bool {
        hash.leading_zeros() >= self.0.leading_zeros && self.0.hashes.binary_search(&hash).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_stretch_is_noticed_after_hashes_are_dropped() {
        let site = |position: usize| hash(b"1", &position.to_le_bytes(), &[b"A", b"G"]);
        let (mut met, sites) = (Met::default(), MOST_HASHES + 5000);
        (0..sites).for_each(|position| met.extend(&[site(position)]));
        let earlier = met.so_far();
        assert!(met.hashes.len() < MOST_HASHES);
        assert!((700..740).any(|position| earlier.holds(site(position))));
        assert!(!(sites..sites + 10_000).any(|position| earlier.holds(site(position))));
    }
}
