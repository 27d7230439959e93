//! Compression, encodings, line ends and the kinds of input.

use std::io::{self, Read, Write};

use flate2::{Compression, GzBuilder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use sneath_error::Result;
use sneath_io::{Input, Kind};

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

/// Members with a `BC` field, and an empty one to end them.
fn bgzip(plain: &[u8]) -> Vec<u8> {
    let member = |piece| gzip(piece, GzBuilder::new().extra(*b"BC\x02\0\0\0"));
    plain.chunks(65_280).chain([&[][..]]).flat_map(member).collect()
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
    for packed in [gzip(&text, GzBuilder::new()), bgzip(&text), zstd(&text), frames.concat()] {
        assert!(unpack(packed).unwrap() == text);
    }
}

#[test]
fn a_cut_or_a_bad_checksum_is_an_error() {
    let skippable =
        b"\x50\x2a\x4d\x18\xff\0\0\0".iter().copied().chain([0; 255]).collect::<Vec<_>>();
    for (name, packed, checksum) in
        [("gzip", gzip(&text(), GzBuilder::new()), 8), ("zstd", zstd(&text()), 4)]
    {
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
        assert_eq!(unpack(gzip(&bytes, GzBuilder::new())).unwrap(), "é\r\n".as_bytes());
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
        let text: String = (0..300).map(|line| "x".repeat(line % 90) + line_end).collect();
        let mut input = Input::new("pipe", Trickle(io::Cursor::new(text.clone().into()))).unwrap();
        let (mut buffer, mut joined) = (Vec::new(), String::new());
        while let lines = input.take_lines(50, &mut buffer).unwrap()
            && !lines.is_empty()
        {
            joined += str::from_utf8(&buffer[lines]).unwrap();
            assert!(joined.ends_with(line_end));
            assert_eq!(input.line(), 1 + joined.matches(line_end).count() as u64);
        }
        assert_eq!(joined, text);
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
        ("@read\nACGT\n+\nIIII\n", Kind::Reads),
        ("PK\x03\x04\0\0", Kind::Binary),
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
