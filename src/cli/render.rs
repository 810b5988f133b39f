//! `drypoint render`

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use drypoint::batch::{Artwork, Format, Turntable, numbered};
use drypoint::output::Pending;
use drypoint::strokes::{Plate, UNITS, VectorOptions};
use drypoint::{Error, Result, Scene, Shot};

use super::common::{self, Device};
use super::flags::Flags;

/// The frames of a GIF, unless a number is given.
const GIF_FRAMES: u32 = 72;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, a scene file, or the name of a model
    mesh: Option<PathBuf>,
    /// The file to write: .png, .svg, .pdf, or .gif for a turntable
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw N frames of one turn: into the GIF (72 by default), or as FILE-000, FILE-001 and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    turntable: Option<u32>,
    /// A GIF's frames a second
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=50), hide_short_help = true)]
    fps: u8,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    vectors: Vectors,
    /// Draw the six orthographic views on one page, at a true scale
    #[arg(long, requires = "units", conflicts_with = "turntable", help_heading = VECTORS)]
    plate: bool,
    /// The unit of the mesh file's coordinates, for a plate
    #[arg(long, requires = "plate", help_heading = VECTORS, value_parser = PossibleValuesParser::new(UNITS.map(|unit| unit.0)))]
    units: Option<String>,
    /// A plate's scale, such as 1:2. By default, the largest round one that fits
    #[arg(long, value_name = "A:B", requires = "plate", help_heading = VECTORS, value_parser = scale, hide_short_help = true)]
    scale: Option<f64>,
    /// The document's title, which a plate shows. By default, the mesh's name
    #[arg(long, value_name = "TEXT", help_heading = VECTORS, hide_short_help = true)]
    caption: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

const VECTORS: &str = "SVG and PDF";

#[derive(clap::Args)]
pub struct Vectors {
    /// Plain strokes of one width and no fills, ordered for a pen plotter
    #[arg(long, help_heading = VECTORS)]
    plotter: bool,
    /// The width of the plotter's pen, in millimetres
    #[arg(long, value_name = "MM", default_value_t = 0.5, requires = "plotter", help_heading = VECTORS, hide_short_help = true)]
    pen: f64,
    /// The paper's size in millimetres. By default, the picture's at 96 pixels an inch, or 297x210 for a plate
    #[arg(long, value_name = "WxH", help_heading = VECTORS, value_parser = paper)]
    paper: Option<[f64; 2]>,
    /// How far simplification may move a line
    #[arg(long, value_name = "PIXELS", default_value_t = VectorOptions::default().tolerance, help_heading = VECTORS, hide_short_help = true)]
    tolerance: f64,
}

impl Vectors {
    /// The format of files with this extension. A GIF's frames are drawn as PNGs are.
    pub fn format(&self, extension: &str) -> Result<Format> {
        let options =
            VectorOptions { paper: self.paper, tolerance: self.tolerance, pen: self.plotter.then_some(self.pen) };
        match extension {
            "svg" => Ok(Format::Svg(options)),
            "pdf" => Ok(Format::Pdf(options)),
            _ if options == VectorOptions::default() => Ok(Format::Png),
            _ => Err(only_for_vectors("--plotter, --paper and --tolerance")),
        }
    }
}

fn only_for_vectors(flags: &str) -> Error {
    Error::Setting(format!("{flags} are for vector drawings; write an SVG or a PDF, or leave them out"))
}

fn two_numbers(text: &str, between: char) -> Option<[f64; 2]> {
    let (first, second) = text.split_once(between)?;
    Some([first.parse().ok()?, second.parse().ok()?])
}

fn paper(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    two_numbers(text, 'x').ok_or("write the width and height in millimetres, such as 210x297")
}

fn scale(text: &str) -> std::result::Result<f64, &'static str> {
    two_numbers(text, ':').map(|[drawn, real]| drawn / real).ok_or("write a ratio, such as 1:2 or 5:1")
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Scene { mesh, settings, .. } = self.flags.scene(self.mesh.as_deref())?;
        let (output, extension) = common::output(&self.output, &["png", "svg", "pdf", "gif"], &mesh)?;
        let format = self.vectors.format(extension)?;
        let settings = format.adapt(settings)?;
        let (mut renderer, model) = match format {
            Format::Png if self.plate || self.caption.is_some() => {
                return Err(only_for_vectors("--plate and --caption"));
            }
            Format::Png => self.device.renderer_and_model(&mesh, &settings).map(|both| (Some(both.0), both.1))?,
            _ => (None, common::open_model(&mesh, &settings)?),
        };
        let caption = self.caption.unwrap_or_else(|| mesh.file_name().unwrap_or_default().display().to_string());

        if let (Some(units), Format::Svg(options) | Format::Pdf(options)) = (self.units, format) {
            let page = Plate { units, scale: self.scale, caption }.page(&model, &settings, &options)?;
            let artwork = if extension == "svg" { Artwork::Svg(page) } else { Artwork::Pdf(page) };
            return output.finish(|out| artwork.write(out));
        }
        let shot = Shot::new(&model, &settings)?;
        shot.require_model_in_view()?;
        if let (Some(renderer), "gif") = (&mut renderer, extension) {
            let turntable = Turntable::new(&model, &settings, self.turntable.unwrap_or(GIF_FRAMES))?;
            return turntable.save_gif(renderer, self.fps.into(), output);
        }
        let (shots, files) = match self.turntable {
            Some(frames) => (Turntable::new(&model, &settings, frames)?.shots, frame_files(&self.output, frames)?),
            None => (vec![shot], vec![output]),
        };
        shots.iter().zip(files).try_for_each(|(shot, file)| {
            let artwork = format.draw(shot, &caption, renderer.as_mut())?;
            file.finish(|out| artwork.write(out))
        })?;
        // The process is about to end, and tearing the driver down takes as long as a small frame.
        std::mem::forget(renderer);
        Ok(())
    }
}

/// `turn-000.png` and so on, for `turn.png`.
fn frame_files(path: &Path, frames: u32) -> Result<Vec<Pending>> {
    let file = |frame: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}.", numbered(frame, frames as usize)));
        name.push(path.extension().unwrap_or_default());
        Pending::create(path.with_file_name(name))
    };
    (0..frames as usize).map(file).collect()
}
