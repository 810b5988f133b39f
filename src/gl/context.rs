//! A context with no visible window: from an EGL device, or failing a hardware one, from a hidden window.

use std::rc::Rc;

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;

use super::Gpu;
use crate::{Error, Result};

impl Gpu {
    /// Makes a context that needs no display, on a real GPU if there is one.
    pub fn headless() -> Result<Self> {
        let mut causes = Vec::new();
        let mut note = |attempt: Attempt| attempt.map_err(|cause| causes.push(cause.to_string())).ok();
        let (software, hardware): (Vec<_>, Vec<_>) = egl::devices().into_iter().partition(egl::is_software);
        let gpu = (hardware.iter().find_map(|device| note(egl::open(device))))
            .or_else(|| window::open().and_then(&mut note))
            .or_else(|| software.iter().find_map(|device| note(egl::open(device))));
        gpu.ok_or_else(|| {
            missing(causes.pop().unwrap_or_else(|| "no EGL driver, and no display for a hidden window".into()))
        })
    }

    /// The same, on the device at this place in [`device_names`].
    pub fn headless_on(index: usize) -> Result<Self> {
        let unknown = || Error::Setting(format!("--gpu: there is no device {index}; `drypoint info` lists them"));
        egl::open(egl::devices().get(index).ok_or_else(unknown)?).map_err(missing)
    }
}

/// The renderer of each EGL device, or why it cannot be used.
pub fn device_names() -> Vec<String> {
    let name = |device| {
        egl::open(device).map_or_else(|cause| format!("unusable: {cause}"), |gpu| gpu.driver().renderer.clone())
    };
    egl::devices().iter().map(name).collect()
}

type Attempt = std::result::Result<Gpu, Box<dyn std::error::Error>>;

pub(super) fn missing(cause: impl std::fmt::Display) -> Error {
    Error::Graphics(format!(
        "OpenGL 3.3 is not available ({cause}); install a graphics driver, or Mesa's software one \
         (on Debian and Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri)"
    ))
}

pub(super) fn core_profile() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
}

/// The display must have a current context.
pub(super) fn load(display: &impl GlDisplay) -> Rc<glow::Context> {
    // SAFETY: the addresses come from the display whose context is current.
    Rc::new(unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) })
}

#[cfg(not(target_vendor = "apple"))]
mod egl {
    use glutin::api::egl::context::PossiblyCurrentContext;
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};

    use super::*;

    pub fn devices() -> Vec<Device> {
        Device::query_devices().into_iter().flatten().collect()
    }

    pub fn is_software(device: &Device) -> bool {
        device.extensions().contains("EGL_MESA_device_software")
    }

    pub fn open(device: &Device) -> Attempt {
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).with_api(Api::OPENGL);
        // SAFETY: no native display or window handle is passed.
        let (display, context) = unsafe {
            let display = Display::with_device(device, None)?;
            let config = display.find_configs(template.build())?.next().ok_or("the driver has no desktop OpenGL")?;
            let context = display.create_context(&config, &core_profile().build(None));
            (display, context.map_err(|_| "the driver offers only an older version")?)
        };
        let context = context.make_current_surfaceless()?;
        Ok(Gpu::new(load(&display), Some(Box::new(context)), |owner| {
            match owner.downcast_ref::<PossiblyCurrentContext>() {
                Some(context) if !context.is_current() => context.make_current_surfaceless().map_err(missing),
                _ => Ok(()),
            }
        })?)
    }
}

/// Apple's systems have no EGL.
#[cfg(target_vendor = "apple")]
mod egl {
    pub enum Device {}

    pub fn devices() -> Vec<Device> {
        Vec::new()
    }

    pub fn is_software(device: &Device) -> bool {
        match *device {}
    }

    pub fn open(device: &Device) -> super::Attempt {
        match *device {}
    }
}

#[cfg(not(feature = "window"))]
mod window {
    pub fn open() -> Option<super::Attempt> {
        None
    }
}

#[cfg(feature = "window")]
mod window {
    use std::cell::OnceCell;

    use winit::event_loop::EventLoop;
    use winit::window::Window;

    use super::super::window::GlWindow;

    /// `None` where there is no display, or off the main thread, which alone may open windows.
    pub fn open() -> Option<super::Attempt> {
        thread_local! {
            /// A process gets only one event loop, so its window is shared and never closed.
            static HIDDEN: OnceCell<Option<&'static crate::Result<GlWindow>>> = const { OnceCell::new() };
        }
        let open = || {
            let events = (std::thread::current().name() == Some("main")).then(|| EventLoop::new().ok())??;
            Some(&*Box::leak(Box::new(GlWindow::open(&events, Window::default_attributes().with_visible(false)))))
        };
        let window = HIDDEN.with(|hidden| *hidden.get_or_init(open))?;
        Some(window.as_ref().map(|window| window.gpu().clone()).map_err(|error| error.to_string().into()))
    }
}
