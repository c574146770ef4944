//! A match on screen: stage, shadows, bodies, sparks and boxes.

use super::{Sprite, Textures, hud, paint_box};
use crate::session::Session;
use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, pos2, vec2};
use kumite_engine::data::StageFile;
use kumite_engine::rules::{Picture, Screens, SheetId};
use kumite_engine::sim::{At, RoundPhase};
use kumite_engine::{Cue, Facing, Match, Rules, Slot};
use std::sync::Arc;

/// How long a shake takes to die away.
const SHAKE_TICKS: u32 = 14;
/// A layer so narrow that it tiles more often than this is a mistake, and is not drawn to the edge.
const MOST_TILES: i32 = 256;

/// What is drawn over the fight.
#[derive(Clone, Copy)]
pub struct Overlays {
    pub boxes: bool,
    pub hud: bool,
    /// The HUD's large words, which a menu takes the place of.
    pub announcements: bool,
}

impl Overlays {
    pub const NONE: Self = Self { boxes: false, hud: false, announcements: false };
    pub const HUD: Self = Self { boxes: false, hud: true, announcements: true };
}

/// The mapping from the world to the screen.
#[derive(Clone, Copy)]
pub struct View {
    /// The part of the screen that the game's view fills.
    pub rect: Rect,
    /// Points for each world unit.
    pub scale: f32,
    /// How far the camera is from the stage's centre, and from rest.
    camera: Vec2,
    floor: f32,
    pixels_per_point: f32,
}

impl View {
    /// The game's view, as large as fits in `room`.
    pub fn new(room: Rect, rules: &Rules, camera: Vec2, pixels_per_point: f32) -> Self {
        let size = Vec2::from(rules.game.camera.view.0.map(f32::from));
        let scale = (room.size() / size).min_elem().max(0.01);
        let rect = egui::emath::GuiRounding::round_to_pixels(
            Rect::from_center_size(room.center(), size * scale),
            pixels_per_point,
        );
        Self { rect, scale, camera, floor: rules.stage.scenery.floor.to_f32(), pixels_per_point }
    }

    /// Snapping the point and the camera apart keeps whatever stands still fixed to the floor.
    fn with_parallax(&self, world: Vec2, parallax: f32) -> Pos2 {
        let snap = |units: Vec2| (units * self.scale * self.pixels_per_point).round() / self.pixels_per_point;
        let from_corner = snap(world) - snap(self.camera * parallax)
            + snap(vec2(self.rect.width() / self.scale / 2.0, self.floor));
        pos2(self.rect.left() + from_corner.x, self.rect.bottom() - from_corner.y)
    }

    pub fn screen_from_world(&self, world: kumite_engine::Vec2) -> Pos2 {
        self.with_parallax(world.to_f32().into(), 1.0)
    }

    pub fn screen_rect(&self, world: kumite_engine::Rect) -> Rect {
        Rect::from_two_pos(self.screen_from_world(world.min), self.screen_from_world(world.max))
    }

    fn body_scale(&self, facing: Facing) -> Vec2 {
        vec2(facing as i32 as f32, -1.0) * self.scale
    }
}

/// A match to draw.
#[derive(Clone, Copy)]
pub struct MatchView<'a> {
    pub rules: &'a Rules,
    pub state: &'a Match,
    /// Those that may still show something.
    pub cues: &'a [Cue],
    pub palettes: [usize; 2],
    pub screens: &'a Arc<Screens>,
    pub overlays: Overlays,
}

impl<'a> MatchView<'a> {
    /// The tick that a session is on, in the usual palettes.
    pub fn of(session: &'a Session, screens: &'a Arc<Screens>, overlays: Overlays) -> Self {
        let (rules, state, cues) = (session.rules(), session.state(), session.recent_cues());
        Self { rules, state, cues, palettes: usual_palettes(rules), screens, overlays }
    }
}

