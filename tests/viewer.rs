//! Drives the real window, under Xvfb or Weston, with xdotool.
#![cfg(all(feature = "window", target_os = "linux"))]

#[path = "viewer/contexts.rs"]
mod contexts;
#[path = "viewer/driver.rs"]
mod driver;
#[path = "viewer/servers.rs"]
mod servers;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use driver::{Viewer, drypoint, folder_with, held_file, picture};
use drypoint::mesh::shapes;
use drypoint::program::{Layout, LevelOfDetail, SurfaceOptions};
use drypoint::settings::{Method, Stage, Style, xf};
use drypoint::{Scene, Surface};
use servers::{Process, Weston, eventually};

const TETRAHEDRON: &str = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
const BROKEN: (&str, &str) = ("broken.obj", "v 0 0 0\nf 1 2 3\n");
const SCENE: (&str, &str) = ("scene.toml", "version = 1\nmesh = 'cube'\n[settings]\nsize = [200, 200]\n");

/// Places in the window as it opens.
const PICTURE: [i32; 2] = [800, 400];
const GRAY_PRESET: [i32; 2] = [171, 124];
const MESH_TAB: [i32; 2] = [243, 240];
const PARTS_TAB: [i32; 2] = [305, 240];
const AS_IS_SWITCH: [i32; 2] = [154, 268];

#[test]
fn a_saved_scene_renders_as_the_viewer_exports_it() {
    let mut viewer = Viewer::open(&["torus"], &[]);
    viewer.drag(PICTURE, [900, 460]);
    viewer.click(GRAY_PRESET);
    let single = viewer.save_scene("single.toml");
    assert!(single.settings.framing.camera.is_some(), "the drag moved the camera");
    assert_eq!((single.settings.drawing.style, &single.comparison), (Style::Gray, &None));
    viewer.export("single.png");
    let shown = viewer.file("single.png");
    assert!(picture(&shown) == viewer.render(&["--scene", "single.toml"]));
    assert!(picture(&shown) != viewer.render(&["--scene", "single.toml", "--style", "ink"]), "flags override it");

    viewer.export("single.svg");
    assert!(drypoint(viewer.folder()).args(["render", "single.toml", "-o", "render.svg"]).status().unwrap().success());
    assert!(fs::read(viewer.file("single.svg")).unwrap() == fs::read(viewer.file("render.svg")).unwrap());

    viewer.keys("ctrl+c");
    let words = shlex::split(&viewer.wait_for_line("drypoint render")).unwrap();
    assert!(drypoint(viewer.folder()).args(&words[1..]).status().unwrap().success());
    assert!(picture(&shown) == picture(&viewer.file("torus.png")), "the command line repeats it too");

    viewer.keys("c plus");
    viewer.wait_for_title("torus (comparing)");
    let compared = viewer.save_scene("compared.toml");
    let panes: Vec<_> = compared.drawings().iter().map(|drawing| (drawing.method, drawing.detail)).collect();
    assert_eq!(panes, [(Some(Method::Object), 1.0), (Some(Method::Hybrid), 1.25)]);
    assert_eq!(compared.settings.framing.camera, single.settings.framing.camera);
    viewer.export("compared.png");
    assert!(picture(&viewer.file("compared.png")) == viewer.render(&["--scene", "compared.toml"]));
    viewer.quit();
}

#[test]
fn a_click_picks_the_part_that_keys_then_act_on() {
    let pair = format!("o near\n{TETRAHEDRON}o far\nv -1 -1 -3\nv 1 -1 -3\nv 0 1 -3\nf 5 6 7\n");
    let viewer = Viewer::open(&["pair.obj", "--eye", "0,0,9", "--target", "0,0,0"], &[("pair.obj", &pair)]);
    viewer.keys("x");
    viewer.wait_for_error("click a part first");
    viewer.keys("Escape");
    viewer.click(PICTURE);
    viewer.click(PARTS_TAB);
    viewer.keys("t x");
    viewer.wait_for_scene("the near part is hidden", |scene| {
        let preparation = &scene.settings.preparation;
        preparation.hide == ["near"] && preparation.see_through == ["near"]
    });
    viewer.export("shown.png");
    let scene = viewer.save_scene("far.toml");
    assert_eq!(scene.settings.framing.eye, Some([0.0, 0.0, 9.0]), "a click does not move the camera");
    assert!(picture(&viewer.file("shown.png")) == viewer.render(&["--scene", "far.toml"]));
    viewer.keys("a");
    viewer.wait_for_scene("all are shown", |scene| scene.settings.preparation == Default::default());
}

