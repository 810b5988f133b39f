//! Points in space, filed by a hash of their cell.

use nalgebra::Vector3;

use crate::mesh::NONE;

/// Points, numbered from 0 in the order in which they were added.
pub(super) struct Neighbours {
    reach: f32,
    /// For each bucket, its newest point.
    newest: Vec<u32>,
    /// Each with the one filed before it in its bucket.
    points: Vec<(Vector3<f32>, u32)>,
}

impl Neighbours {
    /// For about `count` points, and searches as far as `reach`.
    pub fn new(count: usize, reach: f32) -> Self {
        Self { reach, newest: vec![NONE; count.max(64).next_power_of_two()], points: Vec::with_capacity(count) }
    }

    /// Cells are twice the reach wide, so a search covers two along each axis.
    #[inline(always)]
    fn cell(&self, position: Vector3<f32>, shift: f32) -> [u32; 3] {
        let scale = 0.5 / self.reach;
        [position.x, position.y, position.z].map(|x| ((x + 2.0) * scale - shift) as i32 as u32)
    }

    #[inline(always)]
    fn bucket(&self, [x, y, z]: [u32; 3]) -> usize {
        x.wrapping_add(y.wrapping_mul(0x9e37_79b1)).wrapping_add(z.wrapping_mul(0x85eb_ca77)) as usize
            & (self.newest.len() - 1)
    }

    pub fn push(&mut self, position: Vector3<f32>) {
        let bucket = self.bucket(self.cell(position, 0.0));
        let before = std::mem::replace(&mut self.newest[bucket], self.points.len() as u32);
        self.points.push((position, before));
    }

    /// Removes all but the first `count`.
    pub fn truncate(&mut self, count: usize) {
        for index in (count..self.points.len()).rev() {
            let bucket = self.bucket(self.cell(self.points[index].0, 0.0));
            self.newest[bucket] = self.points[index].1;
        }
        self.points.truncate(count);
    }

    /// The first point within reach that passes a test, which gets its number and the offset to it.
    #[inline(always)]
    pub fn find(&self, position: Vector3<f32>, mut test: impl FnMut(usize, Vector3<f32>) -> bool) -> Option<usize> {
        let [x, y, z] = self.cell(position, 0.5);
        for corner in 0..8u32 {
            let cell = [x.wrapping_add(corner & 1), y.wrapping_add(corner >> 1 & 1), z.wrapping_add(corner >> 2)];
            let mut index = self.newest[self.bucket(cell)] as usize;
            while let Some(&(point, before)) = self.points.get(index) {
                let offset = point - position;
                if offset.norm_squared() < self.reach * self.reach && test(index, offset) {
                    return Some(index);
                }
                index = before as usize;
            }
        }
        None
    }
}
