//! The long form: two names and a distance on each line, and perhaps more columns.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::table::is_remark;
use sneath_io::unfinished::cut_line;

use super::evidence::Cells;
use crate::Taxa;
use crate::pairs::Pair;
use crate::read::builder::Builder;
use crate::read::fault::not_a_distance;
use crate::read::text::{Line, Lines, Syntax, TEXT};

/// Reads pairs until the input ends or the header comes again.
pub(super) fn read(lines: &mut Lines, has_header: bool, builder: &mut Builder) -> Result<()> {
    let syntax = lines.syntax();
    let Some(first) = lines.peek(0)? else { return Ok(()) };
    let header = has_header.then(|| first.text().to_vec());
    if has_header {
        let headings = Vec::from_iter(Cells::of(first, syntax)?.from(0).map(<[u8]>::to_vec));
        builder.notes.heading(&headings, syntax.splitter());
    }
    let mut width = Cells::of(first, syntax)?.len();
    lines.advance(has_header.into());
    if let Some(first_pair) = lines.peek(0)? {
        width = width.max(Cells::of(first_pair, syntax)?.len());
    }
    let mut list = List { syntax, width, columns: Default::default() };
    while lines.peek(0)?.is_some() {
        let (mut taken, mut is_over) = (0, false);
        for line in lines.rest_of_block() {
            let is_pair = list.add(line, builder).map_err(|error| error.at_line(line.number()))?;
            is_over = !is_pair && header.as_deref() == Some(line.text());
            if is_over {
                break;
            } else if !is_pair {
                list.check_ignorable(line)?;
            }
            taken += 1;
        }
        lines.advance(taken);
        if is_over {
            break;
        }
    }
    if builder.taxa.is_empty() {
        return Err(lines.error_at_end("there is a header but no pair"));
    }
    Ok(())
}

struct List {
    syntax: Syntax,
    /// The cells of a whole line.
    width: usize,
    columns: [NameColumn; 2],
}

impl List {
    /// False if the line is no pair.
    #[inline]
    fn add(&mut self, line: Line, builder: &mut Builder) -> Result<bool> {
        let (names, distance) = (line.names(), line.values()[0]);
        if line.is_unfinished() {
            self.check_last(line, builder)?;
        }
        if distance == TEXT || names[0].is_empty() || is_remark(names[0]) {
            return Ok(false);
        }
        for (column, name) in self.columns.iter_mut().zip(names) {
            column.move_to(self.syntax.dialect().unguard(name), &mut builder.taxa)?;
        }
        builder.decimals |= line.decimals();
        let pair = Pair::new(self.columns[0].taxon, self.columns[1].taxon, distance);
        if builder.notes.line(line.text(), pair, &builder.taxa)? {
            builder.pair(pair.a, pair.b, distance).map_err(|fault| fault.explain(&builder.taxa))?;
        }
        Ok(true)
    }

    /// Refuses a last line, with no end, that lacks a cell or some of its distance's digits.
    #[cold]
    fn check_last(&self, line: Line, builder: &Builder) -> Result<()> {
        let (cells, [a, b]) = (Cells::of(line, self.syntax)?, line.names());
        match cells.width.written {
            _ if is_remark(line.text()) => Ok(()),
            found if found < self.width => Err(cut_line()),
            found if found == self.distance_column() + 1 => {
                builder.check_last_number(line, 1, a != b)
            }
            _ => Ok(()),
        }
    }

    /// Passes comments and rows of empty cells, and explains any other line that is no pair.
    #[cold]
    fn check_ignorable(&self, line: Line) -> Result<()> {
        let cells = Cells::of(line, self.syntax)?;
        if line.text().starts_with(b"#") || cells.len() == 0 {
            return Ok(());
        }
        let error = match (cells.at(self.distance_column()), line.names()) {
            (cell @ [_, ..], [a @ [_, ..], b]) => not_a_distance(cell, a, b),
            _ => Error::new(format!("{} is not two names and a distance", excerpt(line.text()))),
        };
        Err(error.at_line(line.number()))
    }

    fn distance_column(&self) -> usize {
        self.syntax.pair_columns.map_or(2, |columns| columns.distance)
    }
}

/// The taxon that a column of names held last, and how far that was from the one before.
#[derive(Clone, Copy, Default)]
struct NameColumn {
    taxon: usize,
    step: usize,
}

impl NameColumn {
    /// Finds the taxon `name`, or adds it. Programs list pairs in loops, so the last step nearly
    /// always leads to it.
    #[inline]
    fn move_to(&mut self, name: &[u8], taxa: &mut Taxa) -> Result<()> {
        let mut taxon = self.taxon.wrapping_add(self.step);
        if taxon >= taxa.len() || !is_same(taxa[taxon].as_bytes(), name) {
            taxon = taxa.find_or_push(name)?;
        }
        *self = Self { taxon, step: taxon.wrapping_sub(self.taxon) };
        Ok(())
    }
}

/// `a == b`. Most names are covered by a word from each end, which spares a call to `memcmp`.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(text: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
        text.first_chunk().zip(text.last_chunk())
    }
    a.len() == b.len()
        && match a.len() {
            4..8 => ends::<4>(a) == ends::<4>(b),
            8..=16 => ends::<8>(a) == ends::<8>(b),
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_that_differ_in_any_byte_differ() {
        for length in 1..20 {
            let name = vec![b'a'; length];
            assert!(super::is_same(&name, &name) && !super::is_same(&name, &name[1..]));
            for at in 0..length {
                let mut other = name.clone();
                other[at] = b'b';
                assert!(!super::is_same(&name, &other));
            }
        }
    }
}
