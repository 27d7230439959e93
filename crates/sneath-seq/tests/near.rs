//! The index of neighbours against counting every pair.

use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_matrix::DistanceSource;
use sneath_matrix::pairs::{Closeness, Coverage, Spanning, close_pairs};
use sneath_matrix::write::Digits;
use sneath_seq::{Distances, Model, Options, Reader, Undefined};

const SAMPLES: usize = 2300;
const SITES: usize = 1500;
/// An index always pays for these, and once it is made it answers any question.
const IDENTICAL: Coverage =
    Coverage { queries: false, spanning: false, nearest: None, within: Some(0.0) };

/// An outbreak with copies, repeated changes, far lineages, runs of N and some poor samples.
fn genomes(seed: u64) -> Vec<Vec<u8>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let base = |random: &mut ChaCha8Rng| b"ACGT"[random.random_range(0..4)];
    let mut genomes = vec![(0..SITES).map(|_| base(&mut random)).collect_vec()];
    while genomes.len() < SAMPLES {
        let mut genome = genomes.choose(&mut random).unwrap().clone();
        let is_far = genomes.len() % 150 == 3;
        for _ in 0..if is_far { 25 } else { [0, 1, 1, 1, 2, 2, 3, 6][random.random_range(0..8)] } {
            let sites = if random.random_bool(0.2) { 20 } else { SITES };
            genome[random.random_range(0..sites)] = base(&mut random);
        }
        genomes.push(genome);
    }
    for genome in &mut genomes {
        let longest = if random.random_bool(0.03) { 330 } else { 40 };
        for _ in 0..random.random_range(0..3) {
            let run = genome[random.random_range(0..SITES)..].iter_mut();
            run.take(random.random_range(1..longest)).for_each(|base| *base = b'N');
        }
    }
    genomes
}

fn distances(genomes: &[Vec<u8>], options: &Options) -> sneath_error::Result<Distances> {
    let record = |(n, genome): (usize, &Vec<u8>)| {
        format!(">s{}\n{}\n", n * 7919 % 10_007, genome.escape_ascii())
    };
    let input = Input::from_bytes("test.fa", genomes.iter().enumerate().map(record).join(""))?;
    Distances::new(Reader::new(input).next().unwrap()?, options)
}

fn assert_same_lists(genomes: &[Vec<u8>], options: Options, limit: f64, digits: Digits) {
    let whole = distances(genomes, &Options { sites: true, ..options.clone() }).unwrap();
    let indexed = distances(genomes, &Options { wanted: IDENTICAL, ..options }).unwrap();
    assert!(indexed.neighbours().is_some() && whole.neighbours().is_none());
    let poor = whole.poor_samples();
    assert!(poor.contains(&true));
    for max_distance in [None, Some(0.0), Some(limit), Some(5.0 * limit)] {
        for poor in [&poor[..], &[]] {
            let spanning = Spanning { poor, max_distance, digits };
            let [found, expected] = [&indexed, &whole].map(|of| spanning.tree(of, None).unwrap());
            assert!(found == expected, "{max_distance:?}");
        }
        for nearest in [Some(1), Some(7), None] {
            let (closeness, rows) =
                (Closeness { max_distance, nearest }, SAMPLES - 150..SAMPLES - 20);
            let pairs = |of| close_pairs(of, rows.clone(), closeness, &mut Default::default());
            assert!(pairs(&indexed).unwrap() == pairs(&whole).unwrap(), "{closeness:?}");
        }
    }
}

#[test]
fn counts_give_the_lists_of_all_pairs() {
    let options = Options { model: Some(Model::Count), ..Options::default() };
    assert_same_lists(&genomes(1), options, 3.0, Digits::Fixed(0));
}

#[test]
fn corrected_distances_do_too_however_they_are_rounded() {
    let options = Options { model: Some(Model::Jc69), gamma: Some(0.5), ..Options::default() };
    assert_same_lists(&genomes(2), options, 0.002, Digits::Fixed(4));
}

#[test]
fn undefined_pairs_are_refused_or_left_out_although_they_are_far() {
    let mut genomes = genomes(3);
    genomes[10][..SITES / 2].fill(b'N');
    genomes[2200][SITES / 2 - 5..].fill(b'N');
    genomes[2201].fill(b'N');
    let model = Some(Model::P);
    let options = Options { model, min_overlap: 50, ..Options::default() };
    let refusal =
        distances(&genomes[..2201], &Options { wanted: IDENTICAL, ..options.clone() }).unwrap_err();
    assert!(refusal.to_string().contains("share no site"), "{refusal}");
    let undefined = Undefined::Value(f64::NAN);
    assert_same_lists(&genomes, Options { undefined, ..options }, 0.002, Digits::Exact);
}

#[test]
fn there_is_no_index_where_nothing_can_be_skipped() {
    let copies = vec![genomes(4).swap_remove(0); SAMPLES];
    let options = Options {
        wanted: Coverage { spanning: true, ..Coverage::default() },
        ..Options::default()
    };
    assert!(distances(&copies, &options).unwrap().neighbours().is_none());
}
