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
    // By default it keeps freed pages for less time than lies between the steps of a large mesh, and large blocks not at all.
    let (milliseconds, kibibytes) = (10_000, 1 << 20);
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, milliseconds);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, kibibytes);
    cli::run()
}
