//! Damaged files, and files that are no mesh: each is read whole, or refused with its cause.

use std::io::Write;

use drypoint::input::MeshFormat;
use drypoint::mesh::{Mesh, shapes};
use drypoint::{Error, ReadError};
use flate2::Compression;
use flate2::write::GzEncoder;
use nalgebra::Vector3;

use crate::samples::{Gltf, OBJ, OFF, PLY, STL, binary_ply, binary_stl, every_format, floats, integers};
use crate::{assert_near, assert_refused, corners, points, read};

/// A mesh to write in every format.
struct Shape {
    points: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A ball of 642 vertices, so that indices take two bytes, that is clear of the axes' planes.
    fn ball() -> Self {
        let ball = shapes::sphere(3);
        let points = points(&ball).iter().map(|point| point.map(|x| x as f32 + 1.5)).collect();
        Self { points, triangles: ball.triangles().to_vec() }
    }

    fn ply_header(&self, encoding: &str, order: [usize; 2], face_extras: &str) -> String {
        let elements = [
            format!("element vertex {}\nproperty float x\nproperty float y\nproperty float z\n", self.points.len()),
            format!("element face {}\nproperty list uchar int vertex_indices\n{face_extras}", self.triangles.len()),
        ];
        format!("ply\nformat {encoding} 1.0\n{}{}end_header\n", elements[order[0]], elements[order[1]])
    }

    fn binary_ply(&self, big_endian: bool, order: [usize; 2], colour: &[u8]) -> Vec<u8> {
        let word = |word: u32| if big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
        let face = |triangle: &[u32; 3]| [&[3], triangle.map(word).as_flattened(), colour].concat();
        let parts: [Vec<u8>; 2] = [
            self.points.as_flattened().iter().flat_map(|x| word(x.to_bits())).collect(),
            self.triangles.iter().flat_map(face).collect(),
        ];
        let encoding = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
        let header = self.ply_header(encoding, order, &"property uchar tint\n".repeat(colour.len()));
        [header.as_bytes(), &parts[order[0]], &parts[order[1]]].concat()
    }

    /// With each triangle a strip of its own.
    fn strips(&self) -> Vec<u8> {
        let strips: Vec<_> = self.triangles.iter().flat_map(|&[a, b, c]| [a, b, c, u32::MAX]).collect();
        let faces = format!("face {}\nproperty list uchar", self.triangles.len());
        let header =
            self.ply_header("binary_little_endian", [0, 1], "").replace(&faces, "tristrips 1\nproperty list int");
        [header.into_bytes(), floats(self.points.as_flattened()), integers(&[strips.len() as u32]), integers(&strips)]
            .concat()
    }

    fn binary_stl(&self, normal_scale: f32) -> Vec<u8> {
        let mut bytes = [vec![b' '; 80], integers(&[self.triangles.len() as u32])].concat();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|v| Vector3::from(self.points[v as usize]));
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default() * normal_scale;
            bytes.extend([normal, a, b, c].iter().flat_map(|vector| floats(vector.as_slice())).chain([0; 2]));
        }
        bytes
    }

    fn glb(&self, positions_last: bool) -> Vec<u8> {
        let mut gltf = Gltf::rectangle();
        for positions in [!positions_last, positions_last] {
            if positions {
                let accessor = gltf.accessor(&floats(self.points.as_flattened()), 5126, "VEC3", self.points.len());
                gltf.primitive()["attributes"]["POSITION"] = accessor.into();
            } else {
                let indices = self.triangles.as_flattened();
                gltf.primitive()["indices"] = gltf.accessor(&integers(indices), 5125, "SCALAR", indices.len()).into();
            }
        }
        gltf.glb()
    }

    fn binary_files(&self) -> Vec<(MeshFormat, Vec<u8>)> {
        vec![
            (MeshFormat::Ply, self.binary_ply(false, [0, 1], &[])),
            (MeshFormat::Ply, self.binary_ply(true, [0, 1], &[])),
            (MeshFormat::Ply, self.binary_ply(false, [0, 1], &[9, 9, 9])),
            (MeshFormat::Ply, self.binary_ply(false, [1, 0], &[])),
            (MeshFormat::Ply, self.strips()),
            (MeshFormat::Stl, self.binary_stl(1.0)),
            (MeshFormat::Stl, self.binary_stl(0.0)),
            (MeshFormat::Gltf, self.glb(false)),
            (MeshFormat::Gltf, self.glb(true)),
        ]
    }
}

fn assert_whole_or_refused(format: MeshFormat, bytes: &[u8], tails: impl Iterator<Item = usize>) {
    let whole = corners(&Mesh::from_bytes(bytes, format).unwrap());
    for zeros in tails {
        let damaged = [&bytes[..bytes.len() - zeros], &vec![0; zeros]].concat();
        match Mesh::from_bytes(damaged, format) {
            Ok(mesh) => assert!(corners(&mesh) == whole, "{format:?} passes with {zeros} of {} zeroed", bytes.len()),
            Err(Error::Read { cause: ReadError::Zeroed, .. }) => {}
            Err(error) => assert!(zeros < 32 || zeros + 32 > bytes.len(), "{format:?} with {zeros} zeroed: {error}"),
        }
    }
}

