//! Counting in stripes against counting with one index.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::alignment::BAND;
use crate::alphabet::Symbols;
use crate::{Alignment, Ambiguous, DataType};

#[test]
fn stripes_add_up_to_the_whole() {
    // Two tiles, several blocks of rows, and a last stripe that is short.
    let (samples, sites) = (TILE + 20, (MANY_BANDS + 3) * BAND + 5);
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let letter = |random: &mut ChaCha8Rng| b"ACGTN"[random.random_range(0..5)];
    let mut rows = vec![(0..sites).map(|_| letter(random)).collect::<Vec<_>>()];
    for sample in 1..samples {
        let mut row = rows[random.random_range(0..sample)].clone();
        (0..30).for_each(|_| row[random.random_range(0..sites)] = letter(random));
        rows.push(row);
    }
    let names: Vec<_> = (0..samples).map(|sample| sample.to_string()).collect();
    let bands = Alignment::from_sequences(&names, &rows, None).unwrap().bands;
    let drawn: Vec<u32> = (0..sites).map(|_| random.random_range(0..4)).collect();
    for weights in [Vec::new(), drawn] {
        let recipe = Recipe {
            samples,
            sites,
            symbols: Symbols::new(DataType::Dna, Ambiguous::Missing),
            tallies: vec![Tally::Differences, Tally::TRANSVERSIONS, Tally::Sites],
            complete: false,
            frequencies: true,
            weighted: !weights.is_empty(),
        };
        let striped = Counter::new(bands.clone(), recipe.clone()).unwrap();
        assert!(matches!(striped.shared.1, Source::Stripes(_)));
        let striped = Counter::with_weights(striped.shared, weights.clone()).unwrap();
        let index = Index::build(bands.iter().enumerate(), &recipe).unwrap();
        let whole =
            Counter::with_weights(Arc::new((recipe, Source::Whole(index))), weights).unwrap();
        assert_eq!(striped.bases, whole.bases);
        let (everyone, [ours, theirs]) = (0..samples, &mut <[Block; 2]>::default());
        for row in everyone.clone().step_by(23) {
            whole.start(&[row], &everyone, theirs);
            assert_eq!(striped.row(0, row, &everyone, ours), whole.row(0, row, &everyone, theirs));
        }
    }
}
