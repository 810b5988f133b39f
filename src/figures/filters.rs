//! The hybrid paper's Figure 4: the weights that `glsl/hybrid_filter.glsl` applies.

use super::sketch::Sketch;
use crate::sheet::Panel;

const CELL: f32 = 230.0;

pub(super) fn panels() -> Vec<Panel> {
    [(0, [1, 0]), (45, [1, 1]), (90, [0, 1]), (135, [-1, 1])].map(panel).into()
}

/// `step` leads to the neighbour along t1, with y up.
fn panel((degrees, step): (u32, [i8; 2])) -> Panel {
    let spot = |x: f32, y: f32| [400.0 + CELL * x, 400.0 - CELL * y];
    let mut sketch = Sketch::new();
    let [x, y] = step.map(f32::from);
    sketch.stroke(spot(-x, -y), spot(x, y), 0.8 * CELL, 0xe2_e2e2);
    for edge in [-1.5, -0.5, 0.5, 1.5] {
        sketch.stroke(spot(edge, -1.5), spot(edge, 1.5), 3.0, 0);
        sketch.stroke(spot(-1.5, edge), spot(1.5, edge), 3.0, 0);
    }
    for (x, y) in (-1..=1).flat_map(|y| (-1..=1).map(move |x| (x, y))) {
        let weight = match [x, y] {
            [0, 0] => "8 + 2λ",
            offset if offset == step || [-x, -y] == step => "−1 − λ",
            _ => "−1",
        };
        sketch.label(weight, spot(x.into(), y.into()), 54.0, 0);
    }
    Panel {
        picture: sketch.picture, title: format!("t1 near {degrees}°"), note: "hybrid method, reconstructed".into()
    }
}
