//! From a mesh to a picture, with no OpenGL: `cargo run --release --example picture -- [MESH] [FILE.png]`

use drypoint::{Model, Settings, Shot};

fn main() -> drypoint::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let mesh = arguments.next().unwrap_or("golfball".into());
    let output = arguments.next().unwrap_or("picture.png".into());

    // Settings have the names and the values of the program's flags, and are plain fields too.
    let mut settings = Settings::default().with("style", "black-white")?;
    settings.framing.size = [1200, 900];

    // The model is the costly part. Keep it for further views.
    let model = Model::open(mesh, &settings.preparation)?;
    Shot::new(&model, &settings)?.picture()?.save(output)
}
