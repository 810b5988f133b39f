//! The `drypoint` program.

mod advice;
mod cli;
#[cfg(feature = "window")]
mod viewer;

/// Preparing a mesh makes and drops large arrays in turn. This allocator reuses their pages, where the system's
/// returns them and faults them in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // The steps of a large mesh are seconds apart, longer than it keeps freed pages by default.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 10_000);
    cli::run()
}
