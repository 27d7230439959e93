//! Compression, encodings, line ends and the kinds of input.

use std::io::{self, Read, Write};

use flate2::{Compression, GzBuilder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use sneath_error::Result;
use sneath_io::{Input, Kind};
use sneath_machine::parallel::with_threads;

fn text() -> Vec<u8> {
    (0..40_000).flat_map(|line| format!("line {line}\n").into_bytes()).collect()
}

fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    Input::from_bytes("packed", bytes)?.read_to_end(&mut plain)?;
    Ok(plain)
}

fn gzip(plain: &[u8], header: GzBuilder) -> Vec<u8> {
    let mut encoder = header.write(Vec::new(), Compression::fast());
    encoder.write_all(plain).unwrap();
    encoder.finish().unwrap()
}

/// Members that give their length in a `BC` field, and an empty one to end them.
fn bgzip(plain: &[u8]) -> Vec<u8> {
    let member = |piece| {
        let mut member = gzip(piece, GzBuilder::new().extra(*b"BC\x02\0\0\0"));
        let last = member.len() as u16 - 1;
        member[16..18].copy_from_slice(&last.to_le_bytes());
        member
    };
    plain.chunks(9000).chain([&[][..]]).flat_map(member).collect()
}

fn zstd(plain: &[u8]) -> Vec<u8> {
    compress_to_vec(plain, CompressionLevel::Fastest)
}

#[test]
fn every_member_and_frame_is_unpacked() {
    let text = text();
    let (first, second) = text.split_at(300_000);
    let skippable = b"\x50\x2a\x4d\x18\x03\0\0\0abc".to_vec();
    let frames =
        [skippable.clone(), zstd(first), zstd(b""), skippable.clone(), zstd(second), skippable];
    let [start, end] = [first, second].map(|part| gzip(part, GzBuilder::new()));
    let padded = [start, vec![0; 700], end.clone(), vec![0; 300_000]].concat();
    let mixed = [[bgzip(first), end].concat(), [bgzip(first), bgzip(second), vec![0; 5]].concat()];
    for packed in [padded, bgzip(&text), zstd(&text), frames.concat()].into_iter().chain(mixed) {
        for threads in [1, 3] {
            assert!(with_threads(threads, || unpack(packed.clone())).unwrap() == text);
        }
    }
}

#[test]
fn bgzip_cut_between_two_members_is_an_error() {
    let packed = bgzip(&text());
    let unclosed = packed[..packed.len() - bgzip(b"").len()].to_vec();
    assert!(unpack(unclosed).map(drop).unwrap_err().to_string().contains("end-of-file block"));
}

#[test]
fn binary_calls_pass_untouched() {
    let calls = b"BCF\x02\x02\r\n\xef\xbb\xbf\r\0\xef";
    assert_eq!(unpack(bgzip(calls)).unwrap(), calls);
}

#[test]
fn a_line_past_the_limit_is_refused_before_it_is_held() {
    let mut input = Input::new("endless", b"ok\n".chain(io::repeat(b'x'))).unwrap();
    input.set_line_limit(1000);
    input.next_line().unwrap();
    let error = input.next_line().unwrap_err();
    assert_eq!(error.to_string(), "endless:2: the line is over 1000 bytes long, the limit");
}

#[test]
fn a_cut_or_a_bad_checksum_is_an_error() {
    let skippable =
        b"\x50\x2a\x4d\x18\xff\0\0\0".iter().copied().chain([0; 255]).collect::<Vec<_>>();
    for (name, packed, checksum) in [
        ("gzip", gzip(&text(), GzBuilder::new()), 8),
        ("gzip", bgzip(&text()), 8),
        ("zstd", zstd(&text()), 4),
    ] {
        let mut flipped = packed.clone();
        flipped[packed.len() - checksum] ^= 1;
        let cuts = [5, packed.len() / 2, packed.len() - 1].map(|length| packed[..length].to_vec());
        let tails =
            [&b"junk after the end"[..], &skippable[..100]].map(|tail| [&packed, tail].concat());
        for damaged in cuts.into_iter().chain(tails).chain([flipped]) {
            let error = unpack(damaged).map(drop).unwrap_err().to_string();
            assert!(
                error.starts_with(&format!("packed: the {name} stream is cut short")),
                "{error}"
            );
        }
    }
}

