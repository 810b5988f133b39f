//! The views from which each mesh is drawn.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files::files_under;
use crate::drawing::plate::SIDES;
use crate::settings::Framing;
use crate::settings::xf::{self, Xf};
use crate::{Error, Result};

/// The most views in one set.
const MOST_VIEWS: u32 = 100_000;

/// The name of the one view that the settings give.
pub(super) const SINGLE: &str = "view";

/// A set of views.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Views {
    /// The one view that the settings give.
    Single,
    /// So many, evenly around the axis that points up, starting from the settings' azimuth and at their elevation.
    Ring(u32),
    /// From the front, right, back, left, top and bottom.
    Sides,
    /// From the twelve corners of an icosahedron.
    Icosahedron,
    /// So many, from directions that are uniform over the sphere. They follow from the seed and the mesh's name.
    Random(u32),
    /// Cameras, each with its name.
    Cameras(Vec<(String, Xf)>),
}

/// One view of one mesh.
pub(super) struct View {
    pub name: String,
    pub framing: Framing,
    /// The value of each setting that varies from view to view, as on the command line.
    pub varied: BTreeMap<String, String>,
}

impl View {
    fn new(name: String, framing: Framing) -> Self {
        Self { name, framing, varied: BTreeMap::new() }
    }
}

/// Random numbers that follow from a seed and a text.
pub(super) fn random(seed: u64, text: &str) -> fastrand::Rng {
    let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(text).finalize();
    fastrand::Rng::with_seed(u64::from_le_bytes(std::array::from_fn(|byte| digest[byte])))
}

impl FromStr for Views {
    type Err = Error;

    /// Reads `ring:N`, `sides`, `icosahedron`, `random:N`, or the path of an `.xf` file or of a folder of them.
    fn from_str(text: &str) -> Result<Self> {
        let count = |digits: &str| {
            let count = digits.parse().ok().filter(|count| (1..=MOST_VIEWS).contains(count));
            count.ok_or_else(|| Error::Setting(format!("{text}: give a count from 1 to {MOST_VIEWS}")))
        };
        match text.split_once(':').unwrap_or((text, "")) {
            ("ring", digits) => count(digits).map(Self::Ring),
            ("random", digits) => count(digits).map(Self::Random),
            ("sides", "") => Ok(Self::Sides),
            ("icosahedron", "") => Ok(Self::Icosahedron),
            _ => Self::cameras(Path::new(text)),
        }
    }
}

impl Views {
    fn cameras(path: &Path) -> Result<Self> {
        let files = match path.is_dir() {
            true => {
                let is_camera = |file: &Path| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xf"));
                files_under(path, is_camera)
                    .map(|file| file.map_err(|error| Error::file(path, error)))
                    .collect::<Result<_>>()?
            }
            false if path.extension().is_some() => vec![path.to_owned()],
            false => {
                let choices = "ring:N, sides, icosahedron, random:N, an .xf file or a folder of them";
                return Err(Error::Setting(format!("{}: give {choices}", path.display())));
            }
        };
        if files.is_empty() {
            return Err(Error::file(path, "it holds no file that ends in .xf"));
        }
        let name = |file: &Path| format!("camera-{}", file.file_stem().unwrap_or_default().display());
        files.iter().map(|file| Ok((name(file), xf::read(file)?))).collect::<Result<_>>().map(Self::Cameras)
    }

    /// A set's first ring is named `ring`, and any other has its count in its name, as `ring8` has.
    pub(super) fn of_mesh(&self, mesh: &str, seed: u64, framing: &Framing, first_ring: Option<u32>) -> Vec<View> {
        let towards = |name: String, (azimuth, elevation): (f64, f64)| {
            View::new(name, Framing { azimuth, elevation, camera: None, eye: None, ..framing.clone() })
        };
        let series = |kind: &str, count: u32, angles: &mut dyn FnMut(u32) -> (f64, f64)| {
            let name = |index: u32| format!("{kind}-{}", numbered(index as usize, count as usize));
            (0..count).map(|index| towards(name(index), angles(index))).collect()
        };
        match self {
            Self::Single => vec![View::new(SINGLE.into(), framing.clone())],
            &Self::Ring(count) => {
                let kind = if first_ring == Some(count) { "ring".into() } else { format!("ring{count}") };
                let turn = |index: u32| 360.0 * f64::from(index) / f64::from(count);
                series(&kind, count, &mut |index| {
                    ((framing.azimuth + turn(index)).rem_euclid(360.0), framing.elevation)
                })
            }
            Self::Sides => SIDES.map(|(name, azimuth, elevation)| towards(name.into(), (azimuth, elevation))).into(),
            // Between the poles, ten corners lie by turns above and below the horizon, at a slope of one half.
            Self::Icosahedron => series("icosahedron", 12, &mut |index| match index {
                0..10 => (36.0 * f64::from(index), libm::atan([0.5f64, -0.5][index as usize % 2]).to_degrees()),
                10 => (0.0, 90.0),
                _ => (0.0, -90.0),
            }),
            &Self::Random(count) => {
                let mut random = random(seed, mesh);
                series("random", count, &mut |_| {
                    (360.0 * random.f64(), libm::asin(2.0 * random.f64() - 1.0).to_degrees())
                })
            }
            Self::Cameras(cameras) => (cameras.iter())
                .map(|(name, xf)| View::new(name.clone(), Framing { camera: Some(*xf), eye: None, ..framing.clone() }))
                .collect(),
        }
    }
}

/// The name of the numbered series that a view belongs to, or else its own.
pub(super) fn series(view: &str) -> &str {
    view.split_once('-').filter(|&(kind, _)| kind != "camera").map_or(view, |(kind, _)| kind)
}

/// A view's name without the zeros before its number, which grow with the count of its series.
pub(super) fn identity(view: &str) -> String {
    let kind = series(view);
    format!("{kind}/{}", view[kind.len()..].trim_start_matches(['-', '0']))
}

/// The number of a view or a frame, with the zeros that keep `count` of them in order.
#[doc(hidden)]
pub fn numbered(index: usize, count: usize) -> String {
    format!("{index:0digits$}", digits = count.saturating_sub(1).to_string().len().max(3))
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;
    use crate::camera::orbit;

    fn directions(views: Views, mesh: &str, seed: u64) -> Vec<Vector3<f64>> {
        let direction = |view: View| orbit(view.framing.azimuth, view.framing.elevation).inverse() * Vector3::z();
        views.of_mesh(mesh, seed, &Framing::default(), None).into_iter().map(direction).collect()
    }

    #[test]
    fn each_corner_of_the_icosahedron_has_five_neighbours() {
        let corners = directions(Views::Icosahedron, "", 0);
        for corner in &corners {
            assert_eq!(corners.iter().filter(|other| (other.dot(corner) - 0.2f64.sqrt()).abs() < 1e-9).count(), 5);
        }
    }

    #[test]
    fn random_views_are_uniform_and_follow_from_the_seed_and_the_name() {
        let random = |mesh, seed| directions(Views::Random(4000), mesh, seed);
        assert_eq!(random("a", 1), random("a", 1));
        assert!(random("a", 1) != random("a", 2) && random("a", 1) != random("b", 1));
        let spread = random("a", 1).iter().map(|direction| direction.component_mul(direction)).sum::<Vector3<f64>>();
        assert!((spread / 4000.0).add_scalar(-1.0 / 3.0).amax() < 0.02);
    }
}
