//! The one error type. Each message names its cause and, where there is one, the remedy.

mod catalogue;
mod field;
mod opengl;

use std::io;
use std::path::{Path, PathBuf};

use crate::limits;
pub use catalogue::CatalogueError;
pub use field::FieldError;
pub use opengl::GlError;

type Source = Box<dyn std::error::Error + Send + Sync>;

/// The remedy for a damaged file.
const AGAIN: &str = "export or copy the file again";

/// Why a job could not be done.
///
/// The message is complete in itself. [`source`](std::error::Error::source) leads to the errors that it was made from.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as the caller named it.
        path: PathBuf,
        /// What is wrong with it: another [`Error`], an [`io::Error`], or a library's error.
        #[source]
        cause: Source,
    },
    /// Some bytes do not hold a mesh that can be read.
    #[error("{}{cause}", line.map_or(String::new(), |line| format!("line {line}: ")))]
    Read {
        /// The line of a text file, counted from 1.
        line: Option<usize>,
        /// What is wrong there.
        #[source]
        cause: ReadError,
    },
    /// A mesh cannot be drawn, or would grow past a limit.
    #[error(transparent)]
    Mesh(MeshError),
    /// A volume, a function or a map cannot be drawn.
    #[error(transparent)]
    Field(FieldError),
    /// A job would need more memory than this process may have.
    #[error(
        "{job} needs about {} of memory, but this process may have only {}; ask for less, or allow it more",
        in_units(*needed),
        in_units(*allowed)
    )]
    Memory {
        /// The job, as a phrase.
        job: String,
        /// The estimate, in bytes.
        needed: u64,
        /// The lowest of the limits on the process and the machine's memory, in bytes.
        allowed: u64,
    },
    /// There is no setting of this name.
    #[error("there is no setting named '{0}'")]
    UnknownSetting(String),
    /// One setting is out of range, or cannot be met.
    #[error("{name}: {cause}")]
    BadValue {
        /// The setting.
        name: String,
        /// What is wrong, and what would do.
        cause: String,
    },
    /// The camera would show nothing.
    #[error(transparent)]
    View(ViewError),
    /// What was asked is malformed, or at odds with itself.
    #[error("{0}")]
    Setting(String),
    /// A data set's folder holds work that a run would replace, or mix with its own.
    #[error("{}: it holds other work: {}", folder.display(), causes.join("; "))]
    Conflict {
        /// The folder.
        folder: PathBuf,
        /// Each thing that differs, or is in the way.
        causes: Vec<String>,
    },
    /// OpenGL 3.3 is missing, or the driver failed.
    #[error(transparent)]
    OpenGl(GlError),
    /// A named model cannot be found or fetched.
    #[error(transparent)]
    Catalogue(CatalogueError),
    /// Something that the job rests on failed, such as a thread.
    #[error("{action}: {source}")]
    Failed {
        /// What could not be done, as a phrase.
        action: String,
        /// Why not.
        source: Source,
    },
}

impl Error {
    /// Blames `cause`, an error or a message, on the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl Into<Source>) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.into() }
    }

    pub(crate) fn setting(name: &str, cause: impl ToString) -> Self {
        Self::BadValue { name: name.into(), cause: cause.to_string() }
    }

    /// Says what could not be done, as in "cannot make the folder", and keeps the reason.
    pub fn failed(action: impl Into<String>, source: impl Into<Source>) -> Self {
        Self::Failed { action: action.into(), source: source.into() }
    }

    /// The error beneath the name of a file, for a program to match on.
    pub fn without_file(&self) -> &Self {
        match self {
            Self::File { cause, .. } => cause.downcast_ref().map_or(self, Self::without_file),
            _ => self,
        }
    }
}

