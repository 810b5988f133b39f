//! One small mesh for each thing that repair mends, and for each that it must leave alone.

use crate::mesh::{Mesh, Repairs, shapes};

use super::{Flaws, area_facing_up, assert_near, flaws, points, volume};

/// A mesh that can be spoiled.
#[derive(Clone)]
pub struct Draft {
    pub points: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Draft {
    pub fn of(mesh: &Mesh) -> Self {
        Self { points: points(mesh), triangles: mesh.triangles().to_vec() }
    }

    fn cube() -> Self {
        Self::of(&shapes::cube()).mapped(|point| point.map(f64::round))
    }

    fn mapped(mut self, map: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        self.points.iter_mut().for_each(|point| *point = map(*point));
        self
    }

    fn reversed(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self
    }

    pub fn unwelded(self) -> Self {
        let points = self.triangles.as_flattened().iter().map(|&v| self.points[v as usize]).collect();
        Self { points, triangles: (0..self.triangles.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect() }
    }

    fn and(mut self, other: Self) -> Self {
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|v| v + self.points.len() as u32)));
        self.points.extend(other.points);
        self
    }

    /// Splits the first triangle in three, at a point with these weights on its corners, moved by `lift` along itself.
    fn poked(mut self, weights: [f64; 3], lift: f64) -> Self {
        let ([a, b, c], new) = (self.triangles.swap_remove(0), self.points.len() as u32);
        let blend = |axis| [a, b, c].iter().zip(weights).map(|(&v, w)| w * self.points[v as usize][axis]).sum::<f64>();
        self.points.push([0, 1, 2].map(|axis| blend(axis) * (1.0 + lift)));
        self.triangles.extend([[a, b, new], [b, c, new], [c, a, new]]);
        self
    }

    pub fn repaired(self) -> (Mesh, Repairs) {
        Mesh::new(self.points, self.triangles).unwrap().repaired().unwrap()
    }
}

#[track_caller]
fn assert_solid(mesh: &Mesh, triangles: usize, expected_volume: f64) {
    assert_eq!((flaws(mesh), mesh.triangles().len()), (Flaws::default(), triangles));
    assert_near(volume(mesh), expected_volume);
}

#[test]
fn built_in_shapes_need_nothing() {
    for shape in shapes::BUILT_IN {
        let before = (shape.build)();
        let (after, repairs) = before.clone().repaired().unwrap();
        assert!(repairs.is_empty() && before.triangles() == after.triangles(), "{}: {repairs}", shape.name);
        assert_eq!((repairs.open, repairs.orientable), (shape.name == "tablecloth", shape.name != "klein"));
    }
}

#[test]
fn welding_alone_merges_equal_vertices_and_keeps_every_triangle() {
    let Draft { points, triangles } = Draft::cube().and(Draft::cube()).unwelded();
    let mesh = Mesh::new(points, triangles).unwrap().welded();
    assert_eq!((mesh.positions().len(), mesh.triangles().len()), (8, 24));
}

#[test]
fn a_soup_is_welded_and_the_report_is_one_line() {
    let mut draft = Draft::cube().unwelded();
    draft.triangles[3].reverse();
    let (mesh, repairs) = draft.repaired();
    assert_solid(&mesh, 12, 8.0);
    assert_eq!(repairs.to_string(), "welded 28 vertices, reversed 1 triangle");
}

#[test]
fn a_seam_closes_across_rounding_but_not_across_a_real_gap() {
    for (gap, open) in [(2e-6, false), (1e-3, true)] {
        let mut draft = Draft::cube().unwelded();
        draft.points[..3].iter_mut().flatten().for_each(|x| *x += gap);
        assert_eq!(draft.repaired().1.open, open);
    }
}

#[test]
fn duplicates_go_whether_or_not_they_share_vertices() {
    let mut twins = Draft::cube();
    twins.triangles.extend(Draft::cube().reversed().triangles);
    for draft in [twins.clone().unwelded(), twins, Draft::cube().and(Draft::cube().reversed())] {
        let (mesh, repairs) = draft.repaired();
        assert_solid(&mesh, 12, 8.0);
        assert_eq!(repairs.duplicate_triangles, 12);
    }
}

#[test]
fn both_sides_of_a_sheet_become_one() {
    let sheet = Draft::of(&shapes::cylinder(1.0, 1.0, 8, 3));
    let (mesh, _) = sheet.clone().and(sheet.reversed()).repaired();
    assert_eq!((mesh.triangles().len(), flaws(&mesh)), (48, Flaws { rims: 16, ..Flaws::default() }));
}

