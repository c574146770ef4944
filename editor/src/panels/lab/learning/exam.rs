//! The three players' figures, and what the learned one chose.

use crate::app::{Workspace, theme};
use crate::lab::learning::{Report, percent};
use egui::{Grid, RichText, Ui};

const COLUMNS: [(&str, &str); 6] = [
    ("Opponent", "Its table plays at the master level."),
    ("Player", "Each has the same opponents and seeds."),
    ("Wins", "Of whole matches."),
    ("Hit rate", "The share of its attacks that hit."),
    ("Block rate", "Of the blows that reached it. Every hit of a combo and every throw counts against it."),
    ("Time close", "The share of the fight spent within twice the distance of a close attack."),
];
/// A smaller share of the choices than this is not listed.
const RARE: f32 = 0.001;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, report: &Report) {
    let groups = report.groups();
    let about = format!(
        "{} matches each on new seeds, against the master tables, which training never met. The table and \
         the network both see {} ticks late. Click a player to watch it.",
        groups[0].players[0].1.matches,
        report.reaction()
    );
    super::section(ui, "Exam", &about);
    let is_shaded =
        |row: usize, style: &egui::Style| (row.div_ceil(3) % 2 == 1).then_some(style.visuals.faint_bg_color);
    Grid::new("exam").with_row_color(is_shaded).spacing([18.0, 1.0]).show(ui, |ui| {
        for (name, about) in COLUMNS {
            ui.colored_label(theme::FAINT, name).on_hover_text(about);
        }
        ui.end_row();
        for group in &groups {
            let title = group.title();
            for (place, (name, it, example)) in group.players.iter().enumerate() {
                ui.label(if place == 0 { title.as_str() } else { "" });
                if ui.link(*name).accessible_name(format!("Watch {name} against {title}")).clicked() {
                    super::watch(workspace, name, example);
                }
                let color = if place + 1 == group.players.len() { theme::ACCENT } else { theme::TEXT };
                for share in [it.win_rate(), it.hit_rate(), it.block_rate(), it.close_share()] {
                    ui.label(RichText::new(format!("{:>4}", percent(share))).monospace().color(color));
                }
                ui.end_row();
            }
        }
    });
    let [entropy, most] = report.entropy();
    let title = format!("Action entropy: {entropy:.2} bits of {most:.2}");
    super::section(ui, &title, "How varied its choices were in the exam. At 0 it does only one thing.");
    let actions = report.actions().into_iter().filter(|&(_, share)| share >= RARE);
    ui.label(
        Vec::from_iter(actions.map(|(name, share)| format!("{name}\u{a0}{:.1}%", share * 100.0))).join(",  "),
    );
}
