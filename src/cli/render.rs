//! `drypoint render`

use std::path::{Path, PathBuf};

use drypoint::batch::{Artwork, Format, Turntable, numbered};
use drypoint::output::Pending;
use drypoint::settings::Frame;
use drypoint::{Backend, Cpu, Error, Result, Scene, Settings, Shot};

use super::device::Device;
use super::flags::{Flags, no_effect};
use super::{files, streams};

fn extensions() -> Vec<&'static str> {
    [Format::EXTENSIONS, &["gif"]].concat()
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, a volume, a scene file, the name of a model, or - for a mesh on standard input
    mesh: Option<PathBuf>,
    /// The file to write: .png, .svg, .pdf, .dxf, or .gif for a turntable
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// What `-o -` writes to standard output [default: png]
    #[arg(long, value_parser = extensions(), ignore_case = true)]
    format: Option<String>,
    /// Draw N frames of one turn: into the GIF (72 by default), or as FILE-000, FILE-001 and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    turntable: Option<u32>,
    /// A GIF's frames a second [default: 20]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=50), hide_short_help = true)]
    fps: Option<u8>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Scene { mesh, settings, .. } = self.flags.scene(self.mesh.as_deref())?;
        let mut extensions = extensions();
        extensions.retain(|own| self.format.as_ref().is_none_or(|format| format.eq_ignore_ascii_case(own)));
        let (output, extension) = files::output(&self.output, &extensions, &mesh)?;
        let (format, name) = (
            Format::of(extension, &settings),
            streams::name(&mesh).file_name().unwrap_or_default().display().to_string(),
        );
        let frames = self.turntable.or((extension == "gif").then_some(Turntable::GIF_FRAMES));
        let is_plate = format != Format::Png && settings.printing.is_plate();
        if is_plate && frames.is_some() {
            return Err(Error::Setting("a plate cannot turn; leave out --plate or --turntable".into()));
        }
        if frames.is_some() && extension != "gif" && streams::is_standard(&self.output) {
            return Err(Error::Setting("standard output takes one file; add --format gif, or name a file".into()));
        }
        self.flags.explain(&settings, format.output())?;
        if frames.is_some() && settings.framing.frame != Frame::Sphere {
            self.flags.explain_overridden(&["frame"], "a turntable frames the bounding sphere");
        }

        if self.fps.is_some() && extension != "gif" {
            no_effect("fps", "only a GIF plays");
        }
        let settings = format.adapt(settings)?;
        let (mut backend, model): (Box<dyn Backend>, _) = match self.device.is_needed(&settings, format.output()) {
            true => self
                .device
                .renderer_and_model(&mesh, &settings)
                .map(|(renderer, model)| (Box::new(renderer) as _, model))?,
            false => (Box::new(Cpu), files::open_model(&mesh, &settings)?),
        };

        let settings = self.flags.for_model(&settings, &model)?;
        match frames {
            None => {
                let artwork = format.export(&model, &settings, &name, &mut *backend)?;
                save(&artwork, output, &self.output, &settings)?;
            }
            Some(frames) => {
                Shot::new(&model, &settings)?.require_model_in_view()?;
                let turntable = Turntable::new(&model, &settings, frames)?;
                if extension == "gif" {
                    let mut pictures = turntable.shots.iter().map(|shot| backend.picture(shot));
                    if pictures.all(|picture| picture.is_ok_and(|picture| picture.is_blank())) {
                        say_blank(&self.output, &settings)?;
                    }
                    return turntable.save_gif(&mut *backend, self.fps.unwrap_or(Turntable::GIF_RATE).into(), output);
                }
                let title = settings.printing.caption.as_deref().unwrap_or(&name);
                for (shot, (path, file)) in turntable.shots.iter().zip(frame_files(&self.output, frames)?) {
                    save(&format.draw(shot, title, &mut *backend)?, file, &path, &settings)?;
                }
            }
        }
        // The process is about to end, and tearing these down takes as long as a small frame.
        std::mem::forget((backend, model));
        Ok(())
    }
}

/// Says so if it is blank.
fn save(artwork: &Artwork, file: Pending, path: &Path, settings: &Settings) -> Result<()> {
    if artwork.is_blank() {
        say_blank(path, settings)?;
    }
    file.finish(|out| artwork.write(out))
}

fn say_blank(path: &Path, settings: &Settings) -> Result<()> {
    let why = match settings.drawing.method_and_families(settings.preparation.as_is)?.1.is_empty() {
        true => "no lines are asked for, and the surface does not show; give --lines or --shading",
        false => {
            "no line of these families shows from here; try other --lines or --color, more --detail or another view"
        }
    };
    streams::say(format_args!("{}: the drawing is blank: {why}", path.display()));
    Ok(())
}

/// `turn-000.png` and so on, for `turn.png`.
fn frame_files(path: &Path, frames: u32) -> Result<Vec<(PathBuf, Pending)>> {
    let file = |frame: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}.", numbered(frame, frames as usize)));
        name.push(path.extension().unwrap_or_default());
        let path = path.with_file_name(name);
        Pending::create(&path).map(|file| (path, file))
    };
    (0..frames as usize).map(file).collect()
}
