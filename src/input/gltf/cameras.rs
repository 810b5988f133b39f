//! The cameras that a scene's nodes hold. Like ours, they look down −z with y up.

use nalgebra::{Matrix3, Vector3};

use super::schema::{Document, Node};
use crate::input::geometry::Transform;
use crate::mesh::FileCamera;

/// `None` if the node has no camera, or one that can show nothing. Any scale in `world` is ignored.
pub(super) fn of_node(document: &Document, node: &Node, world: &Transform) -> Option<FileCamera> {
    let camera = document.cameras.get(node.camera?)?;
    let (half_height, orthographic) = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => (libm::tan(lens.yfov / 2.0), false),
        (_, lens) => (lens.as_ref()?.ymag.abs(), true),
    };
    let column = |k: usize| -> Vector3<f64> { world.column(k).xyz() };
    let back = column(2).normalize();
    let right = column(1).cross(&back).normalize();
    let rotation = Matrix3::from_columns(&[right, back.cross(&right), back]).transpose();
    let xf = rotation.to_homogeneous().prepend_translation(&-column(3));
    let name = if node.name.0.is_empty() { &camera.name.0 } else { &node.name.0 };
    let is_sound = half_height > 1e-300 && half_height.is_finite() && xf.sum().is_finite();
    is_sound.then(|| FileCamera { name: name.replace(char::is_control, " "), xf, half_height, orthographic })
}
