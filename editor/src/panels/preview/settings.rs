//! Who the selected fighter meets, where, and how the match begins.

use crate::app::{Workspace, theme};
use crate::document::Template;
use crate::form::chrome::Icon;
use crate::lab::Playback;
use crate::panels::fighter_menu::FighterMenu;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{ComboBox, Grid, PopupCloseBehavior, Slider, Ui};
use kumite_engine::ai::Level;
use kumite_engine::compile::NoMatch;
use kumite_engine::rules::GameRules;
use kumite_engine::{Fix, Game, Mode, Rules, Setup, Slot};
use kumite_runtime::dummy::{DummyGuard, DummyStance, Habits};
use kumite_runtime::session::Place;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub(super) const SPEEDS: [(f64, &str); 4] = [(1.0, "100%"), (0.5, "50%"), (0.25, "25%"), (0.1, "10%")];
/// None is a second player on the keyboard.
const CONTROLS: [(Option<DummyStance>, &str); 5] = [
    (Some(DummyStance::Stand), "Stands"),
    (Some(DummyStance::Crouch), "Crouches"),
    (Some(DummyStance::Jump), "Jumps"),
    (Some(DummyStance::Random), "Random"),
    (None, "Player 2"),
];
const GUARDS: [(DummyGuard, &str); 3] = [
    (DummyGuard::Never, "No guard"),
    (DummyGuard::Always, "Guards"),
    (DummyGuard::AfterHit, "Guards once hit"),
];
const PLACES: [(Place, &str); 3] =
    [(Place::Midscreen, "Midscreen"), (Place::TheirCorner, "Their corner"), (Place::OwnCorner, "Own corner")];

const OPTIONS_IN_A_LINE: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A result of the lab, which stands in for the opponent and the set-up.
    #[serde(skip)]
    pub(super) watched: Option<Rc<Playback>>,
    /// None is a copy of the selected fighter, as in frame data.
    opponent: Option<String>,
    stance: Option<DummyStance>,
    guard: DummyGuard,
    recovers: bool,
    breaks_throws: bool,
    /// Plays in place of the dummy.
    cpu: Option<Level>,
    rounds: bool,
    place: Place,
    on_the_right: bool,
    /// None is the stage's own.
    pub distance: Option<u16>,
    /// What practice refills it to; none is full.
    meter: Option<i32>,
    pub speed: f64,
    pub boxes: bool,
    pub sound: bool,
    pub music: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            watched: None,
            opponent: None,
            stance: Some(DummyStance::Stand),
            guard: DummyGuard::Never,
            recovers: false,
            breaks_throws: false,
            cpu: None,
            rounds: false,
            place: Place::Midscreen,
            on_the_right: false,
            distance: None,
            meter: None,
            speed: 1.0,
            boxes: true,
            sound: true,
            music: false,
        }
    }
}

/// A drop-down list that is known by `name`.
pub(super) fn choose<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut T,
    options: &[(T, &str)],
) {
    let shown = options.iter().find(|(option, _)| option == value).unwrap_or(&options[0]).1;
    let list = ComboBox::from_id_salt(name).width(width).truncate().selected_text(shown);
    let list = list.icon(|ui, rect, _, _| Icon::Down.paint(ui, rect.center(), theme::FAINT));
    let list = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        list.show_ui(ui, |ui| {
            for (option, label) in options {
                ui.selectable_value(value, option.clone(), *label);
            }
        })
    });
    list.inner.response.accessible_name(name).on_hover_text(name);
}

impl Settings {
    /// Without the result that is being watched.
    pub fn of_the_designer(&self) -> Self {
        Self { watched: None, ..self.clone() }
    }

    pub fn rules(&self, game: &Game, fighter: &str, stage: &str) -> Result<Rules, NoMatch> {
        if let Some(watched) = &self.watched {
            return game.versus(watched.fighters.each_ref().map(String::as_str), Some(&watched.stage));
        }
        let opponent = self.opponent.as_deref().filter(|id| game.fighters.contains_key(*id));
        game.versus(
            [fighter, opponent.unwrap_or(fighter)],
            Some(stage).filter(|id| game.stages.contains_key(*id)),
        )
    }

    /// The next slower, and after the slowest the fastest.
    pub fn next_speed(&mut self) {
        self.speed = SPEEDS.iter().find(|(speed, _)| *speed < self.speed).unwrap_or(&SPEEDS[0]).0;
    }

    pub fn dummy(&self) -> Option<Habits> {
        let Self { guard, recovers, breaks_throws, .. } = *self;
        let stance = self.stance.filter(|_| self.watched.is_none() && self.cpu.is_none())?;
        Some(Habits { stance, guard, recovers, breaks_throws, reversal: None })
    }

    pub fn cpu(&self) -> Option<Level> {
        self.cpu.filter(|_| self.watched.is_none())
    }

    /// Makes the opponent a copy of the selected fighter, played by the CPU.
    pub fn meet_own_cpu(&mut self) {
        (self.watched, self.opponent) = (None, None);
        self.cpu.get_or_insert_default();
    }

