//! A file of a header and an array, read from the front. It is unpacked on the way, and never further than the header
//! says that it reaches.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::refusal::{cut_off, malformed, refusal, undecodable};
use super::{file, foreign, gzip, text};
use crate::field::{Samples, Scalar, count};
use crate::{Error, ReadError, Result, limits, memory};

/// The most bytes of a header, with whatever it says to skip.
const HEADER_BYTES: u64 = 64 << 20;

/// Deflate unpacks to no more than this many times its size.
const DEFLATE_RATIO: u64 = 1032;

/// An array, as a header describes it.
pub(super) struct Layout {
    pub shape: Vec<usize>,
    /// The arrays that follow each other. Only the first is read.
    pub frames: u64,
    pub scalar: Scalar,
    pub big_endian: bool,
}

impl Layout {
    fn bytes(&self) -> u64 {
        count(&self.shape).saturating_mul(self.scalar.bytes() as u64)
    }

    fn denied(&self, but: impl std::fmt::Display) -> Error {
        let shape = self.shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ");
        let frames = if self.frames > 1 { format!(" × {}", self.frames) } else { String::new() };
        refusal(ReadError::WrongCount(format!(
            "it lists {shape}{frames} samples of {} bits, but {but}",
            8 * self.scalar.bytes()
        )))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packing {
    Gzip,
    Zlib,
}

pub(super) struct Stream {
    reader: Box<dyn BufRead>,
    file_size: u64,
    is_packed: bool,
    /// The bytes that have been read.
    position: u64,
}

impl Stream {
    /// A file that starts with a header, which gzip may have packed whole.
    pub fn open(path: &Path) -> Result<Self> {
        let mut stream = Self::raw(path)?;
        let opening = stream.opening()?;
        match foreign::placeholder(opening) {
            _ if opening.is_empty() => Err(refusal(ReadError::Empty)),
            Some(cause) => Err(refusal(cause)),
            None if gzip::is_packed(opening) => Ok(stream.unpacked(Packing::Gzip)),
            None => Ok(stream),
        }
    }

    fn raw(path: &Path) -> Result<Self> {
        let file_size = file::size(path)?;
        let reader = Box::new(BufReader::with_capacity(1 << 16, File::open(path).map_err(failure)?));
        Ok(Self { reader, file_size, is_packed: false, position: 0 })
    }

    /// Hands `read` the data file that a header names, which must lie in the header's folder.
    pub fn beside<T>(header: &Path, name: &str, read: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let opened = file::beside(header, &name.replace('\\', "/"), ReadError::DataOutsideFolder).and_then(|path| {
            let mut stream = Self::raw(&path)?;
            foreign::placeholder(stream.opening()?).map_or(Ok(stream), |cause| Err(refusal(cause)))
        });
        opened.and_then(read).map_err(|error| refusal(ReadError::DataFile { name: name.into(), source: error.into() }))
    }

    /// The rest of it, unpacked.
    pub fn unpacked(self, packing: Packing) -> Self {
        let reader: Box<dyn BufRead> = match packing {
            Packing::Gzip => Box::new(BufReader::new(MultiGzDecoder::new(self.reader))),
            Packing::Zlib => Box::new(BufReader::new(ZlibDecoder::new(self.reader))),
        };
        Self { reader, is_packed: true, ..self }
    }

    /// Some of the bytes that come next.
    pub fn opening(&mut self) -> Result<&[u8]> {
        self.reader.fill_buf().map_err(failure)
    }

    /// The next bytes of the header.
    pub fn header(&mut self, length: u64) -> Result<Vec<u8>> {
        self.advance(length)?;
        let mut bytes = Vec::new();
        match self.reader.by_ref().take(length).read_to_end(&mut bytes).map_err(failure)? as u64 == length {
            true => Ok(bytes),
            false => Err(cut_off("before its samples")),
        }
    }

    fn advance(&mut self, length: u64) -> Result<()> {
        self.position = self.position.saturating_add(length);
        match self.position <= HEADER_BYTES {
            true => Ok(()),
            false => Err(malformed(format!("its header is said to run on past {} MiB", HEADER_BYTES >> 20))),
        }
    }

    /// The next line of the header, without its ending. `None` at the end of the file.
    pub fn line(&mut self) -> Result<Option<String>> {
        let (mut line, mut ending) = (Vec::new(), None);
        loop {
            let bytes = self.opening()?;
            let length = match (ending, bytes) {
                (None, []) if line.is_empty() => return Ok(None),
                (Some(b'\r'), [b'\n', ..]) => {
                    ending = Some(b'\n');
                    1
                }
                (Some(_), _) | (_, []) => return Ok(Some(text::plain(&text::decode(&line)).trim().to_owned())),
                (None, _) => {
                    let end = memchr::memchr2(b'\n', b'\r', bytes);
                    line.extend(&bytes[..end.unwrap_or(bytes.len())]);
                    ending = end.map(|end| bytes[end]);
                    end.map_or(bytes.len(), |end| end + 1)
                }
            };
            self.reader.consume(length);
            self.advance(length as u64)?;
        }
    }

    /// Skips so many bytes or, for −1, all but the array at the end of the file.
    pub fn skip(&mut self, bytes: i64, layout: &Layout) -> Result<()> {
        let to_array =
            self.file_size.saturating_sub(self.position).saturating_sub(layout.bytes().saturating_mul(layout.frames));
        match u64::try_from(bytes) {
            Ok(bytes) => self.header(bytes).map(drop),
            Err(_) if bytes == -1 && !self.is_packed => self.header(to_array).map(drop),
            Err(_) => Err(malformed(format!("it says to skip {bytes} bytes"))),
        }
    }

    /// Reads the array. A header is refused if the file holds less than it lists, or a whole layer more.
    pub fn samples(mut self, layout: &Layout) -> Result<Samples> {
        let (wanted, left) = (layout.bytes(), self.file_size.saturating_sub(self.position));
        let all = wanted.saturating_mul(layout.frames);
        let layer = (wanted / layout.shape.iter().max().map_or(1, |&side| side.max(1) as u64)).max(16);
        if !self.is_packed && (left < all || left - all >= layer) {
            return Err(layout.denied(format_args!("the file has {left} bytes for them, and not {all}")));
        } else if self.is_packed && all > self.file_size.saturating_mul(DEFLATE_RATIO) {
            return Err(layout.denied(format_args!("{} packed bytes cannot hold so many", self.file_size)));
        }
        require_no_bomb(wanted, self.file_size)?;
        memory::require(wanted, "reading it")?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(wanted as usize).map_err(|error| failure(error.into()))?;
        let read = self.reader.by_ref().take(wanted).read_to_end(&mut bytes).map_err(failure)?;
        if (read as u64) < wanted {
            return Err(layout.denied(format_args!("its data unpack to only {read} bytes")));
        }
        // Reading on to the end checks the data against their checksum. As with `gunzip`, padding after it is ignored.
        match io::copy(&mut self.reader.take(if layout.frames == 1 { layer } else { 0 }), &mut io::sink()) {
            Ok(more) if more == layer => Err(layout.denied("its data unpack to more")),
            Err(error) if error.to_string().contains("checksum") => Err(failure(error)),
            _ => Ok(Samples::of_bytes(bytes, layout.scalar, layout.big_endian)),
        }
    }

    /// Reads an array that is written as text.
    pub fn numbers(self, layout: &Layout) -> Result<Samples> {
        let (mut bytes, most) = (Vec::new(), gzip::most_unpacked(self.file_size));
        memory::require(3 * self.file_size, "reading it")?;
        self.reader.take(most).read_to_end(&mut bytes).map_err(failure)?;
        let text = text::decode(&bytes);
        let words = text.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
        let number =
            |word: &str| word.parse().map_err(|_| malformed(format!("its sample '{word:.24}' is not a number")));
        let values = words.map(number).collect::<Result<Vec<f32>>>()?;
        match count(&layout.shape).checked_mul(layout.frames) == Some(values.len() as u64) {
            true => Ok(Samples::of(&values[..values.len() / layout.frames as usize])),
            false => Err(layout.denied(format_args!("it holds {} numbers", values.len()))),
        }
    }
}

/// Refuses samples that would swell too far beyond their file's size.
pub(super) fn require_no_bomb(unpacked: u64, file_size: u64) -> Result<()> {
    match unpacked <= limits::UNPACKED_SAMPLES.saturating_add(file_size.saturating_mul(limits::GZIP_RATIO)) {
        true => Ok(()),
        false => Err(refusal(ReadError::SampleBomb(unpacked))),
    }
}

fn failure(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => cut_off("in its compressed data"),
        ErrorKind::InvalidInput | ErrorKind::InvalidData => undecodable("compressed data", error),
        _ => refusal(ReadError::Io(error)),
    }
}
