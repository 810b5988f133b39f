//! A page's layers, view by view.

use std::borrow::Cow;

use super::page::{Fill, Layer, Marks, Page};
use super::stroke::{Place, Stroke};

impl Layer {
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
