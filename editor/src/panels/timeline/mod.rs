//! The timeline: a move's frames in time, to scrub, retime and reorder.

mod figures;
mod tracks;

use super::thumbnails;
use crate::app::{Command, Workspace, menu_item, theme};
use crate::document::{Edit, KeyPath, MoveEdit};
use egui::{
    Align2, Color32, CursorIcon, FontId, Id, Painter, Rangef, Rect, Response, Role, ScrollArea, Sense, Shape,
    Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use kumite_engine::limits;
use kumite_engine::rules::{Fighter, Move};
use kumite_engine::units::TICKS_PER_SECOND;

const GUTTER: f32 = 48.0;
const RULER: f32 = 14.0;
const PHASES: f32 = 14.0;
const FRAMES: f32 = 46.0;
const TRACK: f32 = 12.0;
/// The whole panel, with its bar of figures.
pub const HEIGHT: f32 = 34.0 + RULER + PHASES + FRAMES + 5.0 * TRACK + 6.0;
const TICK_WIDTHS: Rangef = Rangef { min: 4.0, max: 30.0 };

#[derive(Default)]
pub struct Timeline {
    figures: figures::Figures,
    /// When the animation began to play, in the window's time.
    playing_since: Option<f64>,
    /// While an edge is dragged: the width of a tick, which must hold still, and the ticks on either side.
    dragged_edge: Option<(f32, [i64; 2])>,
}

/// From ticks to the screen.
#[derive(Clone, Copy)]
struct Strip<'a> {
    shown: &'a Move,
    rect: Rect,
    tick_width: f32,
}

impl Strip<'_> {
    fn x(self, tick: u32) -> f32 {
        self.rect.left() + tick as f32 * self.tick_width
    }

    fn tick_at(self, x: f32) -> u32 {
        (((x - self.rect.left()) / self.tick_width) as u32).min(self.shown.ticks - 1)
    }

    fn frame_at(self, x: f32) -> usize {
        self.shown.frame_at(self.tick_at(x))
    }

    fn ticks(self, frame: usize) -> i64 {
        self.shown.frames[frame].ticks.to_num()
    }

    fn span(self, frame: usize) -> Rangef {
        let start = self.shown.frames[frame].start;
        Rangef::new(self.x(start), self.x(start + self.ticks(frame) as u32))
    }

    fn row(self, top: f32, height: f32) -> Rangef {
        Rangef::new(self.rect.top() + top, self.rect.top() + top + height)
    }
}

