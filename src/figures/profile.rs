//! The highlight paper's Figure 2: a level section of a surface, marked where the extracted lines cross it.

use nalgebra::Vector3;

use super::sketch::{GRAY, Sketch};
use crate::sheet::Panel;
use crate::{Family, Shot};

type Point = Vector3<f32>;

/// The section's height in model space: the middle, but clear of any vertex that lies exactly there.
const LEVEL: f32 = 1e-3;
/// Pixels from the axis to the surface's farthest point.
const REACH: f32 = 310.0;

/// Where a shot's lines cross the middle section, in model space.
pub fn marks(shot: &Shot) -> Vec<(Family, Point)> {
    let mut marks = Vec::new();
    for lines in shot.lines() {
        let crossings = lines.segments.iter().filter_map(|segment| crossing(segment.ends.map(|end| end.position)));
        marks.extend(crossings.map(|point| (lines.family, point)));
    }
    marks
}

fn crossing([a, b]: [Point; 2]) -> Option<Point> {
    ((a.y < LEVEL) != (b.y < LEVEL)).then(|| a.lerp(&b, (LEVEL - a.y) / (b.y - a.y)))
}

fn abbreviation(family: Family) -> &'static str {
    match family {
        Family::Contours => "C",
        Family::SuggestiveContours => "SC",
        Family::SuggestiveHighlights => "SH",
        Family::PrincipalRidges => "PH+",
        Family::PrincipalValleys => "PH−",
        other => other.name(),
    }
}

/// The section from above, with the eye to the left.
pub(super) fn panel(shot: &Shot, subject: &str) -> Panel {
    let to_eye = shot.camera.pose.rotation.cast::<f32>();
    let scale = REACH / shot.surface.positions().iter().map(|point| point.xz().norm()).fold(0.0, f32::max);
    let spot = |point: Point| {
        let point = to_eye * point;
        [460.0 - scale * point.z, 400.0 + scale * point.x]
    };
    let mut sketch = Sketch::new();
    for &triangle in shot.surface.triangles() {
        let [a, b, c] = shot.surface.corners(triangle);
        if let [from, to] = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing).collect::<Vec<_>>()[..] {
            let faces_eye = (to_eye * (b - a).cross(&(c - a))).z > 0.0;
            sketch.stroke(spot(from), spot(to), 3.5, if faces_eye { 0 } else { 0xbb_bbbb });
        }
    }
    for (family, point) in marks(shot) {
        sketch.dot(spot(point), 17.0, family.tint());
        // Labels alternate between the two sides of the curve, so that neighbours stay apart.
        let outward =
            if matches!(family, Family::SuggestiveContours | Family::SuggestiveHighlights) { -33.0 } else { 43.0 };
        sketch.label(abbreviation(family), spot(point + outward / scale * point.normalize()), 26.0, 0);
    }
    for tail in [[130.0, 60.0], [48.0, 50.0], [48.0, 70.0]] {
        sketch.stroke([30.0, 60.0], tail, 3.0, 0);
    }
    sketch.label("v, to the eye", [90.0, 95.0], 24.0, GRAY);
    let note = format!("{subject}\n{} method; the gray part faces away", shot.look.method.name());
    Panel { picture: sketch.picture, title: "the section, from above".into(), note }
}
