//! The functions of `glsl/equations.glsl` against their namesakes in Rust.

use nalgebra::{Matrix2, Matrix3, Matrix3x2, Vector2, Vector3};

use super::{Feedback, Vertex};
use crate::Gpu;
use crate::camera::Viewpoint;
use crate::gl::Uniform;
use crate::lines::equations::*;
use crate::surface::Curvature;

const FACETS: &str = include_str!("../../../glsl/refined_facets.vert");
const PIXELS: &str = include_str!("../../../glsl/refined_pixels.vert");
const MOST_GAIN: f32 = 1.8;

fn eyes() -> [Viewpoint; 2] {
    [
        Viewpoint { place: Vector3::new(0.9, -1.2, 2.0), w: 1.0 },
        Viewpoint { place: Vector3::new(0.48, 0.6, 0.64), w: 0.0 },
    ]
}

fn uniforms(eye: Viewpoint) -> Vec<(&'static str, Uniform<'static>)> {
    vec![
        ("eye", Uniform::Vec4(eye.place.push(eye.w).into())),
        ("feature_size", Uniform::Float(1.0)),
        ("most_gain", Uniform::Float(MOST_GAIN)),
        ("rightwards", Uniform::Vec3([1.0, 0.0, 0.0])),
    ]
}

/// Vertices that face every way, with any curvature.
fn random_vertices() -> Vec<Vertex> {
    let mut random = fastrand::Rng::with_seed(7);
    let vertex = |_| {
        let [position, normal, aside, k, c] = [(); 5].map(|()| Vector3::from_fn(|_, _| 2.0 * random.f32() - 1.0));
        let curvature = Curvature { e1: normal.cross(&aside).normalize(), k1: 4.0 * k.x, k2: 4.0 * k.x * k.y };
        Vertex { position: 0.5 * position, normal: normal.normalize(), k: curvature, c: (9.0 * c.push(k.z)).into() }
    };
    (0..300).map(vertex).collect()
}

