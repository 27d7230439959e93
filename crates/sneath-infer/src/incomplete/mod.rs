//! NJ* and BIONJ* (Criscuolo and Gascuel 2008): neighbour joining when distances are missing.
//!
//! Each step shortlists 15 pairs by the usual criterion, taken over the nodes that both have a
//! distance to, and joins the one that most quartets agree with. The new node has a distance
//! wherever either child had one, so holes close as the tree grows. A pair costs O(n²) when it
//! enters the shortlist and O(n) for each step that it stays: O(n³) while holes remain. Memory is
//! 20 bytes a pair, or 28 for BIONJ*.
//!
//! A large matrix with few holes is not worth that. They are estimated, and it is joined as usual.

mod estimate;
mod quartets;
mod shortlist;
mod table;
#[cfg(test)]
mod tests;

use itertools::{Itertools, izip};
use sneath_error::{Error, Result};
use sneath_io::Progress;
use sneath_matrix::{Cell, Matrix, Taxa, Triangle};
use sneath_tree::Tree;

use self::estimate::fill_few_holes;
use self::quartets::Ballot;
use self::shortlist::Criterion;
use self::table::Table;
use crate::far::at_every_scale;
use crate::forest::Forest;
use crate::joining::{self, Engine, Method, Node};
use crate::meter::Meter;
use crate::span::Span;
use crate::unfit::{Unfit, require_room};

/// Differences below this share of the largest distance are rounding noise.
const TIE_SHARE: f64 = 1e-12;

/// The tree of a matrix in which NaN marks a missing distance, with a three-way root.
///
/// Without holes it is that of [`joining::join`]. If they leave some taxon with no place in the
/// tree, the error names it.
///
/// ```
/// use sneath_infer::{incomplete, joining::Method};
///
/// let truth = "(((A:1,B:2):7,E:6):5,C:3,D:4);";
/// let mut matrix = sneath_tree::path_lengths(&truth.parse()?)?;
/// matrix.set(2, 0, f64::NAN);
/// let tree = incomplete::join(matrix, Method::Nj, None)?;
/// assert_eq!(tree.to_string(), truth);
/// # Ok::<(), sneath_error::Error>(())
/// ```
pub fn join<'a, C: Cell>(
    mut matrix: Matrix<C>,
    method: Method,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Tree> {
    let (span, taxa) = (Span::of_known(&matrix)?, matrix.taxa.len());
    if !span.has_holes || fill_few_holes(&mut matrix) {
        return joining::join(matrix, method, progress);
    }
    let meter = Meter::new(progress);
    require_room("joining across holes", taxa, bytes_beside::<C>(taxa, method))?;
    at_every_scale(matrix, span, |matrix, span| across_holes(matrix, span, method, meter))
}

/// The most memory that [`join`] takes beside a matrix of so many `taxa` that has holes.
pub fn bytes_beside<C: Cell>(taxa: usize, method: Method) -> u64 {
    let tables = if method == Method::Bionj { 3 } else { 2 };
    let held = tables * Triangle::<f64>::bytes_needed(taxa) + Triangle::<f32>::bytes_needed(taxa);
    held - Triangle::<C>::bytes_needed(taxa)
}

fn across_holes<C: Cell>(
    matrix: Matrix<C>,
    span: Span,
    method: Method,
    meter: Meter,
) -> Result<Tree> {
    let work = |nodes: usize| (nodes as u64).pow(3) / 64;
    meter.start("joining across holes", work(matrix.taxa.len()));
    let mut state = State::new(matrix, span, method)?;
    // Holes leave variances that the engine for complete matrices has no way to hold.
    while state.table.has_holes() || (state.variances.is_some() && state.table.nodes() > 3) {
        let nodes = state.table.nodes();
        let pair = state.choose()?;
        state.join(pair);
        meter.advance(work(nodes) - work(nodes - 1));
        if 4 * state.table.nodes() < 3 * state.table.slots() {
            state = state.compacted()?;
        }
    }
    let State { taxa, table, members, forest, criterion, variances, .. } = state;
    drop((criterion, variances));
    let slots = table.occupied().collect_vec();
    let nodes = slots.iter().map(|&slot| Node { id: members[slot].node, variance: 0.0 }).collect();
    let distances = select(&table.distances, &slots)?;
    let largest = Span::of(&distances).largest;
    drop(table);
    Ok(Engine::new(distances, nodes, forest, largest, method)
        .run(meter, None)
        .into_tree(&taxa, |_| span.largest))
}

/// Slots are in the order of their subtrees' first names, which breaks the last of ties.
struct State {
    taxa: Taxa,
    forest: Forest,
    members: Vec<Member>,
    table: Table,
    variances: Option<Triangle>,
    criterion: Criterion,
    ballot: Ballot,
    slack: f64,
}

/// The subtree in a slot.
#[derive(Clone, Copy)]
struct Member {
    node: usize,
    first_taxon: usize,
}

