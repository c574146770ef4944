//! The canvas: one frame, large, with its boxes to draw and drag.

mod gesture;
mod scene;
mod space;
mod toolbar;
mod travel;

pub use gesture::{BoxId, Grip, next_under, pulled};
pub use scene::paint_selected;
pub use space::{Lens, area_of, areas, rect_of, snap, snapped};

use crate::app::{Command, Workspace, theme};
use crate::document::MoveRef;
use egui::{
    Context, Frame, Key, Modifiers, Panel, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use gesture::Gesture;
use kumite_engine::data::BoxKind;
use kumite_runtime::draw::Sprite;
use scene::Scene;

use travel::Travel;

/// The side of a resize handle, in points.
const HANDLE: f32 = 6.0;
const ZOOMS: egui::Rangef = egui::Rangef { min: 0.2, max: 32.0 };
/// Without pixel snap.
const FINE_STEP: f32 = 0.1;
const FITTED_FRAMES: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Sprite,
    Draw(BoxKind),
}

/// What is shown besides the frame, and how edits behave.
struct Aids {
    onion: bool,
    ghost: bool,
    path: bool,
    snap: bool,
    carry: bool,
    ghost_distance: f32,
    /// Kinds of box, as bits.
    hidden: u32,
}

impl Default for Aids {
    fn default() -> Self {
        Self {
            onion: false,
            ghost: false,
            path: true,
            snap: true,
            carry: false,
            ghost_distance: 70.0,
            hidden: 0,
        }
    }
}

/// The point of body space in the middle of the canvas, and the points for each unit.
#[derive(Clone, Copy)]
struct Camera {
    centre: Pos2,
    zoom: f32,
}

#[derive(Default)]
pub struct Canvas {
    tool: Tool,
    aids: Aids,
    /// Where the designer has zoomed or panned to. Until then each move is fitted.
    steered: Option<Camera>,
    /// The part of body space that is fitted, and for which move.
    fitted: Option<(MoveRef, Rect)>,
    /// For a move, at a revision of the document.
    travel: Option<((MoveRef, u64), Travel)>,
    gesture: Option<Gesture>,
    lens: Option<Lens>,
}

impl Canvas {
    /// Where a point of the fighter's own space was last drawn.
    pub fn screen_position(&self, body: Pos2) -> Option<Pos2> {
        self.lens.map(|lens| lens.screen(body))
    }

    pub fn run(&mut self, command: Command) {
        match command {
            Command::OnionSkin => self.aids.onion ^= true,
            Command::Ghost => self.aids.ghost ^= true,
            Command::FitCanvas => (self.steered, self.fitted) = (None, None),
            _ => {}
        }
    }

