//! From a column to its part of the index: which sets to keep, and each symbol's sum of them.
//!
//! Three things keep the sums short:
//!
//! - Those who have the consensus symbol are never stored. They are everyone less the *deviants*,
//!   who are fewer.
//! - A variant's sum is its own partners less those of the consensus, and equal terms cancel.
//! - A term for everyone adds the same to a whole row. So it is left out of the variant's sum, and
//!   all such terms are added up once for each sample, as its *own part* of each tally.

use super::gaps::Gaps;
use super::index::{Index, Set, Term, Variant};
use super::recipe::Recipe;
use super::tally::Tally;
use crate::alignment::{BAND, Band, Carriers, Columns};
use crate::alphabet::{BASES, MISSING, Symbol};
use crate::line::Line;

/// A column with more symbols than DNA's bases must not have a bitmap for each.
const USUAL_SYMBOLS: usize = 4;
/// Past so many carriers in a tile, a bitmap is smaller than their list.
const MOST_LISTED: usize = 16;

/// The most carriers in the average tile for which a symbol gets a list, in a column of so many
/// symbols. Bitmaps are quicker even for two, so lists grow only as bitmaps would grow many.
fn longest_list(symbols: usize) -> usize {
    symbols.saturating_sub(USUAL_SYMBOLS).clamp(1, MOST_LISTED)
}

/// Builds a part of an index.
#[derive(Debug, Default)]
pub(super) struct Planner {
    pub part: Index,
    columns: Columns,
    sets: ColumnSets,
    bitmap: Vec<Line>,
    consensus: Vec<Term>,
}

/// The sets of one column, numbered before they are stored.
#[derive(Debug, Default)]
struct ColumnSets {
    consensus: Symbol,
    /// The other symbols, in rising order.
    variants: Vec<(Carriers, Set)>,
    /// Disjoint sets that together are everyone who differs from the consensus.
    deviants: Vec<Set>,
    /// Whether `deviants` is a bitmap of its own.
    merged: bool,
}

impl Planner {
    pub fn clear(&mut self, tiles: usize) {
        self.part.tiles.resize_with(tiles, Vec::new);
        self.bitmap.resize(tiles, Line::default());
    }

    pub fn add_band(&mut self, number: usize, band: &Band, recipe: &Recipe) {
        let mut columns = std::mem::take(&mut self.columns);
        let width = BAND.min(recipe.sites - number * BAND);
        columns.load(band, (recipe.samples, width), &recipe.symbols);
        let gaps =
            if recipe.lists_gaps() { Gaps::if_cheaper(&columns, recipe.samples) } else { None };
        // Shared sites are the last tally.
        let tallies = &recipe.tallies[..recipe.tallies.len() - usize::from(gaps.is_some())];
        self.part.gaps.extend(gaps);
        for (column, carriers) in ((number * BAND) as u32..).zip(columns.all()) {
            if recipe.frequencies {
                let count =
                    |base| carriers.iter().find(|c| c.symbol == base).map_or(0, |c| c.count);
                self.part.bases.push((column, BASES.map(|base| count(base) as u32)));
            }
            if !(recipe.complete && carriers[0].symbol == MISSING) {
                self.sets.choose(carriers, &self.part);
                if self.add_variants(column, tallies, recipe.tallies.len() as u8) {
                    self.store_sets(&columns);
                }
            }
        }
        self.columns = columns;
    }

    /// Adds the sums of a column's symbols, and returns whether any of them needs a stored set.
    ///
    /// The own part of tally `t` is counted as one more tally of the consensus, number `own + t`.
    fn add_variants(&mut self, column: u32, tallies: &[Tally], own: u8) -> bool {
        let Self { part, sets, consensus, .. } = self;
        let first = part.terms.len();

        sets.add_terms(consensus, tallies, &[(1, sets.consensus)]);
        for &(carriers, set) in &sets.variants {
            let start = part.terms.len();
            sets.add_terms(&mut part.terms, tallies, &[(1, carriers.symbol), (-1, sets.consensus)]);
            // "Its carriers add this for everyone" becomes "add this to its carriers' own part".
            let constants = part.terms.extract_if(start.., |term| term.set == Set::Everyone);
            consensus.extend(constants.map(|term| Term { set, tally: own + term.tally, ..term }));
            let terms = start as u32..part.terms.len() as u32;
            let list = if matches!(set, Set::List(..)) { &mut part.rare } else { &mut part.common };
            list.extend((!terms.is_empty()).then_some(Variant { carriers: set, column, terms }));
        }
        let start = part.terms.len() as u32;
        part.terms.append(consensus);

        let terms = start..part.terms.len() as u32;
        part.consensus.extend((!terms.is_empty()).then_some(Variant {
            carriers: Set::Everyone,
            column,
            terms,
        }));
        part.terms[first..].iter().any(|term| term.set != Set::Everyone)
    }