#[test]
fn a_binary_file_with_a_zeroed_tail_of_any_length_is_refused() {
    for (format, bytes) in Shape::ball().binary_files() {
        assert_whole_or_refused(format, &bytes, (1..160).chain((160..bytes.len() - 100).step_by(397)));
    }
    // On a coarse ball around the origin, zeroed vertices draw no spike. Its first twelve are not neighbours.
    let coarse = shapes::sphere(1);
    let points = points(&coarse).iter().rev().map(|point| point.map(|x| x as f32)).collect();
    let triangles = coarse.triangles().iter().map(|triangle| triangle.map(|v| 41 - v)).collect();
    assert_whole_or_refused(MeshFormat::Gltf, &Shape { points, triangles }.glb(true), 36..150);
    let packed = Gltf::meshopt().glb();
    assert_whole_or_refused(MeshFormat::Gltf, &packed, 1..=packed.len());
}

#[test]
fn a_text_file_with_a_zeroed_tail_of_any_length_is_refused() {
    let obj = format!("{OBJ}f 1 2 3\n");
    let embedded = Gltf::rectangle().embedded();
    for (name, text) in [("obj", &*obj), ("off", OFF), ("ply", PLY), ("stl", STL), ("gltf", &embedded)] {
        let format = MeshFormat::of_extension(name).unwrap();
        assert_whole_or_refused(format, text.as_bytes(), 1..=text.len());
        assert_near(
            Mesh::from_bytes(format!("{text}\0").into_bytes(), format).unwrap().area(),
            2.0 + f64::from(name == "obj"),
        );
    }
    for (name, text) in [("a.off", OFF), ("a.ply", PLY), ("a.stl", STL)] {
        assert_near(read(name, text.to_owned() + &"\0".repeat(2000)).unwrap().area(), 2.0);
    }
}

#[test]
fn a_zeroed_stretch_in_the_middle_is_refused() {
    assert_refused("a.obj", format!("{OBJ}{}\nf 1 2 3\n", "\0".repeat(1024)), &["zeros"]);
    let mut stl = Shape::ball().binary_stl(1.0);
    stl[10_000..20_000].fill(0);
    assert_refused("a.stl", stl, &["zeros"]);
}

#[test]
fn sound_data_may_end_in_zeros() {
    let ball = Shape::ball();
    // Any corner may come last, be vertex 0 or the last vertex, and lie at the origin.
    for (corner, number) in (0..ball.triangles.len() * 3).step_by(331).zip([0, 641].into_iter().cycle()) {
        let (vertex, mut points, mut triangles) =
            (ball.triangles[corner / 3][corner % 3], ball.points.clone(), ball.triangles.clone());
        let origin = points[vertex as usize];
        points.iter_mut().for_each(|point| *point = (Vector3::from(*point) - Vector3::from(origin)).into());
        points.swap(vertex as usize, number as usize);
        let mut last = triangles.remove(corner / 3);
        last.rotate_left((corner + 1) % 3);
        triangles.push(last);
        let swapped = |v| [(vertex, number), (number, vertex)].iter().find(|pair| pair.0 == v).map_or(v, |pair| pair.1);
        triangles.as_flattened_mut().iter_mut().for_each(|v| *v = swapped(*v));
        for (format, bytes) in (Shape { points, triangles }).binary_files() {
            assert_eq!(Mesh::from_bytes(bytes, format).unwrap().triangles().len(), 1280);
        }
    }
    let square = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    // One triangle, an ear at the origin, and a pole whose triangles collapse.
    for triangles in [vec![[1, 2, 0]], vec![[1, 2, 3], [3, 1, 0]], vec![[1, 2, 0], [1, 0, 0], [2, 3, 0], [2, 0, 0]]] {
        let shape = Shape { points: square.clone(), triangles };
        for (format, bytes) in shape.binary_files() {
            assert_near(Mesh::from_bytes(bytes, format).unwrap().area(), shape.triangles.len().min(2) as f64 / 2.0);
        }
    }
}

#[test]
fn counts_that_are_too_low_or_too_high_are_refused() {
    let off = OFF.replace("4 0 1 2 3", "3 0 1 2\n3 0 2 3");
    for (vertices, faces) in (2..8).flat_map(|v| (0..5).map(move |f| (v, f))).filter(|&counts| counts != (4, 2)) {
        let recount = |text: String| {
            text.replace("vertex 4", &format!("vertex {vertices}")).replace("face 2", &format!("face {faces}"))
        };
        let files = [
            ("a.off", off.replace("4 1 0", &format!("{vertices} {faces} 0")).into_bytes()),
            ("a.ply", recount(PLY.into()).into_bytes()),
            ("binary.ply", binary_ply(false, &[&[0, 1, 2], &[0, 2, 3]], recount)),
        ];
        for (name, bytes) in files {
            assert!(read(name, &bytes).is_err(), "{name} passes with {vertices} vertices and {faces} faces");
            if vertices == 4 && faces < 2 {
                assert_refused(name, bytes, &["count", &format!("{faces} faces")]);
            }
        }
    }
}

