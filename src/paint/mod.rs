//! A drawing as pixels, SVG or PDF. Nothing here decides anything about lines.

mod coats;
pub(crate) mod coverage;
mod outline;
mod pdf;
pub(crate) mod pixels;
mod svg;
