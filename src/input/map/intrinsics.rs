//! Files of a camera's intrinsics: JSON, or a matrix as text.

use serde_json::Value;

use crate::input::refusal::{undecodable, unsupported};
use crate::input::text;
use crate::settings::Projection;
use crate::{Error, FieldError, Intrinsics, Result};

const REMEDY: &str = "write the 3 × 3 matrix K by rows, with points for decimals, or give a camera's JSON";

/// `size` is the map's.
pub(super) fn parse(bytes: &[u8], size: [usize; 2]) -> Result<Intrinsics> {
    let text = text::decode(bytes);
    let (text, mut projection) = (text::plain(&text), Projection::Perspective);
    let numbers = if text.trim_start().starts_with('{') {
        let json: Value = serde_json::from_str(&text).map_err(|error| undecodable("JSON", error))?;
        let sides = json.get("size").map_or([&json["width"], &json["height"]], |size| [&size[0], &size[1]]);
        if let [Some(width), Some(height)] = sides.map(Value::as_u64)
            && [width as usize, height as usize] != size
        {
            return Err(Error::Field(FieldError::SizesDiffer {
                map: size,
                what: "camera",
                other: [width as usize, height as usize],
            }));
        }
        if json["projection"] == Projection::Orthographic.name() {
            projection = Projection::Orthographic;
        }
        match ["intrinsics", "intrinsic_matrix", "camera_matrix", "cam_K", "K"].iter().find_map(|key| json.get(key)) {
            Some(matrix) => numbers(&matrix.to_string())?,
            None => ["fx", "fy", "cx", "cy"].iter().filter_map(|key| json[key].as_f64()).collect(),
        }
    } else {
        numbers(&text)?
    };
    let matrix = match numbers[..] {
        [fx, fy, cx, cy] => [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]],
        // Open3D and MATLAB write it by columns.
        [fx, 0.0, 0.0, skew, fy, 0.0, cx, cy, 1.0] => [[fx, skew, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]],
        [a, b, c, d, e, f, g, h, i] | [a, b, c, 0.0, d, e, f, 0.0, g, h, i, 0.0, 0.0, 0.0, 0.0, 1.0] => {
            [[a, b, c], [d, e, f], [g, h, i]]
        }
        _ => return Err(unsupported(&format!("it holds {} numbers; {REMEDY}", numbers.len()))),
    };
    Ok(Intrinsics { matrix, projection })
}

/// The numbers between any brackets, commas and comments.
fn numbers(text: &str) -> Result<Vec<f64>> {
    let mut numbers = Vec::new();
    for line in text.split(['\n', '\r']) {
        let words = line.split('#').next().unwrap_or_default().split([' ', '\t', ',', ';', '[', ']', '\x1a']);
        for word in words.filter(|word| !word.is_empty()) {
            numbers.push(word.parse().map_err(|_| unsupported(&format!("'{word:.24}' is not a number; {REMEDY}")))?);
        }
    }
    Ok(numbers)
}
