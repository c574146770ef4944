//! The shared rules from `game.toml`.

use super::parse::{format_problem, parse};
use super::reporter::{Key, Reporter};
use super::sources::{File, Sources, fold};
use super::{Compiled, art};
use crate::data::{
    BoxKind, CueDef, FileKind, GameFile, Outcome, ReactionDef, ReactionKind, key_code, key_codes,
};
use crate::input::Buttons;
use crate::limits;
use crate::rules::{
    ContactTable, Cosmetic, GameRules, Guarding, InputTiming, Media, Reaction, ReactionId, ReactionRoles,
    Staged, Throwing,
};
use std::collections::HashSet;
use std::sync::Arc;

pub(super) fn compile(sources: &Sources, file: &File) -> Compiled<GameRules> {
    let def = match parse::<GameFile>(file) {
        Ok(def) => def,
        Err(error) => return (None, vec![*error]),
    };
    let mut reporter = Reporter::new([file]);
    let rules = is_usable(&def, &mut reporter).then(|| build(sources, file, &def, &mut reporter)).flatten();
    (rules.map(Arc::new), reporter.found)
}

/// Checks what the simulation could not run without.
fn is_usable(def: &GameFile, reporter: &mut Reporter) -> bool {
    if let Some((message, fix)) = format_problem(FileKind::Game, Some(def.format)) {
        reporter.error(Key::top("format"), message, fix);
    }
    for (what, count, limit) in [
        ("buttons", def.buttons.len(), limits::BUTTONS),
        ("classes", def.classes.len(), limits::CLASSES),
        ("reactions", def.reactions.len(), limits::TABLE_ENTRIES),
        ("sounds", def.sounds.len(), limits::TABLE_ENTRIES),
        ("effects", def.effects.len(), limits::TABLE_ENTRIES),
    ] {
        reporter.at_most(Key::top(what), what, count, limit);
    }
    for (list, names) in [("buttons", &def.buttons), ("classes", &def.classes)] {
        let mut taken = HashSet::from(["up", "down", "left", "right", "forward", "back"].map(String::from));
        for (index, name) in names.iter().enumerate() {
            let fix = "use a word of its own, of letters, digits and _, that begins with a letter";
            let usable = super::expression::is_name(name) && taken.insert(fold(name));
            reporter.require(
                usable,
                Key::top(list).item(index),
                "this name is taken, or is not one word",
                fix,
            );
        }
    }
    let (camera, rounds) = (Key::top("camera"), Key::top("rounds"));
    let [width, height] = def.camera.view.0.map(i32::from);
    let sized = [width, height].iter().all(|side| (16..=limits::DISTANCE).contains(side));
    reporter.require(
        sized,
        camera.field("view"),
        "the view is too small or too large",
        "use sides from 16 to 4096",
    );
    let margin = def.camera.margin.0;
    reporter.require(
        margin >= 0 && margin < width / 2,
        camera.field("margin"),
        "the margin leaves no room",
        "keep it from 0 to below half the view's width",
    );
    reporter.require(
        def.camera.speed.0 > 0,
        camera.field("speed"),
        "the camera could never move",
        "write a speed above 0",
    );
    let guard = Key::top("guard");
    for (key, gauge) in [(guard.field("gauge"), def.guard.gauge), (Key::top("dizzy"), def.dizzy)] {
        for (field, value) in [("size", gauge.size), ("drain", gauge.drain)] {
            reporter.require(value.0 >= 0, key.field(field), "this cannot be negative", "write 0 or more");
        }
    }
    reporter.require(def.rounds.wins > 0, rounds.field("wins"), "a match needs a round", "write 1 or more");
    reporter.require(
        def.rounds.slowdown > 0,
        rounds.field("slowdown"),
        "slow motion cannot stand still",
        "write 1 or more",
    );
    reporter.found.is_empty()
}

fn check_game_id(def: &GameFile, reporter: &mut Reporter) {
    let is_valid = |id: &String| {
        id.len() <= limits::GAME_ID_BYTES
            && id.starts_with(char::is_alphanumeric)
            && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            && super::check_id(id).is_ok()
    };
    reporter.require(
        def.id.as_ref().is_none_or(is_valid),
        Key::top("id"),
        "this `id` cannot be the name of a directory on every system",
        &format!("use up to {} letters, digits and `-`, as in `my-studio-my-game`", limits::GAME_ID_BYTES),
    );
}

