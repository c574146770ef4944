//! Choosing one fighter of many, by searching.

use crate::form::{Choice, Menu, chrome};
use egui::{RichText, Ui};
use kumite_engine::Game;
use kumite_engine::compile::fold;
use kumite_engine::rules::Fighter;
use std::sync::Arc;

/// A drop-down list of fighters by id.
pub struct FighterMenu<'a> {
    /// For screen readers and tests.
    pub name: &'a str,
    pub width: f32,
    /// What it offers above the fighters. Each is given back as it is.
    pub extras: &'a [&'a str],
}

impl FighterMenu<'_> {
    /// `current` is an id or an extra. Gives another when it is chosen.
    pub fn show<'g>(
        &self,
        ui: &mut Ui,
        game: &Game,
        current: &str,
        fighters: impl IntoIterator<Item = &'g Arc<Fighter>>,
    ) -> Option<String> {
        let shown = match game.fighters.get(current) {
            Some(fighter) if fold(&fighter.name) == fold(current) => fighter.name.0.clone(),
            Some(fighter) => format!("{} ({current})", *fighter.name),
            None => current.into(),
        };
        let button = chrome::drop_down(ui, self.name, RichText::new(shown), self.width);
        let choices = || {
            let mut fighters = Vec::from_iter(fighters.into_iter().map(|it| Choice::new(&*it.id, &*it.name)));
            fighters.sort_by(|a, b| natord::compare(&a.name, &b.name));
            self.extras.iter().map(|extra| Choice::new(*extra, "")).chain(fighters).collect()
        };
        Menu { current, ..Menu::default() }.show(&button, choices)
    }

    /// For a choice that may be nobody in particular, which is what the first extra stands for.
    pub fn show_optional<'g>(
        &self,
        ui: &mut Ui,
        game: &Game,
        chosen: &mut Option<String>,
        fighters: impl IntoIterator<Item = &'g Arc<Fighter>>,
    ) {
        let current =
            chosen.as_deref().filter(|id| game.fighters.contains_key(*id)).unwrap_or(self.extras[0]);
        if let Some(id) = self.show(ui, game, current, fighters) {
            *chosen = (id != self.extras[0]).then_some(id);
        }
    }
}
