//! What the manifests in the output folder say of earlier runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::checksum::Checksum;
use super::condition::{ends, starts_like, without_zeroed_tail};
use super::conflict::Conflict;
use super::files::{Stored, is_occupied, read_json, remove};
use super::manifest::{Listing, columns};
use super::plan::{Extra, Plan};
use super::recipe::Recipe;
use super::views::Views;
use crate::Result;
use crate::digest::sha256_hex;

/// A manifest, without its views, which the records hold too.
#[derive(Deserialize)]
struct Document {
    program: String,
    plan: Value,
    csv: Option<Checksum>,
    meshes: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    mesh: String,
    /// Version 0.1 wrote none.
    name: Option<String>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct StoredPlan {
    settings: Vec<String>,
    views: Vec<Views>,
    seed: u64,
    #[serde(default)]
    vary: Vec<String>,
    format: Value,
    extras: BTreeSet<Extra>,
}

/// The manifest of an earlier run or shard.
pub(super) struct Earlier {
    path: PathBuf,
    pub recipe: Recipe,
    /// The run's plan, with this manifest's views, seed and extras.
    pub plan: Plan,
    /// What version 1 of a record has in place of the plan.
    fingerprint: String,
    csv: Option<Checksum>,
    meshes: Vec<Entry>,
}

impl Earlier {
    fn read(path: &Path, now: &Plan) -> Stored<Self> {
        let understood = |Document { program, mut plan, csv, meshes }| {
            plan.sort_all_objects();
            let description = json!([program.strip_prefix("drypoint ")?, plan]).to_string();
            let fingerprint = sha256_hex(description.as_bytes())[..32].to_owned();
            let StoredPlan { settings, views, seed, vary, format, extras } = serde_json::from_value(plan).ok()?;
            let recipe = Recipe { program, settings, format }.varying(vary.into_iter(), seed);
            let plan = Plan { views, seed, extras, ..now.clone() };
            Some(Self { path: path.to_owned(), recipe, plan, fingerprint, csv, meshes })
        };
        match read_json(path, &[r#"{"version":1,"program":"drypoint "#]) {
            Stored::Whole(document) => understood(document).map_or(Stored::Foreign, Stored::Whole),
            Stored::Missing => Stored::Missing,
            Stored::Cut => Stored::Cut,
            Stored::Foreign => Stored::Foreign,
        }
    }

    /// What keeps `now` from adding to it.
    fn differences(&self, now: &Plan) -> Vec<Conflict> {
        let mut differences = Recipe::of(now).differences(&self.recipe);
        if self.plan.has_random_views() && now.has_random_views() && self.plan.seed != now.seed {
            let [old, new] = [self.plan.seed, now.seed].map(|seed| seed.to_string());
            differences.push(Conflict::Setting { name: "seed".into(), old, new });
        }
        differences
    }

    /// Whether a run that overwrites puts a ring of its own in the place of this one's.
    fn has_other_rings(&self, now: &Plan) -> bool {
        self.plan.rings().next().is_some() && now.rings().any(|ring| self.plan.rings().all(|old| old != ring))
    }
}

pub(super) struct History {
    /// The oldest first.
    manifests: Vec<Earlier>,
    /// The names of the meshes in them.
    names: BTreeSet<String>,
    /// The files at the paths of the run's own manifest that it may not replace.
    in_the_way: Vec<Conflict>,
}

impl History {
    /// `own` is the path of the run's JSON manifest.
    pub fn read(output: &Path, own: &Path, plan: &Plan) -> Self {
        let entries = output.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| is_manifest(path)).collect();
        paths.sort_by_cached_key(|path| (path.metadata().and_then(|file| file.modified()).ok(), path.clone()));
        let (mut manifests, mut in_the_way) = (Vec::new(), Vec::new());
        for path in paths {
            match Earlier::read(&path, plan) {
                Stored::Whole(earlier) => manifests.push(earlier),
                Stored::Foreign if path == own => in_the_way.push(Conflict::Foreign(path)),
                _ => {}
            }
        }
        let written = manifests.iter().find(|earlier| earlier.path == own).and_then(|earlier| earlier.csv);
        in_the_way.extend(csv_conflict(own.with_extension("csv"), written));
        let names = manifests.iter().flat_map(|earlier| &earlier.meshes).filter_map(|entry| entry.name.clone());
        Self { names: names.collect(), manifests, in_the_way }
    }

