//! Typing a figure of frame data. Time has one source, so it is the frames or the stun that change.

use super::draft::Draft;
use super::{Figure, KeyPath, MoveRef};
use anyhow::{Context, Result, ensure};
use kumite_engine::analysis::{FrameData, measure};
use kumite_engine::data::Phase;
use kumite_engine::rules::{Action, Fighter, Frame, Hit, HitId, Move};

impl Figure {
    /// Its value in a measured row. Active ticks are added up across gaps.
    pub fn of(self, row: &FrameData) -> Option<i32> {
        let ticks = |ticks: Option<u32>| ticks.map(|it| it as i32);
        match self {
            Self::Startup => ticks(row.startup),
            Self::Active => ticks(row.active.as_ref().map(|stretches| stretches.0.iter().step_by(2).sum())),
            Self::Recovery => ticks(row.recovery),
            Self::Total => ticks(row.total),
            Self::Damage => row.damage,
            Self::OnHit => row.on_hit,
            Self::OnBlock => row.on_block,
        }
    }

    /// Reads a phrase such as `startup 6`, `+2 on block` or `80 damage`.
    pub fn parse_phrase(text: &str) -> Option<(Self, i32)> {
        let text = text.to_lowercase().replace('−', "-");
        let number: String = text.chars().filter(|c| c.is_ascii_digit() || matches!(c, '-' | '+')).collect();
        let words: String = text.chars().filter(char::is_ascii_alphabetic).collect();
        let figure = match words.as_str() {
            "startup" | "s" => Self::Startup,
            "active" | "a" => Self::Active,
            "recovery" | "r" => Self::Recovery,
            "total" | "t" => Self::Total,
            "damage" | "dmg" | "d" => Self::Damage,
            "onhit" | "hit" | "oh" => Self::OnHit,
            "onblock" | "block" | "ob" => Self::OnBlock,
            _ => return None,
        };
        Some((figure, number.parse().ok()?))
    }
}

pub(super) fn make_measure(draft: &mut Draft, moved: &MoveRef, figure: Figure, wanted: i32) -> Result<()> {
    let (fighter, subject) = draft.compiled(moved)?;
    let rules = draft.game.versus([&moved.fighter; 2].map(String::as_str), None)?;
    let row = measure(&rules, fighter.find(&moved.id).unwrap_or_default());

    let now = figure.of(&row).context(
        "that cannot be measured yet: the move needs an active frame with a box that reaches the opponent",
    )?;
    let change = wanted.saturating_sub(now);
    match figure {
        Figure::Startup => stretch(draft, moved, subject, Phase::Startup, change),
        Figure::Active => stretch(draft, moved, subject, Phase::Active, change),
        Figure::Recovery | Figure::Total => stretch(draft, moved, subject, Phase::Recovery, change),
        Figure::Damage | Figure::OnHit | Figure::OnBlock => {
            let (owner, id) = last_hit(fighter, subject).context("the move has no hit")?;
            let (hit, game) = (owner.hit(id), &rules.game);
            let reaction = game.reaction(hit.reaction);
            let (key, usual) = match figure {
                Figure::Damage => {
                    ("damage", Some(damage_before_scaling(hit, &game.hits.scaling, row.hits, change)))
                }
                Figure::OnHit => (
                    "hitstun",
                    reaction
                        .stun
                        .filter(|_| !row.knockdown)
                        .map(|usual| change.saturating_add(hit.hitstun.unwrap_or(usual).into())),
                ),
                _ => (
                    "blockstun",
                    reaction
                        .block
                        .and_then(|it| game.reaction(it).stun)
                        .map(|usual| change.saturating_add(hit.blockstun.unwrap_or(usual).into())),
                ),
            };
            let value = usual.context(
                "this hit launches, so its reaction sets the advantage: change the recovery instead",
            )?;
            ensure!(value >= 0, "that would need a {key} below 0");
            let name = &owner.file.hits.keys()[id.index()];
            draft.set(
                &(&MoveRef::new(&moved.fighter, &owner.id)).into(),
                &KeyPath::of("hits").field(name).field(key),
                value,
            )
        }
    }
}

