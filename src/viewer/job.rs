//! Long work, off the window's thread.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use drypoint::{Backend, Cpu, Error, Renderer, Result, Settings};

/// What a job draws with. The window's context belongs to the window's thread, so a GPU's method gets another.
pub fn backend(drawn: &[Settings]) -> Result<Box<dyn Backend>> {
    let needs_opengl = drawn.iter().any(|settings| settings.drawing.needs_opengl());
    Ok(if needs_opengl { Box::new(Renderer::headless()?) } else { Box::new(Cpu) })
}

/// Dropping a job discards its result.
pub struct Job<T> {
    step: String,
    steps: Receiver<String>,
    result: Receiver<Result<T>>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    /// `work` is given a way to name each step as it starts.
    pub fn start(step: String, work: impl FnOnce(&dyn Fn(&str)) -> Result<T> + Send + 'static) -> Self {
        let ((name_step, steps), (finish, result)) = (channel(), channel());
        std::thread::spawn(move || {
            // In the global pool, a frame's parallel loops would queue behind this work.
            let pool =
                rayon::ThreadPoolBuilder::new().build().map_err(|error| Error::failed("cannot start threads", error));
            let _ = finish.send(pool.and_then(|pool| pool.install(|| work(&|step| drop(name_step.send(step.into()))))));
        });
        Self { step, steps, result, started: Instant::now() }
    }

    /// Empties the slot if its job has ended, and returns the result.
    pub fn collect(slot: &mut Option<Self>) -> Option<Result<T>> {
        Self::collect_by(slot, Instant::now())
    }

    /// The same, waiting for it until a deadline.
    pub fn collect_by(slot: &mut Option<Self>, deadline: Instant) -> Option<Result<T>> {
        let job = slot.as_mut()?;
        if let Some(step) = job.steps.try_iter().last() {
            job.step = step;
        }
        let result = match job.result.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(result) => result,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => {
                Err(Error::failed(format!("{} failed", job.step), "see the terminal"))
            }
        };
        *slot = None;
        Some(result)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// What it is doing, and for how long it has run.
    pub fn progress(&self) -> String {
        format!("{}… {:.1} s", self.step, self.elapsed().as_secs_f32())
    }
}
