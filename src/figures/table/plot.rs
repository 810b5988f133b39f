//! Table I as two scatter plots with logarithmic axes.

use super::record::{Curve, Run};
use crate::Picture;
use crate::figures::sketch::{GRAY, Sketch};
use crate::sheet::{self, Panel};

/// Okabe and Ito's, which stay distinct under colour blindness.
const COLOURS: [u32; 6] = [0x00_0000, 0xd5_5e00, 0x00_72b2, 0x00_9e73, 0xcc_79a7, 0xe6_9f00];
/// The pixels at which each axis starts and ends.
const SPANS: [[f32; 2]; 2] = [[80.0, 760.0], [750.0, 70.0]];

pub(super) fn sheet(run: &Run) -> Picture {
    let panel = |picture, title: &str| Panel { picture, title: title.into(), note: "against the vertex count".into() };
    // Judd's method has no speed-up, so the other methods keep their colours if the first is passed over.
    let panels = [
        panel(scatter(&run.rates(), &COLOURS), "frames a second"),
        panel(scatter(&run.speed_ups(), &COLOURS[1..]), "speed-up over Judd's method"),
    ];
    let caption = format!(
        "Table I with {}. The models include stand-ins and coarser copies, which the table names.",
        run.machine()
    );
    sheet::compose(&panels, 2, &caption)
}

/// The values 1, 2, 5, 10, 20 and so on that enclose the points along one axis.
fn ticks(curves: &[Curve], axis: usize) -> Vec<f64> {
    let values = || curves.iter().flat_map(|curve| &curve.points).map(|point| point[axis]);
    let all: Vec<f64> = (-3..9).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power))).collect();
    let first = all.iter().rposition(|&tick| values().all(|value| tick < value)).unwrap_or(0);
    let last = all.iter().position(|&tick| values().all(|value| tick > value)).unwrap_or(all.len() - 1);
    all[first.min(last)..=last].into()
}

fn scatter(curves: &[Curve], colours: &[u32]) -> Picture {
    let ticks = [0, 1].map(|axis| ticks(curves, axis));
    let pixel = |axis: usize, value: f64| {
        let (low, high, [start, end]) = (ticks[axis][0], ticks[axis][ticks[axis].len() - 1], SPANS[axis]);
        start + (end - start) * ((value / low).ln() / (high / low).ln()) as f32
    };
    let (mut sketch, [[left, right], [bottom, top]]) = (Sketch::new(), SPANS);
    for (tick, x) in ticks[0].iter().map(|&tick| (tick, pixel(0, tick))) {
        sketch.stroke([x, bottom], [x, top], 1.0, 0xd8_d8d8);
        sketch.label(&format!("{}k", tick / 1e3), [x, bottom + 24.0], 20.0, GRAY);
    }
    for (tick, y) in ticks[1].iter().map(|&tick| (tick, pixel(1, tick))) {
        sketch.stroke([left, y], [right, y], 1.0, if tick == 1.0 { 0 } else { 0xd8_d8d8 });
        sketch.label(&tick.to_string(), [left - 36.0, y], 20.0, GRAY);
    }
    // Each title gets room by its length.
    let room = |curve: &Curve| curve.title.len() as f32 + 2.0;
    let (letter, mut taken) = ((right - left) / curves.iter().map(room).sum::<f32>(), 0.0);
    for (curve, &colour) in curves.iter().zip(colours.iter().cycle()) {
        curve.points.iter().for_each(|&[x, y]| sketch.dot([pixel(0, x), pixel(1, y)], 12.0, colour));
        let legend = left + letter * (taken + 0.5 * room(curve));
        taken += room(curve);
        sketch.dot([legend, 18.0], 12.0, colour);
        sketch.label(&curve.title, [legend, 42.0], 19.0, 0);
    }
    sketch.picture
}
