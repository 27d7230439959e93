//! The header of a VCF or BCF file.
//!
//! noodles is shown only the lines that are needed. It holds the others to the specification, which
//! many callers' files miss in ways that do not touch their genotypes.

use std::io::Read;

use itertools::Itertools;
use noodles_vcf::header::{ParseError, StringMaps};
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::{MAX_LINE_BYTES, excerpt, too_long};
use sneath_io::unfinished::check_not_failed;
use sneath_matrix::Taxa;

use crate::read::text::{lines, peek_filled_line};

/// The last version that leaves the types of reserved keys to the file.
const VERSION: &str = "##fileformat=VCFv4.2";
/// A record may have this many bytes for each sample.
const CALL_BYTES: usize = 1000;

pub(super) struct Header {
    pub samples: Taxa,
    /// The line that starts with `#CHROM`.
    pub last_line: Vec<u8>,
    /// For BCF, the header that gives each filter, key and chromosome its number.
    pub dictionary: Option<noodles_vcf::Header>,
}

impl Header {
    pub fn read(input: &mut Input) -> Result<Self> {
        let file = input.name().to_owned();
        let is_binary = input.peek(3)?.starts_with(b"BCF");
        let header = if is_binary { Self::of_bcf(input) } else { Self::of_vcf(input) };
        let header = header.map_err(|error| error.in_file(&file))?;
        input.set_line_limit(MAX_LINE_BYTES.max(CALL_BYTES * header.samples.len()));
        Ok(header)
    }

    fn of_vcf(input: &mut Input) -> Result<Self> {
        while let Some((line, text)) = peek_filled_line(input)? {
            check_not_failed(text).map_err(|error| error.at_line(line))?;
            let header = (!text.starts_with(b"##")).then(|| Self::of_last_line(text));
            input.next_line()?;
            if let Some(header) = header {
                return header.map_err(|error| error.at_line(line));
            }
        }
        Err(input.error("the file ends inside its header"))
    }

    fn of_bcf(input: &mut Input) -> Result<Self> {
        let (mut reader, mut text) = (noodles_bcf::io::Reader::from(input), Vec::new());
        let mut reader = reader.header_reader();
        reader.read_magic_number()?;
        reader.read_format_version()?;
        let mut raw = reader.raw_vcf_header_reader()?;
        if raw.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut text)? > MAX_LINE_BYTES {
            return Err(too_long("the header", MAX_LINE_BYTES));
        }
        raw.discard_to_end()?;
        let numbered = [&b"##FILTER="[..], b"##INFO=", b"##FORMAT=", b"##contig="];
        let numbered = lines(&text).filter(|line| numbered.iter().any(|key| line.starts_with(key)));
        let numbered = numbered.map(String::from_utf8_lossy).join("\n");
        let mut dictionary = noodles_vcf::Header::default();
        *dictionary.string_maps_mut() =
            format!("{VERSION}\n{numbered}").parse::<StringMaps>().map_err(faulty)?;
        let header = Self::of_last_line(lines(&text).last().unwrap_or_default())?;
        Ok(Self { dictionary: Some(dictionary), ..header })
    }

    fn of_last_line(line: &[u8]) -> Result<Self> {
        let line = line.trim_ascii_end();
        if !line.starts_with(b"#CHROM\t") {
            let message = format!(
                "expected #CHROM and the other columns, parted by tabs, not {}",
                excerpt(line)
            );
            return Err(Error::new(message));
        }
        let mut parser = noodles_vcf::header::Parser::default();
        for line in [VERSION.as_bytes(), line] {
            parser.parse_partial(line).map_err(faulty)?;
        }
        let samples = Taxa::from_names(parser.finish().map_err(faulty)?.sample_names())?;
        if samples.is_empty() {
            return Err(Error::new("the VCF lists sites alone, with no samples"));
        }
        Ok(Self { samples, last_line: line.to_vec(), dictionary: None })
    }
}

/// Whether `head` starts a VCF that has lost its first line.
pub(super) fn starts_untitled(head: &[u8]) -> bool {
    let first = lines(head).find(|line| !line.starts_with(b"##"));
    first.is_some_and(|line| line.starts_with(b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\t"))
}

fn faulty(error: ParseError) -> Error {
    match error {
        ParseError::DuplicateSampleName(name) => {
            Error::new(format!("duplicate name {}", excerpt(name.as_bytes())))
                .help("each sample needs its own")
        }
        other => {
            Error::new(format!("the header is faulty: {}", excerpt(other.to_string().as_bytes())))
        }
    }
}