/// The second of two of the same fighter wears the next palette.
pub fn usual_palettes(rules: &Rules) -> [usize; 2] {
    [0, usize::from(rules.fighters[0].id == rules.fighters[1].id)]
}

/// Draws the match as large as fits in `room`, and says where things went.
pub fn paint_match(painter: &Painter, room: Rect, textures: &mut Textures, shown: MatchView) -> View {
    let MatchView { rules, state, cues, .. } = shown;
    let camera = camera(rules, state) + shake(state, cues.iter());
    let view = View::new(room, rules, camera, painter.pixels_per_point());
    let painter = &painter.with_clip_rect(view.rect);
    paint_stage(painter, &view, textures, &rules.stage.scenery, state.tick, false);
    if state.freeze > 0 && state.phase == RoundPhase::Fight {
        painter.rect_filled(view.rect, 0.0, Color32::from_black_alpha(170));
    } else if shown.overlays.boxes {
        painter.rect_filled(view.rect, 0.0, Color32::from_black_alpha(70));
    }
    for slot in Slot::BOTH {
        paint_shadow(painter, &view, rules, state, slot);
    }
    let mut bodies: Vec<At> = state.bodies().collect();
    bodies.sort_by_key(|&at| depth(rules, state, at));
    for &at in &bodies {
        paint_body(painter, &view, textures, &shown, at);
    }
    for cue in cues {
        paint_effect(painter, &view, textures, rules, cue, state.tick.saturating_sub(cue.tick));
    }
    paint_stage(painter, &view, textures, &rules.stage.scenery, state.tick, true);
    if shown.overlays.boxes {
        for (kind, rect) in
            bodies.iter().flat_map(|&at| state.boxes(rules, at).collect::<Vec<_>>().into_iter().rev())
        {
            paint_box(painter, view.screen_rect(rect), kind, 1.0);
        }
    }
    if shown.overlays.hud {
        hud::paint(painter, view.rect, textures, &shown);
    }
    view
}

fn camera(rules: &Rules, state: &Match) -> Vec2 {
    let highest = state.sides.iter().map(|side| side.fighter().position.y).max().unwrap_or_default();
    // A hop leaves the view still; a jump draws it up by a part of its height.
    let rise = (highest.to_num::<f32>() - f32::from(rules.game.camera.view.0[1]) / 5.0) * 0.5;
    vec2(state.camera.to_num(), rise.min(rules.game.camera.rise.to_f32()).max(0.0))
}

fn shake<'a>(state: &Match, cues: impl Iterator<Item = &'a Cue>) -> Vec2 {
    let left = |cue: &Cue| {
        SHAKE_TICKS.saturating_sub(state.tick.saturating_sub(cue.tick)) as f32 / SHAKE_TICKS as f32
    };
    let strength = cues.map(|cue| f32::from(cue.show.shake) * left(cue)).fold(0.0, f32::max);
    [vec2(0.3, 1.0), vec2(-0.3, 0.4), vec2(0.0, -1.0), vec2(0.2, -0.4)][state.tick as usize % 4] * strength
}

/// Draws a stage's layers: those behind the fighters, or those in `front`.
pub fn paint_stage(
    painter: &Painter,
    view: &View,
    textures: &mut Textures,
    stage: &StageFile,
    tick: u32,
    front: bool,
) {
    if !front {
        let [r, g, b, _] = stage.color.map_or([24, 24, 32, 255], |color| color.0);
        painter.rect_filled(view.rect, 0.0, Color32::from_rgb(r, g, b));
    }
    for layer in stage.layers.iter().filter(|layer| layer.front == front) {
        let Some(size) = textures.size(&layer.image) else { continue };
        let scale = layer.scale.map_or(1.0, |it| it.to_f32());
        let (sprite, width) =
            (Sprite::of_image(&layer.image, size, scale, layer.filter), size[0] as f32 * scale);
        let drift = if layer.repeat {
            (layer.drift.0.to_num::<f64>() * f64::from(tick) % f64::from(width)) as f32
        } else {
            0.0
        };
        let place = Vec2::from(layer.offset.to_f32()) + vec2(drift, 0.0);
        let origin = view.with_parallax(place, layer.parallax.map_or(1.0, |it| it.to_f32()));
        let tile_at =
            |x: f32| if layer.repeat { ((x - origin.x) / (width * view.scale)).round() as i32 } else { 0 };
        for tile in (tile_at(view.rect.left())..=tile_at(view.rect.right())).take(MOST_TILES as usize) {
            let origin = origin + vec2(tile as f32 * width * view.scale, 0.0);
            textures.paint(painter, &sprite, origin, view.body_scale(Facing::Right), Color32::WHITE);
        }
    }
}

