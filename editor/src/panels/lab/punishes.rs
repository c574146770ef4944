//! What lands after each attack of the selected fighter. It is worked out again whenever it changes.

use super::findings::{Against, Pairing, ROW, headings, line};
use super::{Reads, Study, Tool};
use crate::app::{Command, Workspace, theme};
use crate::document::{MoveRef, Template};
use crate::form::chrome;
use crate::lab::combos;
use egui::{ScrollArea, Ui};
use kumite_engine::analysis::{Aftermath, Answer, Exchange, Spacing};

const MOVE_COLUMNS: [(&str, f32); 3] = [("Move", 0.0), ("Block", 44.0), ("Hit", 40.0)];
const ANSWER_COLUMNS: [f32; 4] = [0.0, 84.0, 76.0, 68.0];

#[derive(Clone, PartialEq)]
struct Question {
    pairing: Pairing,
    spacing: Spacing,
    corner: bool,
}

struct Answered {
    fighter: String,
    stage: String,
    exchanges: Vec<Exchange>,
}

#[derive(Default)]
pub struct Punishes {
    study: Study<Answered>,
    asked: Option<Question>,
    against: Against,
    spacing: Spacing,
    corner: bool,
}

impl Tool for Punishes {
    fn name(&self) -> &'static str {
        "Punishes and links"
    }

    fn command(&self) -> Command {
        Command::Punishes
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal_wrapped(|ui| self.options(ui, workspace));
        let question =
            Question { pairing: self.against.pairing(workspace), spacing: self.spacing, corner: self.corner };
        let is_stale = self.asked.as_ref() != Some(&question) || self.study.needs_rerun(workspace.document);
        if self.study.controls(ui, workspace.document, "Work out again") || is_stale {
            self.asked = Some(question.clone());
            let reads = Reads::Moves(question.pairing.0.to_vec());
            self.study.start(ui.ctx(), workspace.document, reads, move |game, progress| {
                let rules = question.pairing.rules(game)?;
                let exchanges = combos::exchanges(&rules, None, question.spacing, question.corner, progress)?;
                Ok(Answered {
                    fighter: rules.fighters[0].id.0.clone(),
                    stage: rules.stage.id.0.clone(),
                    exchanges,
                })
            });
        }
        let Some(answered) = self.study.result().filter(|it| it.fighter == workspace.selection.moved.fighter)
        else {
            return;
        };
        ui.separator();
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { right: 6, ..Default::default() });
        let list = egui::Panel::left("attacks").exact_size(210.0).resizable(false).frame(frame);
        list.show(ui, |ui| show_moves(ui, workspace, answered));
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            let selected = &workspace.selection.moved.id;
            let exchanges = Vec::from_iter(answered.exchanges.iter().filter(|it| it.id == *selected));
            if exchanges.is_empty() {
                return chrome::note(
                    ui,
                    "Choose an attack. One that can be punished on block is in red.",
                    theme::FAINT,
                );
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                for exchange in exchanges {
                    show_exchange(ui, workspace, exchange, &answered.stage);
                    ui.add_space(12.0);
                }
            });
        });
    }
}

impl Punishes {
    fn options(&mut self, ui: &mut Ui, workspace: &Workspace) {
        self.against.choose(ui, workspace);
        ui.separator();
        ui.selectable_value(&mut self.spacing, Spacing::Nearest, "Nearest");
        ui.selectable_value(&mut self.spacing, Spacing::Tip, "At the tip");
        if let Spacing::Apart(distance) = &mut self.spacing {
            let most = workspace.game().rules.as_ref().map_or(0, |rules| rules.camera.view.0[0]);
            ui.add(egui::DragValue::new(distance).range(0..=most).suffix(" apart"))
                .accessible_name("Distance apart");
        } else {
            ui.selectable_value(&mut self.spacing, Spacing::Apart(60), "From a distance");
        }
        ui.separator();
        ui.checkbox(&mut self.corner, "In the corner");
    }
}

fn show_moves(ui: &mut Ui, workspace: &mut Workspace, answered: &Answered) {
    let width = ui.available_width();
    headings(ui, width, MOVE_COLUMNS);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, answered.exchanges.len(), |ui, rows| {
        for exchange in &answered.exchanges[rows] {
            let [block, hit] = [&exchange.on_block, &exchange.on_hit].map(|after| {
                let figure = after.as_ref().and_then(|it| it.advantage).map(|it| format!("{it:+}"));
                let is_unsafe = after.as_ref().is_some_and(|it| !it.punishes.is_empty());
                (figure.unwrap_or_default(), if is_unsafe { theme::ERROR } else { theme::TEXT })
            });
            let has_variants = answered.exchanges.iter().filter(|it| it.id == exchange.id).count() > 1;
            let label = if has_variants {
                format!("{} ({})", exchange.id, exchange.input)
            } else {
                exchange.id.clone()
            };
            let cells = [
                (label.as_str(), MOVE_COLUMNS[0].1, theme::TEXT),
                (&block.0, MOVE_COLUMNS[1].1, block.1),
                (&hit.0, MOVE_COLUMNS[2].1, hit.1),
            ];
            let selected = exchange.id == workspace.selection.moved.id;
            if line(ui, width, &format!("What follows {label}"), selected, &cells).clicked() {
                workspace.selection.select_move(MoveRef::new(&answered.fighter, &exchange.id));
            }
        }
    });
}

fn show_exchange(ui: &mut Ui, workspace: &mut Workspace, exchange: &Exchange, stage: &str) {
    ui.strong(format!("{} ({})", exchange.name, exchange.input));
    for (on, after) in [("block", &exchange.on_block), ("hit", &exchange.on_hit)] {
        ui.add_space(6.0);
        let Some(after) = after else {
            ui.label(format!("On {on}: {}", combos::why_not(exchange)));
            continue;
        };
        ui.label(format!("On {on} from {}: {}", after.distance, combos::standing(after)));
        ui.scope(|ui| show_aftermath(ui, workspace, (on, after), stage));
    }
}

fn show_aftermath(ui: &mut Ui, workspace: &mut Workspace, (on, after): (&str, &Aftermath), stage: &str) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (how, answers) in combos::answers(after).into_iter().filter(|(_, answers)| !answers.is_empty()) {
        headings(ui, ui.available_width(), [(&Template::title(how), 0.0)]);
        for Answer { id, finding, cost, p1, p2, .. } in answers {
            let damage = format!("{} damage", finding.damage);
            let window =
                finding.tightest.as_ref().map(|it| format!("window {}", it.ticks)).unwrap_or_default();
            let cost = if *cost > 0 { format!("{cost} meter") } else { String::new() };
            let texts = [
                (&finding.notation, theme::TEXT),
                (&damage, theme::ACCENT),
                (&window, theme::FAINT),
                (&cost, theme::FAINT),
            ];
            let cells: [_; 4] =
                std::array::from_fn(|at| (texts[at].0.as_str(), ANSWER_COLUMNS[at], texts[at].1));
            let name = format!("Watch on {on}: {how} {}", finding.notation);
            if line(ui, ui.available_width(), &name, false, &cells).on_hover_text(id).clicked() {
                workspace.watch(combos::playback(finding, [p1, p2], stage));
            }
        }
    }
}
