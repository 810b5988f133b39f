//! Timer queries.

use std::time::Duration;

use glow::HasContext;

use super::gpu::Gpu;
use crate::Result;

/// The time that the GPU spent on some calls.
pub(crate) struct Timer {
    gpu: Gpu,
    name: glow::Query,
}

impl Timer {
    /// Timers cannot nest.
    pub fn around<T>(gpu: &Gpu, calls: impl FnOnce() -> T) -> Result<(Self, T)> {
        let gl = gpu.gl();
        // SAFETY: the query ends before it is used again.
        unsafe {
            let name = gl.create_query().map_err(|cause| gpu.failure(cause))?;
            gl.begin_query(glow::TIME_ELAPSED, name);
            let result = calls();
            gl.end_query(glow::TIME_ELAPSED);
            Ok((Self { gpu: gpu.clone(), name }, result))
        }
    }

    /// Waits for the calls to finish.
    pub fn elapsed(&self) -> Duration {
        // SAFETY: the query has ended.
        Duration::from_nanos(unsafe { self.gpu.gl().get_query_parameter_u32(self.name, glow::QUERY_RESULT) }.into())
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_query(self.name) });
    }
}
