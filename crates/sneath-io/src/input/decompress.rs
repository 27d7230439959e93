//! Compressed bytes to plain bytes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::bgzip::{self, Bgzip};
use super::gzip::Members;

pub(super) type Bytes = Box<dyn Read + Send>;

const COMPRESSED_BUFFER: usize = 1 << 17;

/// The window of `zstd --long=31`, the largest there is. Memory is taken only as it fills.
const MAX_ZSTD_WINDOW: u64 = 1 << 31;

/// Unpacks gzip (bgzip included), zstd and xz, and passes anything else through.
pub(super) fn decompress(source: Bytes) -> io::Result<Bytes> {
    let (magic, whole) = first_bytes(source, bgzip::HEADER)?;
    let buffered = |whole| BufReader::with_capacity(COMPRESSED_BUFFER, whole);
    Ok(match magic[..] {
        _ if bgzip::member_length(&magic).is_some() => {
            Box::new(Explained("gzip", Bgzip::new(buffered(whole))))
        }
        [0x1f, 0x8b, ..] => Box::new(Explained("gzip", Members::new(buffered(whole))?)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let frames = ZstdFrames { source: buffered(whole), frame: FrameDecoder::new() };
            Box::new(Explained("zstd", frames))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            Box::new(Explained("xz", XzReader::new(buffered(whole), true)))
        }
        _ => whole,
    })
}

/// Up to `count` bytes from the start of `source`, and all of it still to be read.
pub(super) fn first_bytes(mut source: Bytes, count: usize) -> io::Result<(Vec<u8>, Bytes)> {
    let mut first = Vec::new();
    source.by_ref().take(count as u64).read_to_end(&mut first)?;
    Ok((first.clone(), Box::new(Cursor::new(first).chain(source))))
}

/// Words a decoder's errors for a user.
struct Explained<R>(&'static str, R);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            let message = format!("the {} stream is cut short or damaged ({error})", self.0);
            io::Error::new(error.kind(), message)
        })
    }
}

/// Every frame of a zstd stream with its checksum checked; `ruzstd` itself stops after one.
struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { source, frame } = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                frame.decode_blocks(&mut *source, one_block).map_err(io::Error::other)?;
                continue;
            }
            let stored = frame.get_checksum_from_data();
            if stored.is_some() && stored != frame.get_calculated_checksum() {
                return Err(io::Error::other("the checksum does not match"));
            }
            if source.fill_buf()?.is_empty() {
                return Ok(0);
            }
            // A decoder that is used again would reserve the whole window at once.
            *frame = FrameDecoder::new();
            frame.set_max_window_size(MAX_ZSTD_WINDOW);
            match frame.reset(&mut *source) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => skip(source, length.into())?,
                started => started.map_err(io::Error::other)?,
            }
        }
        frame.read(buffer)
    }
}

fn skip(source: &mut impl Read, length: u64) -> io::Result<()> {
    let skipped = io::copy(&mut source.take(length), &mut io::sink())?;
    if skipped == length { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
