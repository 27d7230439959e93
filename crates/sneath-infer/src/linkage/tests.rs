use itertools::Itertools;
use sneath_matrix::{Cell, Farris, Matrix};

use super::{Dendrogram, Linkage, Merge, cluster};
use crate::testing::{Shape, assert_close, matrix, paths, shuffled, tree_distances, with_threads};

fn dendrogram<C: Cell>(matrix: Matrix<C>, linkage: Linkage) -> Dendrogram {
    cluster(matrix, linkage, None).unwrap()
}

#[test]
fn every_merge_is_of_a_closest_pair() {
    let sizes = (1..30).chain([300]);
    for ((size, shape), linkage) in
        sizes.cartesian_product(Shape::ALL).cartesian_product(Linkage::ALL)
    {
        let mut d = shape.square(size, size as u64);
        let found = dendrogram::<f64>(matrix(&d), linkage);
        let (mut active, mut sizes) = ((0..size).collect_vec(), vec![1.0; size]);
        for &Merge { a, b, distance } in found.merges() {
            let pairs = active.iter().tuple_combinations();
            let least = pairs.map(|(&i, &j)| d[i][j]).fold(f64::INFINITY, f64::min);
            assert!(active.contains(&a) && active.contains(&b) && a < b);
            assert_close(
                &vec![vec![distance, d[a][b]]],
                &vec![vec![least; 2]],
                (size, shape, linkage),
            );
            active.retain(|&k| k != b);
            for &k in active.iter().filter(|&&k| k != a) {
                d[a][k] = match linkage {
                    Linkage::Upgma => {
                        (sizes[a] * d[a][k] + sizes[b] * d[b][k]) / (sizes[a] + sizes[b])
                    }
                    Linkage::Wpgma => (d[a][k] + d[b][k]) / 2.0,
                    Linkage::Single => d[a][k].min(d[b][k]),
                    Linkage::Complete => d[a][k].max(d[b][k]),
                };
                d[k][a] = d[a][k];
            }
            sizes[a] += sizes[b];
        }
        assert_eq!(active.len(), 1);
    }
}

#[test]
fn heights_equal_kodamas_on_a_large_matrix() {
    use kodama::Method::{Average, Complete, Single, Weighted};
    let square = Shape::Metric.square(1700, 6);
    for (linkage, method) in Linkage::ALL.into_iter().zip([Average, Weighted, Single, Complete]) {
        let mut condensed =
            (0..square.len()).tuple_combinations().map(|(i, j)| square[i][j]).collect_vec();
        let expected = kodama::linkage(&mut condensed, square.len(), method);
        let expected = expected.steps().iter().map(|step| step.dissimilarity).collect();
        let found = dendrogram::<f64>(matrix(&square), linkage);
        let found = found.merges().iter().map(|merge| merge.distance).collect();
        assert_close(&vec![found], &vec![expected], linkage);
    }
}

#[test]
fn recovers_the_tree_of_an_ultrametric_matrix() {
    for (size, linkage) in (1..30).chain([600]).cartesian_product(Linkage::ALL) {
        let square = tree_distances(size, size as u64, true);
        let found = dendrogram::<f64>(shuffled(&square, 1), linkage).tree();
        assert_close(&paths(&found), &square, (size, linkage));
    }
}

#[test]
fn the_farris_transform_recovers_an_additive_tree_from_any_base() {
    for size in 1..20 {
        let square = tree_distances(size, size as u64, false);
        for base in 0..size {
            let mut matrix = shuffled::<f64>(&square, 2);
            let farris = Farris::from_taxon(&matrix, base);
            farris.apply(&mut matrix);
            let found = dendrogram(matrix, Linkage::Upgma).additive_tree(&farris);
            assert_close(&paths(&found), &square, (size, base));
        }
    }
}

#[test]
fn neither_row_order_nor_threads_change_a_byte() {
    fn check<C: Cell>(shape: Shape, linkage: Linkage) {
        let square = shape.square(2400, 3);
        let [one, three] = [1, 3].map(|threads| {
            let matrix = shuffled::<C>(&square, threads as u64);
            with_threads(threads, || dendrogram(matrix, linkage).tree().to_string())
        });
        assert!(one == three, "{shape:?} {linkage:?}");
    }
    for (shape, linkage) in Shape::ALL.into_iter().zip(Linkage::ALL.into_iter().cycle()) {
        check::<f64>(shape, linkage);
    }
    check::<f32>(Shape::Counts, Linkage::Upgma);
}
