//! Swatches, and mixing a colour.

use super::Form;
use super::chrome::{Icon, ROW};
use super::shape::Shape;
use super::slot::{Place, Slot};
use crate::app::theme;
use egui::ecolor::HsvaGamma;
use egui::{
    Color32, Id, Mesh, Popup, PopupCloseBehavior, Rect, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2,
};
use kumite_engine::data::Color;
use toml::Value;

const MIXER_WIDTH: f32 = 220.0;
const SHADES: u32 = 24;

/// From hue, saturation and brightness.
fn mixed([h, s, v]: [f32; 3]) -> Color32 {
    HsvaGamma { h, s, v, a: 1.0 }.into()
}

/// A strip to drag for each of hue, saturation and brightness. Gives the colour if it was changed.
fn mixer(ui: &mut Ui, id: Id, color: Color32) -> Option<Color32> {
    // A grey has no hue of its own, so the one that it was reached from is remembered.
    let remembered = ui.data(|data| data.get_temp(id)).filter(|parts| mixed(*parts) == color);
    let HsvaGamma { h, s, v, .. } = color.into();
    let before = remembered.unwrap_or([h, s, v]);
    let mut parts = before;
    for (part, name) in ["hue", "saturation", "brightness"].into_iter().enumerate() {
        let (rect, strip) = ui.allocate_exact_size(vec2(MIXER_WIDTH, ROW), Sense::DRAG);
        if let Some(at) = strip.interact_pointer_pos() {
            parts[part] = ((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
        }
        strip.widget_info(|| WidgetInfo::slider(true, parts[part].into(), name));
        let mut mesh = Mesh::default();
        for shade in 0..=SHADES {
            let mut along = if part == 0 { [0.0, 1.0, 1.0] } else { parts };
            along[part] = shade as f32 / SHADES as f32;
            [0.0, 1.0]
                .into_iter()
                .for_each(|y| mesh.colored_vertex(rect.lerp_inside([along[part], y]), mixed(along)));
            mesh.indices.extend(
                [0, 1, 2, 1, 2, 3].map(|corner| shade * 2 + corner).iter().filter(|_| shade < SHADES),
            );
        }
        ui.painter().add(mesh);
        let handle = Rect::from_center_size(rect.lerp_inside([parts[part], 0.5]), vec2(3.0, ROW));
        ui.painter().rect(handle, 1.0, Color32::WHITE, (1.0, theme::WELL), StrokeKind::Outside);
    }
    ui.data_mut(|data| data.insert_temp(id, parts));
    (parts != before).then(|| mixed(parts))
}

impl Form<'_, '_> {
    /// A colour, which opens a mixer.
    pub(super) fn swatch(&mut self, ui: &mut Ui, slot: &Slot) {
        let color = self.value(&slot.key).and_then(|it| it.clone().try_into().ok());
        let Color([r, g, b, a]) = color.unwrap_or(Color([0, 0, 0, 255]));
        let (rect, swatch) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::click());
        swatch.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("pick {}", slot.label)));
        egui::color_picker::show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(r, g, b, a), rect);
        let is_open = Popup::is_id_open(ui.ctx(), Popup::default_response_id(&swatch));
        let edge = if swatch.hovered() || is_open { Color32::WHITE } else { Color32::from_white_alpha(24) };
        ui.painter().rect_stroke(rect, 0.0, (1.0, edge), StrokeKind::Inside);
        let popup = Popup::from_toggle_button_response(&swatch);
        popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            if let Some(picked) = mixer(ui, swatch.id.with("mixer"), Color32::from_rgb(r, g, b)) {
                self.set(&slot.key, String::from(Color([picked.r(), picked.g(), picked.b(), a])));
            }
            if let Place::Item { index, .. } = slot.place {
                ui.horizontal(|ui| {
                    ui.weak(format!("Index {index}"));
                    self.text(ui, slot, 100.0, false);
                });
            }
        });
    }

    /// A colour's place is its meaning, so they come and go only at the end.
    pub(super) fn swatches(&mut self, ui: &mut Ui, slot: &Slot) {
        let (count, list) = (self.value(&slot.key).and_then(Value::as_array).map_or(0, Vec::len), &slot.key);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for index in 0..count {
                let place = Place::Item { list: list.clone(), index, count };
                self.swatch(
                    ui,
                    &slot.part(list.item(index), format!("colour {index}"), &Shape::Color, place),
                );
            }
            if Icon::Add.button(ui, &format!("add to {}", slot.label)).clicked() {
                self.append(list, self.first_value(&Shape::Color, ""));
            }
            if count > 0 && Icon::Remove.button(ui, "remove the last colour").clicked() {
                self.remove_item(list, count - 1);
            }
        });
    }
}
