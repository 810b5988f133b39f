//! The planes of a section, as they are written.

use nalgebra::Vector3;

/// Three planes cut a corner out of a model.
const MOST_PLANES: usize = 3;

/// What has `normal · point > offset` lies beyond it. With no offset, it goes through the model's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// Of unit length.
    pub normal: Vector3<f64>,
    pub offset: Option<f64>,
}

/// Reads planes such as `x=5`, `-y=2`, `z` and `1,1,0,5`, with commas between them.
pub(crate) fn parse(text: &str) -> Option<Vec<Plane>> {
    let number = |word: &str| word.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let (mut words, mut planes) = (text.split(',').map(str::trim), Vec::<Plane>::new());
    while let Some(word) = words.next() {
        let plane = if let Some(first) = number(word) {
            let [y, z, offset] = [(); 3].map(|()| words.next().and_then(number));
            let normal = Vector3::new(first, y?, z?);
            let length = Some(normal.norm()).filter(|length| length.is_normal())?;
            Plane { normal: normal / length, offset: Some(offset? / length) }
        } else {
            let (axis, value) = word.split_once('=').map_or((word, None), |(axis, value)| (axis.trim(), Some(value)));
            let (sign, axis) = axis.strip_prefix('-').map_or((1.0, axis), |axis| (-1.0, axis));
            let axis = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis))?;
            let offset = if let Some(value) = value { Some(sign * number(value)?) } else { None };
            Plane { normal: Vector3::ith(axis, sign), offset }
        };
        if planes.len() == MOST_PLANES || planes.iter().any(|other| other.normal.dot(&plane.normal).abs() > 0.9999) {
            return None;
        }
        planes.push(plane);
    }
    Some(planes)
}

/// The text that [`parse`] reads as these planes.
pub(crate) fn text(planes: &[Plane]) -> String {
    let word = |&Plane { normal, offset }: &Plane| {
        let (axis, offset) = (normal.iamax(), offset.unwrap_or_default());
        match (normal[axis], ["x", "y", "z"][axis]) {
            (1.0, name) => format!("{name}={offset}"),
            (-1.0, name) => format!("-{name}={}", 0.0 - offset),
            _ => format!("{},{},{},{offset}", normal.x, normal.y, normal.z),
        }
    };
    planes.iter().map(word).collect::<Vec<_>>().join(",")
}
