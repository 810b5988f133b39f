//! The `drypoint` program.

mod cli;
#[cfg(feature = "window")]
mod viewer;

fn main() -> std::process::ExitCode {
    cli::run()
}
