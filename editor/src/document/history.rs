//! The designer's own edits. A step is whole texts before and after, so every edit undoes the same way.

use kumite_engine::Source;
use std::collections::BTreeMap;

const KEPT_STEPS: usize = 2_000;

/// For each file, its source before and after a change; `None` where there is no such file.
pub(super) type Transitions = BTreeMap<String, [Option<Source>; 2]>;

pub(super) struct Step {
    pub label: String,
    pub files: Transitions,
}

#[derive(Default)]
pub(super) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// Whether the last step is still being dragged, and so takes in the next.
    pub in_gesture: bool,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        match self.done.last_mut().filter(|_| self.in_gesture) {
            Some(last) => {
                for (path, [before, after]) in step.files {
                    last.files.entry(path).or_insert([before, None])[1] = after;
                }
            }
            None => self.done.push(step),
        }
        self.done.drain(..self.done.len().saturating_sub(KEPT_STEPS));
    }
}
