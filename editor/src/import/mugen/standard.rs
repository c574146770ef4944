//! MUGEN's standard actions and required sprites, in the places of the game's shared moves.
//!
//! Movement plays the character's own frames. Reactions and throw poses keep the shared timing, and
//! take its pictures through sheets that have the shared sheets' names.

use super::body::Body;
use super::formats::air::{Action, Element};
use super::formats::sff::Key;
use super::frames::{self, Animator};
use super::sheets::{Cell, Sheet, Sprites};
use super::units::decimal;
use kumite_engine::data::{Exactly, MoveFile, Repeat, Value};
use kumite_engine::rules::{Ending, Fighter};
use std::collections::BTreeMap;

/// Each shared move, and the actions that it plays: the first that the character has.
const MOVES: [(&str, &[i32]); 18] = [
    ("stand", &[0]),
    ("turn", &[5]),
    ("crouch_turn", &[6]),
    ("duck", &[10]),
    ("crouch", &[11]),
    ("rise", &[12]),
    ("walk", &[20]),
    ("walk_back", &[21, 20]),
    ("jump", &[40]),
    ("jump_up", &[41]),
    ("jump_forward", &[42, 41]),
    ("jump_back", &[43, 41]),
    ("land", &[47]),
    ("run", &[100]),
    ("lose", &[170]),
    ("win", &[180, 181]),
    ("intro", &[190]),
    ("dizzy", &[5300]),
];

/// The moves whose frames follow distance, and the speed at which the action plays as it is written.
const PACES: [(&str, &str); 3] = [("walk", "walk_speed"), ("walk_back", "back_speed"), ("run", "run_speed")];

/// Where a picture for a shared sheet comes from.
#[derive(Clone, Copy)]
enum Pick {
    /// The element that is this many hundredths of the way through an action.
    Of(i32, usize),
    Sprite(i32, i32),
}

use Pick::{Of, Sprite};

const HIGH: [Pick; 3] = [Sprite(5000, 0), Sprite(5000, 10), Sprite(5000, 20)];
const LOW: [Pick; 3] = [Sprite(5010, 0), Sprite(5010, 10), Sprite(5010, 20)];
const CROUCHED: [Pick; 3] = [Sprite(5020, 0), Sprite(5020, 10), Sprite(5020, 20)];
const BLOWN: Pick = Sprite(5030, 0);
const LYING: Pick = Sprite(5040, 10);

#[rustfmt::skip]
const SHEETS: [(&str, &[Pick]); 19] = [
    ("idle", &[Of(0, 0), Of(0, 17), Of(0, 34), Of(0, 50), Of(0, 67), Of(0, 84)]),
    ("walk", &[Of(20, 0), Of(20, 13), Of(20, 25), Of(20, 38), Of(20, 50), Of(20, 63), Of(20, 75), Of(20, 88)]),
    ("run", &[Of(100, 0), Of(100, 17), Of(100, 34), Of(100, 50), Of(100, 67), Of(100, 84)]),
    ("backstep", &[Of(105, 0), Of(105, 50), Of(47, 0)]),
    ("turn", &[Of(5, 99), Of(6, 99)]),
    ("crouch", &[Of(10, 0), Of(11, 99), Of(11, 99)]),
    ("jump", &[Of(40, 0), Of(41, 0), Of(41, 50)]),
    ("flip", &[Of(42, 20), Of(42, 40), Of(42, 50), Of(42, 60)]),
    ("fall", &[Of(41, 70), Of(41, 99)]),
    ("block", &[Of(130, 0), Of(150, 0), Of(131, 0), Of(151, 0), Of(132, 0), Of(152, 0)]),
    ("hit", &[Of(5000, 99), Of(5002, 99), Of(5010, 99), Of(5012, 99), Of(5020, 99), Of(5022, 99)]),
    ("air_hit", &[Of(5030, 0), Of(5035, 99), Of(5050, 0), Of(5040, 50), LOW[2], Of(5050, 0), Of(5070, 0), Of(5050, 0)]),
    ("spin", &[BLOWN, BLOWN, Sprite(5030, 10), Sprite(5030, 10)]),
    ("down", &[Of(5100, 0), Of(5110, 0), Of(5100, 0), Of(5110, 0)]),
    ("getup", &[Of(5120, 0), Of(5120, 0), Of(5120, 40), Of(11, 99)]),
    ("stagger", &LOW),
    ("crush", &[HIGH[2], BLOWN]),
    ("dizzy", &[Of(5300, 0), Of(5300, 25), Of(5300, 50), Of(5300, 75)]),
    ("held", &[
        HIGH[0], HIGH[1],
        HIGH[0], HIGH[1], HIGH[2], HIGH[2],
        LOW[0], LOW[1], LOW[2], LOW[2],
        CROUCHED[0], CROUCHED[0], CROUCHED[1], CROUCHED[2],
        CROUCHED[0], CROUCHED[0], CROUCHED[1], CROUCHED[2],
        HIGH[1], LYING,
    ]),
];

