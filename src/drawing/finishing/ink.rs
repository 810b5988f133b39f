//! The strokes that have been laid, filed by place.

use crate::drawing::grid::{CellLists, Grid};
use crate::drawing::stroke::{Place, Point, Stroke};

/// The most steps in a cell that are looked at. It bounds the time where lines flood the page.
const LARGEST_CROWD: usize = 48;

pub(super) struct Ink {
    steps: Vec<Step>,
    /// The steps within `reach` of each cell.
    cells: CellLists<u32>,
    /// For each stroke; negative once it is erased.
    lengths: Vec<f32>,
    /// The farthest that ink is looked for.
    pub reach: f32,
}

struct Step {
    start: Place,
    direction: Place,
    length: f32,
    width: f32,
    stroke: u32,
    /// How far before its start, and past its end, a place still lies beside it: at a stroke's end, not at all.
    slack: [f32; 2],
}

/// Ink near a place.
pub(super) struct Near {
    pub place: Place,
    pub distance: f32,
    pub direction: Place,
    pub width: f32,
    pub stroke: u32,
    is_beside: bool,
}

impl Ink {
    pub fn new(size: Place, reach: f32) -> Self {
        let cells = CellLists::new(Grid::over([Place::zeros(), size], 1 << 14, 1.5 * reach));
        Self { steps: Vec::new(), cells, lengths: Vec::new(), reach }
    }

    /// Returns the stroke's number.
    pub fn lay(&mut self, stroke: &Stroke) -> u32 {
        let (number, points, mut total) = (self.lengths.len() as u32, &stroke.points, 0.0);
        let (last, is_closed, mut first) = (points.len() - 1, stroke.is_closed(), 0);
        for index in 1..=last {
            let (from, to) = (points[first], points[index]);
            let length = from.distance(to);
            // Steps shorter than the reach are filed as one, up to a turn.
            let goes_on = |next: &Point| {
                let [run, ahead] = [to.place - from.place, next.place - to.place];
                run.dot(&ahead) > run.perp(&ahead).abs() && from.distance(*next) < 1.3 * self.reach
            };
            if points.get(index + 1).is_some_and(goes_on) || length == 0.0 {
                continue;
            }
            let slack = [first > 0, index < last].map(|inner| if inner || is_closed { 0.3 * self.reach } else { 0.0 });
            self.cells.insert([from.place, to.place], self.reach, self.steps.len() as u32);
            let (direction, width) = ((to.place - from.place) / length, 0.5 * (from.width + to.width));
            self.steps.push(Step { start: from.place, direction, length, width, stroke: number, slack });
            (first, total) = (index, total + length);
        }
        self.lengths.push(total);
        number
    }

    pub fn length(&self, stroke: u32) -> f32 {
        self.lengths[stroke as usize]
    }

    pub fn erase(&mut self, stroke: u32) {
        self.lengths[stroke as usize] = -1.0;
    }

    pub fn is_erased(&self, stroke: u32) -> bool {
        self.length(stroke) < 0.0
    }

    /// The width of the widest ink within `reach`, but for one stroke's.
    pub fn widest_near(&self, place: Place, reach: f32, but: u32) -> Option<f32> {
        self.near(place, reach).filter(|near| near.stroke != but).map(|near| near.width).reduce(f32::max)
    }

    /// The ink that passes within `reach`, and does not end short of the place.
    pub fn beside(&self, place: Place, reach: f32) -> impl Iterator<Item = Near> {
        self.near(place, reach).filter(|near| near.is_beside)
    }

    pub fn near(&self, place: Place, reach: f32) -> impl Iterator<Item = Near> {
        self.cells.at(place).take(LARGEST_CROWD).filter_map(move |index| {
            let &Step { start, direction, length, width, stroke, slack } = &self.steps[index as usize];
            let (along, aside) = (direction.dot(&(place - start)), direction.perp(&(place - start)));
            let beyond = along - along.clamp(0.0, length);
            let (squared, is_beside) = (aside * aside + beyond * beyond, (-slack[0]..=slack[1]).contains(&beyond));
            (squared <= reach * reach && !self.is_erased(stroke)).then(|| Near {
                place: start + direction * (along - beyond),
                distance: squared.sqrt(),
                direction,
                width,
                stroke,
                is_beside,
            })
        })
    }
}
