//! From a mesh in memory to strokes, with no OpenGL: `cargo run --release --example strokes -- [FILE.svg]`

use drypoint::output::Pending;
use drypoint::strokes::{Marks, Page, Stroke, VectorOptions};
use drypoint::{Mesh, Model, Settings, Shot};

/// Vertices along each side of the sheet.
const SIDE: u32 = 160;

/// A square sheet with ripples on it.
fn ripples() -> drypoint::Result<Mesh> {
    let position = |vertex: u32| {
        let [x, z] = [vertex % SIDE, vertex / SIDE].map(|step| 24.0 * f64::from(step) / f64::from(SIDE - 1) - 12.0);
        [x, 4.0 * x.hypot(z).cos() * (-0.015 * (x * x + z * z)).exp(), z]
    };
    let corners = (0..SIDE * (SIDE - 1)).filter(|vertex| vertex % SIDE + 1 < SIDE);
    let triangles = corners.flat_map(|v| [[v, v + SIDE, v + 1], [v + 1, v + SIDE, v + SIDE + 1]]);
    Mesh::new((0..SIDE * SIDE).map(position).collect(), triangles.collect())
}

fn main() -> drypoint::Result<()> {
    let output = std::env::args_os().nth(1).unwrap_or("ripples.svg".into());
    let settings = Settings::default().with("lines", "contours,suggestive-contours,boundaries")?;
    let settings = settings.with("method", "object")?.with("elevation", "30")?;
    let model = Model::new(ripples()?, &settings.preparation)?;
    let page = Page::of(&Shot::new(&model, &settings)?, &VectorOptions::default())?;

    for layer in &page.layers {
        if let Marks::Strokes(_, strokes) = &layer.marks {
            let length: f32 = strokes.iter().map(Stroke::length).sum();
            println!("{}: {} strokes, {length:.0} pixels long", layer.name, strokes.len());
        }
    }
    Pending::create(output)?.finish(|out| page.write_svg(out))
}
