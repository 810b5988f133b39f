//! Cuts away what lies beyond some planes, and caps the cut.
//!
//! A finished surface is cut, so its faces, normals and curvature are those of the whole shape, and moving a plane
//! costs little. With several planes, only what lies beyond them all goes: two make a half section.

mod caps;

use std::collections::{BTreeMap, HashMap};

use nalgebra::Vector3;

use super::level_of_detail::{pick, renumber};
use super::{Curvature, Surface, SurfaceOptions, at_corners};
use crate::interval::not_negative;
use crate::mesh::{Guide, Label, Labels, Mesh, NONE, Relief, Solid, Trait};
use caps::{Corner, Place};

/// A vertex this near a plane lies in it.
const IN_PLANE: f64 = 1e-5;

/// A plane in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CuttingPlane {
    /// It points at what is cut away.
    pub normal: Vector3<f64>,
    pub offset: f64,
}

impl CuttingPlane {
    pub fn height(&self, point: Vector3<f32>) -> f64 {
        let height = self.normal.dot(&point.cast()) - self.offset;
        if height.abs() < IN_PLANE { 0.0 } else { height }
    }
}

/// Two unit directions in a plane, which make a right-handed frame with its normal. They follow the axes if they can.
pub(crate) fn plane_axes(normal: Vector3<f64>) -> [Vector3<f64>; 2] {
    let first = Vector3::ith(normal.iamin(), 1.0).cross(&normal).normalize();
    [first, normal.cross(&first)]
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vector3<f32>,
    normal: Vector3<f32>,
    curvature: Curvature,
    feature_scale: f32,
    /// The copies of a split vertex share one.
    name: u32,
}

/// A surface as it is being cut.
struct Cutting<'a> {
    whole: &'a Surface,
    planes: &'a [CuttingPlane],
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// For each triangle, that of the whole which it is a part of. The caps follow these, and have none.
    origins: Vec<u32>,
    /// The part of each triangle of the caps.
    cap_parts: Vec<u32>,
    creases: Vec<[u32; 2]>,
}

impl Surface {
    /// What is left of it. `None` if that is nothing.
    pub(crate) fn sectioned(&self, planes: &[CuttingPlane]) -> Option<Self> {
        let vertex = |index: usize| Vertex {
            position: self.positions[index],
            normal: self.normals[index],
            curvature: self.curvatures[index],
            feature_scale: self.feature_scale(index),
            name: self.mesh_vertices[index],
        };
        let mut cutting = Cutting {
            whole: self,
            planes,
            vertices: (0..self.positions.len()).map(vertex).collect(),
            triangles: self.triangles().to_vec(),
            origins: (0..self.drawn as u32).collect(),
            cap_parts: Vec::new(),
            creases: self.creases.clone(),
        };
        planes.iter().for_each(|plane| cutting.split(plane));
        cutting.remove();
        planes.iter().for_each(|plane| cutting.cap(plane));
        (!cutting.triangles.is_empty()).then(|| cutting.finish())
    }
}

