//! MRC and CCP4 maps, of electron microscopy and crystallography. Lengths are in ångströms.

use nalgebra::{Matrix3, Vector3};

use super::headers::Record;
use super::lattice;
use crate::field::Scalar;
use crate::input::refusal::{malformed, unsupported};
use crate::input::stream::Stream;
use crate::{Result, Volume};

/// IMOD's mark. Its bytes are unsigned, unless the first of its flags is set.
const IMOD: i64 = 1_146_047_817;

pub(super) fn read(mut stream: Stream) -> Result<Volume> {
    let bytes = stream.header(1024)?;
    // The machine stamp is often missing or wrong. The order of the axes, from 1 to 3, shows the byte order.
    let record = Record { big_endian: bytes[64] == 0 && bytes[67] != 0, bytes };
    // The format counts words of four bytes from 1.
    let (integer, float) = (|word: usize| record.integer(4 * word - 4, 4), |word: usize| record.float(4 * word - 4, 4));
    let order = match [17, 18, 19].map(integer) {
        [0, 0, 0] => [0, 1, 2],
        order if (1..=3).all(|axis| order.contains(&axis)) => order.map(|axis| axis as usize - 1),
        _ => return Err(malformed("it does not start as an MRC file does")),
    };
    let scalar = match integer(4) {
        0 if integer(39) == IMOD && integer(40) & 1 == 0 => Scalar::U8,
        0 => Scalar::I8,
        1 => Scalar::I16,
        2 => Scalar::F32,
        6 => Scalar::U16,
        12 => Scalar::F16,
        mode => {
            return Err(unsupported(&format!("its mode, {mode}, is not one real number a voxel; save it in mode 2")));
        }
    };
    let layout = lattice::layout(&record.sides(0, 4, 3)?, scalar, record.big_endian)?;
    stream.skip(integer(24).max(0), &layout)?;

    // The cell's edges a, b and c, with a along x and b in the plane of x and y.
    let [alpha, beta, gamma] = [14, 15, 16].map(|word| if float(word) > 0.0 { float(word) } else { 90.0 });
    let [cos_alpha, cos_beta, cos_gamma] = [alpha, beta, gamma].map(|angle| libm::sin((90.0 - angle).to_radians()));
    let sin_gamma = (1.0 - cos_gamma * cos_gamma).sqrt();
    let lean = (cos_alpha - cos_beta * cos_gamma) / sin_gamma;
    let c = Vector3::new(cos_beta, lean, (1.0 - cos_beta * cos_beta - lean * lean).sqrt());
    let edges = [Vector3::x(), Vector3::new(cos_gamma, sin_gamma, 0.0), c];
    let spacing = |axis: usize| Some(float(11 + axis) / integer(8 + axis) as f64).filter(|side| side.is_normal());
    let axes = Matrix3::from_columns(&order.map(|axis| edges[axis] * spacing(axis).unwrap_or(1.0)));
    let origin = Some(Vector3::from([50, 51, 52].map(float))).filter(|origin| origin.norm().is_normal());
    let start = axes * Vector3::from([5, 6, 7].map(|word| integer(word) as f64));
    lattice::placed(&layout, stream.samples(&layout)?, axes, origin.unwrap_or(start))
}
