//! EGL's devices, which need no display.

use std::rc::Rc;

use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;

use super::surfaceless::Surfaceless;
use crate::gl::context::Cause;
use crate::gl::gpu::Gpu;

pub fn devices() -> Vec<Device> {
    Device::query_devices().into_iter().flatten().collect()
}

pub fn is_software(device: &Device) -> bool {
    device.extensions().contains("EGL_MESA_device_software")
}

pub fn open(device: &Device) -> Result<Gpu, Cause> {
    // SAFETY: no native display is passed.
    let display = unsafe { Display::with_device(device, None)? };
    Gpu::own(Rc::new(Surfaceless::new(&display, |context| context.make_current_surfaceless())?), &display)
}

#[test]
fn an_empty_list_of_configurations_is_an_error() {
    // SAFETY: no native display is passed.
    let display = unsafe { Display::with_device(&devices()[0], None) }.unwrap();
    let impossible = glutin::config::ConfigTemplateBuilder::new().with_multisampling(128);
    let error = crate::gl::context::choose_config(&display, impossible).unwrap_err();
    assert!(error.to_string().contains("no configuration"), "{error}");
}
