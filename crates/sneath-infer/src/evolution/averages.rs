//! Balanced average distances from subtrees to taxa, and the lengths that follow from them.

use std::borrow::Borrow;

use fearless_simd::dispatch;
use itertools::{Itertools, izip};
use sneath_error::{Error, Result};
use sneath_machine::memory::Buffer;
use sneath_machine::{parallel, simd};
use sneath_matrix::{Cell, Triangle};

use super::layout::Layout;
use crate::Unfit;
use crate::slots::LANES;
use crate::topology::without;

/// A thread that averages rows takes at least so many cells, and so many of each row.
const CELLS_PER_THREAD: usize = 1 << 17;
const COLUMNS_PER_THREAD: usize = 512;

/// For each edge and taxon, the average from the taxon to the side of the edge that it is not on.
///
/// An edge has the row of the node below it, and a tip's row is its distances. A move changes the
/// rows above it and the cells of each row's own taxa, which is far less than the table. Columns are
/// in the order of the start tree, so that those of a subtree lie mostly side by side.
#[derive(Debug)]
pub(super) struct Averages<C> {
    /// The length of a row: the taxa, filled up to whole vectors.
    width: usize,
    /// By taxon.
    columns: Vec<u32>,
    of_tips: Buffer<C>,
    of_inner: Buffer<f64>,
    /// By node, the children that its row was made from.
    made_from: Vec<[usize; 2]>,
    /// By column, the place of its tip.
    pub places: Vec<u32>,
    /// By place, the average between the two sides of the edge.
    pub across: Vec<f64>,
}

/// The row of a tip or of an inner node.
#[derive(Clone, Copy)]
enum Cells<'a, C> {
    Given(&'a [C]),
    Averaged(&'a [f64]),
}

impl<C: Cell> Averages<C> {
    /// If `distances` is owned, it is freed before the table is full.
    pub fn new(distances: impl Borrow<Triangle<C>>, layout: &Layout) -> Result<Self> {
        let order = layout.tips(Layout::ROOT).iter().map(|tip| tip.taxon as usize).collect_vec();
        let (taxa, width) = (order.len(), order.len().next_multiple_of(LANES));
        let refused = || Error::new("the system refuses the memory").because(Unfit::TablesTooBig);
        let mut of_tips = Buffer::zeros(taxa * width).ok_or_else(refused)?;
        fill_square(distances.borrow(), &order, &mut of_tips);
        drop(distances);
        let mut columns = vec![0; taxa];
        (0..).zip(order).for_each(|(column, taxon)| columns[taxon] = column);
        let mut averages = Self {
            width,
            columns,
            of_tips,
            of_inner: Buffer::zeros((taxa - 2) * width).ok_or_else(refused)?,
            made_from: vec![[usize::MAX; 2]; layout.places.len()],
            places: vec![Layout::ROOT as u32; width],
            across: vec![0.0; layout.places.len()],
        };
        averages.update(layout);
        Ok(averages)
    }

    /// Brings the table in line with a rearranged tree.
    pub fn update(&mut self, layout: &Layout) {
        for tip in layout.tips(Layout::ROOT) {
            self.places[self.columns[tip.taxon as usize] as usize] = tip.place;
        }
        let stale = self.stale_rows(layout);
        self.average_children(&stale);
        self.average_upper_sides(layout);
    }

    /// The row of `node`. It is copied to `spare` if it is held in fewer digits.
    pub fn row<'s>(&'s self, node: usize, spare: &'s mut Vec<f64>) -> &'s [f64] {
        self.cells(node).widened(spare)
    }

    /// The cell of the row of `node` for a taxon.
    #[inline(always)]
    pub fn by_taxon(&self, node: usize) -> impl Fn(u32) -> f64 {
        let cells = self.cells(node);
        move |taxon| cells.get(self.columns[taxon as usize] as usize)
    }

    /// The average between the two subtrees that meet `edge` at the inner node `place`.
    #[inline]
    pub fn between(&self, layout: &Layout, place: usize, edge: usize) -> f64 {
        let [a, b] = without(layout.edges_at(place), edge);
        self.across[a] + self.across[b] - self.across[edge]
    }

    /// The balanced length of an edge. Together they make Pauplin's length of the tree.
    #[inline]
    pub fn length(&self, layout: &Layout, edge: usize) -> f64 {
        let below = if layout.is_inner(edge) { self.between(layout, edge, edge) } else { 0.0 };
        self.across[edge] - 0.5 * (below + self.between(layout, layout.places[edge].parent, edge))
    }

    #[inline(always)]
    fn cells(&self, node: usize) -> Cells<'_, C> {
        match node.checked_sub(self.columns.len()) {
            None => Cells::Given(&self.of_tips[node * self.width..][..self.width]),
            Some(inner) => Cells::Averaged(&self.of_inner[inner * self.width..][..self.width]),
        }
    }

    /// The inner nodes whose subtrees have changed, each after its children.
    fn stale_rows(&mut self, layout: &Layout) -> Vec<usize> {
        let (mut is_stale, mut stale) = (vec![false; layout.places.len()], Vec::new());
        for edge in layout.edges().rev().filter(|&edge| layout.is_inner(edge)) {
            let [node, a, b] = layout.edges_at(edge).map(|place| layout.places[place].node);
            let old = std::mem::replace(&mut self.made_from[node], [a, b]);
            is_stale[node] = is_stale[a] || is_stale[b] || !old.contains(&a) || !old.contains(&b);
            stale.extend(is_stale[node].then_some(node));
        }
        stale
    }

    /// Sets the cells of the taxa above each of `nodes`, and spoils the others. Columns do not
    /// depend on one another, so each thread takes a band of them.
    fn average_children(&mut self, nodes: &[usize]) {
        let Self { width, ref of_tips, ref made_from, .. } = *self;
        let useful = (nodes.len() * width / CELLS_PER_THREAD).min(width / COLUMNS_PER_THREAD);
        let count = if useful > 1 { useful.min(parallel::threads()) } else { 1 };
        let (taxa, each) = (self.columns.len(), width.div_ceil(count).next_multiple_of(LANES));
        let mut bands = (0..width).step_by(each).map(|first| (first, Vec::new())).collect_vec();
        for row in self.of_inner.chunks_mut(width) {
            izip!(&mut bands, row.chunks_mut(each)).for_each(|(band, part)| band.1.push(part));
        }
        parallel::for_each(bands.into_iter(), nodes.len() * each, |(first, mut rows)| {
            let mut spares = [Vec::new(), Vec::new()];
            for &node in nodes {
                let own = std::mem::take(&mut rows[node - taxa]);
                let [a, b] = made_from[node].map(|child| match child.checked_sub(taxa) {
                    None => Cells::Given(&of_tips[child * width + first..][..own.len()]),
                    Some(inner) => Cells::Averaged(rows[inner]),
                });
                let [spare_a, spare_b] = &mut spares;
                let cells = izip!(&mut *own, a.widened(spare_a), b.widened(spare_b));
                dispatch!(simd::level(), _ => cells.for_each(|(own, a, b)| *own = 0.5 * (a + b)));
                rows[node - taxa] = own;
            }
        });
    }

    /// Sets the cells of the taxa below each edge from those of the edge above it, and `across`.
    fn average_upper_sides(&mut self, layout: &Layout) {
        let mut averages = Vec::new();
        for edge in layout.edges() {
            let (place, tips) = (&layout.places[edge], layout.tips(edge));
            let [a, b] =
                layout.edges_beside(edge).map(|edge| self.by_taxon(layout.places[edge].node));
            averages.clear();
            averages.extend(tips.iter().map(move |tip| 0.5 * (a(tip.taxon) + b(tip.taxon))));
            let weights = tips.iter().map(|tip| halved(tip.depth as usize - place.depth));
            self.across[edge] = izip!(&averages, weights).map(|(average, w)| average * w).sum();
            if let Some(inner) = place.node.checked_sub(self.columns.len()) {
                let row = &mut self.of_inner[inner * self.width..][..self.width];
                for (tip, &average) in izip!(tips, &averages) {
                    row[self.columns[tip.taxon as usize] as usize] = average;
                }
            }
        }
    }
}

