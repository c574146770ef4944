//! Inputs for a character whose `.cmd` has lost the state that links its commands to its attacks.

use super::attributes::Attributes;
use super::entries::{Entry, Finder};
use super::expression::{Expr, Op};
use super::script::State;
use crate::import::mugen::formats::command::{Command, Directions, Press};
use crate::import::names;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Elecbyte's numbering gives each stance a hundred, and in it each of `x y z a b c` a ten.
const NORMALS: [(i32, &str, u8); 3] = [(200, "", 5), (400, "", 2), (600, "j.", 5)];
const THROW_GAP: f64 = 5.0;
/// Matching is every attack against every command.
const MOST_GUESSES: usize = 64;

fn button(index: i32) -> Press {
    let directions = Directions::ANY;
    Press { motion: vec![], charged: false, directions, buttons: 1 << index, released: false, presses: 1 }
}

fn words(name: &str) -> BTreeSet<String> {
    names::words(name).into_iter().filter(|word| word.len() > 2).collect()
}

pub fn entries(finder: &mut Finder) -> Vec<Entry> {
    let script = finder.script;
    let follows: BTreeSet<i32> = script.states.values().flat_map(State::targets).collect();
    let attacks =
        script.states.keys().filter_map(|&number| script.own(number)).filter(|state| {
            !follows.contains(&state.number) && (state.has("hitdef") || state.has("projectile"))
        });
    let (mut found, mut specials) = (Vec::<(&State, Vec<String>, Expr)>::new(), Vec::new());
    let inputs =
        |press: &Press, directions| finder.inputs(press, Directions(directions)).into_iter().map(|it| it.1);
    for state in attacks.take(MOST_GUESSES) {
        let normal =
            NORMALS.iter().find(|it| (it.0..it.0 + 60).contains(&state.number) && state.number % 10 == 0);
        if let Some(&(first, prefix, direction)) = normal {
            let inputs = inputs(&button((state.number - first) / 10), 1 << direction);
            found.push((state, inputs.map(|input| format!("{prefix}{input}")).collect(), Expr::TRUE));
        } else if state.of_kind("hitdef").any(|it| Attributes::parse(&it.section().word("attr")).has("nt")) {
            let close = Expr::name("gap").with(Op::Less, THROW_GAP.into());
            found.push((state, inputs(&button(1), 1 << 6 | 1 << 4).collect(), close));
        } else {
            specials.push(state);
        }
    }
    let motions = script.commands.keys().filter_map(|name| {
        let presses = script.definitions(name).filter_map(|command| match command {
            Command::Pressed(press) if press.motion.len() > 1 && press.buttons != 0 => Some(press),
            _ => None,
        });
        let inputs: Vec<String> = presses.flat_map(|press| inputs(press, Directions::ANY.0)).collect();
        (!inputs.is_empty()).then(|| (words(name), inputs))
    });
    let mut motions: Vec<_> = motions.take(MOST_GUESSES).collect();
    // The pair that shares the most words goes first; among equals, both go in the order written.
    let titles = |state: &State| words(state.header.section.title.as_deref().unwrap_or_default());
    let mut specials: Vec<_> = specials.into_iter().map(|state| (state, titles(state))).collect();
    while let Some((special, motion)) = (0..specials.len())
        .flat_map(|special| (0..motions.len()).map(move |motion| (special, motion)))
        .min_by_key(|&(special, motion)| {
            Reverse(specials[special].1.intersection(&motions[motion].0).count())
        })
    {
        found.push((specials.remove(special).0, motions.remove(motion).1, Expr::TRUE));
    }
    found.retain(|(_, inputs, _)| !inputs.is_empty());
    let entry = |(state, inputs, requires): (&State, Vec<String>, Expr)| {
        let (place, target, cost) = (state.place().clone(), state.number, finder.cost(state));
        let reason = format!(
            "there is no [Statedef -1], so the input `{}` is a guess, and nothing cancels into it",
            inputs[0]
        );
        finder.notes.add(&place, reason);
        Entry { place, label: None, target, inputs, free: true, requires, when: Expr::FALSE, cost }
    };
    found.into_iter().map(entry).collect()
}
