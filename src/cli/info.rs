//! `drypoint info`

use std::path::PathBuf;

use drypoint::settings::Unit;
use drypoint::{Part, Report, Result, limits, program};
use serde_json::json;

use super::device::Device;
use super::flags::Flags;
use super::streams;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, a scene file, the name of a model, or - for standard input
    mesh: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

#[derive(serde::Serialize)]
struct Listing<'a> {
    #[serde(flatten)]
    report: &'a Report,
    parts: Vec<Part>,
    cameras: Vec<&'a str>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if self.mesh.is_none() && self.flags.scene_file().is_none() && !self.flags.name_a_source() {
            return self.describe_driver();
        }
        let scene = self.flags.scene(self.mesh.as_deref())?;
        self.flags.explain(&scene.settings, drypoint::settings::Output::Report)?;
        let model = super::streams::open(&scene.mesh, &scene.settings.preparation)?;
        let (report, parts, cameras) = (model.report(), model.parts(), model.file_cameras());
        let field = report.field.as_ref().map_or(String::new(), |field| table(&[("read as", format!("{field}\n"))]));
        match self.json {
            true => streams::print_json(&Listing { report, parts, cameras }),
            false => streams::print(field + &describe(report) + &list_cameras(&cameras) + &list_parts(&parts)),
        }
    }

    fn describe_driver(&self) -> Result<()> {
        let (driver, devices) = (self.device.open()?.driver().clone(), program::device_names());
        if self.json {
            let limits = json!({ "triangles": limits::TRIANGLES, "picture_side": limits::PICTURE_SIDE });
            return streams::print_json(&json!({ "driver": driver, "devices": devices, "limits": limits }));
        }
        let mut rows = vec![
            ("renderer".to_owned(), driver.renderer),
            ("version".to_owned(), driver.version),
            (
                "largest side".to_owned(),
                format!("{} pixels; up to {} in tiles", driver.largest_side, limits::PICTURE_SIDE),
            ),
            ("most triangles".to_owned(), limits::TRIANGLES.to_string()),
        ];
        rows.extend(devices.into_iter().enumerate().map(|(index, name)| (format!("--gpu {index}"), name)));
        streams::print(table(&rows))
    }
}

fn describe(report: &Report) -> String {
    let (file, chosen, smoothing) = (&report.file, &report.chosen, &report.chosen.smoothing);
    let point = |point: [f64; 3]| point.map(|coordinate| format!("{:?}", coordinate as f32)).join(" ");
    let repairs = report.repairs.as_ref().map_or("not tried".into(), ToString::to_string);
    table(&[
        ("file", format!("{} vertices, {} triangles", file.vertices, file.triangles)),
        (
            "left out",
            format!("{} unused vertices, {} non-finite triangles", file.unused_vertices, file.non_finite_triangles),
        ),
        ("repairs", repairs),
        ("mesh", format!("{} vertices, {} triangles", report.vertices, report.triangles)),
        ("area", format!("{:?}", report.area as f32)),
        ("bounds", format!("{} to {}", point(report.min), point(report.max))),
        ("creases", format!("{} edges", chosen.creases)),
        ("--up", report.up.name().into()),
        ("--units", report.units.map_or("not stated", Unit::name).into()),
        ("--two-sided", if chosen.two_sided { "yes" } else { "no" }.into()),
        ("drawn", format!("{} triangles", chosen.drawn_triangles)),
        ("noise", (chosen.noise as f32).to_string()),
        ("--denoise", chosen.denoise.to_string()),
        ("--smooth-positions", smoothing.positions.to_string()),
        ("--smooth-normals", smoothing.normals.to_string()),
        ("--smooth-curvature", smoothing.curvature.to_string()),
        ("--smooth-derivative", smoothing.derivative.to_string()),
        ("--feature-size", format!("{:?}", chosen.feature_size as f32)),
    ])
}

fn list_cameras(names: &[&str]) -> String {
    (1..)
        .zip(names)
        .map(|(number, name)| format!("\n{}", table(&[("--file-camera", format!("{number} {name}"))]).trim_end()))
        .collect()
}

fn list_parts(parts: &[Part]) -> String {
    /// A scan can be in thousands of crumbs.
    const MOST_ROWS: usize = 500;
    let columns = |[number, triangles, subdivide, denoise, size]: [&str; 5], name: &str| {
        format!("\n{number:>4} {triangles:>10} {subdivide:>10} {denoise:>8} {size:>13}  {name}")
    };
    let row = |part: &Part| {
        let [triangles, subdivide, denoise, size] = match &part.chosen {
            Some(chosen) => [
                part.triangles.to_string(),
                chosen.subdivide.to_string(),
                format!("{:.1}", chosen.denoise),
                format!("{:.3e}", chosen.feature_size),
            ],
            None => ["not drawn", "", "", ""].map(String::from),
        };
        let materials =
            if part.materials.is_empty() { String::new() } else { format!(" ({})", part.materials.join(", ")) };
        let name = format!("{}{materials}{}", part.name, if part.see_through { ", seen through" } else { "" });
        columns([&part.number.to_string(), &triangles, &subdivide, &denoise, &size], &name)
    };
    let head = columns(["part", "triangles", "subdivide", "denoise", "feature size"], "name (materials)");
    let more =
        parts.len().checked_sub(MOST_ROWS + 1).map(|more| format!("\nand {} more, which --json lists", more + 1));
    ["\n".into(), head].into_iter().chain(parts.iter().take(MOST_ROWS).map(row)).chain(more).collect()
}

fn table(rows: &[(impl AsRef<str>, String)]) -> String {
    rows.iter().map(|(name, value)| format!("{:21}{value}", name.as_ref())).collect::<Vec<_>>().join("\n")
}
