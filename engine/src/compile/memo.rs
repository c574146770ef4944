//! Remembering what was compiled, so that a change recompiles only what it touches.

use std::collections::HashMap;

/// Results by a hash of all that they were made from.
pub(super) struct Memo<T>(HashMap<u64, (T, u32)>);

/// Long enough for an undo to find its result, and for a second pass not to evict the first's.
const KEPT_SWEEPS: u32 = 8;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get_or(&mut self, key: u64, make: impl FnOnce() -> T) -> T {
        let (value, unused) = self.0.entry(key).or_insert_with(|| (make(), 0));
        *unused = 0;
        value.clone()
    }

    pub fn has(&self, key: u64) -> bool {
        self.0.contains_key(&key)
    }

    /// Forgets what has not been asked for lately.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, unused)| {
            *unused += 1;
            *unused <= KEPT_SWEEPS
        });
    }
}
