//! The largest inputs that are accepted. Past one of these, a job is refused before memory is set aside for it.

/// Triangles in a mesh, as read or after subdivision.
pub const TRIANGLES: usize = 200_000_000;

/// Vertices in a file: enough for [`TRIANGLES`] triangles that share none.
pub const VERTICES: usize = 3 * TRIANGLES;

/// Corners of a polygon that crosses or touches itself. A simple one, or one with keyholes, may have any number.
pub const TANGLED_CORNERS: usize = 20_000;

/// Steps of subdivision. Each makes four triangles of one.
pub const SUBDIVISIONS: u32 = 10;

/// Pixels along either side of a picture.
pub const PICTURE_SIDE: u32 = 32_768;

/// Levels of nodes within nodes in a glTF scene, or of components in a 3MF.
pub const GLTF_DEPTH: usize = 512;

/// Nodes and instances in a glTF scene, or items and components in a 3MF, each counted as often as it appears.
pub const GLTF_INSTANCES: usize = 10_000_000;

/// How many times its own size a gzip file or a 3MF may unpack to, beyond its first 64 MiB. Meshes reach about 30.
pub const GZIP_RATIO: u64 = 200;

/// The distance from the eye to the model, in radii of the model. From there no lens shows it wider than a pixel.
pub const CAMERA_DISTANCE: f64 = 1e10;

/// Samples in a volume: 1290 along each side of a cube.
pub const VOXELS: u64 = 1 << 31;

/// The bytes that a volume or a map may unpack to beyond [`GZIP_RATIO`] times its size. Labels pack a thousandfold.
pub const UNPACKED_SAMPLES: u64 = 1 << 30;

/// Labels in a volume, and levels that are drawn together.
pub const LABELS: usize = 4096;

/// Pixels in a depth, normal or height map: 8192 along each side of a square.
pub const MAP_PIXELS: u64 = 1 << 26;

/// Characters in the expression of an implicit surface.
pub const EXPRESSION_LENGTH: usize = 10_000;
