//! What the combo tabs share: choosing the other fighter, and a line that plays when it is clicked.

use crate::app::{Workspace, theme};
use crate::document::{Edit, KeyPath, Subject};
use crate::form::chrome;
use crate::panels::fighter_menu::FighterMenu;
use egui::{Align2, Color32, CursorIcon, Role, Sense, Ui, WidgetInfo, vec2};
use kumite_engine::compile::NoMatch;
use kumite_engine::data::ComboDef;
use kumite_engine::{Game, Rules};

pub const ROW: f32 = 20.0;

/// The fighter that the selected one is tried against. None is itself.
#[derive(Clone, Default, PartialEq)]
pub struct Against(Option<String>);

impl Against {
    pub fn choose(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let game = workspace.game();
        let name = |id: &str| game.fighter(id).map_or(id.into(), |it| it.name.0.clone());
        self.0.take_if(|id| game.fighter(id).is_err());
        ui.strong(name(&workspace.selection.moved.fighter));
        ui.label("against");
        FighterMenu { name: "Against", width: 110.0, extras: &["the same"] }.show_optional(
            ui,
            game,
            &mut self.0,
            game.roster(),
        );
    }

    pub fn pairing(&self, workspace: &Workspace) -> Pairing {
        let fighter = &workspace.selection.moved.fighter;
        Pairing([fighter, self.0.as_ref().unwrap_or(fighter)].map(String::clone))
    }
}

#[derive(Clone, PartialEq)]
pub struct Pairing(pub [String; 2]);

impl Pairing {
    pub fn rules(&self, game: &Game) -> Result<Rules, NoMatch> {
        game.versus(self.0.each_ref().map(String::as_str), None)
    }
}

/// A piece of a line: its text, its width, and its colour. The one of no width takes what is left.
pub type Cell<'a> = (&'a str, f32, Color32);

fn paint(ui: &Ui, rect: egui::Rect, cells: &[Cell], size: f32) {
    let spare = (rect.width() - 4.0 - cells.iter().map(|cell| cell.1).sum::<f32>()).max(40.0);
    let mut left = rect.left() + 4.0;
    for &(text, width, color) in cells {
        let width = if width > 0.0 { width } else { spare };
        let galley = chrome::cut_short(ui.painter(), text, size, color, width - 6.0);
        let at = Align2::LEFT_CENTER.anchor_size(egui::pos2(left, rect.center().y), galley.size());
        ui.painter().galley(at.min, galley, color);
        left += width;
    }
}

/// The captions over some lines, in a row this wide.
pub fn headings<const N: usize>(ui: &mut Ui, width: f32, columns: [(&str, f32); N]) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    paint(ui, rect, &columns.map(|(text, width)| (text, width, theme::FAINT)), 11.5);
}

/// A line that is clicked as a whole, known to screen readers as `name`.
pub fn line(ui: &mut Ui, width: f32, name: &str, selected: bool, cells: &[Cell]) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if selected {
        ui.painter().rect_filled(rect, 2.0, ui.visuals().selection.bg_fill);
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.inactive.bg_fill);
    }
    paint(ui, rect, cells, 13.0);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// Adds an entry to the end of a fighter's `combos.toml`.
pub fn keep(workspace: &mut Workspace, fighter: &str, def: &ComboDef) {
    let (subject, list) = (Subject::Combos(fighter.into()), KeyPath::of("combos"));
    match toml::Value::try_from(def) {
        Ok(value) => workspace.edit(Edit::Insert { subject, list, index: usize::MAX, value }),
        Err(error) => workspace.complain(format!("Cannot keep {}: {error}", def.route)),
    }
}
