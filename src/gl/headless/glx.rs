//! GLX on the user's X server, for drivers that are older than EGL's devices.

use std::ffi::c_int;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use glutin::api::glx::display::Display;
use raw_window_handle::XlibDisplayHandle;
use x11_dl::xlib::{self, Xlib};

use super::surfaceless::Surfaceless;
use crate::gl::context::Cause;
use crate::gl::gpu::Gpu;

/// One connection serves every thread. It is never closed, since drivers keep state for it.
struct Connection(NonNull<xlib::Display>);

// SAFETY: it is opened after `XInitThreads`.
unsafe impl Send for Connection {}

static CONNECTION: Mutex<Option<Connection>> = Mutex::new(None);

/// Xlib's own handler ends the process, as when a driver refuses the version. The failed call reports the error too.
extern "C" fn ignore_error(_: *mut xlib::Display, _: *mut xlib::XErrorEvent) -> c_int {
    0
}

pub fn open() -> Result<Gpu, Cause> {
    const NO_SERVER: &str = "no EGL driver, and no X server";
    // With no server to reach, loading Xlib would only slow the start.
    std::env::var_os("DISPLAY").ok_or(NO_SERVER)?;
    let xlib = Xlib::open()?;
    // The error handler belongs to the whole process, so the lock is held until it is put back.
    let mut connection = CONNECTION.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the connection stays open, and the handler makes no call.
    unsafe {
        if connection.is_none() {
            (xlib.XInitThreads)();
            *connection = NonNull::new((xlib.XOpenDisplay)(std::ptr::null())).map(Connection);
        }
        let server = connection.as_ref().ok_or(NO_SERVER)?.0;
        let handle = XlibDisplayHandle::new(Some(server.cast()), (xlib.XDefaultScreen)(server.as_ptr()));
        let handler = (xlib.XSetErrorHandler)(Some(ignore_error));
        let gpu = Display::new(handle.into(), Box::new(drop)).map_err(Cause::from).and_then(|display| {
            Gpu::own(Rc::new(Surfaceless::new(&display, |context| context.make_current_surfaceless())?), &display)
        });
        (xlib.XSync)(server.as_ptr(), xlib::False);
        (xlib.XSetErrorHandler)(handler);
        gpu
    }
}
