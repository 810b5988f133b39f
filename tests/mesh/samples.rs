//! One rectangle, 2 by 1 and facing +z, in every format.

use base64::Engine;
use serde_json::{Value, json};

pub const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub const OBJ: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n";
pub const OFF: &str = "OFF\n4 1 0\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n4 0 1 2 3\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n2 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n";
pub const STL: &str = "solid plate\n\
    facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 1 0\nendloop\nendfacet\n\
    facet normal 0 0 1\nouter loop\nvertex -0 0 0\nvertex 2 1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid plate\n";

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|x| x.to_le_bytes()).collect()
}

pub fn integers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|x| x.to_le_bytes()).collect()
}

/// A binary PLY, whose header passes through `edit`.
pub fn binary_ply(big_endian: bool, faces: &[&[u32]], edit: impl Fn(String) -> String) -> Vec<u8> {
    let header = PLY[..PLY.find("0 0 0").unwrap()].replace("face 2", &format!("face {}", faces.len()));
    let format = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let word = |word: u32| if big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
    let mut bytes = edit(header.replace("ascii", format)).into_bytes();
    // The first byte is a line feed, in a number that is as good as 0.
    bytes.extend(word(if big_endian { 10 << 24 } else { 10 }));
    bytes.extend(POINTS.as_flattened()[1..].iter().flat_map(|x| word(x.to_bits())));
    for face in faces {
        bytes.push(face.len() as u8);
        bytes.extend(face.iter().flat_map(|&v| word(v)));
    }
    bytes
}

pub fn binary_stl(count: u32) -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid plate").into_bytes(), integers(&[count])].concat();
    for triangle in INDICES.chunks(3) {
        bytes.extend([0; 12]);
        bytes.extend(triangle.iter().flat_map(|&v| floats(&POINTS[v as usize])));
        bytes.extend([0; 2]);
    }
    bytes
}

/// A glTF document under construction.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// The rectangle in one node. Accessor and view 0 hold its positions, and 1 its indices.
    pub fn rectangle() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.accessor(&floats(POINTS.as_flattened()), 5126, "VEC3", 4);
        gltf.accessor(&integers(&INDICES), 5125, "SCALAR", 6);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn with_uri(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }

    pub fn embedded(&self) -> String {
        self.with_uri(&format!(
            "data:application/gltf-buffer;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(&self.buffer)
        ))
    }

    /// As a GLB, whose chunks are not padded.
    pub fn glb(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], bytes: &[u8]| [&integers(&[bytes.len() as u32]), kind, bytes].concat();
        let chunks = [chunk(b"JSON", self.json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF".to_vec(), integers(&[2, 12 + chunks.len() as u32]), chunks].concat()
    }

    pub fn meshopt() -> Self {
        let mut gltf = Self::rectangle();
        let packed = |encode: &dyn Fn(&mut [u8]) -> usize| {
            let mut bytes = [0; 1024];
            let length = encode(&mut bytes);
            bytes[..length].to_vec()
        };
        let points = floats(POINTS.as_flattened());
        let vertices =
            (packed(&|out| optimesh::vertexcodec::encode_vertex_buffer(out, &points, 4, 12)), "ATTRIBUTES", 12, 4);
        let triangles = (packed(&|out| optimesh::indexcodec::encode_index_buffer(out, &INDICES)), "TRIANGLES", 4, 6);
        for (target, (bytes, mode, stride, count)) in [vertices, triangles].into_iter().enumerate() {
            let view = gltf.view(&bytes);
            let mut packed = gltf.json["bufferViews"][view].clone();
            (packed["mode"], packed["byteStride"], packed["count"]) = (mode.into(), stride.into(), count.into());
            gltf.json["bufferViews"][target] = json!({"buffer": 1, "extensions": {"EXT_meshopt_compression": packed}});
        }
        gltf
    }

    /// Draco 2.2, sequential and with no entropy coding, so that it can be spelled out.
    pub fn draco() -> Self {
        let header = b"DRACO\x02\x02\x01\x00\x00\x00";
        let faces = [2, 4, 1, 0, 1, 2, 0, 2, 3];
        // One decoder of one attribute: a position of three floats, with id 0, stored plainly.
        let attribute = [1, 1, 0, 9, 3, 0, 0, 0];
        let mut gltf = Self::rectangle();
        let view = gltf.view(&[&header[..], &faces, &attribute, &floats(POINTS.as_flattened())].concat());
        gltf.primitive()["extensions"] =
            json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
        (0..2).for_each(|accessor| gltf.json["accessors"][accessor]["bufferView"] = Value::Null);
        gltf
    }
}

pub fn every_format() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a.obj", OBJ.into()),
        ("a.off", OFF.into()),
        ("a.ply", PLY.into()),
        ("a.stl", STL.into()),
        ("little.ply", binary_ply(false, &[&[0, 1, 2], &[0, 2, 3]], |header| header)),
        ("big.ply", binary_ply(true, &[&[0, 1, 2], &[0, 2, 3]], |header| header)),
        ("quad.ply", binary_ply(true, &[&[0, 1, 2, 3]], |header| header)),
        ("binary.STL", binary_stl(2)),
        ("a.gltf", Gltf::rectangle().embedded().into()),
        ("a.glb", Gltf::rectangle().glb()),
        ("meshopt.glb", Gltf::meshopt().glb()),
        ("draco.glb", Gltf::draco().glb()),
    ]
}
