//! The last run's scores, which are kept in the game's folder so that the next can say what changed.

use super::{Change, Report};
use anyhow::{Context, Result};
use kumite_runtime::{GameFolder, atomic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A match-up's two latest scores that differ, each as the first fighter's share and the matches played.
#[derive(Clone, Copy, Deserialize, Serialize)]
struct Kept {
    latest: (f64, u32),
    before: Option<(f64, u32)>,
}

/// Fills in each match-up's change, and keeps this run for the next. Each level has runs of its own.
/// Repeating a run changes nothing: it is still compared with the one before, and so prints the same.
pub fn compare_with_last_run(folder: &GameFolder, report: &mut Report) -> Result<()> {
    let path = format!(".kumite/balance-{}.json", report.level.word());
    // A record that is missing or damaged means only that there is nothing to compare with.
    let read = folder.read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut kept: BTreeMap<String, Kept> = read.unwrap_or_default();
    for match_up in &mut report.match_ups {
        // By ids in order, so that reordering the roster loses nothing.
        let [first, second] = &match_up.fighters;
        let (key, sign) = if first <= second {
            (format!("{first}/{second}"), 1.0)
        } else {
            (format!("{second}/{first}"), -1.0)
        };
        let latest = (0.5 + sign * (match_up.score.rate - 0.5), match_up.matches);
        let is_repeat = |old: &Kept| old.latest.1 == latest.1 && (old.latest.0 - latest.0).abs() < 1e-9;
        let before =
            kept.get(&key).and_then(|old| if is_repeat(old) { old.before } else { Some(old.latest) });
        let change = before.map(|before| Change::between(before, latest));
        match_up.change = change.map(|change| Change { by: sign * change.by, ..change });
        kept.insert(key, Kept { latest, before });
    }
    let write = || atomic::write_file(&folder.locate(&path)?, &serde_json::to_vec(&kept)?);
    write().context("this run could not be kept for the next to compare with")
}
