//! Agglomerative clustering: UPGMA and WPGMA (Sokal and Michener 1958), single and complete
//! linkage. Time is O(n²) for any matrix, which is the only large thing in memory.
//!
//! ```
//! use sneath_infer::linkage::{Linkage, cluster};
//! use sneath_matrix::{Matrix, Taxa};
//!
//! let taxa = Taxa::from_names(["A", "B", "C"])?;
//! let matrix = Matrix::<f64>::from_fn(taxa, |i, j| (2 + i + j) as f64)?;
//! let dendrogram = cluster(matrix, Linkage::Upgma, None)?;
//! assert_eq!(dendrogram.tree().to_string(), "((A:1.5,B:1.5):0.75,C:2.25);");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod chain;
mod dendrogram;
mod neighbours;
mod rule;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::Progress;
use sneath_matrix::{Cell, Farris, Matrix};
use sneath_tree::Tree;

use self::chain::Chain;
pub use self::dendrogram::{Dendrogram, Merge};
pub use self::rule::Linkage;
use crate::Step;
use crate::far::at_every_scale;
use crate::meter::Meter;
use crate::span::Span;

/// Merges the closest two clusters of a complete matrix until one is left.
pub fn cluster<'a, C: Cell>(
    matrix: Matrix<C>,
    linkage: Linkage,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Dendrogram> {
    Span::of_complete(&matrix)?;
    let matrix = matrix.into_parts();
    let merges = Chain::new(matrix.distances, &matrix.taxa, linkage).run(Meter::new(progress));
    Ok(Dendrogram::new(matrix.taxa, merges))
}

/// The unrooted tree of an additive matrix, by clustering its Farris transform from the taxon
/// called `base`, which [`Farris::new`] chooses if there is none.
pub fn additive_tree<'a, C: Cell>(
    matrix: Matrix<C>,
    base: Option<&str>,
    linkage: Linkage,
    progress: impl Into<Option<&'a Progress>>,
) -> Result<Tree> {
    let (span, progress) = (Span::of_complete(&matrix)?, progress.into());
    at_every_scale(matrix, span, |mut matrix, _| {
        let farris = Farris::new(&matrix, base)?;
        farris.apply(&mut matrix);
        Ok(cluster(matrix, linkage, progress)?.additive_tree(&farris))
    })
}

/// As [`cluster`], showing each merge to `watch`, the closest first.
pub fn cluster_stepwise<C: Cell>(
    matrix: Matrix<C>,
    linkage: Linkage,
    mut watch: impl FnMut(Step),
) -> Result<Dendrogram> {
    // The chain finds merges out of order, so they are replayed on a copy.
    let mut distances = matrix.distances.try_clone()?;
    let dendrogram = cluster(matrix, linkage, None)?;
    let taxa = dendrogram.taxa().len();
    let mut members =
        dendrogram.taxa().by_name().into_iter().map(|taxon| (taxon, taxon)).collect_vec();
    let (mut sizes, mut heights) = (vec![1; taxa], vec![0.0; taxa]);
    for (node, &Merge { a, b, distance }) in (taxa..).zip(dendrogram.merges()) {
        let branches = [a, b].map(|slot| (slot, distance / 2.0 - heights[slot]));
        watch(Step::new(&members, |i, j| distances.get(i, j), &branches));
        let rule = linkage.rule(sizes[a], sizes[b]);
        members.retain(|&(_, slot)| slot != b);
        for (member, slot) in &mut members {
            if *slot == a {
                *member = node;
            } else {
                distances.set(
                    a,
                    *slot,
                    rule.apply(distances.get(a, *slot), distances.get(b, *slot)),
                );
            }
        }
        (sizes[a], heights[a]) = (sizes[a] + sizes[b], distance / 2.0);
    }
    Ok(dendrogram)
}