#[test]
fn facets_beyond_an_stl_count_are_read() {
    assert_near(read("a.stl", [binary_stl(1), b"\r\n".to_vec()].concat()).unwrap().area(), 2.0);
    assert_refused("a.stl", [binary_stl(1), floats(&[0.0, 0.0, 1.0, 2.0])].concat(), &["cut off"]);
    let mut bytes = Shape::ball().binary_stl(0.3);
    bytes[80..84].copy_from_slice(&integers(&[256]));
    assert_eq!(read("a.stl", bytes).unwrap().triangles().len(), 1280);
}

#[test]
fn a_note_may_follow_the_data() {
    let note = b"\n# written by a scanner\n";
    for (name, bytes) in every_format().into_iter().filter(|file| file.0 != "a.gltf") {
        assert_near(read(name, [&bytes, &note[..]].concat()).unwrap().area(), 2.0);
    }
    assert_near(read("edges.off", format!("{OFF}0 1\n2 1 2\n")).unwrap().area(), 2.0);
}

#[test]
fn a_text_stl_that_stops_between_facets_is_refused_unless_it_is_closed() {
    assert_refused("a.stl", &STL[..STL.rfind("facet normal").unwrap()], &["cut off", "endsolid"]);
    let facet = |corners: &[Vector3<f64>; 3]| {
        let vertices = corners.map(|point| format!("vertex {} {} {}\n", point.x, point.y, point.z));
        format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", vertices.concat())
    };
    let facets: String = corners(&shapes::cube()).iter().map(facet).collect();
    assert_near(read("a.stl", format!("solid cube\n{facets}")).unwrap().area(), 24.0);
}

#[test]
fn what_arrives_under_a_meshs_name_is_named() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 4187584\n";
    let page = format!("\n<!DOCTYPE html>\n<html><body><pre>\n{OBJ}</pre></body></html>");
    let cases: [(&[u8], &str); 8] = [
        (pointer.as_bytes(), "git lfs pull"),
        (page.as_bytes(), "web page"),
        (b"<?xml version=\"1.0\"?><Error>AccessDenied</Error>", "XML"),
        (b"{\"error\": \"not found\"}", "server's error"),
        (b"PK\x03\x04\x14\0\0\0", "zip"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"Kaydara FBX Binary  \0", "Blender"),
        (b"ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));", "IfcConvert"),
    ];
    for (bytes, words) in cases {
        ["a.obj", "a.ply", "a.stl", "a.off", "a.glb"].iter().for_each(|name| assert_refused(name, bytes, &[words]));
    }
    assert_refused("a.obj", PLY, &["a PLY file"]);
    assert_refused("a.obj", OBJ.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &["UTF-16"]);
    let gltf = Gltf::rectangle().with_uri("a.bin").into_bytes();
    let error = Mesh::from_bytes_with(gltf, MeshFormat::Gltf, |_| Ok(pointer.into())).unwrap_err();
    assert!(error.to_string().contains("\"a.bin\": it is a Git LFS pointer"), "{error}");
    // The header of a binary STL is free text.
    assert_near(read("a.stl", [b"<html>", &binary_stl(2)[6..]].concat()).unwrap().area(), 2.0);
}

#[test]
fn a_format_that_is_not_read_names_a_free_converter() {
    for (name, converter) in
        [("a.STEP", "FreeCAD"), ("a.igs", "FreeCAD"), ("a.ifc.gz", "IfcConvert"), ("a.fbx", "Blender")]
    {
        assert_refused(name, "data", &[converter, "free"]);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_is_read_whatever_the_name_says() {
    for (name, bytes) in every_format() {
        let (packed, packed_name, halves) = (gzip(&bytes), format!("{name}.GZ"), bytes.split_at(20));
        let members = [gzip(halves.0), gzip(halves.1), vec![0; 100]].concat();
        for (name, bytes) in [(&*packed_name, &packed), (name, &packed), (&packed_name, &bytes), (name, &members)] {
            assert_near(read(name, bytes).unwrap().area(), 2.0);
        }
        assert_refused(&packed_name, &packed[..packed.len() - 9], &["cut off"]);
        assert_refused(&packed_name, [&packed[..packed.len() - 8], &[0; 8]].concat(), &["damaged"]);
    }
}

#[test]
fn a_gzip_bomb_is_refused_early() {
    // It would unpack to 10 GB.
    let bomb = gzip(&vec![b'\n'; 1 << 20]).repeat(10_000);
    assert!(matches!(Mesh::from_bytes(bomb, MeshFormat::Obj), Err(Error::Read { cause: ReadError::GzipBomb, .. })));
}
