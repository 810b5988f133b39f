//! What a mesh's folder holds against what a run wants there: the files to draw, those to remove first, and the
//! conflicts. A survey changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::checksum::Checksum;
use super::condition::Condition;
use super::conflict::Conflict;
use super::files::{Stored, is_occupied};
use super::history::History;
use super::lock::FolderLock;
use super::plan::Plan;
use super::recipe::Recipe;
use super::record::{self, AnyRecord, FirstRecord, Record, RecordedFile, RecordedView, file_in};
use super::source::Source;
use super::views::{View, identity, series};

/// What a run wants of every mesh's folder.
pub(super) struct Goal<'a> {
    pub output: &'a Path,
    pub plan: &'a Plan,
    /// The plan, with the views and extras of the runs that it adds to.
    pub whole_plan: Plan,
    pub history: &'a History,
    pub overwrite: bool,
}

/// A view, and those of its files that are to be written, each under the word for its kind.
pub(super) struct Wanted {
    pub view: View,
    pub files: BTreeMap<String, String>,
}

pub(super) struct Survey {
    /// The record that the folder should have while the run writes there.
    pub record: Record,
    pub wanted: Vec<Wanted>,
    /// The names of the files that must go first.
    pub obsolete: BTreeSet<String>,
    /// The rest may be acted on only if there are none, or the run overwrites.
    pub conflicts: BTreeSet<Conflict>,
    /// The stored record needs no change, and no run has left anything lying.
    pub settled: bool,
}

impl Goal<'_> {
    pub fn folder(&self, name: &str) -> PathBuf {
        self.output.join(record::folder_name(self.output, name))
    }

    pub fn survey(&self, name: &str, source: &Source) -> Survey {
        let (folder, record) = (&self.folder(name), Record::new(Recipe::of(self.plan), source.clone()));
        let mut survey = Survey {
            record,
            wanted: Vec::new(),
            obsolete: BTreeSet::new(),
            conflicts: BTreeSet::new(),
            settled: false,
        };
        let (mut outdated, mut stored_views) = (false, None);
        match Record::read(folder) {
            Stored::Missing => {}
            Stored::Whole(AnyRecord::Current(old)) => {
                stored_views = (old.source.stamps() == source.stamps()).then(|| old.views.clone());
                outdated = !source.is_unchanged_from(&old.source);
                if let (true, Some(old), Some(new)) = (outdated, old.source.place.clone(), source.place.clone()) {
                    survey.conflicts.extend((old != new).then_some(Conflict::OtherMesh { old, new }));
                }
                survey.record.repairs = old.repairs;
                self.inherit(&mut survey, &old.recipe, old.views);
            }
            Stored::Whole(AnyRecord::First(FirstRecord { fingerprint, stamp, files })) => {
                outdated = source.stamps().first() != stamp.as_ref();
                match self.history.with_fingerprint(&fingerprint) {
                    Some(earlier) => self.inherit(&mut survey, &earlier.recipe, recorded_views(&earlier.plan, name)),
                    None => _ = survey.conflicts.insert(Conflict::Version("drypoint 0.1.0".into())),
                }
                if survey.record.views.is_empty() {
                    survey.obsolete.extend(files);
                }
            }
            // The manifest still vouches for the files, but not for the state of the mesh that they show.
            Stored::Cut if self.history.lists(name) => {
                (outdated, survey.record.views) = (true, recorded_views(&self.whole_plan, name));
            }
            // Nothing says how the whole files were drawn, but those that were cut with the record are no loss.
            Stored::Cut => {
                let size = self.plan.settings.framing.size;
                let names = recorded_views(&self.whole_plan, name).into_iter().flat_map(file_names);
                survey
                    .obsolete
                    .extend(names.filter(|name| Condition::of(&folder.join(name), size, None) == Condition::Cut));
            }
            Stored::Foreign => {
                survey.conflicts.insert(Conflict::Foreign(folder.join(record::FILE_NAME)));
                survey.obsolete.insert(record::FILE_NAME.into());
            }
        }
        let asked = self.plan.views_in(&self.whole_plan, name);
        survey.drop_views_unlike(&asked);
        let asked = survey.add_views(asked, self.plan, folder);
        survey.find_wanted(&asked, outdated, self.plan, folder);
        survey.settled = stored_views.is_some_and(|views| views == survey.record.views)
            && survey.record.files().all(|file| file.checksum.is_some())
            && !FolderLock::is_present(folder);
        survey
    }

    /// Takes over an earlier run's views, or marks their files for removal if they were drawn otherwise.
    fn inherit(&self, survey: &mut Survey, recipe: &Recipe, views: Vec<RecordedView>) {
        let differences = survey.record.recipe.differences(recipe);
        // Another version's files are looked at as ours are, to learn whether they are all there.
        let is_kept =
            differences.iter().all(|difference| matches!(difference, Conflict::Version(_)) && !self.overwrite);
        survey.conflicts.extend(differences);
        match is_kept {
            true => survey.record.views = views,
            false => survey.obsolete.extend(views.into_iter().flat_map(file_names)),
        }
    }
}

