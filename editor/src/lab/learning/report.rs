//! What a run of training found.

use super::Plan;
use kumite_engine::Rules;
use kumite_engine::ai::Level;
use kumite_engine::ai::learned::{Bout, Brain, DecisionMap, Design, Exam, Likeness, Showing, Tally, Trained};
use kumite_engine::rules::Fighter;
use serde_json::{Value, json};

pub struct Report {
    pub plan: Plan,
    /// The fighter against itself, as on the map.
    pub mirror: Rules,
    /// The fighter that neither training nor the choice of a snapshot ever met.
    pub held_out: Option<String>,
    pub trained: Trained,
    pub exam: Exam,
    pub map: DecisionMap,
    pub notes: Vec<String>,
}

/// The three players' showings against the same opponents.
pub struct Group<'a> {
    /// None for the whole roster.
    pub opponent: Option<&'a str>,
    pub held_out: bool,
    /// Each player's name, its figures and one of its matches.
    pub players: [(&'static str, Tally, &'a Bout); 3],
}

impl Group<'_> {
    pub fn title(&self) -> String {
        let title = self.opponent.unwrap_or("everyone");
        if self.held_out { format!("{title} (held out)") } else { title.into() }
    }
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

/// To four places, without the digits that widening an `f32` would invent.
fn figure(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

impl Report {
    pub fn fighter(&self) -> &Fighter {
        &self.mirror.fighters[0]
    }

    pub fn brain(&self) -> &Brain {
        self.trained.brain()
    }

    pub fn weights_text(&self) -> String {
        self.brain().to_text(self.fighter())
    }

    pub fn action_name(&self, output: usize) -> &str {
        self.brain().actions[output].name(self.fighter())
    }

    /// As in `the rich network (60-64-43)`.
    pub fn network(&self) -> String {
        let shape = self.brain().shape().map(|count| count.to_string()).join("-");
        match self.brain().design {
            Design::Rich => format!("the rich network ({shape})"),
            Design::Baseline { every } if every.get() == 1 => {
                format!("the baseline ({shape}), choosing each tick")
            }
            Design::Baseline { every } => format!("the baseline ({shape}), choosing every {every} ticks"),
        }
    }

    /// The ticks by which the table and the network both see the opponent late.
    pub fn reaction(&self) -> u8 {
        self.fighter().cpu.skill(Level::Master).reaction
    }

    pub fn ghost_summary(&self) -> Option<String> {
        let Likeness { taught, held_out, accuracy, commonest, accuracy_by_action, commonest_by_action } =
            self.trained.ghost?;
        let [accuracy, commonest, each, commonest_each] =
            [accuracy, commonest, accuracy_by_action, commonest_by_action].map(percent);
        Some(format!(
            "The ghost learned from {taught} choices, and foresees {accuracy} of {held_out} held-out ones; always \
             guessing the commonest gets {commonest}. With every action counting alike: {each} against {commonest_each}."
        ))
    }

    /// The whole roster, the held-out fighter, and then each other one.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let of_one = self.exam.learned.iter().enumerate().map(|(place, showing)| {
            let opponent = showing.example.rules.fighters[1].id.as_str();
            let players =
                self.exam.players().map(|(name, all)| (name, all[place].tally.clone(), &all[place].example));
            Group { opponent: Some(opponent), held_out: self.held_out.as_deref() == Some(opponent), players }
        });
        let mut groups = Vec::from_iter(of_one);
        groups.sort_by_key(|group| !group.held_out);
        let players = self.exam.players().map(|(name, all)| (name, total(all), &all[0].example));
        groups.insert(0, Group { opponent: None, held_out: false, players });
        groups
    }

    /// Of its choices in the exam, in bits, and the most that its outputs allow.
    pub fn entropy(&self) -> [f32; 2] {
        [total(&self.exam.learned).action_entropy(), (self.brain().actions.len() as f32).log2()]
    }

    /// Each action that it took in the exam with its share of the choices, commonest first.
    pub fn actions(&self) -> Vec<(&str, f32)> {
        let tally = total(&self.exam.learned);
        let taken = tally.action_shares().enumerate().filter(|&(_, share)| share > 0.0);
        let mut actions = Vec::from_iter(taken.map(|(output, share)| (self.action_name(output), share)));
        actions.sort_by(|a, b| b.1.total_cmp(&a.1));
        actions
    }

    /// The outputs that are likeliest somewhere on the map, in order.
    pub fn map_legend(&self) -> Vec<usize> {
        let likeliest = self.map.cells.iter().flatten().filter_map(|cell| Some(cell.chances.first()?.0));
        std::collections::BTreeSet::from_iter(likeliest).into_iter().collect()
    }

    pub fn to_json(&self) -> Value {
        let Self { plan, trained, map, .. } = self;
        let snapshots = trained.snapshots.iter().map(|it| {
            json!({
                "matches": it.matches,
                "pool_win_rate": (it.practice.matches > 0).then(|| figure(it.practice.win_rate())),
                "win_rate": figure(it.trial.win_rate()),
                "block_rate": figure(it.trial.block_rate()),
                "damage_share": figure(it.trial.damage_share()),
                "entropy": figure(it.trial.action_entropy()),
            })
        });
        let groups = self.groups().into_iter().map(|group| {
            let mut object = json!({"opponent": group.opponent, "held_out": group.held_out});
            group.players.iter().for_each(|(name, tally, _)| object[name] = tally_json(tally));
            object
        });
        let cells = map.cells.iter().map(|row| {
            Vec::from_iter(row.iter().map(|cell| {
                let (action, chance) =
                    cell.chances.first().map(|&(it, chance)| (self.action_name(it), figure(chance))).unzip();
                json!({"action": action, "chance": chance, "entropy": figure(cell.entropy())})
            }))
        });
        let ghost = trained.ghost.map(|it| {
            json!({
                "taught": it.taught,
                "held_out": it.held_out,
                "accuracy": figure(it.accuracy),
                "commonest": figure(it.commonest),
                "accuracy_by_action": figure(it.accuracy_by_action),
                "commonest_by_action": figure(it.commonest_by_action),
            })
        });
        let actions =
            self.actions().into_iter().map(|(name, share)| json!({"action": name, "share": figure(share)}));
        json!({
            "fighter": *self.fighter().id,
            "network": self.brain().design.kind().word(),
            "shape": self.brain().shape(),
            "seed": plan.seed,
            "matches": plan.matches,
            "reaction": self.reaction(),
            "opponents": self.brain().opponents,
            "held_out": self.held_out,
            "ghost": ghost,
            "snapshots": Value::from_iter(snapshots),
            "best": trained.snapshots[trained.best].matches,
            "restarts": trained.restarts,
            "exam": Value::from_iter(groups),
            "entropy": figure(self.entropy()[0]),
            "actions": Value::from_iter(actions),
            "map": {"distances": map.distances, "opponent_healths": map.healths, "cells": Value::from_iter(cells)},
            "notes": self.notes,
        })
    }
}

fn total(showings: &[Showing]) -> Tally {
    showings.iter().map(|showing| &showing.tally).sum()
}

fn tally_json(tally: &Tally) -> Value {
    json!({
        "matches": tally.matches,
        "win_rate": figure(tally.win_rate()),
        "hit_rate": figure(tally.hit_rate()),
        "block_rate": figure(tally.block_rate()),
        "time_close": figure(tally.close_share()),
        "blocked": tally.blocked,
        "struck": tally.struck,
        "follow_ups": tally.follow_ups,
    })
}
