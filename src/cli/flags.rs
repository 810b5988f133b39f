//! A flag for every setting.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use drypoint::program::ModelCache;
use drypoint::settings::{Group, Kind, Output, Setting, Value};
use drypoint::{Error, Family, Model, Result, Scene, Settings};

use super::sources::{Maps, Source};
use super::streams::say;

/// The flags that place the eye.
pub const PLACING: [&str; 7] = ["azimuth", "elevation", "frame", "eye", "target", "camera", "file-camera"];

/// Says why a flag does nothing.
pub fn no_effect(flag: &str, why: &str) {
    say(format_args!("--{flag} has no effect: {why}"));
}

/// Where the settings come from: a scene file, and flags that override it.
#[derive(Args, Clone)]
pub struct Flags {
    /// Start from this scene's mesh and settings
    #[arg(long, value_name = "FILE.toml")]
    scene: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    maps: Maps,
    #[command(flatten)]
    given: Given,
}

/// Where the catalogue's files are.
#[derive(Args, Clone)]
pub struct Models {
    /// Keep the catalogue's meshes in this folder, in place of the user's cache
    #[arg(long = "models", value_name = "FOLDER")]
    models_folder: Option<PathBuf>,
}

impl Models {
    pub fn cache(&self) -> ModelCache {
        self.models_folder.as_ref().map_or_else(ModelCache::default, ModelCache::at)
    }
}

impl Flags {
    /// The mesh and the settings. `mesh` may be a scene file too, or a catalogue name, which brings its own view.
    pub fn scene(&self, mesh: Option<&Path>) -> Result<Scene> {
        let source = self.source(mesh)?;
        let mesh = source.as_ref().map(|source| &*source.path).or(mesh);
        let mut scene = match (&self.scene, mesh) {
            (Some(path), _) => Scene::read(path)?,
            (None, Some(path)) if Scene::is_scene_file(path) => Scene::read(path)?,
            (None, Some(mesh)) => Scene::with_good_view(mesh)?,
            (None, None) => return Err(Error::Setting("name a mesh, or a scene with --scene".into())),
        };
        if let (Some(_), Some(mesh)) = (&self.scene, mesh) {
            scene.mesh = mesh.to_owned();
        }
        scene.settings = self.given.over(scene.settings)?;
        source.into_iter().for_each(|source| source.apply(&mut scene.settings.preparation));
        scene.mesh = self.models.cache().resolve(&scene.mesh)?;
        Ok(scene)
    }

    /// The settings alone. A scene's mesh is ignored.
    pub fn settings(&self) -> Result<Settings> {
        let scene = self.scene.as_ref().map(Scene::read).transpose()?;
        self.given.over(scene.map(|scene| scene.settings).unwrap_or_default())
    }

    /// What the flags name in place of a mesh, if anything. It is an error to name `mesh` too.
    pub fn source(&self, mesh: Option<&Path>) -> Result<Option<Source>> {
        self.maps.source(mesh, &self.given.over(Settings::default())?.preparation, self.scene.is_some())
    }

    /// Whether a flag names what is drawn, in place of a mesh.
    pub fn name_a_source(&self) -> bool {
        self.maps.are_given() || self.given.sets("implicit") || self.given.sets("normals")
    }

    /// The settings that flags give.
    pub fn named(&self) -> Vec<&'static str> {
        Setting::all().iter().map(|setting| &*setting.name).filter(|name| self.given.sets(name)).collect()
    }

    /// The settings with the model's own view, where no flag gives another. Says which flags are for another kind of
    /// model.
    pub fn for_model(&self, settings: &Settings, model: &Model) -> Result<Settings> {
        for name in self.named() {
            model.why_unused(name).into_iter().for_each(|why| no_effect(name, why));
        }
        settings.for_model(model, &self.named())
    }

    /// The file that `--scene` names.
    pub fn scene_file(&self) -> Option<&Path> {
        self.scene.as_deref()
    }

    /// Says why any flag has no effect on this output. One that asks for paper where there is none is refused.
    pub fn explain(&self, settings: &Settings, output: Output) -> Result<()> {
        for setting in Setting::all().iter().filter(|setting| self.given.sets(&setting.name)) {
            match setting.why_unused(settings, output) {
                Some(why)
                    if setting.group == Group::Printing
                        && output == Output::Pixels
                        && setting.get(settings) != setting.default_value() =>
                {
                    return Err(Error::Setting(format!(
                        "--{}: {why}; write one of those, or leave it out",
                        setting.name
                    )));
                }
                Some(why) if setting.get(settings) == Some(false.into()) => {
                    no_effect(&format!("no-{}", setting.name), why)
                }
                Some(why) => no_effect(&setting.name, why),
                None => {}
            }
        }
        Ok(())
    }

    /// Says why those of some flags that are given have no effect.
    pub fn explain_overridden(&self, names: &[&str], why: &str) {
        names.iter().filter(|name| self.given.sets(name)).for_each(|name| no_effect(name, why));
    }

    /// Whether a flag gives the picture's size, even the default one.
    #[cfg(feature = "window")]
    pub fn sets_size(&self) -> bool {
        self.given.sets("size")
    }

    /// Whether a flag gives the view, even the default one.
    #[cfg(feature = "window")]
    pub fn sets_view(&self) -> bool {
        PLACING.iter().any(|name| self.given.sets(name))
    }
}

