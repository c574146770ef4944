//! Files made at random from the schemas, so with every key there is and extreme numbers in each.
//! Whatever loads is played, errors or not, and must neither panic nor favour a side.

use crate::game::*;
use fastrand::Rng;
use kumite_engine::ai::{Level, RandomPlayer, cpu_match};
use kumite_engine::analysis::{OneByOne, Spacing, exchanges, measure, search};
use kumite_engine::data::schema;
use kumite_engine::{Compiler, Cues, Facing, Fix, Match, Rules, Setup, Slot, limits, step};
use serde_json::{Map, Value, json};
use std::collections::HashSet;

const MOVES: [&str; 9] = ["m0", "m1", "m2", "m3", "m4", "m5", "shot0", "shot1", "shot2"];
const SHARED_MOVES: [&str; 8] =
    ["stand", "light_high", "held", "land", "light_block", "fall", "intro", "blown_back"];
const EXPRESSIONS: [&str; 14] = [
    "v",
    "w - 1",
    "time % 3 == 0",
    "random(4) == 0",
    "hit or blocked",
    "ahead + 30",
    "-vx * 3",
    "1 / (time % 2)",
    "health * health * health * health * health",
    "-opponent.health * 99999",
    "held.A and grounded",
    "wall_behind - gap",
    "count.shot0 < 3",
    "opponent.throwable",
];

struct Generator<'a> {
    chance: &'a mut Rng,
    schema: &'a Value,
    /// One number in this many is extreme.
    tameness: u8,
}

impl<'a> Generator<'a> {
    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.chance.usize(..from.len())].clone()
    }

    /// A name that is likely to mean something under this key.
    fn text(&mut self, key: &str) -> &'static str {
        self.pick(match key {
            "input" => {
                &["5A", "5B", "2C", "j.D", "236A", "A+B", "[D]", "]C[", "66", "6", "360C", "BBB", "[4]6D"]
            }
            "class" => &["normal", "special", "super"],
            "move" | "despawn" | "spent" => &MOVES[5..],
            "next" | "land" | "goto" | "into" | "extends" => &MOVES[..7],
            "hit" | "pummel" | "release" => &["a", "b"],
            "during" | "seek" | "loop" | "from" | "to" => &["startup", "active", "recovery"],
            "pose" => &["standing_breakable", "turn_90"],
            "sprite" => &["idle:1", "idle:4294967295", "none"],
            "sound" | "effect" => &["block"],
            _ if key.ends_with("reaction") => {
                &["light_high", "stagger", "spin_steady", "wall_bounce", "dizzy", "slide"]
            }
            _ => &EXPRESSIONS,
        })
    }

    fn number(&mut self, schema: &Value, usual: std::ops::Range<i32>) -> Value {
        let whole = schema["type"] == "integer";
        let widest = if whole { i32::MAX.into() } else { 1e12 };
        let [least, most] =
            [("minimum", -widest), ("maximum", widest)].map(|(key, or)| schema[key].as_f64().unwrap_or(or));
        let value = match self.chance.u8(..self.tameness) {
            0 => self.pick(&[least, most, most, most - 1.0, 0.0, 0.00002, -0.00002]),
            _ => self.chance.i32(usual).into(),
        };
        let value = value.clamp(least, most);
        if whole { json!(value as i64) } else { json!(value) }
    }

    fn value(&mut self, schema: &Value, key: &str) -> Value {
        if let Some(name) = schema::referenced(schema) {
            return self.value(&self.schema["definitions"][name], key);
        } else if let Some(choices) = ["anyOf", "oneOf", "allOf"].iter().find_map(|it| schema[it].as_array())
        {
            let choice = &choices[self.chance.usize(..choices.len())];
            return self.value(choice, key);
        }
        match schema["type"].as_str().unwrap() {
            "string" => schema.get("const").cloned().unwrap_or_else(|| self.text(key).into()),
            "boolean" => self.chance.bool().into(),
            "integer" | "number" => self.number(schema, if key == "min" { -9..1 } else { -3..12 }),
            "array" if schema["minItems"] == 4 => {
                [-20..20, -5..40, 1..120, 1..90].map(|usual| self.number(&schema["items"], usual)).into()
            }
            "array" => {
                let length = schema["minItems"].as_u64().unwrap_or_else(|| self.chance.u64(1..4));
                (0..length).map(|_| self.value(&schema["items"], key)).collect()
            }
            _ => self.table(schema, key).into(),
        }
    }

    fn table(&mut self, schema: &Value, key: &str) -> Map<String, Value> {
        let Some(properties) = schema["properties"].as_object() else {
            let names = match key {
                "hits" => vec!["a", "b"],
                "variables" => vec!["v"],
                _ => vec![self.pick(&["v", "w", "health", "meter"])],
            };
            return names
                .into_iter()
                .map(|name| (name.into(), self.value(&schema["additionalProperties"], name)))
                .collect();
        };
        let mut table = Map::new();
        for (key, property) in properties {
            let is_required = schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
            let is_wanted = ["frames", "hits", "hit", "input", "variables", "rules"].contains(&&**key);
            if is_required || is_wanted || self.chance.u8(..5) == 0 {
                table.insert(key.clone(), self.value(property, key));
            }
        }
        table
    }

    /// Changes some of the numbers, switches and choices of a real file, and adds some that it leaves out.
    fn spoil(&mut self, value: &mut Value, mut schema: &'a Value) {
        while let Some(name) = schema::referenced(schema) {
            schema = &self.schema["definitions"][name];
        }
        let is_scalar =
            |schema: &Value| ["integer", "number", "boolean"].iter().any(|it| schema["type"] == *it);
        match value {
            Value::Object(table) => {
                for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                    if is_scalar(property) && !table.contains_key(key) && self.chance.u8(..40) == 0 {
                        table.insert(key.clone(), self.value(property, key));
                    }
                }
                for (key, value) in table.iter_mut().filter(|(key, _)| *key != "format") {
                    self.spoil(
                        value,
                        schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]),
                    );
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.spoil(item, &schema["items"])),
            _ if is_scalar(schema) && self.chance.u8(..8) == 0 => *value = self.value(schema, ""),
            _ => {}
        }
    }
}

