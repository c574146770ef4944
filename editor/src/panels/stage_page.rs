//! A stage's form, beside a picture that pans as the camera would.

use crate::app::{Workspace, theme};
use crate::document::{Edit, Subject, Template};
use crate::form::{Choice, Form, Menu, chrome};
use anyhow::{Result, ensure};
use egui::{Color32, Panel, RichText, Sense, Slider, Ui, Vec2, vec2};
use kumite_engine::compile::check_id;
use kumite_engine::{Rules, Vec2 as Point};
use kumite_runtime::draw::{Sprite, View, paint_stage};

#[derive(Default)]
pub struct StagePage {
    /// From the stage's centre, and from rest.
    camera: Vec2,
    tick: f32,
}

impl StagePage {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| choose(ui, workspace));
        ui.separator();
        let id = workspace.selection.stage.clone();
        if id.is_empty() {
            return;
        }
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { right: 6, ..Default::default() });
        Panel::left("stage form").default_size(270.0).size_range(240.0..=460.0).frame(frame).show(ui, |ui| {
            if let Some(mut form) = Form::new(ui, workspace, Subject::Stage(id.clone())) {
                form.column(ui, None, |form, ui| form.top_keys(ui, |_| true));
            }
        });
        let fighter = workspace.selection.moved.fighter.as_str();
        let rules = workspace.game().versus([fighter; 2], Some(&id));
        egui::CentralPanel::default().show(ui, |ui| match rules {
            Ok(rules) => self.picture(ui, workspace, &rules),
            Err(why) => chrome::note(ui, why.to_string(), theme::ERROR),
        });
    }

    fn picture(&mut self, ui: &mut Ui, workspace: &mut Workspace, rules: &Rules) {
        let size = Vec2::from(rules.game.camera.view.0.map(f32::from));
        let scale = ((ui.available_size() - vec2(0.0, 70.0)) / size).min_elem().max(0.1);
        let (response, painter) = ui.allocate_painter(size * scale, Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "stage picture"));
        let reach = (rules.stage.half_width - rules.game.half_view()).to_num::<f32>().max(0.0);
        let rise = rules.game.camera.rise.to_f32().max(0.0);
        self.camera += response.drag_delta() * vec2(-1.0, 1.0) / scale;
        self.camera = self.camera.clamp(vec2(-reach, 0.0), vec2(reach, rise));
        let stage = &rules.stage.scenery;
        // Only under the pointer, so that an idle editor stays idle.
        if response.hovered() && stage.layers.iter().any(|layer| layer.repeat && layer.drift.0 != 0) {
            self.tick += ui.input(|input| input.stable_dt).min(0.1) * 60.0;
            ui.request_repaint();
        }
        let view = View::new(response.rect, rules, self.camera, ui.pixels_per_point());
        paint_stage(&painter, &view, workspace.textures, stage, self.tick as u32, false);
        for (palette, (fighter, facing)) in rules.fighters.iter().zip([1, -1]).enumerate() {
            if let Some(picture) = *fighter.get(fighter.roles.stand).frames[0].picture {
                let feet =
                    view.screen_from_world(Point { x: rules.stage.start * -facing, ..Point::default() });
                let (sprite, scale) = (Sprite::of(&fighter.art, picture, palette), vec2(facing as f32, -1.0));
                workspace.textures.paint(&painter, &sprite, feet, scale * view.scale, Color32::WHITE);
            }
        }
        paint_stage(&painter, &view, workspace.textures, stage, self.tick as u32, true);
        response.on_hover_and_drag_cursor(egui::CursorIcon::Grab);
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(Slider::new(&mut self.camera.x, -reach..=reach).show_value(false)).accessible_name("camera");
        chrome::note(
            ui,
            "Drag the picture to move the camera. Layers drift while the pointer is on it.",
            theme::FAINT,
        );
    }
}

fn choose(ui: &mut Ui, workspace: &mut Workspace) {
    let stages = &workspace.game().stages;
    let current = workspace.selection.stage.clone();
    let button = chrome::drop_down(ui, "stage shown", RichText::new(&current), 180.0);
    let all = || {
        stages.iter().map(|(id, it)| Choice::new(id, it.scenery.name.clone().unwrap_or_default())).collect()
    };
    if let Some(id) = (Menu { current: &current, ..Menu::default() }).show(&button, all) {
        workspace.selection.stage = id;
    }
    let menu = Menu { any_text: Some("Type an id for the stage"), ..Menu::default() };
    if let Some(id) = menu.show(&ui.button("New stage…"), Vec::new) {
        match new_stage(workspace, &id) {
            Ok(edit) => workspace.edit_then(edit, |selection| selection.stage = id),
            Err(error) => workspace.complain(format!("Cannot make the stage: {error}")),
        }
    }
}

/// An empty stage, two views wide.
fn new_stage(workspace: &Workspace, id: &str) -> Result<Edit> {
    check_id(id)?;
    let sources = workspace.document.loader().sources();
    let path = Subject::Stage(id.into()).path(sources);
    ensure!(sources.get(&path).is_none(), "there is already a stage `{id}`: choose another id");
    let rules = workspace.game().rules.as_ref().ok_or(kumite_engine::compile::NoMatch::NoRules)?;
    let [width, height] = rules.camera.view.0.map(i32::from);
    let text = format!(
        "#:schema ../../schemas/stage.schema.json\nname = {}\nwidth = {}\nfloor = {}\nstart = {}\ncolor = \"#384058\"\n",
        toml::Value::from(Template::title(id)),
        (width * 2).min(kumite_engine::limits::DISTANCE),
        height / 10,
        width / 6,
    );
    Ok(Edit::Text { path, text: Some(text) })
}
