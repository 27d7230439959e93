//! Seeded damage to valid files: a reader refuses it or gives a valid matrix, and never panics.

use sneath_io::unfinished::stopping_point;
use sneath_matrix::ClosePairs;

use super::*;

/// Set this to a larger number of rounds to fuzz for longer.
const ROUNDS_VARIABLE: &str = "SNEATH_FUZZ_ROUNDS";

const PIECES: [&str; 24] = [
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    "\"",
    "'",
    "#",
    "# ",
    "[",
    "]",
    "0",
    "1",
    "-",
    ".",
    "e",
    "NA",
    "inf",
    "99999999999999999999",
    "é",
    "\0",
    "\u{c}",
    "\u{feff}",
];

fn damage(text: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    let start = random.random_range(0..=text.len());
    let end = text.len().min(start + *[0, 1, 1, 4, 30].choose(random).unwrap());
    let replacement = match random.random_range(0..8) {
        0 => return text.truncate(start),
        1 => text[start..end].repeat(2),
        2 | 3 => Vec::new(),
        _ => PIECES.choose(random).unwrap().as_bytes().to_vec(),
    };
    text.splice(start..end, replacement);
}

#[test]
fn damaged_files_never_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut samples: Vec<String> = forms::READ.iter().map(|text| text.to_string()).collect();
    for (_, format) in Format::NAMED {
        let sizes = [2, 5, if format == Format::Lower { 35 } else { 1 }];
        samples.extend(
            sizes.map(|size| {
                written(&random_matrix(size, 4, &mut random), format, Digits::Fixed(4))
            }),
        );
    }
    let rounds = std::env::var(ROUNDS_VARIABLE).map_or(10_000, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for _ in 0..rounds {
        let mut text = samples.choose(&mut random).unwrap().clone().into_bytes();
        (0..random.random_range(1..4)).for_each(|_| damage(&mut text, &mut random));
        let is_valid = |matrix: &Matrix| {
            matrix.taxa.len() == matrix.distances.size()
                && matrix.distances.cells().iter().all(|d| d.is_finite() && d.is_sign_positive())
        };
        let outcome = std::panic::catch_unwind(|| {
            let _ = ClosePairs::new(input(&text)).read(1.0, |a, b, _| assert_ne!(a, b));
            read::<f64>(&text).map(|found| !found.is_empty() && found.iter().all(is_valid)).ok()
        });
        assert!(matches!(outcome, Ok(None | Some(true))), "{}", text.escape_ascii());
        refused += usize::from(matches!(outcome, Ok(None)));
    }
    // Much of the damage only changes a name or a digit, and much cannot be read at all.
    assert!((rounds / 2..rounds * 9 / 10).contains(&refused), "{refused} of {rounds} are refused");
}

#[test]
fn a_file_cut_anywhere_is_refused_or_whole() {
    let matrix = random_matrix(6, 6, &mut ChaCha8Rng::seed_from_u64(2));
    for format in [Format::Phylip, Format::Lower, Format::Tsv, Format::Csv, Format::Nexus] {
        let text = written(&matrix, format, Digits::Fixed(6));
        assert_same(&read(text.trim_end()).unwrap()[0], &matrix, "whole");
        for cut in 0..text.len() {
            if let Ok(found) = read(&text[..cut]) {
                assert_same(&found[0], &matrix, &text[..cut]);
            }
        }
    }
}

#[test]
fn a_stream_is_refused_wherever_its_writer_may_stop() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for (decimals, names) in [(0, ["1", "2", "3"]), (5, ["ward 4", "x, y", "#z"])] {
        let distances = random_matrix(3, decimals, &mut random).into_parts().distances;
        let matrix = Matrix::new(Taxa::from_names(names).unwrap(), distances).unwrap();
        for (_, format) in Format::NAMED {
            let text = written(&matrix, format, Digits::Fixed(decimals as u8)).repeat(4);
            assert_eq!(read::<f64>(&text).unwrap().len(), 4);
            for length in text.len() / 2..=text.len() {
                let sent = &text[..stopping_point(&text.as_bytes()[..length])];
                let mut pairs = ClosePairs::new(input(sent));
                let mut all = std::iter::from_fn(|| pairs.read(1.0, |_, _, _| ()).transpose());
                assert!(read::<f64>(sent).is_err() && all.any(|read| read.is_err()), "{sent}");
            }
        }
    }
}
