//! Each format's layout, placement and refusals.

use std::io::Write;
use std::path::Path;

use drypoint::{Error, FieldError, Model, ReadError, Result, Scene, SurfaceMap, Volume};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use tempfile::TempDir;

use crate::support::*;

/// An egg off the middle of 12 × 14 × 16 voxels, with x running fastest.
fn egg() -> Vec<i16> {
    sampled([16, 14, 12], |index| (100.0 * (index.zyx() - Point::new(4.5, 6.0, 9.0)).norm()) as i16)
}

fn bytes(values: &[i16], big_endian: bool) -> Vec<u8> {
    values.iter().flat_map(|value| if big_endian { value.to_be_bytes() } else { value.to_le_bytes() }).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// A header with four-byte and two-byte fields at some offsets.
fn header(
    size: usize,
    big_endian: bool,
    floats: &[(usize, &[f32])],
    words: &[(usize, &[i32])],
    shorts: &[(usize, &[i16])],
) -> Vec<u8> {
    let mut header = vec![0; size];
    let mut put = |offset: usize, field: &[u8], width: usize| {
        header[offset..][..field.len()].copy_from_slice(field);
        header[offset..][..field.len()]
            .chunks_mut(width)
            .filter(|_| big_endian != cfg!(target_endian = "big"))
            .for_each(<[u8]>::reverse);
    };
    floats.iter().for_each(|&(offset, field)| put(offset, bytemuck::cast_slice(field), 4));
    words.iter().for_each(|&(offset, field)| put(offset, bytemuck::cast_slice(field), 4));
    shorts.iter().for_each(|&(offset, field)| put(offset, bytemuck::cast_slice(field), 2));
    header
}

fn nifti(sides: [i16; 3], big_endian: bool, forms: [i16; 2], floats: &[(usize, &[f32])], values: &[i16]) -> Vec<u8> {
    let shorts: [(usize, &[i16]); 4] = [(40, &[3]), (42, &sides), (70, &[4]), (252, &forms)];
    let mut header = header(352, big_endian, &[floats, &[(108, &[352.0])]].concat(), &[(0, &[348])], &shorts);
    header[344..347].copy_from_slice(b"n+1");
    [header, bytes(values, big_endian)].concat()
}

/// Writes files into a folder, and opens the first.
fn open(files: &[(&str, &[u8])], words: &str) -> Result<Model> {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("in")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join("in").join(name), bytes).unwrap());
    Model::open(folder.path().join("in").join(files[0].0), &settings(words).preparation)
}

fn assert_alike(model: &Model, expected: &Model, name: &str) {
    let corners = |model: &Model| [model.report().min, model.report().max].concat();
    assert!(
        corners(model).iter().zip(corners(expected)).all(|(a, b)| (a - b).abs() < 0.01),
        "{name}: {:?}",
        corners(model)
    );
    assert!((model.report().area / expected.report().area - 1.0).abs() < 1e-3, "{name}");
}

const NRRD: &str = "NRRD0004\r\n# note\r\ntype: short\r\ndimension: 3\r\nsizes: 12 14 16\r\nendian: big\r\nmade:=by: hand\r\n\
    space directions: (0,2,0) (1, 0, 0) (0,0,1.5)\r\nspace origin: (10,20,30)\r\n";

const META: &str = "NDims = 3\nDimSize = 12 14 16\nElementType = MET_SHORT\nElementSpacing = 2 1 1.5\nOffset = 10 20 30\n\
    TransformMatrix = 0 1 0 1 0 0 0 0 1\n";

