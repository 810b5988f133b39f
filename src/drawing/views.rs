//! A page as its writers take it: view by view, and with chain lines cut into dashes.

use std::borrow::Cow;

use super::page::{Fill, Layer, Marks, Page};
use super::stroke::{Nib, Place, Stroke};

/// One of a plate's views. What starts within its box belongs to it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Its name in the setting `plate-views`.
    pub name: String,
    /// The low and the high corner of its box.
    pub bounds: [Place; 2],
}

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

    /// It with the marks that start at some places, if any do.
    fn within(&self, holds: impl Fn(Place) -> bool) -> Option<Self> {
        let own = |strokes: &[Stroke]| -> Vec<_> {
            strokes.iter().filter(|stroke| holds(stroke.end(0).place)).cloned().collect()
        };
        let marks = match &self.marks {
            Marks::Wash(_) => return None,
            Marks::Fills(fills) => {
                let fills = fills.iter().map(|fill| Fill { rings: own(&fill.rings), ..*fill });
                Marks::Fills(fills.filter(|fill| !fill.rings.is_empty()).collect())
            }
            Marks::Strokes(nib, strokes) => Marks::Strokes(*nib, own(strokes)),
            Marks::Labels(labels) => Marks::Labels(labels.iter().filter(|label| holds(label.place)).cloned().collect()),
        };
        (!marks.is_empty()).then(|| Self { name: self.name.clone(), marks, ..*self })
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

    /// The layers of what lies in no view, and then those of each view, with its name.
    pub(crate) fn by_view(&self) -> Vec<(Option<&str>, Cow<'_, [Layer]>)> {
        if self.views.is_empty() {
            return vec![(None, self.layers.as_slice().into())];
        }
        let view_at =
            |place: Place| self.views.iter().position(|view| view.bounds[0] <= place && place < view.bounds[1]);
        let group = |view: Option<usize>| {
            let wash =
                self.layers.iter().filter(|layer| view.is_none() && matches!(layer.marks, Marks::Wash(_))).cloned();
            let layers = self.layers.iter().filter_map(|layer| layer.within(|place| view_at(place) == view));
            (view.map(|view| self.views[view].name.as_str()), wash.chain(layers).collect())
        };
        [None].into_iter().chain((0..self.views.len()).map(Some)).map(group).collect()
    }
}
