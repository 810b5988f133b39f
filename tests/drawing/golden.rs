//! Whole pictures of generated meshes, against those in `tests/golden`. Every channel of every pixel must agree.
//!
//! A failure writes the expected picture, the actual one and their difference. After a change that is meant, run with
//! `DRYPOINT_BLESS=1` to replace the expected pictures; that run fails too, so that it cannot pass for a test.

use std::path::Path;

use drypoint::{Model, Picture, Shot};

use crate::support::settings;

const CASES: &[(&str, &str, &str)] = &[
    ("ink", "golfball", ""),
    ("as-is", "column", "as-is"),
    ("gray", "tablecloth", "style=gray"),
    ("black-white", "golfball", "style=black-white"),
    ("inverse", "tablecloth", "style=inverse"),
    ("gooch", "klein", "style=shaded shading=gooch lines=c"),
    ("hidden", "cylinder", "hidden=0.6"),
    ("families", "column", "lines=c,ridges,valleys,parabolic color-by-family"),
    ("transparent", "torus", "lines=silhouette,isophotes levels=5 background=transparent surface=#ffe0b0"),
    ("curvature", "torus", "map=curvature"),
    ("view-curvature", "roundedcube", "map=view-curvature lines=none"),
];

fn read(path: &Path) -> Option<Picture> {
    let mut decoder = png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).ok()?));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let mut picture = Picture::filled([frame.width, frame.height], [0; 4]);
    for (pixel, channels) in picture.pixels_mut().iter_mut().zip(bytes.chunks(frame.color_type.samples())) {
        *pixel = if let &[gray, alpha] = channels { [gray, gray, gray, alpha] } else { channels.try_into().unwrap() };
    }
    Some(picture)
}

/// White where they agree, and from pale to full red as they differ.
fn difference(expected: &Picture, actual: &Picture) -> Picture {
    let mut picture = Picture::filled(actual.size(), [255; 4]);
    for (pixel, (a, b)) in picture.pixels_mut().iter_mut().zip(expected.pixels().iter().zip(actual.pixels())) {
        let most = (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap();
        pixel[1..3].fill(if most == 0 { 255 } else { 200u8.saturating_sub(most) });
    }
    picture
}

#[test]
fn pictures_are_the_golden_ones() {
    let (golden, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let mut failures = Vec::new();
    for (name, mesh, words) in CASES {
        let settings = settings(&format!("size=200 weight=2.5 {words}"));
        let model = Model::open(mesh, &settings.preparation).unwrap();
        let (actual, path) =
            (Shot::new(&model, &settings).unwrap().picture().unwrap(), golden.join(format!("{name}.png")));
        let expected = read(&path).unwrap_or_else(|| Picture::filled(actual.size(), [0; 4]));
        if actual != expected {
            for (kind, picture) in
                [("expected", &expected), ("actual", &actual), ("difference", &difference(&expected, &actual))]
            {
                picture.save(scratch.join(format!("{name}.{kind}.png"))).unwrap();
            }
            if std::env::var_os("DRYPOINT_BLESS").is_some() {
                actual.save(path).unwrap();
            }
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "{failures:?} differ; see {}", scratch.display());
}
