//! The ways in which OpenGL fails.

/// Why OpenGL could not be started, or could not draw.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GlError {
    /// No context could be made, or made current.
    #[error(
        "OpenGL 3.3 is not available ({0}); install a graphics driver, or Mesa's software one \
         (on Debian and Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri)"
    )]
    Unavailable(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The list of devices is not as long as this index.
    #[error("there is no OpenGL device {0}")]
    NoSuchDevice(usize),
    /// The GPU's memory ran out during this step.
    #[error("the GPU ran out of memory while {0}; use a smaller mesh or picture, or the software driver")]
    OutOfMemory(&'static str),
    /// A renderer was asked for its picture before it drew one.
    #[error("nothing has been drawn yet")]
    NothingDrawn,
    /// The driver refused a call.
    #[error("OpenGL failed on {renderer}: {source}; try a newer driver, or another device")]
    Driver {
        /// The driver's name.
        renderer: String,
        /// What it refused, and why.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}
