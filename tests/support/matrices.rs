//! Comparing matrices, with a reader too simple to share a fault with the real one.

/// A square or rectangular table of distances. `NA` is NaN.
#[derive(Debug)]
pub struct Table {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub values: Vec<Vec<f64>>,
}

impl Table {
    /// Reads tab-separated text with a header row whose first cell is not a name.
    #[track_caller]
    pub fn parse(tsv: &str) -> Self {
        let header = tsv.lines().next().expect("a header");
        let columns: Vec<_> = header.split('\t').skip(1).map(str::to_owned).collect();
        let number = |cell: &String| if cell == "NA" { f64::NAN } else { cell.parse().unwrap() };
        let split = |row: Vec<String>| {
            assert_eq!(row.len(), columns.len() + 1, "{row:?}");
            (row[0].clone(), row[1..].iter().map(number).collect())
        };
        let (rows, values) = super::rows(tsv).into_iter().map(split).unzip();
        Self { rows, columns, values }
    }

    /// The cell of two named taxa.
    #[track_caller]
    pub fn get(&self, row: &str, column: &str) -> f64 {
        let place = |names: &[String], name| {
            names.iter().position(|other| other == name).unwrap_or_else(|| panic!("no {name}"))
        };
        self.values[place(&self.rows, row)][place(&self.columns, column)]
    }

    /// The first way in which two tables differ by more than `tolerance`, in any order of taxa.
    pub fn difference(&self, other: &Self, tolerance: f64) -> Option<String> {
        let sorted = |names: &[String]| itertools::sorted(names.to_vec()).collect::<Vec<_>>();
        if [&self.rows, &self.columns].map(|names| sorted(names))
            != [&other.rows, &other.columns].map(|names| sorted(names))
        {
            return Some(format!("taxa {:?} against {:?}", self.rows, other.rows));
        }
        itertools::iproduct!(&self.rows, &self.columns).find_map(|(row, column)| {
            let (ours, theirs) = (self.get(row, column), other.get(row, column));
            let agree = (ours - theirs).abs() <= tolerance || (ours.is_nan() && theirs.is_nan());
            (!agree).then(|| format!("{row} to {column} is {ours} against {theirs}"))
        })
    }
}

/// Asserts that two TSV matrices hold the same taxa and, within `tolerance`, the same distances.
#[track_caller]
pub fn assert_same_matrix(found: &str, expected: &str, tolerance: f64) {
    assert_eq!(Table::parse(found).difference(&Table::parse(expected), tolerance), None);
}
