//! The program, as a user runs it.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn run(folder: &Path, line: &str, environment: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    command.args(line.split(' ')).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.envs(environment.iter().copied()).output().unwrap()
}

fn succeed(folder: &Path, line: &str, environment: &[(&str, &str)]) -> String {
    let output = run(folder, line, environment);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let files = [
        ("good.obj", TETRAHEDRON),
        ("empty.obj", ""),
        ("points.obj", "v 0 0 0\n"),
        ("index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"),
        ("cut.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"),
        ("short.xf", "1 0 0 0\n0 1 0 0\n"),
        ("flat.xf", "1 0 0 0\n0 0 0 0\n0 0 1 -9\n0 0 0 1\n"),
        ("away.xf", "1 0 0 0\n0 1 0 0\n0 0 1 50\n0 0 0 1\n"),
        ("old.png", "untouched"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn read_png(path: &Path) -> drypoint::Picture {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut grays = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut grays).unwrap();
    assert_eq!(frame.color_type, png::ColorType::Grayscale);
    let mut picture = drypoint::Picture::filled([frame.width, frame.height], [255; 4]);
    picture.pixels_mut().iter_mut().zip(grays).for_each(|(pixel, gray)| pixel[..3].fill(gray));
    picture
}

#[test]
fn bad_input_gets_one_message_and_leaves_the_output_alone() {
    let folder = folder();
    let before = std::fs::read_dir(&folder).unwrap().count();
    let cases = [
        ("missing.obj -o old.png", 1, "missing.obj"),
        ("teapot -o old.png", 1, "golfball"),
        ("empty.obj -o old.png", 1, "empty.obj"),
        ("points.obj -o old.png", 1, "points.obj"),
        ("index.obj -o old.png", 1, "line 4"),
        ("cut.ply -o old.png", 1, "cut.ply"),
        ("good.obj --camera short.xf -o old.png", 1, "short.xf: it holds 8 numbers"),
        ("good.obj --camera flat.xf -o old.png", 1, "flat.xf"),
        ("good.obj --camera away.xf -o old.png", 2, "does not see the model"),
        ("good.obj --lambda -1 -o old.png", 2, "--lambda"),
        ("good.obj --tau nan -o old.png", 2, "--tau"),
        ("good.obj --size 0x5 -o old.png", 2, "--size"),
        ("good.obj --lines wrinkles -o old.png", 2, "apparent-ridges"),
        ("good.obj --threshold creases=1 -o old.png", 2, "creases has none"),
        ("good.obj --method hybrid --lines ridges -o old.png", 2, "object can"),
        ("golfball --subdivide 9 -o old.png", 1, "limit"),
        ("good.obj -o nowhere/new.png", 1, "nowhere/new.png"),
        ("good.obj -o new.jpg", 2, ".png"),
    ];
    let no_gl = [("MESA_GL_VERSION_OVERRIDE", "2.1"), ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")];
    let runs = cases
        .map(|case| (case, &[][..]))
        .into_iter()
        .chain([(("good.obj --method refined -o old.png", 1, "OpenGL 3.3"), &no_gl[..])]);
    for ((arguments, status, cause), environment) in runs {
        let output = run(folder.path(), &format!("render {arguments}"), environment);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
        assert!(message.contains(cause) && message.lines().count() == 1, "{arguments}: {message}");
    }
    assert_eq!(std::fs::read(folder.path().join("old.png")).unwrap(), b"untouched");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), before);
}

#[test]
fn lines_never_overwrites_its_input() {
    let folder = folder();
    std::fs::copy(crate::support::data("pebble.ply"), folder.path().join("a.ply")).unwrap();
    assert_eq!(run(folder.path(), "lines a.ply -o ./a.ply", &[]).status.code(), Some(2));
    assert!(drypoint::Mesh::read(folder.path().join("a.ply")).is_ok());
}

#[test]
fn info_lines_bench_and_compare_report_in_the_files_terms() {
    let folder = folder();
    let json = |line| serde_json::from_str::<serde_json::Value>(&succeed(folder.path(), line, &[])).unwrap();
    let info = json("info good.obj --json");
    assert_eq!([&info["vertices"], &info["triangles"], &info["chosen"]["creases"]], [4, 4, 6]);
    assert!(
        (info["area"].as_f64().unwrap() - 9.0).abs() < 1e-5 && (info["max"][2].as_f64().unwrap() - 3.0).abs() < 1e-5
    );
    assert!(json("info --json")["driver"]["largest_side"].as_u64().unwrap() >= 1024);

    succeed(folder.path(), "lines good.obj --lines creases -o edges.ply", &[]);
    assert!(
        String::from_utf8_lossy(&std::fs::read(folder.path().join("edges.ply")).unwrap()).contains("element edge 6\n")
    );

    let timings = json("bench good.obj --method object --size 32 --frames 2 --json");
    assert!(["prepare_ms", "extract_ms", "frame_ms"].iter().all(|key| timings[0][key].is_f64()));

    let summary = succeed(folder.path(), "compare roundedcube --as-is --size 96 -o sheet.png", &[]);
    assert_eq!(
        summary.lines().map(|line| line.contains("agreement")).collect::<Vec<_>>(),
        [false, true, true, true, true]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn both_software_drivers_give_the_same_drawing() {
    let folder = folder();
    std::fs::copy(crate::support::data("pebble.ply"), folder.path().join("a.ply")).unwrap();
    for flags in [
        "object",
        "hybrid",
        "image",
        "refined",
        "refined --exact-contours --lines c,sc,sh,ph",
        "refined --zoom 3 --detail 3",
    ] {
        let on = |driver, name: &str| {
            // The hardware devices, which come first, ignore the choice of driver.
            let environment =
                [("GALLIUM_DRIVER", driver), ("MESA_GL_VERSION_OVERRIDE", "3.3"), ("force_gl_renderer", name)];
            let devices = succeed(folder.path(), "info", &environment[..2]);
            let device = devices.lines().find(|line| line.starts_with("--gpu") && line.contains(driver)).unwrap();
            let gpu = device.split(' ').nth(1).unwrap();
            succeed(
                folder.path(),
                &format!("render a.ply --as-is --size 256 --gpu {gpu} --method {flags} -o a.png"),
                &environment,
            );
            read_png(&folder.path().join("a.png"))
        };
        let usual = on("llvmpipe", "llvmpipe");
        // Under another name, llvmpipe is taken for a GPU, and gets the whole mesh.
        for (driver, name) in [("softpipe", "softpipe"), ("llvmpipe", "Hardware")] {
            let score = crate::support::agreement(&usual, &on(driver, name));
            assert!(score > 0.99, "{flags} on {name}: {score}");
        }
    }
}

#[test]
fn driver_only_sends_the_object_method_through_the_driver() {
    let passes =
        |flags: &str| succeed(folder().path(), &format!("bench good.obj --frames 1 --size 64 --json{flags}"), &[]);
    assert!(passes(" --driver-only").contains("\"Edges\"") && !passes("").contains("\"Edges\""));
}
