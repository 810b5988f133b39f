//! `drypoint models`

use drypoint::mesh::shapes;
use drypoint::program::{Entry, Host, ModelCache};
use drypoint::{Error, Result};

use super::flags::Models;
use super::streams::print;

#[derive(clap::Args)]
#[command(mut_arg("models_folder", |folder| folder.global(true)))]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    models: Models,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the owners' terms, download the meshes and check their hashes
    Fetch {
        /// The models to fetch; by default, all
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Download from this server in place of GitHub, without a proxy
        #[arg(long, value_name = "URL")]
        mirror: Option<String>,
    },
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let cache = self.models.cache();
        match self.action {
            None => list(&cache),
            Some(Action::Fetch { names, mirror }) => {
                fetch(&names, &mirror.map_or_else(Host::public, |base| Ok(Host::mirror(&base)))?, &cache)
            }
        }
    }
}

fn list(cache: &ModelCache) -> Result<()> {
    let row = |[name, state, vertices, about]: [&str; 4]| print(format!("{name:33}{state:10}{vertices:>8}  {about}"));
    row(["name", "state", "Table I", "about"])?;
    for entry in Entry::all() {
        let (state, about) = match entry.source() {
            None => ("built in", shapes::named(entry.name()).map_or("", |shape| shape.about).to_owned()),
            Some(source) => (
                if cache.find(entry).is_ok() { "present" } else { "absent" },
                format!("{}; terms: {}", source.credit(), source.terms()),
            ),
        };
        row([&entry.title(), state, &entry.paper_vertices().map_or(String::new(), |count| count.to_string()), &about])?;
    }
    let mut others = shapes::BUILT_IN.iter().filter(|shape| Entry::named(shape.name).is_err());
    others.try_for_each(|shape| row([shape.name, "built in", "", shape.about]))?;
    print("\nTable I is the hybrid paper's vertex count. Any name serves as MESH.")?;
    print(format!("`drypoint models fetch` downloads the absent ones to {}", cache.folder()?.display()))
}

fn fetch(names: &[String], host: &Host, cache: &ModelCache) -> Result<()> {
    let entries: Vec<_> = match names {
        [] => Entry::all().iter().filter(|entry| entry.source().is_some()).collect(),
        _ => names.iter().map(|name| Entry::named(name)).collect::<Result<_>>()?,
    };
    print("These meshes are other people's work, and this program's licence does not cover them.")?;
    for entry in &entries {
        print(match entry.source() {
            Some(source) => format!("  {}: {}; terms: {}", entry.title(), source.credit(), source.terms()),
            None => format!("  {}: built in, so there is nothing to fetch", entry.title()),
        })?;
    }
    // One file that has moved should not cost the user the others.
    let mut failures = String::new();
    for source in entries.iter().filter_map(|entry| entry.source()) {
        match host.fetch(source, cache) {
            Ok(true) => print(format!("{}: fetched", cache.path_of(source)?.display()))?,
            Ok(false) => print(format!("{}: already there", cache.path_of(source)?.display()))?,
            Err(error) => failures += &format!("\n  {}", crate::advice::message(&error)),
        }
    }
    match failures.is_empty() {
        true => Ok(()),
        false => Err(Error::file(cache.folder()?, format!("not every model was fetched:{failures}"))),
    }
}