    pub fn conflicts(&self, plan: &Plan) -> BTreeSet<Conflict> {
        self.manifests.iter().flat_map(|earlier| earlier.differences(plan)).chain(self.in_the_way.clone()).collect()
    }

    /// The plan of the whole set: `plan`, with the views and extras that it adds to.
    pub fn whole_plan(&self, plan: &Plan, overwrite: bool) -> Plan {
        let (mut whole, recipe) = (Plan { views: Vec::new(), ..plan.clone() }, Recipe::of(plan));
        for earlier in self.manifests.iter().filter(|earlier| recipe.differences(&earlier.recipe).is_empty()) {
            let is_kept = |views: &&Views| match views {
                Views::Ring(_) => !(overwrite && earlier.has_other_rings(plan)),
                Views::Random(_) => !plan.has_random_views() || earlier.plan.seed == plan.seed,
                _ => true,
            };
            earlier.plan.views.iter().filter(is_kept).for_each(|views| whole.add_views(views));
            whole.extras.extend(&earlier.plan.extras);
            if earlier.plan.has_random_views() && !plan.has_random_views() {
                whole.seed = earlier.plan.seed;
            }
        }
        plan.views.iter().for_each(|views| whole.add_views(views));
        whole
    }

    /// Removes the manifests whose files a run that overwrites is about to replace.
    pub fn remove_superseded(&self, plan: &Plan) -> Result<()> {
        let is_superseded = |earlier: &&Earlier| !earlier.differences(plan).is_empty() || earlier.has_other_rings(plan);
        for earlier in self.manifests.iter().filter(is_superseded) {
            let csv = earlier.path.with_extension("csv");
            if csv_conflict(csv.clone(), earlier.csv).is_none() {
                remove(&csv)?;
            }
            remove(&earlier.path)?;
        }
        Ok(())
    }

    /// The meshes of one manifest or of all, by name, each as the latest has it.
    pub fn listings(&self, only: Option<&Path>) -> BTreeMap<String, Listing> {
        let manifests = self.manifests.iter().filter(|earlier| only.is_none_or(|path| earlier.path == path));
        let listing = |entry: &Entry| {
            Some((
                entry.name.clone()?,
                Listing { mesh: entry.mesh.clone(), error: entry.error.clone(), current: false },
            ))
        };
        manifests.flat_map(|earlier| &earlier.meshes).filter_map(listing).collect()
    }

    pub fn lists(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn at(&self, path: &Path) -> Option<&Earlier> {
        self.manifests.iter().find(|earlier| earlier.path == path)
    }

    pub fn with_fingerprint(&self, fingerprint: &str) -> Option<&Earlier> {
        self.manifests.iter().find(|earlier| earlier.fingerprint == fingerprint)
    }
}

/// `manifest.json`, or a shard's `manifest-I-of-N.json`.
fn is_manifest(path: &Path) -> bool {
    let is_shard = |text: &str| {
        let numbers = text.strip_prefix('-').and_then(|text| text.split_once("-of-"));
        numbers.is_some_and(|(index, count)| index.parse::<usize>().is_ok() && count.parse::<usize>().is_ok())
    };
    let middle = path.file_name().and_then(|name| name.to_str()?.strip_prefix("manifest")?.strip_suffix(".json"));
    middle.is_some_and(|middle| middle.is_empty() || is_shard(middle))
}

/// A CSV is a run's if it has the checksum that its JSON gives, or is cut short within a row. With no checksum to go
/// by, its header decides.
fn csv_conflict(path: PathBuf, written: Option<Checksum>) -> Option<Conflict> {
    if !is_occupied(&path) {
        return None;
    }
    let length = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
    let Some((length, [head, tail])) = length.and_then(|length| Some((length, ends(&path, length).ok()?))) else {
        return Some(Conflict::Foreign(path));
    };
    // Only a set that varies has the last column, and older sets lack the one or two before it.
    let columns = columns(true);
    let headers = [0, 1, 2, 3].map(|fewer| columns[..columns.len() - fewer].join(",") + "\n");
    let has_header = headers.iter().any(|header| starts_like(&head, header.as_bytes()));
    let Some(written) = written else { return (!has_header).then_some(Conflict::Foreign(path)) };
    let is_cut = length <= written.length && (without_zeroed_tail(&head).is_empty() || !tail.ends_with(b"\n"));
    let is_ours = has_header && (is_cut || Checksum::of_file(&path).is_ok_and(|checksum| checksum == written));
    (!is_ours).then_some(Conflict::Edited(path))
}
