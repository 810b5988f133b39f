//! The program between standard input and standard output.
#![cfg(feature = "cli")]

use std::io::Write;
use std::process::{Command, Output, Stdio};

const OBJ: &str = "# A tetrahedron\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const BODY: &str = "0 0 0\n1 0 0\n0 2 0\n0 0 3\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";
const PLY_HEADER: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
                          element face 4\nproperty list uchar int vertex_indices\nend_header\n";

fn run(line: &str, input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    command.args(line.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.current_dir(env!("CARGO_TARGET_TMPDIR")).spawn().unwrap();
    // A refusal may come before anything is read.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

fn succeed(line: &str, input: &[u8]) -> Vec<u8> {
    let output = run(line, input);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Its header reads like a text STL's.
fn binary_stl() -> Vec<u8> {
    let corners: [[f32; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
    let mut bytes = [format!("{:80}", "solid").as_bytes(), &4u32.to_le_bytes()].concat();
    for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
        bytes.extend([0; 12]);
        bytes.extend(face.iter().flat_map(|&corner| corners[corner]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

#[test]
fn a_piped_mesh_gives_its_files_picture() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(OBJ.as_bytes()).unwrap();
    let files = [
        ("obj", OBJ.into()),
        ("obj", [0xfeff].into_iter().chain(OBJ.encode_utf16()).flat_map(u16::to_le_bytes).collect()),
        ("obj.gz", packed.finish().unwrap()),
        ("off", format!("# A comment\nOFF\n4 4 0\n{BODY}").into()),
        ("off", format!("4 4 0\n{BODY}").into()),
        ("ply", format!("{PLY_HEADER}{BODY}").into()),
        ("stl", binary_stl()),
    ];
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    for (extension, bytes) in files {
        std::fs::write(folder.join(format!("piped.{extension}")), &bytes).unwrap();
        succeed(&format!("render piped.{extension} --size 64 -o piped.png"), &[]);
        let from_file = std::fs::read(folder.join("piped.png")).unwrap();
        assert!(succeed("render - --size 64 -o -", &bytes) == from_file, "{extension}");
    }
}

#[test]
fn every_format_goes_to_standard_output() {
    let lines = [
        ("render - --size 64 -o - --format svg", "<"),
        ("render - --size 64 -o - --format PDF", "%PDF"),
        ("render - --size 64 -o - --format gif --turntable 2", "GIF89a"),
        ("lines - -o -", "ply\n"),
        ("info - --json", "{"),
    ];
    for (line, start) in lines {
        assert!(succeed(line, OBJ.as_bytes()).starts_with(start.as_bytes()), "{line}");
    }
}

#[test]
fn a_failure_writes_nothing_there() {
    let cases = [
        ("render - -o -", "", 1, "standard input: the file is empty"),
        ("render - -o -", "<html></html>", 1, "standard input: it is a web page"),
        ("render - -o -", "v 0 0 0\nf 1 2 3\n", 1, "standard input: "),
        ("render - -o - --turntable 3", OBJ, 2, "--format gif"),
        ("render - -o other.png --format svg", OBJ, 2, "end the name in .svg"),
    ];
    for (line, input, status, message) in cases {
        let output = run(line, input.as_bytes());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && output.stdout.is_empty() && said.contains(message), "{said}");
    }
}
