//! The catalogue's data, and downloads from servers and proxies on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::thread::JoinHandle;

use super::entry::{Likeness, Source};
use super::{Entry, Host, ModelCache};
use crate::Model;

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

/// Hands the first connection to `talk`. Returns the port's address, and the thread.
fn listen<T: Send + 'static>(talk: impl FnOnce(TcpStream) -> T + Send + 'static) -> (String, JoinHandle<T>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (listener.local_addr().unwrap().to_string(), std::thread::spawn(move || talk(listener.accept().unwrap().0)))
}

/// Answers an HTTP request, and returns its first line.
fn answer(mut stream: impl Read + Write, status: &str, length: usize, body: &str) -> std::io::Result<String> {
    let lines = BufReader::new(&mut stream).lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let mut request = lines.collect::<Result<Vec<_>, _>>()?;
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")?;
    stream.flush().map(|()| request.remove(0))
}

/// Answers one request. Returns the server's URL, and a thread that ends with the request's first line.
fn serve(status: &'static str, length: usize, body: &'static str) -> (String, JoinHandle<String>) {
    let (address, server) = listen(move |stream| answer(stream, status, length, body).unwrap());
    (format!("http://{address}"), server)
}

#[test]
fn only_a_file_in_the_cache_goes_back_to_its_name() {
    let (cache, chosen) = (ModelCache::default(), ModelCache::at("meshes"));
    let bunny = |cache: &ModelCache| cache.path_of(Entry::named("bunny").unwrap().source.as_ref().unwrap()).unwrap();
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
    let (cache, (base, server)) = (ModelCache::at(folder.path().join("new")), serve("200 OK", 3, "abc"));
    let host = Host::mirror(&base);
    assert!(host.fetch(&abc(), &cache).unwrap());
    assert_eq!(server.join().unwrap(), "GET /some/where/abc.ply HTTP/1.1");
    assert_eq!(std::fs::read(cache.path_of(&abc()).unwrap()).unwrap(), b"abc");
    assert!(!host.fetch(&abc(), &cache).unwrap());
}

#[test]
fn a_failed_download_leaves_nothing() {
    for (status, length, body, cause) in
        [("200 OK", 3, "abd", "SHA-256"), ("404 Not Found", 0, "", "404"), ("200 OK", 30, "abc", "cannot download")]
    {
        let folder = tempfile::tempdir().unwrap();
        let host = Host::mirror(&serve(status, length, body).0);
        let error = host.fetch(&abc(), &ModelCache::at(folder.path().join("new"))).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("abc.ply"), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn another_file_of_the_same_name_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("abc.ply"), "mine").unwrap();
    assert!(Host::mirror(&serve("200 OK", 3, "abc").0).fetch(&abc(), &ModelCache::at(folder.path())).is_err());
    assert_eq!(std::fs::read(folder.path().join("abc.ply")).unwrap(), b"mine");
}

/// The child process of [`fetch_with`].
#[test]
#[ignore = "other tests run it, in an environment of their own"]
fn fetch_as_the_environment_says() {
    let (folder, base) = (tempfile::tempdir().unwrap(), std::env::var("BASE").unwrap());
    let fetched = Host::through_proxy(&base).and_then(|host| host.fetch(&abc(), &ModelCache::at(folder.path())));
    assert!(fetched.unwrap_or_else(|error| panic!("{error}")));
}

/// Fetches [`abc`] from `base`, in a process whose only proxy and certificate variables are these.
fn fetch_with(base: &str, variables: &[(&str, &str)]) -> Result<(), String> {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let is_network = |name: &str| name.to_uppercase().ends_with("_PROXY") || name.starts_with("SSL_CERT_");
    let rest = std::env::vars_os().filter(|(name, _)| !name.to_str().is_some_and(is_network));
    child.env_clear().envs(rest).env("BASE", base).envs(variables.iter().copied());
    let output = child.args(["--ignored", "fetch_as_the_environment_says"]).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if text.contains("ok. 1 passed") { Ok(()) } else { Err(text) }
}

/// A port that must not be connected to, its URL, and a test of whether it was.
fn forbidden_server() -> (String, impl Fn() -> bool) {
    let (sender, reached) = std::sync::mpsc::channel();
    let (address, _) = listen(move |_stream| sender.send(()));
    (format!("http://{address}"), move || reached.try_recv().is_ok())
}

#[test]
fn a_socks_proxy_carries_the_download() {
    for (variable, scheme) in [("ALL_PROXY", "socks5"), ("all_proxy", "socks5h")] {
        // RFC 1928, with no authentication and an IPv4 target. The proxy then answers for the server.
        let (address, proxy) = listen(|mut stream| {
            let (mut greeting, mut request) = ([0; 3], [0; 10]);
            stream.read_exact(&mut greeting).unwrap();
            stream.write_all(&[5, 0]).unwrap();
            stream.read_exact(&mut request).unwrap();
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
            answer(stream, "200 OK", 3, "abc").unwrap();
            let [5, 1, 0, 1, a, b, c, d, high, low] = request else { panic!("{request:?}") };
            format!("http://{a}.{b}.{c}.{d}:{}", u16::from_be_bytes([high, low]))
        });
        let (base, was_reached) = forbidden_server();
        fetch_with(&base, &[(variable, &format!("{scheme}://{address}"))]).unwrap();
        assert!(proxy.join().unwrap() == base && !was_reached());
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_not_bypassed() {
    let hangs_up = listen(drop).0;
    for (proxy, cause) in [
        (format!("socks5://{hangs_up}"), "cannot download"),
        (format!("socks6://me:secret@{hangs_up}"), "ALL_PROXY is not"),
        (format!("socks5://{hangs_up} "), "ALL_PROXY is not"),
    ] {
        let (base, was_reached) = forbidden_server();
        let error = fetch_with(&base, &[("ALL_PROXY", &proxy)]).unwrap_err();
        assert!(error.contains(cause) && !error.contains("secret") && !was_reached(), "{error}");
    }
    fetch_with(&serve("200 OK", 3, "abc").0, &[("ALL_PROXY", "")]).unwrap();
}

/// On Linux, `SSL_CERT_FILE` names the system's certificates.
#[test]
#[cfg(target_os = "linux")]
fn a_server_is_trusted_only_if_the_system_trusts_it() {
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, PrivateKeyDer};
    use rustls::{ServerConfig, ServerConnection, StreamOwned};

    let folder = tempfile::tempdir().unwrap();
    let [own, other] = ["own", "other"].map(|name| {
        let words = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key -out {name}.pem \
             -subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        );
        let made = Command::new("openssl").args(words.split(' ')).current_dir(&folder).output();
        assert!(made.expect("this test needs openssl").status.success());
        folder.path().join(name).with_extension("pem")
    });
    let fetch_trusting = |trusted: &Path| {
        let chain = vec![CertificateDer::from_pem_file(&own).unwrap()];
        let key = PrivateKeyDer::from_pem_file(own.with_extension("key")).unwrap();
        let config =
            ServerConfig::builder_with_provider(super::fetch::cryptography()).with_safe_default_protocol_versions();
        let config = config.unwrap().with_no_client_auth().with_single_cert(chain, key).unwrap();
        let tls = ServerConnection::new(config.into()).unwrap();
        let (address, _) = listen(|stream| answer(StreamOwned::new(tls, stream), "200 OK", 3, "abc"));
        fetch_with(&format!("https://{address}"), &[("SSL_CERT_FILE", trusted.to_str().unwrap())])
    };
    fetch_trusting(&own).unwrap();
    assert!(fetch_trusting(&other).unwrap_err().contains("UnknownIssuer"));
}
