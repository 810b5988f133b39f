//! The catalogue on the command line.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use drypoint::Scene;

const TETRAHEDRON: &str = "OFF\n4 4 0\n0 0 0\n2 0 0\n0 3 0\n0 0 5\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";

/// Runs the program in `folder`, and returns its status and all that it printed.
fn run(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    let output = program.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_command_shows_the_terms_and_refuses_a_wrong_file() {
    let folder = tempfile::tempdir().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        let request: String =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc").map(|()| request).unwrap()
    });
    let (status, text) = run(folder.path(), &format!("models fetch horse --mirror {base} --models here"));
    assert!(status == Some(1) && text.contains("Cyberware") && text.contains("SHA-256"), "{text}");
    assert!(server.join().unwrap().contains("/horse.ply"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_name_serves_as_a_mesh_and_brings_a_view_that_flags_override() {
    let folder = tempfile::tempdir().unwrap();
    let (status, text) = run(folder.path(), "info david --models .");
    assert!(status == Some(1) && text.contains("`drypoint models fetch david` with the same --models"), "{text}");
    let (status, text) = run(folder.path(), "models fetch goliath");
    assert!(status == Some(2) && text.contains("`drypoint models` lists them"), "{text}");

    std::fs::write(folder.path().join("david.off"), TETRAHEDRON).unwrap();
    let listing = run(folder.path(), "models --models .").1;
    assert!(listing.lines().any(|line| line.starts_with("david (coarser copy)") && line.contains("present")));
    let picture = |arguments: &str| {
        let (status, text) = run(folder.path(), &format!("render {arguments} --models . --size 64 -o out.png"));
        assert_eq!(status, Some(0), "{text}");
        std::fs::read(folder.path().join("out.png")).unwrap()
    };
    let view = Scene::with_good_view("david".as_ref()).unwrap().settings.flags().join(" ");
    assert_eq!(picture("david"), picture(&format!("david.off {view}")));
    assert_ne!(picture("david"), picture("david.off"));
    assert_eq!(picture("david --up y --azimuth 30 --elevation 15"), picture("david.off"));
}
