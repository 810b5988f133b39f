//! The solid that a tessellation was made from: its faces, the edges between them, and its rounds.
//!
//! 1. Coplanar triangles make facets (`facets`), and facets make cylinders, cones, spheres and tori (`recover`).
//! 2. The faces' own normals tell creases from tangent edges (`faces`).
//! 3. Curved faces are refined on their true surfaces (`refine`).
//! 4. Each narrow round or bevel gets a line along its middle (`rounds`).
//!
//! Lengths are in model space.

mod faces;
mod facets;
mod geometry;
mod guide;
mod recover;
mod refine;
mod revolved;
mod rounds;
mod shell;

use std::sync::Arc;

use nalgebra::Vector3;

use super::indexed::Mesh;
use faces::{Face, Faces};
pub(super) use facets::{COPLANAR, Facets};
use geometry::angle_between;
pub(crate) use guide::{Guide, Role, STEEPEST_BEVEL};
use revolved::Kind;
use rounds::Band;
use shell::Seam;
pub(super) use shell::Shell;

/// How far a chord may lie from its face: a fifth of a pixel, for a piece that has this many triangles to spend or more.
const SAG: f64 = 5e-4;
const FULL_SHARE: f64 = 200_000.0;

/// What is known of a triangle's shape. Curvature finds fewer true lines in each than in the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relief {
    /// It samples a surface whose lines only its curvature can tell.
    #[default]
    Free,
    /// Its face is known, and so broad that it has such lines too.
    Broad,
    /// Its face has no ridge, or it is too long and thin to place one.
    Even,
    /// It is a part of a round or bevel, whose middle is its one line.
    Round,
    /// Its face is a plane.
    Flat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trait {
    pub relief: Relief,
    /// The width of the bevel that it is a part of, or 0.
    pub bevel: f32,
}

/// A hole or a shaft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cylinder {
    /// On its axis.
    pub ends: [Vector3<f32>; 2],
    pub radius: f32,
}

/// What the faces add to a mesh. It is empty for one that is no solid.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Solid {
    /// For each triangle.
    pub traits: Vec<Trait>,
    /// At each triangle's corners, as long as they are sure, or zero where they are best estimated.
    pub normals: Vec<[Vector3<f32>; 3]>,
    pub guides: Vec<Guide>,
    pub cylinders: Vec<Cylinder>,
}

/// A mesh's faces, before it is refined.
pub(crate) struct Recovered {
    shell: Shell,
    faces: Faces,
    given: bool,
}

impl Recovered {
    /// `sharp` has the half-edges of each crease, by dihedral angle. The faces overrule those, unless they are `given`.
    pub(super) fn new(mut shell: Shell, facets: &Facets, sharp: &[[u32; 2]], given: bool) -> Self {
        sharp.as_flattened().iter().for_each(|&side| shell.mark(side, Seam::Crease));
        let regions = recover::curved_faces(&shell, facets, given);
        let faces = Faces::new(&mut shell, facets, regions, given);
        Self { shell, faces, given }
    }

    /// The half-edges of each crease. Where the winding flips, each is paired with itself.
    pub(super) fn creases(&self) -> Vec<[u32; 2]> {
        self.shell.edges(Seam::Crease).map(|own| [own, self.shell.twin(own).unwrap_or(own)]).collect()
    }

    /// Whether most of the curved surface is in exact faces, which then need no subdivision.
    pub(super) fn is_mostly_exact(&self) -> bool {
        let area = |keep: fn(&&Face) -> bool| self.faces.all.iter().filter(keep).map(|face| face.area).sum::<f64>();
        area(|face| !face.is_exact) <= area(|face| face.is_exact && face.surface.is_some())
    }

