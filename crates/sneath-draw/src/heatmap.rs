//! A distance matrix with its rows and columns in the order of a tree's tips.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;
use sneath_matrix::Matrix;
use sneath_tree::Tree;

/// The distances between the tips of one tree.
#[derive(Debug)]
pub struct Heatmap<'a> {
    matrix: &'a Matrix,
    /// Each tip's row of the matrix.
    taxa: Vec<usize>,
    largest: f64,
}

/// A heat map cut into columns.
pub(crate) struct Cells {
    /// How many neighbouring tips each column averages.
    pub tips_in_column: usize,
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

    /// Averages neighbouring tips into at most `most` columns, so that a picture grows with the
    /// tips and not with their pairs.
    pub(crate) fn cells(&self, most: usize) -> Cells {
        let tips_in_column = self.taxa.len().div_ceil(most);
        let columns = self.taxa.len().div_ceil(tips_in_column);
        let mut sums = vec![(0.0, 0_u32); self.taxa.len() * columns];
        let mut add = |row: usize, tip: usize, shade: f64| {
            let (sum, count) = &mut sums[row * columns + tip / tips_in_column];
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
        Cells { tips_in_column, columns, shades }
    }
}

impl Cells {
    /// The cells of the tip at `row`, each as one of `levels` equal steps of distance.
    pub fn levels(&self, row: usize, levels: usize) -> impl Iterator<Item = Option<usize>> {
        let level = move |shade: f64| ((shade * levels as f64) as usize).min(levels - 1);
        let shades = &self.shades[row * self.columns..][..self.columns];
        shades.iter().map(move |&shade| (!shade.is_nan()).then(|| level(shade)))
    }

    /// What a reader must know of the columns, if they are not simply the tips.
    pub fn caveat(&self) -> Option<String> {
        let tips = self.tips_in_column;
        (tips > 1).then(|| format!("each column is the mean of {tips} tips"))
    }
}
