//! How far long work has got, and whether it is still wanted.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The one handle that work reports to, from any thread, in the editor and on the command line.
/// Its clones are the same handle.
#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    cancelled: Arc<AtomicBool>,
}

/// The work was stopped before it had a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// Draws nothing itself: for a window that reads it, or a test.
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), cancelled: Arc::default() }
    }

    /// A bar on standard error, if that is a terminal. It is cleared when the handle is dropped.
    pub fn on_stderr() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
            .expect("a valid template");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, cancelled: Arc::default() }
    }

    /// Starts a stage of `total` steps, with none done.
    pub fn begin(&self, stage: impl Into<String>, total: usize) {
        self.report(stage, 0, total);
    }

    /// Counts steps of the stage as done, and says whether to go on.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        self.bar.inc(steps as u64);
        self.check()
    }

    /// For work that does its own counting.
    pub fn report(&self, stage: impl Into<String>, done: usize, total: usize) {
        self.bar.set_message(stage.into());
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
    }

    /// Says whether to go on. It is cheap enough for an inner loop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn stage(&self) -> String {
        self.bar.message()
    }

    /// How much of the stage is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        (self.bar.position() as f32 / self.bar.length().unwrap_or(0).max(1) as f32).min(1.0)
    }

    /// Prints a line on standard error without tearing the bar.
    pub fn print(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }
}
