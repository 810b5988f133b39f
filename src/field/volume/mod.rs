//! Volumes: samples on a lattice, whose levels or labels are surfaces.

mod level;
mod resample;
mod spline;
mod survey;

use std::sync::Arc;

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::samples::{Sample, Samples, require_size};
use super::{FieldReport, Surfaces};
use crate::mesh::Conventions;
use crate::parallel::Jobs;
use crate::settings::{Framing, Preparation};
use crate::{Error, FieldError, Result, limits};
use level::{Region, Scale};
use survey::{Extent, Survey};

/// The blur of measured values, in voxels. Less lets the lattice show in the curvature of a sharp edge.
const BLUR: f64 = 1.0;

/// The blur of a thick label, which says only on which side of the surface each voxel lies. Less leaves terraces.
const LABEL_BLUR: f64 = 2.5;

/// A thinner label is blurred by its mean chord over this, so that its shape survives.
const CHORD: f64 = 6.0;

/// A voxel counts as at least this share of the thickest slice. Less leaves terraces, and more opens holes in thin bone.
const ACROSS_SLICES: f64 = 0.5;

/// The blur is at least the subject's size over this: some two pixels of an 800-pixel picture.
const FINEST_DETAIL: f64 = 384.0;

/// The subject is at least this many cells across, however few voxels it has.
const FEWEST_CELLS: f64 = 128.0;

/// The side of a cell, in widths of the blur.
const CELL: f64 = 1.25;

/// Values on a lattice in space. A clone shares them.
///
/// ```
/// use drypoint::{Model, Settings, Volume};
///
/// let from_middle = |index: usize| [index / 400, index / 20 % 20, index % 20].map(|k| k as f32 - 9.5);
/// let distances: Vec<f32> = (0..8000).map(from_middle).map(|[x, y, z]| x.hypot(y).hypot(z)).collect();
/// let volume = Volume::new([20, 20, 20], &distances)?.with_spacing([1.0, 1.0, 2.0])?;
/// let model = Model::new(volume, &Settings::default().with("level", "8")?.preparation)?;
/// assert!((model.report().max[2] - 35.0).abs() < 0.5);
/// # Ok::<(), drypoint::Error>(())
/// ```
#[derive(Clone)]
pub struct Volume {
    samples: Arc<Samples>,
    /// From the axis that runs fastest in memory to the slowest.
    size: [usize; 3],
    /// A step along each of those axes, in columns.
    axes: Matrix3<f64>,
    origin: Vector3<f64>,
    /// The caller counts the axes from the slowest.
    is_row_major: bool,
    pub(crate) conventions: Conventions,
    /// Its subject faces +y with z up, which is away from the usual camera.
    pub(crate) faces_back: bool,
}

impl Volume {
    /// Copies an array that is indexed by x, y and z, with z running fastest, as in C and NumPy. Voxels are unit cubes.
    pub fn new<T: Sample>(shape: [usize; 3], values: &[T]) -> Result<Self> {
        Self::of_samples(shape, Samples::of(values), true)
    }

    pub(crate) fn of_samples(shape: [usize; 3], samples: Samples, is_row_major: bool) -> Result<Self> {
        require_size(&shape, limits::VOXELS)?;
        samples.require_shape(&shape)?;
        let size = if is_row_major { [shape[2], shape[1], shape[0]] } else { shape };
        let (axes, origin, conventions) = (Matrix3::identity(), Vector3::zeros(), Conventions::default());
        Self { samples: samples.into(), size, axes, origin, is_row_major, conventions, faces_back: false }
            .with_spacing([1.0; 3])
    }

    /// The same values, this far apart along each axis, with the first at the origin.
    pub fn with_spacing(self, spacing: [f64; 3]) -> Result<Self> {
        self.with_affine(Matrix4::new_nonuniform_scaling(&spacing.into()).into())
    }

    /// The same values, placed by a matrix, row by row, that takes (i, j, k, 1) to space. It may shear and mirror.
    pub fn with_affine(self, affine: [[f64; 4]; 4]) -> Result<Self> {
        let matrix = Matrix4::from(affine).transpose();
        let mut volume = Self { axes: matrix.fixed_view::<3, 3>(0, 0).into(), origin: matrix.column(3).xyz(), ..self };
        if volume.is_row_major {
            volume.axes.swap_columns(0, 2);
        }
        let spacing = volume.spacing();
        let is_sound = spacing.iter().all(|side| (1e-12..=1e12).contains(side))
            && spacing.max() <= 1e3 * spacing.min()
            && volume.axes.determinant().abs() > 0.05 * spacing.product()
            && volume.origin.norm() < 1e12 * spacing.min();
        if is_sound { Ok(volume) } else { Err(Error::Field(FieldError::BadSpacing)) }
    }

