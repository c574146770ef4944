//! Text that is being typed. It is kept apart from its field, with the edit that it stands for,
//! so that it reaches the right file even when the field is gone before it is finished.

use super::completion::Completion;
use super::picker::Choice;
use crate::app::theme;
use crate::document::Edit;
use egui::text::CCursorRange;
use egui::{Color32, Context, Id, Key, Response, RichText, TextEdit, Ui};

/// The edit that some text stands for, or why there is none.
pub type Typed = Result<Edit, String>;

#[derive(Clone)]
struct Pending {
    field: Id,
    text: String,
    edit: Typed,
    /// The last pass in which its field was drawn with the keyboard in it.
    focused_in: Option<u64>,
}

fn with_pending<R>(context: &Context, action: impl FnOnce(&mut Vec<Pending>) -> R) -> R {
    context.data_mut(|data| action(data.get_temp_mut_or_default(Id::unique("typing"))))
}

/// Takes what was typed in the fields that have been left, or with `all` in any field.
pub fn take_typed(context: &Context, all: bool) -> Vec<Typed> {
    let (pass, focused) = (context.cumulative_pass_nr(), context.memory(|memory| memory.focused()));
    let is_left = |it: &mut Pending| all || it.focused_in != Some(pass) || focused != Some(it.field);
    with_pending(context, |pending| pending.extract_if(.., is_left).map(|it| it.edit).collect())
}

/// A one-line field that makes one edit, when it is left. Escape drops what was typed.
pub struct TextField<'a> {
    pub id: Id,
    /// For screen readers and tests.
    pub name: &'a str,
    pub text: String,
    pub hint: &'a str,
    pub color: Color32,
    pub width: f32,
    pub framed: bool,
    /// The words to complete from, for an expression.
    pub vocabulary: Option<&'a dyn Fn() -> Vec<Choice>>,
}

impl TextField<'_> {
    pub fn show(self, ui: &mut Ui, read: impl FnOnce(&str) -> Typed) -> Response {
        let (id, context) = (self.id, ui.ctx().clone());
        let pending = with_pending(&context, |all| all.extract_if(.., |it| it.field == id).next());
        let pending = pending.filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)));
        let mut text = pending.as_ref().map_or(&self.text, |it| &it.text).clone();
        let completion = match self.vocabulary.filter(|_| ui.memory(|memory| memory.has_focus(id))) {
            Some(vocabulary) => Completion::offer(ui, id, &mut text, vocabulary),
            None => Completion::default(),
        };
        let is_wrong = pending.as_ref().is_some_and(|it| it.edit.is_err());
        let mut field = TextEdit::singleline(&mut text)
            .id(id)
            .hint_text(RichText::new(self.hint).color(theme::FAINT.gamma_multiply(0.8)).italics())
            .text_color(if is_wrong {
                theme::ERROR
            } else if pending.is_some() {
                theme::TEXT
            } else {
                self.color
            })
            .desired_width(self.width)
            .lock_focus(completion.is_open);
        if !self.framed && !ui.memory(|memory| memory.has_focus(id)) {
            field = field.background_color(Color32::TRANSPARENT);
        }
        let response = ui.add(field).accessible_name(self.name);
        if completion.accepted {
            response.request_focus();
        } else if ui.input(|it| it.pointer.any_pressed())
            && !response.contains_pointer()
            && !completion.is_hovered
        {
            // egui would wait for a click, and a drag elsewhere must find this edit already made.
            response.surrender_focus();
        }
        if response.gained_focus() && !response.changed() && self.vocabulary.is_none() {
            select_all(&context, id, &text);
        }
        let is_cut = || super::chrome::one_line(ui, &text, self.color, self.width - 8.0).elided;
        if response.hovered() && !response.has_focus() && is_cut() {
            response.clone().on_hover_text(&text);
        }
        if text != self.text {
            let focused_in = ui.memory(|memory| memory.has_focus(id)).then(|| context.cumulative_pass_nr());
            let pending = Pending { field: id, edit: read(text.trim()), text, focused_in };
            with_pending(&context, |all| all.push(pending));
        }
        response
    }
}

/// Puts the keyboard in a field, so that typing replaces its text.
pub fn focus(context: &Context, id: Id, text: &str) {
    context.memory_mut(|memory| memory.request_focus(id));
    select_all(context, id, text);
}

fn select_all(context: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(context, id);
}
