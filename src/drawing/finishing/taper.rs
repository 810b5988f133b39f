//! A pen lifts off the paper at a stroke's free end.

use super::ink::Ink;
use super::{Finisher, STEP};
use crate::drawing::stroke::{Point, Stroke};

/// The longest taper, which is also at most this share of the stroke.
const TAPER: f32 = 16.0;
const MOST_SHARE: f32 = 0.45;
/// The width of the tip, as a share of the stroke's.
const TIP: f32 = 0.2;

impl Finisher {
    /// Narrows each end to the width of the ink that it runs into, or to a tip if there is none.
    pub(super) fn taper(&self, stroke: &mut Stroke, number: u32, ink: &Ink) {
        let (total, reach) = (stroke.length(), 1.1 * self.room(stroke.end(0).width.max(stroke.end(1).width)));
        if stroke.end(0).distance(stroke.end(1)) < reach {
            return;
        }
        let length = (TAPER * self.grain).min(MOST_SHARE * total);
        for _ in 0..2 {
            stroke.points.reverse();
            let end = stroke.end(0);
            let meets_itself = || {
                let mut steps = stroke.steps().scan(0.0, |travelled, step @ [from, to]| {
                    *travelled += from.distance(to);
                    Some((*travelled - from.distance(to), step))
                });
                steps.any(|(along, [from, to])| {
                    along > 3.0 * reach && Point::nearest_on(from, to, end.place).distance(end) < reach
                })
            };
            let tip = ink
                .widest_near(end.place, reach.max(0.4 * ink.reach), number)
                .map_or(TIP, |width| width / end.width)
                .max(TIP);
            if tip > 0.95 || self.is_cut_off(end, reach) || meets_itself() {
                continue;
            }
            let (mut along, mut index) = (0.0, 0);
            while along < length && index + 1 < stroke.points.len() {
                let (from, to) = (stroke.points[index], stroke.points[index + 1]);
                let longest = 1.5 * STEP * self.grain;
                if from.distance(to) > 1.2 * longest {
                    stroke.points.insert(index + 1, from.towards(to, longest / from.distance(to)));
                }
                stroke.points[index].width *= 1.0 - (1.0 - tip) * (1.0 - along / length).powi(2);
                (along, index) = (along + from.distance(stroke.points[index + 1]), index + 1);
            }
        }
    }
}
