//! Chain lines: the long and short dashes of centre lines and cutting planes.

use std::borrow::Cow;

use super::page::{Layer, Marks, Page};
use super::stroke::Nib;

impl Nib {
    /// The long dash, the gap, the short dash and the gap of a chain line, after ISO 128-2.
    pub(crate) fn chain(&self) -> [f32; 4] {
        [20.0, 4.0, 2.0, 4.0].map(|widths| widths * self.width.max(0.7))
    }
}

impl Layer {
    /// Cuts chain lines into dashes, with a long one at each end and in the middle, so that centre lines cross.
    pub(super) fn cut_chains(&mut self) {
        let (Marks::Strokes(nib, strokes), true) = (&mut self.marks, std::mem::take(&mut self.is_chain)) else {
            return;
        };
        let [long, gap, short, _] = nib.chain();
        for stroke in std::mem::take(strokes) {
            let (length, period) = (stroke.length(), long + short + 2.0 * gap);
            let periods = 2.0 * ((length - long) / (2.0 * period)).round().max(0.0);
            let stretch = length / (periods * period + long);
            let dashes = (0..=periods as u32).flat_map(|index| {
                [(0.0, long), (long + gap, short)].map(|(from, run)| (index as f32 * period + from, run))
            });
            let dashes =
                dashes.take(2 * periods as usize + 1).map(|(from, run)| (stretch * from, stretch * (from + run)));
            stroke.add_parts(dashes, strokes);
        }
    }
}

impl Page {
    /// For the formats that cannot fit a pattern of dashes to a line.
    pub(crate) fn with_chains_cut(&self) -> Cow<'_, Self> {
        let mut page = Cow::Borrowed(self);
        if self.layers.iter().any(|layer| layer.is_chain) {
            page.to_mut().layers.iter_mut().for_each(Layer::cut_chains);
        }
        page
    }
}
