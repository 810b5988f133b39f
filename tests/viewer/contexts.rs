//! Contexts with no window, where there is a display.

use std::process::Command;

use drypoint::{Gpu, Model, Renderer, Settings, Shot};
use winit::platform::x11::EventLoopBuilderExtX11;

use crate::driver::drypoint;
use crate::servers::Xvfb;

#[test]
fn info_finds_the_same_devices_with_a_display_as_without() {
    let (server, folder) = (Xvfb::start(), std::env::temp_dir());
    let devices = |program: &mut Command| {
        let output = program.args(["info", "--json"]).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["devices"].take()
    };
    let without = devices(&mut drypoint(&folder));
    assert!(without[0].is_string());
    assert_eq!(devices(drypoint(&folder).env("DISPLAY", &server.display)), without);
    assert_eq!(drypoint(&folder).args(["info", "--gpu", "99"]).output().unwrap().status.code(), Some(2));
}

fn draw(gpu: &Gpu) -> drypoint::Picture {
    let settings = Settings::default().with("method", "refined").unwrap().with("size", "64").unwrap();
    let model = Model::open("cube", &settings.preparation).unwrap();
    let picture = Renderer::new(gpu).unwrap().picture(&Shot::new(&model, &settings).unwrap()).unwrap();
    assert!(picture.pixels().iter().any(|pixel| pixel[0] < 128), "it has ink");
    picture
}

/// Runs an ignored test of this file in a process with an X server and these variables.
fn run_with_display(test: &str, variables: &[(&str, &str)]) {
    let (server, mut child) = (Xvfb::start(), Command::new(std::env::current_exe().unwrap()));
    child.args(["--ignored", test]).env("DISPLAY", &server.display).envs(variables.iter().copied());
    let output = child.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}

#[test]
fn without_egl_any_thread_draws_and_the_event_loop_stays_free() {
    run_with_display("child_draws_on_workers", &[("__EGL_VENDOR_LIBRARY_FILENAMES", "")]);
}

#[test]
#[ignore = "the test above runs it"]
fn child_draws_on_workers() {
    assert!(drypoint::program::device_names().is_empty());
    let workers = [(); 3].map(|()| std::thread::spawn(|| draw(&Gpu::headless().unwrap())));
    let own = draw(&Gpu::headless().unwrap());
    assert!(workers.into_iter().all(|worker| worker.join().unwrap().pixels() == own.pixels()));
    winit::event_loop::EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
}

#[test]
fn contexts_of_glx_and_egl_take_turns_on_a_thread() {
    run_with_display("child_alternates", &[]);
}

#[test]
#[ignore = "the test above runs it"]
fn child_alternates() {
    let (first, second) = (Gpu::headless().unwrap(), Gpu::headless_on(0).unwrap());
    let pictures = [&first, &second, &first].map(draw);
    assert!(pictures[0].pixels() == pictures[2].pixels());
    drop(first);
    assert!(draw(&second).pixels() == pictures[1].pixels());
}

#[test]
fn a_driver_that_is_too_old_gives_a_message() {
    let (server, folder) = (Xvfb::start(), std::env::temp_dir());
    for command in ["info", "view"] {
        let variables =
            [("DISPLAY", &*server.display), ("LIBGL_ALWAYS_SOFTWARE", "1"), ("MESA_GL_VERSION_OVERRIDE", "2.1")];
        let output = drypoint(&folder).arg(command).envs(variables).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr).contains("OpenGL 3.3 is not available");
        assert!(said && output.status.code() == Some(1), "{output:?}");
    }
}

/// Mesa has `glDebugMessageInsert` at every version, so this looks for the text that imgui's renderer passes to it.
#[test]
fn the_panel_inserts_no_debug_message() {
    let program = std::fs::read(env!("CARGO_BIN_EXE_drypoint")).unwrap();
    assert!(memchr::memmem::find(&program, b"imgui-rs-glow: ").is_none());
}