/// All that a plan draws of a mesh.
fn recorded_views(plan: &Plan, name: &str) -> Vec<RecordedView> {
    plan.views_of(name).iter().map(|view| RecordedView::new(view, plan.files_of(&view.name))).collect()
}

fn file_names(view: RecordedView) -> impl Iterator<Item = String> {
    view.files.into_values().map(|file| file.name)
}

impl Survey {
    fn view_indices(&self) -> HashMap<String, usize> {
        self.record.views.iter().enumerate().map(|(index, view)| (identity(&view.name), index)).collect()
    }

    /// Gives up each series in which a view that is asked for has another camera.
    fn drop_views_unlike(&mut self, asked: &[View]) {
        let (indices, mut dropped) = (self.view_indices(), BTreeSet::new());
        for view in asked {
            let old = indices.get(&identity(&view.name)).map(|&index| &self.record.views[index]);
            if old.is_some_and(|old| !old.has_camera_of(view)) && dropped.insert(series(&view.name)) {
                self.conflicts.insert(Conflict::View(view.name.clone()));
            }
        }
        let views = self.record.views.extract_if(.., |view| dropped.contains(series(&view.name)));
        self.obsolete.extend(views.flat_map(file_names));
    }

    /// Lists the plan's files in the record, and returns their names.
    fn add_views(&mut self, views: Vec<View>, plan: &Plan, folder: &Path) -> BTreeSet<String> {
        let (indices, mut asked) = (self.view_indices(), BTreeSet::new());
        for view in views {
            let index = indices.get(&identity(&view.name)).copied().unwrap_or_else(|| {
                self.record.views.push(RecordedView::new(&view, BTreeMap::new()));
                self.record.views.len() - 1
            });
            let recorded = &mut self.record.views[index];
            for (kind, name) in plan.files_of(&recorded.name) {
                let file = recorded.files.entry(kind).or_insert_with(|| {
                    if is_occupied(&folder.join(&name)) && self.obsolete.insert(name.clone()) {
                        self.conflicts.insert(Conflict::Foreign(folder.join(&name)));
                    }
                    RecordedFile { name, checksum: None }
                });
                asked.insert(file.name.clone());
            }
        }
        asked
    }

    /// Wants the files that are `asked` for and missing, and any that are cut. If the mesh has changed, so that they
    /// are `outdated`, it wants all.
    fn find_wanted(&mut self, asked: &BTreeSet<String>, outdated: bool, plan: &Plan, folder: &Path) {
        let framing = &plan.settings.framing;
        for view in &mut self.record.views {
            let mut files = BTreeMap::new();
            view.files.retain(|kind, file| {
                let Some(path) = file_in(folder, &file.name) else { return false };
                let (is_asked, is_going) = (asked.contains(&file.name), self.obsolete.contains(&file.name));
                match if is_going { Condition::Missing } else { Condition::of(&path, framing.size, file.checksum) } {
                    Condition::Missing if !is_asked => return false,
                    Condition::Whole if !outdated => return true,
                    Condition::Foreign if !is_asked => return false,
                    Condition::Missing | Condition::Cut => {}
                    Condition::Foreign => _ = self.conflicts.insert(Conflict::Edited(path)),
                    Condition::Whole => {
                        let is_edited = file.checksum.is_some_and(|sum| Checksum::of_file(&path).ok() != Some(sum));
                        self.conflicts.extend(is_edited.then_some(Conflict::Edited(path)));
                    }
                }
                self.obsolete.insert(file.name.clone());
                files.insert(kind.clone(), file.name.clone());
                file.checksum = None;
                true
            });
            if !files.is_empty() {
                self.wanted.push(Wanted { view: view.view(framing), files });
            }
        }
        self.record.views.retain(|view| !view.files.is_empty());
    }
}
