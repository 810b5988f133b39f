//! One view as layers: its tones, its hidden lines and the lines that are seen.

use rayon::prelude::*;

use super::chain::{bridge, chain};
use super::doubles::Inked;
use super::occluders::Occluders;
use super::options::VectorOptions;
use super::page::{Layer, Marks, Nib, PIXEL_MM, Page};
use super::plotter;
use super::stroke::{Place, Stroke};
use super::tones::{require_flat_tones, tones};
use super::tracing::Tracing;
use super::visibility::Footing;
use crate::Result;
use crate::family::Family;
use crate::lines::{Extractor, Lines};
use crate::look::{Look, Pen, picture_scale};
use crate::settings::Shading;
use crate::shot::Shot;

/// In line widths: gaps that are closed, and strokes too short to keep.
const HAIRLINE: f32 = 0.1;
/// In line widths: how near one line must run to another to add nothing to it.
const DOUBLED: f32 = 0.25;
/// In line widths: a dash of a hidden line, and the gap after it.
const DASHES: [f32; 2] = [4.0, 2.5];
/// The width of a hidden line, as a share of its family's.
const HIDDEN_WIDTH: f32 = 0.6;

impl Page {
    /// Draws a shot by the object method, with hidden parts removed on the CPU.
    pub fn of(shot: &Shot, options: &VectorOptions) -> Result<Self> {
        options.check()?;
        let picture = Place::from(shot.size.map(|side| side as f32));
        let (size, pixel_mm) = options.paper.map_or((picture, PIXEL_MM), |paper| {
            let pixel_mm = (paper[0] / f64::from(picture.x)).min(paper[1] / f64::from(picture.y));
            (paper.map(|side| (side / pixel_mm) as f32).into(), pixel_mm)
        });
        let mut page = Self::for_look(size, pixel_mm, &shot.look, options)?;
        let view = View { shot, options, pixel_mm, pens_as_in: shot.size };
        page.place(view.layers(), (size - picture) / 2.0);
        Ok(page.routed_for(options))
    }

    /// A page with nothing but its background. Fails if vectors cannot give the look.
    pub(super) fn for_look(size: Place, pixel_mm: f64, look: &Look, options: &VectorOptions) -> Result<Self> {
        require_flat_tones(look.map)?;
        Ok(Self::blank(size, pixel_mm, look.background.filter(|_| options.pen.is_none())))
    }
}

/// A shot on its way to paper.
pub(super) struct View<'a> {
    pub shot: &'a Shot<'a>,
    pub options: &'a VectorOptions,
    pub pixel_mm: f64,
    /// Lines are as wide as in a picture of this size.
    pub pens_as_in: [u32; 2],
}

impl View<'_> {
    /// From the bottom up.
    pub fn layers(&self) -> Vec<Layer> {
        let (shot, look, tolerance) = (self.shot, &self.shot.look, self.options.tolerance as f32);
        let (lines, occluders) = rayon::join(|| shot.extract(&mut Extractor::default()), || Occluders::new(shot));
        let traced = lines.par_iter().zip(&look.pens).map(|(lines, pen)| self.trace(&occluders, lines, pen));
        let (mut tracings, hidden): (Vec<_>, Vec<_>) = traced.unzip();
        tracings.extend(hidden.into_iter().flatten());
        match self.options.pen {
            Some(width) => plotter::adapt(&mut tracings, self.size(), (width / self.pixel_mm) as f32),
            None => self.thin_hidden_lines(&mut tracings),
        }

        let layer = |tracing: &Tracing| {
            let name = format!("{}{}", if tracing.is_hidden() { "hidden-" } else { "" }, tracing.family.name());
            let strokes = tracing.strokes.par_iter().map(|stroke| stroke.simplified(tolerance)).collect();
            Layer { name, marks: Marks::Strokes(tracing.nib, strokes) }
        };
        // The surface is painted over the silhouette, which leaves its outer half.
        tracings.sort_by_key(|tracing| (tracing.footing != Footing::Background, !tracing.is_hidden()));
        let beneath = tracings.partition_point(|tracing| tracing.footing == Footing::Background);
        let mut layers: Vec<_> = tracings.iter().map(layer).collect();
        let shows = beneath > 0 || look.shading != Shading::None || look.background != Some(look.surface);
        if shows && self.options.pen.is_none() {
            layers.insert(
                beneath,
                Layer { name: "tones".into(), marks: Marks::Fills(tones(shot, &occluders, tolerance)) },
            );
        }
        layers
    }

    fn size(&self) -> Place {
        self.shot.size.map(|side| side as f32).into()
    }

    /// A family's strokes that are seen, and the hidden ones if they are wanted.
    fn trace(&self, occluders: &Occluders, lines: &Lines, pen: &Pen) -> (Tracing, Option<Tracing>) {
        let (family, look) = (pen.family, &self.shot.look);
        let footing = match family {
            Family::Silhouette => Footing::Background,
            Family::Creases | Family::Boundaries | Family::Wireframe => Footing::Edges,
            Family::Contours if look.criteria.exact_contours => Footing::Edges,
            Family::Contours => Footing::Contour,
            _ => Footing::Smooth,
        };
        let nib = Nib { width: pen.pixels(self.pens_as_in), paint: pen.paint, opacity: 1.0, dashes: None };
        let scale = picture_scale(self.pens_as_in);
        // A wide pen must not be a coarse one.
        let fine = nib.width.min(Family::Contours.width() as f32 * scale);
        let pieces = occluders.pieces(&lines.segments, footing, scale);
        let tracing = |nib: Nib, pieces| {
            let mut strokes = bridge(&chain(pieces), HAIRLINE * fine, HAIRLINE * fine);
            // Contours along edges zigzag in depth, so the outline is seen in scraps that overlap.
            if footing.is_exact() && matches!(family, Family::Contours | Family::Silhouette) {
                strokes = without_doubles(&mut Inked::new(self.size(), DOUBLED * fine), strokes, fine);
            }
            strokes.retain(|stroke| stroke.length() > HAIRLINE * fine);
            Tracing { family, footing, nib, strokes }
        };
        let hidden = (look.hidden > 0.0 && footing != Footing::Background).then(|| {
            let dashes = Some(DASHES.map(|length| length * nib.width));
            tracing(Nib { width: HIDDEN_WIDTH * nib.width, opacity: look.hidden, dashes, ..nib }, &pieces.hidden[..])
        });
        (tracing(nib, &pieces.seen[..]), hidden)
    }

    /// Two dashed lines on one another would fill each other's gaps.
    fn thin_hidden_lines(&self, tracings: &mut [Tracing]) {
        let mut hidden: Vec<_> = tracings.iter_mut().filter(|tracing| tracing.is_hidden()).collect();
        hidden.sort_by_key(|tracing| !tracing.footing.is_exact());
        let Some(width) = hidden.iter().map(|tracing| tracing.nib.width).reduce(f32::min) else { return };
        let mut inked = Inked::new(self.size(), width);
        for tracing in hidden {
            tracing.strokes = without_doubles(&mut inked, std::mem::take(&mut tracing.strokes), 2.0 * width);
            tracing.strokes.retain(|stroke| stroke.length() > 2.0 * width);
        }
    }
}

/// Drops what is doubled, and closes the gaps that this leaves.
fn without_doubles(inked: &mut Inked, strokes: Vec<Stroke>, gap: f32) -> Vec<Stroke> {
    bridge(&inked.add(strokes, 0.0), 0.6 * gap, gap)
}
