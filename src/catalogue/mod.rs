//! The models that have names: the papers' meshes, which are other people's and must be fetched, and generated
//! stand-ins for those that cannot be had. The data is `models/catalogue.toml`.

mod cache;
mod entry;
mod fetch;
#[cfg(test)]
mod tests;

pub use cache::ModelCache;
pub use entry::Entry;
pub(crate) use entry::{PaperRow, overridden};
pub use fetch::Host;
