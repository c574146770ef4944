//! The picture of the match: clicking it to play, and clicking a box to open it.

use super::Preview;
use super::bout::Motion;
use crate::app::{Page, Selection, Workspace, theme};
use crate::document::MoveRef;
use egui::TextWrapMode::{Truncate, Wrap};
use egui::{
    Color32, CursorIcon, EventFilter, Label, Pos2, Rect, RichText, Role, Sense, Stroke, StrokeKind, Ui,
};
use egui::{WidgetInfo, vec2};
use kumite_engine::data::{BoxKind, GameFile, short_key_name};
use kumite_engine::{Match, Rules};
use kumite_runtime::draw::{MatchView, Overlays, View, paint_match};

/// The most of the column's height that the picture takes.
const TALLEST: f32 = 0.5;
const DIRECTIONS: [&str; 4] = ["up", "left", "down", "right"];

/// A box in the match, and where it is written.
struct Pointed {
    moved: MoveRef,
    frame: usize,
    kind: BoxKind,
    index: usize,
    rect: Rect,
}

impl Pointed {
    /// Of the boxes under a point, one that reaches out comes first, then a hurt box, then the smallest.
    fn at(rules: &Rules, state: &Match, view: &View, point: Pos2) -> Option<Self> {
        let mut under = Vec::new();
        for at in state.bodies() {
            let boxes: Vec<_> = state.boxes(rules, at).collect();
            for (place, &(kind, rect)) in boxes.iter().enumerate() {
                let rect = view.screen_rect(rect);
                if rect.contains(point) {
                    under.push(Self {
                        moved: MoveRef::new(&rules.fighters[at.slot].id, &state.move_of(rules, at).id),
                        frame: state[at].frame.into(),
                        index: boxes[..place].iter().filter(|(other, _)| *other == kind).count(),
                        kind,
                        rect,
                    });
                }
            }
        }
        under
            .into_iter()
            .min_by_key(|it| (!it.kind.reaches_out(), it.kind != BoxKind::Hurt, it.rect.area() as u32))
    }

    fn open(self, selection: &mut Selection) {
        selection.select_move(self.moved);
        selection.select_frame(self.frame);
        (selection.page, selection.boxes) = (Page::Move, vec![(self.kind, self.index)]);
    }
}

impl Preview {
    pub(super) fn show_match(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(bout) = &self.bout else { return };
        let session = bout.session();
        let [width, height] = session.rules().game.camera.view.0.map(f32::from);
        let height = (ui.available_width() * height / width).min(ui.max_rect().height() * TALLEST);
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.has_keyboard, "Match"));
        ui.painter().rect_filled(room, 0.0, Color32::BLACK);
        let overlays = Overlays { boxes: self.settings.boxes, ..Overlays::HUD };
        let (mut shown, lagged) =
            (MatchView::of(session, &workspace.game().screens, overlays), self.link.view(session));
        if let Some(seen) = &lagged {
            (shown.state, shown.cues) = (&seen.state, &seen.recent_cues);
        }
        let state = shown.state;
        let view = paint_match(ui.painter(), room, workspace.textures, shown);
        let picks = self.settings.boxes && bout.motion() == Motion::Paused;
        let pointed = response
            .hover_pos()
            .filter(|_| picks)
            .and_then(|at| Pointed::at(session.rules(), state, &view, at));
        let hint = match &pointed {
            Some(Pointed { moved, frame, kind, rect, .. }) => {
                ui.painter_at(room).rect_stroke(
                    *rect,
                    0.0,
                    Stroke::new(2.0, Color32::WHITE),
                    StrokeKind::Outside,
                );
                ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
                RichText::new(format!("Open this {} box: {}, frame {}", kind.word(), moved.id, frame + 1))
            }
            None if self.has_keyboard => {
                RichText::new(key_help(&session.rules().game.file, bout.has_second_player()))
                    .color(theme::ACCENT)
            }
            None if !session.rules().is_same(session.latest_rules()) => {
                RichText::new("This tick was played before the last edit. L loops it as it is now.")
                    .color(theme::WARNING)
            }
            None if picks => RichText::new("Click a box to open it, or anywhere else in the match to play.")
                .color(theme::FAINT),
            None => RichText::new("Click the match or press F4 to play. T tries the selected move.")
                .color(theme::FAINT),
        };
        ui.add(Label::new(hint.size(11.5)).wrap_mode(if self.has_keyboard { Wrap } else { Truncate }));
        if let Some(seen) = &lagged {
            self.link.caption(ui, room, seen);
        }
        if self.has_keyboard {
            ui.painter().rect_stroke(room, 0.0, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
            // Or the second player's arrows would walk through the editor's controls.
            let every_key =
                EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: false };
            let typing = ui.ctx().text_edit_focused();
            ui.memory_mut(|memory| {
                if !memory.has_focus(response.id) && !typing {
                    memory.request_focus(response.id);
                }
                memory.set_focus_lock_filter(response.id, every_key);
            });
        } else {
            response.surrender_focus();
        }
        match pointed {
            _ if !response.clicked() => {}
            Some(pointed) => {
                self.visited =
                    Some(pointed.moved.fighter.clone()).filter(|id| *id != *session.rules().fighters[0].id);
                pointed.open(workspace.selection);
                self.leave_keyboard();
                ui.ctx().request_repaint();
            }
            // A player's Space or Enter also counts as a click on what has the focus.
            None if self.has_keyboard && !response.clicked_by(egui::PointerButton::Primary) => {}
            None => {
                response.request_focus();
                self.take_keyboard();
            }
        }
    }
}

/// The players' keys, as in `Move with W A S D. Buttons: A = J, B = K.`
fn key_help(game: &GameFile, two_players: bool) -> String {
    let line = |player: usize| {
        let key = |control: &str| {
            Some(short_key_name(game.keys.get(player)?.get(control)?.first()?).replace("Numpad", "Num"))
        };
        let directions = Vec::from_iter(DIRECTIONS.into_iter().filter_map(key)).join(" ");
        let buttons = game.buttons.iter().filter_map(|button| Some(format!("{button} = {}", key(button)?)));
        (directions, Vec::from_iter(buttons).join(", "))
    };
    match (line(0), line(1)) {
        ((directions, buttons), _) if !two_players => {
            format!("Move with {directions}. Buttons: {buttons}. Esc leaves.")
        }
        (first, second) => {
            format!("P1: {}. {}. Esc leaves.\nP2: {}. {}.", first.0, first.1, second.0, second.1)
        }
    }
}
