//! Display servers of a test's own, which show nothing.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Waits until the test passes, and says whether it did.
pub fn eventually(mut test: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !test() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

/// Ends a process when a test does. Xvfb needs SIGTERM to remove its socket.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = (Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status(), self.0.wait());
        }
    }
}

/// An X server with no window manager.
pub struct Xvfb {
    _process: Process,
    pub display: String,
}

impl Xvfb {
    pub fn start() -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset", "-r"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
        Self { _process: server, display: format!(":{}", number.unwrap()) }
    }
}

/// A Wayland compositor whose one window fills its output.
pub struct Weston {
    _process: Process,
    folder: TempDir,
}

impl Weston {
    /// Weston's headless backend has no keyboard or pointer, so this one takes them from an X server.
    pub fn within(server: &Xvfb) -> Self {
        let arguments = ["--backend=x11-backend.so", "--use-pixman", "--width=1280", "--height=800"];
        Self::start(Command::new("weston").args(arguments).env("DISPLAY", &server.display))
    }

    /// With no output, every window is hidden.
    pub fn without_outputs() -> Self {
        Self::start(Command::new("weston").args(["--backend=headless-backend.so", "--no-outputs"]))
    }

    fn start(command: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // A slow frame between a key's press and release must not repeat it.
        let settings = "[core]\nshell=kiosk-shell.so\nidle-time=0\n[keyboard]\nrepeat-rate=0\n";
        fs::write(folder.path().join("weston.ini"), settings).unwrap();
        command.arg("--socket=socket").envs(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())));
        let process = Process(command.stderr(Stdio::null()).spawn().expect("these tests need weston"));
        let weston = Self { _process: process, folder };
        assert!(eventually(|| weston.socket().exists()), "Weston did not start");
        weston
    }

    /// What `WAYLAND_DISPLAY` takes.
    pub fn socket(&self) -> std::path::PathBuf {
        self.folder.path().join("socket")
    }
}
