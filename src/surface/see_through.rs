//! Triangles that hide nothing. They are kept after the others, so that visibility need only stop short of them.

use std::sync::OnceLock;

use super::Surface;
use super::vertex_sums::VertexSums;

impl Surface {
    /// The same surface, with the triangles that are `clear` hiding nothing. What is behind them shows its back.
    pub(crate) fn seen_through(mut self, clear: &[bool]) -> Self {
        let (mut order, last): (Vec<_>, Vec<_>) = (0..self.drawn).partition(|&triangle| !clear[triangle]);
        if last.is_empty() {
            return self;
        }
        self.see_through = last.len();
        order.extend(last);
        let triangles: Vec<_> = order.iter().map(|&old| self.triangles[old]).collect();
        self.triangles[..self.drawn].copy_from_slice(&triangles);
        if !self.solid.traits.is_empty() {
            self.solid.traits.resize(self.drawn, Default::default());
            self.solid = self.solid.reordered(&order.iter().map(|&old| old as u32).collect::<Vec<_>>());
        }
        self.labels = self.labels.inherited(order.into_iter());
        self.sums = VertexSums::new(&self.triangles, self.positions.len());
        self.options.two_sided = true;
        Self { adjacency: OnceLock::new(), edges: OnceLock::new(), ..self }.changed()
    }

    /// The triangles that hide what is behind them. They come first.
    #[inline]
    pub(crate) fn occluders(&self) -> &[[u32; 3]] {
        &self.triangles[..self.drawn - self.see_through]
    }
}
