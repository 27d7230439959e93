//! The records of BCF. noodles reads what describes a site, and the genotypes are read here, as it
//! hands them out one boxed allele at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use itertools::Itertools;
use noodles_vcf::variant::record::{AlternateBases, Filters};
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::too_long;

use super::calls::{Parser, Simple};
use super::lanes::{holds, padded};
use super::{BATCH_BYTES, Batch};

/// A record starts with the lengths of its two parts: the site, and the samples' values.
const LENGTHS: usize = 8;
/// The site's fixed fields end with the numbers of alleles, of samples and of keys.
const FIXED: usize = 24;
const LONGEST_RECORD: usize = 1_000_000_000;

/// An allele is stored as twice its number plus 2, plus 1 if phased. These mean no allele.
const NO_VALUE: u8 = 0x80;
const END_OF_VECTOR: u8 = 0x81;

/// Takes whole records. `taken` counts them.
pub(super) fn take(input: &mut Input, taken: &mut u64, mut buffer: Vec<u8>) -> Result<Batch> {
    let first = *taken + 1;
    buffer.clear();
    while buffer.len() < BATCH_BYTES && !input.peek(1)?.is_empty() {
        *taken += 1;
        let length =
            lengths(input.peek(LENGTHS)?).map_or(0, |[site, values]| site + values) + LENGTHS;
        if length > LONGEST_RECORD {
            return Err(too_long(&format!("record {taken}"), LONGEST_RECORD));
        }
        if input.peek(length)?.len() < length {
            return Err(Error::new(format!("the file ends inside record {taken}")));
        }
        buffer.extend_from_slice(input.advance(length));
    }
    Ok(Batch { range: 0..buffer.len(), buffer, first })
}

pub(super) fn parse(
    batch: &Batch,
    dictionary: &noodles_vcf::Header,
    parser: &mut Parser,
) -> Result<()> {
    let (mut rest, mut record) = (&batch.buffer[..], noodles_bcf::Record::default());
    for number in batch.first.. {
        let Some([site, values]) = lengths(rest) else { break };
        let bytes;
        (bytes, rest) = rest.split_at(LENGTHS + site + values);
        let parsed = parse_record(bytes, site, &mut record, dictionary, parser);
        parsed.map_err(|error| error.about(format_args!("record {number}")))?;
    }
    Ok(())
}

fn lengths(record: &[u8]) -> Option<[usize; 2]> {
    let both = record.first_chunk::<LENGTHS>()?;
    Some([&both[..4], &both[4..]].map(unsigned))
}

fn parse_record(
    bytes: &[u8],
    site: usize,
    record: &mut noodles_bcf::Record,
    dictionary: &noodles_vcf::Header,
    parser: &mut Parser,
) -> Result<()> {
    let (samples, damaged) = (parser.samples.len(), || Error::new("it is damaged"));
    let (site, values) = bytes[LENGTHS..].split_at(site);
    check_site(site, samples).ok_or_else(damaged)?;
    noodles_bcf::io::Reader::from(bytes).read_record(record)?;
    let (reference, others) = (record.reference_bases(), record.alternate_bases());
    let others = others.iter().map_ok(str::as_bytes).filter_ok(|&allele| allele != b".");
    let alleles: Vec<_> = [Ok(reference.as_ref())].into_iter().chain(others).try_collect()?;
    let passed =
        record.filters().iter(dictionary).all(|name| name.is_ok_and(|name| name == "PASS"));
    if !parser.admits(passed, &alleles) {
        return Ok(());
    }
    let chromosome = record.reference_sequence_name(dictionary.string_maps())?;
    let position = record.variant_start().transpose()?.map_or(0, usize::from).to_string();
    parser.check_new(chromosome.as_bytes(), position.as_bytes(), &alleles)?;
    let key = dictionary.string_maps().strings().get_index_of("GT");
    let Some(Vector { size, values: calls }) = find(values, key, samples).ok_or_else(damaged)?
    else {
        return Err(Error::new("it has no GT").help("call the genotypes first"));
    };
    let width = calls.len() / samples;
    let is_added = size == 1
        && width <= 2
        && dispatch!(sneath_machine::simd::level(), simd => {
            parser.add_simple(&alleles, #[inline(always)] |word| sort(simd, &calls[64 * width * word..], width))
        });
    if is_added {
        Ok(())
    } else {
        parser.add_any(&alleles, calls.chunks(width), |call| decode(call, size))
    }
}

/// Values of one type, each of `size` bytes.
struct Vector<'a> {
    size: usize,
    values: &'a [u8],
}