#[test]
fn a_key_cuts_a_section() {
    let viewer = Viewer::open(&["torus"], &[]);
    viewer.keys("k");
    viewer.wait_for_scene("it is cut", |scene| scene.settings.preparation != Default::default());
    viewer.keys("k");
    viewer.wait_for_scene("it is whole", |scene| scene.settings.preparation == Default::default());
}

#[test]
fn a_comparison_is_arranged_fitted_and_restored() {
    let mut viewer = Viewer::open(&["torus", "--size", "300x200"], &[]);
    viewer.keys("c d z f 4 w");
    viewer.wait_for_scene("τ is fitted", |scene| scene.settings.drawing.tau.is_some());
    viewer.drag([812, 420], [887, 420]);
    let saved = viewer.save_scene("wipe.toml");
    let panes = saved.comparison.as_ref().unwrap();
    assert_eq!((panes.layout, panes.others.len()), (Layout::Wipe, 3));
    assert!((panes.wipe - 0.25).abs() < 0.01, "{}", panes.wipe);

    viewer.keys("p");
    let stages: Vec<_> = viewer.save_scene("stages.toml").drawings().iter().map(|drawing| drawing.stage).collect();
    assert_eq!(stages, [Stage::Packed, Stage::Q, Stage::Directions, Stage::Response]);
    viewer.keys("p c l Left");
    let frozen = viewer.save_scene("frozen.toml").settings.framing;
    assert!(frozen.lines_camera.is_some() && frozen.lines_camera != frozen.camera);

    viewer.choose("ctrl+o", "wipe.toml");
    viewer.wait_for_title("torus (comparing)");
    assert_eq!(viewer.save_scene("again.toml"), saved);
    viewer.quit();
}

#[test]
fn bad_input_loses_nothing() {
    let files = [
        BROKEN,
        ("unknown.toml", "version = 1\nmesh = 'cube'\n[settings]\nsharpness = 3\n"),
        ("at-odds.toml", "version = 1\nmesh = 'cube'\n[settings]\nmethod = 'hybrid'\nlines = ['ridges']\n"),
        ("flat.xf", "1 2 3"),
    ];
    let mut viewer = Viewer::open(&["torus", "--style", "gray"], &files);
    let before = viewer.save_scene("before.toml");
    for (name, _) in files {
        viewer.choose("ctrl+o", name);
        viewer.wait_for_error(name);
    }
    assert_eq!(viewer.save_scene("after.toml"), before);

    // Enter does not answer the question whether to replace a file.
    fs::write(viewer.file("precious.png"), "precious").unwrap();
    viewer.choose("ctrl+e", "precious.png");
    viewer.keys("Return Escape");
    viewer.export("other.png");
    assert_eq!(fs::read(viewer.file("precious.png")).unwrap(), b"precious");
    viewer.quit();
}

#[test]
fn a_bad_file_does_not_cost_the_first_one_that_is_still_loading() {
    let folder = folder_with(&[BROKEN]);
    let slow = held_file(&folder.path().join("slow.obj"), TETRAHEDRON);
    let mut viewer = Viewer::start(&["slow.obj"], folder);
    viewer.choose("ctrl+o", "broken.obj");
    viewer.wait_for_error("broken.obj");
    drop(slow);
    viewer.wait_for_title("slow.obj");
    viewer.quit();
}

#[test]
fn a_good_file_takes_the_place_of_the_first_one_that_is_still_loading() {
    let folder = folder_with(&[SCENE]);
    let _slow = held_file(&folder.path().join("slow.obj"), TETRAHEDRON);
    let mut viewer = Viewer::start(&["slow.obj"], folder);
    viewer.choose("ctrl+o", "scene.toml");
    viewer.wait_for_title("cube");
    viewer.quit();
}

#[test]
fn unsaved_changes_are_dropped_only_when_the_user_says_so() {
    let mut viewer = Viewer::open(&["scene.toml"], &[SCENE, ("other.toml", &SCENE.1.replace("cube", "torus"))]);
    let detail = |viewer: &Viewer, name| Scene::read(viewer.file(name)).unwrap().settings.drawing.detail;
    viewer.keys("plus q");
    viewer.wait_for_title("cube (save the changes?)");
    // Shortcuts do nothing meanwhile.
    viewer.keys("q plus Escape");
    viewer.wait_for_title("cube");
    assert_eq!(fs::read_to_string(viewer.file("scene.toml")).unwrap(), SCENE.1);

    viewer.choose("ctrl+o", "other.toml");
    viewer.keys("Return");
    viewer.wait_for_title("torus");
    assert_eq!(detail(&viewer, "scene.toml"), 1.25);

    viewer.keys("minus q d");
    viewer.wait_for_exit();
    assert_eq!(detail(&viewer, "other.toml"), 1.0);
}

