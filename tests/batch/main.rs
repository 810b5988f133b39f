//! `drypoint batch` and turntables, run as a user runs them.

mod adding;
mod conflicts;
mod inputs;
mod resuming;
mod support;
mod varying;

use std::fs;

use nalgebra::{Matrix3, Matrix4, Vector3};
use support::{CENTRE, Folder, RADIUS};

#[test]
fn depth_unprojected_with_the_camera_lands_on_the_mesh() {
    let (folder, stretch) = (Folder::new(), Vector3::new(1.0, 0.7, 0.5));
    folder.ellipsoid("egg.obj", 5, stretch.into());
    let shifted = "--two-point --roll 10 --rotate 5,0,20 --vertical-fov 40";
    for (projection, lens) in [("perspective", ""), ("orthographic", ""), ("perspective", shifted)] {
        let flags = format!(
            "--size 90x61 --views random:3 --up z --with depth,normals,mask,camera --as-is --lines none {lens}"
        );
        folder.run(&format!("batch egg.obj -o out --overwrite --projection {projection} --surface black {flags}"), 0);
        for view in (0..3).map(|index| format!("out/egg.obj/random-00{index}")) {
            let camera = folder.json(&format!("{view}.camera.json"));
            assert_eq!([&camera["convention"], &camera["projection"]], ["opencv", projection]);
            let rigid = |key: &str| {
                Matrix4::from(serde_json::from_value::<[[f64; 4]; 4]>(camera[key].clone()).unwrap()).transpose()
            };
            let lens = Matrix3::from(serde_json::from_value::<[[f64; 3]; 3]>(camera["intrinsics"].clone()).unwrap());
            let (to_ray, pose) = (lens.transpose().try_inverse().unwrap(), rigid("camera_to_world"));
            assert!((pose * rigid("world_to_camera") - Matrix4::identity()).amax() < 1e-9);
            let [drawing, mask, normals] =
                ["", ".mask", ".normals"].map(|kind| folder.pixels(&format!("{view}{kind}.png")));
            let depths = folder.floats(&format!("{view}.depth.npy"), [90, 61]);
            assert!(depths.iter().filter(|&&depth| depth > 0.0).count() > 1000);
            assert!(depths.iter().zip(&mask).all(|(&depth, &mask)| mask == if depth > 0.0 { 255 } else { 0 }));
            // OpenGL rounds vertices to a fraction of a pixel.
            assert!(drawing.iter().zip(&mask).filter(|&(&gray, &mask)| (gray < 128) != (mask > 0)).count() < 5);

            for (index, &depth) in depths.iter().enumerate().filter(|(_, depth)| **depth > 0.0) {
                let ray = to_ray * Vector3::new((index % 90) as f64, (index / 90) as f64, 1.0);
                let across = ray.xy() * if projection == "perspective" { depth.into() } else { 1.0 };
                let point = (pose * across.push(depth.into()).push(1.0)).xyz();
                let on_ball = (point - CENTRE).component_div(&stretch) / RADIUS;
                assert!((on_ball.norm() - 1.0).abs() < 5e-4, "{view}: {}", on_ball.norm());
                let normal = (rigid("xf") * on_ball.component_div(&stretch).normalize().push(0.0)).xyz();
                let stored =
                    Vector3::from_row_slice(&normals[3 * index..][..3]).map(|part| f64::from(part) / 127.5 - 1.0);
                assert!((stored - normal).amax() < 0.015);
            }
        }
    }
}

#[test]
fn an_eye_gives_the_single_view_and_no_other() {
    let folder = Folder::new();
    let words = "batch torus -o out --size 32 --with camera --eye 3,4,-5 --target 0.5,0,0";
    folder.run(words, 0);
    folder.run(&format!("{words} --views ring:1"), 0);
    let eye = |view: &str| {
        let pose = &folder.json(&format!("out/torus/{view}.camera.json"))["camera_to_world"];
        Vector3::from_fn(|row, _| pose[row][3].as_f64().unwrap())
    };
    assert!((eye("view") - Vector3::new(3.0, 4.0, -5.0)).norm() < 1e-9);
    let back = eye("ring-000") - Vector3::new(0.5, 0.0, 0.0);
    assert!((back.x.atan2(back.z).to_degrees() - 30.0).abs() < 1e-9);
    let manifest = folder.json("out/manifest.json");
    for view in manifest["meshes"][0]["views"].as_array().unwrap() {
        assert_eq!(view["azimuth"].is_null(), view["name"] == "view");
    }
}

#[test]
fn the_normals_of_a_blank_view_have_three_channels() {
    let folder = Folder::new();
    folder.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    folder.run("batch sheet.obj -o out --size 8x8 --views sides --projection orthographic --with normals", 0);
    assert_eq!(folder.pixels("out/sheet.obj/right.normals.png"), [0; 3 * 8 * 8]);
}