fn wild_game(chance: &mut Rng, schemas: &[(&str, Value)]) -> Files {
    let schema = |name| &schemas.iter().find(|(known, _)| *known == name).unwrap().1;
    let (tameness, mut files) = (chance.u8(2..40), files());
    let mut moves = Generator { chance, schema: schema("move"), tameness };
    for id in MOVES.into_iter().chain([moves.pick(&SHARED_MOVES), moves.pick(&SHARED_MOVES)]) {
        let mut table = moves.table(moves.schema, "");
        if id.starts_with("shot") {
            table.insert("spawned".into(), moves.value(&moves.schema["properties"]["spawned"], ""));
        } else {
            table.remove("spawned");
        }
        files = files.with_move(id, &toml::to_string(&table).unwrap());
    }
    let mut header = json!({"variables": {"w": {"min": -32768, "max": 32767, "decimal": true}}});
    let mut fighter = Generator { schema: schema("fighter"), ..moves };
    for key in ["rules", "damage_dealt", "damage_taken", "gravity"] {
        if fighter.chance.u8(..3) == 0 {
            header[key] = fighter.value(&fighter.schema["properties"][key], key);
        }
    }
    files = files.with_header(&toml::to_string(&header).unwrap());
    for (name, path) in [
        ("game", "game.toml"),
        ("fighter", "characters/common/fighter.toml"),
        ("stage", "stages/dojo/stage.toml"),
    ] {
        if chance.bool() {
            let file: Value = toml::from_str(files.0.text(path).unwrap()).unwrap();
            let mut spoilt = std::iter::repeat_with(|| {
                let mut file = file.clone();
                Generator { chance, schema: schema(name), tameness: 2 }.spoil(&mut file, schema(name));
                toml::to_string(&file).unwrap()
            });
            let is_usable =
                |text: &String| Files(Default::default()).with(path, text).compile().rules.is_some();
            files = files.with(path, &spoilt.find(|text| name != "game" || is_usable(text)).unwrap());
        }
    }
    files
}

