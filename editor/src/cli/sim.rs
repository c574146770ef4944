//! `kumite sim`.

use super::WrongCall;
use anyhow::Result;
use kumite_engine::data::Decimal;
use kumite_engine::input::parse_script;
use kumite_engine::sim::At;
use kumite_engine::{Cue, CueKind, Cues, Match, Rules, Setup, Slot, step};
use serde::Serialize;
use std::io::Write;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pairing: super::Pairing,
    /// What is held, tick by tick, as in "4*20 2 3 6A 5*30". 6 is the way faced at the start.
    #[arg(long, value_name = "TEXT", default_value = "")]
    p1_input: String,
    /// The same for the second player.
    #[arg(long, value_name = "TEXT", default_value = "")]
    p2_input: String,
    /// How far apart they start. Default: the stage's.
    #[arg(long, value_name = "N", value_parser = distance)]
    distance: Option<Decimal>,
    /// The stage.
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
    /// The x midway between them. A large one puts a fighter in the corner.
    #[arg(long, value_name = "X", value_parser = position, allow_negative_numbers = true, default_value = "0")]
    position: Decimal,
    /// Meter points at the start: one figure for both, or P1,P2.
    #[arg(long, value_name = "N", value_parser = for_each_player)]
    meter: Option<[i32; 2]>,
    /// Health at the start: one figure for both, or P1,P2.
    #[arg(long, value_name = "N", value_parser = for_each_player)]
    health: Option<[i32; 2]>,
}

fn position(text: &str) -> Result<Decimal, String> {
    let number: f64 = text.trim().parse().map_err(|_| "write a number")?;
    let limit = f64::from(kumite_engine::limits::DISTANCE);
    number.clamp(-limit, limit).try_into()
}

fn distance(text: &str) -> Result<Decimal, String> {
    position(text).and_then(|it| if it.0 < 0 { Err("a distance is 0 or more".into()) } else { Ok(it) })
}

fn for_each_player(text: &str) -> Result<[i32; 2], String> {
    let (first, second) = text.split_once(',').unwrap_or((text, text));
    let figure = |text: &str| {
        text.trim().parse().ok().filter(|&it: &i32| it >= 0).ok_or("write a whole number, or two as in 100,0")
    };
    Ok([figure(first)?, figure(second)?])
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    players: [Player<'a>; 2],
    events: Vec<Event>,
}

#[derive(Serialize)]
struct Player<'a> {
    #[serde(flatten)]
    body: Body<'a>,
    health: i32,
    meter: i32,
    combo: u16,
    free: bool,
    spawned: Vec<Body<'a>>,
}

#[derive(Serialize)]
struct Body<'a> {
    #[serde(rename = "move")]
    move_id: &'a str,
    frame: u16,
    x: Decimal,
    y: Decimal,
    facing: i32,
}

#[derive(Serialize)]
struct Event {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    damage: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let (_, rules) = arguments.pairing.load(arguments.stage.as_deref())?;
    let each = |figures: Option<[i32; 2]>| figures.map_or([None; 2], |both| both.map(Some));
    let (distance, centre) = (arguments.distance.map(|it| it.0), arguments.position.0);
    let setup = Setup {
        distance,
        centre,
        meter: each(arguments.meter),
        health: each(arguments.health),
        ..Setup::default()
    };
    let mut state = Match::new(&rules, setup);
    let script = |slot, option, text| {
        parse_script(text, &rules.game.file.buttons, state.toward_opponent(slot))
            .map_err(|error| WrongCall(format!("{option}: {error}")))
    };
    let scripts = [
        script(Slot::P1, "--p1-input", &arguments.p1_input)?,
        script(Slot::P2, "--p2-input", &arguments.p2_input)?,
    ];
    let (mut cues, mut reported) = (Cues::default(), Vec::new());
    for tick in 0..scripts[0].len().max(scripts[1].len()) {
        step(
            &rules,
            &mut state,
            scripts.each_ref().map(|script| script.get(tick).copied().unwrap_or_default()),
            &mut cues,
        );
        for cue in cues.iter() {
            if let CueKind::Limit(limit) = cue.kind
                && !reported.contains(&limit)
            {
                reported.push(limit);
                eprintln!("warning: on tick {}, {limit}", state.tick);
            }
        }
        let events = cues.iter().filter(|cue| cue.kind != CueKind::Show).map(event).collect();
        super::print_json(
            out,
            &Line { tick: state.tick, players: Slot::BOTH.map(|slot| player(&rules, &state, slot)), events },
        )?;
    }
    Ok(())
}

fn player<'a>(rules: &'a Rules, state: &Match, slot: Slot) -> Player<'a> {
    let body = |at: At| Body {
        move_id: &state.move_of(rules, at).id,
        frame: state[at].frame,
        x: Decimal(state[at].position.x),
        y: Decimal(state[at].position.y),
        facing: state[at].facing as i32,
    };
    Player {
        body: body(At::fighter(slot)),
        health: state.sides[slot].health,
        meter: state.sides[slot].meter,
        combo: state.combo(slot),
        free: state.is_free(rules, slot),
        spawned: state.spawned().filter(|&at| state.team(at) == slot).map(body).collect(),
    }
}

fn event(cue: &Cue) -> Event {
    let (damage, message) = match cue.kind {
        CueKind::Hit { damage } | CueKind::Block { damage } => (Some(damage), None),
        CueKind::Limit(limit) => (None, Some(limit.to_string())),
        _ => (None, None),
    };
    Event { kind: cue.kind.word(), by: cue.by.map(|slot| slot as u8), damage, message }
}