/// Eight expressions in GLSL, after the `main` of a vertex shader and a statement have run.
fn evaluate(
    shader: &str,
    then: &str,
    values: &str,
    uniforms: &[(&'static str, Uniform)],
    at: &[Vertex],
) -> Vec<[f32; 8]> {
    let include = if shader.contains("equations.glsl") { "" } else { "#include \"equations.glsl\"" };
    let main = format!(
        "{then} float all[8] = float[]({values});
        low = vec4(all[0], all[1], all[2], all[3]); high = vec4(all[4], all[5], all[6], all[7]);"
    );
    let shader = shader.replace("void main()", "void shader_main()");
    let source = format!("{shader}\n{include}\nout vec4 low, high;\nvoid main() {{ shader_main(); {main} }}");
    let mut found = vec![[0.0; 8]; at.len()];
    let feedback = Feedback { stages: &[("vert", &source)], switches: &[], outputs: &["low", "high"], uniforms };
    feedback.run(&Gpu::headless().unwrap(), at, &mut found);
    found
}

fn assert_close(found: &[f32], expected: &[f32], vertex: &Vertex) {
    let is_close = |(found, expected): (&f32, &f32)| (found - expected).abs() <= 2e-3 * (expected.abs() + 0.01);
    assert!(found.iter().zip(expected).all(is_close), "{found:?} against {expected:?} at {vertex:?}");
}

#[test]
fn the_fields_at_vertices_are_rusts() {
    let vertices = random_vertices();
    let values = "facing.x, facing.y, radial.z, alignment.x, alignment.y, apparent.w, radial.x, radial.y";
    for eye in eyes() {
        for (vertex, found) in vertices.iter().zip(evaluate(FACETS, "", values, &uniforms(eye), &vertices)) {
            let Vertex { position, normal, k, c } = vertex;
            let (view, q) =
                (LocalView::new(&eye, *position, *normal, k.e1), view_curvature(&eye, *position, *normal, k));
            let (r, d) = (radial_curvature(&view, k), radial_derivative(&view, k, c));
            let strengths = [practical_strength(k, view.cos), apparent_strength(q.squared, k, MOST_GAIN)];
            assert_close(&found, &[view.cos, r, d, view.x, strengths[0], strengths[1], view.cos, r], vertex);
        }
    }
}

/// The per-pixel pass has a frame of its own, in which the curvature tensor is not diagonal.
#[test]
fn the_fields_in_the_screens_frame_are_rusts() {
    let then = "mat2 shape = mat2(curvature.xy, curvature.yz); vec3 v = view.xyz; vec2 t; float squared;
        float slope = apparent_slope(v, shape, derivative, view.w, t, squared);";
    let values = "v.z, squared, apparent_strength(squared, shape, 1.8), radial_curvature(v, shape),
        radial_torsion(v, shape), radial_derivative(v, shape, derivative), abs(dot(t, v.xy)), abs(slope)";
    for (eye, side) in eyes().into_iter().zip([1.0, -1.0]) {
        let mut vertices = random_vertices();
        vertices.retain(|vertex| side * vertex.normal.dot(&eye.from(vertex.position).normalize()) > 0.02);
        let uniforms = [uniforms(eye), vec![("side", Uniform::Float(side))]].concat();
        let slopes = evaluate(FACETS, "", "length(apparent.xyz), 0., 0., 0., 0., 0., 0., 0.", &uniforms, &vertices);
        for ((vertex, found), slope) in
            vertices.iter().zip(evaluate(PIXELS, then, values, &uniforms, &vertices)).zip(slopes)
        {
            let Vertex { position, normal, k, c } = vertex;
            let (view, q) =
                (LocalView::new(&eye, *position, *normal, k.e1), view_curvature(&eye, *position, *normal, k));
            // From behind, curvature changes sign, and so does the frame's handedness.
            let expected = [
                side * view.cos,
                q.squared,
                apparent_strength(q.squared, k, MOST_GAIN),
                side * radial_curvature(&view, k),
                radial_torsion(&view, k),
                side * radial_derivative(&view, k, c),
                q.direction.dot(&eye.from(*position).normalize()).abs(),
                slope[0],
            ];
            assert_close(&found, &expected, vertex);
        }
    }
}

#[test]
fn the_tests_and_opacities_are_rusts() {
    let vertices = random_vertices();
    // Any three vectors serve as a triangle's corners, and as its uphill vectors.
    let then = "mat3 corners = mat3(position, normal, e1), uphill = mat3(c.xyz, c.wxy, c.zwx);
        vec2 margin = suggestive_margin(-1.0, c.xx, k.xx, 0.3);";
    let values = "margin.x, suggestive_opacity(margin, k.xx).x, extremum_opacity(abs(k), 0.7).x,
        float(opposed(uphill).x), float(opposed(uphill).y), float(opposed(uphill).z),
        float(is_maximum(corners, uphill, vec3(1, 0, 0), e1)), float(is_maximum(corners, uphill, vec3(0, 0, 1), e1))";
    for (vertex, found) in vertices.iter().zip(evaluate(FACETS, then, values, &[], &vertices)) {
        let Vertex { position, normal, k, c: [x, y, z, w] } = *vertex;
        let uphill = [[x, y, z], [w, x, y], [z, w, x]].map(Vector3::from);
        let margin = suggestive_margin(-1.0, x, k.k1, 0.3);
        let numbers = [margin, suggestive_opacity(margin, k.k1, SUGGESTIVE_FADE), extremum_opacity(k.k1.abs(), 0.7)];
        let maxima = [0, 2].map(|corner| f32::from(is_maximum([position, normal, k.e1], &uphill, corner, k.e1)));
        assert_close(&found, &[&numbers[..], &opposed(uphill).map(f32::from), &maxima].concat(), vertex);
    }
}

/// The exact geometry, over `at`, of the surface z = −II(p, p) / 2 − C(p, p, p) / 6, which has curvatures `k` and
/// derivative `c` at the origin.
fn on_cubic(k: [f32; 2], c: [f32; 4], at: Vector2<f64>) -> Vertex {
    let ([k1, k2], [a, b, d, e]) = (k.map(f64::from), c.map(f64::from));
    let quadratic = Matrix2::new(k1, 0.0, 0.0, k2);
    let cubic = Matrix2::new(a, b, b, d) * at.x + Matrix2::new(b, d, d, e) * at.y;
    let (height, gradient) =
        (at.dot(&((quadratic / 2.0 + cubic / 6.0) * at)), ((quadratic + cubic / 2.0) * at).push(1.0));
    let mut hessian = Matrix3::zeros();
    hessian.fixed_view_mut::<2, 2>(0, 0).copy_from(&(quadratic + cubic));
    let normal = gradient.normalize();
    let u = Vector3::y().cross(&normal).normalize();
    let tangents = Matrix3x2::from_columns(&[u, normal.cross(&u)]);
    let shape = (tangents.transpose() * hessian * tangents / gradient.norm()).symmetric_eigen();
    let first = shape.eigenvalues.iamax();
    let [k1, k2] = [first, 1 - first].map(|index| shape.eigenvalues[index] as f32);
    let e1 = (tangents * shape.eigenvectors.column(first)).cast();
    Vertex { position: at.push(-height).cast(), normal: normal.cast(), k: Curvature { e1, k1, k2 }, c }
}

#[test]
fn the_closed_form_slope_is_the_derivative_of_rusts_q1() {
    let mut origins = random_vertices();
    origins.retain(|vertex| vertex.k.k1.abs() > 1.0 && vertex.k.k2.abs() < 0.6 * vertex.k.k1.abs());
    for vertex in &mut origins {
        (vertex.position, vertex.normal, vertex.k.e1) = (Vector3::zeros(), Vector3::z(), Vector3::x());
    }
    let behind = Viewpoint { place: Vector3::new(0.5, 0.2, -0.7), w: 1.0 };
    for eye in eyes().into_iter().chain([behind]) {
        let uphills = evaluate(FACETS, "", "apparent.x, apparent.y, 0., 0., 0., 0., 0., 0.", &uniforms(eye), &origins);
        for (origin, uphill) in origins.iter().zip(uphills) {
            let q = view_curvature(&eye, origin.position, origin.normal, &origin.k);
            let q1 = |step: f64| {
                let there = on_cubic([origin.k.k1, origin.k.k2], origin.c, q.direction.xy().cast() * step);
                view_curvature(&eye, there.position, there.normal, &there.k).squared.sqrt()
            };
            let expected = q.direction.xy() * (q1(5e-4) - q1(-5e-4)) / 1e-3 * q.cos.abs().powi(3);
            let error = (Vector2::new(uphill[0], uphill[1]) - expected).norm();
            assert!(error < 3e-3 * (expected.norm() + 1.0), "{uphill:?} against {expected:?} at {origin:?}");
        }
    }
}
