//! A character's life, size and speeds.

use super::formats::air::Action;
use super::formats::text::{self, Notes, Section};
use super::states::rounded;
use super::units::{POWER_BAR, USUAL_SCREEN, Units, decimal};
use kumite_engine::data::{Area, Exactly, FighterFile, Stance, StanceBoxes, Value};
use kumite_engine::rules::{Fighter, GameRules};
use std::collections::{BTreeMap, HashMap};

/// The share of speed that standing and crouching keep on each tick, unless the character says.
const USUAL_FRICTION: [f64; 2] = [0.85, 0.82];
const SECTIONS: [&str; 4] = ["data", "size", "velocity", "movement"];
/// Each shared constant, and the speed that it is taken from.
const SPEEDS: [(&str, &str, usize); 7] = [
    ("walk_speed", "walk.fwd", 0),
    ("back_speed", "walk.back", 0),
    ("run_speed", "run.fwd", 0),
    ("backstep_speed", "run.back", 0),
    ("jump_speed", "jump.neu", 1),
    ("jump_forward_speed", "jump.fwd", 0),
    ("long_jump_speed", "runjump.fwd", 0),
];

pub struct Body {
    pub units: Units,
    pub gravity: f64,
    pub friction: [f64; 2],
    /// What it gives `fighter.toml`.
    pub file: FighterFile,
    pub jump_back_speed: Option<f64>,
    /// The push box on the floor and in the air: behind, in front, and its height.
    extents: [[f64; 3]; 2],
}

/// By the names that `Const` takes, as in `velocity.walk.fwd.x`.
pub fn constants(sections: &[Section]) -> HashMap<String, f64> {
    let mut constants = HashMap::new();
    for section in sections.iter().filter(|it| SECTIONS.contains(&&*it.kind)) {
        for entry in section.entries.iter().rev() {
            let numbers: Vec<f64> = entry.value.split(',').map_while(text::number).collect();
            for (suffix, index) in [("", 0), (".x", 0), (".y", 1)] {
                let name = format!("{}.{}{suffix}", section.kind, entry.key).replace("jump.neu.y", "jump.y");
                constants.insert(name, numbers.get(index).copied().unwrap_or_default());
            }
        }
    }
    constants
}

impl Body {
    pub fn new(
        sections: &[Section],
        width: Option<f64>,
        game: &GameRules,
        base: &Fighter,
        notes: &mut Notes,
    ) -> Self {
        let number = |kind: &str, key: &str, index: usize| {
            sections.iter().find(|section| section.kind == kind)?.numbers(key).get(index).copied()
        };
        let positive = |kind, key| number(kind, key, 0).filter(|&it| it > 0.0);
        let width = width.unwrap_or(USUAL_SCREEN[0]);
        let length = USUAL_SCREEN[0] / width * f64::from(game.camera.view.0[1]) / USUAL_SCREEN[1];
        let pixel = ["xscale", "yscale"]
            .map(|key| (positive("size", key).unwrap_or(1.0) * length).clamp(0.01, 100.0));
        let units = Units { width, length, pixel, meter: f64::from(game.meter.stock) / POWER_BAR };
        let gravity = positive("movement", "yaccel").map(|pull| decimal(pull * length));
        let share = |share: f64| (share != 1.0).then(|| Value::Number(rounded(share.min(100.0))));
        let mut file = FighterFile {
            health: positive("data", "life").map(|life| (life as u32).clamp(1, 1_000_000)),
            gravity,
            damage_dealt: positive("data", "attack").and_then(|attack| share(attack / 100.0)),
            damage_taken: positive("data", "defence").and_then(|defence| share(100.0 / defence)),
            ..FighterFile::default()
        };
        let speed = |key, index| {
            number("velocity", key, index).map(|it| rounded(it.abs() * length)).filter(|&it| it > 0.0)
        };
        let shared = SPEEDS.iter().filter(|it| base.file.constants.contains_key(it.0));
        file.constants.extend(
            shared.filter_map(|&(name, key, index)| Some((name.into(), decimal(speed(key, index)?)))),
        );
        // MUGEN has no hop, so it keeps its share of the jump.
        let inherited = |name| base.file.constants.get(name).map(|it| it.to_f64());
        if let (Some(own), Some(jump), Some(hop)) =
            (speed("jump.neu", 1), inherited("jump_speed"), inherited("hop_speed"))
        {
            file.constants.insert("hop_speed".into(), decimal(own * hop / jump));
        }
        let usual = base.get(base.roles.stand).frames[0].push.unwrap_or_default();
        let usual = [-usual.min.x, usual.max.x, usual.max.y].map(|side| side.to_num::<f64>());
        let extents =
            [["ground.back", "ground.front", "height"], ["air.back", "air.front", "height"]].map(|keys| {
                [0, 1, 2]
                    .map(|side| positive("size", keys[side]).map_or(usual[side], |it| it * length).max(1.0))
            });
        let friction = [0, 1].map(|index| {
            positive("movement", ["stand.friction", "crouch.friction"][index])
                .unwrap_or(USUAL_FRICTION[index])
                .min(1.0)
        });
        let jump_back_speed = speed("jump.back", 0);
        for section in
            sections.iter().filter(|it| SECTIONS.contains(&&*it.kind) || it.kind.ends_with("quotes"))
        {
            section.note_unread(&format!("[{}]", section.kind), notes);
        }
        let gravity = gravity.map_or(base.gravity.to_num(), |it| it.to_f64());
        Self { units, gravity, friction, file, jump_back_speed, extents }
    }

    /// Its push box, made wider in front and behind.
    pub fn push(&self, stance: Stance, [front, back]: [f64; 2]) -> Vec<Area> {
        let [behind, ahead, height] = self.extents[usize::from(stance == Stance::Air)];
        vec![Exactly([-behind - back, 0.0, (behind + back + ahead + front).max(1.0), height].map(decimal))]
    }

    /// The boxes of each stance, which are also those of its reactions.
    pub fn stances(&self, actions: &BTreeMap<i32, Action>, base: &Fighter) -> Vec<(Stance, StanceBoxes)> {
        let stance = |(stance, action): (Stance, i32)| {
            let shared = base.file.boxes.get(&stance)?;
            let hurt = self.units.areas(&actions.get(&action)?.elements[0].hurt);
            let push = self.push(stance, [0.0; 2]);
            let throwable = if shared.throwable.is_empty() { Vec::new() } else { push.clone() };
            (!hurt.is_empty()).then(|| (stance, StanceBoxes { hurt, throwable, push, juggle: Vec::new() }))
        };
        [(Stance::Stand, 0), (Stance::Crouch, 11), (Stance::Air, 41)].into_iter().filter_map(stance).collect()
    }
}
