//! Work on all cores. No result depends on their number.

mod arrays;
mod jobs;
mod sort;

pub(crate) use arrays::{RUN, in_runs, mapped, shared, tabulated, unshared, unzipped, zeroed};
pub(crate) use jobs::{BLOCK, Jobs, blocks, gathered, update_both};
pub(crate) use sort::{Buckets, inverse, sorted_order};
