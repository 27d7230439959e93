//! Telling PHYLIP, wide tables and the long form apart by their first lines.

use sneath_io::limits::excerpt;
use sneath_io::table::Dialect;
use sneath_io::{Error, Result};

use super::wide::Header;
use crate::read::text::{Lines, Syntax, TEXT, parse_cell, words};
use crate::write::is_formula;

/// How many lines of a table are looked at.
const WINDOW: usize = 6;
/// How many lines of comment are looked past to find the delimiter.
const MAX_COMMENTS: usize = 1000;
const MAX_TITLES: usize = 20;

pub(super) enum Form {
    Phylip { size: usize },
    Wide(Header),
    Long { has_header: bool },
}

/// The cells of one line, less any empty ones at its end.
type Cells = Vec<Vec<u8>>;

/// Skips comments and titles, stops at the first line of a data set, and sets its syntax.
pub(super) fn next_form(lines: &mut Lines, after_another: bool) -> Result<Option<Form>> {
    let mut dialect = None;
    let mut titles: Vec<(u64, Cells)> = Vec::new();
    while let Some(line) = lines.peek(0)? {
        let (number, is_comment) = (line.number(), line.text().starts_with(b"#"));
        if let Some(size) = count(line.text()) {
            let mark = decimal_mark(&window(lines, Syntax::WORDS)?, b' ');
            lines.set_syntax(Syntax { mark, ..Syntax::WORDS })?;
            return Ok(Some(Form::Phylip { size }));
        }
        // A comment that names a PHYLIP matrix is not worth splitting the rows after it.
        if is_comment && lines.peek(1)?.is_some_and(|next| count(next.text()).is_some()) {
            lines.advance(1);
            continue;
        }
        let delimiter = match dialect {
            Some(delimiter) => delimiter,
            None => *dialect.insert(delimiter(lines)?),
        };
        let syntax = Syntax { delimiter, quoted: true, ..Syntax::WORDS };
        let mut rows = window(lines, syntax)?;
        let follows_header = titles.last().is_some_and(|(_, cells)| cells.len() > 1);
        if let Some((form, pair_columns)) = recognise(&rows, follows_header) {
            let mark = decimal_mark(&rows, delimiter);
            lines.set_syntax(Syntax { mark, pair_columns, ..syntax })?;
            return Ok(Some(form));
        }
        let cells = rows.swap_remove(0);
        if !is_comment && !cells.is_empty() {
            if titles.len() == MAX_TITLES || cells.iter().skip(2).any(|cell| is_number(cell)) {
                return Err(unrecognised(titles.last(), &cells, after_another).at_line(number));
            }
            titles.push((number, cells));
        }
        lines.advance(1);
    }
    match titles.first() {
        None if after_another => Ok(None),
        None => Err(Error::new("there are comments but no distance matrix")),
        Some((number, cells)) => Err(unrecognised(None, cells, after_another).at_line(*number)),
    }
}

/// The number of taxa, if `line` is a PHYLIP count, which some programs write twice.
pub(super) fn count(line: &[u8]) -> Option<usize> {
    let mut words = words(line).map(|word| &line[word]);
    let first = words.next().filter(|word| word.iter().all(u8::is_ascii_digit))?;
    let is_alone = words.next().is_none_or(|second| second == first) && words.next().is_none();
    is_alone.then(|| str::from_utf8(first).ok()?.parse().ok())?
}

