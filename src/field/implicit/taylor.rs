//! Taylor polynomials in x, y and z. Arithmetic on them differentiates exactly.

/// The powers of x, y and z in each term, by degree.
const POWERS: [[usize; 3]; 20] = {
    let (mut powers, mut count, mut code) = ([[0; 3]; 20], 0, 0);
    while code < 256 {
        let (degree, x, y, z) = (code / 64, code % 4, code / 4 % 4, code / 16 % 4);
        if x + y + z == degree {
            powers[count] = [x, y, z];
            count += 1;
        }
        code += 1;
    }
    powers
};

const fn term_with([x, y, z]: [usize; 3]) -> usize {
    let mut term = 0;
    while term < POWERS.len() && !(POWERS[term][0] == x && POWERS[term][1] == y && POWERS[term][2] == z) {
        term += 1;
    }
    term
}

/// Each pair of terms whose product is of degree 3 or less, and the product's term, in the order of the last.
const PRODUCTS: [[usize; 3]; 84] = {
    let (mut products, mut count, mut code) = ([[0; 3]; 84], 0, 0);
    while code < 8000 {
        let (product, a, b) = (code / 400, code / 20 % 20, code % 20);
        let (p, q, r) = (POWERS[a], POWERS[b], POWERS[product]);
        if p[0] + q[0] == r[0] && p[1] + q[1] == r[1] && p[2] + q[2] == r[2] {
            products[count] = [a, b, product];
            count += 1;
        }
        code += 1;
    }
    products
};

/// The first `N` terms: 4 for a gradient, and 20 for third derivatives.
#[derive(Clone, Copy)]
pub(super) struct Taylor<const N: usize>(pub [f64; N]);

impl<const N: usize> Taylor<N> {
    pub fn constant(value: f64) -> Self {
        let mut terms = [0.0; N];
        terms[0] = value;
        Self(terms)
    }

    pub fn coordinate(axis: usize, value: f64) -> Self {
        let mut terms = Self::constant(value);
        terms.0[1 + axis] = 1.0;
        terms
    }

    /// From a function that is told how many times to differentiate along each axis.
    pub fn of_partials(partial: impl Fn([usize; 3]) -> f64) -> Self {
        Self(std::array::from_fn(|term| partial(POWERS[term]) / factorials(POWERS[term])))
    }

    pub fn partial(&self, orders: [usize; 3]) -> f64 {
        self.0[term_with(orders)] * factorials(orders)
    }

    /// Itself, plus so much of another.
    #[inline]
    pub fn plus(mut self, share: f64, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += share * other);
        self
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        let mut terms = [0.0; N];
        for &[a, b, product] in PRODUCTS.iter().take_while(|product| product[2] < N) {
            terms[product] += self.0[a] * other.0[b];
        }
        Self(terms)
    }

    /// A function of it, from that function's value and first three derivatives here.
    pub fn through(mut self, [value, first, second, third]: [f64; 4]) -> Self {
        self.0[0] = 0.0;
        // A function of a constant is constant, even where its own slope is infinite.
        if self.0 == [0.0; N] {
            return Self::constant(value);
        }
        let linear = Self::constant(value).plus(first, &self);
        if N <= 4 {
            return linear;
        }
        let square = self.times(&self);
        linear.plus(second / 2.0, &square).plus(third / 6.0, &square.times(&self))
    }
}

fn factorials(orders: [usize; 3]) -> f64 {
    orders.iter().map(|&order| [1.0, 1.0, 2.0, 6.0][order]).product()
}
