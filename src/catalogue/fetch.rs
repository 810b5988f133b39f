//! Downloads. This is the only code of the crate that uses the network.

use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::CryptoProvider;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::cache::ModelCache;
use super::entry::Source;
use crate::digest::sha256_hex;
use crate::output::{Pending, make_folder};
use crate::{CatalogueError, Error, Result};

/// Far above the catalogue's largest file, so that a faulty server cannot fill the memory.
const MOST_BYTES: u64 = 64 << 20;

/// In the order in which [`Proxy::try_from_env`] reads them.
const PROXY_VARIABLES: [&str; 6] = ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// A server that holds the catalogue's files. Its certificate must be one that the system trusts.
pub struct Host {
    base: String,
    agent: Agent,
}

impl Host {
    /// GitHub, where the files are published. It is reached through the user's proxy, if one is set.
    pub fn public() -> Result<Self> {
        Self::through_proxy("https://raw.githubusercontent.com")
    }

    /// A server with the same layout below `base`. It is reached directly, whatever proxy is set.
    pub fn mirror(base: &str) -> Self {
        Self::new(base, None)
    }

    /// ureq skips a proxy that it cannot parse and connects directly, so such a one is refused here.
    pub(super) fn through_proxy(base: &str) -> Result<Self> {
        let value = |name| Some((name, std::env::var_os(name).filter(|value| !value.is_empty())?));
        match PROXY_VARIABLES.into_iter().find_map(value) {
            Some((name, value)) if value.to_str().is_none_or(|value| Proxy::new(value).is_err()) => {
                Err(Error::Catalogue(CatalogueError::Proxy(name)))
            }
            _ => Ok(Self::new(base, Proxy::try_from_env())),
        }
    }

    fn new(base: &str, proxy: Option<Proxy>) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography());
        let config = Agent::config_builder()
            .proxy(proxy)
            .tls_config(tls.build())
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(600)));
        Self { base: base.trim_end_matches('/').to_owned(), agent: config.build().into() }
    }

    /// Puts a file in the cache, and returns whether it had to be downloaded. Nothing is written until the whole file
    /// has arrived with the right hash, and a different file of the same name is never replaced.
    pub fn fetch(&self, source: &Source, cache: &ModelCache) -> Result<bool> {
        let path = cache.path_of(source)?;
        if path.exists() {
            return match std::fs::read(&path) {
                Ok(bytes) if sha256_hex(&bytes) == source.sha256 => Ok(false),
                Ok(_) => Err(Error::Catalogue(CatalogueError::Occupied(path))),
                Err(source) => Err(Error::Catalogue(CatalogueError::Unreadable { path, source })),
            };
        }
        let address = format!("{}/{}", self.base, source.path);
        let download = || self.agent.get(&address).call()?.body_mut().with_config().limit(MOST_BYTES).read_to_vec();
        let bytes = download().map_err(|error| {
            Error::Catalogue(CatalogueError::Download { address: address.clone(), source: error.into() })
        })?;
        let found = sha256_hex(&bytes);
        if found != source.sha256 {
            return Err(Error::Catalogue(CatalogueError::WrongHash {
                address,
                found,
                expected: source.sha256.clone(),
            }));
        }
        make_folder(&cache.folder()?)?;
        Pending::create(path)?.finish(|out| out.write_all(&bytes)).map(|()| true)
    }
}

/// ring builds far faster than rustls's default, aws-lc.
#[expect(deprecated, reason = "it has no post-quantum key exchange, which public files with known hashes do not need")]
pub(super) fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
