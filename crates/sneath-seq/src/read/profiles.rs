//! Tables of allele profiles, as chewBBACA, EnteroBase and PubMLST write them: a header that
//! names the loci, then a row for each sample with its name first.

use csv::ByteRecord;
use itertools::Itertools;
use sneath_error::{Error, Origin, Result};
use sneath_io::limits::excerpt;
use sneath_io::{Input, Rows, number};
use sneath_matrix::Taxa;

use crate::DataType;
use crate::alignment::{Alignment, BAND, Band, Labels};
use crate::alphabet::{MISSING, Symbol};

/// How callers, R, pandas and spreadsheets say that a locus has no allele.
const NO_CALL: [&str; 22] = [
    "-", "?", ".", "N", "X", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE", "LNF", "PLNF", "NIPH",
    "NIPHEM", "PLOT", "PLOT3", "PLOT5", "LOTSC", "ALM", "ASM", "PAMA",
];

/// Columns that describe a whole profile; they would add one to every distance.
const NOT_LOCI: [&str; 5] = ["ST", "cgST", "rST", "clonal_complex", "scheme"];

/// How microbiome tools head the names of a table of abundances.
const ABUNDANCE_CORNERS: [&str; 7] =
    ["#OTU ID", "#OTU_ID", "OTU ID", "OTU_ID", "OTU", "ASV", "Feature ID"];

const ONLY_LOCI: &str = "keep only the names and the loci, with 0 for a missing call";

#[derive(Debug, Default)]
struct Table {
    header: ByteRecord,
    /// The cell of each locus in a row.
    cells: Vec<usize>,
    labels: Labels,
    taxa: Taxa,
    /// Bands of loci, row by row.
    bands: Vec<Vec<Symbol>>,
}

/// Reads all that is left of `input`.
pub(super) fn read(input: &mut Input, origin: Origin) -> Result<Alignment> {
    let mut rows = Rows::new(input)?;
    let (mut table, mut record) = (Table::default(), ByteRecord::new());
    while let Some(line) = rows.read(&mut record)? {
        table.add(&record).map_err(|error| error.at_line(line))?;
    }
    table.finish(origin)
}

impl Table {
    fn add(&mut self, record: &ByteRecord) -> Result<()> {
        let filled = record.iter().filter(|cell| !cell.trim_ascii().is_empty()).take(2).count();
        if self.header.is_empty() {
            // A lone cell above the header is a title.
            if filled > 1 {
                self.header = record.clone();
            }
            return Ok(());
        }
        // Joined files repeat their header.
        if filled == 0 || *record == self.header {
            return Ok(());
        }
        if self.taxa.is_empty() {
            self.find_loci(record)?;
        }
        self.add_sample(record)
    }

    fn find_loci(&mut self, first_row: &ByteRecord) -> Result<()> {
        // R leaves out the heading of the names.
        if first_row.len() == self.header.len() + 1 && !first_row[self.header.len()].is_empty() {
            self.header = [&b""[..]].into_iter().chain(&self.header).collect();
        }
        let headings = self.header.iter().map(<[u8]>::trim_ascii).enumerate().skip(1);
        let is_call = |(place, heading): (usize, &[u8])| {
            Labels::number(heading).is_some_and(|number| number as usize != place)
                || heading.starts_with(b"INF-")
        };
        if 2 * headings.clone().filter(|&heading| is_call(heading)).count() >= self.header.len() {
            return Err(no_header());
        }
        if is_among(&ABUNDANCE_CORNERS, self.header[0].trim_ascii()) {
            return Err(Error::new(
                "this looks like a table of abundances, not of allele profiles",
            )
            .help("compute distances between its samples elsewhere; nj and upgma read those"));
        }
        for (cell, heading) in headings {
            if heading.eq_ignore_ascii_case(b"distance") {
                return Err(distances());
            }
            if heading.len() >= 8 && heading.iter().all(|byte| b"ACGTUNacgtun-".contains(byte)) {
                return Err(
                    Error::new("this looks like a table of sequences").help("write them as FASTA")
                );
            }
            // EnteroBase's HC0, HC2, … are clusters of whole profiles.
            if heading.is_empty()
                || is_among(&NOT_LOCI, heading)
                || matches!(heading, [b'H', b'C', b'0'..=b'9', ..])
            {
                continue;
            }
            if !self.labels.loci.insert(heading.into()) {
                return Err(Error::new(format!("the locus {} appears twice", excerpt(heading))));
            }
            self.cells.push(cell);
        }
        self.bands.resize(self.cells.len().div_ceil(BAND), Vec::new());
        Ok(())
    }

