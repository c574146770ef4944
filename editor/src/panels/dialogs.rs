//! The questions asked when a move or fighter is made or renamed.

use super::outline;
use super::thumbnails;
use crate::app::{Command, Workspace, theme};
use crate::document::{Edit, MoveRef, Subject, Template};
use crate::panels::fighter_menu::FighterMenu;
use egui::{
    Button, ComboBox, Context, Grid, Key, Role, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, vec2,
};
use kumite_engine::rules::{Fighter, Picture, SheetId};
use kumite_runtime::draw::Sprite;

/// A sheet with more cells than this is a whole fighter's, and not one move's.
const MOST_CELLS: u32 = 24;
const CELLS_IN_A_ROW: u32 = 8;

#[derive(Default)]
pub struct Dialogs(Option<Dialog>);

struct Dialog {
    question: Question,
    id: String,
    fresh: bool,
    /// The edit that was last tried, and why it would fail.
    verdict: Option<(String, Option<String>)>,
}

enum Question {
    NewMove { template: Template, input: String, sheet: Option<(SheetId, u32)> },
    Duplicate { into: String },
    Rename,
    NewFighter { extends: String },
}

impl Dialogs {
    pub fn run(&mut self, workspace: &mut Workspace, command: Command) {
        let (moved, game) = (workspace.selection.moved.clone(), workspace.game());
        let (question, id) = match command {
            Command::DeleteMove => return workspace.edit(Edit::DeleteMove(moved)),
            Command::RevertMove => return workspace.edit(Edit::RevertMove(moved)),
            Command::NewMove => {
                let (template, buttons) =
                    (Template::ALL[0], game.rules.as_ref().map_or(&[][..], |rules| &rules.file.buttons));
                (
                    Question::NewMove { template, input: template.usual_input(buttons), sheet: None },
                    String::new(),
                )
            }
            Command::DuplicateMove => {
                (Question::Duplicate { into: moved.fighter }, format!("{}_2", moved.id))
            }
            Command::RenameMove => (Question::Rename, moved.id),
            Command::NewFighter => {
                let base =
                    game.fighters.values().find(|it| it.is_abstract()).or(game.fighters.values().next());
                (
                    Question::NewFighter { extends: base.map(|it| it.id.0.clone()).unwrap_or_default() },
                    String::new(),
                )
            }
            _ => return,
        };
        self.0 = Some(Dialog { question, id, fresh: true, verdict: None });
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        let Some(dialog) = &mut self.0 else { return };

        let modal = theme::dialog("naming").show(context, |ui| dialog.show(ui, workspace));
        // A stray click must not throw away what has been typed.
        if modal.inner || modal.should_close() && !modal.backdrop_response.clicked() {
            self.0 = None;
        }
    }
}

impl Dialog {
    /// Says whether it is done with.
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let (title, verb) = match self.question {
            Question::NewMove { .. } => ("New move".into(), "Create"),
            Question::Duplicate { .. } => {
                (format!("Duplicate {}", workspace.selection.moved.id), "Duplicate")
            }
            Question::Rename => (format!("Rename {}", workspace.selection.moved.id), "Rename"),
            Question::NewFighter { .. } => ("New fighter".into(), "Create"),
        };
        ui.set_width(440.0);
        ui.heading(title);
        ui.add_space(4.0);
        Grid::new("fields").num_columns(2).spacing([10.0, 8.0]).show(ui, |ui| {
            self.id_field(ui);
            match &mut self.question {
                Question::NewMove { template, input, sheet } => {
                    new_move_fields(ui, workspace, template, input);
                    sheet_fields(ui, workspace, *template, sheet, &mut self.id);
                }
                Question::Duplicate { into } => fighter_field(ui, workspace, "Into", into),
                Question::NewFighter { extends } => fighter_field(ui, workspace, "Extends", extends),
                Question::Rename => {}
            }
        });
        let (edit, made) = self.edit(workspace);
        let problem = self.problem(workspace, &edit);
        ui.add_space(4.0);
        match &problem {
            Some(problem) if !self.id.is_empty() => ui.colored_label(theme::ERROR, problem),
            _ if matches!(self.question, Question::Rename) => ui.weak("Every reference to it follows."),
            _ => ui.weak("The id is its file's name, and what other files call it."),
        };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let entered = ui.input(|input| input.key_pressed(Key::Enter));
            let confirmed = ui.add_enabled(problem.is_none(), Button::new(verb)).clicked()
                || entered && problem.is_none();
            if confirmed {
                workspace.edit_then(edit, |selection| {
                    selection.open(made);
                    // The frame that hits is the one that wants attention first.
                    if let Question::NewMove { sheet, .. } = self.question {
                        selection.select_frame(sheet.map_or(1, |(_, active)| active.max(1) as usize));
                    }
                });
            }
            confirmed | ui.button("Cancel").clicked()
        })
        .inner
    }

    fn id_field(&mut self, ui: &mut Ui) {
        let label = ui.label("Id");
        let field = TextEdit::singleline(&mut self.id).hint_text("rising_kick").desired_width(200.0);
        let field = ui.add(field).labelled_by(label.id);
        if std::mem::take(&mut self.fresh) {
            crate::form::focus(ui.ctx(), field.id, &self.id);
        }
        ui.end_row();
    }

    fn edit(&self, workspace: &Workspace) -> (Edit, Subject) {
        let (from, id) = (workspace.selection.moved.clone(), self.id.trim());
        let made = MoveRef::new(
            if let Question::Duplicate { into } = &self.question { into } else { &from.fighter },
            id,
        );
        let edit = match &self.question {
            Question::NewMove { template, input, sheet } => {
                let cells = sheet.zip(workspace.current()).map(|((sheet, active), (fighter, _))| {
                    (
                        (0..cells_of(fighter, sheet))
                            .map(|cell| fighter.art.sprite_name(sheet, cell))
                            .collect(),
                        active as usize,
                    )
                });
                Edit::NewMove { made: made.clone(), template: *template, input: input.trim().into(), cells }
            }
            Question::Duplicate { .. } => Edit::DuplicateMove { from, to: made.clone() },
            Question::Rename => Edit::RenameMove { moved: from, to: id.into() },
            Question::NewFighter { extends } => {
                return (
                    Edit::NewFighter { id: id.into(), extends: extends.clone() },
                    Subject::Fighter(id.into()),
                );
            }
        };
        (edit, Subject::Move(made))
    }

    /// Tries the edit only when it has changed, since a rename reads every file.
    fn problem(&mut self, workspace: &Workspace, edit: &Edit) -> Option<String> {
        let described = format!("{edit:?}");
        self.verdict.take_if(|(tried, _)| *tried != described);
        self.verdict
            .get_or_insert_with(|| {
                (described, workspace.document.try_out(edit).err().map(|error| error.to_string()))
            })
            .1
            .clone()
    }
}

