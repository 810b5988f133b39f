//! The hybrid's shaders against Rust's q1, and against the paper.

use nalgebra::Vector3;

use super::{Feedback, Vertex, settings};
use crate::camera::{Camera, orbit};
use crate::gl::{Part, Uniform};
use crate::lines::view_curvature;
use crate::render::canvas::{Canvas, Layer};
use crate::render::context::{DrawContext, Resources};
use crate::render::hybrid;
use crate::render::tile::Tile;
use crate::surface::Curvature;
use crate::{Gpu, Model, Shot};

#[test]
fn the_shaders_q1_and_t1_are_rusts() {
    let gpu = Gpu::headless().unwrap();
    let stages = &[("vert", include_str!("../../../glsl/hybrid_pack.vert"))];
    for orthographic in [false, true] {
        let size = [300, 200];
        let camera = Camera::new(nalgebra::convert(orbit(25.0, -40.0)), 0.7, orthographic);
        let camera = camera.centred_on(Vector3::zeros(), camera.depth_for_ball(size, 1.0));
        let (eye, to_clip, position) = (camera.viewpoint(), camera.model_to_clip(size), Vector3::new(0.5, -0.3, 0.2));
        let view = eye.from(position).normalize();
        let aside = view.cross(&Vector3::new(0.3, 0.5, 0.1)).normalize();
        // Head-on, oblique, grazing and from behind; at a general point, a saddle, an umbilic and a flat one.
        for (degrees, [k1, k2]) in [0f32, 50.0, 89.0, 130.0].into_iter().flat_map(|degrees| {
            [[3.0, 1.0], [-4.0, 2.5], [2.0, 2.0], [0.0, 0.0]].map(|curvatures| (degrees, curvatures))
        }) {
            let normal = view * degrees.to_radians().cos() + aside * degrees.to_radians().sin();
            let e1 = normal.cross(&Vector3::new(-0.6, 0.2, 0.7)).normalize();
            let uniforms = [
                ("model_to_clip", Uniform::Mat4(to_clip.cast())),
                ("target_size", Uniform::Vec2([300.0, 200.0])),
                ("eye", Uniform::Vec4(eye.place.push(eye.w).into())),
                ("scale", Uniform::Float(1e-3)),
            ];
            let (vertex, mut captured) =
                (Vertex { position, normal, k: Curvature { e1, k1, k2 }, c: [0.0; 4] }, [[0f32; 3]]);
            let feedback = Feedback { stages, switches: &[], outputs: &["packed_curvature"], uniforms: &uniforms };
            feedback.run(&gpu, &[vertex], &mut captured);
            let [[q, x, y]] = captured;
            let (expected, t1) =
                (view_curvature(&eye, position, normal, &Curvature { e1, k1, k2 }), [x, y].map(|t| 2.0 * t - 1.0));
            let case = format!("{degrees}° with k = {k1}, {k2}");
            assert!(
                (1e3 * q - expected.squared.sqrt()).abs() <= 1e-3 * expected.squared.sqrt(),
                "{case}: q1 = {}",
                1e3 * q
            );
            assert!((t1[0].hypot(t1[1]) - 1.0).abs() < 1e-3 && t1[1] >= 0.0, "{case}: t1 = {t1:?}");

            // With no curvature, or the same in all directions on the screen, any t1 will do.
            if k1 != 0.0 && (k1 != k2 || degrees != 0.0) {
                let (along, cos) = (view - normal * expected.cos, expected.cos.abs());
                let tangent = expected.direction + along * along.dot(&expected.direction) / (cos * (1.0 + cos));
                let pixel = |point: Vector3<f64>| -> nalgebra::Vector2<f64> {
                    to_clip
                        .transform_point(&point.into())
                        .xy()
                        .coords
                        .component_mul(&nalgebra::Vector2::new(300.0, 200.0))
                };
                let start: Vector3<f64> = position.cast();
                let step: Vector3<f64> = tangent.normalize().cast();
                let run = (pixel(start + step * 1e-6) - pixel(start)).normalize();
                assert!(
                    (run.x * f64::from(t1[0]) + run.y * f64::from(t1[1])).abs() > 0.9999,
                    "{case}: {t1:?} against {run}"
                );
            }
        }
    }
}

/// The filter's weights by rows from the bottom, read off its response to one bright pixel.
fn weights(lambda: f32, t1: [f32; 2]) -> [[f32; 3]; 3] {
    let settings = settings(&format!("method=hybrid stage=response size=3 lambda={lambda}"));
    let model = Model::open("cube", &settings.preparation).unwrap();
    let (shot, gpu) = (Shot::new(&model, &settings).unwrap(), Gpu::headless().unwrap());
    let (resources, canvas) = (Resources::new(&gpu).unwrap(), Canvas::new(&gpu, shot.size).unwrap());
    let context =
        DrawContext::new(&resources, &canvas, &shot, Tile::new(&shot.camera, shot.size, [0, 0], shot.size), false);
    const BRIGHT: u8 = 16;
    let weight = |place: usize| {
        let [green, blue] = t1.map(|t| (127.5 + 127.5 * t) as u8);
        let packed: [_; 9] = std::array::from_fn(|index| [u8::from(index == place) * BRIGHT, green, blue, 255]);
        canvas.layer(Layer::Work).unwrap().texture().write(Part::whole([3, 3]), &packed);
        hybrid::run_filter(&context).unwrap();
        // The picture of the response takes a positive one off green, and a negative one off red.
        let [red, green, ..] = canvas.layer(Layer::Picture).unwrap().read().unwrap()[4].map(f32::from);
        (if red > green { 255.0 - green } else { red - 255.0 }) / f32::from(BRIGHT)
    };
    [0, 3, 6].map(|row| [row, row + 1, row + 2].map(weight))
}

#[test]
fn the_filter_adds_lambda_along_the_quantised_direction() {
    let (d, c) = (-3.5, 13.0);
    assert_eq!(weights(2.5, [0.98, 0.2]), [[-1.0, -1.0, -1.0], [d, c, d], [-1.0, -1.0, -1.0]]);
    assert_eq!(weights(2.5, [0.8, 0.6]), [[d, -1.0, -1.0], [-1.0, c, -1.0], [-1.0, -1.0, d]]);
    assert_eq!(weights(2.5, [-0.2, 0.98]), [[-1.0, d, -1.0], [-1.0, c, -1.0], [-1.0, d, -1.0]]);
    assert_eq!(weights(2.5, [-0.6, 0.8]), [[-1.0, -1.0, d], [-1.0, c, -1.0], [d, -1.0, -1.0]]);
}

#[test]
fn lambda_zero_is_the_laplacian() {
    for t1 in [[1.0, 0.0], [0.7, 0.7]] {
        assert_eq!(weights(0.0, t1), [[-1.0, -1.0, -1.0], [-1.0, 8.0, -1.0], [-1.0, -1.0, -1.0]]);
    }
}
