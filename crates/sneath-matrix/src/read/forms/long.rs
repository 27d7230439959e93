//! The long form: two names and a distance on each line, and perhaps more columns.

use sneath_io::limits::excerpt;
use sneath_io::{Error, Result};

use super::detect::{is_remark, unguard};
use crate::Taxa;
use crate::read::builder::Builder;
use crate::read::fault::not_a_number;
use crate::read::text::{Line, Lines, Syntax, TEXT};

const SIMILARITY_HEADINGS: [&str; 5] = ["ani", "aai", "identity", "pident", "similarity"];

/// Reads pairs until the input ends or the header comes again.
pub(super) fn read(lines: &mut Lines, has_header: bool, builder: &mut Builder) -> Result<()> {
    let syntax = lines.syntax();
    let Some(first) = lines.peek(0)? else { return Ok(()) };
    let width = cells(first, syntax).len();
    let header = has_header.then(|| first.text().to_vec());
    if has_header {
        check_heading(first, syntax, builder)?;
        lines.advance(1);
    }
    let mut columns = [Column::default(); 2];
    while let Some(line) = lines.peek(0)? {
        let (names, distance) = (line.names(), line.values()[0]);
        if distance == TEXT || names[0].is_empty() || is_remark(names[0]) {
            if header.as_deref() == Some(line.text()) {
                break;
            }
            check_ignorable(line, syntax)?;
        } else if line.is_unfinished() && cells(line, syntax).len() < width {
            return Err(line.error("the input ends in the middle of a line"));
        } else {
            for (column, name) in columns.iter_mut().zip(names) {
                let found = column.move_to(unguard(name, syntax), &mut builder.taxa);
                found.map_err(|error| error.at_line(line.number()))?;
            }
            builder.note_decimals(line, line.decimals())?;
            let added = builder.pair(columns[0].taxon, columns[1].taxon, distance);
            added.map_err(|fault| fault.explain(&builder.taxa).at_line(line.number()))?;
        }
        lines.advance(1);
    }
    if builder.taxa.is_empty() {
        return Err(lines.error_at_end("there is a header but no pair"));
    }
    Ok(())
}

/// The taxon that a column of names held last, and how far that was from the one before.
#[derive(Clone, Copy, Default)]
struct Column {
    taxon: usize,
    step: usize,
}

impl Column {
    /// Finds the taxon `name`, or adds it. Programs list pairs in loops, so the last step nearly
    /// always leads to it.
    #[inline]
    fn move_to(&mut self, name: &[u8], taxa: &mut Taxa) -> Result<()> {
        let mut taxon = self.taxon.wrapping_add(self.step);
        if taxon >= taxa.len() || taxa[taxon].as_bytes() != name {
            taxon = taxa.find_or_push(name)?;
        }
        *self = Self { taxon, step: taxon.wrapping_sub(self.taxon) };
        Ok(())
    }
}

/// Without a diagonal, only its heading shows a column to hold similarities.
fn check_heading(header: Line, syntax: Syntax, builder: &Builder) -> Result<()> {
    let is_similarity = |cell: &&Vec<u8>| {
        SIMILARITY_HEADINGS.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
    };
    match cells(header, syntax).get(distance_column(syntax)).filter(is_similarity) {
        Some(heading) if builder.options.similarity.is_none() => {
            let message = format!("the column {} holds similarities", excerpt(heading));
            Err(header.error(message).help("distconv --similarity 100 converts percentages"))
        }
        _ => Ok(()),
    }
}

/// Passes comments and rows of empty cells, and explains any other line that is no pair.
#[cold]
fn check_ignorable(line: Line, syntax: Syntax) -> Result<()> {
    let cells = cells(line, syntax);
    if line.text().starts_with(b"#") || cells.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let error = match (cells.get(distance_column(syntax)), line.names()) {
        (Some(cell), [a @ [_, ..], b]) => {
            not_a_number(cell, &format!("for {} and {}", excerpt(a), excerpt(b)))
        }
        _ => Error::new(format!("{} is not two names and a distance", excerpt(line.text()))),
    };
    Err(error.at_line(line.number()))
}

fn distance_column(syntax: Syntax) -> usize {
    syntax.pair_columns.map_or(2, |columns| columns.distance)
}

fn cells(line: Line, syntax: Syntax) -> Vec<Vec<u8>> {
    let mut cells = Vec::new();
    syntax.splitter().split(line.text(), |cell| cells.push(cell.to_vec()));
    cells
}
