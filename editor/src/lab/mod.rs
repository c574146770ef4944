//! The lab's work: questions that are answered by playing the game very many times.
//!
//! A tool is a function from a [`Game`](kumite_engine::Game) and a [`Progress`] to a report. Its
//! command and its tab both call that function. The loops that play are in the engine; here they
//! are [`spread`] over the cores.

pub mod balance;
pub mod combos;
pub mod learning;
mod playback;

pub use playback::Playback;

use crate::progress::{Cancelled, Progress};
use rayon::prelude::*;

/// Does `work` for each task on all cores, and counts each as a step of the current stage.
///
/// The results are in the tasks' order. So if each task takes its chance from a seed of its own,
/// and the results are added up afterwards, any number of cores gives the same answer.
pub fn spread<Task: Send, T: Send>(
    progress: &Progress,
    tasks: impl IntoParallelIterator<Item = Task, Iter: IndexedParallelIterator>,
    work: impl Fn(Task) -> T + Sync,
) -> Result<Vec<T>, Cancelled> {
    let each = |task| {
        progress.check()?;
        let result = work(task);
        progress.advance(1).map(|()| result)
    };
    tasks.into_par_iter().with_max_len(1).map(each).collect()
}
