//! The command line: one file for each command.

mod batch;
mod bench;
mod compare;
mod device;
mod figures;
mod files;
mod flags;
mod info;
mod lines;
mod models;
mod render;
mod sources;
mod streams;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use drypoint::Result;
use drypoint::output::{Pending, make_folder};

use crate::advice;

/// Line drawings from 3D meshes.
#[derive(Parser)]
#[command(name = "drypoint", version, max_term_width = 120, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Arguments,
}

const EXAMPLES: &str = "\
Examples:
  drypoint scan.ply
  drypoint render scan.ply -o scan.png
  drypoint render golfball --style black-white -o ball.png
  drypoint compare scan.ply --fit -o side-by-side.png";

#[derive(Subcommand)]
enum Command {
    /// Open the viewer (the default)
    View(view::Arguments),
    /// Draw one picture, with no display
    Render(render::Arguments),
    /// Draw methods side by side, with their agreement and frame times
    Compare(compare::Arguments),
    /// Write the object-space segments in 3D, before any visibility test
    Lines(lines::Arguments),
    /// Say what was read, repaired and chosen; with no mesh, describe the OpenGL driver
    Info(info::Arguments),
    /// Draw many meshes from many views
    Batch(batch::Arguments),
    /// Time preparation, extraction and frames
    Bench(bench::Arguments),
    /// Draw the papers' figures and measure their table
    Figures(figures::Arguments),
    /// List the models that have names, or fetch the papers' meshes
    Models(models::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write every shader into a folder, as the driver gets it
    #[command(hide = true)]
    Shaders { folder: PathBuf },
}

pub fn run() -> ExitCode {
    let Cli { command, view } = Cli::parse();
    let Err(error) = command.unwrap_or(Command::View(view)).run() else { return ExitCode::SUCCESS };
    streams::say(format_args!("drypoint: {}", advice::message(&error)));
    ExitCode::from(if advice::is_usage(&error) { 2 } else { 1 })
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::View(arguments) => arguments.run(),
            Self::Batch(arguments) => arguments.run(),
            Self::Render(arguments) => arguments.run(),
            Self::Compare(arguments) => arguments.run(),
            Self::Lines(arguments) => arguments.run(),
            Self::Info(arguments) => arguments.run(),
            Self::Bench(arguments) => arguments.run(),
            Self::Figures(arguments) => arguments.run(),
            Self::Models(arguments) => arguments.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "drypoint", &mut script);
                streams::print(String::from_utf8_lossy(&script))
            }
            Self::Shaders { folder } => {
                make_folder(&folder)?;
                drypoint::program::shader_sources().iter().try_for_each(|(name, source)| {
                    Pending::create(folder.join(name))?.finish(|out| out.write_all(source.as_bytes()))
                })
            }
        }
    }
}
