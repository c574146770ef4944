//! The Balance tab: the match-up chart, and the moves of one fighter.

use super::{Reads, Study, Tool, match_ups};
use crate::app::{Command, Workspace, theme};
use crate::form::chrome;
use crate::lab::balance::{
    Bout, CAVEAT, FighterReport, MOST_MATCHES, MoveReport, Options, Report, balance, compare_with_last_run,
    playback,
};
use egui::{Align, CollapsingHeader, DragValue, Grid, Layout, ScrollArea, Ui};
use kumite_engine::Game;
use kumite_engine::ai::Level;

/// More warnings than this are folded away.
const MOST_WARNINGS: usize = 6;

struct Run {
    /// As it was played, so that any of the matches can be played again.
    game: Game,
    report: Report,
    /// Why the run was not kept for the next to compare with.
    unkept: Option<String>,
}

#[derive(Default)]
pub struct Balance {
    options: Options,
    study: Study<Run>,
    /// Whose moves are listed.
    shown: usize,
    /// The selected fighter, when the list last turned to it.
    followed: String,
    /// The column that they are sorted by.
    sorted: usize,
}

impl Tool for Balance {
    fn name(&self) -> &'static str {
        "Balance"
    }

    fn command(&self) -> Command {
        Command::Balance
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        chrome::note(ui, CAVEAT, theme::FAINT);
        self.show_options(ui);
        if self.study.controls(ui, workspace.document, "Play every pairing") {
            let (options, folder) = (self.options.clone(), workspace.document.loader().folder().clone());
            self.study.start(ui.ctx(), workspace.document, Reads::Everyone, move |game, progress| {
                if let Some(error) = game.errors().next() {
                    anyhow::bail!("Mend the game's errors first. {}: {}", error.place(), error.message);
                }
                let mut report = balance(game, &options, progress)?;
                let unkept =
                    compare_with_last_run(&folder, &mut report).err().map(|error| format!("{error:#}"));
                Ok(Run { game: game.clone(), report, unkept })
            });
        }
        let Some(Run { game, report, unkept }) = self.study.result() else { return };
        let selected = &workspace.selection.moved.fighter;
        if self.followed != *selected {
            self.followed.clone_from(selected);
            self.shown = report.fighters.iter().position(|it| it.id == *selected).unwrap_or(self.shown);
        }
        self.shown = self.shown.min(report.fighters.len() - 1);
        let clicked = ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            chrome::note(ui, report.summary(), theme::FAINT);
            let match_up = match_ups::show(ui, report);
            let warnings = report.warnings();
            chrome::note(
                ui,
                report.verdict(),
                if warnings.is_empty() { theme::GOOD } else { theme::WARNING },
            );
            let list = |ui: &mut Ui, lines: &[String]| {
                lines.iter().for_each(|line| chrome::note(ui, line, theme::WARNING))
            };
            if warnings.len() > MOST_WARNINGS {
                CollapsingHeader::new(format!("{} warnings", warnings.len()))
                    .show(ui, |ui| list(ui, &warnings));
            } else {
                list(ui, &warnings);
            }
            list(ui, unkept.as_slice());
            ui.separator();
            ui.horizontal_wrapped(|ui| {
                for (place, name) in match_ups::names(report).into_iter().enumerate() {
                    if chrome::tab(ui, name, None, place == self.shown).clicked() {
                        self.shown = place;
                    }
                }
            });
            match_up.or(moves(ui, &report.fighters[self.shown], &mut self.sorted))
        });
        match clicked.inner.map(|bout| playback(game, report, bout)) {
            Some(Ok(playback)) => workspace.watch(playback),
            Some(Err(error)) => workspace.complain(format!("Cannot play that match: {error:#}")),
            None => {}
        }
    }
}

impl Balance {
    fn show_options(&mut self, ui: &mut Ui) {
        let Options { matches, level, seed, .. } = &mut self.options;
        ui.horizontal_wrapped(|ui| {
            for &option in Level::ALL {
                ui.selectable_value(level, option, crate::document::Template::title(option.word()));
            }
            ui.separator();
            let (label, mut count) = (ui.colored_label(theme::FAINT, "Matches each"), matches.unwrap_or(0));
            let usual = |count, _| if count == 0.0 { "usual".into() } else { format!("{count}") };
            let field = DragValue::new(&mut count).range(0..=MOST_MATCHES).speed(10).custom_formatter(usual);
            ui.add(field).labelled_by(label.id).on_hover_text("0 shares about 10,000 among the pairings.");
            *matches = (count > 0).then_some(count);
            let label = ui.colored_label(theme::FAINT, "Seed");
            ui.add(DragValue::new(seed).range(0..=u32::MAX)).labelled_by(label.id);
        });
    }
}

/// Gives the match of the move that was clicked.
fn moves(ui: &mut Ui, fighter: &FighterReport, sorted: &mut usize) -> Option<Bout> {
    const MEANINGS: [&str; MoveReport::HEADINGS.len()] = [
        "Uses in a match",
        "The share of its uses that hit",
        "The share of its uses that were blocked",
        "Its share of all the damage that the fighter dealt",
        "For each use, the damage of the combos that it began",
        "For each use, the damage of the combos that punished it",
        "Gained less lost",
    ];
    if !fighter.own_table {
        chrome::note(ui, "It has no ai.toml, and was played from its frame data.", theme::FAINT);
    }
    let key = |it: &MoveReport| {
        [it.uses_per_match, it.hit, it.blocked, it.damage_share, it.gained, it.lost, it.payoff]
    };
    let (mut used, unused): (Vec<_>, Vec<_>) = fighter.moves.iter().partition(|it| it.uses > 0);
    used.sort_by(|a, b| key(b)[*sorted].total_cmp(&key(a)[*sorted]));
    let (mut clicked, right) = (None, Layout::right_to_left(Align::Center));
    Grid::new("moves").striped(true).min_col_width(52.0).show(ui, |ui| {
        ui.colored_label(theme::FAINT, "move");
        for (column, (heading, meaning)) in MoveReport::HEADINGS.into_iter().zip(MEANINGS).enumerate() {
            ui.with_layout(right, |ui| ui.selectable_value(sorted, column, heading).on_hover_text(meaning));
        }
        ui.end_row();
        for row in used {
            let link = ui.link(&row.id).on_hover_text("Watch the best that came of it");
            clicked = clicked.or(row.best.filter(|_| link.clicked()));
            for (column, figure) in row.figures().into_iter().enumerate() {
                let color = match column + 1 == MoveReport::HEADINGS.len() {
                    true if row.payoff < 0.0 => theme::ERROR,
                    true => theme::GOOD,
                    false => theme::TEXT,
                };
                ui.with_layout(right, |ui| ui.colored_label(color, figure));
            }
            ui.end_row();
        }
    });
    if !unused.is_empty() {
        let ids = Vec::from_iter(unused.iter().map(|it| it.id.as_str()));
        chrome::note(ui, format!("Never used: {}", ids.join(", ")), theme::FAINT);
    }
    clicked
}