/// Takes a type and a length, and so many values of it for each of `samples`.
fn take_vector<'a>(bytes: &mut &'a [u8], samples: usize) -> Option<Vector<'a>> {
    let size_of =
        |descriptor: u8| [0, 1, 2, 4, 0, 4, 0, 1].get(usize::from(descriptor & 15)).copied();
    let descriptor = *bytes.split_off_first()?;
    let length = match descriptor >> 4 {
        // A longer length follows as an integer of its own.
        15 => {
            let size =
                size_of(*bytes.split_off_first().filter(|&&next| matches!(next, 0x11..=0x13))?)?;
            unsigned(bytes.split_off(..size)?)
        }
        short => short.into(),
    };
    let size = size_of(descriptor)?;
    Some(Vector { size, values: bytes.split_off(..(size * length).checked_mul(samples)?)? })
}

/// Checks what noodles takes on trust: that the identifier, alleles and filters lie within the site.
fn check_site(site: &[u8], samples: usize) -> Option<()> {
    let (fixed, mut rest) = site.split_at_checked(FIXED)?;
    let alleles = unsigned(&fixed[18..20]);
    (alleles > 0 && unsigned(&fixed[20..23]) == samples).then_some(())?;
    (0..alleles + 2).try_for_each(|_| take_vector(&mut rest, 1).map(drop))
}

/// The samples' values for `key` if there are any, unless they are damaged.
fn find(mut values: &[u8], key: Option<usize>, samples: usize) -> Option<Option<Vector<'_>>> {
    while !values.is_empty() {
        let own = take_vector(&mut values, 1).filter(|own| own.values.len() == own.size)?;
        let vector = take_vector(&mut values, samples)?;
        if Some(unsigned(own.values)) == key && !vector.values.is_empty() {
            return Some(Some(vector));
        }
    }
    Some(None)
}

fn unsigned(little_endian: &[u8]) -> usize {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// Sorts the first 64 of `calls`, which have one byte each or two.
#[inline(always)]
fn sort<S: Simd>(simd: S, calls: &[u8], width: usize) -> Simple {
    let mut spare = [0; 128];
    let bytes = padded(calls, 0, &mut spare).as_chunks::<64>().0;
    let (low, high) =
        (u8x64::load_array_ref(simd, &bytes[0]), u8x64::load_array_ref(simd, &bytes[1]));
    let (first, second) = if width == 1 { (low, low) } else { low.deinterleave(high) };
    let second = second.simd_eq(END_OF_VECTOR).select(first, second);
    let (first, second) = (first >> 1, second >> 1);
    Simple {
        understood: holds(first, &[0, 1, 2]) & holds(second, &[0, 1, 2]),
        alternative: [holds(first, &[2]), holds(second, &[2])],
        missing: [holds(first, &[0]), holds(second, &[0])],
    }
}

/// The alleles of a call whose integers have `size` bytes.
fn decode(call: &[u8], size: usize) -> Option<Vec<Option<usize>>> {
    let no_value = usize::from(NO_VALUE) << (8 * (size - 1));
    let values = call.chunks(size).map(unsigned).take_while(|&value| value != no_value + 1);
    Some(values.map(|value| (value / 2).checked_sub(1).filter(|_| value != no_value)).collect())
}