fn caption(painter: &Painter, rect: Rect, text: &str, color: Color32) {
    let seen = rect.intersect(painter.clip_rect());
    painter.with_clip_rect(rect.shrink2(vec2(1.0, 0.0))).text(
        seen.left_center() + vec2(3.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(10.0),
        color,
    );
}

impl Timeline {
    pub fn run(&mut self, context: &egui::Context, command: Command) {
        match command {
            Command::PlayMove => {
                self.playing_since = self.playing_since.xor(Some(context.input(|input| input.time)))
            }
            Command::TypeFigure => self.figures.wants_focus = true,
            Command::NextFrame | Command::PreviousFrame => self.playing_since = None,
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some((fighter, shown)) = workspace.current() else { return };
        self.play(ui, workspace, shown);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.play_button(ui, workspace);
            self.figures.show(ui, workspace);
        });
        let (area, tracks) = (ui.available_rect_before_wrap(), tracks::of(shown));
        for (row, track) in tracks.iter().enumerate() {
            let y = area.top() + RULER + PHASES + FRAMES + 2.0 + (row as f32 + 0.5) * TRACK;
            ui.painter().text(
                pos2(area.left() + GUTTER - 6.0, y),
                Align2::RIGHT_CENTER,
                track.name,
                FontId::proportional(10.0),
                theme::FAINT,
            );
        }
        let count = format!("{}/{}", workspace.selection.frame + 1, shown.frames.len());
        ui.painter().text(
            area.min + vec2(GUTTER - 6.0, RULER + PHASES + FRAMES / 2.0),
            Align2::RIGHT_CENTER,
            count,
            FontId::proportional(11.0),
            theme::TEXT,
        );
        let fitted = TICK_WIDTHS.clamp((area.width() - GUTTER - 24.0) / shown.ticks as f32);
        let tick_width = self.dragged_edge.map_or(fitted, |(width, _)| width);
        ui.scope_builder(egui::UiBuilder::new().max_rect(area.with_min_x(area.left() + GUTTER)), |ui| {
            ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
                let (_, rect) =
                    ui.allocate_space(vec2(shown.ticks as f32 * tick_width + 20.0, ui.available_height()));
                let strip = Strip { shown, rect, tick_width };
                let seen = strip.frame_at(ui.clip_rect().left())..=strip.frame_at(ui.clip_rect().right());
                self.ruler(ui, workspace, strip);
                seen.clone().for_each(|frame| self.frame_block(ui, workspace, fighter, strip, frame));
                seen.for_each(|frame| self.edges(ui, workspace, strip, frame));
                tracks
                    .iter()
                    .enumerate()
                    .for_each(|(row, track)| paint_track(ui, workspace, strip, row, track));
            });
        });
        if !ui.input(|input| input.pointer.any_down()) {
            self.dragged_edge = None;
        }
    }

    fn play(&self, ui: &Ui, workspace: &mut Workspace, shown: &Move) {
        if let Some(since) = self.playing_since {
            let tick = (ui.input(|input| input.time) - since) * f64::from(TICKS_PER_SECOND);
            workspace.selection.select_frame(shown.frame_at(tick as u32 % shown.ticks));
            ui.ctx().request_repaint();
        }
    }

    fn play_button(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let button = ui.add(egui::Button::new("").min_size(vec2(GUTTER - 12.0, 18.0)));
        button.widget_info(|| WidgetInfo::labeled(Role::Button, true, Command::PlayMove.label()));
        let icon = Rect::from_center_size(button.rect.center(), vec2(9.0, 10.0));
        ui.painter().add(match self.playing_since {
            Some(_) => Shape::rect_filled(icon, 0.0, theme::ACCENT),
            None => Shape::convex_polygon(
                vec![icon.left_top(), icon.right_center(), icon.left_bottom()],
                theme::TEXT,
                Stroke::NONE,
            ),
        });
        if button.on_hover_text("Play or stop the animation (Enter)").clicked() {
            workspace.run(Command::PlayMove);
        }
    }

    /// Tick numbers and the band of phases. Dragging over either scrubs.
    fn ruler(&mut self, ui: &Ui, workspace: &mut Workspace, strip: Strip) {
        let rect =
            Rect::from_x_y_ranges(strip.x(0)..=strip.x(strip.shown.ticks), strip.row(0.0, RULER + PHASES));
        let response = ui.interact(rect, Id::unique("scrub"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Scrub the move"));
        if let Some(pointer) = response.interact_pointer_pos() {
            self.playing_since = None;
            workspace.selection.select_frame(strip.frame_at(pointer.x));
        }
        let (painter, every) = (
            ui.painter(),
            if strip.tick_width >= 16.0 {
                1
            } else if strip.tick_width >= 6.0 {
                5
            } else {
                10
            },
        );
        painter.rect_filled(
            Rect::from_x_y_ranges(strip.span(workspace.selection.frame), strip.row(0.0, RULER)),
            2.0,
            theme::ACCENT.gamma_multiply(0.3),
        );
        for tick in (strip.tick_at(ui.clip_rect().left()) + 1..=strip.tick_at(ui.clip_rect().right()) + 1)
            .filter(|tick| tick % every == 0 || *tick == 1)
        {
            let at = pos2(strip.x(tick) - strip.tick_width / 2.0, strip.rect.top() + RULER / 2.0);
            painter.text(
                at,
                Align2::CENTER_CENTER,
                tick.to_string(),
                FontId::proportional(9.5),
                theme::FAINT,
            );
        }
        for run in strip.shown.frames.chunk_by(|a, b| a.phase == b.phase) {
            let ticks: u32 = run.iter().map(|frame| frame.ticks.to_num::<u32>()).sum();
            let band = Rect::from_x_y_ranges(
                strip.x(run[0].start)..=strip.x(run[0].start + ticks) - 1.0,
                strip.row(RULER, PHASES - 1.0),
            );
            painter.rect_filled(band, 2.0, theme::phase_color(run[0].phase));
            caption(painter, band, run[0].phase.map_or("no phase", |phase| phase.word()), Color32::WHITE);
        }
    }

    fn frame_block(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        fighter: &Fighter,
        strip: Strip,
        index: usize,
    ) {
        let (frame, span) = (&strip.shown.frames[index], strip.span(index));
        let rect = Rect::from_x_y_ranges(span.min..=span.max - 1.0, strip.row(RULER + PHASES, FRAMES));
        let response = ui.interact(rect, Id::unique(("frame", index)), Sense::CLICK | Sense::DRAG);
        let selected = workspace.selection.frames().contains(&index);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, selected, format!("Frame {}", index + 1))
        });
        let painter = ui.painter();
        painter.rect_filled(
            rect,
            2.0,
            theme::phase_color(frame.phase).lerp_to_gamma(theme::PANEL, if selected { 0.35 } else { 0.68 }),
        );
        frame.picture.into_iter().for_each(|picture| {
            thumbnails::paint(painter, rect.shrink(2.0), workspace, &fighter.art, picture)
        });
        let label = strip.shown.file.frames[index].label.as_deref().unwrap_or_default();
        caption(painter, rect.with_max_y(rect.top() + 12.0), label, theme::ACCENT);
        caption(
            painter,
            rect.with_min_y(rect.bottom() - 12.0),
            &strip.ticks(index).to_string(),
            Color32::WHITE,
        );
        if selected {
            let width = if index == workspace.selection.frame { 2.0 } else { 1.0 };
            painter.rect_stroke(rect, 2.0, Stroke::new(width, theme::ACCENT), StrokeKind::Inside);
        }
        if response.clicked() && ui.input(|input| input.modifiers.shift) {
            workspace.selection.anchor = Some(index);
        } else if response.clicked() || response.drag_started() || response.secondary_clicked() && !selected {
            self.playing_since = None;
            workspace.selection.select_frame(index);
        }
        reorder(ui, workspace, strip, index, &response);
        response.context_menu(|ui| {
            let frame_menu = Command::MENUS
                .iter()
                .filter(|(menu, _)| *menu == "Frame")
                .flat_map(|(_, commands)| &commands[2..]);
            frame_menu.for_each(|&command| menu_item(ui, workspace, command));
        });
    }

    /// A frame's right edge sets its length. A phase's border trades ticks between two frames, and keeps the total.
    fn edges(&mut self, ui: &Ui, workspace: &mut Workspace, strip: Strip, index: usize) {
        let next = strip.shown.frames.get(index + 1);
        let is_border = next.is_some_and(|next| next.phase != strip.shown.frames[index].phase);
        let reach = (strip.tick_width / 3.0).clamp(1.5, 4.0);
        for (trades, rows) in [(false, strip.row(RULER + PHASES, FRAMES)), (true, strip.row(RULER, PHASES))]
            .into_iter()
            .take(1 + usize::from(is_border))
        {
            let rect = Rect::from_x_y_ranges(Rangef::point(strip.span(index).max).expand(reach), rows);
            let response = ui
                .interact(rect, Id::unique(("edge", index, trades)), Sense::DRAG)
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            response.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Splitter,
                    true,
                    format!("{} frame {}", if trades { "Phase border after" } else { "End of" }, index + 1),
                )
            });
            if response.hovered() || response.dragged() {
                ui.painter().vline(rect.center().x, rows, Stroke::new(2.0, Color32::WHITE));
            }
            let Some(pulled) = response.total_drag_delta() else { continue };
            let sides = [strip.ticks(index), next.map_or(0, |next| next.ticks.to_num())];
            let (_, [own, after]) = *self.dragged_edge.get_or_insert((strip.tick_width, sides));
            let most = if trades { own + after - 1 } else { i64::MAX }.clamp(1, limits::FRAME_TICKS.into());
            let ticks = (own + (pulled.x / strip.tick_width).round() as i64).clamp(1, most);
            if ticks != sides[0] {
                let set = |frame, ticks| {
                    Edit::set(&workspace.selection.moved, KeyPath::frame(frame, "ticks"), ticks)
                };
                let edits = [set(index, ticks), set(index + 1, own + after - ticks)];
                workspace.edit(Edit::Several(edits.into_iter().take(1 + usize::from(trades)).collect()));
            }
        }
    }
}