    fn store_sets(&mut self, columns: &Columns) {
        let Self { part, sets, bitmap, .. } = self;
        let mut store_bitmap = |variants: &[(Carriers, Set)]| {
            bitmap.fill(Line::default());
            variants.iter().for_each(|(carriers, _)| columns.add_to(carriers, bitmap));
            part.tiles.iter_mut().zip(&*bitmap).for_each(|(tile, &line)| tile.push(line));
        };
        for &(carriers, set) in &sets.variants {
            match set {
                Set::Bitmap(_) => store_bitmap(&[(carriers, set)]),
                _ => columns.for_each(&carriers, |sample| part.members.push(sample as u32)),
            }
        }
        if sets.merged {
            store_bitmap(&sets.variants);
        }
    }
}

impl ColumnSets {
    /// Numbers the sets as they would come next in `part`.
    fn choose(&mut self, column: &[Carriers], part: &Index) {
        let commonest = column.iter().max_by_key(|carriers| carriers.count);
        self.consensus = commonest.map_or(MISSING, |carriers| carriers.symbol);
        let few = part.tiles.len() * longest_list(column.len());
        let (first_line, first_member) = (part.tiles[0].len() as u32, part.members.len() as u32);
        let (mut line, mut member) = (first_line, first_member);
        self.variants.clear();
        for &carriers in column.iter().filter(|carriers| carriers.symbol != self.consensus) {
            let set = if carriers.count <= few {
                member += carriers.count as u32;
                Set::List(member - carriers.count as u32, member)
            } else {
                line += 1;
                Set::Bitmap(line - 1)
            };
            self.variants.push((carriers, set));
        }
        // Lists lie end to end, and so are already one list. Anything longer than one bitmap and
        // one short list is quicker to add as a bitmap of its own.
        self.merged = line - first_line > 1 || (member - first_member) as usize > few;
        self.deviants.clear();
        if self.merged {
            self.deviants.push(Set::Bitmap(line));
        } else {
            self.deviants.extend((line > first_line).then_some(Set::Bitmap(first_line)));
            self.deviants
                .extend((member > first_member).then_some(Set::List(first_member, member)));
        }
    }

    /// Appends the terms for a signed sum of symbols, without those that cancel.
    fn add_terms(&self, terms: &mut Vec<Term>, tallies: &[Tally], symbols: &[(i8, Symbol)]) {
        (0..)
            .zip(tallies)
            .for_each(|(number, &tally)| self.add_tally(terms, number, tally, symbols));
    }

    fn add_tally(&self, terms: &mut Vec<Term>, number: u8, tally: Tally, symbols: &[(i8, Symbol)]) {
        let first = terms.len();
        // A set has one term at most, which goes when it comes to nothing.
        let mut add = |times: i8, set| match terms[first..].iter().position(|term| term.set == set)
        {
            Some(place) if terms[first + place].times == -times => {
                terms.swap_remove(first + place);
            }
            Some(place) => terms[first + place].times += times,
            None => terms.push(Term { set, tally: number, times }),
        };
        for &(sign, symbol) in symbols {
            tally.partners(symbol, |times, partner| match partner {
                None => add(sign * times, Set::Everyone),
                // Those with the consensus symbol are everyone but the deviants.
                Some(partner) if partner == self.consensus => {
                    add(sign * times, Set::Everyone);
                    self.deviants.iter().for_each(|&set| add(-sign * times, set));
                }
                Some(partner) => {
                    let found = self.variants.binary_search_by_key(&partner, |(c, _)| c.symbol);
                    found.into_iter().for_each(|place| add(sign * times, self.variants[place].1));
                }
            });
        }
    }
}