    pub fn setup(&self, rules: &Rules) -> Setup {
        if let Some(watched) = &self.watched {
            return watched.setup;
        }
        // What was remembered may be more than the game now allows.
        let meter = self.meter.unwrap_or(i32::MAX).min(rules.game.max_meter());
        let left = if self.on_the_right { Slot::P2 } else { Slot::P1 };
        Setup {
            mode: if self.rounds { Mode::Versus } else { Mode::Practice { meter } },
            left,
            distance: self.distance.map(Fix::saturating_from_num),
            centre: self.place.centre(rules, left),
            ..Setup::default()
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(watched) = self.watched.clone() {
            let title = egui::RichText::new(&watched.title).color(theme::ACCENT);
            let sides = egui::Sides::new().shrink_left().truncate();
            if sides.show(ui, |ui| ui.label(title), |ui| ui.button("Stop watching")).1.clicked() {
                self.watched = None;
            }
            return;
        }
        ui.horizontal(|ui| {
            ui.colored_label(theme::FAINT, "vs");
            let share = (ui.available_width() - 70.0).min(380.0) / 10.0;
            let (game, menu) =
                (workspace.game(), FighterMenu { name: "Opponent", width: share * 3.0, extras: &["Mirror"] });
            menu.show_optional(ui, game, &mut self.opponent, game.roster());
            self.choose_control(ui, share * 3.0);
            if self.cpu.is_some() {
                let names = Vec::from_iter(Level::ALL.iter().map(|it| Template::title(it.word())));
                let levels = Level::ALL.iter().zip(&names).map(|(&level, name)| (Some(level), name.as_str()));
                choose(ui, "CPU's level", share * 4.0, &mut self.cpu, &Vec::from_iter(levels));
            } else {
                ui.add_enabled_ui(self.stance.is_some(), |ui| {
                    choose(ui, "Dummy's guard", share * 4.0, &mut self.guard, &GUARDS);
                });
            }
            let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Set-up").config(stays_open).ui(ui, |ui| {
                Grid::new("set-up").num_columns(2).show(ui, |ui| self.show_start(ui, workspace));
            });
        });
    }

    fn choose_control(&mut self, ui: &mut Ui, width: f32) {
        // None is the CPU.
        let options = CONTROLS.iter().map(|&(stance, name)| (Some(stance), name)).chain([(None, "CPU")]);
        let mut control = self.cpu.is_none().then_some(self.stance);
        choose(ui, "Opponent's control", width, &mut control, &Vec::from_iter(options));
        self.cpu = control.is_none().then(|| self.cpu.unwrap_or_default());
        self.stance = control.unwrap_or(self.stance);
    }

    fn show_start(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let game = workspace.game();
        let stages = game.stages.keys().map(|id| (id.clone(), id.as_str()));
        row_of(ui, "Stage", &mut workspace.selection.stage, stages);
        row_of(ui, "Mode", &mut self.rounds, [(false, "Practice"), (true, "Full rounds")]);
        row_of(ui, "Start", &mut self.place, PLACES);
        row_of(ui, "Side", &mut self.on_the_right, [(false, "On the left"), (true, "On the right")]);
        if let Some((rules, stage)) = game.rules.as_ref().zip(game.stages.get(&workspace.selection.stage)) {
            self.show_amounts(ui, rules, (stage.start * 2).saturating_to_num());
        }
        ui.colored_label(theme::FAINT, "Dummy");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.recovers, "Recovers");
            ui.checkbox(&mut self.breaks_throws, "Breaks throws");
        });
        ui.end_row();
        ui.colored_label(theme::FAINT, "Hear");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.sound, "Sounds");
            ui.checkbox(&mut self.music, "Music");
        });
        ui.end_row();
    }

    fn show_amounts(&mut self, ui: &mut Ui, rules: &GameRules, usual_distance: u16) {
        let widest = ((rules.half_view() - rules.camera.margin.0) * 2).saturating_to_num();
        amount(ui, "Distance", "The stage's", &mut self.distance, usual_distance, widest);
        if !self.rounds {
            amount(ui, "Meter", "Full", &mut self.meter, rules.max_meter(), rules.max_meter());
        }
    }
}

pub(super) fn row_of<'a, T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'a str)>,
) {
    ui.colored_label(theme::FAINT, name);
    let mut options = options.into_iter().peekable();
    ui.vertical(|ui| {
        while options.peek().is_some() {
            ui.horizontal(|ui| {
                for (option, label) in options.by_ref().take(OPTIONS_IN_A_LINE) {
                    ui.selectable_value(value, option, label);
                }
            });
        }
    });
    ui.end_row();
}

/// A row for a number that is `usual` until it is set.
pub(super) fn amount<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    usually: &str,
    value: &mut Option<T>,
    usual: T,
    most: T,
) {
    let label = ui.colored_label(theme::FAINT, name);
    ui.horizontal(|ui| {
        let mut shown = value.unwrap_or(usual);
        if ui.add(Slider::new(&mut shown, T::from_f64(0.0)..=most)).labelled_by(label.id).changed() {
            *value = Some(shown);
        }
        ui.selectable_value(value, None, usually);
    });
    ui.end_row();
}