impl State {
    fn new<C: Cell>(matrix: Matrix<C>, span: Span, method: Method) -> Result<Self> {
        let sneath_matrix::Parts { taxa, distances, .. } = matrix.into_parts();
        let order = taxa.by_name();
        let sorted = select(&distances, &order)?;
        drop(distances);
        let variances = (method == Method::Bionj).then(|| sorted.try_clone()).transpose()?;
        let table = Table::new(sorted);
        Ok(Self {
            forest: Forest::new(taxa.ranks()),
            taxa,
            members: order.into_iter().map(|node| Member { node, first_taxon: node }).collect(),
            criterion: Criterion::new(&table)?,
            table,
            variances,
            ballot: Ballot::default(),
            slack: TIE_SHARE * span.largest,
        })
    }

    /// The same nodes without the vacant slots between them.
    fn compacted(mut self) -> Result<Self> {
        let slots = self.table.occupied().collect_vec();
        drop(self.criterion);
        self.table = Table::new(select(&self.table.distances, &slots)?);
        Ok(Self {
            members: slots.iter().map(|&slot| self.members[slot]).collect(),
            variances: self.variances.map(|variances| select(&variances, &slots)).transpose()?,
            criterion: Criterion::new(&self.table)?,
            ballot: Ballot::default(),
            ..self
        })
    }

    fn choose(&mut self) -> Result<[usize; 2]> {
        let table = &self.table;
        let poorest = table.occupied().min_by_key(|&slot| table.known(slot)).expect("a node");
        let shortlist = self.criterion.shortlist(table);
        let Some(best) = shortlist.first().filter(|_| table.known(poorest) >= 2) else {
            return Err(self.no_place(poorest));
        };
        if table.has_holes() {
            return Ok(self.ballot.winner(table, shortlist.iter().map(|c| c.pair), self.slack));
        }
        self.ballot = Ballot::default();
        let tied = shortlist.iter().filter(|other| other.score >= best.score - self.slack);
        let distance = |[a, b]: [usize; 2]| table.distances.get(a, b);
        // The last four always tie. The closer pair has the surer distance.
        let closest = tied
            .map(|candidate| candidate.pair)
            .sorted()
            .min_by(|&one, &other| distance(one).total_cmp(&distance(other)));
        Ok(closest.unwrap_or(best.pair))
    }

    fn no_place(&self, slot: usize) -> Error {
        let name = |slot: usize| {
            let Member { node, first_taxon } = self.members[slot];
            let group = if node == first_taxon { "" } else { "the group of " };
            format!("{group}'{}'", &self.taxa[first_taxon])
        };
        let (holes, own) = (&self.table.holes[slot], name(slot));
        let listed = holes.iter().take(3).map(|&other| name(other as usize)).join(", ");
        let more =
            if holes.len() > 3 { format!(" or {} more", holes.len() - 3) } else { "".into() };
        Error::new(format!("too many distances are missing: {own} has none to {listed}{more}"))
            .because(Unfit::TooManyMissing)
    }

    fn join(&mut self, pair @ [a, b]: [usize; 2]) {
        let distance = self.table.distances.get(a, b);
        let old = self.table.columns(&self.table.distances, pair);
        let to_a = (distance + mean_difference(&old)) / 2.0;
        let lengths = [to_a, distance - to_a];
        let weight = self.join_variances(pair);
        let new = blend(&old, weight, lengths, 0.0);

        let children = [0, 1].map(|side| (self.members[pair[side]].node, lengths[side]));
        self.members[a].node = self.forest.join(children);
        self.ballot.join(pair, distance, &old, &new, self.slack);
        self.table.join(pair, &new);
        self.criterion.join(&self.table, pair, &old, &new);
    }

    /// Gives the new node its variances, and returns the weight of its first child.
    fn join_variances(&mut self, pair @ [a, b]: [usize; 2]) -> f64 {
        let Some(variances) = &mut self.variances else { return 0.5 };
        let old = self.table.columns(variances, pair);
        let between = variances.get(a, b);
        let weight = if between.abs() > self.slack {
            (0.5 - mean_difference(&old) / (2.0 * between)).clamp(0.0, 1.0)
        } else {
            0.5
        };
        let new = blend(&old, weight, [0.0; 2], weight * (1.0 - weight) * between);
        table::set_column(variances, a, &new);
        weight
    }
}

/// The mean of the first column less the second, where both are known.
fn mean_difference([a, b]: &[Vec<f64>; 2]) -> f64 {
    let known = izip!(a, b).map(|(a, b)| a - b).filter(|difference| !difference.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), next| (sum + next, count + 1.0));
    sum / count
}

/// Two columns less their `offsets`: the weighted mean less `overlap`, or the one that is known.
fn blend([a, b]: &[Vec<f64>; 2], weight: f64, offsets: [f64; 2], overlap: f64) -> Vec<f64> {
    let cell = |(a, b): (&f64, &f64)| match (a - offsets[0], b - offsets[1]) {
        (only, missing) | (missing, only) if missing.is_nan() => only,
        (a, b) => weight * a + (1.0 - weight) * b - overlap,
    };
    izip!(a, b).map(cell).collect()
}

fn select<C: Cell>(cells: &Triangle<C>, kept: &[usize]) -> Result<Triangle> {
    Triangle::from_fn(kept.len(), |i, j| cells.get(kept[i], kept[j]))
}
