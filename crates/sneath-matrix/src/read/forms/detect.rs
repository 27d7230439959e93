//! Finding where the next data set starts, and whether it is PHYLIP, a wide table or the long form.

use sneath_error::{Error, Result};
use sneath_io::limits::excerpt;
use sneath_io::table::Dialect;

use super::sniff::{self, Cells, WINDOW, decimal_mark, is_number};
use super::wide::Header;
use crate::read::text::{Lines, Syntax, words};
use crate::write::is_formula;

/// How many lines of comment are looked past to find the delimiter.
const MAX_COMMENTS: usize = 1000;
const MAX_TITLES: usize = 20;

pub(super) enum Form {
    Phylip { size: usize },
    Wide(Header),
    Long { has_header: bool },
}

/// Skips comments and titles, stops at the first line of a data set, and sets its syntax.
pub(super) fn next_form(lines: &mut Lines, after_another: bool) -> Result<Option<Form>> {
    let mut table_syntax = None;
    let mut titles: Vec<(u64, Cells)> = Vec::new();
    while let Some(line) = lines.peek(0)? {
        let (number, is_comment) = (line.number(), line.text().starts_with(b"#"));
        if let Some(size) = next_count(lines)? {
            let mark = decimal_mark(&window(lines, Syntax::WORDS)?, b' ');
            lines.set_syntax(Syntax { mark, ..Syntax::WORDS })?;
            return Ok(Some(Form::Phylip { size }));
        }
        let syntax = match table_syntax {
            Some(syntax) => syntax,
            None => *table_syntax.insert(guess_syntax(lines)?),
        };
        // A header may start with # too, but then it has several cells.
        if !is_comment
            || lines.peeked(0).is_some_and(|line| line.text().contains(&syntax.delimiter))
        {
            let rows = window(lines, syntax)?;
            let header = titles.iter().map(|(_, cells)| cells).rfind(|cells| cells.len() > 1);
            if let Some((form, syntax)) = table_form(&rows, syntax, header.is_some()) {
                lines.set_syntax(syntax)?;
                return Ok(Some(form));
            }
            if !is_comment && !rows[0].is_empty() {
                if titles.len() == MAX_TITLES || rows[0].iter().skip(2).any(|cell| is_number(cell))
                {
                    return Err(unrecognised(&rows[0], header, after_another).at_line(number));
                }
                titles.push((number, rows[0].clone()));
            }
        }
        lines.advance(1);
    }
    match titles.first() {
        None if after_another => Ok(None),
        None => Err(Error::new("there are comments but no distance matrix")),
        Some((number, cells)) if titles.len() == 1 && cells.len() > 1 && !after_another => {
            Err(Error::new("there is a header, but no distances follow").at_line(*number))
        }
        Some((number, cells)) => Err(unrecognised(cells, None, after_another).at_line(*number)),
    }
}

fn table_form(rows: &[Cells], syntax: Syntax, follows_header: bool) -> Option<(Form, Syntax)> {
    let (form, pair_columns) = if let Some(header) = sniff::wide_header(rows) {
        (Form::Wide(header), None)
    } else if let Some(columns) = sniff::long_header(rows) {
        (Form::Long { has_header: true }, Some(columns))
    } else {
        let is_data = !follows_header && !is_remark(rows[0].first()?);
        (Form::Long { has_header: false }, Some(sniff::first_pair(rows).filter(|_| is_data)?))
    };
    Some((form, Syntax { mark: decimal_mark(rows, syntax.delimiter), pair_columns, ..syntax }))
}

/// The count on the next line, unless that heads a table of one taxon whose name is a number.
fn next_count(lines: &mut Lines) -> Result<Option<usize>> {
    lines.peek(1)?;
    let [first, second] =
        [0, 1].map(|ahead| lines.peeked(ahead).map_or(&[][..], |line| line.text()));
    let is_table = first.starts_with(b"\t")
        && second.split(|&byte| byte == b'\t').count() == 2
        && second.starts_with(&[&first[1..], b"\t"].concat());
    Ok(count(first).filter(|_| !is_table))
}

/// The number of taxa, if `line` is a PHYLIP count, which some programs write twice.
pub(super) fn count(line: &[u8]) -> Option<usize> {
    let mut words = words(line).map(|word| &line[word]);
    let first = words.next().filter(|word| word.iter().all(u8::is_ascii_digit))?;
    let is_alone = words.next().is_none_or(|second| second == first) && words.next().is_none();
    is_alone.then(|| str::from_utf8(first).ok()?.parse().ok())?
}

fn guess_syntax(lines: &mut Lines) -> Result<Syntax> {
    let (mut seen, mut uncommented) = (0, 0);
    while uncommented < 2 * WINDOW
        && seen < MAX_COMMENTS
        && let Some(line) = lines.peek(seen)?
    {
        uncommented += usize::from(!line.text().starts_with(b"#"));
        seen += 1;
    }
    let texts = (0..seen).filter_map(|ahead| Some(lines.peeked(ahead)?.text()));
    Ok(Syntax { delimiter: Dialect::of_lines(texts).delimiter, quoted: true, ..Syntax::WORDS })
}

/// The cells of the next line, and of the few after it that are neither remarks nor empty.
fn window(lines: &mut Lines, syntax: Syntax) -> Result<Vec<Cells>> {
    let (mut splitter, mut rows) = (syntax.splitter(), Vec::new());
    for ahead in 0..2 * WINDOW {
        let Some(line) = lines.peek(ahead)?.filter(|_| rows.len() < WINDOW) else { break };
        let mut cells = Cells::new();
        if ahead == 0 || !is_remark(line.text()) {
            splitter.split(line.text(), |cell| cells.push(unguard(cell, syntax).to_vec()));
        }
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if ahead == 0 || !cells.is_empty() {
            rows.push(cells);
        }
    }
    Ok(rows)
}

/// Whether a line is a comment for certain: a name may start with `#`, but not with `# `.
pub(super) fn is_remark(line: &[u8]) -> bool {
    line.starts_with(b"# ") || line.starts_with(b"##") || line == b"#"
}

/// Takes off the apostrophe that keeps a spreadsheet from running a name.
#[inline]
pub(super) fn unguard(name: &[u8], syntax: Syntax) -> &[u8] {
    match name {
        [b'\'', rest @ ..] if b",;".contains(&syntax.delimiter) && is_formula(rest) => rest,
        _ => name,
    }
}

fn unrecognised(cells: &Cells, header: Option<&Cells>, after_another: bool) -> Error {
    let start = excerpt(&cells[0]);
    if let Some(header) = header {
        let names = excerpt(header.join(&b' ').trim_ascii());
        Error::new(format!("the row {start} is not among the column names {names}")).help(
            "rows and columns need the same names (in R, check.names = FALSE keeps them); \
                   seqdist reads allele profiles",
        )
    } else if after_another {
        Error::new(format!("the line that starts with {start} follows a complete matrix"))
            .help("remove it, or start it with #")
    } else {
        Error::new("this is not a distance matrix in any known form").help(
            "one starts with a count of taxa or a row of names, then has a row of distances for \
             each; or it has two names and a distance on each line",
        )
    }
}
