use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_machine::parallel;
use sneath_matrix::Taxa;

use super::*;

type Edges = Vec<[usize; 2]>;

/// Tips are the nodes below `taxa`; node `taxa` is inner.
fn random_edges(taxa: usize, rng: &mut impl Rng) -> Edges {
    let mut edges = vec![[0, taxa], [1, taxa], [2, taxa]];
    for tip in 3..taxa {
        let [a, b] = edges.swap_remove(rng.random_range(0..edges.len()));
        edges.extend([a, b, tip].map(|end| [end, taxa + tip - 2]));
    }
    edges
}

fn around(edges: &[[usize; 2]], node: usize) -> impl Iterator<Item = usize> {
    edges.iter().filter(move |edge| edge.contains(&node)).map(move |[a, b]| a + b - node)
}

/// The number of edges from `start` to each node that it reaches.
fn steps(edges: &[[usize; 2]], start: usize) -> Vec<Option<i32>> {
    let mut steps = vec![None; edges.as_flattened().iter().max().unwrap().max(&start) + 2];
    let mut pending = vec![(start, 0)];
    while let Some((node, count)) = pending.pop() {
        if steps[node].is_none() {
            steps[node] = Some(count);
            pending.extend(around(edges, node).map(|next| (next, count + 1)));
        }
    }
    steps
}

fn pauplin(edges: &[[usize; 2]], matrix: &Matrix) -> f64 {
    let from = |i| {
        let steps = steps(edges, i);
        (0..i).map(move |j| 2f64.powi(1 - steps[j].unwrap()) * matrix.distances.get(i, j))
    };
    (0..matrix.taxa.len()).flat_map(from).sum()
}

fn every_regraft(edges: &Edges, taxa: usize) -> Vec<Edges> {
    let mut trees = Vec::new();
    for node in taxa..2 * taxa - 2 {
        for subtree in around(edges, node) {
            let (a, b) = around(edges, node).filter(|&n| n != subtree).collect_tuple().unwrap();
            let mut rest = edges.iter().copied().filter(|e| !e.contains(&node)).collect_vec();
            rest.push([a, b]);
            let reached = steps(&rest, a);
            for (at, edge) in rest.iter().enumerate().filter(|(_, e)| reached[e[0]].is_some()) {
                let mut tree = rest.clone();
                tree.swap_remove(at);
                tree.extend([edge[0], edge[1], subtree].map(|end| [end, node]));
                trees.push(tree);
            }
        }
    }
    trees
}

fn names(taxa: usize) -> Taxa {
    Taxa::from_names((0..taxa).map(|taxon| taxon.to_string())).unwrap()
}

fn tree_of(edges: &Edges, taxa: usize) -> Tree {
    let mut builder = sneath_tree::Builder::default();
    for node in 0..2 * taxa - 2 {
        builder.node(&if node < taxa { node.to_string() } else { String::new() });
    }
    let depth = steps(edges, taxa);
    for &[a, b] in edges {
        let (parent, child) = if depth[a] < depth[b] { (a, b) } else { (b, a) };
        builder.attach(parent, child, None);
    }
    builder.finish(taxa)
}

fn edges_of(tree: &Tree) -> Edges {
    let mut inner = tree.tips().count()..;
    let number = |node| tree.label(node).parse().unwrap_or_else(|_| inner.next().unwrap());
    let numbers = tree.nodes().map(number).collect_vec();
    tree.nodes().skip(1).map(|node| [numbers[node], numbers[tree.parent(node).unwrap()]]).collect()
}

fn improved(matrix: &Matrix, start: &Tree) -> Tree {
    improve(matrix, start, None).unwrap()
}

#[test]
fn ends_no_longer_than_it_began_where_brute_force_finds_no_better_move() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..120 {
        let taxa = 3 + round % 12;
        // Few distinct values make ties.
        let values = [3, 1000][round / 12 % 2];
        let matrix = Matrix::from_fn(names(taxa), |_, _| rng.random_range(0..values) as f64);
        let (matrix, start) = (matrix.unwrap(), random_edges(taxa, &mut rng));
        let tree = improved(&matrix, &tree_of(&start, taxa));
        let length = pauplin(&edges_of(&tree), &matrix);
        let branches: f64 = tree.nodes().filter_map(|node| tree.length(node)).sum();
        assert!((branches - length).abs() < 1e-8, "{tree}");
        assert!(length <= pauplin(&start, &matrix));
        for other in every_regraft(&edges_of(&tree), taxa) {
            assert!(pauplin(&other, &matrix) > length - 1e-8, "{tree}");
        }
    }
}

#[test]
fn recovers_an_additive_tree_from_any_start() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for taxa in [4, 5, 9, 30, 120] {
        let truth = random_edges(taxa, &mut rng);
        let paths = (0..taxa).map(|tip| steps(&truth, tip)).collect_vec();
        let matrix = Matrix::from_fn(names(taxa), |i, j| paths[i][j].unwrap().into()).unwrap();
        let tree = improved(&matrix, &tree_of(&random_edges(taxa, &mut rng), taxa));
        assert!(tree.nodes().skip(1).all(|node| tree.length(node) == Some(1.0)), "{tree}");
        let found = edges_of(&tree);
        assert!((0..taxa).all(|tip| steps(&found, tip)[..taxa] == paths[tip][..taxa]));
    }
}

