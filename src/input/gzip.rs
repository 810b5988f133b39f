//! gzip, unpacked under a watch on its size.

use std::io::{ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::refusal::{cut_off, refusal, undecodable};
use crate::{ReadError, Result, limits, memory};

/// Bytes unpacked between checks.
const STEP: u64 = 16 << 20;

/// This much may be unpacked at any ratio.
const ALLOWANCE: u64 = 64 << 20;

pub(super) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b, 8])
}

/// Unpacks each member in turn. As with `gunzip`, padding after the last is ignored.
pub(super) fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let (mut bytes, mut decoder) = (Vec::new(), GzDecoder::new(packed));
    loop {
        let count = decoder.by_ref().take(STEP).read_to_end(&mut bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => cut_off("in its gzip data"),
            ErrorKind::OutOfMemory => refusal(ReadError::Io(error)),
            _ => undecodable("gzip data", error),
        })?;
        let (rest, size) = (*decoder.get_ref(), bytes.len() as u64);
        if size > most_unpacked((packed.len() - rest.len()) as u64) {
            return Err(refusal(ReadError::GzipBomb));
        }
        match count as u64 {
            // The buffer doubles as it grows, and is copied.
            STEP => memory::require(packed.len() as u64 + 3 * size, "unpacking it")?,
            _ if is_packed(rest) => decoder = GzDecoder::new(rest),
            _ => return Ok(bytes),
        }
    }
}

/// Ends a stream where [`unpack`] would refuse it at the latest.
pub(super) fn limited(packed_size: u64, decoder: impl Read) -> impl Read {
    decoder.take(most_unpacked(packed_size))
}

/// The most that so many bytes may unpack to, by gzip or zip.
pub(super) fn most_unpacked(packed_size: u64) -> u64 {
    ALLOWANCE + limits::GZIP_RATIO * packed_size
}
