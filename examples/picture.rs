//! From a mesh to a picture, with no display: `cargo run --release --example picture -- [MESH] [FILE.png]`

use drypoint::{Model, Renderer, Settings, Shot};

fn main() -> drypoint::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let mesh = arguments.next().unwrap_or("golfball".into());
    let output = arguments.next().unwrap_or("picture.png".into());

    // Settings have the names and the values of the program's flags, and are plain fields too.
    let mut settings = Settings::default().with("style", "black-white")?;
    settings.framing.size = [1200, 900];

    // The model and the renderer are the costly parts. Keep both for further views.
    let model = Model::open(mesh, &settings.preparation)?;
    let mut renderer = Renderer::headless()?;
    renderer.picture(&Shot::new(&model, &settings)?)?.save(output)
}
