//! The match as it would look over a slow link.

use super::settings::{amount, row_of};
use crate::app::theme;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align2, Button, Color32, FontId, Grid, PopupCloseBehavior, Rect, Role, Sense, Slider, Ui, WidgetInfo,
};
use kumite_engine::{Input, Slot};
use kumite_runtime::Session;
use kumite_runtime::net::{Lag, Lagged, MOST_DELAY, Soundtrack};
use kumite_runtime::sound::Mixer;
use std::collections::VecDeque;

const USUAL: Lag = Lag { ping: 180, loss: 5, delay: None, far: Slot::P1 };

pub(super) struct Link {
    on: bool,
    lag: Lag,
    /// Presses that the input delay is holding back.
    held_back: VecDeque<[Input; 2]>,
    /// With the tick that it last followed.
    soundtrack: (u32, Soundtrack),
}

impl Default for Link {
    fn default() -> Self {
        Self { on: false, lag: USUAL, held_back: VecDeque::new(), soundtrack: Default::default() }
    }
}

impl Link {
    /// None while there is no lag.
    pub fn view(&self, session: &Session) -> Option<Lagged> {
        self.on.then(|| self.lag.view(session))
    }

    /// What reaches the match on a tick on which this is held. None is a tick without the keyboard.
    pub fn delayed(&mut self, held: Option<[Input; 2]>) -> [Input; 2] {
        let Some(held) = held.filter(|_| self.on) else {
            self.held_back.clear();
            return held.unwrap_or_default();
        };
        self.held_back.push_back(held);
        let due = self.held_back.len().saturating_sub(self.lag.delay().into());
        self.held_back.drain(..due).next_back().unwrap_or_default()
    }

    /// Plays the sounds of the tick that has just been played.
    pub fn sound(&mut self, mixer: &mut Mixer, session: &Session) {
        let (rules, now) = (session.rules(), session.state().tick);
        let Some(seen) = self.view(session) else {
            return mixer.play(rules, session.state().camera.to_num(), session.latest_cues());
        };
        if std::mem::replace(&mut self.soundtrack.0, now) + 1 != now {
            self.soundtrack.1 = Soundtrack::after(now.saturating_sub(1));
        }
        self.soundtrack.1.follow(mixer, rules, &seen.state, &seen.recent_cues);
    }

    /// On the picture, so that turning lag on moves nothing under the pointer.
    pub fn caption(&self, ui: &Ui, picture: Rect, seen: &Lagged) {
        let whose = if self.lag.far == Slot::P1 { "Opponent's" } else { "Your" };
        let text = format!("{whose} screen · {} ms · ticks guessed: {}", self.lag.ping, seen.guessed);
        let galley = ui.painter().layout_no_wrap(text.clone(), FontId::proportional(11.5), theme::WARNING);
        let rect = Align2::CENTER_TOP.anchor_size(picture.lerp_inside([0.5, 0.19]), galley.size());
        ui.painter().rect_filled(rect.expand(3.0), 3.0, Color32::from_black_alpha(200));
        ui.painter().galley(rect.min, galley, theme::WARNING);
        let label = ui.interact(rect, ui.scope_id().with("lag"), Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) =
            MenuButton::from_button(Button::selectable(self.on, "Lag")).config(stays_open).ui(ui, |ui| {
                ui.checkbox(&mut self.on, "Simulate online play");
                let before = self.lag;
                Grid::new("lag").num_columns(2).show(ui, |ui| self.show_link(ui));
                self.on |= self.lag != before;
            });
        button.on_hover_text("See the match as it looks online, with rollback");
    }

    fn show_link(&mut self, ui: &mut Ui) {
        let automatic = Lag { delay: None, ..self.lag }.delay();
        let Lag { ping, loss, delay, far } = &mut self.lag;
        let sliders = [
            ("Ping", Slider::new(ping, 0..=400).suffix(" ms")),
            ("Loss", Slider::new(loss, 0..=50).suffix("%")),
        ];
        for (name, slider) in sliders {
            let label = ui.colored_label(theme::FAINT, name);
            ui.add(slider).labelled_by(label.id);
            ui.end_row();
        }
        amount(ui, "Input delay", "Automatic", delay, automatic, MOST_DELAY);
        row_of(ui, "Screen", far, [(Slot::P1, "The opponent's"), (Slot::P2, "Your own")]);
    }
}
