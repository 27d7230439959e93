//! A topology laid out for a sweep.

use std::ops::Range;

use crate::topology::{Topology, without};

/// A topology in preorder from its last node. A place names both a node and the edge above it.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub places: Vec<Place>,
    tips: Vec<Tip>,
    forks: Vec<Fork>,
}

#[derive(Debug)]
pub(super) struct Place {
    pub node: usize,
    pub taxon: Option<usize>,
    pub parent: usize,
    pub depth: usize,
    /// One past the last place of the subtree.
    end: usize,
    tips_before: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tip {
    pub place: u32,
    pub taxon: u32,
    pub depth: u32,
}

/// An edge, and the two that a walk along it meets next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fork {
    pub edges: [u32; 3],
    /// Whether each of the two leads to a fork of its own.
    pub goes_on: [bool; 2],
}

impl Layout {
    pub const ROOT: usize = 0;

    pub fn new(topology: &Topology) -> Self {
        let mut layout = Self::default();
        let mut pending = vec![(topology.neighbours().len() - 1, Self::ROOT, 0)];
        while let Some((node, parent, depth)) = pending.pop() {
            let (place, taxon) = (layout.places.len(), (node < topology.tips()).then_some(node));
            let tips_before = layout.tips.len();
            layout.places.push(Place { node, taxon, parent, depth, end: place + 1, tips_before });
            if let Some(taxon) = taxon {
                let [place, taxon, depth] = [place, taxon, depth].map(|number| number as u32);
                layout.tips.push(Tip { place, taxon, depth });
            } else {
                let above = layout.places[parent].node;
                let below = topology.around(node).into_iter().filter(|&next| next != above);
                pending.extend(below.rev().map(|child| (child, place, depth + 1)));
            }
        }
        for place in layout.edges().rev() {
            let Place { parent, end, .. } = layout.places[place];
            layout.places[parent].end = layout.places[parent].end.max(end);
        }
        let inner = layout.edges().filter(|&edge| layout.is_inner(edge));
        layout.forks = inner.map(|edge| layout.fork(layout.edges_at(edge))).collect();
        layout
    }

    #[inline]
    pub fn edges(&self) -> Range<usize> {
        1..self.places.len()
    }

    #[inline]
    pub fn is_inner(&self, place: usize) -> bool {
        self.places[place].taxon.is_none()
    }

    /// The edges that meet at an inner node; the one above it, if any, comes first.
    #[inline]
    pub fn edges_at(&self, place: usize) -> [usize; 3] {
        let (first, second) = (place + 1, self.places[place + 1].end);
        match place {
            Self::ROOT => [first, second, self.places[second].end],
            _ => [place, first, second],
        }
    }

    /// The two edges that `edge` meets at its upper end.
    #[inline]
    pub fn edges_beside(&self, edge: usize) -> [usize; 2] {
        without(self.edges_at(self.places[edge].parent), edge)
    }

    /// The end of `edge` that is not `place`.
    pub fn other_end(&self, edge: usize, place: usize) -> usize {
        if edge == place { self.places[edge].parent } else { edge }
    }

    /// By place, how many of the taxa below it are `marked`.
    pub fn count_below(&self, marked: &[bool]) -> Vec<usize> {
        let mut counts = vec![0; self.places.len()];
        for edge in self.edges().rev() {
            let Place { taxon, parent, .. } = self.places[edge];
            counts[edge] +=
                usize::from(taxon.is_some_and(|taxon| marked.get(taxon) == Some(&true)));
            counts[parent] += counts[edge];
        }
        counts
    }

    /// The tips below an edge.
    #[inline]
    pub fn tips(&self, edge: usize) -> &[Tip] {
        let Place { tips_before, end, .. } = self.places[edge];
        &self.tips[tips_before..][..(end - edge) / 2 + 1]
    }

    /// The forks that a walk down from `edge` meets, depth first.
    #[inline]
    pub fn forks(&self, edge: usize) -> &[Fork] {
        let Place { tips_before, end, .. } = self.places[edge];
        &self.forks[edge - 1 - tips_before..][..(end - edge) / 2]
    }

    /// As [`forks`](Self::forks), for a walk that starts up `edge` and does not pass the edge `top`.
    pub fn forks_above(&self, mut edge: usize, top: usize, forks: &mut Vec<Fork>) {
        forks.clear();
        while edge != top {
            let (parent, [up, down]) = (self.places[edge].parent, self.edges_beside(edge));
            forks.push(self.fork([edge, down, up]));
            for down in [down, up].into_iter().filter(|&next| next != parent) {
                forks.extend_from_slice(self.forks(down));
            }
            edge = parent;
        }
    }

    fn fork(&self, edges @ [_, a, b]: [usize; 3]) -> Fork {
        Fork { edges: edges.map(|edge| edge as u32), goes_on: [a, b].map(|e| self.is_inner(e)) }
    }

    /// How many places are below an edge.
    #[inline]
    pub fn size(&self, edge: usize) -> usize {
        self.places[edge].end - edge
    }

    /// The lowest place that is at or above both `first` and the `later` one.
    pub fn common_top(&self, mut first: usize, later: usize) -> usize {
        while self.places[first].end <= later {
            first = self.places[first].parent;
        }
        first
    }
}
