//! Curvature, lines and pictures against known answers.

mod abstracted;
mod camera;
mod command_line;
mod curvature;
mod defaults;
mod demarcating;
mod finishing;
mod golden;
mod highlights;
mod invariance;
mod pebble;
mod pictures;
mod pipeline;
mod support;
mod surprises;
mod tone;