impl<'a, C: Cell> Cells<'a, C> {
    #[inline(always)]
    fn get(self, column: usize) -> f64 {
        match self {
            Self::Given(cells) => cells[column].into(),
            Self::Averaged(cells) => cells[column],
        }
    }

    #[inline(always)]
    fn widened(self, spare: &'a mut Vec<f64>) -> &'a [f64] {
        match self {
            Self::Averaged(cells) => cells,
            Self::Given(cells) if size_of::<C>() == size_of::<f64>() => bytemuck::cast_slice(cells),
            Self::Given(cells) => {
                spare.clear();
                spare.extend(cells.iter().map(|&cell| cell.into()));
                spare
            }
        }
    }
}

/// Writes each taxon's distances to the taxa of `order` into its row of `square`.
fn fill_square<C: Cell>(distances: &Triangle<C>, order: &[usize], square: &mut [C]) {
    const HEIGHT: usize = 32;
    let (taxa, width) = (order.len(), square.len() / order.len());
    let fill = |copy: &mut Vec<f64>, (rows, first): (&mut [C], usize)| {
        distances.copy_rows(first..taxa.min(first + HEIGHT), taxa, copy);
        for (row, copy) in rows.chunks_mut(width).zip(copy.chunks(taxa)) {
            izip!(row, order).for_each(|(cell, &taxon)| *cell = C::nearest(copy[taxon]));
        }
    };
    let bands = square.chunks_mut(HEIGHT * width).zip((0..taxa).step_by(HEIGHT));
    parallel::for_each_with(bands, HEIGHT * taxa, Vec::new, fill);
}

/// 2 to the power of minus `times`, or a weight as negligible that keeps clear of subnormals.
#[inline]
fn halved(times: usize) -> f64 {
    f64::from_bits((1023 - times.min(200) as u64) << 52)
}
