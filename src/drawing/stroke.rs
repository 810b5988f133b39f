//! Polylines on the page.

use nalgebra::Vector2;

use crate::settings::Paint;

/// A place on the page, in pixels to the right of and below its top left corner.
pub type Place = Vector2<f32>;

/// A vertex of a stroke. Its measures vary linearly between points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Where it is.
    pub place: Place,
    /// From 0 to 1.
    pub opacity: f32,
    /// The stroke's width there, in pixels.
    pub width: f32,
    /// The distance along the view axis, in the mesh file's units.
    pub depth: f32,
    /// The dimensionless quantity that the family's threshold applies to, or 1 if it has none.
    pub strength: f32,
    /// The part that the stroke lies on as it arrives here, by its index among [`Model::parts`](crate::Model::parts).
    pub part: u32,
}

impl Point {
    /// Opaque and one pixel wide.
    pub(crate) fn at(place: Place) -> Self {
        Self { place, opacity: 1.0, width: 1.0, depth: 0.0, strength: 1.0, part: 0 }
    }

    pub(super) fn towards(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        Self {
            place: self.place.lerp(&other.place, t),
            opacity: mix(self.opacity, other.opacity),
            width: mix(self.width, other.width),
            depth: mix(self.depth, other.depth),
            strength: mix(self.strength, other.strength),
            part: other.part,
        }
    }

    pub(crate) fn distance(self, other: Self) -> f32 {
        (self.place - other.place).norm()
    }

    /// The point of a segment that is nearest to `place`.
    pub(super) fn nearest_on(from: Self, to: Self, place: Place) -> Self {
        let run = to.place - from.place;
        from.towards(to, ((place - from.place).dot(&run) / (run.norm_squared() + 1e-20)).clamp(0.0, 1.0))
    }
}

/// How the strokes of a layer are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nib {
    /// Their usual width. Each point has its own.
    pub width: f32,
    /// A colour, or the inverse of what lies beneath.
    pub paint: Paint,
    /// It multiplies the strokes' own opacity.
    pub opacity: f32,
    /// The lengths of a dash, without its round ends, and of the gap between two, if they are dashed.
    pub dashes: Option<[f32; 2]>,
}

/// One movement of the pen.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// Two or more. A closed stroke ends on its first.
    pub points: Vec<Point>,
}

impl Stroke {
    pub(crate) fn through(places: impl IntoIterator<Item = Place>) -> Self {
        Self { points: places.into_iter().map(Point::at).collect() }
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.points.len() > 3 && self.end(0).place == self.end(1).place
    }

    /// Its length in pixels.
    pub fn length(&self) -> f32 {
        self.steps().map(|[from, to]| from.distance(to)).sum()
    }

    /// Its first point for 0, and its last for 1.
    pub(super) fn end(&self, which: usize) -> Point {
        self.points[which * (self.points.len() - 1)]
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = [Point; 2]> {
        self.points.windows(2).map(|pair| [pair[0], pair[1]])
    }

    pub(super) fn shifted(mut self, by: Place) -> Self {
        self.points.iter_mut().for_each(|point| point.place += by);
        self
    }

    /// The unit direction from the point before one to the point after it.
    pub(super) fn direction_at(&self, index: usize) -> Place {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(self.points.len() - 1)];
        (self.points[after].place - self.points[before].place).try_normalize(0.0).unwrap_or_default()
    }

    /// The low and the high corner of the box around it.
    pub(super) fn bounds(&self) -> [Place; 2] {
        let places = self.points.iter().map(|point| point.place);
        places.fold([self.end(0).place; 2], |[low, high], place| [low.inf(&place), high.sup(&place)])
    }

    /// The same line through evenly spaced points, at most `step` apart.
    pub(super) fn resampled(&self, step: f32) -> Self {
        let length = self.length();
        let count = ((length / step).ceil() as usize).max(1);
        let (mut points, mut travelled, step) = (Vec::with_capacity(count + 1), 0.0, length / count as f32);
        points.push(self.end(0));
        for [from, to] in self.steps() {
            let length = from.distance(to);
            while points.len() < count && points.len() as f32 * step < travelled + length {
                points.push(from.towards(to, (points.len() as f32 * step - travelled) / length));
            }
            travelled += length;
        }
        points.push(self.end(1));
        Self { points }
    }

