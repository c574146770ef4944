//! A scenario: who stands where, what differs from the usual game, and what each player holds.

use crate::games;
use crate::record::Record;
use crate::viewpoint::{Twin, Viewpoint};
use kumite_engine::input::parse_script;
use kumite_engine::{Cues, Facing, Fix, Match, Rules, Setup, Slot, Sources, step};
use toml_edit::{DocumentMut, Item, Value};

/// The most ticks that are played after the inputs end, waiting for the fighters to come to rest.
const SETTLING: usize = 400;

/// The first player starts on the left. In each one's input, 6 is toward the other at the start.
#[derive(Clone)]
pub struct Fight {
    sources: Sources,
    fighters: [&'static str; 2],
    setup: Setup,
    scripts: [String; 2],
}

impl Fight {
    pub fn at_distance(distance: i32) -> Self {
        Self::of(&games::PROVING_GROUND, "probe", distance)
    }

    pub fn of(game: &Sources, fighter: &'static str, distance: i32) -> Self {
        let setup = Setup { distance: Some(Fix::from_num(distance)), ..Setup::default() };
        Self { sources: game.clone(), fighters: [fighter; 2], setup, scripts: Default::default() }
    }

    pub fn p1(mut self, script: &str) -> Self {
        self.scripts[0] = script.into();
        self
    }

    pub fn p2(mut self, script: &str) -> Self {
        self.scripts[1] = script.into();
        self
    }

    /// Puts the second player this far from the wall behind it.
    pub fn near_the_wall(mut self, room: i32) -> Self {
        let rules = self.rules();
        let wall = rules.stage.half_width - rules.game.camera.margin.0;
        self.setup.centre = wall - Fix::from_num(room) - self.setup.distance.unwrap() / 2;
        self
    }

    pub fn cornered(self) -> Self {
        self.near_the_wall(0)
    }

    pub fn health(mut self, health: [i32; 2]) -> Self {
        self.setup.health = health.map(Some);
        self
    }

    pub fn meter(mut self, meter: [i32; 2]) -> Self {
        self.setup.meter = meter.map(Some);
        self
    }

    pub fn with_intro(mut self) -> Self {
        self.setup.intro = true;
        self
    }

    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.sources.insert_text(path, text);
        self
    }

    pub fn without_file(mut self, path: &str) -> Self {
        self.sources.remove(path);
        self
    }

    fn move_path(&self, id: &str) -> String {
        format!("characters/{}/moves/{id}.toml", self.fighters[0])
    }

    /// Adds or replaces a move.
    pub fn with_move(self, id: &str, text: &str) -> Self {
        let path = self.move_path(id);
        self.with_file(&path, text)
    }

    /// Sets one value of a file, by its dotted key.
    pub fn editing(self, path: &str, key: &str, value: &str) -> Self {
        let mut file: DocumentMut = self.sources.text(path).unwrap().parse().unwrap();
        let item = key.split('.').fold(file.as_item_mut(), |table, name| &mut table[name]);
        *item = Item::Value(value.parse::<Value>().unwrap());
        self.with_file(path, &file.to_string())
    }

    /// Sets one value of `game.toml`.
    pub fn setting(self, key: &str, value: &str) -> Self {
        self.editing("game.toml", key, value)
    }

    /// Sets one value of a move.
    pub fn tuning(self, id: &str, key: &str, value: &str) -> Self {
        let path = self.move_path(id);
        self.editing(&path, key, value)
    }

    /// Gives these keys to the hit of `5D`, which strikes on its first tick.
    pub fn with_hit(self, keys: &str) -> Self {
        self.tuning("custom", "hits.main", &format!("{{ {keys} }}"))
    }

    /// Makes the second player a fighter that extends the first's, with this in its `fighter.toml`.
    pub fn against(mut self, keys: &str) -> Self {
        self.fighters[1] = "rival";
        let text = format!("format = 1\nextends = '{}'\n{keys}", self.fighters[0]);
        self.with_file("characters/rival/fighter.toml", &text)
    }

    pub fn rules(&self) -> Rules {
        games::compile(&self.sources).versus(self.fighters, None).unwrap()
    }

    /// Plays the inputs, and on until all is at rest. The fight is also played from the other slot,
    /// from the other side and from both, and must be the same on every tick.
    pub fn play(&self) -> Record {
        let rules = self.rules();
        let scripts = [(Slot::P1, Facing::Right), (Slot::P2, Facing::Left)].map(|(slot, facing)| {
            parse_script(&self.scripts[slot], &rules.game.file.buttons, facing).unwrap()
        });
        let length = scripts[0].len().max(scripts[1].len());
        let mut twins = Viewpoint::OTHERS.map(|viewpoint| Twin::new(viewpoint, &rules, self.setup));
        let (mut state, mut cues) = (Match::new(&rules, self.setup), Cues::default());
        let mut record = Record { rules: rules.clone(), states: vec![state], cues: Vec::new() };
        for tick in 0..length + SETTLING {
            if tick >= length && is_at_rest(&rules, &state) {
                break;
            }
            let inputs = scripts.each_ref().map(|script| script.get(tick).copied().unwrap_or_default());
            step(&rules, &mut state, inputs, &mut cues);
            for twin in &mut twins {
                twin.follow(inputs, &state, &cues);
            }
            record.states.push(state);
            record.cues.extend(cues.iter());
        }
        record
    }
}

fn is_at_rest(rules: &Rules, state: &Match) -> bool {
    let stands = |slot: Slot| state.sides[slot].fighter().move_id == rules.fighters[slot].roles.stand;
    Slot::BOTH.into_iter().all(stands) && state.spawned().next().is_none()
}
