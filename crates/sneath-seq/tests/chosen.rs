//! Distances among chosen samples must be those of whole rows, bit for bit, whichever form the
//! samples are packed in.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_matrix::{DistanceRow, DistanceSource};
use sneath_seq::*;

const DNA: &[u8] = b"ACGTACGTACGTRY";
const PROTEIN: &[u8] = b"ARNDCQEGHILKMFPSTWYV";

/// Each sample is an earlier one with `changes` changes, and then loses up to two runs of sites.
fn evolve(letters: &[u8], samples: usize, sites: usize, changes: usize, seed: u64) -> Vec<Vec<u8>> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut rows = vec![(0..sites).map(|_| *letters[..4].choose(random).unwrap()).collect_vec()];
    while rows.len() < samples {
        let mut row = rows.choose(random).unwrap().clone();
        for _ in 0..changes {
            row[random.random_range(0..sites)] = *letters.choose(random).unwrap();
        }
        rows.push(row);
    }
    for row in &mut rows {
        for _ in 0..random.random_range(0..3) {
            let run = row[random.random_range(0..sites * 3 / 4)..].iter_mut();
            run.take(random.random_range(1..sites / 10)).for_each(|letter| *letter = b'-');
        }
    }
    rows
}

fn fasta(rows: &[Vec<u8>]) -> String {
    let record = |(n, row): (usize, &Vec<u8>)| format!(">s{n}\n{}\n", str::from_utf8(row).unwrap());
    rows.iter().enumerate().map(record).collect()
}

fn profiles(rows: &[Vec<u8>]) -> String {
    let cell = |&letter: &u8| if letter == b'-' { "LNF".into() } else { letter.to_string() };
    let row = |(n, row): (usize, &Vec<u8>)| format!("s{n}\t{}\n", row.iter().map(cell).join("\t"));
    let header = (0..rows[0].len()).map(|locus| format!("\tl{locus}")).join("");
    format!("id{header}\n{}", rows.iter().enumerate().map(row).join(""))
}

fn measured(text: &str, options: &Options, access: Access) -> Distances {
    let alignment = Reader::new(Input::from_bytes("test", text).unwrap()).next().unwrap().unwrap();
    let undefined = Undefined::Value(f64::NAN);
    let options = Options { access, undefined, sites: true, bootstrap: true, ..options.clone() };
    Distances::new(alignment, &options).unwrap()
}

type Rows = Vec<Vec<(u64, u32)>>;

fn keep(rows: &mut Rows) -> impl FnMut(DistanceRow) {
    |row| {
        let bits = row.distances.iter().map(|d| if d.is_nan() { u64::MAX } else { d.to_bits() });
        rows.push(bits.zip_eq(row.sites.iter().copied()).collect());
    }
}

fn assert_as_whole_rows(text: &str, options: &Options) {
    let [whole, chosen] = [Access::Rows, Access::Chosen].map(|way| measured(text, options, way));
    let (size, space) = (whole.taxa().len(), &mut Workspace::default());
    let mut order = (0..size).collect_vec();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(9));
    for number in [0, 1] {
        let [whole, chosen] = [&whole, &chosen].map(|all| all.replicate(5, number).unwrap());
        let mut square = Vec::new();
        DistanceSource::rows(&whole, 0..size, |_| 0..size, space, keep(&mut square)).unwrap();
        let picked =
            |from: usize, to: &[usize]| to.iter().map(|&to| square[from][to]).collect_vec();
        for source in [&chosen, &whole] {
            let (mut rows, mut among, mut between) = (Vec::new(), Vec::new(), Vec::new());
            DistanceSource::rows(source, 3..9, |row| 1..row, space, keep(&mut rows)).unwrap();
            source.among(&order[..100], space, keep(&mut among)).unwrap();
            source.between(&order, &order[20..43], space, keep(&mut between)).unwrap();
            let case = format!("{options:?}, replicate {number}");
            assert!(rows.into_iter().eq((3..9).map(|row| &square[row][1..row])), "{case}");
            assert!(
                among.into_iter().eq((0..100).map(|n| picked(order[n], &order[..n]))),
                "{case}"
            );
            assert!(
                between.into_iter().eq(order.iter().map(|&n| picked(n, &order[20..43]))),
                "{case}"
            );
        }
    }
}

/// Sites and changes that make dense planes, and that make lists.
const SHAPES: [(usize, usize); 2] = [(150, 8), (2500, 1)];

#[test]
fn every_model_of_dna_agrees() {
    for (sites, changes) in SHAPES {
        let text = fasta(&evolve(DNA, 270, sites, changes, 1));
        for model in Model::all().filter(|model| model.suits(DataType::Dna)) {
            assert_as_whole_rows(&text, &Options { model: Some(model), ..Options::default() });
        }
        let (model, deletion) = (Some(Model::Tn93), Deletion::Complete);
        assert_as_whole_rows(&text, &Options { model, deletion, ..Options::default() });
        let (model, ambiguous) = (Some(Model::F81), Ambiguous::Overlap);
        assert_as_whole_rows(&text, &Options { model, ambiguous, ..Options::default() });
    }
}

#[test]
fn proteins_and_profiles_agree() {
    for (sites, changes) in SHAPES {
        let rows = evolve(PROTEIN, 110, sites, changes, 2);
        assert_as_whole_rows(&profiles(&rows), &Options::default());
        let protein = fasta(&evolve(&PROTEIN[5..], 110, sites, changes, 2));
        for model in [Model::Poisson, Model::Lg] {
            assert_as_whole_rows(&protein, &Options { model: Some(model), ..Options::default() });
        }
    }
}

#[test]
fn varying_columns_hold_each_sample_s_state() {
    for ((sites, changes), as_text) in SHAPES.into_iter().cartesian_product([fasta, profiles]) {
        let mut rows = evolve(b"ACGT", 120, sites, changes, 3);
        rows[7] = rows[90].clone();
        let distances = measured(&as_text(&rows), &Options::default(), Access::Chosen);
        let characters = distances.characters().unwrap();
        let chosen = (30..120).rev().step_by(2).collect_vec();
        let mut found = Varying::default();
        characters.varying(&chosen, &mut found);
        let column = |site: usize| chosen.iter().map(|&sample| rows[sample][site]).collect_vec();
        let varies = |&site: &usize| !column(site).iter().filter(|&&l| l != b'-').all_equal();
        assert_eq!(
            found.columns(),
            (0..sites).filter(varies).map(|site| site as u32).collect_vec()
        );
        let states = characters.states();
        for (place, &site) in found.columns().iter().enumerate() {
            let state_of = |sample: usize| {
                let words = &found.of(sample)[place / 64 * states..][..states];
                words.iter().positions(|word| word >> (place % 64) & 1 == 1).collect_vec()
            };
            let letters = column(site as usize);
            for (a, b) in (0..chosen.len()).tuple_windows() {
                assert_eq!(state_of(a).len(), usize::from(letters[a] != b'-'));
                assert_eq!(state_of(a) == state_of(b), letters[a] == letters[b]);
            }
        }
        let lacking = |site| column(site).iter().filter(|&&letter| letter == b'-').count() as u32;
        assert_eq!(characters.lacking(&chosen), (0..sites).map(lacking).collect_vec());
        for other in 0..120 {
            let same = rows[7] == rows[other];
            assert_eq!(characters.are_identical(7, other), same);
            assert_eq!(characters.fingerprint(7) == characters.fingerprint(other), same);
        }
    }
}
