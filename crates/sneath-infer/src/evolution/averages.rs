//! Balanced average distances from subtrees to taxa, and the lengths that follow from them.

use itertools::izip;
use sneath_error::Result;
use sneath_machine::parallel;
use sneath_matrix::{Cell, Triangle};

use super::layout::{Layout, Place};
use crate::topology::without;

/// For each edge and taxon, the average from the taxon to the side of the edge that it is not on.
///
/// Only inner edges need a row, since a tip's is in the matrix. A move changes the rows above it
/// and the cells of each row's own taxa, which is far less than the table.
#[derive(Debug)]
pub(super) struct Averages<'a, C> {
    distances: &'a Triangle<C>,
    /// The matrix's columns as rows, the last first: reading down one is ten times slower.
    columns: Triangle<C>,
    /// By node, as are the children that each row was made from.
    rows: Vec<Vec<f64>>,
    made_from: Vec<[usize; 2]>,
    /// The average between the two sides of each edge.
    pub across: Vec<f64>,
}

impl<'a, C: Cell> Averages<'a, C> {
    pub fn new(distances: &'a Triangle<C>, layout: &Layout) -> Result<Self> {
        let nodes = layout.places.len();
        let mut averages = Self {
            distances,
            columns: transposed(distances)?,
            rows: vec![Vec::new(); nodes],
            made_from: vec![[0; 2]; nodes],
            across: vec![0.0; nodes],
        };
        averages.update(layout);
        Ok(averages)
    }

    /// Brings the table in line with a rearranged tree.
    pub fn update(&mut self, layout: &Layout) {
        for wave in self.stale_rows(layout) {
            let mut rows = Vec::new();
            for &edge in &wave {
                rows.push((edge, std::mem::take(&mut self.rows[layout.places[edge].node])));
            }
            let fill = |spare: &mut _, (edge, row): &mut (_, _)| {
                self.average_children(layout, *edge, row, spare);
            };
            parallel::for_each_with(rows.iter_mut(), self.distances.size(), Default::default, fill);
            for (edge, row) in rows {
                self.rows[layout.places[edge].node] = row;
            }
        }
        layout.edges().for_each(|edge| self.average_upper_side(layout, edge));
    }

    /// The row of the edge above `place`. A tip's is copied to `spare`.
    pub fn row<'s>(&'s self, place: &Place, spare: &'s mut Vec<f64>) -> &'s [f64] {
        if place.taxon.is_some() { self.copy_row(place, spare) } else { &self.rows[place.node] }
    }

    pub fn copy_row<'s>(&self, place: &Place, copy: &'s mut Vec<f64>) -> &'s [f64] {
        copy.clear();
        match place.taxon {
            None => copy.extend_from_slice(&self.rows[place.node]),
            Some(taxon) => {
                copy.extend(self.distances.row(taxon).iter().map(|&cell| cell.into()));
                copy.push(0.0);
                copy.extend(self.column(taxon).iter().map(|&cell| cell.into()));
            }
        }
        copy
    }

    /// The average between the two subtrees that meet `edge` at the inner node `place`.
    pub fn between(&self, layout: &Layout, place: usize, edge: usize) -> f64 {
        let [a, b] = without(layout.edges_at(place), edge);
        self.across[a] + self.across[b] - self.across[edge]
    }

    /// The balanced length of an edge. Together they make Pauplin's length of the tree.
    pub fn length(&self, layout: &Layout, edge: usize) -> f64 {
        let ends = [edge, layout.places[edge].parent].into_iter();
        let inner = ends.filter(|&end| layout.is_inner(end));
        self.across[edge] - 0.5 * inner.map(|end| self.between(layout, end, edge)).sum::<f64>()
    }

    /// The distances from `taxon` to those after it.
    fn column(&self, taxon: usize) -> &[C] {
        self.columns.row(self.columns.size() - 1 - taxon)
    }

    /// The edges whose subtrees have changed, in waves that depend only on earlier waves.
    fn stale_rows(&mut self, layout: &Layout) -> Vec<Vec<usize>> {
        let mut wave = vec![0; layout.places.len()];
        let mut waves: Vec<Vec<usize>> = Vec::new();
        for edge in layout.edges().rev().filter(|&edge| layout.is_inner(edge)) {
            let [_, a, b] = layout.edges_at(edge);
            let children = [a, b].map(|child| layout.places[child].node);
            let old = std::mem::replace(&mut self.made_from[layout.places[edge].node], children);
            let after = wave[a].max(wave[b]);
            if after > 0 || !children.iter().all(|child| old.contains(child)) {
                wave[edge] = after + 1;
                waves.resize_with(waves.len().max(after + 1), Vec::new);
                waves[after].push(edge);
            }
        }
        waves
    }

    /// Sets the cells of the taxa above `edge`, and spoils the others.
    fn average_children(
        &self,
        layout: &Layout,
        edge: usize,
        row: &mut Vec<f64>,
        [spare_a, spare_b]: &mut [Vec<f64>; 2],
    ) {
        let [_, a, b] = layout.edges_at(edge);
        let (a, b) = (self.row(&layout.places[a], spare_a), self.row(&layout.places[b], spare_b));
        row.clear();
        row.extend(a.iter().zip(b).map(|(a, b)| 0.5 * (a + b)));
    }

    /// Sets the cells of the taxa below `edge`, given those of the edge above it, and `across`.
    fn average_upper_side(&mut self, layout: &Layout, edge: usize) {
        let place = &layout.places[edge];
        let mut row = std::mem::take(&mut self.rows[place.node]);
        let beside = layout.edges_beside(edge).map(|edge| &layout.places[edge]);
        let mut across = 0.0;
        for tip in layout.tips(edge) {
            let taxon = tip.taxon as usize;
            let [a, b] = beside.map(|place| match place.taxon {
                Some(other) if other < taxon => self.column(other)[taxon - other - 1].into(),
                Some(other) => self.distances.row(other)[taxon].into(),
                None => self.rows[place.node][taxon],
            });
            let average = 0.5 * (a + b);
            across += average * halved(tip.depth as usize - place.depth);
            if let Some(cell) = row.get_mut(taxon) {
                *cell = average;
            }
        }
        self.across[edge] = across;
        self.rows[place.node] = row;
    }
}

/// Row `size − 1 − j` of the result is column `j`.
fn transposed<C: Cell>(distances: &Triangle<C>) -> Result<Triangle<C>> {
    const STRIP: usize = 16;
    let size = distances.size();
    let mut transposed = Triangle::zeros(size)?;
    let mut columns: Vec<&mut [C]> = transposed.rows_mut().collect();
    columns.reverse();
    let fill = |(strip, columns): (usize, &mut [&mut [C]])| {
        let first = strip * STRIP;
        for i in first + 1..size {
            for (j, column, &cell) in izip!(first.., &mut *columns, &distances.row(i)[first..]) {
                column[i - j - 1] = cell;
            }
        }
    };
    parallel::for_each(columns.chunks_mut(STRIP).enumerate(), STRIP * size / 2, fill);
    Ok(transposed)
}

/// 2 to the power of minus `times`, or a weight as negligible that keeps clear of subnormals.
#[inline]
fn halved(times: usize) -> f64 {
    f64::from_bits((1023 - times.min(200) as u64) << 52)
}
