//! The row of buttons under the match.

use super::bout::Bout;
use super::lag::Link;
use super::settings::{SPEEDS, Settings, choose};
use crate::app::{Command, Workspace};
use egui::{Align, Button, Layout, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};

/// A part of an icon: a bar at an x, or a triangle from its base's x to its tip's.
enum Mark {
    Bar(f32),
    Arrow(f32, f32),
}

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    bout: &Bout,
    settings: &mut Settings,
    link: &mut Link,
) {
    use Mark::{Arrow, Bar};
    let play: (&str, &[Mark]) =
        if bout.is_running() { ("Pause", &[Bar(-2.5), Bar(2.5)]) } else { ("Resume", &[Arrow(-3.5, 5.0)]) };
    let buttons: [(Command, (&str, &[Mark])); 4] = [
        (Command::ResetPreview, ("Reset the match", &[Bar(-6.0), Arrow(0.5, -5.0), Arrow(6.0, 0.5)])),
        (Command::StepBack, ("Step back", &[Arrow(1.0, -5.0), Bar(4.0)])),
        (Command::PausePreview, play),
        (Command::StepForward, ("Step forward", &[Bar(-4.0), Arrow(-1.0, 5.0)])),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (command, (name, marks)) in buttons {
            let button = ui.add(Button::new("").min_size(vec2(24.0, 19.0)));
            let color = ui.style().interact(&button).text_color();
            ui.painter().extend(marks.iter().map(|mark| mark.shape(button.rect.center(), color)));
            offer(workspace, button, name, command);
        }
        offer(workspace, ui.button("Try"), "Try this move", Command::TryMove);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let boxes = ui.add(Button::selectable(settings.boxes, "Boxes"));
            offer(workspace, boxes, "Show boxes in the match", Command::MatchBoxes);
            link.show(ui);
            choose(ui, "Speed", 68.0, &mut settings.speed, &SPEEDS);
            let can_loop = bout.is_looping() || bout.session().exchange().is_some();
            let looping = ui.add_enabled(can_loop, Button::selectable(bout.is_looping(), "Loop"));
            offer(workspace, looping, "Loop the exchange", Command::LoopExchange)
                .on_disabled_hover_text("There is no exchange to loop yet");
        });
    });
}

/// Names a button, says its shortcut, and runs its command on a click.
pub(super) fn offer(workspace: &mut Workspace, button: Response, name: &str, command: Command) -> Response {
    if button.clicked() {
        workspace.run(command);
    }
    let keys = command.shortcut().map(|(shortcut, _)| button.ctx.format_shortcut(&shortcut));
    button.accessible_name(name).on_hover_text(format!("{name} ({})", keys.unwrap_or_default()))
}

impl Mark {
    fn shape(&self, centre: Pos2, color: egui::Color32) -> Shape {
        match *self {
            Self::Bar(x) => {
                Shape::rect_filled(Rect::from_center_size(centre + vec2(x, 0.0), vec2(2.0, 10.0)), 0.0, color)
            }
            Self::Arrow(base, tip) => {
                let half = 5.0 * (tip - base).signum();
                let corners = [vec2(base, -half), vec2(tip, 0.0), vec2(base, half)];
                Shape::convex_polygon(corners.map(|corner| centre + corner).to_vec(), color, Stroke::NONE)
            }
        }
    }
}
