//! One view's pass over the triangles, in parallel and in a fixed order.

use super::criteria::{Criteria, Reach, Sight};
use super::segment::{Segment, Triangle};
use crate::camera::Viewpoint;
use crate::parallel::{Jobs, mapped};
use crate::surface::{MESHLET_TRIANGLES, Surface};

/// The triangles of one job.
const JOB_TRIANGLES: usize = 256 * MESHLET_TRIANGLES;

/// The vertices of one job of a per-vertex pass.
pub(super) const JOB_VERTICES: usize = 4096;

/// A line on surface that faces away by more than this cos θ is too far behind the outline to show beside it.
pub(crate) const WELL_HIDDEN: f32 = -0.15;

/// Which meshlets a family can lie on.
#[derive(Clone, Copy)]
pub(super) enum Within {
    Anywhere,
    /// All but what is well hidden, if only visible lines are wanted.
    Sight,
    /// Those that may face the eye, unless back faces count too.
    Front,
    /// Those that [may fold](Sweep::may_fold).
    Folding,
    /// Those that may face both ways.
    Turning,
}

pub(super) struct Sweep<'a> {
    pub surface: &'a Surface,
    pub sight: &'a Sight,
    pub criteria: &'a Criteria,
    /// See [`crate::surface::Meshlet::facing`].
    pub facing: Vec<f32>,
    /// For each meshlet, whether lines on its back can be left out.
    hidden_backs: Vec<bool>,
}

impl<'a> Sweep<'a> {
    pub fn new(surface: &'a Surface, sight: &'a Sight, criteria: &'a Criteria) -> Self {
        let eye = sight.eye;
        let facing = mapped(surface.meshlets(), |meshlet| meshlet.facing(eye.from(meshlet.centre), eye.w));
        let hidden_backs = match criteria.reach {
            Reach::Visible => surface.hidden_backs(&eye),
            Reach::FrontFacing | Reach::Everything => vec![false; surface.meshlets().len()],
        };
        Self { surface, sight, criteria, facing, hidden_backs }
    }

    /// Whether lines are defined on triangles that face away.
    pub fn keeps_back_faces(&self) -> bool {
        self.criteria.reach == Reach::Everything || self.surface.two_sided()
    }

    /// Whether lines on a triangle can be left out if it faces well away.
    #[inline(always)]
    pub fn skips_hidden(&self, triangle: usize) -> bool {
        self.hidden_backs[triangle / MESHLET_TRIANGLES]
    }

    /// Whether cos θ ≤ 0 at all three corners.
    #[inline]
    pub fn faces_away(&self, vertices: [u32; 3]) -> bool {
        let (positions, normals) = (self.surface.positions(), self.surface.normals());
        vertices.iter().all(|&v| normals[v as usize].dot(&self.sight.eye.from(positions[v as usize])) <= 0.0)
    }

    /// Whether a meshlet must be searched for edges between front and back faces. Two meshlets share the normals along
    /// their border, so unless that is a cut, one of those beside such an edge faces both ways.
    #[inline]
    pub fn may_fold(&self, meshlet: usize) -> bool {
        self.facing[meshlet] == 0.0 || self.surface.edges().meshlets_at_cuts[meshlet]
    }

    pub fn viewer(&self) -> &Viewpoint {
        self.criteria.viewer(self.sight)
    }

    /// Collects what `visit` finds in each triangle.
    pub fn triangles(&self, within: Within, visit: impl Fn(Triangle, &mut Vec<Segment>) + Sync) -> Vec<Segment> {
        self.triangles_where(within, |_, _| true, visit)
    }

    /// The same, for the triangles that pass a cheap test. Most do not, in no pattern that a processor could predict,
    /// so the test should have no branch.
    #[inline(always)]
    pub fn triangles_where(
        &self,
        within: Within,
        passes: impl Fn(usize, [u32; 3]) -> bool + Sync,
        visit: impl Fn(Triangle, &mut Vec<Segment>) + Sync,
    ) -> Vec<Segment> {
        self.jobs(within, passes, |passed, found| passed.iter().for_each(|&index| visit(self.triangle(index), found)))
    }

    /// The same, handing `visit` all of one job's triangles together.
    #[inline(always)]
    pub fn jobs(
        &self,
        within: Within,
        passes: impl Fn(usize, [u32; 3]) -> bool + Sync,
        visit: impl Fn(&[u32], &mut Vec<Segment>) + Sync,
    ) -> Vec<Segment> {
        let surface = self.surface;
        let facings = match within {
            Within::Front if !self.keeps_back_faces() => 0.0..=1.0,
            Within::Turning | Within::Folding => 0.0..=0.0,
            Within::Anywhere | Within::Sight | Within::Front => f32::MIN..=f32::MAX,
        };
        let job = |(job, (triangles, facing)): (usize, (&[[u32; 3]], &[f32]))| {
            let mut passed = Shortlist::new(JOB_TRIANGLES);
            for (meshlet, (triangles, facing)) in triangles.chunks(MESHLET_TRIANGLES).zip(facing).enumerate() {
                let first = job * JOB_TRIANGLES + meshlet * MESHLET_TRIANGLES;
                let is_hidden = *facing < WELL_HIDDEN && self.skips_hidden(first);
                if (facings.contains(facing) && (!is_hidden || matches!(within, Within::Anywhere)))
                    || (matches!(within, Within::Folding) && self.may_fold(first / MESHLET_TRIANGLES))
                {
                    // Bits stay in a register, where a list's length would go through memory for each triangle.
                    let tested = triangles.iter().enumerate();
                    let bits =
                        tested.fold(0, |bits, (offset, &own)| bits | u32::from(passes(first + offset, own)) << offset);
                    if bits != 0 {
                        passed.offer_run(first as u32, bits);
                    }
                }
            }
            let mut found = Vec::with_capacity(passed.items().len().min(JOB_TRIANGLES / 4));
            visit(passed.items(), &mut found);
            found
        };
        let facing = self.facing.chunks(JOB_TRIANGLES / MESHLET_TRIANGLES);

        surface.triangles().chunks(JOB_TRIANGLES).zip(facing).enumerate().flat_map_jobs(job)
    }

    #[inline(always)]
    pub fn triangle(&self, index: u32) -> Triangle<'a> {
        Triangle { surface: self.surface, index, vertices: self.surface.triangles()[index as usize] }
    }
}

/// A list that grows without a branch: each offer is written, and only counted if it is taken.
pub(super) struct Shortlist {
    items: Vec<u32>,
    taken: usize,
}

impl Shortlist {
    pub fn new(most_offers: usize) -> Self {
        Self { items: vec![0; most_offers], taken: 0 }
    }

    #[inline(always)]
    pub fn offer(&mut self, item: u32, take: bool) {
        self.items[self.taken] = item;
        self.taken += usize::from(take);
    }

    /// Offers a meshlet's worth of numbers from `first` on, with a bit set for each that is taken.
    #[inline(always)]
    fn offer_run(&mut self, first: u32, bits: u32) {
        let (room, mut taken) = (&mut self.items[self.taken..][..MESHLET_TRIANGLES], 0);
        for offset in 0..MESHLET_TRIANGLES as u32 {
            room[taken % MESHLET_TRIANGLES] = first + offset;
            taken += (bits >> offset & 1) as usize;
        }
        self.taken += taken;
    }

    #[inline(always)]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.taken]
    }
}
