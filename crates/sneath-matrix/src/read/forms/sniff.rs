//! What the cells of a table's first lines say about it. Names may be numbers, so each test looks
//! for what only its own form has, such as a row name among the headings or a diagonal of zeros.

use super::wide::Header;
use crate::read::text::{PairColumns, TEXT, parse_cell};

/// How many lines are looked at.
pub(super) const WINDOW: usize = 6;

/// The cells of one line, less any empty ones at its end.
pub(super) type Cells = Vec<Vec<u8>>;

/// The first row, if it heads a column for each taxon.
pub(super) fn wide_header(rows: &[Cells]) -> Option<Header> {
    let (first, rest) = rows.split_first()?;
    let (row, is_blank) = (rest.first()?, first.first()?.is_empty());
    let heads_bare_rows = row.len() == first.len() && rest.len() >= first.len().min(WINDOW - 1);
    if !is_blank && heads_bare_rows && is_square(rest) {
        return Some(Header { names: first.clone(), has_row_names: false });
    }
    if row[0].is_empty() || !first.contains(&row[0]) || is_our_long_header(first) || is_square(rows)
    {
        return None;
    }
    // R writes no cell above the row names.
    let lacks_corner = !is_blank
        && (row.len() == first.len() + 1 || (first[0] == row[0] && !first[1..].contains(&row[0])));
    let names = &first[usize::from(!lacks_corner)..];
    let has_own_zero = |row: &Cells| {
        let own = names.iter().position(|name| *name == row[0]);
        row.len() == names.len() + 1 && own.is_some_and(|own| is_zero(&row[own + 1]))
    };
    let could_be_pair = !is_blank && first.get(2).is_some_and(|cell| is_number(cell));
    let is_sure = if could_be_pair {
        rest.len() >= names.len().min(2) && rest.iter().take(names.len()).all(has_own_zero)
    } else {
        // The long form has a second name where a table has its first distance.
        let has_distance = |row: &Cells| row.get(1).is_none_or(|cell| is_value(cell));
        is_blank
            || has_distance(row)
            || rest.get(1).is_some_and(|next| has_distance(next) && names.contains(&next[0]))
    };
    is_sure.then(|| Header { names: names.to_vec(), has_row_names: true })
}

/// The columns of the long form, if the first row is its header.
pub(super) fn long_header(rows: &[Cells]) -> Option<PairColumns> {
    let (first, rest) = rows.split_first()?;
    let (row, is_blank) = (rest.first()?, first.first()?.is_empty());
    // R and pandas number the rows, under an empty heading or none.
    let unheaded = usize::from(row.len() == first.len() + 1 && is_number(&row[0]));
    let first_name = usize::from(is_blank || unheaded == 1);
    let heading = |column: usize| first.get(column - unheaded);
    let fit = |&column: &usize| heading(column).and_then(|cell| distance_heading(cell));
    let named = (first_name + 2..row.len()).filter(|column| fit(column).is_some()).min_by_key(fit);
    let distance = named.unwrap_or(first_name + 2);
    let has_names = match first_name {
        0 => named.is_some() || !is_other_table(rest),
        _ => is_number(&row[0]) && (named.is_some() || !is_number(row.get(2)?)),
    };
    // A first pair with a mistyped distance must not pass for a header.
    let is_word = |cell: &[u8]| !is_value(cell) && !cell[0].is_ascii_digit();
    let has_distances = rest.iter().any(|row| row.get(distance).is_some_and(|cell| is_value(cell)));
    (has_names && !row[0].is_empty() && is_word(heading(distance)?) && has_distances)
        .then_some(PairColumns { first_name, distance })
}

/// The columns of the long form, if the first row is a pair.
pub(super) fn first_pair(rows: &[Cells]) -> Option<PairColumns> {
    let first = rows.first()?;
    let is_pair = is_value(first.get(2)?) && !first[0].is_empty();
    // `distclust` heads its clusters with `name` and its thresholds.
    let is_surely_pair = first.len() == 3 && first[0] != b"name";
    (is_pair && !is_square(rows) && (is_surely_pair || !is_other_table(rows)))
        .then_some(PairColumns { first_name: 0, distance: 2 })
}

fn is_our_long_header(cells: &Cells) -> bool {
    cells.starts_with(&[b"a".into(), b"b".into(), b"distance".into()])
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

/// How well `heading` names distances, if it does: the lower the better.
pub(super) fn distance_heading(heading: &[u8]) -> Option<usize> {
    const WORDS: [&str; 8] =
        ["distance", "distances", "dist", "dissimilarity", "snps", "snp", "differences", "diffs"];
    let is_value = heading.eq_ignore_ascii_case(b"value");
    WORDS.iter().position(|word| has_word(heading, word)).or(is_value.then_some(WORDS.len()))
}

pub(super) fn has_word(heading: &[u8], word: &str) -> bool {
    let mut words = heading.split(|byte| !byte.is_ascii_alphabetic());
    words.any(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

/// A comma if the cells show it to be one. `1,234` and `1.234` show nothing, and the one that is
/// not usual with this delimiter is then refused as it comes.
pub(super) fn decimal_mark(rows: &[Cells], delimiter: u8) -> u8 {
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

pub(super) fn is_number(cell: &[u8]) -> bool {
    value(cell).is_finite()
}

fn is_zero(cell: &[u8]) -> bool {
    value(cell) == 0.0
}
