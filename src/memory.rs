//! Refuses a job that cannot fit in memory, before a failed allocation or the kernel ends the process.
//!
//! An estimate is held against the ceiling, not against what is free, so the answer does not change from run to run.

use crate::{Error, Result};

/// No process runs with less than this, so the system is not asked about smaller jobs.
const ALWAYS_FITS: u64 = 32 << 20;

/// The address space of the program itself: its libraries, and its threads' stacks and heaps.
const PROGRAM_SPACE: u64 = 192 << 20;

/// Refuses `job`, a phrase such as "a picture of 9000 × 9000 pixels", if it needs more `bytes` than the process may
/// have.
pub(crate) fn require(bytes: u64, job: &str) -> Result<()> {
    if bytes <= ALWAYS_FITS {
        return Ok(());
    }
    let resident = [machine(), control_group()].into_iter().flatten().min().unwrap_or(u64::MAX);
    let space = resource_limit().unwrap_or(u64::MAX).min(usize::MAX as u64);
    // A limit on address space also counts what the allocator has reserved and not touched: up to a third more.
    let mapped = bytes.saturating_add(bytes / 3 + PROGRAM_SPACE);
    match [(bytes, resident), (mapped, space)].into_iter().filter(|pair| pair.0 > pair.1).min_by_key(|pair| pair.1) {
        Some((needed, allowed)) => Err(Error::Memory { job: job.into(), needed, allowed }),
        None => Ok(()),
    }
}

/// Physical memory and swap, where the system tells.
fn machine() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    Some(system.total_memory() + system.total_swap()).filter(|&bytes| bytes > 0)
}

/// `ulimit -v` and `ulimit -d`.
#[cfg(all(unix, not(target_os = "openbsd")))]
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn resource_limit() -> Option<u64> {
    None
}

/// Linux's limit on a container, a service or a cluster's job. `sysinfo` looks only at the root group.
fn control_group() -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(path).ok();
    lowest_group_limit(&cfg!(target_os = "linux").then(|| read("/proc/self/cgroup"))??, read)
}

/// The lowest limit on the groups in `membership` and on their ancestors, in version 1 or 2 of the interface.
fn lowest_group_limit(membership: &str, read: impl Fn(&str) -> Option<String>) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let lineage = std::iter::successors(Some(group), |group| Some(group.rsplit_once('/')?.0));
        lineage.filter_map(|group| read(&format!("{mount}{group}/{file}"))?.trim().parse::<u64>().ok()).min()
    };
    membership.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_gives_both_figures() {
        require(2 * ALWAYS_FITS, "a small job").unwrap();
        let error = require(5_000_000_000_000_000, "a vast job").unwrap_err();
        assert!(error.to_string().starts_with("a vast job needs about "), "{error}");
        assert!(
            matches!(error, Error::Memory { needed, allowed, .. } if needed >= 5_000_000_000_000_000 && allowed <= machine().unwrap())
        );
    }

    #[test]
    fn a_control_group_is_bound_by_its_ancestors() {
        let read = |path: &str| match path {
            "/sys/fs/cgroup/jobs/7/step/memory.max" => Some("max\n".into()),
            "/sys/fs/cgroup/jobs/7/memory.max" => Some("4000\n".into()),
            "/sys/fs/cgroup/jobs/memory.max" => Some("9000\n".into()),
            "/sys/fs/cgroup/memory/memory.limit_in_bytes" => Some("3000\n".into()),
            _ => None,
        };
        assert_eq!(lowest_group_limit("0::/jobs/7/step\n", read), Some(4000));
        assert_eq!(lowest_group_limit("5:cpu:/jobs/7\n4:memory:/docker/a\n0::/\n", read), Some(3000));
        assert_eq!(lowest_group_limit("0::/other\n", read), None);
    }
}
