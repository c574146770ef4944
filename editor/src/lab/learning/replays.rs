//! Replay files, as lessons for a ghost.

use super::Plan;
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use kumite_engine::ai::learned::Lesson;
use kumite_engine::compile::fold;
use kumite_engine::rules::Fighter;
use kumite_engine::{Game, Slot};
use kumite_runtime::replay::{EXTENSION, Replay};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// About 90 hours of play, whose examples fill a gigabyte.
const MOST_TICKS: usize = 20_000_000;
/// Past this many, replays that are left out are only counted.
const MOST_NAMED: usize = 5;

/// A replay that cannot be used is left out, and `notes` says why.
pub(super) fn lessons(
    game: &Game,
    fighter: &Fighter,
    plan: &Plan,
    progress: &Progress,
    notes: &mut Vec<String>,
) -> Result<Vec<Lesson>> {
    if plan.replays.is_empty() {
        return Ok(Vec::new());
    }
    let files = files(&plan.replays)?;
    let (mut lessons, mut left_out, mut seen, mut ticks) = (Vec::new(), Vec::new(), BTreeSet::new(), 0);
    progress.begin("Reading replays", files.len());
    for file in &files {
        match lesson(game, fighter, plan, file) {
            // A copy of a taught match among those held out would flatter the ghost.
            Ok(lesson) if !seen.insert(kumite_engine::hash::hash_of(&lesson.inputs)) => {
                left_out.push(format!("left out {}: it is a copy of another", file.display()));
            }
            Ok(lesson) => {
                ticks += lesson.inputs.len();
                ensure!(
                    ticks <= MOST_TICKS,
                    "the replays are longer than {MOST_TICKS} ticks in all: give fewer"
                );
                lessons.push(lesson);
            }
            Err(why) => left_out.push(format!("left out {}: {why:#}", file.display())),
        }
        progress.advance(1)?;
    }
    if left_out.len() > MOST_NAMED {
        let more = left_out.drain(MOST_NAMED..).count();
        left_out.push(format!("left out {more} more"));
    }
    ensure!(
        !files.is_empty(),
        "there is no .{EXTENSION} file in `{}`: save a replay in the game first",
        plan.replays[0].display()
    );
    ensure!(!lessons.is_empty(), "no replay can teach `{}`:\n{}", *fighter.id, left_out.join("\n"));
    notes.append(&mut left_out);
    Ok(lessons)
}

/// In order, so that the same files always give the same ghost.
fn files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for path in paths {
        if path.is_file() {
            files.insert(path.clone());
            continue;
        }
        let entries =
            path.read_dir().with_context(|| format!("cannot read the replays at `{}`", path.display()))?;
        let is_replay =
            |file: &PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION));
        files.extend(entries.flatten().map(|entry| entry.path()).filter(is_replay));
    }
    Ok(files)
}

fn lesson(game: &Game, fighter: &Fighter, plan: &Plan, file: &Path) -> Result<Lesson> {
    let replay = Replay::read(file)?;
    let mut slots = Slot::BOTH.to_vec();
    slots.retain(|&slot| fold(&replay.players[slot].fighter) == fold(&fighter.id));
    ensure!(!slots.is_empty(), "`{}` is not in it", *fighter.id);
    slots.retain(|&slot| replay.players[slot].human || plan.any_player);
    ensure!(
        !slots.is_empty(),
        "the CPU played `{}` in it, and only people are imitated unless you ask",
        *fighter.id
    );
    let rules = replay.rules(game)?;
    // Under other rules the same inputs give another fight, whose choices nobody made.
    replay.verify_playback(&rules).into_result()?;
    Ok(Lesson { setup: replay.setup(), inputs: replay.inputs(&rules), rules, slots })
}
