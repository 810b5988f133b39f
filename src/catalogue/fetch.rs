//! Downloads. This is the only code of the crate that uses the network.

use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::Agent;

use super::{Shelf, Source};
use crate::output::{Pending, make_folder};
use crate::{Error, Result};

/// Far above the catalogue's largest file, so that a faulty server cannot fill the memory.
const MOST_BYTES: u64 = 64 << 20;

/// A server that holds the catalogue's files.
pub struct Host {
    base: String,
    agent: Agent,
}

impl Host {
    /// GitHub, where the files are published. It is reached through the user's proxy, if one is set.
    pub fn public() -> Self {
        Self::new("https://raw.githubusercontent.com", ureq::Proxy::try_from_env())
    }

    /// A server with the same layout below `base`. It is reached directly, whatever proxy is set.
    pub fn mirror(base: &str) -> Self {
        Self::new(base, None)
    }

    fn new(base: &str, proxy: Option<ureq::Proxy>) -> Self {
        let config = Agent::config_builder()
            .proxy(proxy)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(600)));
        Self { base: base.trim_end_matches('/').to_owned(), agent: config.build().into() }
    }

    /// Puts a file on the shelf, and returns whether it had to be downloaded. Nothing is written until the whole file
    /// has arrived with the right hash, and a different file of the same name is never replaced.
    pub fn fetch(&self, source: &Source, shelf: &Shelf) -> Result<bool> {
        let place = shelf.place(source)?;
        if place.exists() {
            let bytes = std::fs::read(&place).map_err(|error| Error::file(&place, error))?;
            return match sha256(&bytes) == source.sha256 {
                true => Ok(false),
                false => Err(Error::file(place, "it is not the catalogue's file; move it away to fetch that one")),
            };
        }
        let address = format!("{}/{}", self.base, source.path);
        let download = || self.agent.get(&address).call()?.body_mut().with_config().limit(MOST_BYTES).read_to_vec();
        let bytes = download().map_err(|error| Error::file(&address, format!("cannot download it: {error}")))?;
        let hash = sha256(&bytes);
        if hash != source.sha256 {
            return Err(Error::file(address, format!("its SHA-256 is {hash}, not {}; it was not kept", source.sha256)));
        }
        make_folder(&shelf.folder()?)?;
        Pending::create(place)?.finish(|out| out.write_all(&bytes)).map(|()| true)
    }
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
