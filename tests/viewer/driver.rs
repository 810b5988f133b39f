//! A viewer on an X server of its own, with no window manager.
//!
//! The viewer takes input in order however slow it is, so a test needs to wait only for what it then reads.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::RecvTimeoutError::Disconnected;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use drypoint::Scene;
use serde_json::Value;
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends a process when a test does. Xvfb needs SIGTERM to remove its socket.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = (Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status(), self.0.wait());
        }
    }
}

pub struct Viewer {
    program: Process,
    _server: Process,
    display: String,
    window: String,
    lines: Receiver<String>,
    folder: TempDir,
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
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset", "-r"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("the viewer's tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
        let display = format!(":{}", number.unwrap());
        let program = drypoint(folder.path())
            .arg("--log-frames")
            .args(arguments)
            .envs([("DISPLAY", display.as_str()), ("WINIT_X11_SCALE_FACTOR", "1")])
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path().join("errors.txt")).unwrap())
            .spawn();
        let mut program = Process(program.unwrap());
        let (output, (sender, lines)) = (BufReader::new(program.0.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut viewer = Self { program, _server: server, display, window: String::new(), lines, folder };
        viewer.wait_for_frame(|frame| frame["drew"] == true);
        viewer.window = viewer.xdotool(&["search", "--name", "drypoint$"]);
        viewer.xdotool(&["windowfocus", "--sync", &viewer.window]);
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
        while self.lines.recv_timeout(PATIENCE).inspect_err(|&end| assert_eq!(end, Disconnected)).is_ok() {}
        assert_eq!(self.program.0.wait().unwrap().code(), Some(0), "{}", self.errors());
    }

    pub fn wait_for_file(&self, name: &str) -> PathBuf {
        self.wait_for(name, |viewer| viewer.file(name).exists());
        self.file(name)
    }

    pub fn wait_for_title(&self, title: &str) {
        let title = format!("{title} - drypoint");
        self.wait_for(&title, |viewer| viewer.xdotool(&["getwindowname", &viewer.window]) == title);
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
        let start = Instant::now();
        while !test(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}\n{}", self.errors());
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn errors(&self) -> String {
        fs::read_to_string(self.file("errors.txt")).unwrap()
    }

    fn script(&self, words: &str) {
        self.xdotool(&words.split(' ').collect::<Vec<_>>());
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        let output = output.expect("the viewer's tests need xdotool");
        assert!(output.status.success(), "xdotool {arguments:?}: {output:?}\n{}", self.errors());
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}
