//! Matrices as text. A [`Layout`] formats one row at a time, so a producer can format blocks of
//! rows on several threads and never hold the whole matrix; [`Pairs`] does the same for chosen
//! pairs, and [`matrix`] writes a matrix that is in memory.
//!
//! ```
//! use sneath_matrix::write::{self, Digits, Format};
//! use sneath_matrix::{Matrix, Taxa};
//!
//! let matrix = Matrix::<f64>::from_fn(Taxa::from_names(["a", "b"])?, |_, _| 0.25)?;
//! let mut text = Vec::new();
//! write::matrix(&mut text, &matrix, Format::Lower, Digits::Fixed(3))?;
//! assert_eq!(text, b"2\na\nb\t0.250\n");
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod digits;
mod fit;
mod layout;
mod list;
mod names;
mod pairs;
mod printed;
mod stream;

use std::io::Write;

use sneath_error::Result;
use sneath_machine::{Spares, parallel};

pub use digits::Digits;
pub use layout::{Format, Layout};
pub use list::spanning_tree;
pub(crate) use names::PHYLIP_WIDTH;
pub use pairs::Pairs;
pub use stream::{Content, Part, Samples, Stream};

use crate::{Cell, Matrix, Taxa};

/// Writes a whole matrix, formatting blocks of rows on all threads.
pub fn matrix<C: Cell>(
    out: &mut (impl Write + Send),
    matrix: &Matrix<C>,
    format: Format,
    digits: Digits,
) -> Result<()> {
    matrix_after(None, out, matrix, format, digits)
}

/// As [`matrix()`], where a matrix of the `earlier` taxa has just been written. Nexus names the same
/// taxa only once.
pub fn matrix_after<C: Cell>(
    earlier: Option<&Taxa>,
    out: &mut (impl Write + Send),
    matrix: &Matrix<C>,
    format: Format,
    digits: Digits,
) -> Result<()> {
    let layout = Layout::new(&matrix.taxa, format, digits);
    let mut frame = Vec::new();
    match earlier == Some(&matrix.taxa) {
        true => layout.later_header(&mut frame),
        false => layout.header(&mut frame),
    }
    out.write_all(&frame)?;
    let spare_texts = Spares::<Vec<u8>>::default();
    let spare_values = Spares::<Vec<f64>>::default();
    let format_block = |rows: std::ops::Range<usize>| {
        let (mut text, mut values) = (spare_texts.take(), spare_values.take());
        let width = layout.columns(rows.end - 1).end;
        matrix.distances.copy_rows(rows.clone(), width, &mut values);
        text.clear();
        for (place, row) in rows.enumerate() {
            layout.row(&mut text, row, &values[place * width..][layout.columns(row)]);
        }
        spare_values.give(values);
        Ok(text)
    };
    parallel::map_ordered(matrix.distances.row_blocks().map(Ok), format_block, |text| {
        out.write_all(&text)?;
        spare_texts.give(text);
        Ok(())
    })?;
    frame.clear();
    layout.footer(&mut frame);
    Ok(out.write_all(&frame)?)
}
