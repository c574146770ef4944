//! What to train, and from what.

use crate::app::{Workspace, theme};
use crate::form::{chrome, typed_path};
use crate::lab::learning::{MOST_MATCHES, Plan, USUAL_BLOCK_GOAL, weights_of};
use crate::panels::fighter_menu::FighterMenu;
use egui::{DragValue, Grid, TextEdit, Ui};
use kumite_engine::ai::learned::{Brain, Design};

use kumite_runtime::store::GameStores;
use std::num::NonZeroU8;

const DESIGNS: [(Design, &str, &str); 3] = [
    (Design::Rich, "Rich", "Sees what the opponent is doing, and has the whole move list."),
    (Design::Baseline { every: Design::INTENT_TICKS }, "Baseline", "6-8-5, with an intent every 10 ticks."),
    (Design::Baseline { every: NonZeroU8::MIN }, "Baseline, each tick", "6-8-5, choosing on every tick."),
];

#[derive(Clone, Copy, PartialEq)]
enum Start {
    Table,
    Weights,
    Replays,
}

const STARTS: [(Start, &str, &str); 3] = [
    (Start::Table, "Its table", "It first imitates the fighter's table at the hard level."),
    (Start::Weights, "Its weights", "It goes on from learned.toml. With 0 matches, that is only examined."),
    (Start::Replays, "Replays", "It becomes a ghost of whoever played this fighter in them."),
];

pub(super) struct Form {
    plan: Plan,
    start: Start,
    /// A ghost is usually left as it is, so it has a count of its own.
    ghost_matches: usize,
    /// None until it is first shown, with the game's own folder in it.
    replays: Option<String>,
    block_goal: u8,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            plan: Plan::new(""),
            start: Start::Table,
            ghost_matches: 0,
            replays: None,
            block_goal: USUAL_BLOCK_GOAL,
        }
    }
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.colored_label(theme::FAINT, name);
    ui.horizontal(contents);
    ui.end_row();
}

fn options<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    for &(option, name, about) in options {
        ui.selectable_value(value, option, name).on_hover_text(about);
    }
}

impl Form {
    /// The plan is for the selected fighter.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace) -> Plan {
        let id = &workspace.selection.moved.fighter;
        let weights = workspace.game().fighters.get(id).and_then(|it| weights_of(workspace.game(), it).ok());
        self.plan.hold_out.take_if(|held| held == id || !workspace.game().fighters.contains_key(held));
        Grid::new("plan").num_columns(2).show(ui, |ui| {
            row(ui, "Start from", |ui| options(ui, &mut self.start, &STARTS));
            if self.start == Start::Replays {
                row(ui, "Replays in", |ui| self.show_replays(ui, workspace));
            }
            if self.start != Start::Weights {
                row(ui, "Network", |ui| options(ui, &mut self.plan.design, &DESIGNS));
            }
            row(ui, "Matches", |ui| self.show_amounts(ui, weights.as_deref()));
            row(ui, "Hold out", |ui| self.show_exam(ui, workspace));
        });

        for change in weights.iter().flat_map(|brain| &brain.changes) {
            chrome::note(ui, format!("Since it was trained, {change}."), theme::WARNING);
        }
        let ghost = self.start == Start::Replays;
        Plan {
            fighter: id.clone(),
            resume: self.start == Start::Weights,
            replays: self.replays.iter().filter(|_| ghost).map(|text| typed_path(text)).collect(),
            matches: if ghost { self.ghost_matches } else { self.plan.matches },
            block_goal: self.is_rich(weights.as_deref()).then_some(self.block_goal),
            ..self.plan.clone()
        }
    }

    fn is_rich(&self, weights: Option<&Brain>) -> bool {
        let resumed = weights.filter(|_| self.start == Start::Weights);
        resumed.map_or(self.plan.design, |brain| brain.design) == Design::Rich
    }

    fn show_replays(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let usual = || Some(GameStores::open(workspace.game()).replays.place());
        let path = self.replays.get_or_insert_with(|| usual().unwrap_or_default());
        let width = (ui.available_width() - 130.0).max(80.0);
        ui.add(TextEdit::singleline(path).desired_width(width)).accessible_name("Replay file or folder");
        ui.checkbox(&mut self.plan.any_player, "CPU play too");
    }

    fn show_amounts(&mut self, ui: &mut Ui, weights: Option<&Brain>) {
        let matches =
            if self.start == Start::Replays { &mut self.ghost_matches } else { &mut self.plan.matches };
        ui.add(DragValue::new(matches).range(0..=MOST_MATCHES).speed(10)).accessible_name("Training matches");
        if self.is_rich(weights) {
            ui.colored_label(theme::FAINT, "Block goal");
            ui.add(DragValue::new(&mut self.block_goal).range(0..=100).suffix("%"))
                .accessible_name("Blows to block")
                .on_hover_text("The share of blows that it should block, besides winning. Lower is bolder.");
        }
        ui.colored_label(theme::FAINT, "Seed");
        ui.add(DragValue::new(&mut self.plan.seed)).accessible_name("Training seed");
    }

    fn show_exam(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let others = workspace.game().roster().filter(|it| *it.id != workspace.selection.moved.fighter);
        let menu = FighterMenu { name: "Held-out fighter", width: 130.0, extras: &["The next fighter"] };
        let shown = ui.scope(|ui| menu.show_optional(ui, workspace.game(), &mut self.plan.hold_out, others));
        shown.response.on_hover_text("The fighter that only the exam meets.");
        ui.colored_label(theme::FAINT, "Exam matches");
        ui.add(DragValue::new(&mut self.plan.exam).range(1..=MOST_MATCHES).speed(4))
            .accessible_name("Matches in the exam");
    }
}