#[test]
fn faces_with_no_area_go() {
    let mut draft = Draft::cube();
    draft.points.push([0.0, -1.0, -1.0]);
    draft.triangles.extend([[0, 1, 1], [0, 8, 1]]);
    let (mesh, repairs) = draft.repaired();
    assert_solid(&mesh, 12, 8.0);
    assert_eq!(repairs.degenerate_triangles, 2);

    let line = Mesh::new(vec![[0.0; 3], [1.0; 3], [3.0; 3]], vec![[0, 1, 2]]).unwrap();
    assert!(line.repaired().unwrap_err().to_string().contains("no face has any area"));
}

#[test]
fn solids_that_touch_stay_apart() {
    let moved = |y| Draft::cube().mapped(|p| [p[0] + 2.0, p[1] + y, p[2]]);
    let along_an_edge = Draft::cube().and(moved(2.0));
    for draft in [along_an_edge.clone().unwelded(), along_an_edge, Draft::cube().and(moved(0.0))] {
        assert_solid(&draft.repaired().0, 24, 16.0);
    }
}

#[test]
fn a_fin_comes_off_its_solid() {
    let mut draft = Draft::cube();
    draft.points.push([0.0, -3.0, -3.0]);
    draft.triangles.push([0, 1, 8]);
    assert_eq!(flaws(&draft.repaired().0), Flaws { rims: 3, ..Flaws::default() });
}

#[test]
fn each_shell_faces_outward_but_a_cavity_faces_in() {
    let small = |x: f64| Draft::cube().mapped(|p| [p[0] / 2.0 + x, p[1] / 2.0, p[2] / 2.0]);
    let hollow = Draft::cube().and(small(0.0).reversed());
    assert_solid(&hollow.clone().repaired().0, 24, 7.0);
    assert_solid(&hollow.reversed().repaired().0, 24, 7.0);
    for solid in [small(0.0), small(5.0).reversed(), small(1.0).reversed()] {
        assert_solid(&Draft::cube().and(solid).repaired().0, 24, 9.0);
    }
}

#[test]
fn an_open_dome_faces_outward_and_a_flat_sheet_as_it_was() {
    let mut dome = Draft::of(&shapes::sphere(3));
    dome.triangles.retain(|triangle| triangle.iter().all(|&v| dome.points[v as usize][2] > 0.1));
    let sheet = dome.clone().mapped(|[x, y, _]| [x, y, 0.0]);
    assert!(area_facing_up(&dome.reversed().repaired().0) > 2.0);
    assert!(area_facing_up(&sheet.clone().repaired().0) > 2.0);
    assert!(area_facing_up(&sheet.reversed().repaired().0) < -2.0);
}

#[test]
fn a_needle_is_collapsed_without_a_crack() {
    let sphere = shapes::sphere(3);
    for distance in [0.0, 1e-3] {
        let (mesh, repairs) = Draft::of(&sphere).poked([1.0 - 2.0 * distance, distance, distance], 0.0).repaired();
        assert_solid(&mesh, 1280, volume(&sphere));
        assert_eq!(repairs.slivers, 2);
    }
}

#[test]
fn a_cap_is_flipped_without_a_crack() {
    for (draft, lift) in [(Draft::cube(), 0.0), (Draft::of(&shapes::sphere(3)), 1e-3)] {
        let count = draft.triangles.len();
        let (mesh, repairs) = draft.poked([0.5, 0.5, 0.0], lift).repaired();
        assert_eq!((flaws(&mesh), mesh.triangles().len(), repairs.slivers), (Flaws::default(), count + 2, 1));
        assert!(super::corners(&mesh).iter().all(|[a, b, c]| (b - a).cross(&(c - a)).norm() > 5e-3));
    }
}

#[test]
fn thin_cad_triangles_stay() {
    let rod = Draft::of(&shapes::cylinder(0.01, 2.0, 256, 1));
    let plate = Draft::cube().mapped(|[x, y, z]| [x, y, z * 1e-4]);
    let mut ribbon = Draft::of(&shapes::cylinder(1.0, 1e-3, 32, 2));
    ribbon.triangles.retain(|triangle| triangle.iter().all(|v| v % 32 < 8));
    for draft in [rod, plate, ribbon] {
        let count = draft.triangles.len();
        let (mesh, repairs) = draft.repaired();
        assert_eq!((mesh.triangles().len(), repairs.slivers), (count, 0));
    }
}

#[test]
fn a_speck_goes_but_a_small_solid_stays() {
    let small = Draft::cube().mapped(|point| point.map(|x| 2.0 + x * 1e-3));
    let speck = Draft { triangles: small.triangles[..2].to_vec(), ..small.clone() };
    assert_eq!(Draft::cube().and(speck).repaired().1.speck_triangles, 2);
    assert!(Draft::cube().and(small).repaired().1.is_empty());
}

#[test]
fn the_thread_count_does_not_matter() {
    let mut draft = Draft::of(&shapes::sphere(6)).unwelded();
    draft.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| draft.clone().repaired())
    });
    assert!(one.1 == five.1 && one.0.triangles() == five.0.triangles() && one.0.positions() == five.0.positions());
}
