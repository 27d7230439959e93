//! The signs by which each kind of input is known.

use super::{Foreign, Kind};
use crate::number;
use crate::table::{Dialect, lines};

pub(crate) const BCF_MAGIC: &[u8] = b"BCF\x02";

const fn foreign(name: &'static str, remedy: &'static str) -> Foreign {
    Foreign { name, remedy }
}

const SAVE_AS_TEXT: &str = "save it as tab-separated or comma-separated text";
const UNPACK: &str = "unpack it first: only gzip, zstd and xz are unpacked here";

/// The first bytes of files that are not text.
static MAGIC: [(&[u8], Foreign); 5] = [
    (b"PK\x03\x04", foreign("a workbook or a zip archive of binary data", SAVE_AS_TEXT)),
    (b"\xd0\xcf\x11\xe0", foreign("an Excel workbook of binary data", SAVE_AS_TEXT)),
    (b"BZh91AY&SY", foreign("binary data packed by bzip2", UNPACK)),
    (b"BAM\x01", foreign("the binary data of a BAM file", "call variants from it first")),
    (b"\x6c\x1b\x01", foreign("the binary data of a PLINK .bed file", "export it as VCF")),
];
static BINARY: Foreign =
    foreign("binary data", "save it as text; only gzip, zstd and xz are unpacked");
static FASTQ: Foreign = foreign("FASTQ reads", "assemble them and align the results first");
static DISTMAT: Foreign = foreign(
    "the report of EMBOSS distmat",
    "its values are rounded and per 100 sites, so start from the alignment that it was made from",
);
static TRACE: Foreign = foreign(
    "a RevBayes trace, or another table with a column of trees",
    "cut out that column, as `tail -n +2 FILE | cut -f 5` does for the fifth",
);

/// The kind of the input that starts with `head`.
pub(super) fn kind_of(head: &[u8]) -> Kind {
    let text = head.trim_ascii_start();
    let starts = |word: &&str| starts_with(text, word);
    let lines = lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let mut content = lines.clone().skip_while(|line| line[0] == b'#');
    let (first, second) = (content.next().unwrap_or_default(), content.next());
    if text.is_empty() {
        Kind::Empty
    } else if head.starts_with(BCF_MAGIC) || starts(&"##fileformat=vcf") {
        Kind::Variants
    } else if let Some((_, form)) = MAGIC.iter().find(|(magic, _)| head.starts_with(magic)) {
        Kind::Foreign(form)
    } else if text[..text.len().min(1024)].contains(&0) {
        Kind::Foreign(&BINARY)
    } else if heads_its_own_rows(head) {
        Kind::Table
    } else if starts(&"#nexus") {
        Kind::Nexus
    } else if starts(&"#mega") {
        of_mega(lines)
    } else if [">", "# stockholm"].iter().any(starts)
        || is_clustal_title(first)
        || lines.clone().take(30).any(is_msf_heading)
    {
        Kind::Alignment
    } else if starts(&"@") && lines.clone().nth(2).is_some_and(is_fastq_rule) {
        Kind::Foreign(&FASTQ)
    } else if first == b"Distance Matrix" && second.is_some_and(|rule| rule.starts_with(b"-----")) {
        Kind::Foreign(&DISTMAT)
    } else if let Some(kind) = of_phylip(first, second).or_else(|| of_newick(first, second, text)) {
        kind
    } else if second.is_some_and(holds_tree_in_a_column) {
        Kind::Foreign(&TRACE)
    } else if Dialect::of_lines(lines).delimiter != b' ' {
        Kind::Table
    } else {
        Kind::Unknown
    }
}

/// Whether a line is the title that opens a Clustal alignment, whichever aligner wrote it.
pub fn is_clustal_title(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    ["clustal ", "clustalw", "muscle ("].iter().any(|start| starts_with(line, start))
        || line.eq_ignore_ascii_case(b"clustal")
        || (line.ends_with(b" multiple sequence alignment") && line[0] != b'#')
}

/// The line of an MSF file that gives its length and checksum.
fn is_msf_heading(line: &[u8]) -> bool {
    line.ends_with(b"..") && words(line).any(|word| word.starts_with(b"MSF:"))
}

