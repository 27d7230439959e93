//! Seeded damage to valid files: a reader refuses it or gives a valid matrix, and never panics.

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
    for _ in 0..rounds {
        let mut text = samples.choose(&mut random).unwrap().clone().into_bytes();
        (0..random.random_range(1..4)).for_each(|_| damage(&mut text, &mut random));
        let is_valid = |matrix: &Matrix| {
            matrix.taxa.len() == matrix.distances.size()
                && matrix.distances.cells().iter().all(|d| d.is_finite() && d.is_sign_positive())
        };
        let outcome = std::panic::catch_unwind(|| {
            let _ = ClosePairs::new(input(&text)).read(1.0, |a, b, _| assert_ne!(a, b));
            read::<f64>(&text).map_or(true, |found| !found.is_empty() && found.iter().all(is_valid))
        });
        assert!(matches!(outcome, Ok(true)), "{}", text.escape_ascii());
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_or_whole() {
    let matrix = random_matrix(6, 6, &mut ChaCha8Rng::seed_from_u64(2));
    for format in [Format::Phylip, Format::Lower, Format::Tsv, Format::Csv, Format::Nexus] {
        let text = written(&matrix, format, Digits::Fixed(6));
        for cut in 0..text.len() {
            if let Ok(found) = read(&text[..cut]) {
                assert_same(&found[0], &matrix, &text[..cut]);
            }
        }
    }
}