#[test]
fn thresholding_the_strength_gives_the_drawing() {
    let folder = Folder::new();
    folder.run(
        "batch golfball -o out --method object --lines ar --threshold ar=0.3 --no-fade --no-finish --with strength",
        0,
    );
    let strengths = folder.floats("out/golfball/view.strength.npy", [800; 2]);
    let drawing = folder.pixels("out/golfball/view.png");
    let inked = |range: std::ops::Range<f32>| {
        let grays: Vec<_> = strengths.iter().zip(&drawing).filter(|(strength, _)| range.contains(strength)).collect();
        assert!(grays.len() > 100, "{range:?}");
        grays.iter().filter(|(_, gray)| **gray < 160).count() as f32 / grays.len() as f32
    };
    let shares = [inked(0.3..f32::INFINITY), inked(1e-9..0.1), inked(0.0..1e-9)];
    assert!(shares[0] > 0.9 && shares[1] < 0.2 && shares[2] < 0.02, "{shares:?}");
}

#[test]
fn each_view_is_the_picture_that_render_draws() {
    let folder = Folder::new();
    folder.ellipsoid("egg.obj", 3, [1.0, 0.7, 0.5]);
    folder.write("cameras/far.xf", "1 0 0 -100\n0 1 0 40\n0 0 1 -99\n0 0 0 1\n");
    folder.run("batch egg.obj -o out --size 64x64 --elevation 9 --azimuth 30 --views ring:4 --views sides --views icosahedron --views cameras", 0);
    assert_eq!(folder.json("out/manifest.json")["meshes"][0]["views"].as_array().unwrap().len(), 4 + 6 + 12 + 1);
    for (view, flags) in [
        ("ring-001", "--azimuth 120"),
        ("top", "--azimuth 0 --elevation 90"),
        ("camera-far", "--camera cameras/far.xf"),
    ] {
        folder.run(&format!("render egg.obj -o one.png --size 64x64 --elevation 9 {flags}"), 0);
        assert!(folder.pixels("one.png") == folder.pixels(&format!("out/egg.obj/{view}.png")), "{view}");
    }
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let folder = Folder::new();
    (0..5).for_each(|index| folder.ellipsoid(&format!("set/{index}.obj"), 1, [1.0, 2.0, 3.0]));
    let flags = "batch set --format svg --views random:2 --seed 7 --gpu 999";
    for (shard, count) in [(1, 2), (2, 2), (3, 1)] {
        assert!(folder.run(&format!("{flags} -o parts --shard {shard}/3"), 0).starts_with(&format!("{count} drawn")));
    }
    assert_eq!(folder.json("parts/manifest-2-of-3.json")["meshes"][1]["mesh"], "set/4.obj");
    assert!(folder.run(&format!("{flags} -o parts"), 0).starts_with("0 drawn, 5 already done"));
    folder.run(&format!("{flags} -o whole"), 0);
    assert!(folder.contents("parts/set") == folder.contents("whole/set"));
    assert_eq!(folder.json("parts/manifest.json"), folder.json("whole/manifest.json"));
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_the_manifest() {
    let (folder, name) = (Folder::new(), "=1+1,\"<é>\"\n.obj");
    folder.ellipsoid(name, 1, [1.0; 3]);
    let run = folder.command("batch -o out --format svg @lost.obj").arg(name).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert_eq!(folder.json("out/manifest.json")["meshes"][0]["mesh"], name);
    let rows: Vec<_> = csv::Reader::from_path(folder.path("out/manifest.csv")).unwrap().records().flatten().collect();
    assert!(rows.len() == 2 && rows.iter().flatten().all(|cell| !cell.starts_with(['=', '@'])));
    assert!(folder.path(&rows[0][1]).is_file());
    let drawing = fs::read_to_string(folder.path("out").join(&rows[0][7])).unwrap();
    assert!(drawing.contains("<title>=1+1,&quot;&lt;é&gt;&quot;"));
}

#[test]
fn bad_arguments_write_nothing() {
    let folder = Folder::new();
    for flags in
        ["--shard 0/2", "--views ring:0", "--views spiral", "--views sides --views sides", "--plotter", "--with ink"]
    {
        folder.run(&format!("batch cube -o out {flags}"), 2);
    }
    folder.run("batch . -o out", 1);
    folder.run("batch --list missing -o out", 1);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_turntable_is_a_gif_or_numbered_frames() {
    let folder = Folder::new();
    let flags = "render klein --size 64x48 --up z --azimuth 30 --elevation 10";
    folder.run(&format!("{flags} --turntable 12 -o turn.png"), 0);
    folder.run(&format!("{flags} --turntable 12 --fps 10 -o turn.gif"), 0);
    let mut gif = gif::DecodeOptions::new().read_info(fs::File::open(folder.path("turn.gif")).unwrap()).unwrap();
    for index in 0..12 {
        let frame = gif.read_next_frame().unwrap().unwrap();
        assert_eq!((frame.delay, &*frame.buffer), (10, &*folder.pixels(&format!("turn-{index:03}.png"))));
    }
    assert!(gif.read_next_frame().unwrap().is_none());
    folder.run(&format!("{flags} --frame sphere --azimuth 120 -o quarter.png"), 0);
    let (quarter, frame) = (folder.pixels("quarter.png"), folder.pixels("turn-003.png"));
    assert!(quarter.iter().zip(&frame).all(|(a, b)| a.abs_diff(*b) < 16) && frame != folder.pixels("turn-000.png"));
}
