//! Completing the name that is being typed in an expression.

use super::picker::{Choice, choice_row, search, step_highlight};
use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, Modifiers, Popup, TextEdit, Ui};

const MOST_SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Completion {
    pub is_open: bool,
    pub is_hovered: bool,
    pub accepted: bool,
}

/// What is on offer for a word.
#[derive(Clone, Default)]
struct Offer {
    word: String,
    choices: Vec<Choice>,
    highlight: usize,
    /// Once the arrows have been used, Enter takes the highlighted name, as Tab always does.
    steered: bool,
}

impl Completion {
    /// Offers names below a field, and puts the one that is taken into its text. Called before the field is drawn.
    pub fn offer(ui: &Ui, field: Id, text: &mut String, vocabulary: &dyn Fn() -> Vec<Choice>) -> Self {
        let (context, id) = (ui.ctx(), field.with("completion"));
        let Some((mut state, below)) = TextEdit::load_state(context, field).zip(context.read_response(field))
        else {
            return Self::default();
        };
        let cursor = state.cursor.char_range().map_or(0, |range| range.primary.index.into());
        let end = text.char_indices().nth(cursor).map_or(text.len(), |(at, _)| at);
        let start = text[..end].trim_end_matches(|it: char| it.is_alphanumeric() || "_.".contains(it)).len();
        let word = &text[start..end];
        let known = context.data(|data| data.get_temp::<Offer>(id)).filter(|offer| offer.word == word);
        let mut offer = known.unwrap_or_else(|| Offer::of(word, vocabulary));
        let mut completion = Self { is_open: !offer.choices.is_empty(), ..Self::default() };
        if completion.is_open {
            offer.steered |= step_highlight(ui, &mut offer.highlight, offer.choices.len());
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let mut taken =
                (pressed(Key::Tab) || offer.steered && pressed(Key::Enter)).then_some(offer.highlight);
            let popup = Popup::new(id, context.clone(), below.rect, ui.layer_id()).show(|ui| {
                ui.set_width(240.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, choice) in offer.choices.iter().enumerate() {
                    taken =
                        choice_row(ui, choice, place == offer.highlight).clicked().then_some(place).or(taken);
                }
            });
            let pointer = context.pointer_latest_pos();
            completion.is_hovered = popup.zip(pointer).is_some_and(|(it, at)| it.response.rect.contains(at));
            if let Some(Choice { name, .. }) = taken.map(|place| &offer.choices[place]) {
                text.replace_range(start..end, name);
                let after = CCursor::new(text[..start + name.len()].chars().count());
                state.cursor.set_char_range(Some(CCursorRange::one(after)));
                state.store(context, field);
                completion.accepted = true;
            }
        }
        context.data_mut(|data| data.insert_temp(id, offer));
        completion
    }
}

impl Offer {
    fn of(word: &str, vocabulary: &dyn Fn() -> Vec<Choice>) -> Self {
        let is_name = word.starts_with(char::is_alphabetic) && !["and", "or", "not"].contains(&word);
        let all = if is_name { vocabulary() } else { Vec::new() };
        let found = if all.iter().any(|it| it.name == word) { Vec::new() } else { search(&all, word) };
        let choices = found.into_iter().take(MOST_SHOWN).map(|place| all[place].clone()).collect();
        Self { word: word.into(), choices, ..Self::default() }
    }
}