/// The least damage for the last hit that changes the scaled total by this much.
fn damage_before_scaling(hit: &Hit, scaling: &[u16], hits: u16, change: i32) -> i32 {
    let percent = scaling.iter().take(hits.max(1).into()).next_back().map_or(100, |&it| i64::from(it.max(1)));
    let scaled = i64::from(hit.damage) * percent / 100 + i64::from(change);
    (scaled * 100 + percent - 1).div_euclid(percent).clamp(-1, u16::MAX.into()) as i32
}

/// The hit that ends a move's damage: its own, its projectile's, or its throw's release.
fn last_hit<'a>(fighter: &'a Fighter, subject: &'a Move) -> Option<(&'a Move, HitId)> {
    let own = |owner: &'a Move| {
        let dealt = |frame: &Frame| {
            frame
                .actions
                .iter()
                .find_map(|action| if let Action::Deal { hit, .. } = action { Some(*hit) } else { None })
        };
        owner.frames.iter().rev().find_map(|frame| dealt(frame).or(frame.hit)).map(|hit| (owner, hit))
    };
    let thrown =
        own(subject).and_then(|(_, hit)| subject.hit(hit).grab?.goto).and_then(|id| own(fighter.get(id)));
    thrown.or(own(subject)).or_else(|| subject.spawns.iter().rev().find_map(|&id| own(fighter.get(id))))
}

/// Shares a change of length among the frames that a figure is measured over, keeping their rhythm.
fn stretch(draft: &mut Draft, moved: &MoveRef, subject: &Move, phase: Phase, change: i32) -> Result<()> {
    let acts = |frame: &Frame| {
        subject.counts_as_active(frame) || frame.actions.iter().any(|it| matches!(it, Action::Spawn { .. }))
    };
    let by_boxes = subject.frames.iter().any(acts);
    let is_active = |frame: &Frame| if by_boxes { acts(frame) } else { frame.phase == Some(Phase::Active) };
    let first = subject.frames.iter().position(is_active).unwrap_or(0);
    let after = subject.frames.iter().rposition(is_active).map_or(0, |last| last + 1);
    let frames: Vec<usize> = match phase {
        Phase::Startup => (0..first).collect(),
        Phase::Active => (first..after).filter(|&index| is_active(&subject.frames[index])).collect(),
        Phase::Recovery => (after..subject.frames.len()).collect(),
    };
    ensure!(!frames.is_empty() || change == 0, "the move has no {} frame to stretch: add one", phase.word());
    let before: Vec<i64> = frames.iter().map(|&index| subject.frames[index].ticks.to_num()).collect();
    let total = before.iter().sum::<i64>() + i64::from(change);
    ensure!(
        total >= before.len() as i64,
        "each of the {} {} frames needs a tick: delete one first",
        before.len(),
        phase.word()
    );
    ensure!(total <= i64::from(kumite_engine::limits::FRAME_TICKS), "that is too long");
    let mut ticks = before.clone();
    for _ in 0..change.abs() {
        // The frame that is furthest from its share of the new length takes the next tick.
        let shortfall = |&index: &usize| {
            (before[index] * total - ticks[index] * (total - i64::from(change))) * i64::from(change.signum())
        };
        let open = (0..ticks.len()).filter(|&index| change > 0 || ticks[index] > 1);
        let Some(index) = open.max_by_key(shortfall) else { break };
        ticks[index] += i64::from(change.signum());
    }
    let changed = frames.iter().zip(ticks).zip(before).filter(|((_, ticks), before)| ticks != before);
    changed
        .into_iter()
        .try_for_each(|((&frame, ticks), _)| draft.set(&moved.into(), &KeyPath::frame(frame, "ticks"), ticks))
}
