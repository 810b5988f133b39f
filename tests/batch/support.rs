//! A scratch folder in which the program is run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use drypoint::mesh::shapes;
use nalgebra::Vector3;
use serde_json::Value;

/// A ball far from the origin and not of unit size, so that units and frames cannot be mixed up unseen.
pub const CENTRE: Vector3<f64> = Vector3::new(100.0, -40.0, 7.0);
pub const RADIUS: f64 = 12.0;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Writes the ball, stretched along each axis.
    pub fn ellipsoid(&self, name: &str, splits: u32, stretch: [f64; 3]) {
        let ball = shapes::sphere(splits);
        let points = ball.positions().iter().map(|p| CENTRE + p.cast().component_mul(&Vector3::from(stretch)) * RADIUS);
        let vertices = points.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z));
        let faces = ball.triangles().iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        self.write(name, &vertices.chain(faces).collect::<String>());
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_drypoint"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// Runs the program, checks its status, and returns all that it printed.
    #[track_caller]
    pub fn run(&self, words: &str, status: i32) -> String {
        let run = self.command(words).output().unwrap();
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert_eq!(run.status.code(), Some(status), "{words}: {printed}");
        printed
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn floats(&self, name: &str, [width, height]: [usize; 2]) -> Vec<f32> {
        let bytes = fs::read(self.path(name)).unwrap();
        let (header, values) = bytes.split_at(10 + usize::from(bytes[8]));
        assert!(String::from_utf8_lossy(header).contains(&format!("'shape': ({height}, {width})")));
        assert_eq!(values.len(), 4 * width * height);
        bytemuck::pod_collect_to_vec(values)
    }

    /// A PNG's bytes, with the channels that it has.
    pub fn pixels(&self, name: &str) -> Vec<u8> {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(fs::read(self.path(name)).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    }

    pub fn files<T>(&self, folder: &str, about: impl Fn(&Path) -> T) -> BTreeMap<String, T> {
        let files = walkdir::WalkDir::new(self.path(folder)).into_iter().flatten().filter(|file| file.path().is_file());
        let name = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().display().to_string().replace('\\', "/");
        files.map(|file| (name(file.path()), about(file.path()))).collect()
    }

    pub fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files(folder, |path| fs::read(path).unwrap())
    }

    pub fn times(&self, folder: &str) -> BTreeMap<String, SystemTime> {
        self.files(folder, |path| path.metadata().unwrap().modified().unwrap())
    }

    /// Runs a command that must stop at a conflict, and change nothing in `folder`. Returns its message.
    #[track_caller]
    pub fn refused(&self, words: &str, folder: &str) -> String {
        let before = (self.contents(folder), self.times(folder));
        let printed = self.run(words, 1);
        assert!(printed.contains("--overwrite") && printed.contains("another folder"), "{printed}");
        assert!(before == (self.contents(folder), self.times(folder)), "{words}");
        printed
    }

    /// Runs a command, and returns the files in `folder` that it wrote or removed, but for records and manifests.
    #[track_caller]
    pub fn changed_by(&self, words: &str, folder: &str) -> Vec<String> {
        let before = self.times(folder);
        self.run(words, 0);
        let after = self.times(folder);
        let names: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let changed = names.into_iter().filter(|&name| before.get(name) != after.get(name));
        changed.filter(|name| !name.ends_with("record.json") && !name.starts_with("manifest")).cloned().collect()
    }

    /// The files that a manifest lists, in its order.
    pub fn listed(&self, manifest: &str) -> Vec<String> {
        let manifest = self.json(manifest);
        let views = manifest["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["views"].as_array().unwrap());
        let files = views.flat_map(|view| view["files"].as_object().unwrap().values());
        files.map(|file| file.as_str().unwrap().to_owned()).collect()
    }

    /// Changes a file's bytes.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.path(name)).unwrap();
        change(&mut bytes);
        fs::write(self.path(name), bytes).unwrap();
    }
}
