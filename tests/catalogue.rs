//! The catalogue, its names on the command line, and downloads from a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::thread::JoinHandle;

use drypoint::Model;
use drypoint::catalogue::{Entry, Host, Likeness, Shelf, Source};

const TETRAHEDRON: &str = "OFF\n4 4 0\n0 0 0\n2 0 0\n0 3 0\n0 0 5\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";

/// A file that holds "abc", whose hash is the example in the SHA-256 standard.
fn abc() -> Source {
    Source {
        owner: None,
        terms: "none".into(),
        file: "abc.ply".into(),
        path: "some/where/abc.ply".into(),
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad".into(),
    }
}

/// Answers one request. Returns the server's address, and a thread that ends with the request's first line.
fn serve(status: &str, length: usize, body: &str) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}");
    let server = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let mut request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        stream.write_all(response.as_bytes()).unwrap();
        request.remove(0)
    });
    (base, server)
}

/// Runs the program in `folder`, and returns its status and all that it printed.
fn run(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    let output = program.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn only_a_file_in_the_cache_goes_back_to_its_name() {
    let (cache, chosen) = (Shelf::default(), Shelf::at("meshes"));
    let bunny = |shelf: &Shelf| shelf.place(Entry::named("bunny").unwrap().source.as_ref().unwrap()).unwrap();
    assert_eq!(cache.portable(&bunny(&cache)), Path::new("bunny"));
    assert_eq!(cache.portable(&bunny(&chosen)), bunny(&chosen));
    assert_eq!(chosen.portable(&bunny(&chosen)), bunny(&chosen));
}

#[test]
fn every_entry_is_complete() {
    for entry in Entry::all() {
        assert!(entry.as_in_papers().unwrap().preparation.as_is);
        assert!(std::ptr::eq(Entry::named(&entry.name).unwrap(), entry), "{} appears twice", entry.name);
        assert_eq!(entry.source.is_none(), entry.likeness == Likeness::StandIn, "{}", entry.name);
        if let Some(source) = &entry.source {
            let is_hash = |text: &str, digits| text.len() == digits && text.chars().all(|c| c.is_ascii_hexdigit());
            assert!(is_hash(&source.sha256, 64) && is_hash(source.path.split('/').nth(2).unwrap(), 40));
        }
    }
    assert_eq!(Entry::all().iter().filter(|entry| entry.table.is_some()).count(), 15);
}

#[test]
fn stand_ins_are_within_a_percent_of_the_papers_counts() {
    for entry in Entry::all().iter().filter(|entry| entry.source.is_none()) {
        let model = Model::open(&entry.name, &entry.as_in_papers().unwrap().preparation).unwrap();
        let vertices = model.report().vertices;
        assert!(entry.table.is_none_or(|row| vertices.abs_diff(row.vertices) < row.vertices / 100), "{}", entry.name);
        assert!(entry.title().contains("stand-in"));
    }
}

#[test]
fn a_file_is_fetched_once() {
    let folder = tempfile::tempdir().unwrap();
    let (shelf, (base, server)) = (Shelf::at(folder.path().join("new")), serve("200 OK", 3, "abc"));
    let host = Host::mirror(&base);
    assert!(host.fetch(&abc(), &shelf).unwrap());
    assert_eq!(server.join().unwrap(), "GET /some/where/abc.ply HTTP/1.1");
    assert_eq!(std::fs::read(shelf.place(&abc()).unwrap()).unwrap(), b"abc");
    assert!(!host.fetch(&abc(), &shelf).unwrap());
}

#[test]
fn a_failed_download_leaves_nothing() {
    for (status, length, body, cause) in
        [("200 OK", 3, "abd", "SHA-256"), ("404 Not Found", 0, "", "404"), ("200 OK", 30, "abc", "cannot download")]
    {
        let folder = tempfile::tempdir().unwrap();
        let host = Host::mirror(&serve(status, length, body).0);
        let error = host.fetch(&abc(), &Shelf::at(folder.path().join("new"))).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("abc.ply"), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn another_file_of_the_same_name_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("abc.ply"), "mine").unwrap();
    assert!(Host::mirror(&serve("200 OK", 3, "abc").0).fetch(&abc(), &Shelf::at(folder.path())).is_err());
    assert_eq!(std::fs::read(folder.path().join("abc.ply")).unwrap(), b"mine");
}

#[test]
fn the_command_shows_the_terms_and_refuses_a_wrong_file() {
    let folder = tempfile::tempdir().unwrap();
    let (base, server) = serve("200 OK", 3, "abc");
    let (status, text) = run(folder.path(), &format!("models fetch horse --mirror {base} --models here"));
    assert!(status == Some(1) && text.contains("Cyberware") && text.contains("SHA-256"), "{text}");
    assert!(server.join().unwrap().contains("/horse.ply"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_name_serves_as_a_mesh_and_brings_a_view_that_flags_override() {
    let folder = tempfile::tempdir().unwrap();
    let (status, text) = run(folder.path(), "info david --models .");
    assert!(status == Some(1) && text.contains("drypoint models fetch david"), "{text}");

    std::fs::write(folder.path().join("david.off"), TETRAHEDRON).unwrap();
    let listing = run(folder.path(), "models --models .").1;
    assert!(listing.lines().any(|line| line.starts_with("david (coarser copy)") && line.contains("present")));
    let picture = |arguments: &str| {
        let (status, text) = run(folder.path(), &format!("render {arguments} --models . --size 64 -o out.png"));
        assert_eq!(status, Some(0), "{text}");
        std::fs::read(folder.path().join("out.png")).unwrap()
    };
    let view = Entry::named("david").unwrap().view().unwrap().flags().join(" ");
    assert_eq!(picture("david"), picture(&format!("david.off {view}")));
    assert_ne!(picture("david"), picture("david.off"));
    assert_eq!(picture("david --up y --azimuth 30 --elevation 15"), picture("david.off"));
}
