//! Orders strokes so that a plotter's pen travels little while it is lifted.

use super::grid::{CellLists, Grid};
use super::stroke::{Place, Stroke, end_places};

/// The most strokes in a run that is tried backwards.
const LONGEST_REVERSAL: usize = 400;
const PASSES: usize = 4;

/// Takes the nearest end each time, starting at `pen`, then turns round runs of strokes wherever that is shorter.
pub(super) fn route(strokes: &[Stroke], pen: Place) -> Vec<Stroke> {
    let places = end_places(strokes);
    let mut entries = nearest_first(&places, pen);
    for _ in 0..PASSES {
        for first in 0..entries.len() {
            let before = first.checked_sub(1).map_or(pen, |previous| places[entries[previous] ^ 1]);
            for last in first..entries.len().min(first + LONGEST_REVERSAL) {
                let after = entries.get(last + 1).map(|&next| places[next]);
                let travel = |entry: Place, exit: Place| {
                    (entry - before).norm() + after.map_or(0.0, |after| (after - exit).norm())
                };
                let (entry, exit) = (places[entries[first]], places[entries[last] ^ 1]);
                if travel(exit, entry) < travel(entry, exit) {
                    entries[first..=last].reverse();
                    entries[first..=last].iter_mut().for_each(|end| *end ^= 1);
                }
            }
        }
    }
    let entered_by = |end: usize| {
        let mut stroke = strokes[end / 2].clone();
        if end % 2 == 1 {
            stroke.points.reverse();
        }
        stroke
    };
    entries.into_iter().map(entered_by).collect()
}

/// The end by which each stroke is entered, in turn. Stroke `i` has the ends `2i` and `2i + 1`.
fn nearest_first(places: &[Place], mut pen: Place) -> Vec<usize> {
    let mut nearby = CellLists::new(Grid::over(places.iter().copied(), places.len(), 1e-3));
    let mut drawn = vec![false; places.len() / 2];
    places.iter().enumerate().for_each(|(end, &place)| nearby.insert([place], 0.0, end));
    let (mut entries, mut reach) = (Vec::new(), nearby.grid.side);
    while entries.len() < drawn.len() && reach.is_finite() {
        let mut nearest = None;
        nearby.visit([pen], reach, usize::MAX, |end| {
            let squared = (places[end] - pen).norm_squared();
            if !drawn[end / 2] && squared <= reach * reach && nearest.is_none_or(|(_, least)| squared < least) {
                nearest = Some((end, squared));
            }
        });
        reach *= 2.0;
        if let Some((end, _)) = nearest {
            entries.push(end);
            (drawn[end / 2], pen, reach) = (true, places[end ^ 1], nearby.grid.side);
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffled_hatching_is_drawn_to_and_fro() {
        let line = |row: u32| Stroke::through([0.0, 100.0].map(|x| Place::new(x, row as f32)));
        let routed = route(&(0..50).map(|index| line(index * 17 % 50)).collect::<Vec<_>>(), Place::zeros());
        assert_eq!(routed.len(), 50);
        assert!(routed.windows(2).all(|pair| pair[0].end(1).distance(pair[1].end(0)) == 1.0));
    }
}
