//! Implicit surfaces: the zeros of a function that is negative inside.

mod expression;
mod parse;
mod taylor;
mod zeros;

use std::sync::Arc;

use nalgebra::Vector3;

use super::{FieldReport, Surfaces};
use crate::Result;
use crate::settings::{Framing, Preparation};
use expression::Expression;
use taylor::Taylor;

/// The zeros of a function of x, y and z that is negative inside, within the setting `bounds` of the origin.
///
/// ```
/// use drypoint::{Implicit, Model, Settings};
///
/// let settings = Settings::default().with("bounds", "1.5")?;
/// let lens = Implicit::parse("max(hypot(x - 0.5, y, z), hypot(x + 0.5, y, z)) - 1")?;
/// assert!(Model::new(lens, &settings.preparation)?.report().chosen.creases > 0);
/// let ball = Implicit::new(|[x, y, z]| x * x + y * y + z * z - 1.0);
/// assert!((Model::new(ball, &settings.preparation)?.report().max[0] - 1.0).abs() < 1e-3);
/// # Ok::<(), drypoint::Error>(())
/// ```
#[derive(Clone)]
pub struct Implicit(Arc<Function>);

enum Function {
    Expression(Expression),
    Opaque(Box<dyn Fn([f64; 3]) -> f64 + Send + Sync>),
}

impl Implicit {
    /// From an expression, which is differentiated exactly. The seams of `min`, `max` and `abs` are creases.
    pub fn parse(expression: &str) -> Result<Self> {
        Ok(Self(Function::Expression(parse::parse(expression)?).into()))
    }

    /// From a smooth function, which is called some millions of times on several threads, and differentiated by
    /// central differences.
    pub fn new(function: impl Fn([f64; 3]) -> f64 + Send + Sync + 'static) -> Self {
        Self(Function::Opaque(Box::new(function)).into())
    }

    pub(crate) fn surfaces(&self, preparation: &Preparation) -> Result<Surfaces> {
        let patch = zeros::patch(&self.0, preparation.bounds, preparation.subdivide.unwrap_or(0))?;
        let report = FieldReport::Implicit { bounds: preparation.bounds };
        Ok(Surfaces { patches: vec![patch], are_nested: false, denoise: None, report, framing: Framing::default() })
    }
}

impl Function {
    fn value(&self, point: [f64; 3]) -> f64 {
        match self {
            Self::Expression(expression) => expression.value(point),
            Self::Opaque(function) => function(point),
        }
    }

    fn fill_layer(&self, xs: &[f64], ys: &[f64], z: f64, layer: &mut [f32]) {
        match self {
            Self::Expression(expression) => expression.fill_layer(xs, ys, z, layer),
            Self::Opaque(function) => {
                let points = ys.iter().flat_map(|&y| xs.iter().map(move |&x| [x, y, z]));
                layer.iter_mut().zip(points).for_each(|(value, point)| *value = function(point) as f32);
            }
        }
    }

    fn piece(&self, point: [f64; 3]) -> Vec<[u32; 2]> {
        match self {
            Self::Expression(expression) => expression.piece(point),
            Self::Opaque(_) => Vec::new(),
        }
    }

    /// Differences are taken across a fraction of `cell`.
    fn expand<const N: usize>(&self, point: Vector3<f64>, piece: &[[u32; 2]], cell: f64) -> Taylor<N> {
        match self {
            Self::Expression(expression) => expression.expand(point.into(), piece),
            Self::Opaque(_) => Taylor::of_partials(|orders| self.difference(point, orders, cell / 4.0)),
        }
    }

    fn difference(&self, point: Vector3<f64>, mut orders: [usize; 3], step: f64) -> f64 {
        let Some(axis) = orders.iter().position(|&order| order > 0) else { return self.value(point.into()) };
        orders[axis] -= 1;
        let [before, after] = [-step, step].map(|run| self.difference(point + Vector3::ith(axis, run), orders, step));
        (after - before) / (2.0 * step)
    }
}
