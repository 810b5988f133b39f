//! Finds the parts that are copies of one shape, so that it is repaired and prepared once.

use std::collections::BTreeMap;
use std::ops::Range;

use nalgebra::{Matrix3, Vector3};

use crate::mesh::{Instance, Mesh, NONE, Similarity, box_around, first_equal};
use crate::parallel::Jobs;

/// Instances that are stretched alike, to this share of their size, differ only by a similarity.
const SAME_STRETCH: f64 = 1e-5;

/// Vertices in one cell of this size, in model space, may be welded.
const SEAM: f64 = 1e-5;

/// A mesh, and each place where it stands.
pub(super) struct Body {
    pub mesh: Mesh,
    pub stands: Vec<Stand>,
}

#[derive(Clone, Copy)]
pub(super) struct Stand {
    /// In the file's coordinates.
    pub transform: Similarity,
    /// The part that it is there, if not the one in its labels.
    pub part: Option<u32>,
}

impl From<Mesh> for Body {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, stands: vec![Stand { transform: Similarity::IDENTITY, part: None }] }
    }
}

impl Body {
    pub fn sum(&self, value: impl Fn(&Stand) -> f64) -> f64 {
        self.stands.iter().map(value).sum()
    }

    /// From its model space to the file's coordinates, at one of its stands.
    fn placed_at(&self, stand: &Stand) -> Similarity {
        stand.transform.after(&self.mesh.placement.into())
    }

    /// The box around it at each of its stands, in the file's coordinates.
    pub fn boxes(&self) -> Vec<[Vector3<f64>; 2]> {
        let placings = self.stands.iter().map(|stand| self.placed_at(stand));
        placings.map_jobs(|to_file| box_around(&self.mesh.positions, |point| to_file.of(point.cast())))
    }
}

/// One part's instance, and its triangles.
struct Member {
    part: u32,
    instance: Instance,
    triangles: Range<usize>,
}

impl Member {
    fn linear(&self) -> Matrix3<f64> {
        self.instance.transform.fixed_columns::<3>(0).into()
    }

    /// The same for all that are similar. Hiding a material can leave instances of a shape with different triangles.
    fn class(&self) -> (u32, usize, [[i64; 3]; 3]) {
        let metric = self.linear().tr_mul(&self.linear());
        let stretch = metric.map(|entry| (3.0 * entry / metric.trace() / SAME_STRETCH).round() as i64);
        (self.instance.shape, self.triangles.len(), stretch.into())
    }

    /// Where it stands as a copy of another of its class. `None` if they are flattened.
    fn as_copy_of(&self, original: &Self) -> Option<Stand> {
        let linear = self.linear() * original.linear().try_inverse()?;
        let scale = linear.norm() / 3_f64.sqrt();
        let shift = self.instance.transform.column(3) - linear * original.instance.transform.column(3);
        let transform = Similarity { turn: linear / scale, scale, shift };
        transform.turn.is_orthogonal(10.0 * SAME_STRETCH).then_some(Stand { transform, part: Some(self.part) })
    }
}

/// A body for each shape that stands in several places, after one for all the rest. A shape whose rim meets another
/// part, as a mirrored half or a tile does, is among the rest, so that the seam is welded.
pub(super) fn separate(mesh: Mesh) -> Vec<Body> {
    let (mut classes, mut start) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for run in mesh.labels.0.chunk_by(|a, b| a.part == b.part) {
        let Some(instance) = mesh.contents.parts.get(run[0].part as usize).and_then(|part| part.instance) else {
            return vec![mesh.into()];
        };
        let member = Member { part: run[0].part, instance, triangles: start..start + run.len() };
        classes.entry(member.class()).or_default().push(member);
        start += run.len();
    }
    let body = |members: &Vec<Member>| {
        // The largest has lost the least to rounding.
        let original = members.iter().rev().max_by(|a, b| a.linear().norm().total_cmp(&b.linear().norm()))?;
        let stands: Vec<_> = members.iter().map(|member| member.as_copy_of(original)).collect::<Option<_>>()?;
        (stands.len() > 1).then(|| Body { mesh: mesh.of_runs([original.triangles.clone()]), stands })
    };
    let mut classes = classes.into_values().map_jobs(|members| (body(&members), members));
    let rest = |classes: &[(Option<Body>, Vec<Member>)]| {
        let members = classes.iter().filter(|class| class.0.is_none()).flat_map(|class| &class.1);
        let mut runs: Vec<_> = members.map(|member| member.triangles.clone()).collect();
        runs.sort_by_key(|run| run.start);
        (!runs.is_empty()).then(|| mesh.of_runs(runs))
    };
    if classes.iter().all(|class| class.0.is_none()) {
        return vec![mesh.into()];
    }
    let has_seam = seams(&mesh, classes.iter().flat_map(|class| &class.0), rest(&classes).as_ref());
    for (body, members) in &mut classes {
        body.take_if(|_| members.iter().any(|member| has_seam[member.part as usize]));
    }
    rest(&classes).map(Body::from).into_iter().chain(classes.into_iter().flat_map(|class| class.0)).collect()
}

/// For each part of the `bodies`, whether its rim meets another's, or a vertex of the `rest`.
fn seams<'a>(whole: &Mesh, bodies: impl Iterator<Item = &'a Body>, rest: Option<&Mesh>) -> Vec<bool> {
    let cell = |point: Vector3<f64>| <[i32; 3]>::from(point.map(|coordinate| (coordinate / SEAM).round() as i32));
    let mut points = Vec::new();
    for body in bodies {
        let rim = body.mesh.clone().welded().rim_points();
        points.extend(body.stands.iter().flat_map_jobs(|stand| {
            let to_file = body.placed_at(stand);
            let in_cell = |point: &Vector3<f32>| cell(whole.placement.to_model(to_file.of(point.cast()).into()));
            rim.iter().map(|point| (stand.part.unwrap_or(NONE), in_cell(point))).collect()
        }));
    }
    if let Some(rest) = rest.filter(|_| !points.is_empty()) {
        points.extend(rest.positions.iter().map(|point| (NONE, cell(point.cast()))));
    }
    let mut has_seam = vec![false; whole.contents.parts.len()];
    for (&(own, _), first) in points.iter().zip(first_equal(points.len(), |i| Some(points[i].1.map(|x| x as u64)))) {
        let other = points[first as usize].0;
        for part in [own, other].into_iter().filter(|&part| own != other && part != NONE) {
            has_seam[part as usize] = true;
        }
    }
    has_seam
}
