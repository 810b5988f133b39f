//! Tone made of marks. A pattern is fixed on the surface, and each view decides which of its marks show and how wide.

mod darkness;
mod hatching;
mod stipple;
mod view;

use super::options::StrokeOptions;
use super::stroke::{Nib, Stroke};
use crate::look::{ToneMarks, picture_scale};
use crate::pattern::Extent;
use crate::settings::Marks;
use crate::shot::Shot;
use crate::visibility::Projector;
use darkness::Darkness;
use view::{View, depth_map};

/// In pixels: marks that are closer than this blur into gray. Only a spacing that is asked for is less.
const LEAST_SPACING: f32 = 3.0;

/// The marks of one layer.
pub(crate) struct MarkLayer {
    pub name: &'static str,
    pub nib: Nib,
    pub strokes: Vec<Stroke>,
}

/// The layers of marks that a shot's look asks for.
pub(super) fn draw(shot: &Shot, projector: &Projector, options: StrokeOptions) -> Vec<MarkLayer> {
    let Some(marks) = &shot.look.marks else { return Vec::new() };
    let depths = depth_map(shot, projector, 1.0);
    let darkness = Darkness::new(shot, marks, &depths);
    let view = View { shot, marks, projector, depths: &depths, darkness, options, spacing: spacing(marks, options) };

    let bounds = projector.ball_bounds();
    let in_picture = |centre, radius| bounds(centre, radius, 0.0).is_some();
    let (apart, extent) = view.pattern(Extent::Where(&in_picture));

    let layer = |name, width, strokes| {
        let nib = Nib { width: options.plotter_pen.unwrap_or(width), paint: marks.paint, opacity: 1.0, dashes: None };
        MarkLayer { name, nib, strokes }
    };
    if marks.kind == Marks::Stipple {
        let (width, strokes) = stipple::draw(&view, &shot.patterns.dots(shot.surface, apart, extent));
        return vec![layer("stipple", width, strokes)];
    }
    let [first, second] = hatching::draw(&view, &shot.patterns.hatching(shot.surface, marks.up, apart, extent));
    vec![layer("hatching", 0.25 * view.spacing, first), layer("cross-hatching", 0.25 * view.spacing, second)]
}

/// The distance between marks at their closest, in pixels.
fn spacing(marks: &ToneMarks, options: StrokeOptions) -> f32 {
    let (usual, in_pens, least) = match marks.kind {
        Marks::Stipple => (stipple::SPACING, stipple::PEN_SPACING, 0.5 * LEAST_SPACING),
        _ => (hatching::SPACING, hatching::PEN_SPACING, LEAST_SPACING),
    };
    let scale = picture_scale(options.pens_as_in);
    let automatic = options.plotter_pen.map_or((usual * scale).max(least), |pen| in_pens * pen);
    marks.spacing.map_or(automatic, |spacing| spacing * scale)
}
