//! The reasons and the frame meter. Where a reason gives a figure, the fight is played again to check it.

#[allow(dead_code)]
#[path = "../files/game.rs"]
mod game;

mod contacts;
mod meter;
mod presses;

use game::Files;
use kumite_engine::analysis::{Moment, why};
use kumite_engine::input::parse_script;
use kumite_engine::{Cues, Fix, Match, Setup, Slot, step};

/// Startup 8, active 3, recovery 14, +3 on hit and -2 on block. It reaches to 58.
const HEAVY: &str = r#"name = "Heavy"
input = "5C"
class = "normal"
frames = [{ ticks = 7 }, { ticks = 3, phase = "active", attack = [[10, 52, 48, 14]] }, { ticks = 14 }]
hits.main = { damage = 80, reaction = "heavy_high", hitstop = 10, hitstun = 19, blockstun = 14 }
cancels = [{ into = ["special", "super"], during = "active" }]
"#;
/// Startup 3, and 10 ticks in all.
const JAB: &str = r#"name = "Jab"
input = "5A"
class = "normal"
frames = [{ ticks = 2 }, { ticks = 2, attack = [[10, 52, 120, 14]] }, { ticks = 6 }]
hits.main = { damage = 30 }
"#;
const SPECIAL: &str = r#"name = "Special"
input = ["236A", "236B"]
class = "special"
frames = [{ ticks = 3, hurt = [] }, { ticks = 2, attack = [[10, 52, 120, 14]] }, { ticks = 20 }]
hits.main = { damage = 50 }
"#;
const AFTERMATH_TICKS: usize = 90;

fn probe() -> Files {
    let boxes = "[boxes.stand]\nhurt = [[-15, 0, 30, 90]]\n[boxes.crouch]\nhurt = [[-15, 0, 30, 45]]\n";
    let files = game::files().with_header(boxes);
    files.with_move("heavy", HEAVY).with_move("jab", JAB).with_move("wave", SPECIAL)
}

/// The moments of two players' input text, the first player starting on the `left` or not.
fn play_from(left: Slot, files: &Files, distance: i32, scripts: [&str; 2]) -> Vec<Moment> {
    let rules = files.rules();
    let mut state =
        Match::new(&rules, Setup { left, distance: Some(Fix::from_num(distance)), ..Setup::default() });
    let inputs = Slot::BOTH.map(|slot| {
        parse_script(scripts[slot], &rules.game.file.buttons, state.toward_opponent(slot)).unwrap()
    });
    let mut cues = Cues::explained();
    let mut moments = vec![Moment::new(&rules, &state, &cues)];
    for tick in 0..inputs[0].len().max(inputs[1].len()) + AFTERMATH_TICKS {
        step(
            &rules,
            &mut state,
            inputs.each_ref().map(|it| it.get(tick).copied().unwrap_or_default()),
            &mut cues,
        );
        moments.push(Moment::new(&rules, &state, &cues));
    }
    moments
}

fn play(files: &Files, distance: i32, scripts: [&str; 2]) -> Vec<Moment> {
    play_from(Slot::P1, files, distance, scripts)
}

/// Every reason after its first tick, which must be the same from both sides of the stage.
#[derive(Debug)]
struct Told(Vec<String>);

fn told(files: &Files, distance: i32, scripts: [&str; 2]) -> Told {
    let [left, right] = Slot::BOTH.map(|left| {
        let reasons = why(&play_from(left, files, distance, scripts));
        Vec::from_iter(reasons.iter().map(|reason| format!("{}: {}", reason.ticks.start(), reason.text)))
    });
    assert_eq!(left, right);
    Told(left)
}

impl Told {
    fn has(&self, words: &str) -> bool {
        self.0.iter().any(|line| line.contains(words))
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.has(words), "nothing says `{words}`: {:#?}", self.0);
        self
    }

    #[track_caller]
    fn never_says(&self, words: &str) -> &Self {
        assert!(!self.has(words), "something says `{words}`: {:#?}", self.0);
        self
    }
}
