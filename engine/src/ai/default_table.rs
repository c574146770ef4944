//! The table of a fighter that has none, made from its measured frame data.

use super::{Hands, Intent};
use crate::analysis::{FrameData, has_frame_data, measure, reach};
use crate::compile::{STEP_WORDS, rows_of};
use crate::data::{AiFile, BoxKind, FileKind, Level, ResponseDef, RowDef, Stance, When};
use crate::limits;
use crate::rules::{Move, MoveId, Row, Rules, Stage};
use crate::units::{Fix, Slot};
use std::cmp::Reverse;
use std::sync::Arc;

/// How many attacks each row chooses among.
const CHOICES: usize = 8;

/// The rows that a CPU in this slot plays: its fighter's own, or else the default table's.
#[inline]
pub fn rows_in_play(rules: &Rules, slot: Slot) -> &[Row] {
    let fighter = &rules.fighters[slot];
    match &fighter.cpu.rows[..] {
        [] => fighter.cpu.measured.get_or_init(|| rows_of(&rules.game, fighter, &default_table(rules, slot))),
        own => own,
    }
}

/// An attack that a player can press, measured.
struct Attack<'a> {
    id: MoveId,
    subject: &'a Move,
    /// How a step names it.
    word: &'a str,
    data: FrameData,
    startup: u32,
    damage: i32,
    /// The distance from which it lands on someone standing, and on someone jumping.
    reach: i32,
    air_reach: Option<i32>,
    aerial: bool,
}

impl<'a> Attack<'a> {
    fn measured(rules: &'a Rules, id: MoveId) -> Option<Self> {
        let subject = rules.fighters[0].get(id);
        let choice =
            rules.fighters[0].commands.beside(&subject.commands[0]).iter().find(|it| it.starts == id)?;
        let data = measure(rules, id);
        let first_word = subject.id.split_whitespace().next().unwrap_or_default().to_lowercase();
        let is_plain = !subject.id.contains([',', '，', '、', '(']) && !STEP_WORDS.contains(&&*first_word);
        let limited = |reach: Fix| reach.min(choice.within.unwrap_or(reach)).to_num::<i32>();
        Some(Self {
            id,
            subject,
            word: if is_plain { &subject.id } else { subject.file.input.first()? },
            startup: data.startup?,
            damage: data.damage.filter(|&damage| damage > 0)?,
            reach: limited(reach(rules, id, false)?),
            air_reach: reach(rules, id, true).map(limited),
            aerial: choice.from == Stance::Air.bit(),
            data,
        })
    }

    fn is_throw(&self) -> bool {
        self.data.guard == Some("throw")
    }

    fn is_projectile(&self) -> bool {
        !self.subject.spawns.is_empty() && !self.subject.strikes
    }

    /// Whether nothing can strike it before it strikes.
    fn is_reversal(&self) -> bool {
        let mut startup = self.subject.frames.iter().take_while(|frame| frame.start + 1 < self.startup);
        self.startup > 1 && startup.all(|frame| frame.kinds & BoxKind::Hurt.bit() == 0)
    }

    /// Whether `next` combos when it cancels this.
    fn leads_to(&self, next: &Self) -> bool {
        let listed = self.subject.cancels.iter().any(|it| it.names(next.id, next.subject.listed_class()));
        let stun = self
            .data
            .on_hit
            .zip(self.data.total)
            .map(|(hit, total)| hit + total as i32 - self.startup as i32);
        let charges = next.subject.commands[0].motion.as_ref().is_some_and(|motion| motion.charge > 0);
        let lands = next.aerial == self.aerial && !next.is_throw() && next.reach >= self.reach * 3 / 4;
        listed && lands && !charges && !self.data.knockdown && stun >= Some(next.startup as i32)
    }

    /// Itself, and the best that follows without meter.
    fn combo(&self, all: &[Self], confirmed: bool) -> String {
        let next =
            all.iter().filter(|next| next.id != self.id && next.subject.cost == 0 && self.leads_to(next));
        let safe = |next: &&Self| confirmed || next.data.on_block >= Some(-10);
        match next.filter(safe).max_by_key(|next| next.damage) {
            Some(next) => format!("{}, {}", self.word, next.word),
            None => self.word.into(),
        }
    }