#[test]
fn every_format_places_a_mirrored_volume_alike() {
    let affine = [[0.0, 1.0, 0.0, 10.0], [0.0, 0.0, 2.0, 20.0], [1.5, 0.0, 0.0, 30.0], [0.0, 0.0, 0.0, 1.0]];
    let expected = model(Volume::new([16, 14, 12], &egg()).unwrap().with_affine(affine).unwrap(), "as-is level=300");
    let (little, big, half) = (bytes(&egg(), false), bytes(&egg(), true), 0.5_f32.sqrt());
    let rows = [0.0, 1.0, 0.0, 10.0, 2.0, 0.0, 0.0, 20.0, 0.0, 0.0, 1.5, 30.0];
    let negated: Vec<_> = egg().iter().map(|value| 50 - value).collect();
    let sform = nifti([12, 14, 16], true, [0, 1], &[(280, &rows), (112, &[-1.0, 50.0])], &negated);
    let turn: [(usize, &[f32]); 2] = [(76, &[-1.0, 2.0, 1.0, 1.5]), (256, &[half, half, 0.0, 10.0, 20.0, 30.0])];
    let qform = nifti([12, 14, 16], false, [1, 0], &turn, &egg());
    let mrc_words: [(usize, &[i32]); 3] = [(0, &[12, 14, 16, 1, 10, 10, 20, 14, 12, 16]), (64, &[2, 1, 3]), (92, &[8])];
    let mrc = header(1032, true, &[(40, &[14.0, 24.0, 24.0, 90.0, 90.0, 90.0])], &mrc_words, &[]);
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&little).unwrap();
    let text: String = egg().iter().map(|value| format!("{value} ")).collect();
    let with = |header: &str, rest: &str, data: &[u8]| [header.as_bytes(), rest.as_bytes(), data].concat();
    let cases: [&[(&str, &[u8])]; 8] = [
        &[("a.nii.gz", &gzip(&sform))],
        &[("b.NII", &qform)],
        &[("c.nrrd", &with(NRRD, "encoding: gzip\r\n\r\n", &gzip(&big)))],
        &[("d.nrrd", &with(NRRD, "encoding: ascii\n\n", text.as_bytes()))],
        &[
            ("e.nhdr", &with(NRRD, "encoding: raw\nbyte skip: -1\ndata file: ./e 1.raw", &[])),
            ("e 1.raw", &with("junk", "", &big)),
        ],
        &[("f.mha", &with(META, "CompressedData = True\nElementDataFile = LOCAL\n", &zlib.finish().unwrap()))],
        &[("g.mhd", &with(META, "BinaryDataByteOrderMSB = True\nElementDataFile = g.raw\n", &[])), ("g.raw", &big)],
        &[("h.mrc", &[mrc, big.clone()].concat())],
    ];
    for files in cases {
        let model = open(files, "as-is level=300").unwrap();
        assert_alike(&model, &expected, files[0].0);
        assert!(enclosed(&model) > 0.0, "{} is inside out", files[0].0);
    }
}

#[test]
fn an_array_is_indexed_alike_in_either_order() {
    let by_columns =
        open(&[("a.npy", &npy(">i2", &[12, 14, 16], true, &bytes(&egg(), true)))], "as-is level=300").unwrap();
    let rows = sampled([12, 14, 16], |index| egg()[index.dot(&Point::new(1.0, 12.0, 168.0)) as usize]);
    let by_rows =
        open(&[("a.npy", &npy("<i2", &[1, 12, 14, 16], false, &bytes(&rows, false)))], "as-is level=300").unwrap();
    assert_alike(&by_columns, &by_rows, "npy");
    assert!((by_rows.report().min[0] + by_rows.report().max[0] - 9.0).abs() < 0.05);
}

#[test]
fn a_lie_a_bomb_and_a_path_that_leaves_are_refused_by_name() {
    let cause = |files: &[(&str, &[u8])], is_cause: &dyn Fn(&Error) -> bool| {
        let error = open(files, "").err().expect("it is refused");
        assert!(error.to_string().contains(files[0].0) && is_cause(error.without_file()), "{error}");
    };
    let is_lie = |error: &Error| matches!(error, Error::Read { cause: ReadError::WrongCount(_), .. });
    let claiming = |sides| nifti(sides, false, [0, 0], &[], &egg());
    for sides in [[12, 14, 17], [12, 13, 16], [1000, 1000, 1000]] {
        cause(&[("lie.nii", &claiming(sides))], &is_lie);
        cause(&[("lie.nii.gz", &gzip(&claiming(sides)))], &is_lie);
    }
    cause(&[("vast.nii", &claiming([30_000; 3]))], &|error| {
        matches!(error, Error::Field(FieldError::PastLimit { .. }))
    });
    // The size that its header gives is enough to refuse it.
    let bomb = [gzip(&claiming([1200, 1200, 1200])), vec![0; 4 << 20]].concat();
    cause(&[("bomb.nii.gz", &bomb)], &|error| matches!(error, Error::Read { cause: ReadError::SampleBomb(_), .. }));
    let leaves = |error: &Error| {
        matches!(error, Error::Read { cause: ReadError::DataFile { source, .. }, .. }
            if matches!(**source, Error::Read { cause: ReadError::DataOutsideFolder, .. }))
    };
    for name in ["../out.raw", "..\\out.raw", "../absent.raw"] {
        let header = format!("{META}ElementDataFile = {name}\n");
        cause(&[("a.mhd", header.as_bytes()), ("../out.raw", &bytes(&egg(), false))], &leaves);
    }
}

