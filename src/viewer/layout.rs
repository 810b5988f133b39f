//! Where the pictures lie in the window, in device pixels from its top left corner.

use drypoint::Scene;
use drypoint::program::{Layout, Size};

/// The gap between panes.
const GAP: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub corner: [i32; 2],
    pub size: [i32; 2],
}

impl Rect {
    pub fn min(self) -> [f32; 2] {
        self.at([0.0; 2])
    }

    pub fn max(self) -> [f32; 2] {
        self.at([1.0; 2])
    }

    /// The point at these shares of its width and height.
    pub fn at(self, shares: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.corner[axis] as f32 + shares[axis] * self.size[axis] as f32)
    }

    /// The inverse of [`Self::at`].
    pub fn shares(self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] - self.corner[axis] as f32) / self.size[axis] as f32)
    }

    pub fn contains(self, point: [f32; 2]) -> bool {
        self.shares(point).iter().all(|share| (0.0..1.0).contains(share))
    }

    pub fn pixels(self) -> Size {
        self.size.map(|side| side.max(1) as u32)
    }

    /// A rectangle within this one, with these shares of the spare room to its left and above it.
    pub fn place(self, size: [i32; 2], shares: [f32; 2]) -> Self {
        let spare = |axis: usize| (shares[axis] * (self.size[axis] - size[axis]) as f32) as i32;
        Self { corner: [0, 1].map(|axis| self.corner[axis] + spare(axis)), size }
    }

    pub fn inset(self, margin: i32) -> Self {
        self.place(self.size.map(|side| (side - 2 * margin).max(1)), [0.5; 2])
    }

    /// The left one, then the right.
    pub fn halves(self) -> [Self; 2] {
        [0.0, 1.0].map(|side| self.place([self.size[0] / 2, self.size[1]], [side, 0.0]))
    }

    /// Its left, bottom, right and top within `outer`, counted from the bottom left as OpenGL does.
    pub fn edges_in(self, outer: Self) -> [i32; 4] {
        let (left, top) = (self.corner[0] - outer.corner[0], outer.corner[1] + outer.size[1] - self.corner[1]);
        [left, top - self.size[1], left + self.size[0], top]
    }

    /// A picture in its middle, shrunk if it does not fit.
    fn holding(self, picture: Size) -> Self {
        let scale = (0..2).map(|axis| f64::from(self.size[axis]) / f64::from(picture[axis])).fold(1.0, f64::min);
        self.place(picture.map(|side| ((f64::from(side) * scale).round() as i32).max(1)), [0.5; 2])
    }
}

/// Which picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Pane(usize),
    Difference,
    /// The view from the camera that the lines are frozen for.
    Frozen,
}

/// One picture in the window.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub source: Source,
    /// Its rectangle before a wipe clips it.
    pub whole: Rect,
    /// The part that shows.
    pub shown: Rect,
    /// The place of its caption.
    pub caption: Rect,
}

/// The pane that a wipe or a difference compares with the first.
pub fn rival(scene: &Scene) -> usize {
    scene.selected().max(1)
}

/// The scene's pictures within `area`, all of one size: as large as can be, unless `size` fixes it.
/// In a comparison, each has a caption of this height above it.
pub fn arrange(scene: &Scene, area: Rect, size: Option<Size>, caption: i32) -> Vec<Tile> {
    let caption = if scene.comparison.is_some() { caption } else { 0 };
    let tile = |source, cell: Rect| {
        let room = cell.place([cell.size[0], (cell.size[1] - caption).max(1)], [0.0, 1.0]);
        // The lens is set by the diagonal, so only a picture of the area's own shape shows all that the area does.
        let shape = if cell.size[1] < area.size[1] { area } else { room };
        let whole = room.holding(size.unwrap_or(shape.pixels()));
        let caption = Rect { corner: [cell.corner[0], whole.corner[1] - caption], size: [cell.size[0], caption] };
        Tile { source, whole, shown: whole, caption }
    };
    let Some(panes) = &scene.comparison else { return vec![tile(Source::Pane(0), area)] };
    match panes.layout {
        Layout::Panes => {
            let grid = [2, panes.others.len().div_ceil(2) as i32];
            let size = [0, 1].map(|axis| ((area.size[axis] + GAP) / grid[axis] - GAP).max(1));
            let cell = |pane: usize| area.place(size, [(pane % 2) as f32, (pane / 2) as f32]);
            (0..=panes.others.len()).map(|pane| tile(Source::Pane(pane), cell(pane))).collect()
        }
        Layout::Wipe => {
            let Tile { whole, caption, .. } = tile(Source::Pane(0), area);
            let ([width, height], left) = (whole.size, ((panes.wipe + 0.5) * f64::from(whole.size[0])) as i32);
            let side = |pane, width, side: usize| Tile {
                source: Source::Pane(pane),
                whole,
                shown: whole.place([width, height], [side as f32, 0.0]),
                caption: caption.halves()[side],
            };
            vec![side(0, left, 0), side(rival(scene), width - left, 1)]
        }
        Layout::Difference => vec![tile(Source::Difference, area)],
    }
}

/// The small view from the frozen camera, in a corner of the last picture, with its caption beneath.
pub fn frozen_view(last: &Tile, caption: i32) -> Tile {
    let [width, height] = last.whole.size.map(|side| (side / 4).max(1));
    let both = last.whole.inset(caption / 3).place([width, height + caption], [1.0, 0.0]);
    let whole = both.place([width, height], [0.0; 2]);
    Tile { source: Source::Frozen, whole, shown: whole, caption: both.place([width, caption], [0.0, 1.0]) }
}

/// A close-up of one picture.
#[derive(Clone, Copy)]
pub struct Magnifier {
    pub tile: Tile,
    pub from: Rect,
    pub to: Rect,
}

impl Magnifier {
    /// Enlarges the pixels around `focus`, in shares of the picture, `power` times. `corner` is 0 for left, 1 for right.
    pub fn new(tile: Tile, focus: [f32; 2], power: i32, corner: f32) -> Self {
        let [width, height] = tile.whole.size;
        let side = ((width.min(height) / 2).min(width.max(height) * 3 / 10) / power).max(1);
        let share = |axis: usize| {
            let length = tile.whole.size[axis] as f32;
            ((focus[axis] * length - side as f32 / 2.0) / (length - side as f32).max(1.0)).clamp(0.0, 1.0)
        };
        let to = tile.whole.inset(width.min(height) / 60).place([side * power; 2], [corner, 1.0]);
        Self { tile, from: tile.whole.place([side; 2], [0, 1].map(share)), to }
    }
}
