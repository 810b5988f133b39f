//! A model of the surfaces of a volume, a function or a map, each as a part.

use std::sync::Arc;

use nalgebra::Vector3;

use super::arrangement::arrange;
use super::assembly::{Assembly, prepare_apart};
use super::instances::{Body, Stand};
use super::prepare::{Piece, prepare};
use super::{Model, Report};
use crate::Result;
use crate::field::{FieldReport, Patch, Surfaces};
use crate::mesh::{Mesh, Placement, Similarity, SourceCounts};
use crate::settings::Preparation;

impl Model {
    pub(super) fn of_field(
        Surfaces { patches, are_nested, denoise, report, framing }: Surfaces,
        asked: &Preparation,
        progress: &dyn Fn(&'static str),
    ) -> Result<Self> {
        let denoise = asked.denoise.or(denoise.filter(|_| !asked.as_is));
        // The field has refined its own lattice.
        let mut preparation = Preparation { subdivide: Some(0), denoise, ..asked.clone() };
        let mut boxes = boxes(&patches)?;
        let before = corners(&boxes);
        arrange(&mut boxes, asked)?;
        let (mut patches, mut bodies): (Vec<_>, Vec<_>) = (patches.into_iter().map(Some).collect(), Vec::new());
        for (index, after) in corners(&boxes).into_iter().enumerate() {
            let part = boxes.part_of(index) as usize;
            let mut mesh = patches[part].take().expect("each part has one box").into_mesh();
            mesh.contents = Arc::clone(&boxes.contents);
            if !asked.explode.is_empty() {
                mesh.placement.centre += after - before[part];
            }
            let transform = Similarity::from(Placement { centre: Vector3::zeros(), radius: 1.0 });
            bodies.push(Body { mesh, stands: vec![Stand { transform, part: Some(part as u32) }] });
        }
        if are_nested && asked.see_through.is_empty() && asked.glass != Some(false) {
            let outer = (0..bodies.len() - 1).map(|index| &boxes.contents.parts[boxes.part_of(index) as usize]);
            preparation.see_through = outer.map(|part| part.name.to_string()).collect();
        }

        let (area, bounds) = (bodies.iter().map(|body| body.mesh.area()).sum(), boxes.bounds());
        let (mut whole, pieces) = if patches.len() == 1 {
            let mesh = bodies.remove(0).mesh;
            // An expression may be positive inside.
            let is_inside_out = || matches!(report, FieldReport::Implicit { .. }) && volume(&mesh) < 0.0;
            let piece = Piece {
                shows_back: mesh.may_show_its_back() || is_inside_out(),
                mesh,
                one_sided: false,
                most_triangles: 0,
            };
            (prepare(piece, &preparation, progress)?, Default::default())
        } else {
            progress("Preparing the parts");
            let in_file =
                |mesh: &Mesh| mesh.positions.iter().map(|&point| mesh.placement.to_file(point).into()).collect();
            let points: Vec<[f64; 3]> = bodies.iter().flat_map(|body| -> Vec<_> { in_file(&body.mesh) }).collect();
            prepare_apart(bodies, Placement::around(&points)?, false, &preparation)?
        };
        (whole.surface.contents, whole.chosen.subdivide) = (boxes.contents, asked.subdivide.unwrap_or(0));
        let file = SourceCounts { vertices: whole.vertices, triangles: whole.triangles, ..SourceCounts::default() };
        let model = Self::of_assembly(Assembly { whole, pieces, repairs: None, area, bounds }, file, &preparation)?;
        Ok(Self { report: Report { field: Some(report), ..model.report }, own_framing: framing, ..model })
    }
}

/// What a closed mesh encloses, in model space. It is negative if the mesh faces inward.
fn volume(mesh: &Mesh) -> f64 {
    let cone = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        f64::from(a.dot(&b.cross(&c))) / 6.0
    };
    mesh.triangles.iter().map(cone).sum()
}

/// A triangle across the box of each surface, as the part that stands for it while parts are hidden and moved.
fn boxes(patches: &[Patch]) -> Result<Mesh> {
    let corners = patches.iter().map(|patch| patch.mesh.bounds()).flat_map(|[low, high]| [low, high, high]);
    let triangles = (0..patches.len() as u32).map(|part| [0, 1, 2].map(|k| 3 * part + k));
    let mut boxes = Mesh::new(corners.map(Into::into).collect(), triangles.collect())?;
    boxes.set_parts(patches.iter().map(|patch| patch.name.clone()), 0..patches.len() as u32);
    Ok(boxes)
}

/// The low corner of each of those boxes, in the file's coordinates.
fn corners(boxes: &Mesh) -> Vec<Vector3<f64>> {
    boxes.triangles.iter().map(|triangle| boxes.placement.to_file(boxes.positions[triangle[0] as usize])).collect()
}

impl Report {
    /// Why a setting has no effect on this kind of model, as a clause.
    #[doc(hidden)]
    pub fn why_unused(&self, setting: &str) -> Option<&'static str> {
        use FieldReport::{Implicit, Map, Volume};
        let field = self.field.as_ref();
        let (applies, why) = match setting {
            "level" | "labels" => (matches!(field, Some(Volume { .. })), "it is for a volume"),
            "blur" => (matches!(field, Some(Volume { .. } | Map { .. })), "it is for a volume or a map"),
            "implicit" | "bounds" => (matches!(field, Some(Implicit { .. })), "it is for an implicit surface"),
            "normals" | "mask" => (matches!(field, Some(Map { .. })), "it is for a map"),
            "intrinsics" => (matches!(field, Some(Map { relief: None, .. })), "it is for a depth or normal map"),
            "normal-y" => (matches!(field, Some(Map { normal_y: Some(_), .. })), "it is for a normal map"),
            "relief" => (matches!(field, Some(Map { relief: Some(_), .. })), "it is for a height map"),
            "repair" | "weld" | "crease-angle" => (field.is_none(), "it is for a mesh"),
            _ => return None,
        };
        (!applies).then_some(why)
    }
}