impl Cutting<'_> {
    /// Splits the triangles that a plane passes through.
    fn split(&mut self, plane: &CuttingPlane) {
        let heights: Vec<_> = self.vertices.iter().map(|vertex| plane.height(vertex.position)).collect();
        let (mut middles, mut names) = (HashMap::new(), HashMap::new());
        for index in 0..self.triangles.len() {
            let (triangle, height) = (self.triangles[index], |vertex: u32| heights[vertex as usize]);
            let own = triangle.map(height);
            if !own.iter().any(|&height| height > 0.0) || !own.iter().any(|&height| height < 0.0) {
                continue;
            }
            // The polygons below the plane and above it.
            let mut halves = [Vec::new(), Vec::new()];
            for (from, to) in [0, 1, 2].map(|k| (triangle[k], triangle[(k + 1) % 3])) {
                halves[0].extend((height(from) <= 0.0).then_some(from));
                halves[1].extend((height(from) >= 0.0).then_some(from));
                if height(from) * height(to) < 0.0 {
                    let [low, high] = if height(from) < 0.0 { [from, to] } else { [to, from] };
                    let middle = *middles.entry([low, high]).or_insert_with(|| {
                        let ([a, b], new) =
                            ([low, high].map(|v| self.vertices[v as usize]), self.vertices.len() as u32);
                        let name = *names.entry([a.name, b.name]).or_insert(new);
                        self.vertices
                            .push(Vertex { name, ..between(a, b, height(low) / (height(low) - height(high))) });
                        new
                    });
                    halves.iter_mut().for_each(|half| half.push(middle));
                }
            }
            let mut pieces =
                halves.iter().flat_map(|half| half[1..].windows(2).map(|pair| [half[0], pair[0], pair[1]]));
            self.triangles[index] = pieces.next().unwrap_or(triangle);
            self.triangles.extend(pieces);
            self.origins.resize(self.triangles.len(), self.origins[index]);
        }
        let halve = |&[a, b]: &[u32; 2]| match names.get(&[a, b]).or(names.get(&[b, a])) {
            Some(&middle) => [Some([a, middle]), Some([middle, b])],
            None => [Some([a, b]), None],
        };
        self.creases = self.creases.iter().flat_map(halve).flatten().collect();
    }

    fn corners(&self, triangle: [u32; 3]) -> [Vector3<f32>; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize].position)
    }

    /// Drops what lies beyond every plane. A face in a plane goes with the solid behind it.
    fn remove(&mut self) {
        let is_kept = |&triangle: &[u32; 3]| {
            let corners @ [a, b, c] = self.corners(triangle);
            self.planes.iter().any(|plane| match corners.map(|corner| plane.height(corner)) {
                [0.0, 0.0, 0.0] => (b - a).cross(&(c - a)).cast().dot(&plane.normal) > 0.0,
                heights => heights.iter().any(|&height| height < 0.0),
            })
        };
        let kept: Vec<_> = self.triangles.iter().map(is_kept).collect();
        crate::mesh::retain_flagged(&mut self.triangles, &kept);
        crate::mesh::retain_flagged(&mut self.origins, &kept);
    }

    /// Glass gets no cap.
    fn cap(&mut self, plane: &CuttingPlane) {
        let axes = plane_axes(plane.normal);
        let others = || self.planes.iter().filter(|other| *other != plane);
        let is_on_rim = |vertex: &Vertex| {
            plane.height(vertex.position) == 0.0 && others().all(|other| other.height(vertex.position) >= 0.0)
        };
        let on_rim: Vec<_> = self.vertices.iter().map(is_on_rim).collect();
        let (mut rims, mut sources) = (BTreeMap::new(), HashMap::new());
        for (&triangle, &origin) in self.triangles.iter().zip(&self.origins) {
            let ([a, b, c], on) = (triangle, at_corners(&on_rim, triangle));
            for (k, ends) in [[b, a], [c, b], [a, c]].into_iter().enumerate() {
                if on[k] && on[(k + 1) % 3] && (origin as usize) < self.whole.occluders().len() {
                    let ends = ends.map(|vertex| self.vertices[vertex as usize]);
                    sources.extend(ends.map(|end| (end.name, end)));
                    let corner = |end: Vertex| Corner {
                        name: end.name,
                        place: Place::from(axes.map(|axis| axis.dot(&end.position.cast()))),
                        part: self.whole.part_of(origin as usize),
                        on_hinge: others().any(|other| other.height(end.position) == 0.0),
                    };
                    // An edge that has the surface on both its sides is no rim.
                    if rims.remove(&[ends[1].name, ends[0].name]).is_none() {
                        rims.insert(ends.map(|end| end.name), ends.map(corner));
                    }
                }
            }
        }
        self.creases.extend(rims.keys());
        let (normal, curvature) = (plane.normal.cast(), Curvature { e1: axes[0].cast(), k1: 0.0, k2: 0.0 });
        for (corners, triangles) in caps::fill(&rims.into_values().collect::<Vec<_>>()) {
            let first = self.vertices.len() as u32;
            self.vertices.extend(corners.iter().map(|corner| Vertex { normal, curvature, ..sources[&corner.name] }));
            for triangle in triangles {
                let own = triangle.map(|corner| corners[corner as usize]);
                let hinges =
                    (0..3).map(|k| [own[k], own[(k + 1) % 3]]).filter(|ends| ends.iter().all(|end| end.on_hinge));
                self.creases.extend(hinges.map(|ends| ends.map(|end| end.name)));
                self.triangles.push(triangle.map(|corner| first + corner));
                self.cap_parts.push(corners[0].part);
            }
        }
    }

    /// What the whole's faces add to the part that is left.
    fn solid(&self) -> Solid {
        let (whole, mut places) = (self.whole.solid(), vec![NONE; self.whole.drawn]);
        self.origins.iter().zip(0..).for_each(|(&origin, place)| places[origin as usize] = place);
        let beyond = |ends: [Vector3<f32>; 2]| {
            self.planes.iter().try_fold([0.0, 1.0], |part, plane| not_negative(part, ends.map(|end| plane.height(end))))
        };
        let left_of = |guide: &Guide| {
            let ([start, end], [from, to]) = (guide.ends, beyond(guide.ends).unwrap_or([1.0; 2]));
            let (guide, at) = (Guide { triangle: places[guide.triangle as usize], ..*guide }, move |t: f64| {
                start.lerp(&end, t as f32)
            });
            let parts =
                [[0.0, from], [to, 1.0]].into_iter().filter(move |[from, to]| from < to && guide.triangle != NONE);
            parts.map(move |part| Guide { ends: part.map(at), ..guide })
        };
        let is_left =
            |ends: [Vector3<f32>; 2]| self.planes.iter().any(|plane| ends.iter().any(|&end| plane.height(end) <= 0.0));
        let caps = self.cap_parts.iter().map(|_| Trait { relief: Relief::Flat, ..Trait::default() });
        Solid {
            traits: self.origins.iter().map(|&origin| whole.of(origin)).chain(caps).collect(),
            normals: Vec::new(),
            guides: whole.guides.iter().flat_map(left_of).collect(),
            cylinders: whole.cylinders.iter().filter(|cylinder| is_left(cylinder.ends)).copied().collect(),
        }
    }

    fn finish(mut self) -> Surface {
        let (whole, solid) = (self.whole, self.solid());
        let caps = self.cap_parts.iter().map(|&part| Label { part, material: Label::CUT, ..Label::default() });
        let labels = Labels(self.origins.iter().map(|&origin| whole.labels.of(origin as usize)).chain(caps).collect());
        let vertices = pick(&self.vertices, &renumber(self.triangles.as_flattened_mut()));
        let positions = vertices.iter().map(|vertex| vertex.position).collect();
        let (contents, conventions) = (whole.contents.clone(), whole.conventions);
        let mesh =
            Mesh { labels, contents, conventions, ..Mesh::in_model_space(positions, self.triangles, whole.placement) };
        let mut surface = Surface::new(&mesh, SurfaceOptions { solid, ..SurfaceOptions::default() });
        let vertices = pick(&vertices, &surface.mesh_vertices);
        surface.options = SurfaceOptions { cut: true, ..whole.options.clone() };
        surface.normals = vertices.iter().map(|vertex| vertex.normal).collect();
        surface.curvatures = vertices.iter().map(|vertex| vertex.curvature).collect();
        surface.feature_scales = vertices.iter().map(|vertex| vertex.feature_scale).collect();
        surface.mesh_vertices = vertices.iter().map(|vertex| vertex.name).collect();
        let names = renumber(&mut surface.mesh_vertices);
        let renamed =
            |&[a, b]: &[u32; 2]| Some([names.binary_search(&a).ok()? as u32, names.binary_search(&b).ok()? as u32]);
        surface.creases = self.creases.iter().filter_map(renamed).collect();
        let key = |label: Label| (label.part, label.material);
        let glass: std::collections::BTreeSet<_> =
            (whole.occluders().len()..whole.drawn).map(|t| key(whole.labels.of(t))).collect();
        let clear: Vec<_> = surface.labels.0.iter().map(|&label| glass.contains(&key(label))).collect();
        surface.seen_through(&clear)
    }
}

/// The vertex at a share of the way along an edge. It takes the curvature of the nearer end.
fn between(a: Vertex, b: Vertex, share: f64) -> Vertex {
    let nearer = if share < 0.5 { a } else { b };
    let normal = a.normal.lerp(&b.normal, share as f32).try_normalize(0.0).unwrap_or(nearer.normal);
    let e1 = (nearer.curvature.e1 - normal * normal.dot(&nearer.curvature.e1)).try_normalize(0.0);
    let curvature = Curvature { e1: e1.unwrap_or(nearer.curvature.e1), ..nearer.curvature };
    Vertex { position: a.position.cast::<f64>().lerp(&b.position.cast(), share).cast(), normal, curvature, ..nearer }
}
