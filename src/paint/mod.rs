//! A drawing as pixels, SVG, PDF or DXF. Nothing here decides anything about lines.

mod coats;
pub(crate) mod coverage;
mod dxf;
mod outline;
mod pdf;
pub(crate) mod pixels;
mod svg;
