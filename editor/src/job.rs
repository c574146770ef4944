//! Work that is done off the window's thread.

use crate::progress::Progress;
use anyhow::{Result, anyhow};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::time::Duration;

/// How often the window is drawn while there is progress to show.
const REDRAW: Duration = Duration::from_millis(100);

/// Dropping a job cancels it, and drops its result.
pub struct Job<T> {
    result: Receiver<Result<T>>,
    progress: Progress,
}

impl<T: Send + 'static> Job<T> {
    /// The window is drawn again whenever there is news.
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let ((sender, result), progress) = (mpsc::channel(), Progress::hidden());
        let (context, reported) = (context.clone(), progress.clone());
        std::thread::spawn(move || {
            let outcome = in_own_pool(&context, &reported, work);
            let _ = sender.send(outcome);
            context.request_repaint();
        });
        Self { result, progress }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    /// Empties `slot` when its job has ended, and gives the result.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(fault()),
            Ok(result) => result,
        };
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// The window loads files and pictures through rayon's global pool, and must never queue there
/// behind a long job.
fn in_own_pool<T: Send + 'static>(
    context: &egui::Context,
    progress: &Progress,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    // Without a handler, a panic in the work would end the editor.
    let pool = rayon::ThreadPoolBuilder::new().panic_handler(drop).build()?;
    let ((sender, result), reported) = (mpsc::channel(), progress.clone());
    pool.spawn(move || drop(sender.send(work(&reported))));
    let mut shown = (progress.share(), progress.stage());
    loop {
        match result.recv_timeout(REDRAW) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => return Err(fault()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let now = (progress.share(), progress.stage());
        if now != shown {
            shown = now;
            context.request_repaint();
        }
    }
}

fn fault() -> anyhow::Error {
    anyhow!("the work stopped on a fault of the editor's own")
}