    /// `has_keys` says that plain keys are not for a text field or the preview.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, has_keys: bool) {
        let Some((fighter, shown)) = workspace.current() else { return };
        let bar = |x, y| Frame::NONE.fill(theme::PANEL).inner_margin(egui::Margin::symmetric(x, y));
        let had_ghost = self.aids.ghost;
        Panel::top("aids").frame(bar(4, 3)).show(ui, |ui| toolbar::aids(ui, workspace, &mut self.aids));
        let numbers =
            Panel::bottom("numbers").frame(bar(6, 3)).exact_size(25.0).show(ui, |ui| ui.max_rect()).inner;
        Panel::left("tools")
            .frame(bar(2, 2))
            .exact_size(42.0)
            .resizable(false)
            .show(ui, |ui| toolbar::tools(ui, &mut self.tool, &mut self.aids));
        if had_ghost != self.aids.ghost {
            self.fitted = None;
        }
        if let Tool::Draw(kind) = self.tool {
            self.aids.hidden &= !kind.bit();
        }
        let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let lens = self.aim(ui.ctx(), workspace, &response);
        let key = (workspace.selection.moved.clone(), workspace.document.revision());
        let travel = self.travel.take().filter(|(known, _)| *known == key).map(|(_, travel)| travel);
        let travel = travel.unwrap_or_else(|| Travel::of(workspace.game(), &key.0).unwrap_or_default());
        let scene = Scene {
            fighter,
            shown,
            index: workspace.selection.frame,
            travel: &travel,
            aids: &self.aids,
            lens,
        };
        let painter = ui.painter_at(response.rect);
        scene.paint(&painter, workspace.textures, &workspace.selection.boxes);
        let ghost_distance =
            follow_pointer(&mut self.gesture, &painter, workspace, &scene, &response, self.tool);
        toolbar::numbers(
            &mut ui.new_child(egui::UiBuilder::new().max_rect(numbers)),
            workspace,
            &scene,
            self.tool,
        );
        if has_keys && self.gesture.is_none() {
            self.tool = follow_keys(ui, workspace, &scene, self.tool);
        }
        self.aids.ghost_distance = ghost_distance.unwrap_or(self.aids.ghost_distance);
        (self.travel, self.lens) = (Some((key, travel)), Some(lens));
    }

    /// Zooms about the pointer, pans, or fits the move.
    fn aim(&mut self, context: &Context, workspace: &mut Workspace, response: &Response) -> Lens {
        let rect = response.rect;
        let lens_of = |camera: Camera| Lens {
            origin: rect.center() - camera.centre.to_vec2() * vec2(camera.zoom, -camera.zoom),
            zoom: camera.zoom,
        };
        let mut camera = self.steered.unwrap_or_else(|| {
            let framed = self.framed(workspace);
            let fits = ZOOMS.clamp((rect.size() / framed.size()).min_elem());
            // Half steps keep pixel art even.
            Camera {
                centre: framed.center(),
                zoom: if fits > 1.5 { (fits * 2.0).floor() / 2.0 } else { fits },
            }
        });
        let (wheel, pinch, space) = context
            .input(|input| (input.smooth_scroll_delta.y, input.zoom_delta(), input.key_down(Key::Space)));
        let factor = pinch * (wheel / 250.0).exp();
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let held = lens_of(camera).body(pointer);
            camera.zoom = ZOOMS.clamp(camera.zoom * factor);
            camera.centre += held - lens_of(camera).body(pointer);
            self.steered = Some(camera);
        }
        if response.dragged() && (space || !response.dragged_by(PointerButton::Primary)) {
            camera.centre -= response.drag_delta() / lens_of(camera).scale();
            self.steered = Some(camera);
        }
        let lens = lens_of(camera);
        Lens {
            origin: egui::emath::GuiRounding::round_to_pixels(lens.origin, context.pixels_per_point()),
            ..lens
        }
    }

    /// What a move's art and boxes cover. It is kept while the move is edited, so that the view holds still.
    fn framed(&mut self, workspace: &mut Workspace) -> Rect {
        if let Some((_, rect)) = self.fitted.as_ref().filter(|(moved, _)| *moved == workspace.selection.moved)
        {
            return *rect;
        }
        let mut rect = Rect::from_min_max(
            pos2(-40.0, 0.0),
            pos2(if self.aids.ghost { self.aids.ghost_distance + 30.0 } else { 70.0 }, 100.0),
        );

        if let Some((fighter, shown)) = workspace.current() {
            for frame in shown.frames.iter().take(FITTED_FRAMES) {
                let art = frame.picture.and_then(|it| workspace.art_bounds(&Sprite::of(&fighter.art, it, 0)));
                rect = frame.boxes.iter().map(|&(_, rect)| rect_of(rect)).chain(art).fold(rect, Rect::union);
            }
        }
        // Until all of the art is known the last move's view stays, so that the view changes once.
        if !workspace.outlines.is_behind {
            self.fitted = Some((workspace.selection.moved.clone(), rect.expand(10.0)));
        }
        self.fitted.as_ref().map_or(rect.expand(10.0), |(_, rect)| *rect)
    }
}

/// A pixel of the frame's art, where that is a tidy number of units.
fn snap_step(scene: &Scene) -> f32 {
    let pixel = scene.frame().picture.map(|picture| scene.fighter.art.sheet(picture.sheet).scale);
    if scene.aids.snap {
        pixel.filter(|scale| (scale * 2.0).fract() == 0.0).unwrap_or(1.0)
    } else {
        FINE_STEP
    }
}

