//! The fighter, and its moves by class.

use crate::app::{Command, Page, Workspace, menu_item, theme};
use crate::document::{MoveRef, Subject};
use crate::panels::fighter_menu::FighterMenu;
use egui::{
    Align2, Color32, FontId, Key, Modifiers, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};
use kumite_engine::Game;
use kumite_engine::compile::composed;
use kumite_engine::rules::{Fighter, Move};
use std::collections::{BTreeSet, HashSet};

/// The most of a move's inputs that fit beside its id.
const INPUT_LETTERS: usize = 9;
const ROW_HEIGHT: f32 = 18.0;
const OTHER: &str = "other";
/// Moves that an ancestor has too, overridden here or not.
const SHARED: &str = "shared";

pub struct MoveList {
    filter: String,
    folded: BTreeSet<String>,
    /// The move that the list last scrolled to.
    followed: MoveRef,
}

impl Default for MoveList {
    fn default() -> Self {
        Self { filter: String::new(), folded: [SHARED.to_owned()].into(), followed: MoveRef::default() }
    }
}

enum Row<'a> {
    Group { name: &'a str, count: usize, open: bool },
    Move(&'a Move),
}

fn is_own(fighter: &Fighter, listed: &Move) -> bool {
    listed
        .sources
        .first()
        .and_then(|path| path.split('/').nth(1))
        .is_some_and(|id| composed(id) == *fighter.id)
}

fn group_of<'a>(game: &'a Game, fighter: &Fighter, listed: &Move) -> &'a str {
    let mut ancestors =
        fighter.lineage.iter().filter(|id| **id != *fighter.id).filter_map(|id| game.fighters.get(id));
    match classes(game).get(listed.class.trailing_zeros() as usize) {
        Some(class) => class,
        None if !is_own(fighter, listed) || ancestors.any(|it| it.find(&listed.id).is_some()) => SHARED,
        None => OTHER,
    }
}

fn classes(game: &Game) -> &[String] {
    game.rules.as_ref().map_or(&[], |rules| &rules.file.classes)
}

impl MoveList {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_space(4.0);
        fighter_picker(ui, workspace);
        ui.horizontal(|ui| {
            let add = ui.button("+").on_hover_text("New move");
            add.widget_info(|| WidgetInfo::labeled(Role::Button, true, "New move"));
            if add.clicked() {
                workspace.run(Command::NewMove);
            }
            let filter = ui
                .add(TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(f32::INFINITY));
            ui.ctx().accesskit_node_builder(filter.id, |node| node.set_label("Filter moves"));
        });
        let Some((fighter, current)) = workspace.current() else { return };
        let jumped = self.followed != workspace.selection.moved;
        if jumped {
            self.followed = workspace.selection.moved.clone();
            self.folded.remove(group_of(workspace.game(), fighter, current));
        }
        let rows = self.rows(workspace.game(), fighter);
        let place = rows.iter().position(|row| matches!(row, Row::Move(listed) if listed.id == current.id));
        step_with_keys(ui, workspace, &rows, place);
        let broken: HashSet<&str> = workspace.game().errors().map(|error| &*error.file).collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            if let Some(place) = place.filter(|_| jumped) {
                let top = ui.cursor().min + vec2(0.0, (place as f32 - visible.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(egui::Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            for row in &rows[visible] {
                match *row {
                    Row::Group { name, count, open } => self.group_row(ui, name, count, open),
                    Row::Move(listed) => move_row(ui, workspace, fighter, listed, &broken),
                }
            }
        });
    }

    fn rows<'a>(&self, game: &'a Game, fighter: &'a Fighter) -> Vec<Row<'a>> {
        let filter = self.filter.trim().to_lowercase();
        let matches = |listed: &Move| {
            let texts = [listed.id.as_str(), listed.name()]
                .into_iter()
                .chain(listed.file.input.iter().map(String::as_str));
            filter.is_empty() || texts.into_iter().any(|text| text.to_lowercase().contains(&filter))
        };
        let mut rows = Vec::new();
        let shown = fighter.moves.iter().map(|it| &**it).filter(|it| matches(it));
        let grouped: Vec<(&str, &Move)> = shown.map(|it| (group_of(game, fighter, it), it)).collect();
        for name in classes(game).iter().map(String::as_str).chain([OTHER, SHARED]) {
            let members: Vec<&Move> =
                grouped.iter().filter(|(group, _)| *group == name).map(|(_, it)| *it).collect();
            let open = !self.folded.contains(name) || !filter.is_empty();
            rows.extend((!members.is_empty()).then_some(Row::Group { name, count: members.len(), open }));
            rows.extend(members.into_iter().filter(|_| open).map(Row::Move));
        }
        rows
    }

    fn group_row(&mut self, ui: &mut Ui, name: &str, count: usize, open: bool) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} moves")));
        let arrow = egui::Rect::from_center_size(rect.left_center() + vec2(6.0, 0.0), vec2(9.0, 9.0));
        egui::collapsing_header::paint_default_icon(
            ui,
            f32::from(u8::from(open)),
            &response.clone().with_new_rect(arrow),
        );
        let title = format!("{}  {count}", name.replace('_', " ").to_uppercase());
        ui.painter().text(
            rect.left_center() + vec2(15.0, 0.0),
            Align2::LEFT_CENTER,
            title,
            FontId::proportional(10.5),
            theme::FAINT,
        );
        if response.clicked() && !self.folded.remove(name) {
            self.folded.insert(name.into());
        }
    }
}

