use itertools::Itertools;
use sneath_matrix::{Cell, Matrix};
use sneath_tree::{Builder, Tree};

use super::{Method, join};
use crate::Topology;
use crate::evolution::{Limits, rearrange};
use crate::testing::{
    Shape, Square, assert_close, matrix, paths, shuffled, tree_distances, with_threads,
};

const METHODS: [Method; 2] = [Method::Nj, Method::Bionj];

fn tree<C: Cell>(matrix: Matrix<C>, method: Method) -> Tree {
    join(matrix, method, None).unwrap()
}

/// The textbook algorithm: fresh sums, a full search, and a matrix of variances.
fn naive(square: &Square, method: Method) -> Tree {
    let (mut d, mut v) = (square.clone(), square.clone());
    let mut builder = Builder::default();
    let mut nodes = matrix::<f64>(square).taxa.iter().map(|name| builder.node(name)).collect_vec();
    let mut active = (0..d.len()).collect_vec();
    while active.len() > 3 {
        let others = (active.len() - 2) as f64;
        let mut r = vec![0.0; d.len()];
        active.iter().for_each(|&i| r[i] = active.iter().map(|&k| d[i][k]).sum::<f64>() / others);
        let q = |i: usize, j: usize| d[i][j] - r[i] - r[j];
        let partners = |at: usize| active[at + 1..].iter().copied();
        let of_row = |at| partners(at).map(|j| q(active[at], j)).fold(f64::INFINITY, f64::min);
        let rows = (0..active.len()).map(of_row).collect_vec();
        let tied = rows.iter().copied().fold(f64::INFINITY, f64::min) + 1e-12;
        let at = rows.iter().position(|&least| least <= tied).unwrap();
        let (a, b) = (active[at], partners(at).find(|&j| q(active[at], j) <= tied).unwrap());
        let to_a = (d[a][b] + r[a] - r[b]) / 2.0;
        let to_b = d[a][b] - to_a;
        active.retain(|&k| k != b);
        let rest = active.iter().copied().filter(|&k| k != a);
        let weight = if method == Method::Nj || v[a][b].abs() < 1e-12 {
            0.5
        } else {
            let excess: f64 = rest.clone().map(|k| v[b][k] - v[a][k]).sum();
            (0.5 + excess / (2.0 * others * v[a][b])).clamp(0.0, 1.0)
        };
        for k in rest {
            d[a][k] = weight * (d[a][k] - to_a) + (1.0 - weight) * (d[b][k] - to_b);
            v[a][k] = weight * v[a][k] + (1.0 - weight) * (v[b][k] - weight * v[a][b]);
            (d[k][a], v[k][a]) = (d[a][k], v[a][k]);
        }
        let parent = builder.node("");
        builder.attach(parent, nodes[a], Some(to_a));
        builder.attach(parent, nodes[b], Some(to_b));
        nodes[a] = parent;
    }
    let root = builder.node("");
    for (own, one, other) in active.into_iter().circular_tuple_windows() {
        builder.attach(root, nodes[own], Some((d[own][one] + d[own][other] - d[one][other]) / 2.0));
    }
    builder.finish(root)
}

/// The tree without its lengths.
fn topology(mut tree: Tree) -> String {
    tree.nodes().for_each(|node| tree.set_length(node, None));
    tree.to_string()
}

#[test]
fn equals_the_textbook_algorithm_ties_included() {
    let sizes = (3..40).chain([64, 65, 290]);
    for ((size, shape), method) in sizes.cartesian_product(Shape::ALL).cartesian_product(METHODS) {
        let square = shape.square(size, size as u64);
        let (found, expected) = (tree::<f64>(shuffled(&square, 1), method), naive(&square, method));
        assert_close(&paths(&found), &paths(&expected), (size, shape, method));
        assert_eq!(topology(found), topology(expected), "{size} {shape:?} {method:?}");
    }
}

/// From six blocks on, threads share each step.
#[test]
fn equals_the_textbook_algorithm_across_blocks_and_threads() {
    for (shape, size) in [(Shape::Noise, 600), (Shape::Twins, 600), (Shape::Metric, 1400)] {
        let square = shape.square(size, 9);
        let found = with_threads(2, || tree::<f64>(shuffled(&square, 1), Method::Nj));
        assert!(topology(found) == topology(naive(&square, Method::Nj)), "{shape:?}");
    }
}

#[test]
fn the_nameless_topology_is_that_of_the_tree() {
    for (size, shape) in (3..30).cartesian_product(Shape::ALL) {
        let matrix = matrix::<f64>(&shape.square(size, 1));
        let found = super::topology(matrix.distances.try_clone().unwrap()).unwrap();
        let found = Topology::new(found.neighbours().to_vec()).unwrap();
        let lengths = |start| {
            let limits = Limits { sweeps: Some(0), ..Limits::default() };
            rearrange(&matrix.distances, start, limits).unwrap().lengths[..size].to_vec()
        };
        let named = tree(matrix.try_clone().unwrap(), Method::Nj);
        assert_eq!(lengths(found), lengths(Topology::of_tree(&named, &matrix.taxa).unwrap()));
    }
}

#[test]
fn recovers_the_tree_of_an_additive_matrix() {
    for (size, method) in (1..30).chain([700]).cartesian_product(METHODS) {
        let square = tree_distances(size, size as u64, false);
        assert_close(&paths(&tree::<f64>(shuffled(&square, 2), method)), &square, (size, method));
    }
}

#[test]
fn neither_row_order_nor_threads_change_a_byte() {
    for (shape, method) in Shape::ALL.into_iter().zip(METHODS.into_iter().cycle()) {
        let square = shape.square(2400, 3);
        let [one, three] = [1, 3].map(|threads| {
            with_threads(threads, || {
                tree::<f64>(shuffled(&square, threads as u64), method).to_string()
            })
        });
        assert!(one == three, "{shape:?} {method:?}");
    }
}

#[test]
fn compact_cells_give_the_same_topology_in_any_row_order() {
    let square = tree_distances(400, 4, false);
    let compact = tree::<f32>(matrix(&square), Method::Nj);
    assert_eq!(compact.to_string(), tree::<f32>(shuffled(&square, 5), Method::Nj).to_string());
    assert_eq!(topology(compact), topology(tree::<f64>(matrix(&square), Method::Nj)));
}

#[test]
fn a_missing_or_absurd_distance_is_refused_by_name() {
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        let mut matrix = matrix::<f64>(&Shape::Metric.square(20, 1));
        matrix.set(3, 11, bad);
        let message = join(matrix, Method::Nj, None).unwrap_err().to_string();
        assert!(message.contains("'t0003' and 't0011'"), "{message}");
    }
}