    /// How good it is to throw out: quick, strong, and safe when blocked.
    fn merit(&self, health: i32) -> u16 {
        let risk = (-self.data.on_block.unwrap_or(-4) - 4).max(0);
        let strength = (i64::from(self.damage) * 1000 / i64::from(health)).min(150) as i32;
        ((strength + 60) / (self.startup as i32 + 4 + 2 * risk)).clamp(1, 12) as u16
    }
}

fn response(steps: impl Into<String>, weight: u16, condition: impl Into<Option<String>>) -> ResponseDef {
    ResponseDef {
        steps: steps.into(),
        weight: Some(weight),
        condition: condition.into(),
        from_level: None,
        to_level: None,
    }
}

fn plain(responses: &[(&str, u16)]) -> Vec<ResponseDef> {
    responses.iter().map(|&(steps, weight)| response(steps, weight, None)).collect()
}

/// The best few attacks by some measure, among those that have one.
fn best<'a, 'r, K: Ord>(all: &'a [Attack<'r>], key: impl Fn(&Attack) -> Option<K>) -> Vec<&'a Attack<'r>> {
    let mut found = Vec::from_iter(all.iter().filter(|it| !it.subject.file.follow_up && key(it).is_some()));
    found.sort_by_key(|it| Reverse(key(it)));
    found.truncate(CHOICES);
    found
}

/// A table for the fighter in this slot. It is the same whatever the stage and the opponent.
pub fn default_table(rules: &Rules, slot: Slot) -> AiFile {
    let fighter = &rules.fighters[slot];
    let stage = Stage {
        text: Default::default(),
        id: rules.stage.id.clone(),
        scenery: rules.stage.scenery.clone(),
        half_width: Fix::from_num(limits::DISTANCE),
        start: Fix::ZERO,
    };
    let alone = Rules {
        game: rules.game.clone(),
        fighters: [fighter.clone(), fighter.clone()],
        stage: Arc::new(stage),
    };
    let ids = Hands::repertoire(fighter).into_iter().filter_map(|intent| match intent {
        Intent::Move { id, command: 0 } if has_frame_data(fighter.get(id)) => Some(id),
        _ => None,
    });
    let attacks = Vec::from_iter(ids.filter_map(|id| Attack::measured(&alone, id)));
    let rows = rows(&attacks, fighter.health);
    let count = rows.len();
    let rows = rows.into_iter().enumerate().filter(|(_, row)| !row.3.is_empty());
    let rows = rows.map(|(place, (name, when, condition, responses))| {
        let priority = Some(10 * (count - 1 - place) as i16);
        let (when, condition) = (Some(when).filter(|&it| it != When::Ready), Some(condition));
        let condition = condition.filter(|text| !text.is_empty());
        (name.to_owned(), RowDef { priority, when, condition, from_level: None, responses })
    });
    AiFile { format: Some(FileKind::Game.current_version()), rows: rows.collect(), ..AiFile::default() }
}

