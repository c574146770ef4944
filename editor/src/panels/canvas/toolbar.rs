//! The bars around the canvas: tools, aids, and the selected box's numbers.

use super::gesture::boxes_edit;
use super::scene::Scene;
use super::space::{area_of, areas};
use super::{Aids, Tool};
use crate::app::{Command, Workspace, theme};
use egui::{
    Align2, Color32, DragValue, FontId, Key, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};
use kumite_engine::data::BoxKind;
use kumite_runtime::draw::{box_style, paint_box};

/// The tools in order, commonest first, each with its key.
pub const TOOLS: [(Tool, Key); 12] = [
    (Tool::Select, Key::V),
    (Tool::Sprite, Key::S),
    (Tool::Draw(BoxKind::Attack), Key::Num1),
    (Tool::Draw(BoxKind::Hurt), Key::Num2),
    (Tool::Draw(BoxKind::Push), Key::Num3),
    (Tool::Draw(BoxKind::Throw), Key::Num4),
    (Tool::Draw(BoxKind::Throwable), Key::Num5),
    (Tool::Draw(BoxKind::Parry), Key::Num6),
    (Tool::Draw(BoxKind::Projectile), Key::Num7),
    (Tool::Draw(BoxKind::ProjectileHurt), Key::Num8),
    (Tool::Draw(BoxKind::Pursuit), Key::Num9),
    (Tool::Draw(BoxKind::Juggle), Key::Num0),
];

impl Tool {
    fn label(self) -> String {
        match self {
            Self::Select => "Select".into(),
            Self::Sprite => "Shift the sprite".into(),
            Self::Draw(kind) => format!("Draw {} box", kind.word().replace('_', " ")),
        }
    }
}

pub fn tools(ui: &mut Ui, chosen: &mut Tool, aids: &mut Aids) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = (ui.available_height() / TOOLS.len() as f32 - 1.0).clamp(14.0, 26.0);
    for (tool, key) in TOOLS {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, tool == *chosen, tool.label()));
        let fill = if tool == *chosen {
            ui.visuals().selection.bg_fill
        } else {
            Color32::from_white_alpha(if response.hovered() { 16 } else { 0 })
        };
        let (painter, icon) = (
            ui.painter(),
            Rect::from_center_size(
                rect.left_center() + vec2(14.0, 0.0),
                vec2(21.0, (height - 6.0).min(15.0)),
            ),
        );
        painter.rect_filled(rect, 3.0, fill);
        painter.text(
            rect.right_center() - vec2(3.0, 0.0),
            Align2::RIGHT_CENTER,
            key.name(),
            FontId::monospace(9.0),
            theme::FAINT,
        );
        let mut hint = tool.label();
        match tool {
            Tool::Select => {
                let tip = icon.center() - vec2(4.0, 7.0);
                painter.add(Shape::convex_polygon(
                    vec![tip, tip + vec2(10.0, 9.0), tip + vec2(0.0, 13.0)],
                    theme::TEXT,
                    Stroke::NONE,
                ));
            }
            Tool::Sprite => {
                for way in [vec2(7.0, 0.0), vec2(-7.0, 0.0), vec2(0.0, 7.0), vec2(0.0, -7.0)] {
                    painter.arrow(icon.center(), way, Stroke::new(1.2, theme::TEXT));
                }
            }
            Tool::Draw(kind) => {
                let (style, strength) =
                    (box_style(kind), if aids.hidden & kind.bit() == 0 { 1.0 } else { 0.25 });
                paint_box(painter, icon, kind, strength);
                painter.text(
                    icon.center(),
                    Align2::CENTER_CENTER,
                    style.letter,
                    FontId::monospace(9.0),
                    Color32::WHITE.gamma_multiply(strength),
                );
                aids.hidden ^= if response.secondary_clicked() { kind.bit() } else { 0 };
                hint += "\nRight-click hides or shows this kind.";
            }
        }
        if response.on_hover_text(hint).clicked() {
            *chosen = tool;
        }
    }
}

pub fn aids(ui: &mut Ui, workspace: &mut Workspace, aids: &mut Aids) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (flag, name, about) in [
            (&mut aids.onion, "Onion", "The frame before in red, and the frame after in blue (O)."),
            (&mut aids.ghost, "Ghost", "An opponent to judge range by. Drag it (G)."),
            (&mut aids.path, "Path", "Where the move takes the fighter, a dot for each tick."),
            (&mut aids.snap, "Snap", "Keep to whole pixels."),
            (
                &mut aids.carry,
                "Carry",
                "Also change the later frames that inherit this box. Off, an edit changes only this frame.",
            ),
        ] {
            ui.toggle_value(flag, name).on_hover_text(about);
        }
        ui.separator();
        for (command, name) in [(Command::ProposeHurt, "Auto hurt"), (Command::FitCanvas, "Fit")] {
            if ui.button(name).on_hover_text(command.label()).clicked() {
                workspace.run(command);
            }
        }
    });
}

/// The one selected box as numbers, or else what the tool does.
pub fn numbers(ui: &mut Ui, workspace: &mut Workspace, scene: &Scene, tool: Tool) {
    ui.horizontal(|ui| {
        let [(kind, index)] = workspace.selection.boxes[..] else {
            let hint = match (workspace.selection.boxes.len(), tool) {
                (0, Tool::Select) => "Drag a box or an edge. Wheel zooms, right button pans.".into(),
                (0, Tool::Sprite) => "Drag to shift this frame's picture.".into(),
                (0, Tool::Draw(_)) => format!("{}: drag on the canvas.", tool.label()),
                (count, _) => format!("{count} boxes. Arrows nudge them; Delete removes them."),
            };
            ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate());
            return;
        };
        let mut boxes = areas(scene.frame(), kind);
        let Some(area) = boxes.get_mut(index) else { return };
        let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().rect_stroke(swatch, 0.0, Stroke::new(2.0, box_style(kind).color), StrokeKind::Inside);
        ui.label(kind.word());
        ui.spacing_mut().item_spacing.x = 3.0;
        let mut numbers = area.0.map(|it| it.to_f32());
        let mut changed = false;
        for (number, (letter, name)) in numbers.iter_mut().zip([
            ("x", "back edge"),
            ("y", "bottom edge"),
            ("w", "width"),
            ("h", "height"),
        ]) {
            let field = ui.add(
                DragValue::new(number)
                    .speed(0.25)
                    .max_decimals(2)
                    .custom_formatter(|value, _| ((value * 100.0).round() / 100.0).to_string())
                    .prefix(format!("{letter} "))
                    .update_while_editing(false),
            );
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(format!("Box {name}")));
            if field.dragged() && scene.aids.snap {
                *number = number.round();
            }
            changed |= field.on_hover_text(name).changed();
        }
        let [x, y, width, height] = numbers;
        if let Some(typed) = area_of(Rect::from_min_size(pos2(x, y), vec2(width, height))).filter(|_| changed)
        {
            *area = typed;
            workspace.edit(boxes_edit(scene, &workspace.selection.moved, kind, boxes));
        }
    });
}
