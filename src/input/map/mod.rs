//! Depth, normal and height maps, with the files that go with them.

mod intrinsics;
mod raster;

use std::path::{Path, PathBuf};

use super::file;
use super::refusal::unsupported;
use crate::settings::{Preparation, Reading};
use crate::{Error, FieldError, Result, SurfaceMap};
use raster::Raster;

/// In lower case.
pub(super) const EXTENSIONS: &[&str] = &["png", "exr", "npy"];

/// The last words of a name that say what a map holds, as in `vase.depth.png` or `vase_normals.exr`.
const WORDS: [(&str, Reading); 10] = [
    ("depth", Reading::Depth),
    ("disparity", Reading::Disparity),
    ("normal", Reading::Normals),
    ("normals", Reading::Normals),
    ("normal_map", Reading::Normals),
    ("height", Reading::Height),
    ("heightmap", Reading::Height),
    ("height_map", Reading::Height),
    ("elevation", Reading::Height),
    ("dem", Reading::Height),
];

/// What a file's name says that it holds, and the part of the name before that word.
pub(super) fn named(path: &Path) -> Option<(Reading, &str)> {
    let stem = path.file_stem()?.to_str()?;
    WORDS.iter().find_map(|&(word, reading)| {
        let (before, last) = stem.split_at_checked(stem.len().checked_sub(word.len())?)?;
        (last.eq_ignore_ascii_case(word) && !before.ends_with(char::is_alphanumeric)).then_some((reading, before))
    })
}

/// The mask and the intrinsics that lie beside a map under its name.
pub(super) fn companions(path: &Path) -> [Option<PathBuf>; 2] {
    let beside = |endings: &[&str]| {
        let before = named(path)?.1;
        endings.iter().map(|ending| path.with_file_name(format!("{before}{ending}"))).find(|path| path.is_file())
    };
    [beside(&["mask.png"]), beside(&["camera.json", "intrinsics.json", "intrinsics.txt"])]
}

/// An error names the file that it is about.
pub(super) fn read(path: &Path, preparation: &Preparation) -> Result<SurfaceMap> {
    fn blamed<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
        read().map_err(|cause| Error::file(path, cause))
    }
    let reading = preparation.read_as.or(named(path).map(|(reading, _)| reading));
    let (mut map, size) = blamed(path, || {
        let raster = Raster::read(path, reading)?;
        if reading.is_none() && raster.channels == 1 && raster.samples.is_black_and_white() {
            return Err(unsupported(
                "it is a mask, all black and white; name the depth or normal map that it goes with",
            ));
        }
        let reading = reading.unwrap_or(if raster.channels == 3 { Reading::Normals } else { Reading::Depth });
        require_channels(&raster, reading)?;
        let map = SurfaceMap::of_samples(raster.size, raster.samples, reading)?;
        Ok((raster.opaque.iter().try_fold(map, |map, opaque| map.with_mask(opaque))?, raster.size))
    })?;
    let matching = |path: &Path, reading, what| match Raster::read(path, reading)? {
        raster if raster.size == size => Ok(raster),
        raster => Err(Error::Field(FieldError::SizesDiffer { map: size, what, other: raster.size })),
    };
    if let Some(path) = &preparation.normals {
        map = blamed(path, || {
            let raster = matching(path, Some(Reading::Normals), "normal map")?;
            require_channels(&raster, Reading::Normals)?;
            map.with_normal_samples(raster.samples)
        })?;
    }
    let [mask, intrinsics] = companions(path);
    if let Some(path) = preparation.mask.as_ref().or(mask.as_ref()) {
        map = blamed(path, || map.with_mask(&mask_of(matching(path, None, "mask")?)))?;
    }
    if let Some(path) = preparation.intrinsics.as_ref().or(intrinsics.as_ref()) {
        map = blamed(path, || map.with_intrinsics(intrinsics::parse(&file::load(path)?, size)?))?;
    }
    Ok(map)
}

fn require_channels(raster: &Raster, reading: Reading) -> Result<()> {
    match (raster.channels, reading) {
        (1, Reading::Normals) => Err(unsupported("it is gray, and a normal map has three channels; read it as depth")),
        (1, _) | (_, Reading::Normals) => Ok(()),
        _ => Err(unsupported(
            "it is in colour, and a depth or a height is one number; save the numbers, not a plot of them",
        )),
    }
}

/// True where it is opaque, and over half as bright as its brightest pixel.
fn mask_of(raster: Raster) -> Vec<bool> {
    let brightness: Vec<f32> =
        raster.samples.to_vec().chunks(raster.channels).map(|pixel| pixel.iter().sum()).collect();
    let half = brightness.iter().copied().fold(0.0, f32::max) / 2.0;
    match raster.opaque.filter(|opaque| opaque.contains(&false)) {
        Some(opaque) => opaque,
        None => brightness.into_iter().map(|own| own > half).collect(),
    }
}