type Draft = (&'static str, When, String, Vec<ResponseDef>);

fn rows(all: &[Attack], health: i32) -> Vec<Draft> {
    let within = |reach: i32| format!("distance <= {reach}");
    let strikes = |it: &Attack| !it.aerial && !it.is_projectile() && !it.is_throw();
    let pokes = best(all, |it| (strikes(it) && it.subject.cost == 0).then(|| (it.merit(health), it.reach)));
    let long = best(all, |it| (strikes(it) && it.subject.cost == 0 && it.startup <= 20).then_some(it.reach));
    let range = pokes.iter().map(|it| it.reach).max().unwrap_or(60);
    let poke = |it: &&Attack| response(it.combo(all, false), it.merit(health), within(it.reach));

    let anti_airs = best(all, |it| {
        let quick = strikes(it) && it.startup <= 10 && it.air_reach.is_some();
        quick.then(|| (it.is_reversal(), it.damage))
    });
    let anti_airs = anti_airs.iter().take(2).map(|it| {
        response(it.word, if it.is_reversal() { 4 } else { 2 }, within(it.air_reach.unwrap_or(0) + 15))
    });
    let punishes =
        best(all, |it| (!it.aerial).then(|| i64::from(it.damage) * 100 / i64::from(it.startup + 4)));
    let punishes = punishes.iter().enumerate().map(|(rank, it)| {
        let condition = format!("seen.opening >= {} and {}", it.startup, within(it.reach));
        response(it.combo(all, true), (CHOICES - rank) as u16, condition)
    });
    let aerials = best(all, |it| it.aerial.then_some(it.damage));
    let aerials = aerials.iter().take(3).map(|it| response(it.word, 1, within(it.reach + 20)));
    let shots = best(all, |it| (!it.aerial && it.is_projectile()).then_some(it.damage));
    let shots = Vec::from_iter(shots.iter().map(|it| response(it.word, 6, within(it.reach.max(range * 4)))));
    let tricks = best(all, |it| {
        let opens_up = matches!(it.data.guard, Some("throw" | "overhead" | "low")) || it.subject.cost > 0;
        (!it.aerial && opens_up && !it.is_projectile()).then_some(Reverse(it.startup))
    });
    let tricks =
        tricks.iter().map(|it| response(it.word, if it.is_throw() { 6 } else { 2 }, within(it.reach)));
    let reversals = best(all, |it| (strikes(it) && it.is_reversal()).then_some(it.damage));
    let reversals = reversals
        .iter()
        .take(1)
        .map(|it| ResponseDef { from_level: Some(Level::Normal), ..response(it.word, 1, within(it.reach)) });

    let join = |parts: &[Vec<ResponseDef>]| parts.concat();
    vec![
        ("break_throws", When::Busy, "caught".into(), plain(&[("break", 1), ("pass", 2)])),
        ("jump_attack", When::Reflex, "airborne and vy < -1".into(), aerials.collect()),
        (
            "anti_air",
            When::Reflex,
            format!(
                "opponent.airborne and opponent.vy < 2 and not opponent.stunned and distance < {}",
                range + 20
            ),
            join(&[anti_airs.collect(), plain(&[("block 10", 2)])]),
        ),
        ("defend", When::Reflex, "seen.danger".into(), plain(&[("block 10", 1)])),
        ("punish", When::Reflex, "seen.opening > 0 and opponent.grounded".into(), punishes.collect()),
        (
            "projectile",
            When::Reflex,
            "seen.projectile < 150".into(),
            plain(&[("block 16", 2), ("jump forward", 1)]),
        ),
        ("in_the_air", When::Ready, "airborne".into(), plain(&[("wait 4", 1)])),
        (
            "under_pressure",
            When::Ready,
            "stunned".into(),
            join(&[plain(&[("block 12", 4), ("pass", 2)]), reversals.collect()]),
        ),
        (
            "opponent_down",
            When::Ready,
            "opponent.floored or opponent.stunned and opponent.airborne".into(),
            vec![
                response("approach 6", 3, format!("distance > {}", range * 2 / 3)),
                response("block 6", 1, None),
            ],
        ),
        (
            "close",
            When::Ready,
            within(range),
            join(&[
                pokes.iter().map(poke).collect(),
                tricks.collect(),
                plain(&[("block 14", 10), ("approach 8", 5), ("retreat 12", 4), ("hop forward", 2)]),
            ]),
        ),
        (
            "mid_range",
            When::Ready,
            within(range * 2),
            join(&[
                long.iter().filter(|it| it.reach > range).map(poke).collect(),
                shots.clone(),
                plain(&[("approach 12", 12), ("jump forward", 3), ("block 12", 3), ("retreat 10", 2)]),
            ]),
        ),
        (
            "far",
            When::Ready,
            String::new(),
            join(&[shots, plain(&[("approach 20", 10), ("jump forward", 1), ("block low 48", 1)])]),
        ),
    ]
}
