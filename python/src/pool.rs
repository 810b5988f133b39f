//! The threads that do all the work, while the caller waits without the GIL and listens for signals.
//!
//! Rayon's global pool is never used: a forked child would inherit it without its threads. So every call into the core
//! that may run in parallel goes through [`run`].

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use drypoint::{Error, batch};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

/// How often a waiting caller looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// That of a program's main thread. A worker that waits within one view takes up another on the same stack.
const STACK_BYTES: usize = 8 << 20;

/// Made on first use.
static POOL: Mutex<Option<ThreadPool>> = Mutex::new(None);
/// Its size, or 0 for rayon's default.
static THREADS: AtomicUsize = AtomicUsize::new(0);
/// Jobs that have not ended, with those that their callers have left.
static JOBS: AtomicUsize = AtomicUsize::new(0);
/// Threads that are about to fork. No job starts meanwhile.
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// It is locked only under the GIL, so never while another thread forks.
fn pool(_: Python) -> MutexGuard<'static, Option<ThreadPool>> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_for_none(py: Python, count: &AtomicUsize) {
    while count.load(SeqCst) > 0 {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

/// Runs a job, and turns a panic into an exception. If a signal's handler raises, this returns at once, and sets the
/// job's flag so that it can end early.
pub fn run<T: Send + 'static>(
    py: Python,
    job: impl FnOnce(&AtomicBool) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let ((sender, mut receiver), abandoned) = (mpsc::sync_channel(1), Arc::new(AtomicBool::new(false)));
    let flag = Arc::clone(&abandoned);
    spawn(py, move || {
        // Nobody may be listening any more.
        let _ = sender.send(batch::guarded(|| Ok(job(&flag))));
    })?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(outcome) => return outcome.map_err(exception)?,
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| abandoned.store(true, SeqCst))?,
            Err(RecvTimeoutError::Disconnected) => unreachable!("a job always answers"),
        }
    }
}

fn spawn(py: Python, job: impl FnOnce() + Send + 'static) -> PyResult<()> {
    wait_for_none(py, &FORKS);
    let mut pool = pool(py);
    let pool = match &mut *pool {
        Some(pool) => pool,
        none => {
            let builder = ThreadPoolBuilder::new().num_threads(THREADS.load(SeqCst)).stack_size(STACK_BYTES);
            let built = builder.thread_name(|index| format!("drypoint-{index}")).build();
            none.insert(built.map_err(|error| exception(Error::failed("cannot start threads", error)))?)
        }
    };
    JOBS.fetch_add(1, SeqCst);
    pool.spawn(|| {
        job();
        JOBS.fetch_sub(1, SeqCst);
    });
    Ok(())
}

/// The old threads end once their jobs have.
#[pyfunction]
pub fn set_threads(py: Python, count: usize) {
    THREADS.store(count, SeqCst);
    pool(py).take();
}

/// Waits for every job, so that a child inherits no lock that is held.
#[pyfunction]
pub fn before_fork(py: Python) {
    FORKS.fetch_add(1, SeqCst);
    wait_for_none(py, &JOBS);
}

#[pyfunction]
pub fn after_fork(py: Python, in_child: bool) {
    if in_child {
        FORKS.store(0, SeqCst);
        // Dropping it would signal threads that are not there.
        std::mem::forget(pool(py).take());
    } else {
        // The module may have been imported after this fork began.
        let _ = FORKS.try_update(SeqCst, SeqCst, |forks| forks.checked_sub(1));
    }
}
