//! `.xf` camera files: four rows of text, a matrix from the mesh file's coordinates to the eye's frame.

use std::path::Path;

use nalgebra::{Matrix3, Matrix4};
use toml::Value;

use crate::{Error, Result};

/// The matrix, row by row.
pub type Xf = [[f64; 4]; 4];

/// Reads a camera file.
pub fn read(path: impl AsRef<Path>) -> Result<Xf> {
    let blame = |cause: String| Error::file(&path, cause);
    let bytes = std::fs::read(&path).map_err(|error| blame(format!("cannot read the camera: {error}")))?;
    parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(blame)
}

/// The text of a camera file.
pub fn text(xf: &Xf) -> String {
    xf.iter().map(|row| row.map(|entry| entry.to_string()).join(" ") + "\n").collect()
}

/// As a matrix.
#[doc(hidden)]
pub fn matrix(xf: &Xf) -> Matrix4<f64> {
    Matrix4::from(*xf).transpose()
}

/// From a matrix.
#[doc(hidden)]
pub fn from_matrix(matrix: &Matrix4<f64>) -> Xf {
    matrix.transpose().into()
}

/// The name of a file, or the sixteen numbers with commas between them.
pub(super) fn parse_argument(argument: &str, blame: impl Fn(String) -> Error) -> Result<Value> {
    let xf = if argument.split(',').count() == 16 {
        parse(&argument.replace(',', " ")).map_err(blame)?
    } else {
        read(argument)?
    };
    Ok(xf.map(Vec::from).to_vec().into())
}

fn parse(text: &str) -> std::result::Result<Xf, String> {
    const REMEDY: &str = "a camera is a 4×4 matrix: four rows of four numbers";
    let mut numbers = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        for word in row.split('#').next().unwrap_or_default().split_whitespace() {
            numbers.push(word.parse().map_err(|_| format!("line {line}: '{word:.24}' is not a number; {REMEDY}"))?);
        }
    }
    if numbers.len() != 16 {
        return Err(format!("it holds {} numbers; {REMEDY}", numbers.len()));
    }
    let xf = from_matrix(&Matrix4::from_row_slice(&numbers));
    check(&xf).map(|()| xf)
}

pub(super) fn check(xf: &Xf) -> std::result::Result<(), String> {
    let linear: Matrix3<f64> = matrix(xf).fixed_view::<3, 3>(0, 0).into();
    let rotation = linear / linear.column(0).norm();
    if !xf.as_flattened().iter().all(|entry| entry.is_finite()) {
        Err("the camera holds a number that is not finite".into())
    } else if xf[3] != [0.0, 0.0, 0.0, 1.0] {
        Err("the camera's last row is not 0 0 0 1; write the matrix by rows, with no projection in it".into())
    } else if (rotation.tr_mul(&rotation) - Matrix3::identity()).norm() < 0.02 && rotation.determinant() > 0.0 {
        Ok(())
    } else {
        Err("the camera's matrix mirrors, shears or flattens; it must be a rotation and a shift".into())
    }
}
