//! Curvature, lines and pictures against known answers.

mod command_line;
mod curvature;
mod defaults;
mod highlights;
mod invariance;
mod pebble;
mod pictures;
mod support;