#[test]
fn byte_order_marks_are_obeyed_and_dropped() {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| "\u{feff}é\r\n".encode_utf16().flat_map(order).collect();
    for bytes in [Vec::from("\u{feff}é\r\n"), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(unpack(gzip(&bytes, GzBuilder::new())).unwrap(), "é\n".as_bytes());
    }
}

/// A pipe that gives a few bytes at a time.
struct Trickle(io::Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(1 + self.0.position() as usize % 7);
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn blocks_hold_whole_lines_and_keep_the_count() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text: String = (0..300).map(|line| "\u{fffd}".repeat(line % 30) + line_end).collect();
        let marked = text.replace(line_end, &format!("{line_end}\u{feff}"));
        let mut input = Input::new("pipe", Trickle(io::Cursor::new(marked.into()))).unwrap();
        let (mut buffer, mut joined) = (Vec::new(), String::new());
        while let lines = input.take_lines(50, &mut buffer).unwrap()
            && !lines.is_empty()
        {
            joined += str::from_utf8(&buffer[lines]).unwrap();
            assert!(joined.ends_with('\n'));
            assert_eq!(input.line(), 1 + joined.matches('\n').count() as u64);
        }
        assert_eq!(joined, text.replace(line_end, "\n"));
    }
}

#[test]
fn kinds_are_told_from_content() {
    for (text, kind) in [
        (" \n", Kind::Empty),
        (">a\nACGT\n", Kind::Alignment),
        ("2 2\na AC\nb AG\n", Kind::Alignment),
        ("2 2\na 0 1\nb 1 0\n", Kind::Matrix),
        ("# gene\n2\na\nb 1\n", Kind::Matrix),
        ("\t1\t2\n1\t0\t3\n2\t3\t0\n", Kind::Table),
        ("[Clostridium] scindens\tb\t1\nb\tc\t2\n", Kind::Table),
        ("[&R] (a,\nb);\n", Kind::Tree),
        ("3 1\n(a,b,c);\n", Kind::Tree),
        ("4 4\na 0110\nb 0111\n", Kind::Alignment),
        ("PROBCONS version 1.12 multiple sequence alignment\n\na AC\n", Kind::Alignment),
        ("PileUp\n\n  MSF: 4  Type: N  Check: 1  ..\n", Kind::Alignment),
        ("#mega\nTITLE: two\n#a ACGT\n#b ACGA\n", Kind::Alignment),
        ("#mega\nTITLE: two\n#a\n#b\n0.25\n", Kind::Matrix),
        ("##fileformat=VCFv4.2\n", Kind::Variants),
        ("BCF\x02\x02\0\0", Kind::Variants),
        ("#NEXUS begin data; end; BEGIN TREES; end;", Kind::Tree),
        ("#NEXUS begin trees; end; begin distances; end;", Kind::Matrix),
        ("#NEXUS begin taxa; end;", Kind::Nexus),
        ("hello\n", Kind::Unknown),
    ] {
        assert_eq!(
            Kind::of_content(&mut Input::from_bytes("x", text).unwrap()).unwrap(),
            kind,
            "{text}"
        );
    }
}

#[test]
fn forms_that_nothing_reads_are_refused_by_name() {
    for (text, name) in [
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        ("PK\x03\x04\0\0", "workbook"),
        ("Distance Matrix\n---------------\n\nUncorrected\n", "EMBOSS distmat"),
        ("Iteration\tPosterior\tpsi\n0\t-1.5\t(a[&index=1]:1,b:1)[&index=3]:0;\n", "RevBayes"),
    ] {
        let mut input = Input::from_bytes("x", text).unwrap();
        let error = Kind::of(&mut input).unwrap().mismatch(&input, "a tree");
        assert!(error.to_string().contains(name), "{error}");
    }
}