/// Plays at random, starting the wild moves by force as well. A mirrored fight must stay even.
fn play_wildly(
    rules: &Rules,
    mut state: Match,
    chance: &mut Rng,
    mirrored: bool,
    seen: &mut HashSet<&str>,
) -> Match {
    let mut players = Slot::BOTH.map(|slot| RandomPlayer::new(slot, chance.u64(..)));
    let mut cues = if chance.bool() { Cues::explained() } else { Cues::default() };
    for _ in 0..400 {
        let mut inputs = players.each_mut().map(|player| player.input(rules, &state));
        if mirrored {
            inputs[1] = inputs[0].facing(Facing::Left);
        }
        if chance.u8(..30) == 0 {
            let id = rules.fighters[0].find(MOVES[chance.usize(..6)]).unwrap();
            let slots = if mirrored { &Slot::BOTH[..] } else { &[Slot::BOTH[chance.usize(..2)]] };
            slots.iter().for_each(|&slot| state.force_move(rules, slot, id));
        }
        step(rules, &mut state, inputs, &mut cues);
        seen.extend(cues.iter().map(|cue| cue.kind.word()));
        assert!(
            state.bodies().all(|at| (0..=limits::DISTANCE).contains(&state[at].position.y.to_num::<i32>()))
        );
        if mirrored {
            let view = |slot: Slot, facing| {
                let (side, body) = (&state.sides[slot], state.sides[slot].fighter());
                (side.health, side.meter, body.move_id, body.frame, body.position.facing(facing))
            };
            assert_eq!(view(Slot::P1, Facing::Right), view(Slot::P2, Facing::Left), "on tick {}", state.tick);
        }
    }
    state
}

/// `KUMITE_WILD_GAMES=5000` tries more.
#[test]
fn wild_games_play_without_a_panic() {
    let games = std::env::var("KUMITE_WILD_GAMES").map_or(60, |count| count.parse().unwrap());
    let (schemas, mut played, mut seen) = (schema::schemas(), 0, HashSet::new());
    let mut last: Option<(Rules, Match)> = None;
    for seed in 0..games {
        println!("seed {seed}");
        let chance = &mut Rng::with_seed(seed);
        let game = Compiler::default().compile(&wild_game(chance, &schemas).0);
        assert!(game.diagnostics.iter().take(10).all(|it| it.to_string().contains(&*it.file)));
        let Ok(rules) = game.versus(["probe"; 2], None) else { continue };
        let setup = Setup {
            distance: Some(Fix::from_num(chance.u8(..100))),
            meter: [Some(300); 2],
            ..Setup::default()
        };
        play_wildly(&rules, Match::new(&rules, setup), chance, true, &mut seen);
        let state = play_wildly(&rules, Match::new(&rules, setup), chance, false, &mut seen);
        assert!(state.carried(&rules, &rules) == state);
        if let Some((old, state)) = last.replace((rules.clone(), state)) {
            play_wildly(&rules, state.carried(&old, &rules), chance, false, &mut seen);
        }
        if seed % 8 == 0 {
            assert_eq!(measure(&rules, rules.fighters[0].find("m0").unwrap()).id, "m0");
            assert!(!cpu_match(&rules, Match::new(&rules, setup), Level::Master, seed, 2_000).is_empty());
        }
        if seed % 8 == 1 && seed < games / 3 {
            assert!(search(&rules, 20_000, &OneByOne).unwrap().best.iter().all(|it| it.finding.hits > 0));
            assert!(
                exchanges(&rules, rules.fighters[0].find("m0"), Spacing::Nearest, true, &OneByOne).is_some()
            );
        }
        played += 1;
    }
    assert!(played > games / 2, "only {played} of {games} loaded");
    for kind in ["hit", "block", "throw", "throw_break", "parry", "clash", "armor", "freeze", "ko", "limit"] {
        assert!(seen.contains(kind), "wild play never came to a {kind}");
    }
}
