//! An expression in x, y and z as a list of steps, and the ways to evaluate it.

use super::taylor::Taylor;

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unary {
    Power(f64),
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Asin,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Floor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Atan2,
}

/// Its operands are the numbers of earlier steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Constant(f64),
    Axis(usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

#[inline]
fn power(x: f64, exponent: f64) -> f64 {
    match exponent {
        0.5 => x.sqrt(),
        -1.0 => x.recip(),
        2.0 => x * x,
        0.0..=8.0 if exponent.fract() == 0.0 => (0..exponent as u8).fold(1.0, |product, _| product * x),
        _ => libm::pow(x, exponent),
    }
}

impl Unary {
    #[inline]
    pub fn of(self, x: f64) -> f64 {
        match self {
            Self::Power(exponent) => power(x, exponent),
            Self::Exp => libm::exp(x),
            Self::Log => libm::log(x),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Asin => libm::asin(x),
            Self::Atan => libm::atan(x),
            Self::Sinh => libm::sinh(x),
            Self::Cosh => libm::cosh(x),
            Self::Tanh => libm::tanh(x),
            Self::Floor => x.floor(),
        }
    }

    /// The value and its first three derivatives.
    fn derivatives(self, x: f64) -> [f64; 4] {
        let f = self.of(x);
        let cycle = |slope: f64, sign: f64| [f, slope, sign * f, sign * slope];
        let tangent = |sign: f64| {
            let slope = 1.0 + sign * f * f;
            [f, slope, 2.0 * sign * f * slope, 2.0 * slope * (sign + 3.0 * f * f)]
        };
        match self {
            Self::Power(n) => {
                let factors = [1.0, n, n * (n - 1.0), n * (n - 1.0) * (n - 2.0)];
                let mut lowered = f;
                std::array::from_fn(|k| match (k, factors[k]) {
                    (0, _) => f,
                    (_, 0.0) => 0.0,
                    (_, factor) => {
                        lowered = if x.abs() > 1e-20 { lowered / x } else { power(x, n - k as f64) };
                        factor * lowered
                    }
                })
            }
            Self::Exp => [f; 4],
            Self::Log => [f, 1.0 / x, -1.0 / (x * x), 2.0 / (x * x * x)],
            Self::Sin => cycle(libm::cos(x), -1.0),
            Self::Cos => cycle(-libm::sin(x), -1.0),
            Self::Sinh => cycle(libm::cosh(x), 1.0),
            Self::Cosh => cycle(libm::sinh(x), 1.0),
            Self::Tan => tangent(1.0),
            Self::Tanh => tangent(-1.0),
            Self::Asin => {
                let s = (1.0 - x * x).sqrt().recip();
                [f, s, x * s * s * s, (1.0 + 2.0 * x * x) * s * s * s * s * s]
            }
            Self::Atan => {
                let s = (1.0 + x * x).recip();
                [f, s, -2.0 * x * s * s, (6.0 * x * x - 2.0) * s * s * s]
            }
            Self::Floor => [f, 0.0, 0.0, 0.0],
        }
    }
}

impl Binary {
    #[inline]
    pub fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Atan2 => libm::atan2(a, b),
        }
    }
}

/// The last step gives the value.
#[derive(Debug)]
pub(super) struct Expression(pub Vec<Step>);

impl Expression {
    /// The value of every step.
    fn values(&self, point: [f64; 3]) -> Vec<f64> {
        let mut values: Vec<f64> = Vec::with_capacity(self.0.len());
        for &step in &self.0 {
            values.push(match step {
                Step::Constant(value) => value,
                Step::Axis(axis) => point[axis],
                Step::Unary(function, a) => function.of(values[a]),
                Step::Binary(function, a, b) => function.of(values[a], values[b]),
            });
        }
        values
    }

    pub fn value(&self, point: [f64; 3]) -> f64 {
        self.values(point)[self.0.len() - 1]
    }

