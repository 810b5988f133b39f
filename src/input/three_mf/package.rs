//! The zip archive, its parts and their relationships, by the Open Packaging Conventions.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::xml;
use crate::input::gzip::most_unpacked;
use crate::input::refusal::{cut_off, malformed, refusal, undecodable, unsupported};
use crate::parallel::Jobs;
use crate::{Error, ReadError, Result, memory};

/// How a zip archive starts.
pub(in crate::input) const SIGNATURE: &[u8] = b"PK\x03\x04";
/// How its last record starts.
const END_SIGNATURE: &[u8] = b"PK\x05\x06";

const RELATIONSHIPS_PART: &str = "/_rels/.rels";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const ROOT_MODEL: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Each part's place in the archive, under its [`part_name`].
    entries: HashMap<String, usize>,
    file_size: u64,
    /// The sizes of the parts read so far.
    packed: u64,
    unpacked: u64,
}

/// The one spelling of a part's name: from the root, decoded, and in lower case.
pub(super) fn part_name(uri: &str) -> String {
    let path = percent_decode_str(uri).decode_utf8_lossy().to_ascii_lowercase();
    path.split(['/', '\\']).filter(|step| !["", "."].contains(step)).flat_map(|step| ["/", step]).collect()
}

impl<'a> Package<'a> {
    /// `file_size` is that of the file as it came, which gzip may have made smaller than `bytes`.
    pub fn open(bytes: &'a [u8], file_size: u64) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| match bytes.starts_with(SIGNATURE) {
            false => malformed("it is not a zip archive, as every 3MF is"),
            true if memchr::memmem::rfind(bytes, END_SIGNATURE).is_none() => cut_off("before its zip directory ends"),
            true => damaged(error),
        })?;
        // No relationship can name a part whose name is not text.
        let names = archive.file_names().zip(0..);
        let entries = names.filter_map(|(name, index)| Some((part_name(&name.ok()?), index))).collect();
        Ok(Self { archive, entries, file_size, packed: 0, unpacked: 0 })
    }

    /// The name of the part that holds the build.
    pub fn root_model(&mut self) -> Result<String> {
        if !self.entries.contains_key(RELATIONSHIPS_PART) {
            return Err(unsupported(
                "it is a zip archive with no _rels/.rels, and so no 3MF; if there is a mesh in it, unpack it first",
            ));
        }
        let target = |bytes: &[u8]| {
            xml::read(bytes, RELATIONSHIPS, "Relationships", |xml, root| {
                while let Some(link) = xml.child(root, RELATIONSHIPS)? {
                    if link.attribute("Type")?.is_some_and(|kind| kind.eq_ignore_ascii_case(ROOT_MODEL)) {
                        return Ok(link.attribute("Target")?.map(|target| part_name(&target)));
                    }
                }
                Ok(None)
            })
        };
        let root = self.read(&[RELATIONSHIPS_PART.into()], target)?.pop().flatten();
        root.ok_or_else(|| malformed("its _rels/.rels names no 3D model"))
    }

    /// Unpacks and parses parts in parallel, if the sizes that they declare are within bounds.
    pub fn read<T: Send>(&mut self, names: &[String], parse: impl Fn(&[u8]) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut parts = Vec::new();
        for name in names {
            let &index = self.entries.get(name).ok_or_else(|| malformed(format!("its part {name:?} is missing")))?;
            let entry = self.archive.by_index_raw(index).map_err(damaged)?;
            if entry.encrypted() {
                return Err(unsupported("it is encrypted; save it without a password"));
            }
            if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&entry.compression()) {
                return Err(unsupported(
                    "it is compressed by another method than Deflate, which 3MF asks for; export it again",
                ));
            }
            // Entries can overlap, or overstate what they take up.
            self.packed = self.packed.saturating_add(entry.compressed_size()).min(self.file_size);
            self.unpacked = self.unpacked.saturating_add(entry.size());
            parts.push((name, index));
        }
        if self.unpacked > most_unpacked(self.packed) {
            return Err(refusal(ReadError::ZipBomb));
        }
        // What is parsed takes no more room than its text.
        memory::require(self.file_size + 2 * self.unpacked, "unpacking it")?;
        let read = |(name, index): (&String, usize)| parse(&self.unpack(index)?).map_err(|error| in_part(name, error));
        parts.into_iter().map_jobs(read).into_iter().collect()
    }

    fn unpack(&self, index: usize) -> Result<Vec<u8>> {
        let mut archive = self.archive.clone();
        let entry = archive.by_index(index).map_err(damaged)?;
        let size = entry.size();
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // Asking for a byte more reaches the end, where the checksum is tested.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| undecodable("zip archive", error))?;
        match bytes.len() as u64 == size {
            true => Ok(bytes),
            false => Err(malformed("a part is not of the size that its zip directory gives")),
        }
    }
}

fn damaged(error: ZipError) -> Error {
    undecodable("zip archive", error)
}

/// Says which part an error's line is in. A required extension concerns the whole file.
fn in_part(name: &str, error: Error) -> Error {
    match error {
        Error::Read { cause: cause @ ReadError::RequiredExtension(_), .. } => refusal(cause),
        other => refusal(ReadError::Part { name: name.into(), source: other.into() }),
    }
}
