//! From model space to pixels.
//!
//! The eye's frame has x to the right, y down and z, the depth, ahead. A pixel's centre is at half coordinates.

use nalgebra::{Matrix3, Matrix4, RowVector4, Vector2, Vector3};

use crate::camera::{Camera, Size, Viewpoint};

/// In double precision. Unlike `cast`, it is always inlined.
#[inline(always)]
pub(crate) fn precise(vector: &Vector3<f32>) -> Vector3<f64> {
    Vector3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

/// A camera with a picture, or with a window on one.
#[derive(Clone, Copy)]
pub(crate) struct Projector {
    /// With `shift`, it takes model space to the eye's frame.
    pub rotation: Matrix3<f64>,
    pub shift: Vector3<f64>,
    /// Pixels for each unit of the eye's frame: at unit depth, or at any if orthographic.
    pub focal: f64,
    /// Along y, there are this many times as many.
    pixel_aspect: f64,
    pub size: Size,
    pub eye: Viewpoint,
    /// From model space to (x, y, nearness, 1), times a factor w that is positive ahead of the eye.
    pub(super) matrix: Matrix4<f64>,
    /// Whether y runs up.
    pub(super) mirrored: bool,
    orthographic: bool,
    /// Where the middle of the picture lies off the view axis, at unit depth.
    lens_shift: Vector2<f64>,
    /// The depth at which nearness is 0.
    middle: f64,
}

/// A box of pixels, from the first to the last, and the nearest that anything in it comes.
pub(crate) struct Bounds {
    pub low: [u32; 2],
    pub high: [u32; 2],
    pub nearness: f32,
}

impl Projector {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let flip = Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, -1.0));
        let (rotation, shift) =
            (flip * camera.pose.rotation.to_rotation_matrix(), flip * camera.pose.translation.vector);
        let (focal, orthographic) = (0.5 * f64::from(size[0]) / camera.half_extent(size).x, camera.orthographic);
        let middle = if orthographic { camera.distance() } else { camera.distance().max(1.0) };
        let [x, y, z] = [0, 1, 2].map(|k| rotation.row(k).transpose().push(shift[k]).transpose());
        let one = RowVector4::new(0.0, 0.0, 0.0, 1.0);
        let (scale, w) = if orthographic { (focal, one) } else { (focal / middle, z / middle) };
        let lens_shift = Vector2::new(camera.shift.x, -camera.shift.y);
        let (y, focals) = (y * camera.pixel_aspect, Vector2::new(focal, focal * camera.pixel_aspect));
        let centre = Vector2::from(size).cast::<f64>() / 2.0 - lens_shift.component_mul(&focals);
        let matrix = Matrix4::from_rows(&[x * scale + w * centre.x, y * scale + w * centre.y, one * middle - z, w]);
        Self {
            rotation,
            shift,
            focal,
            pixel_aspect: camera.pixel_aspect,
            size,
            eye: camera.viewpoint(),
            matrix,
            mirrored: false,
            orthographic,
            lens_shift,
            middle,
        }
    }

    /// The same view with `factor` times as many pixels along each side, cut to `size`.
    pub fn scaled(&self, factor: f64, size: Size) -> Self {
        let matrix = self.matrix.append_nonuniform_scaling(&Vector3::new(factor, factor, 1.0));
        Self { matrix, focal: self.focal * factor, size, ..*self }
    }

    /// A window whose pixels count up from its bottom left corner, as OpenGL's do.
    /// `origin` is that corner, counted from the picture's bottom left.
    pub fn window(&self, origin: [i64; 2], size: Size) -> Self {
        let shift = Vector3::new(-origin[0] as f64, f64::from(self.size[1]) - origin[1] as f64, 0.0);
        let matrix = self.matrix.append_nonuniform_scaling(&Vector3::new(1.0, -1.0, 1.0)).append_translation(&shift);
        Self { matrix, size, mirrored: true, ..*self }
    }

    /// A point's distance along the view axis.
    #[inline(always)]
    pub fn depth(&self, point: Vector3<f64>) -> f64 {
        self.rotation.m31 * point.x + self.rotation.m32 * point.y + self.rotation.m33 * point.z + self.shift.z
    }

    /// Nearness is linear across the picture of a plane, and close to the distance in front of the model's centre,
    /// so single precision holds it well however far the eye is.
    pub fn nearness(&self, depth: f64) -> f64 {
        (self.middle - depth) * if self.orthographic { 1.0 } else { self.middle / depth }
    }

    /// x and y in pixels and the nearness, each times w; and w.
    #[inline(always)]
    pub fn homogeneous(&self, point: Vector3<f64>) -> [f64; 4] {
        let [x, y, z, one] = &self.matrix.data.0;
        let row = |k: usize| x[k] * point.x + y[k] * point.y + z[k] * point.z + one[k];
        [row(0), row(1), row(2), row(3)]
    }

    /// The place in the picture of a point ahead of the eye.
    #[inline(always)]
    pub fn project(&self, point: Vector3<f64>) -> Vector2<f64> {
        let [x, y, _, w] = self.homogeneous(point);
        Vector2::new(x, y) / w
    }

    /// The side of a pixel at a depth, in model space.
    #[inline(always)]
    pub fn pixel_at(&self, depth: f64) -> f64 {
        if self.orthographic { self.focal.recip() } else { depth / self.focal }
    }

    /// The same, at the depth of the model's centre, where a step in nearness is a step in depth.
    pub fn pixel_at_centre(&self) -> f64 {
        self.pixel_at(self.middle)
    }

    /// The depth at which nearness is 0.
    pub fn depth_of_middle(&self) -> f64 {
        self.middle
    }

    /// The point at some depth that is seen at a place.
    pub fn unproject(&self, place: Vector2<f64>, depth: f64) -> Vector3<f64> {
        let [start, direction] = self.line_of_sight(place);
        start + direction * (depth - self.depth(start))
    }

    /// The line of sight through a place: a point of it before all that is seen, and the direction away from the eye.
    #[inline(always)]
    pub(super) fn line_of_sight(&self, place: Vector2<f64>) -> [Vector3<f64>; 2] {
        let focals = Vector2::new(self.focal, self.focal * self.pixel_aspect);
        let off_axis = (place - Vector2::from(self.size).cast::<f64>() / 2.0).component_div(&focals) + self.lens_shift;
        let direction = if self.orthographic { Vector3::z() } else { off_axis.push(1.0) };
        // The model lies within the unit sphere.
        let start = match self.orthographic {
            true => off_axis.push(self.shift.z - 2.0),
            false => direction * (self.shift.z - 2.0).max(0.0),
        };
        [self.rotation.tr_mul(&(start - self.shift)), self.rotation.tr_mul(&direction)]
    }

    /// A function from a ball, and a margin in pixels, to what they may cover. It gives `None` off the picture.
    pub fn ball_bounds(&self) -> impl Fn(Vector3<f32>, f32, f32) -> Option<Bounds> + Sync + use<> {
        let (matrix, last) = (self.matrix.cast::<f32>(), self.size.map(|side| side - 1));
        let slopes = [0, 1, 2, 3].map(|row| matrix.row(row).transpose().xyz());
        let w_slope = slopes[3].norm();
        #[inline(always)]
        move |centre, radius, margin| {
            let at = |row: usize| slopes[row].dot(&centre) + matrix[(row, 3)];
            let (w, reach) = (at(3), radius * w_slope);
            if w <= 1.01 * reach {
                return (w >= -reach).then_some(Bounds { low: [0, 0], high: last, nearness: f32::MAX });
            }
            // A step d moves a coordinate c by (its row − c · w's row) · d, over the new w.
            let (over_w, scale) = (w.recip(), radius / (w - reach));
            let ends = |row: usize, margin: f32| {
                let middle = at(row) * over_w;
                let spread = scale * (slopes[row] - slopes[3] * middle).norm() + margin;
                (middle - spread, middle + spread)
            };
            let ((left, right), (top, bottom)) = (ends(0, margin), ends(1, margin));
            let (low, high) = ([left as u32, top as u32], [last[0].min(right as u32), last[1].min(bottom as u32)]);
            (right >= 0.0 && bottom >= 0.0 && low[0] <= last[0] && low[1] <= last[1]).then(|| Bounds {
                low,
                high,
                nearness: ends(2, 0.0).1,
            })
        }
    }
}