fn delimiter(lines: &mut Lines) -> Result<u8> {
    let (mut seen, mut uncommented) = (0, 0);
    while uncommented < 2 * WINDOW
        && seen < MAX_COMMENTS
        && let Some(line) = lines.peek(seen)?
    {
        uncommented += usize::from(!line.text().starts_with(b"#"));
        seen += 1;
    }
    Ok(Dialect::of_lines((0..seen).filter_map(|ahead| Some(lines.peeked(ahead)?.text()))).delimiter)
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

fn recognise(rows: &[Cells], follows_header: bool) -> Option<(Form, Option<(usize, usize)>)> {
    let (first, rest) = rows.split_first()?;
    let long = |has_header, columns| (Form::Long { has_header }, Some(columns));
    let named = first.iter().skip(2).position(|cell| names_distances(cell)).map(|place| place + 2);
    let is_ours = first.starts_with(&[b"a".into(), b"b".into(), b"distance".into()]);
    if let Some(header) = wide_header(first, rest).filter(|_| !is_ours) {
        return Some((Form::Wide(header), None));
    }
    let is_pair = first.len() > 2 && !first[0].is_empty() && is_value(&first[2]);
    if is_pair {
        let is_table = is_square(rows) || (first.len() > 3 && is_other_table(rows));
        return (!is_table && !follows_header && !is_remark(&first[0]))
            .then(|| long(false, (0, 2)));
    }
    let row = rest.first()?;
    // R and pandas number the rows, under an empty heading or none.
    let unheaded = usize::from(row.len() == first.len() + 1);
    let index = usize::from((unheaded == 1 || first.first()?.is_empty()) && is_number(&row[0]));
    let distance = named.map_or(index + 2, |named| named + unheaded.min(index));
    let heading = first.get(distance - unheaded.min(index))?;
    let is_header = heading.first().is_some_and(|byte| !byte.is_ascii_digit())
        && (index == 1 || !first[0].is_empty())
        && distance >= index + 2
        && is_value(row.get(distance)?)
        && (named.is_some() || !is_other_table(rest) && (index == 0 || !is_number(&row[2])));
    is_header.then(|| long(true, (index, distance)))
}

fn wide_header(first: &Cells, rest: &[Cells]) -> Option<Header> {
    let row = rest.first()?;
    let has_corner = first.first()?.is_empty();
    if !has_corner
        && row.len() == first.len()
        && rest.len() >= first.len().min(WINDOW - 1)
        && is_square(rest)
    {
        return Some(Header { names: first.clone(), has_row_names: false });
    }
    if row[0].is_empty() || !first.contains(&row[0]) {
        return None;
    }
    // R writes no cell above the row names.
    let lacks_corner = !has_corner
        && (row.len() == first.len() + 1 || (first[0] == row[0] && !first[1..].contains(&row[0])));
    let names = &first[usize::from(!lacks_corner)..];
    let has_own_zero = |row: &Cells| {
        let own = names.iter().position(|name| *name == row[0]);
        row.len() == names.len() + 1 && own.is_some_and(|own| is_zero(&row[own + 1]))
    };
    // Where the names are numbers, the header could also be the first pair of the long form.
    let is_sure = has_corner
        || match first.get(2).is_some_and(|cell| is_number(cell)) {
            true => {
                rest.len() >= names.len().min(2) && rest.iter().take(names.len()).all(has_own_zero)
            }
            false => row.get(1).is_none_or(|cell| is_value(cell)),
        };
    is_sure.then(|| Header { names: names.to_vec(), has_row_names: true })
}

/// Whether `rows` start a matrix of bare numbers.
fn is_square(rows: &[Cells]) -> bool {
    let size = rows[0].len();
    let rows = &rows[..rows.len().min(size)];
    let fits = |(i, row): (usize, &Cells)| row.len() == size && is_zero(&row[i]);
    rows.len() >= size.min(3)
        && rows.iter().enumerate().all(fits)
        && rows[0].iter().all(|c| is_value(c))
}

/// Whether the second column holds numbers that are no names: allele calls, or a matrix's column.
fn is_other_table(rows: &[Cells]) -> bool {
    let is_mash = |row: &Cells| row.len() == 5 && row[4].contains(&b'/');
    rows.iter().all(|row| {
        row.len() > 1
            && is_number(&row[1])
            && (!is_number(&row[0]) || row.len() > 3 && !is_mash(row))
    })
}

fn names_distances(heading: &[u8]) -> bool {
    let known = ["distance", "distances", "dist", "snps", "snp_distance", "value"];
    known.iter().any(|word| heading.eq_ignore_ascii_case(word.as_bytes()))
}

/// A comma if the cells show it to be one. `1,234` and `1.234` show nothing, and the one that is
/// not usual with this delimiter is then refused as it comes.
fn decimal_mark(rows: &[Cells], delimiter: u8) -> u8 {
    let (usual, other) = if delimiter == b';' { (b',', b'.') } else { (b'.', b',') };
    let shows = |mark: u8| {
        rows.iter().skip(1).flat_map(|row| row.iter().skip(1)).any(|cell| {
            let Some(at) = cell.iter().position(|&byte| byte == mark) else { return false };
            let may_group = at <= 3 && cell[0] != b'0' && cell.len() == at + 4;
            !may_group && parse_cell(cell, mark).0.is_finite()
        })
    };
    if shows(other) && !shows(usual) { other } else { usual }
}

fn value(cell: &[u8]) -> f64 {
    parse_cell(cell, if cell.contains(&b',') { b',' } else { b'.' }).0
}

/// A number or a mark for a missing one.
fn is_value(cell: &[u8]) -> bool {
    value(cell) != TEXT
}

fn is_number(cell: &[u8]) -> bool {
    value(cell).is_finite()
}

fn is_zero(cell: &[u8]) -> bool {
    value(cell) == 0.0
}

fn unrecognised(header: Option<&(u64, Cells)>, cells: &Cells, after_another: bool) -> Error {
    let start = excerpt(&cells[0]);
    match header.filter(|(_, header)| header.len() > 1) {
        Some(_) => Error::new(format!("the row {start} is not among the column names"))
            .help("rows and columns need the same names; seqdist reads allele profiles"),
        None if after_another => {
            Error::new(format!("the line that starts with {start} follows a complete matrix"))
                .help("remove it, or start it with #")
        }
        None => Error::new("this is not a distance matrix in any known form").help(
            "one starts with a count of taxa or a row of names, then has a row of distances for \
             each; or it has two names and a distance on each line",
        ),
    }
}
