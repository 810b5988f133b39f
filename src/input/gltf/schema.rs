//! The parts of glTF 2.0's JSON that bear on a line drawing. Everything else is ignored.

use std::collections::HashMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::whole::whole;
use crate::Result;
use crate::input::refusal::malformed;

/// An entry of one of the document's lists.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| malformed(format!("it refers to {what} {index}, but has only {}", list.len())))
}

/// What the shape does not depend on is left out if it is malformed, and spoils nothing else.
fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> std::result::Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(deserializer)?).unwrap_or_default())
}

fn lenient_index<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Option<usize>, D::Error> {
    Ok(whole(Value::deserialize(deserializer)?).unwrap_or_default())
}

#[derive(Default, Deserialize)]
pub(super) struct Name(#[serde(deserialize_with = "lenient")] pub String);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub asset: Option<IgnoredAny>,
    pub extensions_required: Vec<String>,
    #[serde(deserialize_with = "whole")]
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    #[serde(deserialize_with = "lenient")]
    pub materials: Vec<Value>,
    #[serde(deserialize_with = "lenient")]
    pub cameras: Vec<Camera>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Camera {
    pub name: Name,
    pub perspective: Option<Lens>,
    pub orthographic: Option<Lens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Lens {
    pub yfov: f64,
    pub ymag: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Name,
    #[serde(deserialize_with = "lenient_index")]
    pub camera: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub children: Vec<usize>,
    #[serde(deserialize_with = "whole")]
    pub mesh: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub skin: Option<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    /// The morph weights, in place of its mesh's.
    pub weights: Option<Vec<f64>>,
    pub extensions: NodeExtensions,
}

impl Node {
    /// A node that is not visible hides its descendants too.
    pub fn is_visible(&self) -> bool {
        self.extensions.visibility.as_ref().and_then(|visibility| visibility.visible).unwrap_or(true)
    }
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(deserialize_with = "whole")]
    pub attributes: HashMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Name,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    #[serde(deserialize_with = "whole")]
    pub attributes: HashMap<String, usize>,
    #[serde(deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub mode: Option<usize>,
    #[serde(deserialize_with = "lenient_index")]
    pub material: Option<usize>,
    pub targets: Vec<MorphTarget>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
pub(super) struct MorphTarget {
    #[serde(default, rename = "POSITION", deserialize_with = "whole")]
    pub displacements: Option<usize>,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(deserialize_with = "whole")]
    pub attributes: HashMap<String, usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(deserialize_with = "whole")]
    pub joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub inverse_bind_matrices: Option<usize>,
}

/// Where some numbers are, and of what type.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Storage {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: usize,
    pub normalized: bool,
}

#[derive(Deserialize)]
pub(super) struct Accessor {
    #[serde(flatten)]
    pub storage: Storage,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
    pub min: Option<Vec<Option<f64>>>,
    pub max: Option<Vec<Option<f64>>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub indices: Storage,
    pub values: Storage,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Span {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_stride: usize,
}

#[derive(Deserialize)]
pub(super) struct View {
    #[serde(flatten)]
    pub span: Span,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
pub(super) struct Meshopt {
    #[serde(flatten)]
    pub span: Span,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

/// A document of which only the buffers are wanted.
#[derive(Deserialize)]
pub(super) struct BufferList {
    pub buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}
