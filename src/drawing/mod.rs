//! One view as marks in the picture: the strokes that are seen, the hidden ones, and the shaded surface.
//!
//! Every output is painted from a [`Drawing`]. Its stages are:
//!
//! 1. segments are cut where the surface hides them ([`crate::visibility`]);
//! 2. the pieces are chained into strokes through the mesh's connectivity, and simplified (`trace`);
//! 3. what runs along ink that is there already is removed (`overlaps`);
//! 4. unless the mesh is taken as it is, the strokes are finished as an artist's (`finishing`);
//! 5. some styles redraw them loosely (`sketch`), or add tone in hatching or dots (`marks`).

pub(crate) mod arcs;
mod by_part;
mod chain;
mod chain_lines;
mod crowding;
mod culling;
pub(crate) mod curves;
mod family_strokes;
mod fills;
mod finishing;
mod grid;
pub(crate) mod lettering;
mod marks;
pub(crate) mod options;
mod overlaps;
pub(crate) mod page;
mod part_layers;
pub(crate) mod plate;
mod plotter;
mod route;
mod simplify;
mod sketch;
pub(crate) mod stroke;
pub(crate) mod tones;
mod trace;
mod views;

use crate::camera::Size;
use crate::look::picture_scale;
use crate::parallel::Jobs;
use crate::settings::Rgb;
use crate::shot::Shot;
use crate::visibility::{OcclusionRule, Projector};
pub(crate) use family_strokes::FamilyStrokes;
use finishing::Finisher;
use marks::MarkLayer;
pub(crate) use options::StrokeOptions;
use stroke::Place;
use tones::Tones;
pub(crate) use trace::pieces;

pub(crate) struct Drawing<'a> {
    pub size: Size,
    pub background: Option<Rgb>,
    /// The silhouette. The surface is painted over it, which leaves its outer half.
    pub beneath: Vec<FamilyStrokes>,
    /// `None` where the surface would not show.
    pub tones: Option<Tones<'a>>,
    /// Tone in marks, which lies on the surface and under the lines.
    pub marks: Vec<MarkLayer>,
    /// From the bottom up: the hidden lines, then those that are seen.
    pub above: Vec<FamilyStrokes>,
}

impl<'a> Drawing<'a> {
    pub fn new(shot: &Shot<'a>, options: StrokeOptions) -> Self {
        let (look, projector) = (&shot.look, Projector::new(&shot.camera, shot.size));
        let size = Place::from(shot.size.map(|side| side as f32));
        let scale = picture_scale(options.pens_as_in);
        let finisher = Finisher::new(shot, &projector, scale);
        // Within the pool, its threads stay awake from one short stage to the next.
        let mut layers: Vec<_> = rayon::scope(|_| {
            let mut lines = shot.visible_lines_at(scale);
            culling::drop_buried(shot, &projector, &mut lines);
            if lines.iter().any(|lines| !lines.segments.is_empty()) {
                // Built here, it is not built by each family at once.
                shot.surface.bvh();
            }
            lines.iter().zip(&look.pens).flat_map_jobs(|(lines, pen)| {
                FamilyStrokes::trace(shot, &projector, options, finisher.as_ref(), lines, pen)
            })
        });
        if options.plotter_pen.is_none() || finisher.is_some() {
            overlaps::remove(&mut layers, size, scale);
        }
        if let Some(finisher) = finisher {
            finisher.finish(&mut layers, options.tolerance);
        }
        if look.drafting || finisher.is_some() {
            crowding::thin(&mut layers, size, scale);
        }
        if let Some(width) = options.plotter_pen {
            plotter::adapt(&mut layers, size, width);
        }
        sketch::redraw(shot, &projector, options, &mut layers);
        let marks = marks::draw(shot, &projector, options);
        by_part::colour(&mut layers, &look.parts.lines);
        layers.sort_by_key(|layer| !layer.hidden);
        let (beneath, above): (Vec<_>, _) =
            layers.into_iter().partition(|layer| layer.rule == OcclusionRule::Background);
        let shows = (!beneath.is_empty() || !look.surface_is_unseen()) && options.plotter_pen.is_none();
        let background = look.background.filter(|_| options.plotter_pen.is_none());
        Self { size: shot.size, background, beneath, tones: shows.then(|| Tones::new(shot, projector)), marks, above }
    }
}
