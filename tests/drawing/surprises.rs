//! The program says when a flag does nothing, when a drawing is blank, and when a picture cannot be held.

use std::process::Command;

/// The exit code and standard error of a command, with no display and no driver, and after a shell's `prelude`.
fn run_after(prelude: &str, words: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude} exec \"$0\" {words}"), env!("CARGO_BIN_EXE_drypoint")]).current_dir(&folder);
    shell.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent");
    let output = shell.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn run(words: &str) -> (Option<i32>, String) {
    run_after("", words)
}

#[test]
fn every_style_map_and_extra_is_drawn_in_silence_with_no_driver() {
    for words in [
        "render cube -o a.png --azimuth 10 --hidden 0.5 --detail 2 --width c=3",
        "render torus -o a.png --style black-white --light-azimuth 20 --size 64",
        "render torus -o a.png --map curvature --size 64",
        "render cube -o a.gif --turntable 3 --fps 5 --size 64",
        "render cube -o a.svg --method object --plotter --pen 0.3",
        "render cube -o a.pdf --plate --units mm --scale 5:1 --caption auto --up z",
        "batch cube -o set --size 64 --views random:2 --seed 3 --with depth,normals,mask,strength,camera",
        "bench cube --frames 2",
    ] {
        assert_eq!(run(words), (Some(0), String::new()), "{words}");
    }
}

#[test]
fn a_flag_with_no_effect_gets_one_line_that_says_why() {
    for (words, flag, why) in [
        ("render cube -o a.svg --plate --units mm --azimuth 10", "azimuth", "a plate"),
        ("render cube -o a.svg --method hybrid", "method", "only the object method"),
        ("render cube -o a.svg --pen 0.3", "pen", "not for a plotter"),
        ("render cube -o a.svg --plotter --weight 2", "weight", "one pen"),
        ("render cube -o a.png --tau 1", "tau", "hybrid"),
        ("render cube -o a.png --threshold sc=0.1", "threshold", "none of the families"),
        ("render cube -o a.png --light-azimuth 10", "light-azimuth", "the light"),
        ("render cube -o a.png --levels 3", "levels", "isophotes"),
        ("render cube -o a.png --elevation 3 --camera 1,0,0,0,0,1,0,0,0,0,1,-9,0,0,0,1", "elevation", "matrix"),
        ("render cube -o a.png --eye -5,4,-6 --up -z --azimuth 3", "azimuth", "the eye"),
        ("render cube -o a.png --fov 30 --focal-length 50", "fov", "focal length"),
        ("render cube -o a.png --two-point --projection orthographic", "two-point", "orthographic"),
        ("batch cube -o set --views ring:2 --eye 5,5,5", "eye", "--views"),
        ("render cube -o a.png --gpu 0", "gpu", "no OpenGL"),
        ("render cube -o a.png --lines c --no-fade", "no-fade", "threshold"),
        ("render cube -o a.png --fps 5", "fps", "GIF"),
        ("render cube -o a.png --explode 1", "explode", "one part"),
        ("render cube -o a.png --section x=50", "section", "beyond its plane"),
        ("render cube -o a.svg --units mm", "units", "a plate or a DXF"),
        ("lines cube -o a.ply --weight 2", "weight", "no picture"),
        ("info cube --style gray", "style", "no view"),
        ("bench cube --frames 1 --azimuth 5", "azimuth", "orbit"),
        ("batch cube -o set --views sides --azimuth 5", "azimuth", "--views"),
        ("batch cube -o set --seed 5", "seed", "random"),
        ("batch cube -o drawings --format svg --units mm", "units", "a plate or a DXF"),
    ] {
        let (code, said) = run(words);
        assert_eq!((code, said.lines().count()), (Some(0), 1), "{words}: {said}");
        assert!(said.starts_with(&format!("--{flag} has no effect: ")) && said.contains(why), "{words}: {said}");
    }
}

#[test]
fn a_flag_is_not_outranked_by_a_scene() {
    let scene = r#"printf 'version=1\nmesh="cube"\n[settings]\neye=[0,0,9]\nfocal-length=50' > a.toml;"#;
    for flags in ["--azimuth 10", "--fov 30", "--vertical-fov 30"] {
        assert_eq!(run_after(scene, &format!("render a.toml -o a.png {flags}")), (Some(0), String::new()));
    }
}

#[test]
fn a_view_that_shows_nothing_says_so() {
    for words in [
        "render cube -o a.png --lines none",
        "render cube -o a.svg --lines boundaries",
        "render sphere -o a.png --lines sc",
        "render cube -o a.gif --lines boundaries --turntable 2 --size 40",
        "batch cube -o set --lines boundaries",
    ] {
        let (code, said) = run(words);
        assert!(code == Some(0) && said.contains("the drawing is blank"), "{words}: {said}");
    }
    assert!(run("lines cube -o a.ply --lines boundaries").1.contains("no segment"));
    let (code, said) = run("render cube -o a.png --camera 1,0,0,0,0,1,0,0,0,0,1,-1e17,0,0,0,1");
    assert!(code == Some(2) && said.contains("smaller than a pixel"), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_that_memory_cannot_hold_is_refused_with_the_figure() {
    for words in ["render cube -o a.png", "render cube -o a.png --method hybrid", "batch cube -o set --with depth"] {
        let (code, said) = run_after("ulimit -v 4000000;", &format!("{words} --size 32768"));
        assert!(code == Some(1) && said.contains(" GB of memory") && said.contains("only 4.1 GB"), "{words}: {said}");
    }
}
