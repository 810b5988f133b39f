//! Draws into a framebuffer of the caller's own glow context: `cargo run --release --example own_context -- [FILE.png]`
//!
//! The context comes from EGL here, so that no window is needed. One from winit, SDL or egui serves as well.
#![allow(unsafe_code)]

use std::error::Error;
use std::rc::Rc;

use drypoint::{Gpu, Model, Picture, Renderer, Settings, Shot};
use glow::HasContext;

const SIDE: u32 = 400;

fn main() -> Result<(), Box<dyn Error>> {
    let output = std::env::args_os().nth(1).unwrap_or("own_context.png".into());
    // The context must stay current until the renderer is dropped.
    let (_context, gl) = context()?;
    let [width, height] = [2 * SIDE as i32, SIDE as i32];

    // SAFETY: the context is current, and the objects are new.
    let framebuffer = unsafe {
        let (framebuffer, colour) = (gl.create_framebuffer()?, gl.create_renderbuffer()?);
        gl.bind_renderbuffer(glow::RENDERBUFFER, Some(colour));
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, width, height);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, Some(colour));
        framebuffer
    };

    let mut renderer = Renderer::new(&Gpu::from_glow(Rc::clone(&gl))?)?;
    let mut settings = Settings::default();
    settings.framing.size = [SIDE; 2];
    let model = Model::open("column", &settings.preparation)?;
    for (style, left) in [("ink", 0), ("gray-toon", height)] {
        renderer.draw(&Shot::new(&model, &settings.clone().with("style", style)?)?)?;
        // `renderer.texture()` gives the same picture as a texture, to blend into a scene.
        renderer.copy_to(Some(framebuffer), [left, 0])?;
    }

    // Drawing has changed the bindings, so the caller sets its own again.
    let mut picture = Picture::filled([2 * SIDE, SIDE], [0; 4]);
    for y in 0..SIDE {
        let row = glow::PixelPackData::Slice(picture.row_mut(SIDE - 1 - y).as_flattened_mut());
        // SAFETY: the slice holds one row of the framebuffer.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer));
            gl.read_pixels(0, y as i32, width, 1, glow::RGBA, glow::UNSIGNED_BYTE, row);
        }
    }
    Ok(picture.save(output)?)
}

/// An OpenGL 3.3 core context that is current, and its bindings.
#[cfg(not(target_vendor = "apple"))]
fn context() -> Result<(impl Sized, Rc<glow::Context>), Box<dyn Error>> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::display::GlDisplay;

    let device = Device::query_devices()?.next().ok_or("EGL has no device")?;
    let offscreen = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    // SAFETY: no native handle is passed, and the context is current before its functions are loaded.
    unsafe {
        let display = Display::with_device(&device, None)?;
        let config = display.find_configs(offscreen)?.next().ok_or("the device has no configuration")?;
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        let context = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
        Ok((context, Rc::new(glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)))))
    }
}

/// Apple's systems have no EGL, so a context of the library's takes the place of the caller's.
#[cfg(target_vendor = "apple")]
fn context() -> Result<(impl Sized, Rc<glow::Context>), Box<dyn Error>> {
    let gpu = Gpu::headless()?;
    let gl = Rc::clone(gpu.glow());
    Ok((gpu, gl))
}
