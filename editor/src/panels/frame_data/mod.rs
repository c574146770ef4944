//! The Frame data page: the selected fighter's measured figures, which can be typed over.

mod columns;
mod measurements;

use crate::app::{Page, Workspace, theme};
use crate::document::{Edit, Figure, MoveEdit, MoveRef};
use crate::form::{TextField, chrome, focus, whole_number};
use crate::plural::counted;
use columns::{COLUMNS, Column};

use egui::{Align, Align2, Color32, CursorIcon, Id, Layout, Response, Role, ScrollArea, Sense, Shape};
use egui::{Stroke, TextEdit, Ui, WidgetInfo, vec2};
use egui_extras::TableBuilder;
use measurements::{Measurements, Row};

const ROW: f32 = 20.0;
/// The room to spare that the column of notes takes before it is shown.
const NOTE_ROOM: f32 = 120.0;

#[derive(Default)]
pub struct FrameTable {
    measurements: Measurements,
    view: View,
}

#[derive(Default)]
struct View {
    filter: String,
    changed_only: bool,
    /// A column and whether it descends; none is the order of the cancel ladder.
    sorted: Option<(Column, bool)>,
    /// The figure that has just been clicked, and takes the keyboard on the next drawn frame.
    clicked: Option<Id>,
    /// The selected move that has been scrolled to.
    followed: MoveRef,
}

impl FrameTable {
    /// How many times a move has been played through to measure it.
    pub fn measurements_made(&self) -> usize {
        self.measurements.played
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (document, fighter) = (workspace.document, &workspace.selection.moved.fighter);
        let is_measuring = self.measurements.update(document.game(), document.saved_game(), fighter);
        if is_measuring {
            ui.ctx().request_repaint();
        }
        let mut rows = self.measurements.rows();
        self.view.toolbar(ui, &rows, is_measuring);
        let words: Vec<String> = self.view.filter.split_whitespace().map(str::to_lowercase).collect();
        rows.retain(|row| (!self.view.changed_only || is_changed(row)) && has_words(row, &words));
        if let Some((column, descending)) = self.view.sorted {
            column.sort(&mut rows, descending);
        }
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| self.view.table(ui, workspace, &rows));
    }
}

fn is_changed(row: &Row) -> bool {
    row.is_new || COLUMNS.iter().any(|(column, ..)| column.was(row).is_some())
}

fn has_words(row: &Row, words: &[String]) -> bool {
    words.is_empty() || {
        let texts =
            [Column::Name, Column::Input, Column::Class, Column::Guard].map(|column| column.text(row));
        let text = format!("{} {}", row.subject.id, texts.join(" ")).to_lowercase();
        words.iter().all(|word| text.contains(word))
    }
}

impl View {
    fn toolbar(&mut self, ui: &mut Ui, rows: &[Row], is_measuring: bool) {
        ui.horizontal(|ui| {
            let filter = TextEdit::singleline(&mut self.filter).hint_text("Name, input, class or guard");
            ui.add(filter.desired_width(170.0)).accessible_name("Filter frame data");
            let changed = rows.iter().filter(|row| is_changed(row)).count();
            ui.toggle_value(&mut self.changed_only, format!("{changed} changed"))
                .accessible_name("Only changed moves")
                .on_hover_text("Show only the moves whose figures have changed since the last save");
            let move_count = rows.iter().filter(|row| row.first.is_none()).count();
            let hint = match is_measuring {
                true => "Measuring…".into(),
                false => format!("{}. Click a figure to type over it.", counted(move_count, "move")),
            };
            ui.add(egui::Label::new(egui::RichText::new(hint).color(theme::FAINT)).truncate());
        });
    }

    fn table(&mut self, ui: &mut Ui, workspace: &mut Workspace, rows: &[Row]) {
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        let spare = (ui.available_width() - COLUMNS.iter().map(|(.., width)| width).sum::<f32>()).max(0.0);
        let columns = &COLUMNS[..COLUMNS.len() - usize::from(spare < NOTE_ROOM)];
        let mut table =
            TableBuilder::new(ui).striped(true).cell_margin(0).auto_shrink(false).animate_scrolling(false);
        for &(column, _, width) in columns {
            let share = match column {
                _ if spare < NOTE_ROOM => 1.0 / COLUMNS.len() as f32,
                Column::Note => 0.6,
                Column::Name => 0.1,
                _ => 0.029,
            };
            table = table.column(egui_extras::Column::exact(width + spare * share));
        }
        if self.followed != workspace.selection.moved {
            self.followed = workspace.selection.moved.clone();
            if let Some(index) = rows.iter().position(|row| row.subject.id == self.followed.id) {
                table = table.scroll_to_row(index, None);
            }
        }
        let table =
            table.cell_layout(Layout::left_to_right(Align::Center)).header(ROW + 2.0, |mut header| {
                for &(column, heading, _) in columns {
                    header.col(|ui| self.heading(ui, column, heading));
                }
            });
        table.body(|body| {
            body.rows(ROW, rows.len(), |mut line| {
                let row = &rows[line.index()];
                line.set_selected(row.subject.id == workspace.selection.moved.id);
                for &(column, heading, _) in columns {
                    line.col(|ui| self.cell(ui, workspace, row, column, heading));
                }
            });
        });
    }

