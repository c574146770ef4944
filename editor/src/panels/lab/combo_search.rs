//! The combo search of the selected fighter.

use super::findings::{Against, ROW, headings, keep, line};
use super::{Reads, Study, Tool};
use crate::app::{Command, Workspace, theme};
use crate::form::chrome;
use crate::lab::combos;
use crate::plural::counted;
use egui::{Button, RichText, ScrollArea, Ui};
use kumite_engine::analysis::{Best, Finding, SEARCH_TICKS, Search};

const MILLION: u64 = 1_000_000;
const KEEP_WIDTH: f32 = 48.0;
const COLUMNS: [(&str, f32); 5] =
    [("Starter", 96.0), ("Damage", 52.0), ("Hits", 34.0), ("Route", 0.0), ("Tightest window", 104.0)];

pub struct ComboSearch {
    /// With the stage that it was played on.
    study: Study<(Search, String)>,
    against: Against,
    /// In millions of ticks.
    budget: u64,
    corner: bool,
    meter: i32,
}

impl Default for ComboSearch {
    fn default() -> Self {
        let (study, against) = Default::default();
        Self { study, against, budget: SEARCH_TICKS / MILLION, corner: false, meter: 0 }
    }
}

impl Tool for ComboSearch {
    fn name(&self) -> &'static str {
        "Combo search"
    }

    fn command(&self) -> Command {
        Command::ComboSearch
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            self.against.choose(ui, workspace);
            ui.label("for up to");
            ui.add(egui::DragValue::new(&mut self.budget).range(1..=1_000)).accessible_name("Budget");
            ui.label("million ticks");
        });
        if self.study.controls(ui, workspace.document, "Search") {
            let (pairing, budget) = (self.against.pairing(workspace), self.budget * MILLION);
            let reads = Reads::Moves(pairing.0.to_vec());
            self.study.start(ui.ctx(), workspace.document, reads, move |game, progress| {
                let rules = pairing.rules(game)?;
                Ok((combos::search(&rules, budget, progress)?, rules.stage.id.0.clone()))
            });
        }
        let Some((search, stage)) = self.study.result() else {
            let about = "Finds the best damage from each starter, and any infinite, endless block string or wake-up loop.";
            return chrome::note(ui, about, theme::FAINT);
        };
        let watch = |workspace: &mut Workspace, finding: &Finding| {
            workspace.watch(combos::playback(finding, [&search.fighter, &search.against], stage));
        };
        ui.separator();
        show_loops(ui, search, |finding| watch(workspace, finding));
        let extent = if search.searched.complete { "completely" } else { "leaving some routes untried" };
        let title = format!("Searched {} against {}, {extent}", search.fighter, search.against);
        egui::CollapsingHeader::new(RichText::new(title).color(theme::FAINT)).id_salt("account").show(
            ui,
            |ui| {
                combos::account(search)
                    .into_iter()
                    .for_each(|sentence| chrome::note(ui, sentence, theme::FAINT));
            },
        );
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.corner, false, "Midscreen");
            ui.selectable_value(&mut self.corner, true, "Corner");
            ui.separator();
            if !search.searched.meters.contains(&self.meter) {
                self.meter = 0;
            }
            for &meter in &search.searched.meters {
                ui.selectable_value(&mut self.meter, meter, format!("{meter} meter"));
            }
        });
        let is_shown = |it: &&Best| (it.finding.corner, it.finding.meter) == (self.corner, self.meter);
        let mut routes: Vec<&Best> = search.best.iter().filter(is_shown).collect();
        routes.sort_by_key(|it| std::cmp::Reverse(it.finding.damage));
        let width = ui.available_width() - KEEP_WIDTH - 12.0;
        headings(ui, width, COLUMNS);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, routes.len(), |ui, rows| {
            for route in &routes[rows] {
                ui.horizontal(|ui| {
                    if show_route(ui, width, route) {
                        watch(workspace, &route.finding);
                    }
                    show_keep(ui, workspace, search, route);
                });
            }
        });
    }
}

fn show_loops(ui: &mut Ui, search: &Search, mut watch: impl FnMut(&Finding)) {
    let kinds = combos::loops(search);
    if kinds.iter().all(|(_, loops)| loops.is_empty()) {
        let (color, scope) = if search.searched.complete {
            (theme::GOOD, "")
        } else {
            (theme::TEXT, " in the part that was searched")
        };
        ui.colored_label(
            color,
            format!("No infinite, endless block string or wake-up loop was found{scope}."),
        );
        return;
    }
    ScrollArea::vertical().id_salt("loops").max_height(8.0 * ROW).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (kind, loops) in kinds.into_iter().filter(|(_, loops)| !loops.is_empty()) {
            ui.colored_label(theme::ERROR, counted(loops.len(), kind));
            for found in loops {
                let (notation, extent) = (&found.finding.notation, combos::extent(found));
                let cells = [(notation.as_str(), 0.0, theme::TEXT), (&extent, 300.0, theme::FAINT)];
                let shown =
                    line(ui, ui.available_width(), &format!("Watch the {kind} {notation}"), false, &cells);
                if shown.on_hover_text(format!("{notation}\n{extent}")).clicked() {
                    watch(&found.finding);
                }
            }
        }
    });
}

fn show_route(ui: &mut Ui, width: f32, Best { starter, finding }: &Best) -> bool {
    let (damage, hits, window) =
        (finding.damage.to_string(), finding.hits.to_string(), combos::window(finding));
    let texts = [starter, &damage, &hits, &finding.notation, &window];
    let colors = [theme::FAINT, theme::ACCENT, theme::TEXT, theme::TEXT, theme::FAINT];
    let cells: [_; 5] =
        std::array::from_fn(|column| (texts[column].as_str(), COLUMNS[column].1, colors[column]));
    let name = format!("Watch {starter}: {}, {damage} damage", finding.notation);
    line(ui, width, &name, false, &cells).on_hover_text(&finding.notation).clicked()
}

fn show_keep(ui: &mut Ui, workspace: &mut Workspace, search: &Search, route: &Best) {
    let def = route.finding.as_test((search.against != search.fighter).then_some(&search.against));
    let is_kept = workspace.game().combos_of(&search.fighter).iter().any(|it| it.def == def);
    let button = ui.add_enabled(!is_kept, Button::new(if is_kept { "Kept" } else { "Keep" }).small());
    let button = button.accessible_name(format!("Keep the route from {}", route.starter));
    if button.on_hover_text("Add it to the fighter's combo tests").clicked() {
        keep(workspace, &search.fighter, &def);
    }
}
