//! Complete linkage from close pairs. No cluster reaches beyond a group that such pairs connect,
//! so each group is clustered alone, and the largest is the only matrix that counts.

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_matrix::pairs::DisjointSets;
use sneath_matrix::{Matrix, Taxa};

use super::Linker;
use crate::linkage::{Linkage, cluster};

/// Two computations of one distance may differ by this fraction of it.
const NOISE: f64 = 1e-10;

/// Links the clusters of complete linkage, taking the pairs that are not in `close` to be far.
pub(super) fn link_completely(
    taxa: &Taxa,
    mut close: Vec<([u32; 2], f64)>,
    linker: &mut Linker,
) -> Result<()> {
    let mut groups = DisjointSets::default();
    close.iter().for_each(|&([a, b], _)| _ = groups.unite(a as usize, b as usize));
    let roots = (0..taxa.len()).map(|taxon| groups.root(taxon)).collect_vec();
    let root = |&([a, _], _): &([u32; 2], f64)| roots[a as usize];
    close.sort_unstable_by_key(root);
    let members = (0..taxa.len()).into_group_map_by(|&taxon| roots[taxon]);
    let (far, mut places) = (2.0 * linker.reach().max(1.0), vec![0; taxa.len()]);
    for pairs in close.chunk_by(|one, next| root(one) == root(next)) {
        let members = &members[&root(&pairs[0])];
        members.iter().enumerate().for_each(|(place, &taxon)| places[taxon] = place);
        let names = Taxa::from_names(members.iter().map(|&taxon| &taxa[taxon]))?;
        let mut matrix = Matrix::<f64>::from_fn(names, |_, _| far)?;
        for &(ends, distance) in pairs {
            let [a, b] = ends.map(|taxon| places[taxon as usize]);
            let earlier = matrix.distances.get(a, b);
            if earlier != far && (earlier - distance).abs() > NOISE * distance {
                let (a, b) = (&matrix.taxa[a], &matrix.taxa[b]);
                let message = format!("'{a}' and '{b}' are both {earlier} and {distance} apart");
                return Err(Error::new(message));
            }
            matrix.set(a, b, distance.min(earlier));
        }
        linker.link_merges(&cluster(matrix, Linkage::Complete, None)?, |place| members[place]);
    }
    Ok(())
}