#[test]
fn bytes_depend_on_neither_row_order_nor_threads_nor_vectors() {
    let (taxa, mut rng) = (300, ChaCha8Rng::seed_from_u64(3));
    let matrix: Matrix =
        Matrix::from_fn(names(taxa), |_, _| rng.random_range(1..9) as f64 / 10.0).unwrap();
    let start = tree_of(&random_edges(taxa, &mut rng), taxa);
    let expected = improved(&matrix, &start).to_string();
    for (threads, (name, level)) in (1..).zip(simd::levels()) {
        let mut order = (0..taxa).collect_vec();
        order.shuffle(&mut rng);
        let shuffled = Taxa::from_names(order.iter().map(|&taxon| &matrix.taxa[taxon])).unwrap();
        let shuffled: Matrix =
            Matrix::from_fn(shuffled, |i, j| matrix.distances.get(order[i], order[j])).unwrap();
        let topology = Topology::of_tree(&start, &shuffled.taxa).unwrap();
        let tree = parallel::with_threads(threads, || {
            let search = Search::<f64>::new(level, &shuffled.distances, topology).unwrap();
            search.run(Limits::default(), Meter::default()).into_tree(&shuffled.taxa)
        });
        assert_eq!(tree.to_string(), expected, "{name}");
    }
}

/// Large trees reach what small ones do not: parties, and moves whose paths cross.
#[test]
fn lengths_stay_true_over_many_sweeps_and_the_search_ends_where_a_fresh_one_finds_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for taxa in [25, 60, 200] {
        let matrix: Matrix = Matrix::from_fn(names(taxa), |_, _| rng.random()).unwrap();
        let start = tree_of(&random_edges(taxa, &mut rng), taxa);
        let tree = improved(&matrix, &start);
        let (edges, again) = (edges_of(&tree), improved(&matrix, &tree));
        let length = pauplin(&edges, &matrix);
        let branches: f64 = tree.nodes().filter_map(|node| tree.length(node)).sum();
        assert!((branches - length).abs() < 1e-8);
        assert!((pauplin(&edges_of(&again), &matrix) - length).abs() < 1e-8);
        if taxa < 30 {
            let others = every_regraft(&edges, taxa);
            assert!(others.iter().all(|other| pauplin(other, &matrix) > length - 1e-8));
        }
    }
}

#[test]
fn a_start_that_does_not_fit_is_refused() {
    let matrix: Matrix = Matrix::from_fn(names(4), |_, _| 1.0).unwrap();
    for (newick, words) in
        [("((0,1),(2,3));", "three-way root"), ("(0,1,2);", "lacks '3'"), ("(0,1,(2,x));", "'x'")]
    {
        let start = sneath_tree::Reader::new(Input::from_bytes("start", newick).unwrap()).next();
        let error = improve(&matrix, &start.unwrap().unwrap(), None).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn limits_keep_the_start_or_the_splits_among_pinned_tips() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for taxa in 4..40 {
        let matrix: Matrix = Matrix::from_fn(names(taxa), |_, _| rng.random()).unwrap();
        let edges = random_edges(taxa, &mut rng);
        let start = Topology::of_tree(&tree_of(&edges, taxa), &matrix.taxa).unwrap();
        let within = |limits| {
            let found = rearrange(&matrix.distances, start.clone(), limits).unwrap();
            let topology = Topology::new(found.topology.neighbours().to_vec()).unwrap();
            let links = (0..2 * taxa - 2).flat_map(|a| topology.around(a).map(|b| [a, b]));
            let edges = links.filter(|[a, b]| a < b).dedup().collect_vec();
            let side = |[a, b]: [usize; 2]| topology.around(b).iter().position(|&n| n == a);
            let length: f64 = edges.iter().map(|&e| found.lengths[e[1]][side(e).unwrap()]).sum();
            assert!((length - pauplin(&edges, &matrix)).abs() < 1e-9);
            (topology, edges, length)
        };
        let (same, _, before) = within(Limits { sweeps: Some(0), ..Limits::default() });
        assert_eq!(same, start);
        let pinned = (0..taxa).map(|tip| tip < 8).collect_vec();
        let (_, moved, after) = within(Limits { sweeps: None, pinned: &pinned });
        assert!(after < before || taxa < 12);
        let quartets = |edges: &Edges| {
            let d = (0..taxa.min(8)).map(|tip| steps(edges, tip)).collect_vec();
            let apart = |a: usize, b: usize| d[a][b].unwrap();
            let sister = |[a, b, c, e]: [usize; 4]| {
                let sums =
                    [[b, c, e], [c, b, e], [e, b, c]].map(|[x, y, z]| apart(a, x) + apart(y, z));
                sums.into_iter().position_min()
            };
            (0..d.len()).array_combinations().map(sister).collect_vec()
        };
        assert_eq!(quartets(&moved), quartets(&edges));
    }
}
