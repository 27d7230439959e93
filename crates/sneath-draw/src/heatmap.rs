//! A distance matrix with its rows and columns in the order of a tree's tips.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;
use sneath_matrix::Matrix;
use sneath_tree::Tree;

use crate::colors::level;
use crate::letters::rounded;

/// The distances between the tips of one tree.
#[derive(Debug)]
pub struct Heatmap<'a> {
    matrix: &'a Matrix,
    /// Each tip's row of the matrix.
    taxa: Vec<usize>,
    largest: f64,
}

/// A heat map cut into rows and columns.
pub(crate) struct Cells {
    /// How many neighbouring tips each row averages, and each column.
    pub tips_in_row: usize,
    pub tips_in_column: usize,
    pub rows: usize,
    pub columns: usize,
    /// Row by row, from 0 to 1; NaN where no distance is known.
    shades: Vec<f64>,
}

impl<'a> Heatmap<'a> {
    /// `matrix` must hold every tip of `tree`, and may hold other taxa and missing distances.
    pub fn new(tree: &Tree, matrix: &'a Matrix) -> Result<Self> {
        let row_of = |name: &str| {
            matrix.taxa.index_of(name).ok_or_else(|| {
                Error::new(format!("the tip {} is not in this matrix", excerpt(name.as_bytes())))
            })
        };
        let taxa: Vec<_> = tree.names().map(row_of).collect::<Result<_>>()?;
        let mut sorted = taxa.clone();
        sorted.sort_unstable();
        let rows = sorted.iter().enumerate().map(|(place, &i)| (i, &sorted[..place]));
        let distances =
            rows.flat_map(|(i, js)| js.iter().map(move |&j| matrix.distances.get(i, j)));
        Ok(Self { matrix, taxa, largest: distances.fold(0.0, f64::max) })
    }

    /// The distance of the darkest shade, to four digits.
    pub(crate) fn largest(&self) -> String {
        number::significant(format!("{:.3e}", self.largest).parse().unwrap_or(self.largest))
    }

    /// The distance between two tips as a cell shows it, to the third digit of the largest.
    pub(crate) fn number(&self, a: usize, b: usize) -> String {
        let distance =
            if a == b { 0.0 } else { self.matrix.distances.get(self.taxa[a], self.taxa[b]) };
        if distance.is_nan() {
            return "NA".to_owned();
        }
        rounded(distance, self.largest)
    }

    /// Averages neighbouring tips into at most so many rows and columns, so that a picture does
    /// not grow with the number of pairs.
    pub(crate) fn cells(&self, most_rows: usize, most_columns: usize) -> Cells {
        let tips = self.taxa.len();
        let [tips_in_row, tips_in_column] =
            [most_rows, most_columns].map(|most| tips.div_ceil(most));
        let [rows, columns] = [tips_in_row, tips_in_column].map(|each| tips.div_ceil(each));
        let mut sums = vec![(0.0, 0_u32); rows * columns];
        let mut add = |row: usize, tip: usize, shade: f64| {
            let (sum, count) = &mut sums[row / tips_in_row * columns + tip / tips_in_column];
            (*sum, *count) = (*sum + shade, *count + 1);
        };
        // In the matrix's own order, memory is read straight through.
        let mut tips: Vec<_> = self.taxa.iter().copied().zip(0..).collect();
        tips.sort_unstable();
        for (place, &(i, a)) in tips.iter().enumerate() {
            add(a, a, 0.0);
            for &(j, b) in &tips[..place] {
                let shade = self.matrix.distances.get(i, j) / self.largest.max(f64::MIN_POSITIVE);
                if !shade.is_nan() {
                    add(a, b, shade);
                    add(b, a, shade);
                }
            }
        }
        let shades = sums.into_iter().map(|(sum, count)| sum / f64::from(count)).collect();
        Cells { tips_in_row, tips_in_column, rows, columns, shades }
    }
}

impl Cells {
    /// The cells of `row`, each as one of `levels` equal steps of distance.
    pub fn levels(&self, row: usize, levels: usize) -> impl Iterator<Item = Option<usize>> {
        let shades = &self.shades[row * self.columns..][..self.columns];
        shades.iter().map(move |&shade| (!shade.is_nan()).then(|| level(shade, levels)))
    }

    /// What a reader must know of the columns, if they are not simply the tips.
    pub fn caveat(&self) -> Option<String> {
        let tips = self.tips_in_column;
        (tips > 1).then(|| format!("each column is the mean of {tips} tips"))
    }
}
