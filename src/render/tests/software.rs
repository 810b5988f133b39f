//! What is done for a software driver, against the driver left to do it all.

use super::{renderers, settings};
use crate::compare::Ink;
use crate::{Mesh, Model, Renderer, Settings, Shot};

/// The share of the ink by which the two pictures differ.
fn disagreement(renderers: &mut [Renderer; 2], model: &Model, flags: &str) -> f32 {
    let shot = Shot::new(model, &settings(&format!("size=163x121 method=refined {flags}"))).unwrap();
    let [helped, alone] = renderers.each_mut().map(|renderer| renderer.picture(&shot).unwrap());
    let distance = |a: &[u8; 4], b: &[u8; 4]| (0..4).map(|k| a[k].abs_diff(b[k])).max().unwrap();
    let below = &alone.pixels()[shot.size[0] as usize..];
    let ink = alone.pixels().iter().zip(below).filter(|(a, b)| distance(a, b) > 16).count();
    assert!(ink > 50, "{flags} draws next to nothing");
    helped.pixels().iter().zip(alone.pixels()).filter(|(a, b)| distance(a, b) > 16).count() as f32 / ink as f32
}

#[test]
fn help_changes_no_picture() {
    let mut renderers = renderers();
    let looks = [
        "method=refined",
        "method=hybrid",
        "method=refined style=inverse",
        "method=image style=gray",
        "map=curvature lines=c",
        "method=refined style=gray",
        "style=shaded shading=gooch lines=c",
        "style=shaded shading=lambert-gamma surface=#c08040",
        "method=refined style=gray from-light=true light-azimuth=40 background=transparent",
    ];
    // Small triangles only; both small and large; and an open sheet.
    for name in ["tablecloth", "roundedcube", "torus"] {
        let model = Model::open(name, &Default::default()).unwrap();
        for view in ["azimuth=70", "projection=orthographic elevation=-35", "zoom=1.5 elevation=50"] {
            for look in looks {
                let off = disagreement(&mut renderers, &model, &format!("{look} {view}"));
                // A filter spreads a pixel that is rounded the other way over its neighbours.
                let allowed = match look {
                    "method=hybrid" => 0.05,
                    "method=image style=gray" => 0.1,
                    _ => 0.02,
                };
                assert!(off < allowed, "{name} {look} {view}: {off}");
            }
        }
    }
}

#[test]
fn the_object_method_gives_the_cpus_pixels_unless_left_to_the_driver() {
    let ([mut renderer, mut alone], model) = (renderers(), Model::open("column", &Default::default()).unwrap());
    let shot = Shot::new(&model, &settings("style=gray size=150x110 background=transparent")).unwrap();
    let expected = shot.picture().unwrap();
    assert!(renderer.picture(&shot).unwrap() == expected);
    renderer.draw(&shot).unwrap();
    let texels = renderer.drawn().unwrap().read().unwrap();
    for (texel, pixel) in texels.chunks(150).rev().flatten().zip(expected.pixels()) {
        let premultiplied = pixel.map(|channel| (f32::from(channel) * f32::from(pixel[3]) / 255.0).round() as u8);
        assert_eq!((&texel[..3], texel[3]), (&premultiplied[..3], pixel[3]));
    }
    let passes = |renderer: &mut Renderer| renderer.time_passes(&shot).unwrap().into_iter().map(|pass| pass.0);
    assert_eq!(passes(&mut renderer).count(), 0);
    assert!(passes(&mut alone).any(|pass| pass == "Edges"));
}

#[test]
fn segments_through_the_driver_give_the_cpus_lines() {
    let ([_, mut alone], model) = (renderers(), Model::open("tablecloth", &Default::default()).unwrap());
    for words in ["", "lines=c,sc projection=orthographic", "lines=silhouette", "lines=wireframe zoom=6"] {
        let shot = Shot::new(&model, &settings(&format!("size=300 weight=2 {words}"))).unwrap();
        let [driver, cpu] = [alone.picture(&shot), shot.picture()].map(|picture| Ink::of(&picture.unwrap()));
        let (score, share) = (driver.agreement(&cpu).score(), driver.amount() / cpu.amount());
        assert!(score > 0.97 && (0.9..1.1).contains(&share), "{words}: {score}, {share}");
    }
}

#[test]
fn strokes_show_where_no_triangle_does() {
    let corners = vec![[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]];
    let sheet = Mesh::new(corners, vec![[0, 2, 1], [0, 3, 2]]).unwrap().subdivided(3).unwrap();
    let model = Model::new(sheet, &Settings::default().with("two-sided", "false").unwrap().preparation).unwrap();
    // Edge-on between two rows of pixels and along one, and from behind.
    for view in ["elevation=0 size=160x120", "elevation=0", "elevation=-40"] {
        let flags = format!("background=transparent projection=orthographic {view}");
        assert_eq!(disagreement(&mut renderers(), &model, &flags), 0.0, "{view}");
    }
}

#[test]
fn a_mesh_that_passes_the_eye_has_no_gap() {
    let settings = Settings::default().with("as-is", "true").unwrap().with("two-sided", "true").unwrap();
    let model = Model::new(crate::mesh::shapes::sphere(4), &settings.preparation).unwrap();
    let mut renderer = renderers().into_iter().next().unwrap();
    let flags =
        [("method", "refined"), ("size", "301x203"), ("background", "transparent"), ("lines", "none"), ("fov", "120")];
    let settings = flags.iter().fold(settings, |settings, (name, text)| settings.with(name, text).unwrap());
    let mut shot = Shot::new(&model, &settings).unwrap();
    // From inside, near the wall, triangles run from a few pixels to beyond the near plane.
    for aside in [0.0, 0.6, 0.9] {
        shot.camera.pose.translation.vector = nalgebra::Vector3::new(aside, 0.0, -0.3);
        let picture = renderer.picture(&shot).unwrap();
        assert_eq!(picture.pixels().iter().filter(|pixel| pixel[3] < 255).count(), 0, "{aside}");
    }
}
