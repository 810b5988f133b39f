//! A context with nothing on the screen. None needs an event loop, so any thread may make any number.

#[cfg(target_os = "macos")]
mod cgl;
#[cfg(not(target_os = "macos"))]
mod egl;
#[cfg(all(unix, not(target_os = "macos")))]
mod glx;
#[cfg(not(target_os = "macos"))]
mod surfaceless;
#[cfg(windows)]
mod wgl;

use super::context::{Cause, unavailable};
use super::gpu::Gpu;
use crate::{Error, GlError, Result};
#[cfg(target_os = "macos")]
use cgl as system;
#[cfg(all(unix, not(target_os = "macos")))]
use glx as system;
#[cfg(windows)]
use wgl as system;

/// Apple's systems have no EGL.
#[cfg(target_os = "macos")]
mod egl {
    pub enum Device {}

    pub fn devices() -> Vec<Device> {
        Vec::new()
    }

    pub fn is_software(device: &Device) -> bool {
        match *device {}
    }

    pub fn open(device: &Device) -> Result<super::Gpu, super::Cause> {
        match *device {}
    }
}

impl Gpu {
    /// Makes a context that shows nothing, on a real GPU if there is one. It works on any thread.
    pub fn headless() -> Result<Self> {
        let (software, hardware): (Vec<_>, Vec<_>) = egl::devices().into_iter().partition(egl::is_software);
        let mut attempts = (hardware.iter().map(egl::open))
            .chain(std::iter::once_with(system::open))
            .chain(software.iter().map(egl::open));
        let mut causes: Vec<Cause> = Vec::new();
        let gpu = attempts.find_map(|attempt| attempt.map_err(|cause| causes.push(cause)).ok());
        // Report why the first GPU failed or, with none, why the last resort did.
        let reason = || causes.swap_remove(if hardware.is_empty() { causes.len() - 1 } else { 0 });
        gpu.ok_or_else(reason).map_err(unavailable)
    }

    /// The same, on the device at this place in [`device_names`].
    pub fn headless_on(index: usize) -> Result<Self> {
        let devices = egl::devices();
        egl::open(devices.get(index).ok_or(Error::OpenGl(GlError::NoSuchDevice(index)))?).map_err(unavailable)
    }
}

/// The renderer of each EGL device, or why it cannot be used.
pub fn device_names() -> Vec<String> {
    let name = |device| {
        egl::open(device).map_or_else(|cause| format!("unusable: {cause}"), |gpu| gpu.driver().renderer.clone())
    };
    egl::devices().iter().map(name).collect()
}
