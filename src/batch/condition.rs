//! Whether a view's file is whole, judged by its first and last bytes.
//!
//! A file is renamed into place once it is written, but a power cut or an interrupted copy can still leave it empty,
//! cut short, or with zeros for its tail.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::checksum::Checksum;
use super::maps::write_npy;
use crate::camera::Size;

/// The bytes that are read at each end. They hold the header of an `.npy`.
const END: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Missing,
    /// Empty, or it starts as its format does and lacks the end.
    Cut,
    /// Complete, though someone may have edited it.
    Whole,
    /// Not a file of its format, so no run wrote it.
    Foreign,
}

impl Condition {
    /// `size` is the picture's, and `written` is the file's checksum, if its run lived to record one.
    pub fn of(path: &Path, size: Size, written: Option<Checksum>) -> Self {
        let length = match path.metadata() {
            Ok(file) if file.is_file() => file.len(),
            Err(_) if !path.is_symlink() => return Self::Missing,
            _ => return Self::Foreign,
        };
        let Ok([head, tail]) = ends(path, length) else { return Self::Foreign };
        let ends_with = |end: &[u8]| tail.trim_ascii_end().ends_with(end);
        let (start, complete): (&[u8], _) = match path.extension().and_then(|extension| extension.to_str()) {
            Some("png") => (b"\x89PNG", ends_with(b"IEND\xAE\x42\x60\x82")),
            Some("svg") => (b"<", ends_with(b"</svg>")),
            Some("pdf") => (b"%PDF", ends_with(b"%%EOF")),
            Some("dxf") => (b"0\nSECTION", ends_with(b"EOF")),
            Some("json") => (b"{", ends_with(b"}")),
            Some("npy") => (b"\x93NUMPY", is_complete_array(&head, length, size)),
            _ => (b"", length > 0 && written.is_none_or(|written| length >= written.length)),
        };
        match starts_like(&head, start) {
            false => Self::Foreign,
            true if complete || written.is_some_and(|written| length > written.length) => Self::Whole,
            true => Self::Cut,
        }
    }
}

/// Whether `bytes` could be what is left of a file that began with `start`.
pub(super) fn starts_like(bytes: &[u8], start: &[u8]) -> bool {
    let left = without_zeroed_tail(bytes);
    left.starts_with(start) || start.starts_with(left)
}

pub(super) fn without_zeroed_tail(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// The first and the last bytes of a file.
pub(super) fn ends(path: &Path, length: u64) -> io::Result<[Vec<u8>; 2]> {
    let mut file = File::open(path)?;
    let mut read = |from: u64| {
        let mut bytes = vec![0; length.min(END) as usize];
        file.seek(SeekFrom::Start(from))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok([read(0)?, read(length.saturating_sub(END))?])
}

/// An array with another header was saved by someone else, and is taken as it is.
fn is_complete_array(head: &[u8], length: u64, size: Size) -> bool {
    let values = 4 * u64::from(size[0]) * u64::from(size[1]);
    ["f4", "u4"].iter().all(|kind| {
        let mut header = Vec::new();
        write_npy(&mut header, kind, size, &[]).expect("memory takes any bytes");
        !starts_like(head, &header) || (head.starts_with(&header) && length >= header.len() as u64 + values)
    })
}
