//! What lies under each pixel of a drawing. Depth, normals and the mask are exact at the pixel's centre.

use std::io::{self, Write};
use std::ops::Range;

use nalgebra::{Vector2, Vector3};

use crate::Result;
use crate::camera::Size;
use crate::drawing::pieces;
use crate::drawing::stroke::Point;
use crate::family::Family;
use crate::lines::{Criteria, GRAZING, Rule};
use crate::look::{Pen, picture_scale};
use crate::mesh::NONE;
use crate::paint::coverage::{Coverage, Edge, Steps};
use crate::parallel::Jobs;
use crate::picture::{Picture, Pixel};
use crate::settings::Paint;
use crate::shot::Shot;
use crate::visibility::raster::{Band, NOTHING, Rasteriser, TriangleIndex, band_rows};
use crate::visibility::{Hit, OcclusionRule, Projector};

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
        write_npy(out, "f4", self.size, bytemuck::cast_slice(&self.values))
    }
}

/// `kind` is NumPy's name for the type of the values.
pub(super) fn write_npy(out: &mut dyn Write, kind: &str, [width, height]: Size, values: &[u8]) -> io::Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let header = format!("{{'descr': '{order}{kind}', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // Version 1.0, and a header of 118 bytes, which puts the values at a multiple of 64.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    out.write_all(values)
}

/// A shot's maps as numbers, row by row from the top. All are 0 where there is no surface.
#[derive(Clone, Debug, PartialEq)]
pub struct MapArrays {
    /// See [`Maps::depth`].
    pub depth: Vec<f32>,
    /// The unit vectors that [`Maps::normals`] gives as colours.
    pub normals: Vec<[f32; 3]>,
    /// True on the surface.
    pub mask: Vec<bool>,
    /// See [`Maps::parts`].
    pub parts: Vec<u32>,
}

impl MapArrays {
    /// Fails if they would not fit in memory.
    pub fn of(shot: &Shot) -> Result<Self> {
        Picture::require_memory(shot.size, 7)?;
        let maps = Maps::new(shot);
        let (mut normals, normal_at) = (vec![[0.0; 3]; maps.triangles.len()], maps.normal_at());
        maps.fill(&mut normals, |hit| normal_at(hit()).into());
        let mask = maps.triangles.iter().map(|&triangle| triangle != NONE).collect();
        Ok(Self { depth: maps.depth().values, normals, mask, parts: maps.parts() })
    }
}

/// The maps of one shot, made on the CPU. What is seen through is a surface in them like any other.
pub struct Maps<'a> {
    shot: &'a Shot<'a>,
    projector: Projector,
    /// The triangle that is seen at each pixel.
    triangles: Vec<u32>,
}

impl<'a> Maps<'a> {
    /// Does the work that all the maps share.
    pub fn new(shot: &'a Shot<'a>) -> Self {
        let (projector, width) = (Projector::new(&shot.camera, shot.size), shot.size[0] as usize);
        let rasteriser = Rasteriser::of(shot.surface, shot.surface.triangles(), projector);
        let triangles = by_bands(shot.size, |band: &mut Band, _, rows, triangles| {
            rasteriser.draw(rows, &TriangleIndex, band);
            for (row, triangles) in triangles.chunks_mut(width).enumerate() {
                for ((own, &nearness), &triangle) in triangles.iter_mut().zip(band.nearness(row)).zip(band.values(row))
                {
                    *own = if nearness == NOTHING { NONE } else { triangle };
                }
            }
        });
        Self { shot, projector, triangles }
    }

    /// The distance along the view axis, in the file's units. It is 0 where there is no surface.
    pub fn depth(&self) -> FloatMap {
        let ([width, height], radius) = (self.shot.size, self.shot.surface.placement().radius);
        let mut values = vec![0.0; width as usize * height as usize];
        self.fill(&mut values, |hit| (hit().depth * radius) as f32);
        FloatMap { size: self.shot.size, values }
    }

    /// The smooth unit normal n on the side that is seen, as the colour (n + 1) / 2, with x to the right, y up and z
    /// back towards the eye. It is black where there is no surface.
    pub fn normals(&self) -> Picture {
        let normal_at = self.normal_at();
        self.picture(|hit| normal_at(hit()).push(1.0).map(|part| (127.5 * part + 128.0) as u8).into())
    }