    /// A click sorts upward, another downward, and a third not at all.
    fn heading(&mut self, ui: &mut Ui, column: Column, heading: &str) {
        let descending =
            self.sorted.filter(|(sorted, _)| *sorted == column).map(|(_, descending)| descending);
        let color = if descending.is_some() { theme::ACCENT } else { theme::FAINT };
        let response = text_cell(ui, column, heading, 11.5, color);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("Sort by {}", heading.to_lowercase()))
        });
        if let Some(descending) = descending {
            let (base, tip) = if descending { (-4.0, -1.0) } else { (-1.0, -4.0) };
            let corners = [vec2(-3.5, base), vec2(3.5, base), vec2(0.0, tip)];
            let corners = corners.map(|corner| response.rect.center_bottom() + corner).to_vec();
            ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
        }
        if response.clicked() {
            self.sorted = (descending != Some(true)).then_some((column, descending.is_some()));
            ui.ctx().request_repaint();
        }
    }

    fn cell(&mut self, ui: &mut Ui, workspace: &mut Workspace, row: &Row, column: Column, heading: &str) {
        let id = &row.subject.id;
        let label = row.first.and(row.now).map_or(id.clone(), |data| format!("{id} {}", data.input));
        let (text, was, is_new) = (column.text(row), column.was(row), row.is_new && column == Column::Name);
        let typed = if let Column::Figure(figure) = column { Some(figure) } else { None };
        let typed = typed.and_then(|figure| Some((figure, figure.of(row.now?)?)));
        let moved = MoveRef::new(&workspace.selection.moved.fighter, id);
        if let Some((figure, value)) = typed {
            let field = field_of(&moved, &label, figure);
            if self.clicked.take_if(|it| *it == field).is_some() {
                focus(ui.ctx(), field, &value.to_string());
            }
            if ui.memory(|memory| memory.has_focus(field) || memory.had_focus_last_frame(field)) {
                let offset = row.first.and_then(|first| figure.of(first)).map_or(0, |first| first - value);
                return type_figure(ui, field, moved, figure, value, offset);
            }
        }
        let color = match (column, typed) {
            _ if was.is_some() || is_new => theme::ACCENT,
            (_, Some((Figure::OnHit | Figure::OnBlock, 1..))) => theme::GOOD,
            (_, Some((Figure::OnHit | Figure::OnBlock, ..=-1))) => theme::ERROR,
            (Column::Name | Column::Input, _) | (_, Some(_)) => theme::TEXT,
            _ => theme::FAINT,
        };
        let note = row.now.map(|data| &data.note).filter(|note| column == Column::Name && !note.is_empty());
        let mut response =
            text_cell(ui, column, &format!("{text}{}", note.map_or("", |_| " *")), 12.5, color);
        let change = was.map(|was| format!("was {was}")).or(is_new.then(|| "new".into()));
        response.widget_info(|| {
            let change = change.as_ref().map(|change| format!(", {change}")).unwrap_or_default();
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("{label} {}: {text}{change}", heading.to_lowercase()),
            )
        });
        if let Some(change) = change {
            let corners =
                [vec2(-6.0, 1.0), vec2(0.0, 1.0), vec2(0.0, 7.0)].map(|it| response.rect.right_top() + it);
            ui.painter().add(Shape::convex_polygon(corners.to_vec(), theme::ACCENT, Stroke::NONE));
            response = response.on_hover_text(format!("Since the last save: {change}"));
        }
        let response = match column {
            Column::Name => response
                .on_hover_text(format!(
                    "Open {id}{}",
                    note.map(|note| format!("\n* {note}")).unwrap_or_default()
                ))
                .on_hover_cursor(CursorIcon::PointingHand),
            _ if typed.is_some() => response.on_hover_cursor(CursorIcon::Text),
            _ => response,
        };
        if response.clicked() {
            self.clicked = typed.map(|(figure, _)| field_of(&moved, &label, figure));
            workspace.selection.select_move(moved);
            if column == Column::Name {
                workspace.selection.page = Page::Move;
            }
            ui.ctx().request_repaint();
        }
    }
}

fn field_of(moved: &MoveRef, row_label: &str, figure: Figure) -> Id {
    Id::unique((moved, row_label, figure))
}

/// While a figure has the keyboard, its cell is a field. An edit sets the value of the move's first row,
/// which is `offset` more than this row's.
fn type_figure(ui: &mut Ui, id: Id, moved: MoveRef, figure: Figure, value: i32, offset: i32) {
    let field = TextField {
        id,
        name: "New figure",
        text: value.to_string(),
        hint: "",
        color: theme::TEXT,
        width: ui.available_width(),
        framed: true,
        vocabulary: None,
    };
    field.show(ui, |text| {
        let target: i32 = whole_number(text)?;
        Ok(Edit::Move(moved, MoveEdit::Measure(figure, target.saturating_add(offset))))
    });
}

/// Fills a cell with a line of text that can be clicked. Text that is cut short shows whole under the pointer.
fn text_cell(ui: &mut Ui, column: Column, text: &str, size: f32, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
    let inside = rect.shrink2(vec2(3.0, 0.0));
    let (inside, align) = match column {
        Column::Figure(_) => (inside, Align2::RIGHT_CENTER),
        Column::Guard => (inside.with_min_x(inside.left() + 6.0), Align2::LEFT_CENTER),
        _ => (inside, Align2::LEFT_CENTER),
    };
    let galley = chrome::cut_short(ui.painter(), text, size, color, inside.width());
    let elided = galley.elided;
    ui.painter().galley(align.align_size_within_rect(galley.size(), inside).min, galley, color);
    if elided { response.on_hover_text(text) } else { response }
}
