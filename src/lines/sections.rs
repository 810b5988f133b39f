//! The hatching of a section's cut faces: parallel lines, at another angle for each part.

use super::segment::{End, Joint, Segment};
use super::sweep::Sweep;
use crate::surface::plane_axes;

/// In pixels of an 800-pixel picture.
const SPACING: f32 = 7.0;
/// In model space. It bounds the number of lines in a close-up.
const LEAST_SPACING: f32 = 5e-4;
/// In degrees, for one part after another. Those that share an angle differ in spacing.
const ANGLES: [f64; 8] = [45.0, 135.0, 30.0, 120.0, 60.0, 150.0, 15.0, 105.0];
const SPACINGS: [f32; 3] = [1.0, 0.7, 1.4];

pub(super) fn hatching(sweep: &Sweep) -> Vec<Segment> {
    let (surface, mut segments) = (sweep.surface, Vec::new());
    let caps: Vec<_> = surface.labels().0.iter().zip(0..).filter(|(label, _)| label.is_cut()).collect();
    let mut parts: Vec<_> = caps.iter().map(|(label, _)| label.part).collect();
    parts.sort_unstable();
    parts.dedup();
    for (label, triangle) in caps {
        let (vertices, rank) =
            (surface.triangles()[triangle as usize], parts.partition_point(|&part| part < label.part));
        let ([first, second], angle) =
            (plane_axes(surface.normals()[vertices[0] as usize].cast()), ANGLES[rank % 8].to_radians());
        let spacing = (SPACING * SPACINGS[rank / 8 % 3] * sweep.sight.pixel).max(LEAST_SPACING);
        let across = (first * libm::cos(angle) + second * libm::sin(angle)).cast() / spacing;
        let mut corners = vertices.map(|vertex| {
            let position = surface.positions()[vertex as usize];
            (position.dot(&across) + 0.37, position, vertex)
        });
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        for level in corners[0].0.floor() as i32 + 1..=corners[2].0.floor() as i32 {
            let end = |[low, high]: [usize; 2]| {
                let ((from, start, a), (to, stop, b)) = (corners[low], corners[high]);
                End::at(
                    start.lerp(&stop, (level as f32 - from) / (to - from)),
                    Joint::at_piercing([a, b], level as u32),
                )
            };
            let short = if level as f32 <= corners[1].0 { [0, 1] } else { [1, 2] };
            segments.push(Segment { ends: [end([0, 2]), end(short)], triangle });
        }
    }
    segments
}
