//! Table I of the hybrid paper. Each renderer and processor keeps a CSV file and a plot of its own, and the Markdown
//! page is made anew from every such file in the folder.

mod page;
mod plot;
mod record;

use std::path::{Path, PathBuf};

use super::context::FigureContext;
use super::declaration::ridge_methods;
use super::files;
use crate::catalogue::Entry;
use crate::settings::Method;
use crate::{Error, Result, bench, model};
use record::{LADDER_MODEL, Record, Run, Series};

/// The most steps of subdivision in [`Series::Ladder`].
const LADDER_STEPS: u32 = 4;

/// How the table is measured.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The number of views around each model.
    pub frames: u32,
    /// The processor's name, as it is to be printed.
    pub processor: String,
}

impl Timing {
    /// The name that Linux gives this processor. Elsewhere only its architecture is known.
    pub fn this_processor() -> String {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let name = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
    }
}

pub(super) fn write(context: &mut FigureContext, timing: &Timing, folder: &Path) -> Result<PathBuf> {
    // Reading first finds a damaged file before the long part.
    let mut runs = Run::all_in(folder)?;
    let run = measure(context, timing)?;
    run.save(folder)?;

    runs.retain(|other| other.name != run.name);
    runs.push(run);
    runs.sort_by(|a, b| a.name.cmp(&b.name));
    for run in &runs {
        files::write_png(&folder.join(format!("{}.png", run.name)), &plot::sheet(run))?;
    }
    let path = folder.with_extension("md");
    files::write(&path, |out| out.write_all(page::text(&runs).as_bytes())).map(|()| path)
}

fn measure(context: &mut FigureContext, timing: &Timing) -> Result<Run> {
    if timing.frames == 0 {
        return Err(Error::Setting("the table needs at least one frame".into()));
    }
    let table = Entry::all().iter().filter(|entry| entry.table.is_some()).map(|entry| (Series::Table, entry, None));
    let cube = Entry::named(LADDER_MODEL)?;
    let ladder = (0..=LADDER_STEPS).map(|steps| (Series::Ladder, cube, Some(steps)));
    // As in the paper, both methods go through the driver.
    let mut renderer = context.renderer.sibling();
    renderer.set_driver_only(true);
    let driver = renderer.gpu().driver().clone();
    let mut records = Vec::new();
    for (series, entry, steps) in table.chain(ladder) {
        let Some(path) = context.find(entry) else { continue };
        let mut settings = entry.as_in_papers()?.with("lines", "ar")?;
        let mesh = model::load_shape(path, &settings.preparation)?;
        settings.preparation.subdivide = steps.or(settings.preparation.subdivide);
        for method in ridge_methods() {
            settings.drawing.method = Some(method);
            let timings = bench::measure(Some(&mut renderer), &mesh, &settings, timing.frames)?;
            let filter_ms = timings.passes_ms.get("HybridRidges").copied().filter(|_| method == Method::Hybrid);
            records.push(Record {
                series,
                model: entry.name.clone(),
                label: entry.label().unwrap_or_default().into(),
                vertices: timings.vertices,
                method,
                frame_ms: to_microseconds(timings.frame_ms),
                fps: (1e4 / timings.frame_ms).round() / 10.0,
                filter_ms: filter_ms.map(to_microseconds),
                frames: timing.frames,
                renderer: driver.renderer.clone(),
                software: driver.software,
                processor: timing.processor.clone(),
                threads: rayon::current_num_threads(),
                driver_only: true,
            });
        }
    }
    let mut name = files::slug(&format!("{} {}", driver.renderer, timing.processor));
    name.truncate(200);
    Ok(Run { name, records })
}

fn to_microseconds(milliseconds: f64) -> f64 {
    (1e3 * milliseconds).round() / 1e3
}
