//! What training needs from its caller, since the engine has no threads and no clock.

use super::{Restart, Snapshot};
use std::sync::OnceLock;

/// The caller asked for the work to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Stopped;

/// What there is to tell while training goes on.
pub enum News<'a> {
    /// `done` of a stage's `total` steps are over.
    Progress {
        stage: &'static str,
        done: usize,
        total: usize,
    },
    Snapshot(&'a Snapshot),
    Restart(Restart),
}

pub trait Workshop: Sync {
    /// Calls `work` once with each number below `count`, in any order and on any threads.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) -> Result<(), Stopped>;

    fn tell(&self, news: News);
}

impl dyn Workshop + '_ {
    /// The results are in the tasks' order, whichever thread made each.
    pub(super) fn map<Task: Sync, T: Send + Sync>(
        &self,
        tasks: &[Task],
        work: impl Fn(&Task) -> T + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let results = Vec::from_iter(tasks.iter().map(|_| OnceLock::new()));
        self.each(tasks.len(), &|place| drop(results[place].set(work(&tasks[place]))))?;
        results.into_iter().map(|result| result.into_inner().ok_or(Stopped)).collect()
    }
}
