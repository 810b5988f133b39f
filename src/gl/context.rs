//! What the contexts of every platform share, and which of them is current on a thread.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;

use crate::{Error, GlError};

/// An error of the platform's own.
pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

pub(super) fn unavailable(cause: Cause) -> Error {
    Error::OpenGl(GlError::Unavailable(cause))
}

/// A context that this crate made.
pub(super) trait Context {
    fn is_current(&self) -> bool;
    fn make_current(&self) -> Result<(), Cause>;
    /// Leaves the thread with no context. This one must be current.
    fn release(&self) -> Result<(), Cause>;
}

thread_local! {
    /// The context that [`activate`] last made current on this thread.
    static CURRENT: RefCell<Option<Weak<dyn Context>>> = const { RefCell::new(None) };
}

/// Makes a context current. EGL and GLX each refuse while the other has a current context, so that is released first.
pub(super) fn activate(context: &Rc<dyn Context>) -> Result<(), Cause> {
    if context.is_current() {
        return Ok(());
    }
    // The slot is gone if the thread is ending.
    let previous = CURRENT.try_with(|current| current.replace(Some(Rc::downgrade(context)))).ok().flatten();
    if let Some(previous) = previous.and_then(|previous| previous.upgrade()).filter(|previous| previous.is_current()) {
        previous.release()?;
    }
    context.make_current()
}

/// Asks for OpenGL 3.3 core.
pub(super) fn core_profile() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new()
        .with_profile(GlProfile::Core)
        .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
}

/// The display's configuration for desktop OpenGL with the fewest samples. Pictures are drawn in framebuffers of their
/// own, so it needs no alpha, depth or stencil.
pub(super) fn choose_config<D: GlDisplay>(display: &D, template: ConfigTemplateBuilder) -> Result<D::Config, Cause> {
    let template = template.with_api(Api::OPENGL).with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    // SAFETY: a window that the template names is alive.
    let configs = unsafe { display.find_configs(template.build())? };
    Ok(configs.min_by_key(GlConfig::num_samples).ok_or("the driver has no configuration for desktop OpenGL")?)
}
