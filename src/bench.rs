//! Timings. Each is a median, in milliseconds.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;

use crate::model::Model;
use crate::render::Renderer;
use crate::settings::{Frame, Framing, Method, Settings};
use crate::shot::Shot;
use crate::{Result, Shape};

/// The cost of one mesh under one method.
#[derive(Clone, Debug, Serialize)]
pub struct Timings {
    /// The vertices that are drawn.
    pub vertices: usize,
    /// The triangles that are drawn.
    pub triangles: usize,
    /// The method.
    pub method: Method,
    /// The driver's name, or `CPU`.
    pub renderer: String,
    /// From positions and triangles to normals, curvature, its derivative and all the connectivity that they need,
    /// with any repair, subdivision and smoothing.
    pub prepare_ms: f64,
    /// The CPU's extraction for one view, under the object method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extract_ms: Option<f64>,
    /// All the work for one view, until the GPU is done, without reading the picture back.
    pub frame_ms: f64,
    /// The GPU's time for each pass of a frame, from timer queries.
    pub passes_ms: BTreeMap<String, f64>,
}

/// Times the preparation of a mesh, and `frames` views around its vertical axis with its bounding sphere in the picture.
/// The object method needs no renderer.
pub fn measure(
    mut renderer: Option<&mut Renderer>,
    shape: &Shape,
    settings: &Settings,
    frames: u32,
) -> Result<Timings> {
    let (mut model, mut preparations) = (None, Vec::new());
    // A mesh that takes seconds is prepared only once.
    while preparations.len() < 5 && preparations.iter().sum::<f64>() < 2000.0 {
        drop(model.take());
        let shape = shape.clone();
        let (prepared, time) =
            timed(|| Model::new(shape, &settings.preparation).inspect(|model| model.surface().complete()));
        model = Some(prepared?);
        preparations.push(time);
    }
    let model = model.expect("the loop runs at least once");
    let views = (0..frames).map(|frame| {
        let azimuth = 360.0 * f64::from(frame) / f64::from(frames);
        let framing = Framing {
            azimuth,
            elevation: 0.0,
            frame: Frame::Sphere,
            camera: None,
            file_camera: None,
            eye: None,
            target: None,
            ..settings.framing.clone()
        };
        Shot::new(&model, &Settings { framing, ..settings.clone() })
    });
    let shots = views.collect::<Result<Vec<_>>>()?;
    let frame_ms = match &mut renderer {
        Some(renderer) => frame_ms(renderer, &shots),
        None => median_ms(&shots, |shot| shot.picture().map(|picture| drop(black_box(picture)))),
    }?;
    let method = settings.drawing.method_and_families(settings.preparation.as_is)?.0;
    let extract = |shot: &Shot| timed(|| black_box(shot.visible_lines())).1;
    Ok(Timings {
        vertices: model.surface().positions().len(),
        triangles: model.surface().triangles().len(),
        method,
        renderer: renderer.as_ref().map_or("CPU", |renderer| &renderer.gpu().driver().renderer).into(),
        prepare_ms: median(preparations),
        extract_ms: (method == Method::Object).then(|| median(shots.iter().map(extract).collect())),
        frame_ms,
        passes_ms: renderer.map(|renderer| passes_ms(renderer, &shots)).transpose()?.unwrap_or_default(),
    })
}

/// The median time to draw each shot to the end, after one frame that compiles shaders and uploads the mesh.
pub fn frame_ms(renderer: &mut Renderer, shots: &[Shot]) -> Result<f64> {
    median_ms(shots, |shot| renderer.draw(shot).map(|()| renderer.gpu().finish()))
}

fn median_ms(shots: &[Shot], mut draw: impl FnMut(&Shot) -> Result<()>) -> Result<f64> {
    let mut frame = |shot| {
        let (drawn, time) = timed(|| draw(shot));
        drawn.map(|()| time)
    };
    shots.last().map(&mut frame).transpose()?;
    shots.iter().map(frame).collect::<Result<_>>().map(median)
}

fn passes_ms(renderer: &mut Renderer, shots: &[Shot]) -> Result<BTreeMap<String, f64>> {
    let mut samples = BTreeMap::<_, Vec<f64>>::new();
    for shot in shots.iter().step_by(shots.len().div_ceil(5).max(1)) {
        let mut totals = BTreeMap::new();
        for (pass, time) in renderer.time_passes(shot)? {
            *totals.entry(pass).or_default() += 1e3 * time.as_secs_f64();
        }
        totals.into_iter().for_each(|(pass, total)| samples.entry(pass).or_default().push(total));
    }
    Ok(samples.into_iter().map(|(pass, times)| (pass, median(times))).collect())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), 1e3 * start.elapsed().as_secs_f64())
}

fn median(times: Vec<f64>) -> f64 {
    crate::quantile::median(times).unwrap_or(f64::NAN)
}
