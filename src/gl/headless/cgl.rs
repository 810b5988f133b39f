//! CGL, which needs no window. glutin's contexts are AppKit's, and wait for the main thread to run its event loop.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::rc::Rc;

use cgl::{CGLContextObj, CGLError};
use glutin::api::cgl::display::Display;
use raw_window_handle::AppKitDisplayHandle;

use crate::gl::context::{Cause, Context};
use crate::gl::gpu::Gpu;

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile that the GPU has.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

struct Cgl(CGLContextObj);

fn check(code: CGLError) -> Result<(), Cause> {
    match code {
        cgl::kCGLNoError => Ok(()),
        // SAFETY: CGL has a static string for every code.
        _ => Err(unsafe { CStr::from_ptr(cgl::CGLErrorString(code)) }.to_string_lossy().into()),
    }
}

pub fn open() -> Result<Gpu, Cause> {
    let attributes = [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
    let (mut format, mut screens, mut context) = (null_mut(), 0, null_mut());
    // SAFETY: the list ends in zero, and the context retains the format.
    let (context, display) = unsafe {
        check(cgl::CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens))?;
        if format.is_null() {
            return Err("the driver has no core profile".into());
        }
        let code = cgl::CGLCreateContext(format, null_mut(), &mut context);
        cgl::CGLReleasePixelFormat(format);
        check(code)?;
        // The display only looks functions up.
        (Cgl(context), Display::new(AppKitDisplayHandle::new().into())?)
    };
    Gpu::own(Rc::new(context), &display)
}

impl Context for Cgl {
    fn is_current(&self) -> bool {
        // SAFETY: a plain query.
        unsafe { cgl::CGLGetCurrentContext() == self.0 }
    }

    fn make_current(&self) -> Result<(), Cause> {
        // SAFETY: the context is alive, and stays on this thread.
        check(unsafe { cgl::CGLSetCurrentContext(self.0) })
    }

    fn release(&self) -> Result<(), Cause> {
        // SAFETY: null stands for no context.
        check(unsafe { cgl::CGLSetCurrentContext(null_mut()) })
    }
}

impl Drop for Cgl {
    fn drop(&mut self) {
        // SAFETY: the context is this object's own.
        unsafe { cgl::CGLDestroyContext(self.0) };
    }
}