/// For a character without these actions, the sprites that Elecbyte's own show. Others use their own group.
const USUAL_SPRITES: [(i32, Key); 21] = [
    (10, (11, 0)),
    (40, (11, 0)),
    (47, (11, 0)),
    (130, (120, 0)),
    (150, (120, 0)),
    (131, (121, 0)),
    (151, (121, 0)),
    (132, (122, 0)),
    (152, (122, 0)),
    (5000, (5000, 10)),
    (5002, (5000, 20)),
    (5010, (5010, 10)),
    (5012, (5010, 20)),
    (5020, (5020, 10)),
    (5022, (5020, 20)),
    (5035, (5030, 10)),
    (5040, (5030, 0)),
    (5050, (5030, 30)),
    (5100, (5040, 0)),
    (5110, (5040, 10)),
    (5120, (11, 0)),
];

fn picked<'a>(pick: Pick, sprites: &Sprites<'a>, actions: &BTreeMap<i32, Action>) -> Option<Cell<'a>> {
    let plain = |key: &Key| sprites.by_key.get(key).map(|&sprite| Cell::plain("", sprite));
    let (number, along) = match pick {
        Sprite(group, image) => return plain(&(group, image)),
        Of(number, along) => (number, along),
    };
    let shown = |element: &Element| {
        Some(Cell { offset: element.offset, mirrored: element.flip[0], ..plain(&element.sprite?)? })
    };
    let mut cells: Vec<Cell> =
        actions.get(&number).iter().flat_map(|it| &it.elements).filter_map(shown).collect();
    if cells.is_empty() {
        cells = match USUAL_SPRITES.iter().find(|it| it.0 == number) {
            Some((_, key)) => Vec::from_iter(plain(key)),
            None => sprites.by_key.range((number, 0)..(number + 1, 0)).filter_map(|it| plain(it.0)).collect(),
        };
    }
    cells.get(cells.len() * along / 100).cloned()
}

/// A sheet that has none of its pictures is left to the shared sheet's `fallbacks`.
pub fn sheets<'a>(sprites: &Sprites<'a>, actions: &BTreeMap<i32, Action>, base: &Fighter) -> Vec<Sheet<'a>> {
    let sheet = |&(name, picks): &(&str, &[Pick])| {
        let found: Vec<Option<Cell>> = picks.iter().map(|&pick| picked(pick, sprites, actions)).collect();
        // Every fallback ends at `idle`, so it has some picture whatever the character lacks.
        let any =
            sprites.by_key.values().next().filter(|_| name == "idle").map(|&sprite| Cell::plain("", sprite));
        let mut nearest = found.iter().flatten().next().cloned().or(any)?;
        let cells = found.into_iter().enumerate().map(|(index, cell)| {
            nearest = cell.unwrap_or(nearest.clone());
            Cell { name: index.to_string(), ..nearest.clone() }
        });
        Some(Sheet { name: name.into(), cells: cells.collect() })
    };
    SHEETS.iter().filter(|it| base.file.sheets.contains_key(it.0)).filter_map(sheet).collect()
}

/// Each shared move that plays an action: its id, its file, and the action if it is kept whole.
pub fn moves(
    animator: &Animator,
    actions: &BTreeMap<i32, Action>,
    body: &Body,
    base: &Fighter,
) -> Vec<(String, MoveFile, Option<i32>)> {
    let replace = |&(id, numbers): &(&str, &[i32])| {
        let shared = base.get(base.find(id)?);
        let (&number, action) = numbers.iter().find_map(|number| actions.get_key_value(number))?;
        let mut file = animator.plain_move(action);
        if file.frames.iter().all(|frame| frame.sprite.as_deref().is_none_or(|sprite| sprite == "none")) {
            return None;
        }
        let whole = std::mem::take(&mut file.hits).is_empty() && (number == numbers[0] || id == "win");
        let ends = shared.ending == Ending::Finish;
        for frame in &mut file.frames {
            (frame.attack, frame.until) = (None, frame.until.take().filter(|_| !ends));
        }
        if ends {
            (file.repeat, file.hold_last) = (None, false);
        } else if file.hold_last {
            file.repeat = Some(Repeat::Whole(false));
        }
        // What the shared move sounds and shows as it starts is done once, not on every lap.
        let first = &shared.file.frames[0];
        if file.repeat != Some(Repeat::Whole(true)) {
            (file.frames[0].sound, file.frames[0].cue) = (first.sound.clone(), first.cue.clone());
        }
        let speed = PACES.iter().find(|it| it.0 == id).and_then(|it| body.file.constants.get(it.1));
        file.pace = speed.filter(|speed| speed.0 > 0).copied();
        if let (Some(speed), Some(Exactly([_, up])), "jump_back") =
            (body.jump_back_speed, &shared.file.velocity, id)
        {
            file.velocity = Some(Exactly([Value::Number(decimal(-speed).to_f64()), up.clone()]));
        }
        file.extends = Some(id.into());
        frames::finish(&mut file);
        Some((id.into(), file, whole.then_some(number)))
    };
    MOVES.iter().filter_map(replace).collect()
}