    fn add_sample(&mut self, record: &ByteRecord) -> Result<()> {
        let name = record[0].trim_ascii();
        self.taxa.push(name)?;
        let named =
            self.header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if record.len() < named || record.iter().skip(named).any(|cell| !cell.is_empty()) {
            let (name, found) = (excerpt(name), record.len());
            return Err(Error::new(format!(
                "{name} has {found} cells, but the header has {named}"
            )));
        }
        for (band, cells) in self.bands.iter_mut().zip(self.cells.chunks(BAND)) {
            for &cell in cells {
                let call = &record[cell];
                band.push(match Labels::number(call) {
                    Some(number) => number,
                    // No locus has an allele of its own name.
                    None if call == &self.header[cell] => return Err(no_header()),
                    None => allele(call, &mut self.labels)?,
                });
            }
        }
        Ok(())
    }

    fn finish(self, origin: Origin) -> Result<Alignment> {
        let Self { labels, taxa, bands, .. } = self;
        if labels.loci.is_empty() {
            return Err(origin.error("the table needs a header of loci and a row for each sample"));
        }
        if taxa.iter().all(|name| labels.loci.contains(name.as_bytes())) {
            return Err(distances());
        }
        check_for_metadata(&bands, &labels, taxa.len())?;
        let by_locus = |rows: Vec<Symbol>| {
            let width = rows.len() / taxa.len();
            let locus = |locus| rows[locus..].iter().step_by(width).copied().collect_vec();
            Band::Alleles((0..width).map(locus).collect())
        };
        let bands = bands.into_iter().map(by_locus).collect();
        let sites = labels.loci.len();
        Ok(Alignment {
            taxa,
            sites,
            data_type: DataType::Alleles,
            bands,
            labels,
            origin,
            known: Default::default(),
        })
    }
}

/// A few columns of words among numbered loci describe the samples, and would add to distances.
fn check_for_metadata(bands: &[Vec<Symbol>], labels: &Labels, samples: usize) -> Result<()> {
    let is_wordy = |&locus: &usize| {
        let rows = &bands[locus / BAND];
        let column = rows[locus % BAND..].iter().step_by(rows.len() / samples);
        let mut calls = column.filter(|&&call| call != MISSING).peekable();
        calls.peek().is_some() && calls.all(|&call| labels.is_word(call))
    };
    match &(0..labels.loci.len()).filter(is_wordy).collect_vec()[..] {
        wordy @ [first, ..] if 2 * wordy.len() < labels.loci.len() => {
            let heading = excerpt(&labels.loci[*first]);
            Err(Error::new(format!("the column {heading} holds words, not alleles"))
                .help(ONLY_LOCI))
        }
        _ => Ok(()),
    }
}

/// Any call but a plain number.
fn allele(call: &[u8], labels: &mut Labels) -> Result<Symbol> {
    let call = call.trim_ascii();
    let call = call.strip_prefix(b"INF-").unwrap_or(call);
    // pandas writes 12 as 12.0 in a column that has a hole.
    let call = call.strip_suffix(b".0").unwrap_or(call);
    if let Some(number) = Labels::number(call) {
        return Ok(number);
    }
    if is_among(&NO_CALL, call) || call.strip_prefix(b"-").and_then(Labels::number).is_some() {
        return Ok(MISSING);
    }
    if call.iter().any(|byte| b".,".contains(byte)) {
        let with_point = call.iter().map(|&byte| if byte == b',' { b'.' } else { byte });
        if number::parse(&with_point.collect_vec()).is_some() {
            return Err(Error::new(format!("{} is no allele", excerpt(call)))
                .help("if these are distances, nj and upgma read them"));
        }
    }
    if call.starts_with(b"#") || !call.iter().all(u8::is_ascii_graphic) {
        return Err(Error::new(format!("{} is no allele", excerpt(call))).help(ONLY_LOCI));
    }
    Ok(labels.symbol(call))
}

fn is_among(words: &[&str], text: &[u8]) -> bool {
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}

fn no_header() -> Error {
    Error::new("the table starts with alleles, not with the names of loci").help("add a header row")
}

fn distances() -> Error {
    Error::new("this looks like a table of distances, not of allele profiles")
        .help("nj and upgma read it and write a tree")
}