fn build(sources: &Sources, file: &File, def: &Arc<GameFile>, reporter: &mut Reporter) -> Option<GameRules> {
    check_keys(def, reporter);
    check_game_id(def, reporter);
    let guard = Key::top("guard");
    for class in def.guard.chip.keys() {
        reporter.position(guard.field("chip").field(class), "class", class, &def.classes);
    }
    super::online::check(&def.online, reporter);
    let mut media = Media::default();
    art::add_media(&mut media, &def.sounds, &def.effects, sources, "", reporter);
    let mut cues = [Staged::default(); _];
    for (&occasion, cue) in &def.cues {
        cues[occasion as usize] = art::staged(Key::top("cues").field(occasion.word()), cue, &media, reporter);
    }
    let table = Key::top("reactions");
    let reactions =
        def.reactions.iter().map(|(name, it)| reaction(table.field(name), it, def, &media, reporter));
    let mut reactions: Vec<Reaction> = reactions.collect();
    for (name, reaction) in &def.reactions {
        super::ineffective::check_launch(table.field(name).field("launch"), reaction.launch, reporter);
    }
    if i32::from(def.meter.start) > def.meter.get_capacity() {
        let message = format!("a full meter holds {}, so a round starts with that", def.meter.get_capacity());
        reporter.warn(Key::top("meter").field("start"), message, "lower `start`, or raise `stocks`");
    }
    follow_chains(def, &mut reactions, reporter)?;
    let input = &def.input;
    Some(GameRules {
        file: Cosmetic(def.clone()),
        text: Cosmetic(file.text()?.clone()),
        timing: InputTiming {
            buffer: input.buffer,
            chord: input.chord,
            mash: input.mash,
            left_right: input.left_right,
            up_down: input.up_down,
        },
        camera: def.camera.clone(),
        rounds: def.rounds.clone(),
        hits: def.hits.clone(),
        guard: Guarding {
            button: buttons(guard.field("button"), def.guard.button.as_slice(), def, reporter),
            air: def.guard.air,
            proximity: def.guard.proximity.0,
            chip_knocks_out: def.guard.chip_knocks_out,
            gauge: def.guard.gauge,
        },
        throws: Throwing {
            break_buttons: buttons(
                Key::top("throws").field("break_buttons"),
                &def.throws.break_buttons,
                def,
                reporter,
            ),
            lose_to_attacks: def.throws.lose_to_attacks,
            during_hitstun: def.throws.during_hitstun,
            immunity: def.throws.immunity,
        },
        meter: def.meter.clone(),
        dizzy: def.dizzy,
        contacts: contacts(def, reporter),
        roles: roles(def, reporter)?,
        reactions,
        media: Cosmetic(media),
        cues: Cosmetic(cues),
    })
}

fn buttons(key: Key, names: &[String], def: &GameFile, reporter: &mut Reporter) -> Buttons {
    let places = names
        .iter()
        .enumerate()
        .filter_map(|(index, name)| reporter.position(key.item(index), "button", name, &def.buttons));
    places.fold(0, |buttons, place| buttons | 1 << place)
}

fn check_keys(def: &GameFile, reporter: &mut Reporter) {
    let controls: Vec<String> = ["up", "down", "left", "right"]
        .map(String::from)
        .into_iter()
        .chain(def.buttons.iter().cloned())
        .collect();
    for button in def.pad.keys() {
        reporter.position(Key::top("pad").field(button), "button", button, &def.buttons);
    }
    let (list, mut bound) = (Key::top("keys"), HashSet::new());
    reporter.require(def.keys.len() == 2, list, "there are two players", "write two [[keys]] tables");
    for (player, map) in def.keys.iter().take(2).enumerate() {
        let table = list.item(player);
        for (control, names) in map {
            let key = table.field(control);
            reporter.position(key, "direction or button", control, &controls);
            for name in names.iter() {
                match key_code(name)
                    .map(|code| bound.insert((player, code.clone())) && bound.contains(&(1 - player, code)))
                {
                    None => reporter.unknown(
                        key,
                        "key",
                        name,
                        Vec::from_iter(key_codes()).iter().map(String::as_str),
                    ),
                    Some(true) => reporter.warn(
                        key,
                        format!("both players have the key `{name}`"),
                        "give one of them another",
                    ),
                    Some(false) => {}
                }
            }
        }
    }
}

