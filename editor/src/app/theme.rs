//! The editor's colours and spacing: dense and calm, so that colour belongs to boxes and phases.

use egui::{Color32, Context, FontFamily, FontId, TextStyle, vec2};
pub use kumite_runtime::draw::phase_color;

pub const PANEL: Color32 = Color32::from_rgb(32, 33, 39);
pub const WELL: Color32 = Color32::from_rgb(22, 23, 28);
pub const TEXT: Color32 = Color32::from_rgb(205, 207, 215);
pub const FAINT: Color32 = Color32::from_rgb(135, 138, 152);
pub const ACCENT: Color32 = Color32::from_rgb(255, 190, 80);
pub const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
pub const WARNING: Color32 = Color32::from_rgb(235, 200, 110);
pub const GOOD: Color32 = Color32::from_rgb(120, 210, 140);

pub(super) fn install(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        let font = |size| FontId::new(size, FontFamily::Proportional);
        style.text_styles.extend([
            (TextStyle::Small, font(10.5)),
            (TextStyle::Body, font(13.0)),
            (TextStyle::Button, font(13.0)),
            (TextStyle::Heading, font(16.0)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.error_fg_color, visuals.warn_fg_color, visuals.weak_text_color) =
            (ERROR, WARNING, Some(FAINT));
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(50, 52, 62);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(50, 52, 62);
        visuals.selection.bg_fill = Color32::from_rgb(66, 88, 140);
        visuals.selection.stroke.color = Color32::WHITE;
    });
}

/// A dialog. It hangs from the top, so that nothing moves under the pointer when it grows, and lies
/// in a layer below menus: in theirs, a tap that opens one would also raise the dialog over it.
pub fn dialog(name: &str) -> egui::Modal {
    let id = egui::Id::unique(name);
    let area = egui::Modal::default_area(id).order(egui::Order::Middle);
    egui::Modal::new(id).area(area.anchor(egui::Align2::CENTER_TOP, vec2(0.0, 60.0)))
}
