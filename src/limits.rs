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