fn fighter_picker(ui: &mut Ui, workspace: &mut Workspace) {
    let (game, chosen) = (workspace.game(), workspace.selection.moved.clone());
    let commands = [Command::NewFighter, Command::Import];
    let menu = FighterMenu {
        name: "Fighter to edit",
        width: ui.available_width(),
        extras: &commands.map(Command::label),
    };
    let Some(picked) = menu.show(ui, game, &chosen.fighter, game.fighters.values()) else { return };
    match commands.into_iter().find(|command| command.label() == picked) {
        Some(command) => workspace.run(command),
        None => workspace.selection.select_move(MoveRef::new(&picked, &chosen.id)),
    }
}

fn step_with_keys(ui: &Ui, workspace: &mut Workspace, rows: &[Row], place: Option<usize>) {
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (before, after) = rows.split_at(place.unwrap_or(0).min(rows.len()));
    let id_of = |row: &Row| if let Row::Move(listed) = row { Some(listed.id.clone()) } else { None };
    let next = match (pressed(Key::PageUp), pressed(Key::PageDown)) {
        (true, _) => before.iter().rev().find_map(id_of),
        (_, true) => after.iter().skip(1).find_map(id_of),
        _ => None,
    };
    if let Some(id) = next {
        workspace.selection.select_move(MoveRef { id, ..workspace.selection.moved.clone() });
    }
}

fn move_row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    fighter: &Fighter,
    listed: &Move,
    broken: &HashSet<&str>,
) {
    let (moved, selected) =
        (MoveRef::new(&fighter.id, &listed.id), workspace.selection.moved.id == listed.id);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.interact(rect, egui::Id::unique(("move row", &listed.id)), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::selected(Role::Button, true, selected, format!("Move {}", listed.id)));
    let fill = if selected {
        ui.visuals().selection.bg_fill
    } else {
        Color32::from_white_alpha(if response.hovered() { 12 } else { 0 })
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 2.0, fill);
    let inputs = listed.file.input.join(" ");
    let input = match inputs.char_indices().nth(INPUT_LETTERS) {
        Some((end, _)) => {
            format!("{}…", inputs[..end].rsplit_once(' ').map_or(&inputs[..end], |(whole, _)| whole))
        }
        None => inputs,
    };
    let input = painter.text(
        rect.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        input,
        FontId::monospace(10.5),
        if selected { theme::TEXT } else { theme::FAINT },
    );
    let color = match listed.sources.iter().any(|path| broken.contains(path.as_str())) {
        true => theme::ERROR,
        false if selected => Color32::WHITE,
        false if is_own(fighter, listed) => theme::TEXT,
        false => theme::FAINT,
    };
    let room = painter.with_clip_rect(rect.with_max_x(input.left() - 4.0));
    room.text(
        rect.left_center() + vec2(15.0, 0.0),
        Align2::LEFT_CENTER,
        &listed.id,
        FontId::proportional(13.0),
        color,
    );
    if listed.sources.first().is_some_and(|path| workspace.document.is_unsaved(path)) {
        painter.circle_filled(rect.left_center() + vec2(7.0, 0.0), 2.5, theme::ACCENT);
    }
    if response.clicked() || response.secondary_clicked() {
        match workspace.selection.page {
            Page::FrameData | Page::Cancels | Page::Lab => workspace.selection.select_move(moved),
            _ => workspace.selection.open(Subject::Move(moved)),
        }
    }
    response.on_hover_text(format!("{}  {}", listed.name(), listed.file.input.join(" / "))).context_menu(
        |ui| {
            for command in
                [Command::RenameMove, Command::DuplicateMove, Command::RevertMove, Command::DeleteMove]
            {
                menu_item(ui, workspace, command);
            }
        },
    );
}
