//! The readers against typed examples, against the writers and against damage.

mod damage;
mod forms;
mod round_trip;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use sneath_error::Result;
use sneath_io::Input;
use sneath_matrix::write::{self, Digits, Format};
use sneath_matrix::{Cell, Hints, Matrix, ReadCause, Reader, Taxa};

fn input(text: impl AsRef<[u8]>) -> Input {
    Input::from_bytes("test", text.as_ref()).unwrap()
}

fn read<C: Cell>(text: impl AsRef<[u8]>) -> Result<Vec<Matrix<C>>> {
    Reader::new(input(text)).collect()
}

fn written(matrix: &Matrix, format: Format, digits: Digits) -> String {
    let mut text = Vec::new();
    write::matrix(&mut text, matrix, format, digits).unwrap();
    String::from_utf8(text).unwrap()
}

/// Distances below 10 with `decimals` decimals.
fn random_matrix(size: usize, decimals: i32, random: &mut ChaCha8Rng) -> Matrix {
    let taxa = Taxa::from_names((0..size).map(|taxon| format!("t{taxon}"))).unwrap();
    let power = 10_f64.powi(decimals);
    Matrix::from_fn(taxa, |_, _| random.random_range(0.0..10.0 * power).floor() / power).unwrap()
}

#[track_caller]
fn assert_same(found: &Matrix, expected: &Matrix, case: &str) {
    assert_eq!(found.taxa, expected.taxa, "{case}");
    assert!(found.distances.cells() == expected.distances.cells(), "{case}");
}
