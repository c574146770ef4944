//! The move's measured frame data, which can be typed over.

use crate::app::{Workspace, theme};
use crate::document::{Figure, MoveEdit, MoveRef};
use egui::{DragValue, Key, RichText, TextEdit, Ui};
use kumite_engine::analysis::{FrameData, measure};
use kumite_engine::data::Phase;

#[derive(Default)]
pub struct Figures {
    /// For a move, at a revision of the document.
    measured: Option<((MoveRef, u64), FrameData)>,
    phrase: String,
    pub wants_focus: bool,
}

impl Figures {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let key = (workspace.selection.moved.clone(), workspace.document.revision());
        self.measured.take_if(|(known, _)| *known != key);
        let (_, row) = self.measured.get_or_insert_with(|| {
            let rules = workspace.game().versus([&key.0.fighter; 2].map(String::as_str), None).ok();
            let row = rules.and_then(|rules| {
                let id = rules.fighters[0]
                    .find(&key.0.id)
                    .filter(|&id| rules.fighters[0].get(id).spawned.is_none())?;
                Some(measure(&rules, id))
            });
            (key, row.unwrap_or_default())
        });
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.x = 26.0;
        let bright = |phase| theme::phase_color(Some(phase)).lerp_to_gamma(egui::Color32::WHITE, 0.35);
        for (figure, name, color) in [
            (Figure::Startup, "startup", bright(Phase::Startup)),
            (Figure::Active, "active", bright(Phase::Active)),
            (Figure::Recovery, "recovery", bright(Phase::Recovery)),
            (Figure::OnHit, "on hit", theme::FAINT),
            (Figure::OnBlock, "on block", theme::FAINT),
        ] {
            let Some(mut value) = figure.of(row).filter(|_| row.startup.is_some()) else { continue };
            let signed = matches!(figure, Figure::OnHit | Figure::OnBlock);
            ui.label(RichText::new(name).color(color).size(11.5));
            let field = DragValue::new(&mut value).speed(0.1).update_while_editing(false);
            let field =
                ui.add(field.custom_formatter(
                    |value, _| if signed { format!("{value:+}") } else { value.to_string() },
                ));
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(format!("Measured {name}")));
            if field
                .on_hover_text(
                    format!("Measured in the simulation. Type another, and the move follows.\n{}", row.note)
                        .trim_end(),
                )
                .changed()
            {
                workspace.edit_move(MoveEdit::Measure(figure, value));
            }
            ui.add_space(3.0);
        }
        if row.startup.is_none() {
            ui.weak("No active frame yet, so nothing to measure.");
        }
        self.phrase_field(ui, workspace);
    }

    fn phrase_field(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let width = (ui.available_width() - 10.0).clamp(20.0, 150.0);
        let field =
            ui.add(TextEdit::singleline(&mut self.phrase).hint_text("/  +2 on block").desired_width(width));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Type frame data"));
        // A frame late, or the key that asked for it would be typed into it.
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if field.lost_focus()
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
            && !self.phrase.trim().is_empty()
        {
            for phrase in std::mem::take(&mut self.phrase).split([',', ';']) {
                match Figure::parse_phrase(phrase) {
                    Some((figure, value)) => workspace.edit_move(MoveEdit::Measure(figure, value)),
                    None => workspace.complain(format!(
                        "`{}` is not a figure: type one like `startup 6`, `+2 on block` or `damage 80`",
                        phrase.trim()
                    )),
                }
            }
        }
    }
}
