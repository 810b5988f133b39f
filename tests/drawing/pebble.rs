//! The pebble against what rtsc 1.6 made of it.

use crate::support::{Point, Stroke, data, model, pebble, shared_ink, strokes};

/// From `case.json`.
fn case(key: &str) -> f64 {
    serde_json::from_slice::<serde_json::Value>(&std::fs::read(data("case.json")).unwrap()).unwrap()[key]
        .as_f64()
        .unwrap()
}

/// A little-endian PLY in which each edge has two vertices of its own, of four floats each.
fn reference(family: &str) -> Vec<Stroke> {
    let bytes = std::fs::read(data(&format!("{family}.ply"))).unwrap();
    let body = &bytes[memchr::memmem::find(&bytes, b"end_header\n").unwrap() + 11..];
    let floats: Vec<f64> = body.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
    let end = |numbers: &[f64]| (Point::from_column_slice(&numbers[..3]), numbers[3]);
    floats.chunks(8).take(body.len() / 40).map(|ends| [end(ends), end(&ends[4..])]).collect()
}

#[test]
fn its_vertices_match() {
    let model = model(&pebble(), "as-is");
    let (surface, table) = (model.surface(), std::fs::read_to_string(data("vertices.tsv")).unwrap());
    let rows: Vec<Vec<f32>> =
        table.lines().skip(1).map(|row| row.split('\t').map(|n| n.parse().unwrap()).collect()).collect();
    let radius = surface.placement().radius as f32;
    assert_eq!(rows.len(), surface.positions().len());
    for (vertex, &origin) in surface.mesh_vertices().iter().enumerate() {
        let (row, k) = (&rows[origin as usize], surface.curvatures()[vertex]);
        let vector = |first: usize| nalgebra::Vector3::from_column_slice(&row[first..first + 3]);
        assert!((surface.normals()[vertex] - vector(0)).norm() < 1e-4);
        // Where |k1| and |k2| are nearly equal, their order and directions are not well defined.
        if row[6].abs() - row[7].abs() > 0.1 {
            assert!(
                (k.k1 / radius - row[6]).abs() < 5e-3 && (k.k2 / radius - row[7]).abs() < 5e-3,
                "{k:?} against {row:?}"
            );
            let sign = k.e1.dot(&vector(3));
            assert!(sign.abs() > 0.999);
            let scale = 1.0 + row[8..].iter().map(|entry| entry.abs()).sum::<f32>();
            for (ours, theirs) in surface.derivatives()[vertex].iter().zip(&row[8..]) {
                assert!((sign * ours / (radius * radius) - theirs).abs() < 0.02 * scale, "vertex {origin}");
            }
        }
    }
}

#[test]
fn its_feature_size_is_within_rtscs_sampling_error() {
    let ratio = model(&pebble(), "as-is").report().chosen.feature_size / case("feature_size");
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn its_lines_match() {
    let model = model(&pebble(), "as-is");
    let families = "apparent-ridges contours suggestive-contours suggestive-highlights principal-ridges principal-valleys ridges valleys";
    let camera = drypoint::settings::xf::read(data("camera.xf")).unwrap();
    let camera = camera.as_flattened().iter().map(f64::to_string).collect::<Vec<_>>().join(",");
    for family in families.split(' ') {
        let ours = strokes(&model, &format!("lines={family} camera={camera} feature-size={}", case("feature_size")));
        let share = shared_ink(&ours, &reference(family), case("median_edge") / 10.0);
        assert!(share > 0.99, "{family}: {share}");
    }
}
