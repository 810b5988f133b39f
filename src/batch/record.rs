//! The record in each mesh's folder, which lets a run resume.
//!
//! It is written before the first view, once any files of another plan are gone. Every file is written whole or not
//! at all. So a file that the record lists is either missing or right.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::files::{remove, sweep, write_json};
use super::inputs::Input;
use super::plan::Plan;
use super::views::View;
use crate::Result;
use crate::output::{Pending, make_folder};

/// The version of the formats of records and manifests.
pub(super) const VERSION: u32 = 1;

const FILE_NAME: &str = "record.json";

/// What a mesh's folder holds, and what that was made from.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    fingerprint: String,
    /// The mesh file's length, and the seconds and nanoseconds of its last change.
    stamp: Option<(u64, u64, u32)>,
    files: Vec<String>,
}

impl Record {
    pub fn new(input: &Input, plan: &Plan, fingerprint: &str, views: &[View]) -> Self {
        let stamp = input.path.metadata().ok().and_then(|file| {
            let changed = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            Some((file.len(), changed.as_secs(), changed.subsec_nanos()))
        });
        let files = views.iter().flat_map(|view| plan.files_of(view).into_values()).collect();
        Self { version: VERSION, fingerprint: fingerprint.to_owned(), stamp, files }
    }

    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(FILE_NAME)).ok()?).ok()
    }

    /// Makes the folder this record's. If it was another's, the files that the two list are removed.
    pub fn claim(&self, folder: &Path, old: Option<&Self>) -> Result<()> {
        make_folder(folder)?;
        sweep(folder)?;
        if old == Some(self) {
            return Ok(());
        }
        let listed = old.into_iter().chain([self]).flat_map(|record| &record.files);
        // Only a bare name counts, so that an edited record cannot reach out of its folder.
        let own = listed.map(Path::new).filter(|name| name.file_name() == Some(name.as_os_str()));
        own.map(|name| folder.join(name)).try_for_each(remove)?;
        Pending::create(folder.join(FILE_NAME))?.finish(|out| write_json(out, self))
    }
}

/// Whether all of a view's files are there.
pub(super) fn all_written(files: &BTreeMap<String, String>, folder: &Path) -> bool {
    files.values().all(|name| folder.join(name).is_file())
}
