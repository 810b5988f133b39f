//! Cylinders, cones, spheres and tori, as a line or a circle that is turned about an axis, and their fit to points.
//!
//! A point's *profile* is its distance ρ from the axis and its height z along it.

use nalgebra::{Matrix3, Matrix4, SMatrix, SVector, Vector2, Vector4};

use super::geometry::{Point, TOLERANCE, angle_between};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Cylinder,
    Cone,
    Sphere,
    Torus,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub origin: Point,
    pub direction: Point,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Revolved {
    pub kind: Kind,
    pub axis: Axis,
    /// That of a cone at the origin, and that of a torus's tube.
    pub radius: f64,
    /// A cone's dρ/dz, or the radius of a torus's ring.
    second: f64,
    /// 1 if the solid lies within the surface, and −1 if it lies around it.
    pub side: f64,
}

impl Axis {
    /// That of the circle through three points.
    pub fn of_circle([a, b, c]: [Point; 3]) -> Option<Self> {
        let (u, v) = (a - c, b - c);
        let normal = u.cross(&v);
        let origin = c + (v * u.norm_squared() - u * v.norm_squared()).cross(&normal) / (2.0 * normal.norm_squared());
        Some(Self { origin, direction: normal.try_normalize(1e-14)? })
    }

    /// From the axis to a point, at right angles.
    #[inline]
    pub fn offset(&self, point: Point) -> Point {
        let from_origin = point - self.origin;
        from_origin - self.direction * from_origin.dot(&self.direction)
    }

    #[inline]
    pub fn profile(&self, point: Point) -> Vector2<f64> {
        Vector2::new(self.offset(point).norm(), (point - self.origin).dot(&self.direction))
    }

    /// The signed angle about it from one point to another; 0 if either lies on it.
    pub fn turn(&self, from: Point, to: Point) -> f64 {
        let (from, to) = (self.offset(from), self.offset(to));
        match from.norm().min(to.norm()) > 4.0 * TOLERANCE {
            true => libm::atan2(from.cross(&to).dot(&self.direction), from.dot(&to)),
            false => 0.0,
        }
    }

    fn raised(self, height: f64) -> Self {
        Self { origin: self.origin + self.direction * height, ..self }
    }
}

impl Revolved {
    fn new(kind: Kind, axis: Axis, radius: f64, second: f64) -> Self {
        Self { kind, axis, radius, second, side: 1.0 }
    }

    /// The cylinder or cone through two profiles, unless it is nearly a plane.
    pub fn ruled(axis: Axis, [a, b]: [Vector2<f64>; 2]) -> Option<Self> {
        let (run, axis) = (b - a, axis.raised(a.y));
        match run.x.abs() < TOLERANCE {
            true => Some(Self::new(Kind::Cylinder, axis, a.x, 0.0)),
            false => (run.x.abs() < 500.0 * run.y.abs()).then(|| Self::new(Kind::Cone, axis, a.x, run.x / run.y)),
        }
    }

    /// The torus or sphere through three profiles.
    pub fn rounded(axis: Axis, profiles: [Vector2<f64>; 3]) -> Option<Self> {
        let centre = Axis::of_circle(profiles.map(|profile| profile.push(0.0)))?.origin.xy();
        let (radius, axis) = ((profiles[0] - centre).norm(), axis.raised(centre.y));
        let (kind, ring) = if centre.x.abs() < 0.01 * radius { (Kind::Sphere, 0.0) } else { (Kind::Torus, centre.x) };
        (radius < 20.0).then(|| Self::new(kind, axis, radius, ring))
    }

    /// A first guess at the sphere through some points, by linear least squares.
    pub fn sphere(points: &[Point]) -> Option<Self> {
        let (centre, radius) = ball(points, None)?;
        Some(Self::new(Kind::Sphere, Axis { origin: centre, direction: Point::z() }, radius, 0.0))
    }

