//! A viewer on a display server of its own: X11, or Wayland if `TEST_ON_WAYLAND` is set.
//!
//! The viewer takes input in order however slow it is, so a test needs to wait only for what it then reads.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::RecvTimeoutError::Disconnected;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use drypoint::Scene;
use serde_json::Value;
use tempfile::TempDir;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use crate::servers::{PATIENCE, Process, Weston, Xvfb, eventually};

/// The fields are in the order in which they must end.
pub struct Viewer {
    program: Process,
    weston: Option<Weston>,
    server: Xvfb,
    /// The X11 window that takes the input: the viewer's, or Weston's.
    window: String,
    lines: Receiver<String>,
    /// The newest frame of the log after the first, which on Wayland is drawn before the window shows.
    latest: Arc<Mutex<Value>>,
    folder: TempDir,
}

/// A new folder that holds these files.
pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Writes a file, which no other process can open until the handle is dropped: Linux makes it wait for the lease.
#[expect(unsafe_code)]
pub fn held_file(path: &Path, text: &str) -> File {
    /// Chooses the signal that tells of a waiting process. The default one would end the tests.
    const F_SETSIG: libc::c_int = 10;
    let mut file = File::create(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
    for (command, value) in [(F_SETSIG, libc::SIGURG), (libc::F_SETLEASE, libc::F_WRLCK)] {
        // SAFETY: the descriptor is open, and both commands take an integer.
        assert_eq!(unsafe { libc::fcntl(file.as_raw_fd(), command, value) }, 0, "{}", std::io::Error::last_os_error());
    }
    file
}

/// The program, with no display.
pub fn drypoint(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// The size and the samples of a PNG file, which must not be blank.
pub fn picture(path: &Path) -> ([u32; 2], Vec<u8>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    assert!(samples.iter().filter(|&&sample| sample < 128).count() > 100, "{} has no ink", path.display());
    ([frame.width, frame.height], samples)
}

impl Viewer {
    /// Starts it in a new folder that holds these files, and waits for its first picture.
    pub fn open(arguments: &[&str], files: &[(&str, &str)]) -> Self {
        let viewer = Self::start(arguments, folder_with(files));
        viewer.wait_for_frame(|frame| frame["drew"] == true);
        viewer
    }

    /// Starts it in a folder, and waits only for its window.
    pub fn start(arguments: &[&str], folder: TempDir) -> Self {
        Self::start_on(std::env::var_os("TEST_ON_WAYLAND").is_some(), arguments, folder)
    }

    /// The same on X11 always, where a test can resize and close the window.
    pub fn start_on_x11(arguments: &[&str], folder: TempDir) -> Self {
        Self::start_on(false, arguments, folder)
    }

    fn start_on(wayland: bool, arguments: &[&str], folder: TempDir) -> Self {
        let server = Xvfb::start();
        let (weston, mut program) = (wayland.then(|| Weston::within(&server)), drypoint(folder.path()));
        match &weston {
            Some(weston) => program.env("WAYLAND_DISPLAY", weston.socket()),
            None => program.env("DISPLAY", &server.display).env("WINIT_X11_SCALE_FACTOR", "1"),
        };
        program.arg("--log-frames").args(arguments).stderr(File::create(folder.path().join("errors.txt")).unwrap());
        let mut program = Process(program.stdout(Stdio::piped()).spawn().unwrap());
        let (output, (sender, lines)) = (BufReader::new(program.0.stdout.take().unwrap()), channel());
        let latest = Arc::new(Mutex::new(Value::Null));
        let mut viewer = Self { program, weston, server, window: String::new(), lines, latest: latest.clone(), folder };
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).enumerate().try_for_each(|(index, line)| {
                if let (1.., Ok(frame)) = (index, serde_json::from_str::<Value>(&line)) {
                    *latest.lock().unwrap() = frame;
                }
                sender.send(line)
            })
        });
        viewer.wait_for("the window", |viewer| viewer.latest.lock().unwrap().is_object());
        viewer.window =
            viewer.xdotool(&if wayland { ["search", "--class", "Weston"] } else { ["search", "--name", "drypoint$"] });
        // Weston gets the keys from being under the pointer. A change of focus can cost its client the keyboard for good.
        if !wayland {
            viewer.xdotool(&["windowfocus", "--sync", &viewer.window]);
        }
        // Wayland drops the input that comes before the window is mapped and has the keyboard.
        viewer.wait_for("the focus", |viewer| viewer.latest.lock().unwrap()["focused"] == true);
        if wayland {
            // Weston follows the X pointer by steps, and may have missed where it started. The corners align the two.
            viewer.script("mousemove 0 0 mousemove 1279 799 mousemove 0 0 mousemove 640 400");
        }
        viewer
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Presses keys, which are parted by spaces.
    pub fn keys(&self, keys: &str) {
        self.script(&format!("key {keys}"));
    }

    pub fn click(&self, [x, y]: [i32; 2]) {
        self.script(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drag(&self, [x, y]: [i32; 2], [to_x, to_y]: [i32; 2]) {
        self.script(&format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"));
    }

    /// Waits until a picture has been drawn for the new size.
    pub fn resize(&self, width: u32, height: u32) {
        self.script(&format!("windowsize {} {width} {height}", self.window));
        self.wait_for_frame(|frame| frame["drew"] == true && (frame["size"][0] == 1) == (width == 1));
    }

    /// Opens the file picker with a key, and enters a name.
    pub fn choose(&self, key: &str, name: &str) {
        self.keys(key);
        self.xdotool(&["type", name]);
        self.keys("Return");
    }

    pub fn save_scene(&self, name: &str) -> Scene {
        self.choose("ctrl+s", name);
        Scene::read(self.wait_for_file(name)).unwrap()
    }

    pub fn export(&self, name: &str) {
        self.choose("ctrl+e", name);
        self.wait_for_file(name);
    }

    /// What `render` draws with these arguments, and no display.
    pub fn render(&self, arguments: &[&str]) -> ([u32; 2], Vec<u8>) {
        assert!(
            drypoint(self.folder()).args(["render", "-o", "render.png"]).args(arguments).status().unwrap().success()
        );
        picture(&self.file("render.png"))
    }

    pub fn quit(&mut self) {
        self.keys("q");
        self.wait_for_exit();
    }

    /// Asks the window to close, as a window manager does.
    pub fn close(&self) {
        let (server, window) = (x11rb::connect(Some(&self.server.display)).unwrap().0, self.window.parse().unwrap());
        let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let event = ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        server.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    pub fn wait_for_exit(&mut self) {
        while self.lines.recv_timeout(PATIENCE).inspect_err(|&end| assert_eq!(end, Disconnected)).is_ok() {}
        assert_eq!(self.program.0.wait().unwrap().code(), Some(0), "{}", self.errors());
    }

    pub fn wait_for_file(&self, name: &str) -> PathBuf {
        self.wait_for(name, |viewer| viewer.file(name).exists());
        self.file(name)
    }

    pub fn wait_for_title(&self, title: &str) {
        let title = format!("{title} - drypoint");
        self.wait_for(&title, |viewer| match viewer.weston {
            Some(_) => viewer.latest.lock().unwrap()["title"] == title,
            None => viewer.xdotool(&["getwindowname", &viewer.window]) == title,
        });
    }

    pub fn wait_for_error(&self, part: &str) {
        self.wait_for(part, |viewer| viewer.errors().contains(part));
    }

    /// Saves the scene until it passes the test.
    pub fn wait_for_scene(&self, what: &str, test: impl Fn(&Scene) -> bool) {
        self.wait_for(what, |viewer| {
            let scene = viewer.save_scene("probe.toml");
            fs::remove_file(viewer.file("probe.toml")).unwrap();
            test(&scene)
        });
    }

    /// The next line of output that starts so.
    pub fn wait_for_line(&self, start: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("no '{start}' came\n{}", self.errors()))
    }

    /// The next frame in the log that passes the test.
    pub fn wait_for_frame(&self, test: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| serde_json::from_str(&self.wait_for_line("{")).unwrap()).find(test).unwrap()
    }

    fn wait_for(&self, what: &str, test: impl Fn(&Self) -> bool) {
        assert!(eventually(|| test(self)), "gave up waiting for {what}\n{}", self.errors());
    }

    fn errors(&self) -> String {
        fs::read_to_string(self.file("errors.txt")).unwrap()
    }

    fn script(&self, words: &str) {
        self.xdotool(&words.split(' ').collect::<Vec<_>>());
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.server.display).output();
        let output = output.expect("the viewer's tests need xdotool");
        assert!(output.status.success(), "xdotool {arguments:?}: {output:?}\n{}", self.errors());
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}