/// Why a file, or some bytes, could not be read as a mesh.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not give the bytes.
    #[error("{}", match .0.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".into(),
        _ => format!("it cannot be read ({}); check the path and its permissions", .0),
    })]
    Io(#[source] io::Error),
    /// The path names a folder or a device.
    #[error("it is not a file; name a mesh file")]
    NotAFile,
    /// There are no bytes.
    #[error("the file is empty; {AGAIN}")]
    Empty,
    /// The name's extension stands for no format.
    #[error("its extension names no known format; convert it to one of {}", known.join(", "))]
    UnknownExtension {
        /// The extensions that are read.
        known: &'static [&'static str],
    },
    /// A Git LFS pointer stands where the file should be.
    #[error("it is a Git LFS pointer, not the mesh itself; run `git lfs pull` in its repository")]
    LfsPointer,
    /// The file is something else: a web page, an archive, or a model in another format.
    #[error("it is {what}; {remedy}")]
    OtherFormat {
        /// What it is, as a phrase.
        what: &'static str,
        /// How to get a mesh from it.
        remedy: &'static str,
    },
    /// The file ends too soon. The text says where.
    #[error("the file is cut off {0}; {AGAIN}")]
    CutOff(String),
    /// Zero bytes stand where data should be.
    #[error("the file is damaged: part of it is filled with zeros, as after an interrupted download; {AGAIN}")]
    Zeroed,
    /// The header's counts are not those of the body. The text gives them.
    #[error("a count in its header is wrong: {0}; correct the count, or {AGAIN}")]
    WrongCount(String),
    /// The file breaks its format's rules. The text says how.
    #[error("{0}; {AGAIN}")]
    Malformed(String),
    /// A decoder refused a part of the file.
    #[error("its {part} is damaged ({source}); {AGAIN}")]
    Undecodable {
        /// That part, such as "JSON".
        part: &'static str,
        /// The decoder's error.
        source: Source,
    },
    /// The file uses a version or variant of its format that is not read. The text names it, and the remedy.
    #[error("{0}")]
    Unsupported(String),
    /// A glTF or 3MF cannot be drawn without this extension.
    #[error("it requires the extension {0:?}, which is not supported; export it without that extension")]
    RequiredExtension(String),
    /// A glTF's separate buffer could not be had.
    #[error("its buffer {uri:?}: {source}")]
    Buffer {
        /// The buffer, as the file names it.
        uri: String,
        /// Why not.
        source: Box<Error>,
    },
    /// A glTF names a buffer outside its own folder.
    #[error("only files in the model's own folder are read; put it there, or export a GLB")]
    OutsideFolder,
    /// A volume's separate data file could not be had.
    #[error("its data file {name:?}: {source}")]
    DataFile {
        /// The file, as the header names it.
        name: String,
        /// Why not.
        source: Box<Error>,
    },
    /// A volume's header names a data file outside its own folder.
    #[error("only files in the header's own folder are read; put it there, and correct the header")]
    DataOutsideFolder,
    /// A volume or a map would unpack to so many bytes, past [`limits::UNPACKED_SAMPLES`].
    #[error(
        "it unpacks to {}, over {} times its size; if you trust it, save it with no compression",
        in_units(*.0),
        limits::GZIP_RATIO
    )]
    SampleBomb(u64),
    /// Compressed data swells past [`limits::GZIP_RATIO`].
    #[error(
        "it unpacks to over {} times its size, as no real mesh does; if you trust it, unpack it first with gunzip",
        limits::GZIP_RATIO
    )]
    GzipBomb,
    /// The parts of a 3MF swell past the same limit.
    #[error(
        "it unpacks to over {} times its size, as no real mesh does; if you trust it, zip it again with no compression",
        limits::GZIP_RATIO
    )]
    ZipBomb,
    /// A part of a 3MF could not be understood.
    #[error("its part {name:?}: {source}")]
    Part {
        /// The part's name in the package.
        name: String,
        /// Why not.
        source: Box<Error>,
    },
}

/// Why vertices and faces, however they were read, make nothing that can be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There are only points or curves.
    #[error("it has no faces; export it as a surface, since points and curves cannot be drawn")]
    NoFaces,
    /// A triangle names a vertex that is not there.
    #[error("vertex index {index} is out of range, since there are {vertices} vertices; export the mesh again")]
    IndexOutOfRange {
        /// The index, counted from 0.
        index: i64,
        /// The number of vertices.
        vertices: usize,
    },
    /// No face has three finite corners.
    #[error("every face has a corner that is infinite or not a number; export it again")]
    NotFinite,
    /// The mesh has no size.
    #[error("all its vertices lie at one point; check the scale of the export")]
    NoExtent,
    /// The mesh's size overflows double precision.
    #[error("its coordinates are too large to measure; scale it down")]
    Overflow,
    /// Every face is a line or a point.
    #[error("no face has any area, so there is nothing to draw; export a surface")]
    NoArea,
    /// The mesh is past one of the [`limits`].
    #[error("it has {count} {what}, past the limit of {limit}; simplify it or split it up")]
    PastLimit {
        /// What is counted, in the plural.
        what: &'static str,
        /// How many there are.
        count: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// Subdivision would pass [`limits::SUBDIVISIONS`] or [`limits::TRIANGLES`].
    #[error(
        "{steps} steps of subdivision would make {triangles} triangles, past the limit of {} steps or {} triangles; \
         use fewer",
        limits::SUBDIVISIONS,
        limits::TRIANGLES
    )]
    TooManySubdivisions {
        /// The steps that were asked for.
        steps: u32,
        /// The triangles that they would make.
        triangles: u64,
    },
}

/// Why a camera shows nothing of a model.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// No triangle lies in the picture.
    #[error("the camera does not see the model")]
    OutOfView,
    /// Only the backs of triangles do, and those are not drawn.
    #[error("every triangle in view faces away")]
    FacesAway,
    /// The eye is so many of the model's radii away, past [`limits::CAMERA_DISTANCE`].
    #[error("the camera is {0:.1e} times the model's radius away, so the model would be smaller than a pixel")]
    TooFar(f64),
    /// The eye is at the target, which by default is the model's centre.
    #[error("the eye is at the point that it looks at, so the view has no direction")]
    EyeAtTarget,
}

fn in_units(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{:.0} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
