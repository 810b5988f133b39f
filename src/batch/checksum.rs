//! Checksums, which tell whether a file is still the one that a run read or wrote.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Checksum {
    pub length: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        Self::of_output(&mut io::sink(), |out| io::copy(&mut file, out).map(drop))
    }

    /// Of all that `write` sends to `out`.
    pub fn of_output(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut summing = Summing { out, crc: flate2::Crc::new(), length: 0 };
        write(&mut summing)?;
        Ok(Self { length: summing.length, crc32: summing.crc.sum() })
    }
}

/// flate2's own writer counts in 32 bits.
struct Summing<'a> {
    out: &'a mut dyn Write,
    crc: flate2::Crc,
    length: u64,
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.crc.update(&bytes[..count]);
        self.length += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
