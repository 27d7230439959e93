//! The lines of a tree as character cells, swept row by row so that no grid is ever held.

use sneath_tree::{NodeId, Tree};

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
pub const UP: u8 = 4;
pub const DOWN: u8 = 8;

/// The rows of a picture, from the top.
pub struct Sweep<'a> {
    tree: &'a Tree,
    rows: Vec<u32>,
    columns: &'a [usize],
    /// The nodes not yet drawn, the topmost last and, within a row, the rightmost first.
    pending: Vec<u32>,
    /// How many vertical lines run down from the last row in each column.
    descending: Vec<u32>,
    cells: Vec<u8>,
    row: u32,
}

impl<'a> Sweep<'a> {
    pub fn new(tree: &'a Tree, rows: Vec<u32>, columns: &'a [usize]) -> Self {
        let mut pending: Vec<u32> = (0..rows.len() as u32).rev().collect();
        pending.sort_by_key(|&node| std::cmp::Reverse(rows[node as usize]));
        let width = columns.iter().max().map_or(0, |last| last + 2);
        let (descending, cells) = (vec![0; width], vec![0; width]);
        Self { tree, rows, columns, pending, descending, cells, row: 0 }
    }

    /// The directions in which lines leave each cell of the next row, and its rightmost node.
    pub fn next_row(&mut self) -> Option<(&[u8], NodeId)> {
        self.pending.last()?;
        for (cell, &lines) in self.cells.iter_mut().zip(&self.descending) {
            *cell = if lines > 0 { UP } else { 0 };
        }
        let mut rightmost = Tree::ROOT;
        while let Some(node) = self.pending.pop_if(|node| self.rows[*node as usize] == self.row) {
            rightmost = node as usize;
            self.draw_branch(rightmost);
        }
        for (cell, &lines) in self.cells.iter_mut().zip(&self.descending) {
            *cell |= if lines > 0 { DOWN } else { 0 };
        }
        self.row += 1;
        let used = self.cells.iter().rposition(|&cell| cell != 0).map_or(0, |last| last + 1);
        Some((&self.cells[..used], rightmost))
    }

    fn draw_branch(&mut self, node: NodeId) {
        let tree = self.tree;
        let from = self.columns[tree.parent(node).unwrap_or(node)];
        // Every tip sticks out by a cell, so that one on a branch of no length can be seen.
        let to = self.columns[node] + usize::from(tree.is_tip(node));
        self.cells[from..to].iter_mut().for_each(|cell| *cell |= RIGHT);
        self.cells[from + 1..=to].iter_mut().for_each(|cell| *cell |= LEFT);
        if let Some(parent) = tree.parent(node) {
            self.descending[from] += u32::from(node == parent + 1);
            self.descending[from] -= u32::from(tree.subtree(node).end == tree.subtree(parent).end);
        }
    }
}