    /// A first guess at the cylinder through some points, whose axis is square to the normals.
    pub fn cylinder(points: &[Point], normals: impl Iterator<Item = Point>) -> Option<Self> {
        let moments: Matrix3<f64> = normals.map(|normal| normal * normal.transpose()).sum();
        // The adjugate's greatest eigenvector is the matrix's least.
        let columns = [1, 2, 0].map(|k| moments.column(k).cross(&moments.column((k + 1) % 3)));
        let longest = columns.into_iter().max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()))?;
        let direction = (Matrix3::from_columns(&columns) * longest.try_normalize(1e-12)?).normalize();
        let (origin, radius) = ball(points, Some(direction))?;
        Some(Self::new(Kind::Cylinder, Axis { origin, direction }, radius, 0.0))
    }

    /// With its normal at a point on the side of `normal`.
    pub fn facing(self, point: Point, normal: Point) -> Self {
        Self { side: self.side * self.normal(point).dot(&normal).signum(), ..self }
    }

    /// Whether its profile is straight.
    pub fn is_ruled(&self) -> bool {
        matches!(self.kind, Kind::Cylinder | Kind::Cone)
    }

    /// A profile's distance from the line or circle, and the unit direction in which that grows.
    #[inline]
    fn level(&self, profile: Vector2<f64>) -> (f64, Vector2<f64>) {
        if self.is_ruled() {
            let normal = Vector2::new(1.0, -self.second).normalize();
            ((profile.x - self.radius) * normal.x + profile.y * normal.y, normal)
        } else {
            let spoke = Vector2::new(profile.x - self.second, profile.y);
            let length = spoke.norm().max(1e-30);
            (length - self.radius, spoke / length)
        }
    }

    /// A point's distance, which is negative within the surface, and its gradient.
    #[inline]
    pub fn field(&self, point: Point) -> (f64, Point) {
        let (offset, height) = (self.axis.offset(point), (point - self.axis.origin).dot(&self.axis.direction));
        let reach = offset.norm();
        let (distance, normal) = self.level(Vector2::new(reach, height));
        (distance, offset * (normal.x / reach.max(1e-30)) + self.axis.direction * normal.y)
    }

    /// Out of the solid.
    #[inline]
    pub fn normal(&self, point: Point) -> Point {
        self.field(point).1 * self.side
    }

    /// Whether a point is the tip of a cone, which has no normal.
    pub fn is_apex(&self, point: Point) -> bool {
        self.kind == Kind::Cone && self.axis.offset(point).norm() < 4.0 * TOLERANCE
    }

    /// The unit direction of the circle about the axis.
    pub fn around(&self, point: Point) -> Point {
        self.axis.direction.cross(&(point - self.axis.origin)).try_normalize(0.0).unwrap_or_default()
    }

    /// The normal curvature in a unit direction, positive where the solid is convex.
    pub fn curvature(&self, point: Point, direction: Point) -> f64 {
        let profile = self.axis.profile(point);
        let along = if self.is_ruled() { 0.0 } else { self.radius.recip() };
        let around = if self.kind == Kind::Sphere { along } else { self.level(profile).1.x / profile.x.max(TOLERANCE) };
        self.side * (along + (around - along) * self.around(point).dot(&direction).powi(2))
    }

    /// The way from one point to another: the angle about the axis, and the length or angle along the profile.
    pub fn travel(&self, from: Point, to: Point) -> Vector2<f64> {
        if self.kind == Kind::Sphere {
            return Vector2::new(0.0, angle_between(self.normal(from), self.normal(to)));
        }
        let [a, b] = [from, to].map(|point| self.axis.profile(point));
        let (first, second) = (self.level(a).1, self.level(b).1);
        let along =
            if self.is_ruled() { first.perp(&(b - a)) } else { libm::atan2(first.perp(&second), first.dot(&second)) };
        Vector2::new(self.axis.turn(from, to), along)
    }

    /// About the size of that, and far cheaper: each angle's chord.
    #[inline]
    pub fn span(&self, from: Point, to: Point) -> Vector2<f64> {
        let [a, b] = [self.axis.offset(from), self.axis.offset(to)];
        let (first, second) = (a.norm(), b.norm());
        let around = if first.min(second) > 4.0 * TOLERANCE { (a / first - b / second).norm() } else { 0.0 };
        match self.kind {
            Kind::Cylinder | Kind::Cone => Vector2::new(around, 0.0),
            Kind::Sphere => Vector2::new(0.0, (to - from).norm() / self.radius),
            Kind::Torus => {
                let along = Vector2::new(second - first, (to - from).dot(&self.axis.direction));
                Vector2::new(around, along.norm() / self.radius)
            }
        }
    }

    /// The point of the surface that is half way between two others, about the axis and along the profile.
    pub fn between(&self, a: Point, b: Point) -> Point {
        if self.kind == Kind::Sphere {
            let (distance, gradient) = self.field((a + b) / 2.0);
            return (a + b) / 2.0 - gradient * distance;
        }
        let middle = (self.axis.profile(a) + self.axis.profile(b)) / 2.0;
        let (distance, normal) = self.level(middle);
        let spoke = |point| self.axis.offset(point).try_normalize(4.0 * TOLERANCE).unwrap_or_default();
        let (profile, spoke) = (middle - normal * distance, (spoke(a) + spoke(b)).try_normalize(0.0));
        self.axis.origin + self.axis.direction * profile.y + spoke.unwrap_or_default() * profile.x
    }

    /// The nearby surface of its kind that is closest to some points, by damped Gauss–Newton steps.
    pub fn fitted(mut self, points: &[Point]) -> Option<Self> {
        for _ in 0..6 {
            let mut moments = SMatrix::<f64, 8, 8>::identity() * (1e-10 * points.len() as f64);
            let mut pull = SVector::<f64, 8>::zeros();
            for &point in points {
                let ((distance, normal), profile) = (self.field(point), self.axis.profile(point));
                let (torque, outward) = ((point - self.axis.origin).cross(&normal), self.level(profile).1.x);
                // How fast the surface nears the point as it is shifted, turned, widened, and changed in `second`.
                let [widened, second] = match self.kind {
                    Kind::Cone => [outward, outward * profile.y],
                    Kind::Torus => [1.0, outward],
                    Kind::Cylinder | Kind::Sphere => [1.0, 0.0],
                };
                let rates = [normal.x, normal.y, normal.z, torque.x, torque.y, torque.z, widened, second];
                for (column, (sums, rate)) in moments.data.0.iter_mut().zip(rates).enumerate() {
                    sums.iter_mut().zip(rates).for_each(|(sum, other)| *sum += rate * other);
                    pull[column] += rate * distance;
                }
            }
            let step = moments.cholesky()?.solve(&pull);
            let (Axis { origin, direction }, turn) = (self.axis, Point::new(step[3], step[4], step[5]));
            let direction = (direction + turn.cross(&direction)).normalize();
            self.axis = Axis { origin: origin + Point::new(step[0], step[1], step[2]), direction };
            (self.radius, self.second) = (self.radius + step[6], self.second + step[7]);
            if step.dot(&pull) < 1e-15 * points.len() as f64 {
                break;
            }
        }
        (self.radius < 100.0 && (self.radius > 0.0 || self.kind == Kind::Cone)).then_some(self)
    }
}

/// The centre and radius that fit |p − c|² = r² best: of a sphere, or of a circle as it is seen along a direction.
fn ball(points: &[Point], along: Option<Point>) -> Option<(Point, f64)> {
    let (mean, along) = (points.iter().sum::<Point>() / points.len() as f64, along.unwrap_or_default());
    let (mut moments, mut sums) = (along.push(0.0) * along.push(0.0).transpose(), Vector4::zeros());
    for point in points {
        let offset = (point - mean) - along * along.dot(&(point - mean));
        moments += offset.push(1.0) * offset.push(1.0).transpose();
        sums += offset.push(1.0) * offset.norm_squared();
    }
    let solution = Matrix4::cholesky(moments)?.solve(&sums);
    let radius = (solution.w + solution.xyz().norm_squared() / 4.0).sqrt();
    (radius < 100.0).then(|| (mean + solution.xyz() / 2.0, radius))
}
