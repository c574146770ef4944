//! Plays input text through the starter game, from both slots and both sides.

use kumite_engine::input::parse_script;
use kumite_engine::limits::DISTANCE;
use kumite_engine::sim::At;
use kumite_engine::{CueKind, Cues, Fix, Match, Setup, Slot, step};
use kumite_runtime::Loader;
use std::path::Path;
use std::sync::LazyLock;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
pub const FIGHTERS: [&str; 4] = ["kai", "mira", "bruno", "suzu"];
pub static STARTER: LazyLock<Loader> = LazyLock::new(|| Loader::open(Path::new(ROOT)).unwrap());

/// Long enough after the last input for any move to play out.
const AFTERMATH_TICKS: usize = 240;

/// A fighter under test, and its rival.
#[derive(Clone, Copy, Debug)]
pub struct Fight<'a> {
    fighters: [&'a str; 2],
    rival_input: &'a str,
    distance: i32,
    cornered: bool,
    meter: i32,
    health: Option<i32>,
}

/// What a fight came to, for the fighter under test.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// Every move that it entered, in order.
    pub moves: Vec<String>,
    /// The events that it caused, such as `hit`, `parry` and `throw`. A block is its attacker's.
    pub mine: Vec<&'static str>,
    pub rivals: Vec<&'static str>,
    pub longest_combo: u16,
    pub dealt: i32,
    pub taken: i32,
    pub meter: i32,
    /// How far the rival ends up ahead, along the way first faced.
    pub ahead: i32,
}

impl Outcome {
    pub fn did(&self, id: &str) -> bool {
        self.times(id) > 0
    }

    pub fn times(&self, id: &str) -> usize {
        self.moves.iter().filter(|entered| *entered == id).count()
    }
}

impl<'a> Fight<'a> {
    /// Against Kai, at point-blank range, with no meter.
    pub fn of(fighter: &'a str) -> Self {
        Self {
            fighters: [fighter, "kai"],
            rival_input: "",
            distance: 40,
            cornered: false,
            meter: 0,
            health: None,
        }
    }

    pub fn against(self, rival: &'a str) -> Self {
        Self { fighters: [self.fighters[0], rival], ..self }
    }

    pub fn rival(self, rival_input: &'a str) -> Self {
        Self { rival_input, ..self }
    }

    pub fn apart(self, distance: i32) -> Self {
        Self { distance, ..self }
    }

    /// With the rival's back to the wall.
    pub fn cornered(self) -> Self {
        Self { cornered: true, ..self }
    }

    pub fn meter(self, meter: i32) -> Self {
        Self { meter, ..self }
    }

    pub fn health(self, health: i32) -> Self {
        Self { health: Some(health), ..self }
    }

    pub fn play(self, input: &str) -> Outcome {
        let outcome = self.play_from(input, Slot::P1);
        assert_eq!(outcome, self.play_from(input, Slot::P2), "from the other slot and side");
        outcome
    }

    fn play_from(self, input: &str, me: Slot) -> Outcome {
        fn seated<T>(me: Slot, [mine, rivals]: [T; 2]) -> [T; 2] {
            if me == Slot::P1 { [mine, rivals] } else { [rivals, mine] }
        }
        let rules = STARTER.game().versus(seated(me, self.fighters), None).unwrap();
        let toward_wall = if me == Slot::P1 { DISTANCE } else { -DISTANCE };
        let setup = Setup {
            centre: Fix::from_num(if self.cornered { toward_wall } else { 0 }),
            distance: Some(Fix::from_num(self.distance)),
            meter: [Some(self.meter); 2],
            health: seated(me, [self.health, None]),
            ..Setup::default()
        };
        let start = Match::new(&rules, setup);
        let texts = seated(me, [input, self.rival_input]);
        let scripts = Slot::BOTH.map(|slot| {
            parse_script(texts[slot], &rules.game.file.buttons, start.toward_opponent(slot)).unwrap()
        });
        let (mut state, mut cues, mut outcome) = (start, Cues::default(), Outcome::default());
        for tick in 0..scripts[0].len().max(scripts[1].len()) + AFTERMATH_TICKS {
            let held = scripts.each_ref().map(|script| script.get(tick).copied().unwrap_or_default());
            step(&rules, &mut state, held, &mut cues);
            let doing = &state.move_of(&rules, At::fighter(me)).id;
            if outcome.moves.last() != Some(doing) {
                outcome.moves.push(doing.clone());
            }
            for cue in cues.iter().filter(|cue| cue.kind != CueKind::Show) {
                assert!(!matches!(cue.kind, CueKind::Limit(_)), "{cue:?}");
                let events = if cue.by == Some(me) { &mut outcome.mine } else { &mut outcome.rivals };
                events.push(cue.kind.word());
            }
            outcome.longest_combo = outcome.longest_combo.max(state.combo(me));
        }
        assert!(Slot::BOTH.iter().all(|&slot| state.is_free(&rules, slot)), "someone is stuck: {outcome:?}");
        let lost = |slot: Slot| start.sides[slot].health - state.sides[slot].health;
        let x = |slot| state[At::fighter(slot)].position.x;
        Outcome {
            dealt: lost(me.other()),
            taken: lost(me),
            meter: state.sides[me].meter,
            ahead: start.toward_opponent(me).apply(x(me.other()) - x(me)).to_num(),
            ..outcome
        }
    }
}
