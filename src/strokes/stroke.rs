//! Polylines on the page.

use nalgebra::Vector2;

/// A place on the page, in pixels to the right of and below its top left corner.
pub type Place = Vector2<f32>;

/// A vertex of a stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Where it is.
    pub place: Place,
    /// From 0 to 1. It varies linearly between points.
    pub opacity: f32,
}

impl Point {
    pub(super) fn opaque(place: Place) -> Self {
        Self { place, opacity: 1.0 }
    }

    pub(super) fn towards(self, other: Self, t: f32) -> Self {
        Self { place: self.place.lerp(&other.place, t), opacity: self.opacity + (other.opacity - self.opacity) * t }
    }

    pub(super) fn distance(self, other: Self) -> f32 {
        (self.place - other.place).norm()
    }

    /// The point of a segment that is nearest to `place`.
    pub(crate) fn nearest_on(from: Self, to: Self, place: Place) -> Self {
        let run = to.place - from.place;
        from.towards(to, ((place - from.place).dot(&run) / (run.norm_squared() + 1e-20)).clamp(0.0, 1.0))
    }
}

/// One movement of the pen.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// Two or more. A closed stroke ends on its first.
    pub points: Vec<Point>,
}

impl Stroke {
    pub(super) fn through(places: impl IntoIterator<Item = Place>) -> Self {
        Self { points: places.into_iter().map(Point::opaque).collect() }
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

    pub(super) fn steps(&self) -> impl Iterator<Item = [Point; 2]> {
        self.points.windows(2).map(|pair| [pair[0], pair[1]])
    }

    /// The points that a path names: closing it supplies the last of a closed stroke.
    pub(super) fn corners(&self) -> impl Iterator<Item = Place> {
        self.points.iter().take(self.points.len() - usize::from(self.is_closed())).map(|point| point.place)
    }

    pub(super) fn mean_opacity(&self) -> f32 {
        let ink: f32 = self.steps().map(|[from, to]| from.distance(to) * (from.opacity + to.opacity) / 2.0).sum();
        ink / self.length().max(f32::MIN_POSITIVE)
    }

    /// The same line, with no step longer than `longest`.
    pub(super) fn resampled(&self, longest: f32) -> Self {
        let between = self.steps().flat_map(|[from, to]| {
            let count = (from.distance(to) / longest).ceil().max(1.0);
            (0..count as u32).map(move |step| from.towards(to, step as f32 / count))
        });
        Self { points: between.chain([self.end(1)]).collect() }
    }

    /// Cuts it wherever its opacity crosses one of the rising `limits`. Each part comes with the number of limits
    /// that it lies above.
    pub(super) fn cut_at_opacities(&self, limits: &[f32]) -> Vec<(usize, Self)> {
        let band = |point: Point| limits.partition_point(|&limit| limit <= point.opacity);
        let (mut parts, mut current, mut points) = (Vec::new(), band(self.end(0)), vec![self.end(0)]);
        for [from, to] in self.steps() {
            while current != band(to) {
                let next = if current < band(to) { current + 1 } else { current - 1 };
                let cut = from.towards(to, (limits[current.min(next)] - from.opacity) / (to.opacity - from.opacity));
                points.push(cut);
                parts.push((current, Self { points: std::mem::replace(&mut points, vec![cut]) }));
                current = next;
            }
            points.push(to);
        }
        parts.push((current, Self { points }));
        parts
    }

    /// Cuts it into dashes, with the pattern stretched so that a dash lies at each end.
    pub(super) fn dashes(&self, [dash, gap]: [f32; 2]) -> Vec<Self> {
        let length = self.length();
        let count = ((length + gap) / (dash + gap)).round().max(1.0);
        let stretch = length / (count * (dash + gap) - gap);
        let (mut dashes, mut points, mut cuts) = (Vec::new(), vec![self.end(0)], 0);
        let mut until_cut = dash * stretch;
        for [mut from, to] in self.steps() {
            while cuts < 2 * (count as usize - 1) && from.distance(to) > until_cut {
                from = from.towards(to, until_cut / from.distance(to));
                points.push(from);
                let part = Self { points: std::mem::replace(&mut points, vec![from]) };
                dashes.extend((cuts % 2 == 0).then_some(part));
                until_cut = [gap, dash][cuts % 2] * stretch;
                cuts += 1;
            }
            until_cut -= from.distance(to);
            points.push(to);
        }
        dashes.push(Self { points });
        dashes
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
        let dashes = corner.dashes([4.0, 2.0]);
        assert_eq!(dashes.len(), 4);
        assert!(dashes.iter().all(|dash| (dash.length() - 4.0).abs() < 1e-4));
        assert_eq!([dashes[0].end(0), dashes[3].end(1)], [corner.end(0), corner.end(1)]);
    }

    #[test]
    fn a_fading_stroke_is_cut_at_each_limit() {
        let points = [(0.0, 0.0), (8.0, 1.0), (12.0, 0.5)].map(|(x, opacity)| Point { place: Place::x() * x, opacity });
        let parts = Stroke { points: points.into() }.cut_at_opacities(&[0.25, 0.75]);
        let found: Vec<_> = parts.iter().map(|(band, part)| (*band, part.length())).collect();
        assert_eq!(found, [(0, 2.0), (1, 4.0), (2, 4.0), (1, 2.0)]);
    }
}
