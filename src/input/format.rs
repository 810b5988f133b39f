//! The formats that are read, and their extensions.

/// The file name extensions that [`Mesh::read`](crate::Mesh::read) knows, in lower case. `.gz` may follow each.
pub const EXTENSIONS: &[&str] = &["obj", "ply", "stl", "off", "gltf", "glb", "3mf"];

/// A file format for meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ.
    Obj,
    /// Stanford PLY, as text or binary.
    Ply,
    /// STL, as text or binary.
    Stl,
    /// Geomview's OFF.
    Off,
    /// glTF 2.0, as JSON or GLB.
    Gltf,
    /// 3MF, with its production extension.
    ThreeMf,
}

impl MeshFormat {
    /// The format that an extension names, in any case and without its dot.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "obj" => Some(Self::Obj),
            "ply" => Some(Self::Ply),
            "stl" => Some(Self::Stl),
            "off" => Some(Self::Off),
            "gltf" | "glb" => Some(Self::Gltf),
            "3mf" => Some(Self::ThreeMf),
            _ => None,
        }
    }
}