    /// The runs of two or more points that all pass a test. A closed stroke's run goes on across its start.
    pub(super) fn runs(mut self, passes: impl Fn(&Point) -> bool) -> Vec<Self> {
        let Some(failing) = self.points.iter().position(|point| !passes(point)) else { return vec![self] };
        if self.is_closed() {
            self.points.pop();
            self.points.rotate_left(failing);
        }
        let runs = self.points.split(|point| !passes(point));
        runs.filter(|run| run.len() > 1).map(|run| Self { points: run.to_vec() }).collect()
    }

    pub(super) fn mean_opacity(&self) -> f32 {
        let ink: f32 = self.steps().map(|[from, to]| from.distance(to) * (from.opacity + to.opacity) / 2.0).sum();
        ink / self.length().max(f32::MIN_POSITIVE)
    }

    /// Cuts it wherever a quantity that varies linearly rounds to another whole number. Each part comes with its own.
    pub(crate) fn cut_at_levels(&self, value: impl Fn(Point) -> f32) -> Vec<(usize, Self)> {
        let level = |point: Point| (value(point) + 0.5) as usize;
        let (mut parts, mut current, mut points) = (Vec::new(), level(self.end(0)), vec![self.end(0)]);
        for [from, to] in self.steps() {
            while current != level(to) {
                let next = if current < level(to) { current + 1 } else { current - 1 };
                let cut = from.towards(to, (current.min(next) as f32 + 0.5 - value(from)) / (value(to) - value(from)));
                points.push(cut);
                parts.push((current, Self { points: std::mem::replace(&mut points, vec![cut]) }));
                current = next;
            }
            points.push(to);
        }
        parts.push((current, Self { points }));
        parts
    }

    /// Adds to `strokes` the parts between pairs of distances from its start, which must be in order.
    pub(super) fn add_parts(&self, parts: impl Iterator<Item = (f32, f32)>, strokes: &mut Vec<Self>) {
        // The step that has been reached, by its last point, and the distance to its first.
        let (mut index, mut travelled) = (1, 0.0);
        let mut advance = |distance: f32| loop {
            let (from, to) = (self.points[index - 1], self.points[index]);
            let length = from.distance(to);
            if distance < travelled + length {
                return (index, from.towards(to, (distance - travelled) / length));
            } else if index + 1 == self.points.len() {
                return (index, to);
            }
            (index, travelled) = (index + 1, travelled + length);
        };
        for (from, to) in parts {
            let ((first, start), (last, end)) = (advance(from), advance(to));
            strokes.push(Self { points: [&[start], &self.points[first..last], &[end]].concat() });
        }
    }

    /// Cuts it into dashes from its start, as SVG and PDF do.
    pub(crate) fn dashes(&self, [dash, gap]: [f32; 2]) -> Vec<Self> {
        let (length, mut dashes) = (self.length(), Vec::new());
        let starts = (0..).map(|index| index as f32 * (dash + gap)).take_while(|&start| start < length);
        self.add_parts(starts.map(|start| (start, start + dash)), &mut dashes);
        dashes
    }

    /// A pattern of dashes, stretched so that a dash lies at each end.
    pub(super) fn fitted(&self, [dash, gap]: [f32; 2]) -> [f32; 2] {
        let length = self.length();
        let count = ((length + gap) / (dash + gap)).round().max(1.0);
        [dash, gap].map(|part| part * length / (count * (dash + gap) - gap))
    }
}

/// Where each stroke starts and finishes: stroke `i` has the ends `2i` and `2i + 1`.
pub(super) fn end_places(strokes: &[Stroke]) -> Vec<Place> {
    strokes.iter().flat_map(|stroke| [0, 1].map(|end| stroke.end(end).place)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dashes_start_and_end_with_the_stroke() {
        let corner = Stroke::through([Place::zeros(), Place::new(11.0, 0.0), Place::new(11.0, 11.0)]);
        let dashes = corner.dashes(corner.fitted([4.1, 2.05]));
        assert_eq!(dashes.len(), 4);
        assert!(dashes.iter().all(|dash| (dash.length() - 4.0).abs() < 1e-4));
        assert!(dashes[0].end(0) == corner.end(0) && dashes[3].end(1).distance(corner.end(1)) < 1e-4);
    }

    #[test]
    fn a_fading_stroke_is_cut_at_each_limit() {
        let points =
            [(0.0, 0.0), (8.0, 1.0), (12.0, 0.5)].map(|(x, opacity)| Point { opacity, ..Point::at(Place::x() * x) });
        let parts = Stroke { points: points.into() }.cut_at_levels(|point| 2.0 * point.opacity);
        let found: Vec<_> = parts.iter().map(|(band, part)| (*band, part.length())).collect();
        assert_eq!(found, [(0, 2.0), (1, 4.0), (2, 4.0), (1, 2.0)]);
    }
}
