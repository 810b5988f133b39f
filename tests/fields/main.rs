//! Volumes, implicit surfaces and maps, against known answers.

mod implicit;
mod maps;
#[cfg(feature = "cli")]
mod program;
mod readers;
#[cfg(feature = "gl")]
mod screen;
mod support;
mod volumes;
