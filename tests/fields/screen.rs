//! The screen method, against the object method.

use drypoint::compare::Ink;
use drypoint::{Implicit, Renderer, Shot};

use crate::support::*;

#[test]
fn it_finds_the_object_method_s_lines_with_or_without_help_or_tiles() {
    let lump = Implicit::parse("hypot(x, y, z) - 1 - 0.1 * sin(7 * x + 1) * sin(6 * y) * cos(7 * z)").unwrap();
    let (model, mut renderer) = (model(lump, "denoise=0"), Renderer::headless().unwrap());
    let draw = |renderer: &mut Renderer, words: &str| {
        let shot = Shot::new(&model, &settings(&format!("lines=ar,c size=500 {words}"))).unwrap();
        Ink::of(&renderer.picture(&shot).unwrap())
    };
    for projection in ["projection=perspective", "projection=orthographic"] {
        let screen = draw(&mut renderer, &format!("method=screen {projection}"));
        let score = screen.agreement(&draw(&mut renderer, &format!("finish=false {projection}"))).score();
        assert!(score > 0.85, "{projection}: {score}");
    }
    let whole = draw(&mut renderer, "method=screen");
    renderer.set_driver_only(true);
    renderer.set_tile_side(200);
    assert!(draw(&mut renderer, "method=screen").agreement(&whole).score() > 0.98);
}