/// MEGA says what it holds, or else shows it: only a sequence has letters after its name.
fn of_mega<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Kind {
    let header = lines.clone().skip(1).take_while(|line| line[0] != b'#');
    let header: Vec<u8> = header.flat_map(words).flatten().map(u8::to_ascii_lowercase).collect();
    let declares = |word: &[u8]| memchr::memmem::find(&header, word).is_some();
    let is_residues = |line: &[u8]| line[0].is_ascii_alphabetic() || line[0] == b'-';
    let mut body = lines.skip(1).skip_while(|line| line[0] != b'#');
    let is_matrix = match body.find(|line| line[0] != b'#') {
        _ if declares(b"datatype=") => declares(b"datatype=distance"),
        Some(line) => !is_residues(line),
        None => false,
    };
    if is_matrix { Kind::Matrix } else { Kind::Alignment }
}

/// Both PHYLIP kinds open with counts; a matrix may repeat its own, so the first row decides.
fn of_phylip(first: &[u8], row: Option<&[u8]>) -> Option<Kind> {
    let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let is_option = |word: &[u8]| word.len() == 1 && word[0].is_ascii_alphabetic();
    let (taxa, sites) = match words(first).take(4).collect::<Vec<_>>()[..] {
        [taxa] => (taxa, None),
        [taxa, sites] => (taxa, Some(sites)),
        [taxa, sites, option] if is_option(option) => (taxa, Some(sites)),
        _ => return None,
    };
    (is_count(taxa) && sites.is_none_or(is_count)).then_some(())?;
    let row = row.unwrap_or_default();
    let ends_in_number = words(row).skip(1).last().map(|last| number::parse(last).is_some());
    Some(match (sites, ends_in_number) {
        _ if row.starts_with(b"(") && row.ends_with(b";") => Kind::Tree,
        (None, _) => Kind::Matrix,
        (Some(sites), _) if spells_binary_sites(row, sites) => Kind::Alignment,
        (Some(sites), None | Some(true)) if sites == taxa => Kind::Matrix,
        // Two taxa whose names are numbers.
        (Some(sites), Some(true)) if [taxa, sites].contains(&words(row).next()?) => Kind::Table,
        (Some(_), _) => Kind::Alignment,
    })
}

/// Whether the first word after the name is a run of 0 and 1: all the `sites`, or a block of ten.
fn spells_binary_sites(row: &[u8], sites: &[u8]) -> bool {
    words(row).nth(1).is_some_and(|run| {
        let is_whole = run.len() > 1 && number::parse(sites) == Some(run.len() as f64);
        (is_whole || run.len() >= 10) && run.iter().all(|state| b"01?-".contains(state))
    })
}

/// A table may start with a bracket too, in a name such as `[Clostridium] scindens`.
fn of_newick(first: &[u8], second: Option<&[u8]>, text: &[u8]) -> Option<Kind> {
    let is_table = second.is_some() && first.contains(&b'\t') && !text.contains(&b';');
    let opens = first.starts_with(b"(") || (first.starts_with(b"[") && text.contains(&b'('));
    let is_lone_tip = second.is_none() && first.ends_with(b";");
    ((opens && !is_table) || is_lone_tip).then_some(Kind::Tree)
}

fn holds_tree_in_a_column(row: &[u8]) -> bool {
    let mut cells = row.split(|&byte| byte == b'\t').skip(1);
    cells.any(|cell| (cell.starts_with(b"(") || cell.starts_with(b"[&")) && cell.ends_with(b";"))
}

/// Whether a header with an empty corner names the first row, whatever the names look like.
fn heads_its_own_rows(head: &[u8]) -> bool {
    let mut rows =
        lines(head).filter(|line| !line.is_empty()).map(|line| line.split(|&byte| byte == b'\t'));
    let (Some(mut header), Some(mut row)) = (rows.next(), rows.next()) else { return false };
    let name = row.next().filter(|name| !name.is_empty());
    header.next() == Some(b"")
        && header.next() == name
        && row.next().and_then(number::parse).is_some()
}

fn is_fastq_rule(line: &[u8]) -> bool {
    line[0] == b'+' && !line.contains(&b'\t')
}

fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
