//! What must not change the lines.

use drypoint::settings::xf;
use drypoint::{Family, Mesh};
use nalgebra::{Matrix4, Rotation3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Point, Stroke, model, moved, pebble, segments, shared_ink, strokes};

const FAMILIES: &str = "lines=ar,c,sc,sh,ph,ridges,valleys";

fn camera(matrix: &Matrix4<f64>) -> String {
    xf::from_matrix(matrix).as_flattened().iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

/// Moves the mesh and its camera alike, and brings the lines back.
fn assert_same_lines(change: Matrix4<f64>, mesh: &Mesh) {
    let (view, back) = (Matrix4::new_translation(&Point::new(0.0, 0.0, -6.0)), change.try_inverse().unwrap());
    let apply = |matrix: &Matrix4<f64>, point: Point| (matrix * point.push(1.0)).xyz();
    let changed = model(&moved(mesh, |point| apply(&change, point)), "as-is");
    let found = strokes(&changed, &format!("{FAMILIES} camera={}", camera(&(view * back))));
    let found: Vec<Stroke> =
        found.iter().map(|ends| ends.map(|(point, opacity)| (apply(&back, point), opacity))).collect();
    let expected = strokes(&model(&pebble(), "as-is"), &format!("{FAMILIES} camera={}", camera(&view)));
    let share = shared_ink(&found, &expected, 0.002);
    assert!(share > 0.995, "{share}");
}

#[test]
fn rotation() {
    assert_same_lines(Rotation3::from_euler_angles(0.7, -1.9, 2.3).to_homogeneous(), &pebble());
}

#[test]
fn scale_and_distance_from_the_origin() {
    assert_same_lines(Matrix4::new_scaling(1e-7), &pebble());
    assert_same_lines(Matrix4::new_scaling(300.0).append_translation(&Point::new(5e6, -3e5, 40.0)), &pebble());
}

#[test]
fn the_order_of_vertices_and_triangles() {
    let (mesh, mut random) = (pebble(), fastrand::Rng::with_seed(2));
    let mut places: Vec<u32> = (0..mesh.positions().len() as u32).collect();
    random.shuffle(&mut places);
    let mut positions = vec![[0.0; 3]; places.len()];
    for (&place, &point) in places.iter().zip(mesh.positions()) {
        positions[place as usize] = mesh.placement().to_file(point).into();
    }
    let mut triangles: Vec<_> = mesh.triangles().iter().map(|t| t.map(|vertex| places[vertex as usize])).collect();
    triangles.iter_mut().for_each(|triangle| triangle.rotate_left(random.usize(0..3)));
    random.shuffle(&mut triangles);
    assert_same_lines(Matrix4::identity(), &Mesh::new(positions, triangles).unwrap());
}

fn every_family() -> String {
    format!("lines={}", Family::ALL.iter().map(|family| family.name()).collect::<Vec<_>>().join(","))
}

#[test]
fn the_number_of_threads() {
    for words in ["as-is", "smooth-normals=1"] {
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| segments(&model(&pebble(), words), &every_family()))
        };
        let alone = with(1);
        assert!(alone.len() > 10_000 && alone == with(5));
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// Points on a small grid make flat, coincident, head-on and non-manifold cases common.
    #[test]
    fn any_triangles_give_finite_lines_on_the_mesh(
        points in prop::collection::vec(prop::array::uniform3(-2i8..=2), 8),
        triangles in prop::collection::vec(prop::array::uniform3(0u32..8), 1..30),
        preparation in prop::sample::select(vec!["as-is", "as-is two-sided smooth-curvature=1", "subdivide=1"]),
        drawing in prop::sample::select(vec!["hermite", "hidden=0.5 highlight-test=equation-5", "projection=orthographic"]),
    ) {
        let mesh = Mesh::new(points.iter().map(|point| point.map(f64::from)).collect(), triangles);
        let model = mesh.and_then(|mesh| drypoint::Model::new(mesh, &crate::support::settings(preparation).preparation));
        prop_assume!(model.is_ok());
        for segment in segments(&model.unwrap(), &format!("{} {drawing} azimuth=0 elevation=0", every_family())) {
            for end in segment.ends {
                prop_assert!(end.position.norm() < 1.11 && (0.0..=1.0).contains(&end.opacity), "{end:?}");
            }
        }
    }
}