    fn spacing(&self) -> Vector3<f64> {
        Vector3::from_fn(|k, _| self.axes.column(k).norm())
    }

    /// Fills `row` from a voxel on.
    fn read(&self, [x, y, z]: [usize; 3], row: &mut [f32]) {
        self.samples.read((z * self.size[1] + y) * self.size[0] + x, row);
    }

    pub(crate) fn surfaces(&self, preparation: &Preparation) -> Result<Surfaces> {
        let survey = Survey::of(self)?;
        let labelled = preparation.labels.unwrap_or_else(|| survey.looks_labelled());
        let labels = if labelled { self.labels(survey.background())? } else { Default::default() };
        let mut levels = match &preparation.level {
            Some(levels) if !levels.is_empty() => levels.clone(),
            _ if labelled => labels.keys().map(|&label| label as f64).collect(),
            _ => vec![survey.level()],
        };
        // From the outside in.
        let depth = |level: f64| if labelled { level } else { (level - f64::from(survey.surroundings())).abs() };
        levels.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)).then(a.total_cmp(&b)));
        levels.dedup();
        let missing = |level| Error::Field(FieldError::NoSurface { level, range: survey.range });
        let region = |&level: &f64| {
            let (value, range, surroundings) = (level as f32, survey.range, survey.surroundings());
            if let Some(&extent) = labels.get(&(level as i64)).filter(|_| level.fract() == 0.0) {
                return Ok((format!("label-{level}"), (Region::Labels([value; 2]), extent)));
            }
            let region = match labelled {
                true if survey.background() <= value => Region::Labels([value.next_up(), f32::MAX]),
                true => Region::Labels([f32::MIN, value]),
                // At the level of the surroundings, what is higher is inside, if anything is.
                false if value == surroundings && value < range[1] => {
                    Region::Beyond { level: value.next_up(), surroundings, range }
                }
                false => Region::Beyond { level: value, surroundings, range },
            };
            let extent = self.extent_of(|value| region.field(value) < 0.0).ok_or(missing(level))?;
            Ok((format!("level-{level}"), (region, extent)))
        };
        let regions = levels.iter().map(region).collect::<Result<Vec<_>>>()?;
        let whole = regions.iter().map(|(_, (_, extent))| *extent).reduce(Extent::with).expect("there is a level");
        let scale = |&(region, extent): &(Region, Extent)| {
            let voxels = match region {
                Region::Beyond { .. } => BLUR,
                Region::Labels(_) => {
                    (self.mean_chord(extent, |value| region.field(value) < 0.0) / CHORD).clamp(BLUR, LABEL_BLUR)
                }
            };
            self.scale(whole, voxels, preparation)
        };
        let scales = regions.iter().map_jobs(|(_, region)| scale(region));
        let blur = scales.iter().map(|scale| scale.blur).fold(0.0, f64::max) / self.spacing().min();
        let surface = |(((name, region), scale), &level)| {
            self.surface(name, region, scale, !preparation.as_is)?.ok_or(missing(level))
        };
        // Labels are many and small. A level may take most of the memory.
        let patches = match labelled {
            true => regions.into_iter().zip(scales).zip(&levels).map_jobs(surface).into_iter().collect(),
            false => regions.into_iter().zip(scales).zip(&levels).map(surface).collect::<Result<_>>(),
        }?;
        let mut size = self.size;
        if self.is_row_major {
            size.reverse();
        }
        Ok(Surfaces {
            patches,
            are_nested: !labelled,
            denoise: None,
            report: FieldReport::Volume { size, range: survey.range, level: levels, labels: labelled, blur },
            framing: Framing { rotate: [0.0, 0.0, if self.faces_back { 180.0 } else { 0.0 }], ..Framing::default() },
        })
    }

    /// The blur is alike in every direction. It is `voxels` wide, unless thick slices or a large subject call for more.
    fn scale(&self, subject: Extent, voxels: f64, preparation: &Preparation) -> Scale {
        let spacing = self.spacing();
        let size = Vector3::from_fn(|k, _| (subject.0[k][1] - subject.0[k][0] + 2) as f64 * spacing[k]).max();
        let fineness = f64::from(1 << preparation.subdivide.unwrap_or(0));
        let blur = match preparation.blur {
            Some(voxels) => voxels.max(spline::VARIANCE.sqrt()) * spacing.min(),
            None => (voxels * spacing.min().max(ACROSS_SLICES * spacing.max())).max(size / FINEST_DETAIL / fineness),
        };
        // The cells must resolve the blur of a subject that is no larger than that.
        let step = (CELL * blur).min(size.max(4.0 * blur) / FEWEST_CELLS) / fineness;
        Scale { blur, step }
    }
}
