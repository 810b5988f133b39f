//! The viewer. Imports point up this list:
//!
//! - `layout`, `navigate`, `names`, `presets`, `history`, `job` and `command` are plain data and arithmetic.
//! - `input` turns the window's events into commands, a frame's worth at a time.
//! - `launch` is what the command line asks for, `document` what the user has chosen, `subject` the model that it names,
//!   and `files` reads and writes them.
//! - `pane` draws one picture, `panes` keeps them all up to date and measures them, and `fit` tunes the hybrid.
//! - `state` holds all of those, and carries out commands.
//! - `ui` is the menus, the panel and the pointer, which edit the state or send it commands.
//! - `toolkit` and `shell` join that to a window, and decide when a frame is due.
//! - `app` runs the event loop.

mod app;
mod command;
mod document;
mod files;
mod fit;
mod history;
mod input;
mod job;
mod launch;
mod layout;
mod names;
mod navigate;
mod pane;
mod panes;
mod picking;
mod presets;
mod shell;
mod state;
mod subject;
mod toolkit;
mod ui;

pub use app::run;
pub use launch::Launch;