fn cells_of(fighter: &Fighter, sheet: SheetId) -> u32 {
    fighter.art.sheets.get_index(sheet.index()).map_or(0, |(_, sheet)| sheet.cells.count().min(MOST_CELLS))
}

fn fighter_field(ui: &mut Ui, workspace: &Workspace, name: &str, chosen: &mut String) {
    ui.label(name);
    let (game, menu) = (workspace.game(), FighterMenu { name, width: 200.0, extras: &[] });
    menu.show(ui, game, chosen, game.fighters.values()).into_iter().for_each(|id| *chosen = id);
    ui.end_row();
}

fn new_move_fields(ui: &mut Ui, workspace: &Workspace, template: &mut Template, input: &mut String) {
    let buttons = workspace.game().rules.as_ref().map_or(&[][..], |rules| &rules.file.buttons);
    ui.label("Kind");
    ui.vertical(|ui| {
        for row in Template::ALL.chunks(3) {
            ui.horizontal(|ui| {
                for &other in row {
                    if ui
                        .add(
                            Button::selectable(other == *template, other.name)
                                .frame_when_inactive(true)
                                .min_size(vec2(120.0, 20.0)),
                        )
                        .clicked()
                    {
                        (*template, *input) = (other, other.usual_input(buttons));
                    }
                }
            });
        }
        ui.weak(template.about);
    });
    ui.end_row();
    let label = ui.label("Input");
    ui.add(TextEdit::singleline(input).font(egui::TextStyle::Monospace).desired_width(120.0))
        .labelled_by(label.id);
    ui.end_row();
}

fn sheet_fields(
    ui: &mut Ui,
    workspace: &mut Workspace,
    template: Template,
    chosen: &mut Option<(SheetId, u32)>,
    id: &mut String,
) {
    let Some((fighter, _)) = workspace.current() else { return };
    let (art, label) = (&fighter.art, ui.label("Pictures"));
    let name = chosen
        .and_then(|(sheet, _)| art.sheets.get_index(sheet.index()))
        .map_or("None yet", |(name, _)| name);
    let picker =
        ComboBox::from_id_salt("pictures").selected_text(name).width(200.0).height(360.0).show_ui(ui, |ui| {
            ui.selectable_value(chosen, None, "None yet");
            let mut own: Vec<_> =
                art.sheets.iter().enumerate().filter(|(_, (_, sheet))| !sheet.placeholder).collect();
            own.sort_by(|(_, a), (_, b)| natord::compare(a.0, b.0));
            for (sheet, (other, _)) in own.into_iter().map(|(index, named)| (SheetId::from(index), named)) {
                if ui.selectable_label(other == name, other).clicked() {
                    // The cell that puts the most out in front is nearly always the one that hits.
                    let mut reach = |cell| {
                        outline::thrust(workspace.textures, &Sprite::of(art, Picture::plain(sheet, cell), 0))
                    };
                    *chosen = Some((
                        sheet,
                        (0..cells_of(fighter, sheet)).rev().max_by_key(|&cell| reach(cell)).unwrap_or(0),
                    ));
                    if id.is_empty() && fighter.find(other).is_none() {
                        id.clone_from(other);
                    }
                }
            }
        });
    picker.response.labelled_by(label.id);
    ui.end_row();
    let Some((sheet, active)) = chosen.as_mut().filter(|_| template.has_phases()) else { return };
    ui.label("Hits on");
    Grid::new("cells").spacing([2.0, 2.0]).show(ui, |ui| {
        for cell in 0..cells_of(fighter, *sheet) {
            if cell > 0 && cell % CELLS_IN_A_ROW == 0 {
                ui.end_row();
            }
            let (rect, response) = ui.allocate_exact_size(vec2(45.0, 52.0), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, cell == *active, format!("Hits on cell {cell}"))
            });
            let phase = kumite_engine::data::Phase::ALL[(cell.cmp(active) as i8 + 1) as usize];
            ui.painter().rect(
                rect,
                2.0,
                thumbnails::BACKING,
                Stroke::new(if cell == *active { 2.5 } else { 1.0 }, theme::phase_color(Some(phase))),
                StrokeKind::Inside,
            );
            thumbnails::paint(ui.painter(), rect.shrink(3.0), workspace, art, Picture::plain(*sheet, cell));
            if response.clicked() {
                *active = cell;
            }
        }
    });
    ui.end_row();
}
