//! The meshes that are loaded and not yet written.
//!
//! Each mesh is held against the process's memory as if it were alone. So the next is loaded only while those before it
//! take a small share of that memory, and the views of a mesh that takes more are drawn one at a time.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::memory;

/// A model and the work on its views. SVGs and depths took 140 for a smooth torus, and 230 for a machined part.
const BYTES_PER_TRIANGLE: u64 = 250;

/// The backlog may take one part in so many of the memory.
const PARTS: u64 = 16;

#[derive(Default)]
pub(super) struct Backlog {
    bytes: Mutex<u64>,
    shrunk: Condvar,
}

/// A mesh's part of the backlog, until it is dropped.
pub(super) struct Reservation<'a> {
    backlog: &'a Backlog,
    bytes: u64,
    /// For a large mesh, whose views are drawn one at a time.
    turn: Option<Mutex<()>>,
}

impl Backlog {
    pub fn add(&self, triangles: usize) -> Reservation<'_> {
        let bytes = triangles as u64 * BYTES_PER_TRIANGLE;
        *self.bytes() += bytes;
        Reservation { backlog: self, bytes, turn: is_large(bytes).then(Mutex::default) }
    }

    pub fn wait_until_small(&self) {
        drop(self.shrunk.wait_while(self.bytes(), |bytes| is_large(*bytes)));
    }

    fn bytes(&self) -> MutexGuard<'_, u64> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation<'_> {
    /// Waits until there is room to draw a view, and keeps that room until the result is dropped.
    pub fn room_for_view(&self) -> Option<MutexGuard<'_, ()>> {
        self.turn.as_ref().map(|turn| turn.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn is_large(bytes: u64) -> bool {
    memory::require(bytes * PARTS, "loading ahead").is_err()
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *self.backlog.bytes() -= self.bytes;
        self.backlog.shrunk.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_mesh_holds_up_the_next() {
        let backlog = Backlog::default();
        let small = backlog.add(1000);
        backlog.wait_until_small();
        let large = backlog.add(1 << 40);
        std::thread::scope(|scope| {
            let loader = scope.spawn(|| {
                backlog.wait_until_small();
                *backlog.bytes()
            });
            std::thread::sleep(std::time::Duration::from_millis(50));
            drop(large);
            assert_eq!(loader.join().unwrap(), small.bytes);
        });
    }
}
