//! The distances between the nodes that are left, and where they are missing.

use sneath_matrix::{Cell, Triangle};

/// A new node takes its first child's slot, and the other falls vacant.
#[derive(Debug)]
pub(super) struct Table {
    pub distances: Triangle,
    /// For each node, the nodes that it has no distance to, in order.
    pub holes: Vec<Vec<u32>>,
    occupied: Vec<bool>,
    nodes: usize,
}

impl Table {
    pub fn new(distances: Triangle) -> Self {
        let nodes = distances.size();
        let mut holes = vec![Vec::new(); nodes];
        for i in 0..nodes {
            for (j, _) in distances.row(i).iter().enumerate().filter(|(_, cell)| cell.is_nan()) {
                holes[i].push(j as u32);
                holes[j].push(i as u32);
            }
        }
        Self { distances, holes, occupied: vec![true; nodes], nodes }
    }

    pub fn slots(&self) -> usize {
        self.occupied.len()
    }

    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub fn occupied(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.slots()).filter(|&slot| self.occupied[slot])
    }

    pub fn has_holes(&self) -> bool {
        self.holes.iter().any(|holes| !holes.is_empty())
    }

    /// How many distances a node has.
    pub fn known(&self, slot: usize) -> usize {
        self.nodes - 1 - self.holes[slot].len()
    }

    /// The cells between `slot` and every slot. Vacant ones are NaN, as holes are, and so is its own.
    pub fn column(&self, cells: &Triangle, slot: usize) -> Vec<f64> {
        let below = (slot + 1..self.slots()).map(|other| cells.row(other)[slot]);
        let mut column = [cells.row(slot), &[f64::NAN]].concat();
        column.extend(below);
        for (cell, &occupied) in column.iter_mut().zip(&self.occupied) {
            *cell = if occupied { *cell } else { f64::NAN };
        }
        column
    }

    /// The columns of a pair, without the cell between the two.
    pub fn columns(&self, cells: &Triangle, [a, b]: [usize; 2]) -> [Vec<f64>; 2] {
        [(a, b), (b, a)].map(|(own, other)| {
            let mut column = self.column(cells, own);
            column[other] = f64::NAN;
            column
        })
    }

    /// Replaces a pair by a node whose column is `new`.
    pub fn join(&mut self, pair @ [a, b]: [usize; 2], new: &[f64]) {
        set_column(&mut self.distances, a, new);
        (self.occupied[b], self.nodes) = (false, self.nodes - 1);
        let [mut of_a, of_b] = pair.map(|slot| std::mem::take(&mut self.holes[slot]));
        for other in of_a.iter().chain(&of_b).map(|&other| other as usize) {
            let is_filled = |slot| slot == b || (slot == a && !new[other].is_nan());
            self.holes[other].retain(|&slot| !is_filled(slot as usize));
        }
        of_a.retain(|&other| new[other as usize].is_nan());
        self.holes[a] = of_a;
    }
}

pub(super) fn set_column<C: Cell>(cells: &mut Triangle<C>, slot: usize, column: &[f64]) {
    for (other, &value) in column.iter().enumerate().filter(|&(other, _)| other != slot) {
        cells.set(slot, other, value);
    }
}
