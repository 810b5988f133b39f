//! WGL, which needs a window. A bare Win32 one that is never shown needs no event loop, and any thread may own it.

use std::num::NonZeroIsize;
use std::rc::Rc;

use glutin::config::ConfigTemplateBuilder;
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{HandleError, HasWindowHandle, Win32WindowHandle, WindowHandle, WindowsDisplayHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_CLIPCHILDREN,
    WS_CLIPSIBLINGS, WS_POPUP,
};

use crate::gl::context::{Cause, choose_config};
use crate::gl::gpu::Gpu;
use crate::gl::windowed::Windowed;

struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> std::io::Result<Self> {
        let (name, style) = (windows_sys::w!("drypoint"), WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS);
        // SAFETY: the name is static, and zero is valid for the class's other fields.
        unsafe {
            let module = GetModuleHandleW(std::ptr::null());
            // This fails harmlessly for every window after the first.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            let none = std::ptr::null_mut();
            let window = CreateWindowExW(0, name, name, style, 0, 0, 1, 1, none, none, module, std::ptr::null());
            let mut handle =
                Win32WindowHandle::new(NonZeroIsize::new(window as isize).ok_or_else(std::io::Error::last_os_error)?);
            handle.hinstance = NonZeroIsize::new(module as isize);
            Ok(Self(handle))
        }
    }
}

impl HasWindowHandle for HiddenWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lives as long as this object.
        Ok(unsafe { WindowHandle::borrow_raw(self.0.into()) })
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is this object's own, and a `Gpu` stays on the thread that made it.
        unsafe { DestroyWindow(self.0.hwnd.get() as _) };
    }
}

pub fn open() -> Result<Gpu, Cause> {
    let window = HiddenWindow::new()?;
    let handle = window.0.into();
    // SAFETY: the window is alive, and its handle names its module.
    let display = unsafe { Display::new(WindowsDisplayHandle::new().into(), DisplayApiPreference::Wgl(Some(handle)))? };
    let config = choose_config(&display, ConfigTemplateBuilder::new().compatible_with_native_window(handle))?;
    Gpu::own(Rc::new(Windowed::new(&config, window, [1, 1])?), &display)
}