    fn normal_at(&self) -> impl Fn(Hit) -> Vector3<f32> + Sync {
        let (to_eye, normals) =
            (self.shot.camera.pose.rotation.to_rotation_matrix().cast(), self.shot.surface.normals());
        move |hit| to_eye * (hit.interpolate(normals).try_normalize(0.0).unwrap_or_default() * hit.side)
    }

    /// Writes the normals as a PNG of three channels. [`Picture::write_png`] would give a blank view only one.
    pub(super) fn write_normals(&self, out: &mut dyn Write) -> io::Result<()> {
        self.normals().encode(out, true, |encoder| encoder.set_compression(png::Compression::Fastest))
    }

    /// White on the surface, and black elsewhere.
    pub fn mask(&self) -> Picture {
        self.picture(|_| [255; 4])
    }

    /// The [number](crate::Part::number) of the part at each pixel. It is 0 where there is no surface.
    pub fn parts(&self) -> Vec<u32> {
        let number =
            |&triangle: &u32| if triangle == NONE { 0 } else { self.shot.surface.part_of(triangle as usize) + 1 };
        self.triangles.iter().map(number).collect()
    }

    pub(super) fn write_parts(&self, out: &mut dyn Write) -> io::Result<()> {
        write_npy(out, "u4", self.shot.size, bytemuck::cast_slice(&self.parts()))
    }

    /// Every apparent ridge that is seen, with no threshold, as a line whose value is its strength (q1 f)²: the
    /// dimensionless quantity that the family's threshold applies to. It is 0 elsewhere.
    pub fn strength(&self) -> FloatMap {
        let (mut shot, family, size @ [width, height]) = (self.shot.clone(), Family::ApparentRidges, self.shot.size);
        let pen = shot.look.pens.iter().find(|pen| pen.family == family).copied();
        let pixels = pen.unwrap_or(Pen { family, width: family.width() as f32, paint: Paint::BLACK }).pixels(size);
        let rules = vec![Rule { threshold: 0.0, ..family.into() }];
        shot.look.criteria = Criteria { rules, most_gain: 1.0 / GRAZING, ..shot.look.criteria };
        let (ridges, mut steps) = (&shot.lines()[0].segments, Steps::new(height, band_rows(height)));
        for piece in pieces(&shot, &self.projector, picture_scale(size), OcclusionRule::Smooth, ridges, false) {
            steps.add(piece.ends.map(|end| Point { opacity: end.strength, width: pixels, ..end }));
        }
        let values = by_bands(size, |coverage: &mut Coverage, band, rows, values| {
            coverage.draw(steps.in_band(band), width, rows, Edge::Hard);
            values
                .chunks_mut(width as usize)
                .zip(coverage.rows())
                .for_each(|(values, row)| values.copy_from_slice(row));
        });
        FloatMap { size, values }
    }

    fn picture(&self, pixel_at: impl Fn(&dyn Fn() -> Hit) -> Pixel + Sync) -> Picture {
        let mut picture = Picture::filled(self.shot.size, [0, 0, 0, 255]);
        self.fill(picture.pixels_mut(), pixel_at);
        picture
    }

    /// Sets the values on the surface. `value_at` gets a way to find the point that is seen.
    fn fill<T: Send>(&self, values: &mut [T], value_at: impl Fn(&dyn Fn() -> Hit) -> T + Sync) {
        let width = self.shot.size[0] as usize;
        values.chunks_mut(width).zip(self.triangles.chunks(width)).enumerate().run_jobs(|(y, (row, triangles))| {
            for (x, &triangle) in triangles.iter().enumerate().filter(|(_, triangle)| **triangle != NONE) {
                let centre = Vector2::new(x as f64 + 0.5, y as f64 + 0.5);
                row[x] = value_at(&|| Hit::on(self.shot.surface, &self.projector, centre, triangle));
            }
        });
    }
}

/// A value for each pixel. `draw` gets working memory, and a band's number, rows and values.
fn by_bands<T: bytemuck::Zeroable + Send, Memory: Default + Send>(
    [width, height]: Size,
    draw: impl Fn(&mut Memory, usize, Range<u32>, &mut [T]) + Sync,
) -> Vec<T> {
    let (mut values, rows) = (bytemuck::zeroed_vec(width as usize * height as usize), band_rows(height));
    values.chunks_mut(width as usize * rows).enumerate().run_jobs_with(|memory: &mut Memory, (band, values)| {
        draw(memory, band, (band * rows) as u32..height.min(((band + 1) * rows) as u32), values);
    });
    values
}