fn contacts(def: &GameFile, reporter: &mut Reporter) -> ContactTable {
    let (list, mut table) = (Key::top("contacts"), ContactTable::default());
    for (index, row) in def.contacts.iter().enumerate() {
        let is_push = |kind: &BoxKind| *kind == BoxKind::Push;
        let (fits, fix) = match row.gives {
            Outcome::Push => {
                (row.this.iter().chain(row.other.iter()).all(is_push), "only push boxes push each other")
            }
            Outcome::Parry | Outcome::Clash => (
                row.this.iter().all(|it| it.reaches_out())
                    && row.other.iter().all(|it| it.bit() & BoxKind::HITTING != 0),
                "`this` is a box that reaches out, and `other` an attack, projectile, pursuit or throw box",
            ),
            _ => (
                row.this.iter().all(|it| it.bit() & BoxKind::HITTING != 0),
                "`this` is an attack, projectile, pursuit or throw box",
            ),
        };
        if reporter.require(fits, list.item(index).field("this"), "these boxes cannot give that", fix) {
            for (&this, &other) in
                row.this.iter().flat_map(|this| row.other.iter().map(move |other| (this, other)))
            {
                let unlisted = table.outcome(this, other).is_none();
                reporter.require(
                    unlisted,
                    list.item(index).field("other"),
                    "an earlier row has this pair",
                    "list each pair once",
                );
                table.set(this, other, row.gives);
            }
        }
    }
    table
}

fn roles(def: &GameFile, reporter: &mut Reporter) -> Option<ReactionRoles> {
    let mut role =
        |key, name| reporter.look_up(Key::top("roles").field(key), "reaction", name, &def.reactions);
    Some(ReactionRoles {
        hit: role("hit", &def.roles.hit)?,
        knockout: role("knockout", &def.roles.knockout)?,
        guard_crush: role("guard_crush", &def.roles.guard_crush)?,
        dizzy: role("dizzy", &def.roles.dizzy)?,
        throw_break: role("throw_break", &def.roles.throw_break)?,
        dropped: role("dropped", &def.roles.dropped)?,
    })
}

fn reaction(
    key: Key,
    def: &ReactionDef,
    game: &GameFile,
    media: &Media,
    reporter: &mut Reporter,
) -> Reaction {
    let cue = CueDef { sound: def.sound.clone(), effect: def.effect.clone(), at: None, shake: def.shake };
    let show = Cosmetic(art::staged(key, &cue, media, reporter).show);
    let falls = def.stun.is_some() || def.gravity.is_none_or(|gravity| gravity.0 > 0);
    reporter.require(
        falls,
        key.field("gravity"),
        "the victim would never land",
        "give a gravity above 0, or a `stun`",
    );
    let mut other = |field, name: &Option<String>| {
        reporter.look_up(key.field(field), "reaction", name.as_ref()?, &game.reactions)
    };
    Reaction {
        kind: def.kind,
        stun: def.stun,
        hitstop: def.hitstop,
        pushback: def.pushback.0,
        still: def.still,
        launch: def.launch.map(|it| it.vec2()),
        gravity: def.gravity.map(|it| it.0),
        crouch: other("crouch", &def.crouch),
        air: other("air", &def.air),
        floored: other("floored", &def.floored),
        block: other("block", &def.block),
        counter: other("counter", &def.counter),
        land: other("land", &def.land),
        wall: other("wall", &def.wall),
        then: other("then", &def.then),
        without: BoxKind::bits(def.without.iter().copied()),
        steady: def.steady,
        knocks_down: false,
        show,
    }
}

/// Finds which reactions end on the floor, and refuses a chain that never ends.
fn follow_chains(def: &GameFile, reactions: &mut [Reaction], reporter: &mut Reporter) -> Option<()> {
    for (index, name) in def.reactions.keys().enumerate() {
        let mut reached = vec![ReactionId::from(index)];
        let mut knocks_down = false;
        for _ in 0..limits::INHERITANCE_DEPTH {
            let links = reached.iter().map(|id| &reactions[id.index()]);
            knocks_down |= links.clone().any(|link| link.kind == ReactionKind::Floored);
            reached = links.flat_map(|link| [link.land, link.then]).flatten().collect();
            reached.sort();
            reached.dedup();
        }
        let message = "the reactions that follow this one go round in a circle, or on too long";
        reporter
            .require(
                reached.is_empty(),
                Key::top("reactions").field(name),
                message,
                "remove a `then` or a `land`",
            )
            .then_some(())?;
        reactions[index].knocks_down = knocks_down;
    }
    Some(())
}