fn reorder(ui: &Ui, workspace: &mut Workspace, strip: Strip, from: usize, response: &Response) {
    let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
    else {
        return;
    };
    let to = strip.frame_at(pointer.x);
    if to != from && response.drag_stopped() {
        workspace.edit_then(
            Edit::Move(workspace.selection.moved.clone(), MoveEdit::MoveFrame { from, to }),
            |it| it.select_frame(to),
        );
    } else if to != from {
        let x = if to > from { strip.span(to).max } else { strip.span(to).min };
        let above = ui
            .ctx()
            .layer_painter(egui::LayerId::new(egui::Order::Foreground, response.id))
            .with_clip_rect(ui.clip_rect());
        above.vline(x, strip.row(RULER, PHASES + FRAMES), Stroke::new(3.0, theme::ACCENT));
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
}

/// Clicking a mark opens it in the inspector.
fn paint_track(ui: &Ui, workspace: &mut Workspace, strip: Strip, row: usize, track: &tracks::Track) {
    let rows = strip.row(RULER + PHASES + FRAMES + 2.0 + row as f32 * TRACK, TRACK - 1.0);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(strip.x(0)..=strip.x(strip.shown.ticks), rows),
        0.0,
        theme::WELL,
    );
    // Marks over the same ticks become one, or only the last could be read.
    for (index, same) in track.marks.chunk_by(|a, b| a.ticks == b.ticks).enumerate() {
        let rect =
            Rect::from_x_y_ranges(strip.x(same[0].ticks.start)..=strip.x(same[0].ticks.end) - 1.0, rows);
        if !ui.is_rect_visible(rect) {
            continue;
        }
        let text = same.iter().map(|mark| mark.text.as_str()).collect::<Vec<_>>().join("; ");
        ui.painter().rect(rect, 2.0, track.color, Stroke::new(1.0, theme::WELL), StrokeKind::Outside);
        caption(ui.painter(), rect, &text, Color32::WHITE);
        let response = ui.interact(rect, Id::unique(("mark", row, index)), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} track: {text}", track.name)));
        if response.on_hover_text(text).clicked() {
            workspace.selection.select_frame(strip.shown.frame_at(same[0].ticks.start));
            workspace.selection.reveal = Some(same[0].key.0.clone());
        }
    }
}
