//! What each format puts around the distances.

use std::ops::Range;

use super::{Digits, Pairs, names};
use crate::Taxa;

/// A matrix file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Square PHYLIP, one row a line.
    #[default]
    Phylip,
    /// The tab-separated PHYLIP lower triangle.
    Lower,
    /// A tab-separated table with a header row.
    Tsv,
    /// A comma-separated table for spreadsheets.
    Csv,
    /// One pair a line.
    Long,
    /// A Nexus `DISTANCES` block.
    Nexus,
}

impl Format {
    /// Every format with its name.
    pub const NAMED: [(&'static str, Self); 6] = [
        ("phylip", Self::Phylip),
        ("lower", Self::Lower),
        ("tsv", Self::Tsv),
        ("csv", Self::Csv),
        ("long", Self::Long),
        ("nexus", Self::Nexus),
    ];
}

/// The text of one matrix: [`header`](Self::header), each [`row`](Self::row) in order, then
/// [`footer`](Self::footer).
#[derive(Debug)]
pub struct Layout<'a> {
    rows: &'a Taxa,
    columns: &'a Taxa,
    format: Format,
    digits: Digits,
    separator: u8,
}

impl<'a> Layout<'a> {
    /// The layout of a matrix over `taxa`.
    pub fn new(taxa: &'a Taxa, format: Format, digits: Digits) -> Self {
        let separator = match format {
            Format::Phylip if taxa.iter().any(|name| name.contains(' ')) => b'\t',
            Format::Phylip | Format::Nexus => b' ',
            Format::Lower | Format::Tsv | Format::Long => b'\t',
            Format::Csv => b',',
        };
        Self { rows: taxa, columns: taxa, format, digits, separator }
    }

    /// The layout of a table from `rows` to other taxa, if `format` can hold one (TSV and CSV).
    pub fn rectangle(
        rows: &'a Taxa,
        columns: &'a Taxa,
        format: Format,
        digits: Digits,
    ) -> Option<Self> {
        let is_table = matches!(format, Format::Tsv | Format::Csv);
        is_table.then(|| Self { columns, ..Self::new(rows, format, digits) })
    }

    /// The taxa whose distances from taxon `row` this format prints.
    pub fn columns(&self, row: usize) -> Range<usize> {
        match self.format {
            Format::Lower | Format::Long | Format::Nexus => 0..row,
            Format::Phylip | Format::Tsv | Format::Csv => 0..self.columns.len(),
        }
    }

    /// Appends what comes before the first row.
    pub fn header(&self, out: &mut Vec<u8>) {
        let count = self.rows.len();
        match self.format {
            Format::Phylip => out.extend(format!("{count:5}\n").bytes()),
            Format::Lower => out.extend(format!("{count}\n").bytes()),
            Format::Tsv | Format::Csv => {
                self.column_names(out);
                out.push(b'\n');
            }
            Format::Long => self.pairs().header(out, false),
            Format::Nexus => {
                let start = format!("#NEXUS\nBEGIN TAXA;\n  DIMENSIONS NTAX={count};\n  TAXLABELS");
                out.extend(start.bytes());
                self.column_names(out);
                out.extend(b";\nEND;\n");
                self.later_header(out);
            }
        }
    }

    /// As [`header`](Self::header), for a matrix that follows another of the same taxa.
    pub fn later_header(&self, out: &mut Vec<u8>) {
        if self.format != Format::Nexus {
            return self.header(out);
        }
        out.extend(format!("BEGIN DISTANCES;\n  DIMENSIONS NTAX={};\n", self.rows.len()).bytes());
        out.extend(b"  FORMAT TRIANGLE=LOWER DIAGONAL LABELS MISSING=?;\n  MATRIX\n");
    }

    /// Appends row `row`, given its distances to [`columns`](Self::columns).
    pub fn row(&self, out: &mut Vec<u8>, row: usize, distances: &[f64]) {
        if self.format == Format::Long {
            return self.pair_lines(out, row, distances);
        }
        self.name(out, &self.rows[row]);
        if self.format == Format::Nexus {
            self.digits.write_each(out, distances, self.separator, "?");
            self.digits.write_each(out, &[0.0], self.separator, "?");
        } else {
            self.digits.write_each(out, distances, self.separator, "NA");
        }
        out.push(b'\n');
    }

    /// Appends what comes after the last row.
    pub fn footer(&self, out: &mut Vec<u8>) {
        if self.format == Format::Nexus {
            out.extend(b"  ;\nEND;\n");
        }
    }

    fn pairs(&self) -> Pairs<'a> {
        Pairs::new(self.columns, self.rows, self.digits)
    }

    fn pair_lines(&self, out: &mut Vec<u8>, row: usize, distances: &[f64]) {
        // A lone taxon is in no pair but its own.
        let distances = if self.rows.len() == 1 { &[0.0] } else { distances };
        let pairs = self.pairs();
        for (column, &distance) in distances.iter().enumerate() {
            pairs.pair(out, column, row, distance, None);
        }
    }

    fn column_names(&self, out: &mut Vec<u8>) {
        for name in self.columns.iter() {
            out.push(self.separator);
            self.name(out, name);
        }
    }

    fn name(&self, out: &mut Vec<u8>, name: &str) {
        match self.format {
            Format::Phylip => names::write_padded(out, name),
            Format::Lower => out.extend_from_slice(name.as_bytes()),
            Format::Tsv | Format::Long => names::write_tsv(out, name),
            Format::Csv => names::write_csv(out, name),
            Format::Nexus => names::write_nexus(out, name),
        }
    }
}
