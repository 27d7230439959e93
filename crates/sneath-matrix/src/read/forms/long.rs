//! The long form: two names and a distance on each line, and perhaps more columns.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::number;

use super::detect::{is_remark, unguard};
use super::sniff::{Cells, distance_heading, has_word, is_number};
use crate::Taxa;
use crate::pairs::Pair;
use crate::read::builder::Builder;
use crate::read::fault::not_a_number;
use crate::read::text::{Line, Lines, Syntax, TEXT};

const SIMILARITY_WORDS: [&str; 5] = ["ani", "aai", "identity", "pident", "similarity"];
const SIMILARITY_HELP: &str = "distconv --similarity 100 converts percentages";

/// Reads pairs until the input ends or the header comes again.
pub(super) fn read(lines: &mut Lines, has_header: bool, builder: &mut Builder) -> Result<()> {
    let syntax = lines.syntax();
    let Some(first) = lines.peek(0)? else { return Ok(()) };
    let (first_cells, first_number) = (cells(first, syntax), first.number());
    let (width, wants_similarity) = (first_cells.len(), builder.options.similarity.is_some());
    let header = has_header.then(|| first.text().to_vec());
    let checked = if has_header {
        lines.advance(1);
        builder.notes.heading(&first_cells, syntax.splitter());
        let row = lines.peek(0)?.map(|line| cells(line, syntax)).unwrap_or_default();
        check_heading(&first_cells, &row, distance_column(syntax), wants_similarity)
    } else {
        check_unheaded(&first_cells, syntax, wants_similarity)
    };
    checked.map_err(|error| error.at_line(first_number))?;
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
            let pair = Pair::new(columns[0].taxon, columns[1].taxon, distance);
            let is_wanted = builder.notes.line(line.text(), pair, &builder.taxa);
            if is_wanted.map_err(|error| error.at_line(line.number()))? {
                let added = builder.pair(pair.a, pair.b, distance);
                added.map_err(|fault| fault.explain(&builder.taxa).at_line(line.number()))?;
            }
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

/// Refuses a column that its heading shows to hold similarities, or that is one of several with
/// nothing to mark it out. `row` is the first pair.
fn check_heading(header: &Cells, row: &Cells, column: usize, wants_similarity: bool) -> Result<()> {
    // R writes no heading above the row numbers.
    let column = column - usize::from(row.len() == header.len() + 1 && is_number(&row[0]));
    let Some((heading, later)) = header.get(column..).and_then(<[_]>::split_first) else {
        return Ok(());
    };
    let (name, is_distance) = (excerpt(heading), distance_heading(heading).is_some());
    let is_similarity = SIMILARITY_WORDS.iter().any(|word| has_word(heading, word)) && !is_distance;
    let is_name = |cell: &Vec<u8>| row.iter().take(2).any(|name| name == cell);
    if !is_distance && !is_similarity && column == 2 && header[..2].iter().any(is_name) {
        // No header after all, but a first pair with text for its distance.
        Err(not_a_distance(heading, &header[0], &header[1]))
    } else if is_similarity && !wants_similarity {
        Err(Error::new(format!("the column {name} holds similarities")).help(SIMILARITY_HELP))
    } else if header.starts_with(&[b"condition".into(), b"holds".into()]) {
        Err(Error::new("this is the verdict of ultracheck, not a distance matrix")
            .help("ultracheck --pass hands the matrix on"))
    } else if !is_distance && !is_similarity && later.iter().any(|heading| !heading.is_empty()) {
        Err(Error::new(format!("{name} or a later column may hold the distances"))
            .help("head the right one 'distance'"))
    } else {
        Ok(())
    }
}

/// Refuses a first line that, with no header to say, is likely not to hold a distance.
fn check_unheaded(row: &Cells, syntax: Syntax, wants_similarity: bool) -> Result<()> {
    let is_whole = |cell: &Vec<u8>| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
    let is_identity = |cell| number::parse(cell).is_some_and(|ani| (70.0..=100.0).contains(&ani));
    match row.get(2..).unwrap_or_default() {
        [ani, mapped, all]
            if is_whole(mapped) && is_whole(all) && is_identity(ani) && !wants_similarity =>
        {
            Err(Error::new("this looks like FastANI's similarities").help(SIMILARITY_HELP))
        }
        [whole, fraction] if syntax.delimiter == b',' && is_whole(whole) && is_whole(fraction) => {
            Err(Error::new("the last two cells may be one number with a decimal comma")
                .help("write 0.5 with a point, or add a header such as a,b,distance,sites"))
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
        (Some(cell), [a @ [_, ..], b]) => not_a_distance(cell, a, b),
        _ => Error::new(format!("{} is not two names and a distance", excerpt(line.text()))),
    };
    Err(error.at_line(line.number()))
}

fn not_a_distance(cell: &[u8], a: &[u8], b: &[u8]) -> Error {
    not_a_number(cell, &format!("for {} and {}", excerpt(a), excerpt(b)))
}

fn distance_column(syntax: Syntax) -> usize {
    syntax.pair_columns.map_or(2, |columns| columns.distance)
}

fn cells(line: Line, syntax: Syntax) -> Cells {
    let mut cells = Vec::new();
    syntax.splitter().split(line.text(), |cell| cells.push(cell.to_vec()));
    cells
}
