//! The hybrid paper's future work as a sheet: volumes and implicit surfaces, by every method that draws apparent ridges.

use std::path::{Path, PathBuf};

use super::context::FigureContext;
use super::files;
use crate::compare::Comparison;
use crate::sheet::{self, Panel};
use crate::{Implicit, Model, Result, Settings, Shape, Volume};

const CAPTION: &str = "Apparent ridges of implicit surfaces and volumes, which the hybrid paper leaves to future work. \
    Normals and curvature come from the field; the screen method uses the normals alone. τ and λ are fitted to the object \
    method's drawing, and agreement with it runs from 0 to 1.";

const EXPRESSIONS: [(&str, &str); 2] = [
    ("a quartic", "x^4 - 5*x^2 + y^4 - 5*y^2 + z^4 - 5*z^2 + 11.8"),
    ("a lump", "hypot(x, y, z) - 2 - 0.2 * sin(3.5*x + 1) * sin(3*y) * cos(3.5*z)"),
];

/// Samples along x and z. Slices along y are twice as thick.
const SIDE: usize = 160;

/// A ball with six flutes that wind about it, as a distance that is positive inside, from −1 to 1 on each axis.
fn fluted([x, y, z]: [f32; 3]) -> f32 {
    let across = libm::hypotf(x, z);
    0.8 + 0.14 * across * across * libm::cosf(6.0 * libm::atan2f(z, x) + 5.0 * y) - libm::hypotf(across, y)
}

/// That ball, with each sample coded as a scanner or a segmentation would.
fn sampled(mut code: impl FnMut(f32) -> i16) -> Result<Volume> {
    let shape @ [_, slices, _] = [SIDE, SIDE / 2, SIDE];
    let place = |index: usize, count: usize| 2.0 * (index % count) as f32 / count as f32 - 1.0;
    let point = |index: usize| [place(index / (slices * SIDE), SIDE), place(index / SIDE, slices), place(index, SIDE)];
    let values: Vec<_> = (0..shape.iter().product()).map(|index| code(fluted(point(index)))).collect();
    Volume::new(shape, &values)?.with_spacing([1.0, 2.0, 1.0])
}

pub(super) fn write(context: &mut FigureContext, stem: &Path) -> Result<PathBuf> {
    let mut subjects: Vec<(&str, Shape)> = Vec::new();
    for (title, expression) in EXPRESSIONS {
        subjects.push((title, Implicit::parse(expression)?.into()));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let scan = sampled(|inside| (1000.0 * libm::tanhf(inside / 0.04)) as i16 + random.i16(-30..=30))?;
    subjects.push(("a noisy scan with thick slices", scan.into()));
    subjects.push(("its label", sampled(|inside| i16::from(inside > 0.0))?.into()));

    let (settings, mut panels) = (Settings::default().with("bounds", "3")?.with("lines", "ar")?, Vec::new());
    let rows = subjects.len();
    for (title, shape) in subjects {
        let model = Model::new(shape, &settings.preparation)?;
        let Comparison { shaded, entries } = Comparison::new(&mut context.renderer, &model, &settings, true)?;
        let note = format!("{} triangles", model.report().triangles);
        panels.push(Panel { picture: shaded, title: title.into(), note });
        for entry in entries {
            // Frame times would differ from run to run.
            let agreement = entry.against_object.map(|(agreement, _)| format!("agreement {:.2}", agreement.score()));
            panels.push(Panel {
                picture: entry.picture,
                title: entry.method.name().into(),
                note: agreement.unwrap_or_default(),
            });
        }
    }
    let path = stem.with_extension("png");
    files::write_png(&path, &sheet::compose(&panels, panels.len() / rows, CAPTION)).map(|()| path)
}