    /// The smooth piece that holds a point: for each `min` and `max` that counts there, its step and the operand that
    /// it takes, from the last to the first.
    pub fn piece(&self, point: [f64; 3]) -> Vec<[u32; 2]> {
        if !self.0.iter().any(|step| matches!(step, Step::Binary(Binary::Min | Binary::Max, ..))) {
            return Vec::new();
        }
        let (values, mut counts, mut choices) = (self.values(point), vec![false; self.0.len()], Vec::new());
        counts[self.0.len() - 1] = true;
        for (index, &step) in self.0.iter().enumerate().rev() {
            match step {
                _ if !counts[index] => {}
                Step::Binary(Binary::Min | Binary::Max, a, b) => {
                    let taken = if values[a] == values[index] { a } else { b };
                    counts[taken] = true;
                    choices.push([index as u32, taken as u32]);
                }
                Step::Binary(_, a, b) => (counts[a], counts[b]) = (true, true),
                Step::Unary(_, a) => counts[a] = true,
                Step::Constant(_) | Step::Axis(_) => {}
            }
        }
        choices
    }

    /// The expansion of one smooth piece, which runs on past its seams.
    pub fn expand<const N: usize>(&self, point: [f64; 3], piece: &[[u32; 2]]) -> Taylor<N> {
        let (mut terms, mut choices) = (Vec::<Taylor<N>>::with_capacity(self.0.len()), piece.iter().rev().peekable());
        for (index, &step) in (0..).zip(&self.0) {
            terms.push(match step {
                Step::Constant(value) => Taylor::constant(value),
                Step::Axis(axis) => Taylor::coordinate(axis, point[axis]),
                Step::Unary(function, a) => terms[a].through(function.derivatives(terms[a].0[0])),
                Step::Binary(Binary::Add, a, b) => terms[a].plus(1.0, &terms[b]),
                Step::Binary(Binary::Subtract, a, b) => terms[a].plus(-1.0, &terms[b]),
                Step::Binary(Binary::Multiply, a, b) => terms[a].times(&terms[b]),
                Step::Binary(Binary::Min | Binary::Max, a, _) => {
                    terms[choices.next_if(|choice| choice[0] == index).map_or(a, |choice| choice[1] as usize)]
                }
                Step::Binary(Binary::Atan2, a, b) => angle(&terms[a], &terms[b]),
            });
        }
        terms[self.0.len() - 1]
    }

    /// The values at each x of each y, at one z. A step that does not depend on x is taken once for a row, and one that
    /// does not depend on y once for all.
    pub fn fill_layer(&self, xs: &[f64], ys: &[f64], z: f64, layer: &mut [f32]) {
        let mut varies: Vec<[bool; 2]> = Vec::with_capacity(self.0.len());
        for &step in &self.0 {
            varies.push(match step {
                Step::Constant(_) => [false; 2],
                Step::Axis(axis) => [axis == 0, axis == 1],
                Step::Unary(_, a) => varies[a],
                Step::Binary(_, a, b) => [0, 1].map(|k| varies[a][k] || varies[b][k]),
            });
        }
        let mut rows = vec![vec![0.0; xs.len()]; self.0.len()];
        for (number, (&y, out)) in ys.iter().zip(layer.chunks_mut(xs.len())).enumerate() {
            for (index, &step) in self.0.iter().enumerate().filter(|(index, _)| number == 0 || varies[*index][1]) {
                let (before, after) = rows.split_at_mut(index);
                let row = &mut after[0][..if varies[index][0] { xs.len() } else { 1 }];
                match step {
                    Step::Constant(value) => row[0] = value,
                    Step::Axis(0) => row.copy_from_slice(xs),
                    Step::Axis(axis) => row[0] = if axis == 1 { y } else { z },
                    Step::Unary(function, a) => {
                        row.iter_mut().zip(&before[a]).for_each(|(to, &a)| *to = function.of(a))
                    }
                    Step::Binary(function, a, b) => {
                        row.iter_mut()
                            .zip(&before[a])
                            .zip(&before[b])
                            .for_each(|((to, &a), &b)| *to = function.of(a, b));
                    }
                }
                if let [only] = *row {
                    after[0].fill(only);
                }
            }
            out.iter_mut().zip(&rows[self.0.len() - 1]).for_each(|(to, &value)| *to = value as f32);
        }
    }
}

/// atan2(y, x), as the angle here plus the small turn from it, which has no branch cut.
fn angle<const N: usize>(y: &Taylor<N>, x: &Taylor<N>) -> Taylor<N> {
    let (x0, y0, zero) = (x.0[0], y.0[0], Taylor::constant(0.0));
    let (across, along) = (zero.plus(x0, y).plus(-y0, x), zero.plus(x0, x).plus(y0, y));
    let tangent = across.times(&along.through(Unary::Power(-1.0).derivatives(along.0[0])));
    tangent.through([libm::atan2(y0, x0), 1.0, 0.0, -2.0])
}