/// Gives the ghost's distance, if it is being dragged.
fn follow_pointer(
    gesture: &mut Option<Gesture>,
    painter: &egui::Painter,
    workspace: &mut Workspace,
    scene: &Scene,
    response: &Response,
    tool: Tool,
) -> Option<f32> {
    let context = painter.ctx();
    let (modifiers, pressed_at, panning) =
        context.input(|input| (input.modifiers, input.pointer.press_origin(), input.key_down(Key::Space)));
    let selection = &mut *workspace.selection;
    let grip_at = |pointer, selected: &[_]| match tool {
        // Held, the command key draws even from inside a box.
        Tool::Draw(kind) if modifiers.command => Grip::Draw(kind),
        _ => Grip::at(scene, pointer, tool, selected),
    };
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let clicked = grip_at(pointer, if modifiers.shift { &[] } else { &selection.boxes }).of_box();
        let was_selected = clicked.is_some_and(|which| selection.boxes.contains(&which));
        let clicked = if was_selected && selection.boxes.len() == 1 && !modifiers.shift {
            next_under(scene.boxes(), scene.lens, pointer, clicked)
        } else {
            clicked
        };
        selection.boxes.retain(|&which| modifiers.shift && Some(which) != clicked);
        selection.boxes.extend(clicked.filter(|_| !(modifiers.shift && was_selected)));
    }
    if let Some(pointer) = pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary) && !panning)
    {
        let grip = grip_at(pointer, &selection.boxes);
        let kept = grip.of_box().is_some_and(|which| selection.boxes.contains(&which));
        if !kept {
            selection.boxes.retain(|_| modifiers.shift);
            selection.boxes.extend(grip.of_box());
        }
        *gesture =
            Some(Gesture::begin(grip, scene, &selection.moved, scene.lens.body(pointer), &selection.boxes));
    }
    gesture.take_if(|it| {
        it.moved != selection.moved
            || it.frame != scene.index
            || !response.dragged() && !response.drag_stopped()
    });
    let (Some(gesture), Some(pointer)) = (gesture.as_ref(), response.interact_pointer_pos()) else {
        response
            .hover_pos()
            .into_iter()
            .for_each(|pointer| context.set_cursor_icon(grip_at(pointer, &selection.boxes).cursor()));
        return None;
    };
    context.set_cursor_icon(gesture.grip.cursor());
    let to = scene.lens.body(pointer);
    match (gesture.grip, gesture.edit(scene, to, snap_step(scene)), gesture.drawn()) {
        (Grip::Ghost, ..) => return Some((gesture.place.x + to.x - gesture.from.x).round().max(0.0)),
        (Grip::Marquee, ..) => {
            let marquee = Rect::from_two_pos(gesture.from, to);
            painter.rect_stroke(
                scene.lens.screen_rect(marquee),
                0.0,
                Stroke::new(1.0, theme::TEXT),
                StrokeKind::Inside,
            );
            selection.boxes.retain(|_| modifiers.shift);
            let touched: Vec<_> = scene
                .boxes()
                .filter(|(which, rect)| rect.intersects(marquee) && !selection.boxes.contains(which))
                .collect();
            selection.boxes.extend(touched.into_iter().map(|(which, _)| which));
        }
        (_, Some(edit), Some(drawn)) => workspace.edit_then(edit, |selection| selection.boxes = vec![drawn]),
        (_, Some(edit), None) => workspace.edit(edit),
        (_, None, _) => {}
    }
    None
}

/// Chooses a tool, nudges what is selected, or with nothing selected steps through the frames.
fn follow_keys(ui: &Ui, workspace: &mut Workspace, scene: &Scene, tool: Tool) -> Tool {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
    let far = if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
    let nudge = vec2(
        presses(Key::ArrowRight) - presses(Key::ArrowLeft),
        presses(Key::ArrowUp) - presses(Key::ArrowDown),
    );
    let selection = &mut *workspace.selection;
    let grip = if tool == Tool::Sprite {
        Some(Grip::Sprite)
    } else {
        selection.boxes.first().map(|&which| Grip::Box(which))
    };
    match grip.filter(|_| nudge != Vec2::ZERO) {
        Some(grip) => {
            let (gesture, step) = (
                Gesture::begin(grip, scene, &selection.moved, Pos2::ZERO, &selection.boxes),
                snap_step(scene),
            );
            gesture
                .edit(scene, (nudge * far * step).to_pos2(), step)
                .into_iter()
                .for_each(|edit| workspace.edit(edit));
        }
        None if nudge.x != 0.0 => {
            workspace.run(if nudge.x > 0.0 { Command::NextFrame } else { Command::PreviousFrame })
        }
        None => {}
    }
    if presses(Key::Escape) > 0.0 {
        workspace.selection.boxes.clear();
        return Tool::Select;
    }
    toolbar::TOOLS.into_iter().find(|&(_, key)| presses(key) > 0.0).map_or(tool, |(tool, _)| tool)
}
