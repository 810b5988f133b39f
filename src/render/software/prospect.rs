//! Leaves out of a geometry shader's input the triangles that cannot hold a line, going only by how they face and by
//! their principal curvatures. The shader finds the lines in the rest.

use multiversion::multiversion;
use rayon::prelude::*;

use super::JOB_VERTICES;
use crate::camera::Viewpoint;
use crate::family::Family::{self, *};
use crate::lines::{Criteria, WELL_HIDDEN};
use crate::surface::{MESHLET_TRIANGLES, Surface, at_corners};

// A vertex's marks. A triangle has those of all its corners.
const FRONT: u8 = 1;
const BACK: u8 = 2;
const IN_SIGHT: u8 = 4;
/// In some direction.
const CONVEX: u8 = 8;
const CONCAVE: u8 = 16;
/// It may pass the threshold of apparent ridges, or of principal highlights.
const SHARP: u8 = 32;
const ELONGATED: u8 = 64;

/// More than the shader's cos θ and thresholds can differ from these by rounding.
const SLACK: f32 = 1e-4;

pub(in crate::render) struct Prospects {
    marks: Vec<u8>,
    /// Whether a triangle with these marks may hold a line.
    promising: [bool; 256],
}

impl Prospects {
    pub fn new(surface: &Surface, eye: &Viewpoint, criteria: &Criteria, families: &[Family]) -> Self {
        let threshold = |of: &[Family]| {
            let rules = criteria.rules.iter().filter(|rule| of.contains(&rule.family));
            (1.0 - SLACK) * rules.map(|rule| criteria.squared_threshold(rule)).fold(f32::MAX, f32::min)
        };
        let thresholds = [threshold(&[ApparentRidges]), threshold(&[PrincipalRidges, PrincipalValleys])];
        let mut marks = vec![0; surface.positions().len()];
        marks.par_chunks_mut(JOB_VERTICES).enumerate().for_each(|(job, marks)| {
            mark(surface, *eye, criteria, thresholds, job * JOB_VERTICES, marks);
        });

        let facing = if surface.two_sided() { 0 } else { FRONT };
        let needs = |family: &Family| match family {
            ApparentRidges if surface.hides_its_back() => SHARP | IN_SIGHT,
            ApparentRidges => SHARP,
            Contours => FRONT | BACK,
            SuggestiveContours | SuggestiveHighlights => facing | CONVEX | CONCAVE,
            PrincipalRidges | PrincipalValleys => facing | ELONGATED,
            _ => 0,
        };
        let needs: Vec<_> = families.iter().map(needs).collect();
        Self { marks, promising: std::array::from_fn(|marks| needs.iter().any(|need| need & !(marks as u8) == 0)) }
    }

    /// Adds those of a meshlet's triangles that may hold a line, if the meshlet `may_show`.
    #[inline(always)]
    pub fn choose(&self, triangles: &[[u32; 3]], may_show: impl FnOnce() -> bool, kept: &mut Vec<[u32; 3]>) {
        // Each is written, and only counted if it stays: no processor could predict which do.
        let (mut own, mut count) = ([[0; 3]; MESHLET_TRIANGLES], 0);
        for &triangle in triangles {
            let [a, b, c] = at_corners(&self.marks, triangle);
            own[count % MESHLET_TRIANGLES] = triangle;
            count += usize::from(self.promising[usize::from(a | b | c)]);
        }
        if count > 0 && may_show() {
            kept.extend_from_slice(&own[..count]);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn mark(
    surface: &Surface,
    eye: Viewpoint,
    criteria: &Criteria,
    [sharp, elongated]: [f32; 2],
    first: usize,
    marks: &mut [u8],
) {
    let (count, squared_gain, from_light) = (marks.len(), criteria.most_gain.powi(2), criteria.from_light);
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let curvatures = &surface.curvatures()[first..][..count];
    for i in 0..count {
        let (view, normal, (k1, k2)) = (eye.from(positions[i]), normals[i], (curvatures[i].k1, curvatures[i].k2));
        let cos = view.dot(&normal) / view.dot(&view).sqrt();
        // Foreshortening magnifies the curvature by no more than 1 / |cos θ|.
        let may_be_sharp = (k1 * k1 > sharp * (cos * cos - SLACK)) & (squared_gain * (k1 * k1 + k2 * k2) > sharp);
        let lit = if from_light { 1.0 } else { cos.abs() + SLACK };
        let bit = |holds: bool, mark: u8| u8::from(holds) * mark;
        marks[i] = bit(cos > -SLACK, FRONT)
            | bit(cos < SLACK, BACK)
            | bit(cos > WELL_HIDDEN - SLACK, IN_SIGHT)
            | bit((k1 > 0.0) | (k2 > 0.0), CONVEX)
            | bit((k1 <= 0.0) | (k2 <= 0.0), CONCAVE)
            | bit(may_be_sharp, SHARP)
            | bit((k1 * k1 - k2 * k2) * lit > elongated, ELONGATED);
    }
}