#[test]
fn closing_the_window_asks_too_and_a_failed_save_keeps_it_open() {
    let mut viewer = Viewer::start_on_x11(&["cube"], folder_with(&[]));
    viewer.wait_for_title("cube");
    viewer.save_scene("scene.toml");
    viewer.keys("plus ctrl+e");
    viewer.wait_for_title("cube (choosing a file)");
    viewer.close();
    viewer.wait_for_title("cube (save the changes?)");

    fs::remove_file(viewer.file("scene.toml")).unwrap();
    fs::create_dir(viewer.file("scene.toml")).unwrap();
    viewer.keys("Return");
    viewer.wait_for_error("scene.toml");
    assert_eq!(viewer.save_scene("elsewhere.toml").settings.drawing.detail, 1.25);
    viewer.close();
    viewer.wait_for_exit();
}

#[test]
fn resizing_the_window_changes_nothing() {
    let mut viewer = Viewer::start_on_x11(&["torus"], folder_with(&[]));
    viewer.wait_for_title("torus");
    let before = viewer.save_scene("before.toml");
    for [width, height] in [[1, 1], [1280, 800]] {
        viewer.resize(width, height);
    }
    assert_eq!(viewer.save_scene("after.toml"), before);
    viewer.resize(1, 1);
    viewer.quit();
}

#[test]
fn a_window_that_wayland_never_shows_does_not_block_the_viewer() {
    let (weston, folder) = (Weston::without_outputs(), folder_with(&[]));
    let slow = held_file(&folder.path().join("slow.obj"), BROKEN.1);
    let mut program = drypoint(folder.path());
    program.args(["slow.obj", "--log-frames"]).env("WAYLAND_DISPLAY", weston.socket());
    let mut program = Process(program.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut frames = BufReader::new(program.0.stdout.take().unwrap()).lines();
    frames.next().unwrap().unwrap();
    drop(slow);
    assert!(eventually(|| program.0.try_wait().unwrap().is_some()), "it did not notice that its mesh is bad");
    assert_eq!(program.0.wait().unwrap().code(), Some(1));
    assert_eq!(frames.count(), 0, "no frame is drawn that the compositor has not asked for");
}

#[test]
fn a_placed_camera_is_dragged_walked_and_saved() {
    let flags =
        ["torus", "--eye", "0,3,6", "--target", "0.5,0,0", "--two-point", "--roll", "10", "--focal-length", "35"];
    let viewer = Viewer::open(&flags, &[]);
    viewer.drag(PICTURE, [900, 420]);
    let dragged = viewer.save_scene("dragged.toml").settings.framing;
    let [eye, target] = [dragged.eye, dragged.target].map(|point| nalgebra::Vector3::from(point.unwrap()));
    assert!((target - nalgebra::Vector3::new(0.5, 0.0, 0.0)).norm() < 1e-6 && eye.x.abs() > 0.5, "{dragged:?}");
    assert!(((eye - target).norm_squared() - 45.25).abs() < 1e-6, "{dragged:?}");

    viewer.keys("g Up");
    let walked = viewer.save_scene("walked.toml").settings.framing.eye.unwrap();
    assert!((walked[1] - eye.y).abs() < 1e-9 && walked[2] < eye.z, "{walked:?}");
    viewer.export("walked.png");
    assert!(picture(&viewer.file("walked.png")) == viewer.render(&["--scene", "walked.toml"]));
}

#[test]
fn a_mesh_brings_its_camera_and_its_operations_can_be_undone() {
    let camera = [[1.0, 0.0, 0.0, 0.5], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, -9.0], [0.0, 0.0, 0.0, 1.0]];
    let mut viewer = Viewer::open(&[], &[("it's ##100%s.obj", TETRAHEDRON), ("it's ##100%s.xf", &xf::text(&camera))]);
    viewer.wait_for_title("tablecloth");
    viewer.choose("ctrl+o", "it's ##100%s.obj");
    viewer.wait_for_title("it's ##100%s.obj");
    viewer.choose("ctrl+k", "saved.xf");
    let saved = xf::read(viewer.wait_for_file("saved.xf")).unwrap();
    assert!((xf::matrix(&saved) - xf::matrix(&camera)).norm() < 1e-9);

    viewer.click(MESH_TAB);
    viewer.click(AS_IS_SWITCH);
    viewer.wait_for_scene("the mesh as it is", |scene| scene.settings.preparation.as_is);
    viewer.keys("ctrl+z");
    viewer.wait_for_scene("the undo", |scene| !scene.settings.preparation.as_is);
    viewer.keys("ctrl+y");
    viewer.wait_for_scene("the redo", |scene| scene.settings.preparation.as_is);
    viewer.quit();
}