    /// The mesh that these are the faces of, refined. `most` is its share of the triangles that a picture may have,
    /// which also tells how large it is there.
    pub fn refined(self, mesh: &Mesh, most: usize) -> (Mesh, Solid) {
        let sag = SAG * (FULL_SHARE / most as f64).sqrt().clamp(1.0, 8.0);
        let Self { mut shell, faces, given } = self;
        refine::refine(&mut shell, &faces, &mesh.labels, sag, if most == 0 { 0 } else { most + mesh.triangles.len() });
        let seams = given.then(|| shell.seams.clone());
        let (mut guides, bands) = rounds::find(&mut shell, &faces);
        shell.seams = seams.unwrap_or(shell.seams);
        let round_width = |side: u32| bands[side as usize / 3].filter(|band| !band.is_bevel).map(|band| band.parting);
        guides.extend(shell.edges(Seam::Tangent).map(|own| Guide {
            ends: shell.ends(own).map(|point| point.cast()),
            joints: shell.vertices(own).map(|vertex| [vertex; 2]),
            triangle: own / 3,
            width: [own].into_iter().chain(shell.twin(own)).filter_map(round_width).fold(f32::INFINITY, f32::min),
            role: Role::Tangent,
        }));
        let (traits, normals) =
            (0..).zip(&bands).map(|(triangle, &band)| describe(&shell, &faces, triangle, band)).unzip();
        let solid = Solid { traits, normals, guides, cylinders: cylinders(&shell, &faces) };
        let refined = Mesh {
            creases: shell.edges(Seam::Crease).map(|side| shell.vertices(side)).collect(),
            labels: mesh.labels.inherited(shell.origins.iter().map(|&origin| origin as usize)),
            known_adjacency: shell.adjacency().map(Arc::new),
            ..mesh.with_geometry(shell.points.iter().map(|point| point.cast()).collect(), shell.triangles.clone())
        };
        (refined, solid)
    }
}

/// A triangle's traits and weighted normals. At a vertex, a plane overrules a curved face, that a ring, and that a
/// facet; and of two facets the wider counts for more, so that a round does not streak the surface beside it.
fn describe(shell: &Shell, faces: &Faces, triangle: u32, band: Option<Band>) -> (Trait, [Vector3<f32>; 3]) {
    let (face, corners) = (faces.of(shell, triangle), shell.corners(triangle));
    let longest = (0..3).map(|k| shell.run(3 * triangle + k).norm()).fold(1e-30, f64::max);
    let height = 2.0 * shell.area_vector(triangle).norm() / longest;
    let is_thin = longest > 0.03 && longest > 5.0 * height;
    let (relief, weight) = match face.surface {
        _ if face.is_flat() => (Relief::Flat, 1e9),
        // A thick torus has ridges that carry on its contours.
        Some(surface) if surface.kind == Kind::Torus && surface.radius > 0.125 => (Relief::Broad, 1e6),
        Some(_) => (Relief::Even, if face.is_exact { 1e6 } else { 1e3 }),
        None if is_thin => (Relief::Even, height),
        None => (Relief::Free, if longest > 0.06 || band.is_some() { height } else { 0.0 }),
    };
    let normals = std::array::from_fn(|k| {
        let (corner, [u, v]) = (corners[k], [1, 2].map(|step| corners[(k + step) % 3] - corners[k]));
        let is_apex = face.surface.is_some_and(|surface| surface.is_apex(corner));
        (face.normal_at(if is_apex { corner + (u + v) / 2.0 } else { corner }) * (weight * angle_between(u, v))).cast()
    });
    let relief = if band.is_some() { relief.max(Relief::Round) } else { relief };
    (Trait { relief, bevel: band.filter(|band| band.is_bevel).map_or(0.0, |band| band.parting.max(1e-9)) }, normals)
}

/// The cylinders that go most of the way around their axes.
fn cylinders(shell: &Shell, faces: &Faces) -> Vec<Cylinder> {
    let mut found = std::collections::BTreeMap::new();
    for triangle in 0..shell.triangles.len() as u32 {
        let face = faces.of(shell, triangle);
        if let Some(surface) = face.surface.filter(|s| s.kind == Kind::Cylinder && face.is_exact && face.sweep > 4.0) {
            let (_, [low, high]) = found.entry(faces.index(shell, triangle)).or_insert((surface, [f64::MAX, f64::MIN]));
            for height in shell.corners(triangle).map(|corner| surface.axis.profile(corner).y) {
                (*low, *high) = (low.min(height), high.max(height));
            }
        }
    }
    let cylinder = |(surface, heights): (revolved::Revolved, [f64; 2])| Cylinder {
        ends: heights.map(|height| (surface.axis.origin + surface.axis.direction * height).cast()),
        radius: surface.radius as f32,
    };
    found.into_values().map(cylinder).collect()
}
