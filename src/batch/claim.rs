//! A mesh's folder while a run writes there.

use std::path::PathBuf;

use super::conflict::refuse;
use super::files::remove;
use super::lock::FolderLock;
use super::record::{Record, file_in};
use super::source::Source;
use super::survey::{Goal, Survey, Wanted};
use crate::Result;
use crate::model::Model;

pub(super) struct Claim {
    pub folder: PathBuf,
    pub wanted: Vec<Wanted>,
    record: Record,
    _lock: FolderLock,
}

impl Claim {
    /// Waits for the folder and surveys it anew, since another run may have been there. Then removes what is obsolete,
    /// and lists in the record what is about to be written. With no `model`, nothing will be, so nothing is removed.
    pub fn new(goal: &Goal, name: &str, source: &Source, model: Option<&Model>) -> Result<Self> {
        let folder = goal.folder(name);
        let lock = FolderLock::acquire(&folder)?;
        let Survey { mut record, wanted, obsolete, conflicts, .. } = goal.survey(name, source);
        if !goal.overwrite {
            refuse(&folder, &conflicts)?;
        }
        lock.remove_leftovers()?;
        if let Some(model) = model {
            obsolete.iter().filter_map(|name| file_in(&folder, name)).try_for_each(|path| remove(&path))?;
            record.repairs = serde_json::json!(model.report().repairs);
            record.write(&folder)?;
        }
        Ok(Self { folder, wanted, record, _lock: lock })
    }

    /// Records what is there now, and lets go of the folder.
    pub fn finish(self) -> Result<()> {
        self.record.finish(&self.folder)
    }
}
