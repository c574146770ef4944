//! The win rate, snapshot by snapshot.

use crate::app::{Workspace, theme};
use crate::lab::learning::percent;
use egui::{Color32, CursorIcon, Ui, vec2};
use egui_plot::{Line, Plot, Points, VLine, uniform_grid_spacer};
use kumite_engine::ai::learned::{SNAPSHOT_MATCHES, Snapshot};

type Reading = fn(&Snapshot) -> Option<f32>;

const LINES: [(&str, Color32, Reading); 3] = [
    ("wins", theme::ACCENT, |it| Some(it.trial.win_rate())),
    ("blocks", Color32::from_rgb(100, 160, 240), |it| Some(it.trial.block_rate())),
    ("wins in the pool", theme::FAINT, |it| (it.practice.matches > 0).then(|| it.practice.win_rate())),
];

/// `best` is the place of the one that was kept.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, snapshots: &[Snapshot], best: Option<usize>) {
    super::section(
        ui,
        "Snapshots",
        "Each plays the tables at the hard level, on the same seeds. Click one to watch it.",
    );
    let kept = best.map(|_| ("kept", theme::GOOD));
    super::legend(ui, LINES.into_iter().map(|(name, color, _)| (name, color)).chain(kept));
    let plot = Plot::new("win rate")
        .height(170.0)
        .include_x(0.0)
        .include_x(SNAPSHOT_MATCHES as f64)
        .include_y(0.0)
        .include_y(100.0)
        .set_margin_fraction(vec2(0.03, 0.06))
        .y_axis_formatter(|mark, _| format!("{:.0}%", mark.value))
        .y_grid_spacer(uniform_grid_spacer(|_| [25.0, 50.0, 100.0]))
        .show_grid([false, true])
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let shown = plot.show(ui, |plot| {
        if let Some(best) = best {
            plot.vline(VLine::new("kept", snapshots[best].matches as f64).color(theme::GOOD));
        }
        for (name, color, read) in LINES {
            let point = |it: &Snapshot| Some([it.matches as f64, f64::from(read(it)?) * 100.0]);
            let points = Vec::from_iter(snapshots.iter().filter_map(point));
            plot.line(Line::new(name, points.clone()).color(color));
            plot.points(Points::new(name, points).color(color).radius(2.5));
        }
    });
    let response = shown.response.accessible_name("Win rate plot");
    let Some(pointer) = response.hover_pos() else { return };
    let x = shown.transform.value_from_position(pointer).x.max(0.0) as usize;
    let Some(nearest) = snapshots.iter().min_by_key(|it| it.matches.abs_diff(x)) else { return };
    let Snapshot { matches, trial, example, .. } = nearest;
    if response.clicked() {
        super::watch(workspace, &format!("after {matches} matches"), example);
    }
    response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(format!(
        "After {matches} matches: wins {}, blocks {}, action entropy {:.2} bits",
        percent(trial.win_rate()),
        percent(trial.block_rate()),
        trial.action_entropy()
    ));
}
