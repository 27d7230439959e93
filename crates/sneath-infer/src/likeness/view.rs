//! A matrix as the three-point test sees it: plain, or through the Farris transform.

use sneath_matrix::{Cell, Farris, Matrix, Triangle};

use super::hierarchy::Link;

/// Distances with a term added for each of the two taxa, on the diagonal too.
///
/// From a base, a triple has the excess of the quartet that it makes with the base. A triple that
/// holds the base, or a taxon twice, has that of a triangle.
#[derive(Debug)]
pub(super) struct View<'a, C> {
    pub distances: &'a Triangle<C>,
    pub base: Option<usize>,
    pub stretch: Vec<f64>,
}

impl<'a, C: Cell> View<'a, C> {
    pub fn plain(matrix: &'a Matrix<C>) -> Self {
        Self { distances: &matrix.distances, base: None, stretch: vec![0.0; matrix.taxa.len()] }
    }

    pub fn from_base(matrix: &'a Matrix<C>, base: usize) -> Self {
        let farris = Farris::from_taxon(matrix, base);
        let stretch = (0..matrix.taxa.len()).map(|taxon| farris.stretch(taxon)).collect();
        Self { distances: &matrix.distances, base: Some(base), stretch }
    }

    pub fn size(&self) -> usize {
        self.stretch.len()
    }

    #[inline]
    pub fn get(&self, i: usize, j: usize) -> f64 {
        self.distances.get(i, j) + (self.stretch[i] + self.stretch[j])
    }

    /// The links of the single-linkage hierarchy, by SLINK (Sibson 1973), which reads row by row.
    pub fn single_linkage(&self) -> Vec<Link> {
        let mut links: Vec<Link> = Vec::with_capacity(self.size());
        let mut reach = Vec::new();
        for new in 0..self.size() {
            reach.clear();
            reach.extend((0..new).map(|old| self.get(new, old)));
            reach.push(f64::INFINITY);
            for (old, link) in links.iter_mut().enumerate() {
                let next = link.ends[1];
                reach[next] = reach[next].min(link.height.max(reach[old]));
                if link.height >= reach[old] {
                    *link = Link { ends: [old, new], height: reach[old] };
                }
            }
            links.push(Link { ends: [new; 2], height: f64::INFINITY });
            for old in 0..new {
                if links[old].height >= links[links[old].ends[1]].height {
                    links[old].ends[1] = new;
                }
            }
        }
        links
    }
}