fn paint_shadow(painter: &Painter, view: &View, rules: &Rules, state: &Match, slot: Slot) {
    let (fighter, [x, y]) = (&rules.fighters[slot], state.sides[slot].fighter().position.to_f32());
    let stance = fighter.get(fighter.roles.stand).frames[0].push;
    let width = stance.map_or(28.0, |push| (push.max.x - push.min.x).to_num());
    let radius = vec2(0.85, 0.15) * width * view.scale / (1.0 + y / 200.0);
    painter.add(Shape::ellipse_filled(
        view.with_parallax(vec2(x, 0.0), 1.0),
        radius,
        Color32::from_black_alpha(90),
    ));
}

/// Whoever is doing something is in front of whoever it is being done to.
fn depth(rules: &Rules, state: &Match, at: At) -> u8 {
    if !at.is_fighter() {
        let life = rules.fighters[at.slot].get(state[at].spawned_as).spawned;
        return if life.is_some_and(|life| *life.behind) { 0 } else { 5 };
    }
    match state.sides[at.slot.other()].hold {
        Some(hold) if hold.placement.front => 4,
        Some(_) => 1,
        None if state.sides[at.slot].stun.is_some() => 1,
        None => 3 - u8::from(state.is_free(rules, at.slot)),
    }
}

fn paint_body(painter: &Painter, view: &View, textures: &mut Textures, shown: &MatchView, at: At) {
    let MatchView { rules, state, palettes, .. } = *shown;
    let Some(sprite) = Sprite::of_body(rules, state, at, palettes[at.slot]) else { return };
    let body = &state[at];
    let struck = at.is_fighter() && body.hitstop > 0 && state.sides[at.slot].stun.is_some();
    let tremble = if struck { [1.5, 0.0, -1.5, 0.0][usize::from(body.hitstop % 4)] } else { 0.0 };
    let origin = view.with_parallax(Vec2::from(body.position.to_f32()) + vec2(tremble, 0.0), 1.0);
    // Without a palette of its own, a tint tells the second of two alike from the first.
    let [first, second] = palettes.map(|palette| palette % rules.fighters[at.slot].art.palettes.len().max(1));
    let twin = usual_palettes(rules)[at.slot] == 1 && (first == second || sprite.palette.is_empty());
    let tint = if twin { Color32::from_rgb(160, 190, 255) } else { Color32::WHITE };
    textures.paint(painter, &sprite, origin, view.body_scale(body.facing), tint);
}

fn paint_effect(painter: &Painter, view: &View, textures: &mut Textures, rules: &Rules, cue: &Cue, age: u32) {
    let Some(effect) = crate::cue_lifetime::get_effect(rules, cue) else { return };
    let cell = age / effect.cell_ticks;
    if cell < effect.sheet.cells.count() {
        let sprite = Sprite::of_sheet(
            &effect.sheet,
            Picture { blend: effect.blend, ..Picture::plain(SheetId(0), cell) },
        );
        textures.paint(
            painter,
            &sprite,
            view.screen_from_world(cue.at),
            view.body_scale(cue.facing),
            Color32::WHITE,
        );
    }
}