#[test]
fn flags_fix_the_size_and_the_view_even_at_their_defaults() {
    let files = [("a.obj", TETRAHEDRON), ("a.xf", "1 0 0 0\n0 1 0 0\n0 0 1 -9\n0 0 0 1\n")];
    let mut viewer = Viewer::open(&["a.obj", "--size", "800x800", "--azimuth", "30"], &files);
    let framing = viewer.save_scene("saved.toml").settings.framing;
    assert_eq!((framing.size, framing.camera), ([800, 800], None));
    viewer.quit();
}

#[test]
fn a_large_mesh_turns_simplified_and_rests_in_full() {
    // Glyphs on every vertex make the full mesh slow on any machine.
    let mut viewer = Viewer::open(&["torus", "--subdivide", "3", "--size", "400x400", "--lines", "c,normals"], &[]);
    let full = viewer.wait_for_frame(|frame| frame["idle"] == true)["triangles"].as_u64().unwrap();
    viewer.drag(PICTURE, [860, 420]);
    let dragged = viewer.wait_for_frame(|frame| frame["drew"] == true);
    assert!(dragged["triangles"].as_u64().unwrap() < full / 4, "{dragged}");
    assert!(dragged["error_px"].as_f64().unwrap() < 1.5, "{dragged}");
    assert_eq!(viewer.wait_for_frame(|frame| frame["idle"] == true)["triangles"], full);

    // What leaves the picture as it is does not draw it again.
    viewer.keys("h");
    assert_eq!(viewer.wait_for_frame(|frame| frame["drew"] == true || frame["idle"] == true)["drew"], false);
    viewer.quit();
}

#[test]
fn levels_of_detail_of_a_sphere_are_closed_near_it_and_keep_its_curvature() {
    let full = Surface::new(&shapes::sphere(7), SurfaceOptions::default());
    let levels = full.levels_of_detail(20_000);
    assert_eq!(levels.len(), 2);
    assert!((15_000..25_000).contains(&levels[1].surface.triangles().len()));
    for LevelOfDetail { surface, error } in &levels {
        assert_eq!(surface.triangles().len(), 2 * surface.positions().len() - 4, "Euler's formula for a sphere");
        assert!(surface.curvatures().iter().all(|curvature| (curvature.k1 - 1.0).abs() < 0.05));
        let sags = surface.triangles().iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| surface.positions()[vertex as usize]);
            1.0 - ((a + b + c) / 3.0).norm()
        });
        let sag = sags.fold(0.0, f32::max);
        assert!(sag < 0.0025 && sag < 3.0 * error, "{sag} against {error}");
    }
    assert!(full.levels_of_detail(300_000).is_empty());
}

#[test]
fn with_no_display_the_message_points_to_render() {
    let output = drypoint(&std::env::temp_dir()).arg("torus").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("drypoint render"));
}

#[test]
fn a_scene_takes_values_as_flags_do() {
    let scene = |line: String| Scene::parse(&format!("version = 1\nmesh = 'cube'\n[settings]\n{line}"));
    for (name, value, text) in [
        ("paper", "'a4'", "a4"),
        ("scale", "'1:2'", "1:2"),
        ("size", "'400x300'", "400x300"),
        ("lines", "['c', 'ph']", "c,ph"),
        ("width", "3", "3"),
    ] {
        let expected = drypoint::Settings::default().with(name, text).unwrap();
        assert_eq!(scene(format!("{name} = {value}")).unwrap().settings, expected);
    }
    assert!(scene("paper = 'a9'".into()).is_err() && scene("camera = 'view.xf'".into()).is_err());
}

#[test]
fn a_scene_refuses_panes_that_cannot_be() {
    for (comparison, cause) in [
        ("others = []", "one or three"),
        ("others = [{}]\nselected = 2", "from 0 to 1"),
        ("others = [{}]\nwipe = nan", "-0.5 to 0.5"),
        ("others = [{ subdivide = 1 }]", "share 'subdivide'"),
        ("others = [{ lambda = -1 }]", "lambda"),
        ("others = [{}]\nlayout = 'stack'", "stack"),
    ] {
        let error = Scene::parse(&format!("version = 1\nmesh = 'cube'\n[comparison]\n{comparison}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_scene_keeps_the_name_of_a_mesh_that_is_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [blob, link, file] = ["blob", "scan.obj", "scene.toml"].map(|name| folder.path().join(name));
    fs::write(&blob, TETRAHEDRON).unwrap();
    std::os::unix::fs::symlink(blob, &link).unwrap();
    Scene::new(&link).save(&file).unwrap();
    assert_eq!(Scene::parse(&fs::read_to_string(&file).unwrap()).unwrap().mesh.to_str(), Some("scan.obj"));
    assert_eq!(Scene::read(file).unwrap().mesh, link);
}
