//! Searching a list by typing, and the menu that does so.

use super::chrome::{ROW, one_line};
use crate::app::theme;
use egui::{Button, Key, Modifiers, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: String,
    /// Shown faintly beside the name.
    pub about: String,
}

impl Choice {
    pub fn new(name: impl Into<String>, about: impl Into<String>) -> Self {
        Self { name: name.into(), about: about.into() }
    }

    /// How well it answers a search in lower case; the lower the better.
    fn distance(&self, query: &str) -> Option<u8> {
        let name = self.name.to_lowercase().replace('_', " ");
        let mut letters = name.chars();
        if name == query {
            Some(0)
        } else if name.starts_with(query) {
            Some(1)
        } else if name.contains(query) {
            Some(2)
        } else if query.split(' ').all(|word| name.contains(word)) {
            Some(3)
        } else if let about = self.about.to_lowercase()
            && query.split(' ').all(|word| name.contains(word) || about.contains(word))
        {
            Some(4)
        } else {
            query.chars().filter(|it| *it != ' ').all(|wanted| letters.any(|it| it == wanted)).then_some(5)
        }
    }
}

/// The places of the choices that answer a search, the best first.
pub fn search(choices: &[Choice], query: &str) -> Vec<usize> {
    let query = query.trim().to_lowercase().replace('_', " ");
    if query.is_empty() {
        return (0..choices.len()).collect();
    }
    let mut found: Vec<_> =
        choices.iter().enumerate().filter_map(|(place, it)| Some((it.distance(&query)?, place))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, place)| place).collect()
}

/// Moves a highlight with the arrow keys, and says whether it did.
pub(super) fn step_highlight(ui: &Ui, highlight: &mut usize, count: usize) -> bool {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let (down, up) = (presses(Key::ArrowDown), presses(Key::ArrowUp));
    *highlight = (*highlight + down).saturating_sub(up).min(count.saturating_sub(1));
    down + up > 0
}

pub(super) fn choice_row(ui: &mut Ui, choice: &Choice, highlighted: bool) -> Response {
    let size = egui::vec2(ui.available_width(), ROW);
    let mut row =
        ui.add(Button::selectable(highlighted, (&choice.name, egui::Atom::grow())).truncate().min_size(size));
    row.widget_info(|| egui::WidgetInfo::selected(egui::Role::MenuItem, true, highlighted, &choice.name));
    if !choice.about.is_empty() {
        let name = one_line(ui, &choice.name, theme::TEXT, size.x);
        let about = choice.about.replace('`', "");
        let color = if highlighted { theme::TEXT } else { theme::FAINT };
        // Sentences line up in a column. A shortcut or a title goes to the far edge.
        let is_sentence = about.ends_with('.');
        let left = (name.size().x + 20.0).max(if is_sentence { 116.0 } else { 0.0 });
        let shown = one_line(ui, &about, color, (size.x - left - 6.0).max(0.0));
        let left = if is_sentence { left } else { size.x - shown.size().x - 6.0 };
        let corner = row.rect.left_center() + egui::vec2(left, -shown.size().y / 2.0);
        if shown.elided {
            row = row.on_hover_text(about);
        }
        ui.painter().galley(corner, shown, color);
    }
    row
}

/// A search field over a list, driven by the keyboard or the mouse.
#[derive(Clone, Default)]
pub struct Finder {
    pub query: String,
    highlight: usize,
    /// Whether the highlight is yet to be scrolled to.
    moved: bool,
}

impl Finder {
    /// Draws the search field, and says whether the search changed.
    pub fn field(&mut self, ui: &mut Ui, name: &str, hint: &str) -> bool {
        let field = TextEdit::singleline(&mut self.query).hint_text(hint.to_owned()).return_key(None);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name(name);
        field.request_focus();
        if field.changed() {
            (self.highlight, self.moved) = (0, true);
        }
        field.changed()
    }

    /// Draws the rows in view, and gives the place of the one that is chosen.
    pub fn list<'a>(
        &mut self,
        ui: &mut Ui,
        count: usize,
        choice: impl Fn(usize) -> &'a Choice,
    ) -> Option<usize> {
        self.moved |= step_highlight(ui, &mut self.highlight, count);
        let entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let mut chosen = (entered && count > 0).then_some(self.highlight);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ROW * count.min(14) as f32;
        let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if std::mem::take(&mut self.moved) && !ui.is_sizing_pass() {
            area = area.vertical_scroll_offset(self.highlight.saturating_sub(7) as f32 * ROW);
        }
        self.moved |= ui.is_sizing_pass();
        area.show_rows(ui, ROW, count, |ui, rows| {
            for row in rows {
                if choice_row(ui, choice(row), row == self.highlight).clicked() {
                    chosen = Some(row);
                }
            }
        });
        if count == 0 {
            ui.label(RichText::new("Nothing to choose from").color(theme::FAINT));
        }
        chosen
    }
}

/// A menu that hangs from a button.
#[derive(Default)]
pub struct Menu<'a> {
    /// Opens it without a click.
    pub open: bool,
    /// The name to start on.
    pub current: &'a str,
    /// If any text will do, what the search field says.
    pub any_text: Option<&'a str>,
}

#[derive(Clone)]
struct Opened {
    choices: Arc<[Choice]>,
    found: Arc<[usize]>,
    finder: Finder,
}

impl Menu<'_> {
    /// Gives the name that is chosen. `choices` is called once, as it opens.
    pub fn show(self, button: &Response, choices: impl FnOnce() -> Vec<Choice>) -> Option<String> {
        let (context, id) = (&button.ctx, Popup::default_response_id(button));
        if self.open {
            Popup::open_id(context, id);
        }
        if self.open || button.clicked() {
            let choices: Arc<[Choice]> = choices().into();
            let highlight = choices.iter().position(|it| it.name == self.current).unwrap_or(0);
            let finder = Finder { highlight, moved: true, ..Finder::default() };
            let opened = Opened { found: (0..choices.len()).collect(), choices, finder };
            context.data_mut(|data| data.insert_temp(id, opened));
        }
        let popup = Popup::from_toggle_button_response(button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let chosen = popup.show(|ui| {
            let mut opened: Opened = ui.data(|data| data.get_temp(id))?;
            let described = opened.choices.iter().any(|it| it.about.len() > 30);
            ui.set_width(if described { 440.0 } else { 240.0 });
            if opened.finder.field(ui, "search", self.any_text.unwrap_or("Search")) {
                // A whole path means that file, however like another's name it is.
                let is_path =
                    self.any_text.is_some() && super::typed_path(&opened.finder.query).is_absolute();
                opened.found =
                    search(if is_path { &[] } else { &opened.choices }, &opened.finder.query).into();
            }
            let Opened { choices, found, finder } = &mut opened;
            let query = finder.query.trim();
            let is_new =
                self.any_text.is_some() && !query.is_empty() && choices.iter().all(|it| it.name != query);
            let typed = is_new.then(|| Choice::new(query, "as typed"));
            let row = |place: usize| found.get(place).map(|&it| &choices[it]).or(typed.as_ref());
            let count = found.len() + typed.iter().len();
            let list = (count > 0 || self.any_text.is_none())
                .then(|| finder.list(ui, count, |place| row(place).expect("a row below the count")));
            let chosen = list.flatten().and_then(row).map(|choice| choice.name.clone());
            ui.data_mut(|data| data.insert_temp(id, opened));
            chosen
        })?;
        if chosen.inner.is_some() {
            Popup::close_id(context, id);
        }
        chosen.inner
    }
}