#[test]
fn a_damaged_header_gives_a_model_or_an_error() {
    let data = bytes(&egg(), true);
    let nrrd = [NRRD.as_bytes(), b"encoding: raw\n\n", &data].concat();
    let files = [
        ("a.nrrd", nrrd),
        ("a.nii", nifti([12, 14, 16], false, [1, 0], &[], &egg())),
        ("a.npy", npy(">i2", &[16, 14, 12], false, &data)),
    ];
    let (mut random, folder) = (fastrand::Rng::with_seed(5), TempDir::new().unwrap());
    for (name, whole) in files {
        let mut refused = 0;
        for _ in 0..300 {
            let mut damaged = whole.clone();
            (0..3).for_each(|_| damaged[random.usize(..whole.len() - data.len())] = random.u8(..));
            std::fs::write(folder.path().join(name), damaged).unwrap();
            refused += usize::from(drypoint::Shape::read(folder.path().join(name), &Default::default()).is_err());
        }
        assert!(refused > 10, "{name}");
    }
}

fn png(size: [u32; 2], depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

#[test]
fn a_depth_map_is_the_same_in_every_format_and_finds_its_companions() {
    let depths: Vec<i16> = (0..40 * 30).map(|pixel| 1000 + pixel % 40 + 2 * (pixel / 40)).collect();
    let mask: Vec<_> = (0..40 * 30).map(|pixel| pixel % 40 > 5).collect();
    let matrix = [[50.0, 0.0, 18.0], [0.0, 50.0, 16.0], [0.0, 0.0, 1.0]];
    let intrinsics = drypoint::Intrinsics { matrix, projection: drypoint::settings::Projection::Perspective };
    let expected = model(
        SurfaceMap::depth([40, 30], &depths).unwrap().with_mask(&mask).unwrap().with_intrinsics(intrinsics).unwrap(),
        "",
    );
    let mut exr = std::io::Cursor::new(Vec::new());
    let channels = exr::prelude::SpecificChannels::build().with_channel::<f32>("Z");
    let channels = channels.with_pixel_fn(|at: exr::math::Vec2<usize>| (f32::from(depths[at.1 * 40 + at.0]),));
    let image = exr::prelude::Image::from_channels((40, 30), channels);
    exr::prelude::WritableImage::write(&image).to_buffered(&mut exr).unwrap();
    let maps = [
        ("a.depth.png", png([40, 30], png::BitDepth::Sixteen, &bytes(&depths, true))),
        ("a.depth.npy", npy("<i2", &[30, 40], false, &bytes(&depths, false))),
        ("a.depth.exr", exr.into_inner()),
    ];
    let cameras = [
        ("a.intrinsics.txt", "\u{feff}# K\r\n50, 0, 18\r\n0, 50, 16\r\n0, 0, 1\r\n"),
        ("a.intrinsics.json", r#"{"width": 40, "height": 30, "intrinsic_matrix": [50, 0, 0, 0, 50, 0, 18, 16, 1]}"#),
        ("a.camera.json", r#"{"size": [40, 30], "intrinsics": [[50, 0, 18], [0, 50, 16], [0, 0, 1]]}"#),
    ];
    let mask = png([40, 30], png::BitDepth::Eight, &mask.into_iter().map(u8::from).collect::<Vec<_>>());
    for ((name, map), (camera, text)) in maps.iter().zip(cameras) {
        assert_alike(
            &open(&[(name, map), ("a.mask.png", &mask), (camera, text.as_bytes())], "").unwrap(),
            &expected,
            name,
        );
    }
    let small = png([2, 2], png::BitDepth::Eight, &[255; 4]);
    let error = open(&[(maps[0].0, &maps[0].1), ("a.mask.png", &small)], "").err().unwrap();
    assert!(error.to_string().ends_with("a.mask.png: the map is 40 × 30 pixels, but its mask is for 2 × 2"), "{error}");
}

#[test]
fn a_scene_keeps_a_map_s_files_beside_it() {
    let folder = TempDir::new().unwrap();
    let (base, mut scene) = (folder.path().canonicalize().unwrap(), Scene::new("map.png"));
    scene.settings.preparation.mask = Some(base.join("mask.png"));
    scene.save(base.join("scene.toml")).unwrap();
    assert!(std::fs::read_to_string(base.join("scene.toml")).unwrap().contains("mask = \"mask.png\""));
    let read = Scene::read(base.join("scene.toml")).unwrap();
    assert_eq!(read.settings.preparation.mask.as_deref(), Some(Path::new(&base.join("mask.png"))));
}
