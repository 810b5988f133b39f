//! What lies under each pixel of a drawing. Depth, normals and the mask are exact at the pixel's centre.

use std::io::{self, Write};

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::camera::Size;
use crate::family::Family;
use crate::lines::{Criteria, Extractor, Rule, Segment, view_curvature};
use crate::look::{Pen, picture_scale};
use crate::picture::{Picture, Pixel};
use crate::settings::Paint;
use crate::shot::Shot;
use crate::strokes::{Footing, Hit, Occluders, Place, Point, Samples, barycentric};

/// One float for each pixel, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatMap {
    /// Its width and height.
    pub size: Size,
    /// Its values.
    pub values: Vec<f32>,
}

impl FloatMap {
    /// Writes it as NumPy's `.npy`, with the shape (height, width).
    pub fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        let (order, [width, height]) = (if cfg!(target_endian = "little") { '<' } else { '>' }, self.size);
        let header = format!("{{'descr': '{order}f4', 'fortran_order': False, 'shape': ({height}, {width}), }}");
        // Version 1.0, and a header of 118 bytes, which puts the values at a multiple of 64.
        out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
        writeln!(out, "{header:117}")?;
        out.write_all(bytemuck::cast_slice(&self.values))
    }
}

/// The maps of one shot, made on the CPU.
pub struct Maps<'a> {
    shot: &'a Shot<'a>,
    occluders: Occluders<'a>,
    samples: Samples,
}

impl<'a> Maps<'a> {
    /// Does the work that all the maps share.
    pub fn new(shot: &'a Shot<'a>) -> Self {
        let occluders = Occluders::new(shot);
        Self { shot, samples: Samples::new(&occluders, 1.0), occluders }
    }

    /// The distance along the view axis, in the file's units. It is 0 where there is no surface.
    pub fn depth(&self) -> FloatMap {
        let ([width, height], radius) = (self.shot.size, self.shot.surface.placement().radius);
        let mut values = vec![0.0; width as usize * height as usize];
        self.fill(&mut values, |hit| (hit.point.z * radius) as f32);
        FloatMap { size: self.shot.size, values }
    }

    /// The smooth unit normal n on the side that is seen, as the colour (n + 1) / 2, with x to the right, y up and z
    /// back towards the eye. It is black where there is no surface.
    pub fn normals(&self) -> Picture {
        let to_eye = self.shot.camera.pose.rotation.to_rotation_matrix().cast::<f32>();
        self.picture(|hit| {
            (to_eye * self.occluders.normal(hit)).push(1.0).map(|part| (127.5 * part + 128.0) as u8).into()
        })
    }

    /// Writes the normals as a PNG of three channels. [`Picture::write_png`] would give a blank view only one.
    pub(super) fn write_normals(&self, out: &mut dyn Write) -> io::Result<()> {
        self.normals().encode(out, true, |encoder| encoder.set_compression(png::Compression::Fastest))
    }

    /// White on the surface, and black elsewhere.
    pub fn mask(&self) -> Picture {
        self.picture(|_| [255; 4])
    }

    /// Every apparent ridge that is seen, with no threshold, as a line whose value is its strength (q1 f)²: the
    /// dimensionless quantity that the family's threshold applies to. It is 0 elsewhere.
    pub fn strength(&self) -> FloatMap {
        let (shot, family, [width, height]) = (self.shot, Family::ApparentRidges, self.shot.size);
        let pen = shot.look.pens.iter().find(|pen| pen.family == family).copied();
        let pen = pen.unwrap_or(Pen { family, width: family.width() as f32, paint: Paint::BLACK });
        let (reach, mut values) = (0.5 * pen.pixels(shot.size), vec![0f32; width as usize * height as usize]);
        for piece in self.occluders.pieces(&self.ridges(), Footing::Smooth, picture_scale(shot.size)).seen {
            let [from, to] = piece.ends;
            let (low, high) =
                (from.place.inf(&to.place).add_scalar(-reach), from.place.sup(&to.place).add_scalar(reach));
            for y in low.y as u32..height.min(high.y as u32 + 1) {
                for x in low.x as u32..width.min(high.x as u32 + 1) {
                    let centre = Place::new(x as f32 + 0.5, y as f32 + 0.5);
                    let nearest = Point::nearest_on(from, to, centre);
                    if (nearest.place - centre).norm() <= reach {
                        let value = &mut values[y as usize * width as usize + x as usize];
                        *value = value.max(nearest.opacity);
                    }
                }
            }
        }
        FloatMap { size: shot.size, values }
    }

    /// The apparent ridges at a threshold of 0, with their strength in place of their opacity.
    fn ridges(&self) -> Vec<Segment> {
        let (surface, sight, criteria) = (self.shot.surface, self.shot.sight(), &self.shot.look.criteria);
        let rule = Rule { threshold: 0.0, ..Family::ApparentRidges.into() };
        let lines = Extractor::default().extract(surface, &sight, &Criteria { rules: vec![rule], ..criteria.clone() });
        let with_strength = |&Segment { mut ends, triangle }: &Segment| {
            let vertices = surface.triangles()[triangle as usize];
            let strengths = vertices.map(|vertex| vertex as usize).map(|vertex| {
                let (position, normal) = (surface.positions()[vertex], surface.normals()[vertex]);
                view_curvature(&sight.eye, position, normal, &surface.curvatures()[vertex]).squared
            });
            for end in &mut ends {
                // Beside a contour one corner can be so strong that the rounding of its weight would show.
                let weights =
                    barycentric(surface.corners(vertices), end.position).map(|w| if w < 1e-4 { 0.0 } else { w });
                end.opacity = weights.dot(&Vector3::from(strengths)) * criteria.feature_size.powi(2);
            }
            Segment { ends, triangle }
        };
        lines.iter().flat_map(|lines| lines.segments.iter()).map(with_strength).collect()
    }

    fn picture(&self, pixel_at: impl Fn(&Hit) -> Pixel + Sync) -> Picture {
        let mut picture = Picture::filled(self.shot.size, [0, 0, 0, 255]);
        self.fill(picture.pixels_mut(), pixel_at);
        picture
    }

    fn fill<T: Send>(&self, values: &mut [T], value_at: impl Fn(&Hit) -> T + Sync) {
        values.par_chunks_mut(self.shot.size[0] as usize).enumerate().for_each(|(y, row)| {
            for (x, value) in row.iter_mut().enumerate() {
                if let Some(hit) = self.samples.hit(&self.occluders, x, y) {
                    *value = value_at(&hit);
                }
            }
        });
    }
}
