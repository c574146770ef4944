//! The small parts that forms are drawn with. Icons are shapes, since the font has few symbols.

use crate::app::theme;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Atom, Button, Color32, FontId, Galley, Painter, Response, RichText, Sense, Shape, Stroke, TextStyle, Ui,
    vec2,
};
use std::sync::Arc;

pub const ROW: f32 = 20.0;
pub const ICON: f32 = 15.0;

#[derive(Clone, Copy)]
pub enum Icon {
    Remove,
    Add,
    Earlier,
    Later,
    Down,
    Right,
    Revert,
    Override,
    Swap,
}

impl Icon {
    /// Lines through points, from the centre.
    fn strokes(self) -> &'static [&'static [[f32; 2]]] {
        match self {
            Self::Remove => &[&[[-3.0, -3.0], [3.0, 3.0]], &[[-3.0, 3.0], [3.0, -3.0]]],
            Self::Add => &[&[[-4.0, 0.0], [4.0, 0.0]], &[[0.0, -4.0], [0.0, 4.0]]],
            Self::Earlier => &[&[[-3.0, -1.0], [0.0, -4.0], [3.0, -1.0]], &[[0.0, -4.0], [0.0, 4.0]]],
            Self::Later => &[&[[-3.0, 1.0], [0.0, 4.0], [3.0, 1.0]], &[[0.0, -4.0], [0.0, 4.0]]],
            Self::Down => &[&[[-3.5, -2.0], [0.0, 2.0], [3.5, -2.0]]],
            Self::Right => &[&[[-2.0, -3.5], [2.0, 0.0], [-2.0, 3.5]]],
            Self::Revert => &[
                &[[-4.0, -2.0], [2.0, -2.0], [4.0, -0.5], [4.0, 2.5], [2.0, 4.0], [-1.5, 4.0]],
                &[[-1.5, -4.5], [-4.0, -2.0], [-1.5, 0.5]],
            ],
            Self::Override => {
                &[&[[-3.0, -4.0], [-3.0, 1.5], [4.0, 1.5]], &[[1.5, -1.0], [4.0, 1.5], [1.5, 4.0]]]
            }
            Self::Swap => {
                &[&[[-4.0, -1.5], [4.0, -1.5], [1.5, -4.0]], &[[4.0, 1.5], [-4.0, 1.5], [-1.5, 4.0]]]
            }
        }
    }

    pub fn paint(self, ui: &Ui, centre: egui::Pos2, color: Color32) {
        for line in self.strokes() {
            let points = line.iter().map(|&point| centre + point.into()).collect();
            ui.painter().add(Shape::line(points, Stroke::new(1.3, color)));
        }
    }

    /// `name` says what it does. Tab passes it by, on the way to the next field.
    pub fn button(self, ui: &mut Ui, name: &str) -> Response {
        self.tinted_button(ui, name, theme::FAINT)
    }

    pub fn tinted_button(self, ui: &mut Ui, name: &str, color: Color32) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ICON, ROW), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
        self.paint(ui, rect.center(), if response.hovered() { Color32::WHITE } else { color });
        response.on_hover_text(name)
    }
}

/// Text cut short to fit a width.
pub fn one_line(ui: &Ui, text: &str, color: Color32, width: f32) -> Arc<Galley> {
    cut_short(ui.painter(), text, TextStyle::Body.resolve(ui.style()).size, color, width)
}

/// The same, in a font of this size.
pub fn cut_short(painter: &Painter, text: &str, size: f32, color: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(size), color);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Text that takes the pointer, and has no accessible name: its field has that.
pub fn caption(ui: &mut Ui, text: &str, color: Color32, width: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), sense);
    if ui.is_rect_visible(rect) {
        let line = one_line(ui, text, color, width);
        ui.painter().galley(rect.left_center() - vec2(0.0, line.size().y / 2.0), line, color);
    }
    response
}

/// A button that shows a choice, and opens a menu of the others.
pub fn drop_down(ui: &mut Ui, name: &str, shown: RichText, width: f32) -> Response {
    let value = shown.text().to_owned();
    let button = Button::new((shown, Atom::grow(), "   ")).truncate().min_size(vec2(width, ROW));
    let button = ui.add_sized([width, ROW], button);
    button.widget_info(|| egui::WidgetInfo {
        current_text_value: Some(value.clone()),
        ..egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name)
    });
    Icon::Down.paint(ui, button.rect.right_center() - vec2(9.0, 0.0), theme::FAINT);
    button
}

/// A quiet button that adds something.
pub fn adder(ui: &mut Ui, text: &str, name: &str) -> Response {
    let button = Button::new(RichText::new(format!("+ {text}")).color(theme::FAINT));
    ui.add(button.frame_when_inactive(false).truncate()).accessible_name(name)
}

pub fn note(ui: &mut Ui, text: impl Into<String>, color: Color32) {
    ui.add(egui::Label::new(RichText::new(text).color(color).size(11.5)).wrap());
}

/// One of a row or column of tabs, known to screen readers as `"{name} tab"`.
pub fn tab(ui: &mut Ui, name: &str, problem: Option<Color32>, selected: bool) -> Response {
    let text = problem.into_iter().fold(RichText::new(name), RichText::color);
    let tab = ui.add(Button::selectable(selected, text));
    tab.widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, selected, format!("{name} tab")));
    tab
}

/// Whether `button` was clicked. A button that has turned into a confirmation ignores the rest of a double click.
pub fn is_confirmed(button: &Response, is_confirmation: bool) -> bool {
    button.clicked() && !(is_confirmation && (button.double_clicked() || button.triple_clicked()))
}