/// The settings that the command line names, with their text, in its order.
#[derive(Clone)]
struct Given(Vec<(&'static Setting, String)>);

impl Given {
    fn sets(&self, name: &str) -> bool {
        self.0.iter().rfind(|(setting, _)| setting.name == name).is_some_and(|(_, text)| text != "auto")
    }

    fn over(&self, mut settings: Settings) -> Result<Settings> {
        settings.make_way_for(&self.0.iter().map(|(setting, _)| &*setting.name).collect::<Vec<_>>())?;
        self.0.iter().try_for_each(|(setting, text)| setting.set_text(&mut settings, text))?;
        Ok(settings)
    }
}

fn arguments(setting: &'static Setting) -> Vec<Arg> {
    let help = setting.help.trim_end_matches('.');
    // `-h` keeps to the settings that most drawings need.
    let common =
        ["lines", "detail", "style", "weight", "size", "azimuth", "elevation", "up", "as-is", "plotter", "paper"];
    let flag = |name: String| {
        Arg::new(&name)
            .long(name)
            .help_heading(setting.group.title())
            .hide_short_help(!common.contains(&&*setting.name))
    };
    let default = setting.default_value();
    if matches!(setting.kind, Kind::Switch) {
        let on = default == Some(Value::Boolean(true));
        let (name, negated) = (setting.name.clone(), format!("no-{}", setting.name));
        let switch = |name, value| flag(name).action(ArgAction::Append).num_args(0).default_missing_value(value);
        let hint = if on { " (on by default)" } else { "" };
        return vec![
            switch(name.clone(), "true").help(format!("{help}{hint}")),
            switch(negated, "false").help(format!("The opposite of --{name}")).hide(default.is_some() && !on),
        ];
    }
    let default = default.map(|value| setting.kind.text(&value)).filter(|text| !text.is_empty() && text != "none");
    let help = format!("{help}{}", default.map_or(String::new(), |text| format!(" [default: {text}]")));
    let argument = flag(setting.name.clone())
        .help(&help)
        .value_name(setting.kind.placeholder())
        .action(ArgAction::Append)
        .allow_hyphen_values(
            matches!(
                setting.kind,
                Kind::Number(..)
                    | Kind::Scale(..)
                    | Kind::Count(..)
                    | Kind::Triple(_)
                    | Kind::Pair(_)
                    | Kind::Numbers
                    | Kind::Planes
                    | Kind::Matrix
            ) || ["up", "implicit"].contains(&&*setting.name),
        );
    vec![match setting.kind {
        Kind::Choice(words) => {
            let auto = words.iter().all(|&(word, _)| word != "auto").then(|| PossibleValue::new("auto").hide(true));
            let words = words.iter().map(|&(word, about)| PossibleValue::new(word).help(about));
            argument.value_parser(PossibleValuesParser::new(words.chain(auto)))
        }
        Kind::Families if setting.name == "lines" => {
            let families = Family::ALL.iter().map(|family| format!("\n- {}: {}", family.name(), family.about()));
            let aliases: Vec<_> = Family::ALIASES.iter().map(|(alias, _)| *alias).collect();
            argument.long_help(format!("{help}\n{}\n\nAlso: {}", families.collect::<String>(), aliases.join(", ")))
        }
        _ => argument,
    }]
}

impl Args for Given {
    fn augment_args(command: Command) -> Command {
        let in_group = |group| Setting::all().iter().filter(move |setting| setting.group == group);
        command.args(Group::ALL.into_iter().flat_map(in_group).flat_map(arguments))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut given = Vec::new();
        for id in matches.ids().map(clap::Id::as_str) {
            let Ok(setting) = Setting::named(id.strip_prefix("no-").unwrap_or(id)) else { continue };
            let texts = matches.get_many::<String>(id).into_iter().flatten();
            given.extend(matches.indices_of(id).into_iter().flatten().zip(texts.map(|text| (setting, text.clone()))));
        }
        given.sort_by_key(|&(place, _)| place);
        Ok(Self(given.into_iter().map(|(_, flag)| flag).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| self.0.extend(flags.0))
    }
}
