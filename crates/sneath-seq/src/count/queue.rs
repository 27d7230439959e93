//! Bitmaps that wait to be added to the rows of a block.
//!
//! They are added a tile at a time for all rows together, so that a tile is fetched from memory
//! once for the block.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use sneath_machine::simd::level;

use super::adder::{AHEAD, ROUND, Schedule};
use super::index::EMPTY_LINE;
use crate::line::{self, Line, TILE, ones};

/// Bitmaps for one tally of up to 64 consecutive rows, all to be added or all to be subtracted.
#[derive(Debug, Default)]
struct Waiting {
    lines: Vec<u32>,
    /// For each line, a bit for each row that it is for.
    rows: Vec<u64>,
}

/// Rounds of the schedule that go to one tally of one row.
#[derive(Debug)]
struct Task {
    stretch: usize,
    subtract: bool,
    rounds: Range<usize>,
}

/// Sums of bitmaps in stretches, one for each row and tally.
#[derive(Debug, Default)]
pub(super) struct Queue {
    tallies: usize,
    stretches: usize,
    /// By group of 64 rows, tally and sign.
    waiting: Vec<Waiting>,
    /// The bitmaps waiting, counted once for each row.
    length: usize,
    schedule: Vec<u32>,
    tasks: Vec<Task>,
    /// By tile and stretch. All are zero between blocks.
    sums: Vec<[u32; TILE]>,
    has_sums: Vec<bool>,
}

impl Queue {
    /// Starts a block.
    pub fn reset(&mut self, rows: usize, tallies: usize, tiles: usize) {
        // A block that ended in an error has left sums behind.
        if self.has_sums.contains(&true) {
            self.sums.clear();
        }
        (self.tallies, self.stretches) = (tallies, rows * tallies);
        self.waiting.resize_with(rows.div_ceil(64) * tallies * 2, Waiting::default);
        self.sums.resize(self.sums.len().max(tiles * self.stretches), [0; TILE]);
        self.has_sums.clear();
        self.has_sums.resize(self.stretches, false);
    }

    /// Whether more bitmaps than this wait for the average stretch.
    #[inline(always)]
    pub fn is_longer_than(&self, each: usize) -> bool {
        self.length > each * self.stretches
    }

    /// Queues a bitmap for the rows of `group` whose bits are set.
    #[inline(always)]
    pub fn push(&mut self, line: u32, times: i32, tally: usize, group: usize, rows: u64) {
        let waiting =
            &mut self.waiting[(group * self.tallies + tally) * 2 + usize::from(times < 0)];
        for _ in 0..times.abs() {
            waiting.lines.push(line);
            waiting.rows.push(rows);
            self.length += rows.count_ones() as usize;
        }
    }

    /// Adds all that waits to the sums of the `wanted` tiles.
    pub fn flush(&mut self, tiles: &[Vec<Line>], wanted: Range<usize>) {
        let end = dispatch!(level(), simd => self.make_schedule(simd));
        dispatch!(level(), simd => self.run_schedule(simd, end, tiles, wanted));
    }

    #[inline(always)]
    fn run_schedule<S: Simd>(
        &mut self,
        simd: S,
        end: usize,
        tiles: &[Vec<Line>],
        wanted: Range<usize>,
    ) {
        let schedule = Schedule::new(&self.schedule[..end]);
        for tile in wanted {
            for Task { stretch, subtract, rounds } in &self.tasks {
                let sums = &mut self.sums[tile * self.stretches + stretch];
                schedule.add(simd, &tiles[tile], rounds.clone(), *subtract, sums);
            }
        }
    }

    /// Sets `counts` to `start` plus `constant` plus a stretch's sums, which it uses up.
    #[inline(always)]
    pub fn take(
        &mut self,
        stretch: usize,
        wanted: Range<usize>,
        start: &[u32],
        constant: u32,
        counts: &mut [u32],
    ) {
        let has_sums = std::mem::take(&mut self.has_sums[stretch]);
        for tile in wanted {
            let pairs = counts[tile * TILE..][..TILE].iter_mut().zip(&start[tile * TILE..][..TILE]);
            if has_sums {
                for ((count, start), sum) in
                    pairs.zip(&mut self.sums[tile * self.stretches + stretch])
                {
                    *count = start.wrapping_add(constant).wrapping_add(std::mem::take(sum));
                }
            } else {
                pairs.for_each(|(count, start)| *count = start.wrapping_add(constant));
            }
        }
    }

    /// Turns the rows of each line into the lines of each row, and returns their number.
    #[inline(always)]
    fn make_schedule<S: Simd>(&mut self, simd: S) -> usize {
        self.tasks.clear();
        let room = self.length + (2 * self.stretches + AHEAD) * ROUND;
        self.schedule.resize(self.schedule.len().max(room), EMPTY_LINE);
        let mut end = 0;
        for (place, Waiting { lines, rows }) in self.waiting.iter_mut().enumerate() {
            let (group, tally) = (place / 2 / self.tallies, place / 2 % self.tallies);
            let anywhere = rows.iter().fold(0, |anywhere, rows| anywhere | rows);
            lines.resize(lines.len().next_multiple_of(TILE), EMPTY_LINE);
            rows.resize(lines.len(), 0);
            for square in rows.as_chunks_mut().0 {
                line::transpose_words(simd, square);
            }
            for row in ones(anywhere) {
                let first = end;
                for (lines, chosen) in
                    lines.as_chunks().0.iter().zip(rows[row..].iter().step_by(64))
                {
                    end += pick(lines, *chosen, &mut self.schedule[end..]);
                }
                self.schedule[end..end.next_multiple_of(ROUND)].fill(EMPTY_LINE);
                end = end.next_multiple_of(ROUND);
                let stretch = (64 * group + row) * self.tallies + tally;
                self.has_sums[stretch] = true;
                self.tasks.push(Task {
                    stretch,
                    subtract: place % 2 == 1,
                    rounds: first / ROUND..end / ROUND,
                });
            }
            lines.clear();
            rows.clear();
        }
        self.length = 0;
        self.schedule[end..][..AHEAD * ROUND].fill(EMPTY_LINE);
        end + AHEAD * ROUND
    }
}

/// Copies the `chosen` lines to the start of `picked`, and returns how many they are. It writes
/// eight at a time, as a branch for each would often be mispredicted.
#[inline(always)]
fn pick(lines: &[u32; 64], mut chosen: u64, picked: &mut [u32]) -> usize {
    let count = chosen.count_ones() as usize;
    for eight in &mut picked.as_chunks_mut::<8>().0[..count.div_ceil(8)] {
        for place in eight {
            *place = lines[chosen.trailing_zeros() as usize % 64];
            chosen &= chosen.wrapping_sub(1);
        }
    }
    count
}
