//! What the mouse takes hold of on the canvas, and the edits that dragging it makes.

use super::scene::Scene;
use super::space::{Lens, area_of, areas, point_of, rect_of, snap};
use super::{HANDLE, Tool};
use crate::document::{Edit, KeyPath, MoveEdit, MoveRef};
use egui::{CursorIcon, Pos2, Rect, Vec2, vec2};
use kumite_engine::data::{Area, BoxKind, HoldDef};
use std::collections::BTreeMap;
use toml::Value;

pub type BoxId = (BoxKind, usize);

/// For x and then y: -1 for the lesser edge in body space, 1 for the greater, 0 for neither.
type Edges = [i8; 2];

/// What is under the pointer.
#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Box(BoxId),
    Edge(BoxId, Edges),
    Draw(BoxKind),
    Marquee,
    Sprite,
    Victim,
    Spawn,
    Ghost,
}

impl Grip {
    pub(super) fn at(scene: &Scene, pointer: Pos2, tool: Tool, selected: &[BoxId]) -> Self {
        let near = |body: Pos2| scene.lens.screen(body).distance(pointer) < 2.0 * HANDLE;
        let victim = scene.hold().map(|hold| Pos2::from(hold.at.to_f32()));
        let boxes = scene.boxes().filter(|((kind, _), _)| tool == Tool::Select || tool == Tool::Draw(*kind));
        let on_box = Self::among(boxes, scene.lens, pointer, selected);
        match tool {
            Tool::Sprite => Self::Sprite,
            _ if scene.spawn().is_some_and(|(_, at)| near(at)) => Self::Spawn,
            _ if victim.is_some_and(near) => Self::Victim,
            Tool::Draw(kind) => on_box.unwrap_or(Self::Draw(kind)),
            Tool::Select => {
                let on = |origin: Option<Pos2>, grip| {
                    origin.filter(|&at| scene.figure_rect(at).contains(pointer)).map(|_| grip)
                };
                on_box
                    .or(on(victim, Self::Victim))
                    .or(on(scene.ghost(), Self::Ghost))
                    .unwrap_or(Self::Marquee)
            }
        }
    }

    /// The edge or the box that is under the pointer. `boxes` are in body space.
    pub fn among(
        boxes: impl Iterator<Item = (BoxId, Rect)>,
        lens: Lens,
        pointer: Pos2,
        selected: &[BoxId],
    ) -> Option<Self> {
        let mut boxes = Vec::from_iter(boxes.map(|(which, rect)| (which, lens.screen_rect(rect))));
        // What is selected, then what reaches out, then the smallest: otherwise a big box would hide the rest.
        boxes.sort_by_key(|(which, rect)| {
            (!selected.contains(which), !which.0.reaches_out(), rect.area() as u64)
        });
        let edge = boxes.iter().find_map(|&(which, rect)| Some(Self::Edge(which, edges_at(rect, pointer)?)));
        edge.or(boxes.iter().find(|(_, rect)| rect.contains(pointer)).map(|&(which, _)| Self::Box(which)))
    }

    pub fn of_box(self) -> Option<BoxId> {
        if let Self::Box(which) | Self::Edge(which, _) = self { Some(which) } else { None }
    }

    pub fn cursor(self) -> CursorIcon {
        match self {
            Self::Edge(_, [0, _]) => CursorIcon::ResizeVertical,
            Self::Edge(_, [_, 0]) | Self::Ghost => CursorIcon::ResizeHorizontal,
            Self::Edge(_, [x, y]) if x == y => CursorIcon::ResizeNeSw,
            Self::Edge(..) => CursorIcon::ResizeNwSe,
            Self::Draw(_) => CursorIcon::Crosshair,
            Self::Marquee => CursorIcon::Default,
            Self::Box(_) | Self::Sprite | Self::Victim | Self::Spawn => CursorIcon::Move,
        }
    }
}

fn edges_at(rect: Rect, pointer: Pos2) -> Option<Edges> {
    // A thin box keeps a middle to be moved by.
    let side = |at: f32, low: f32, high: f32| {
        let inward = (HANDLE * 0.7).min((high - low) / 4.0);
        i8::from(at > high - inward) - i8::from(at < low + inward)
    };
    let edges = [side(pointer.x, rect.min.x, rect.max.x), -side(pointer.y, rect.min.y, rect.max.y)];
    (rect.expand(HANDLE * 0.7).contains(pointer) && edges != [0, 0]).then_some(edges)
}

/// Clicking a selected box again goes to the next under the pointer, as boxes often coincide.
pub fn next_under(
    boxes: impl Iterator<Item = (BoxId, Rect)>,
    lens: Lens,
    pointer: Pos2,
    selected: Option<BoxId>,
) -> Option<BoxId> {
    let under = boxes.filter(|(_, rect)| lens.screen_rect(*rect).expand(HANDLE).contains(pointer));
    let under = Vec::from_iter(under.map(|(which, _)| which));
    let next = under.iter().position(|&which| Some(which) == selected).map_or(0, |place| place + 1);
    under.get(next).or(under.first()).copied()
}

/// A box after one of its edges, or all of it, has been dragged by this much.
pub fn pulled(rect: Rect, grip: Grip, shift: Vec2) -> Rect {
    let Grip::Edge(_, edges) = grip else { return rect.translate(shift) };
    let pull = |side: i8| shift * vec2(f32::from(edges[0] == side), f32::from(edges[1] == side));
    Rect::from_two_pos(rect.min + pull(-1), rect.max + pull(1))
}

/// A drag or a nudge. It is worked out from how things were when it began, so that rounding never adds up.
pub struct Gesture {
    pub grip: Grip,
    pub moved: MoveRef,
    pub frame: usize,
    /// In body space.
    pub from: Pos2,
    boxes: BTreeMap<BoxKind, Vec<Area>>,
    selected: Vec<BoxId>,
    hold: Option<HoldDef>,
    /// Where the sprite, victim, spawn point or ghost was.
    pub place: Pos2,
}

impl Gesture {
    pub fn begin(grip: Grip, scene: &Scene, moved: &MoveRef, from: Pos2, selected: &[BoxId]) -> Self {
        let place = match grip {
            Grip::Sprite => scene.shown.file.frames[scene.index].offset.map(|it| it.to_f32().into()),
            Grip::Victim => scene.hold().map(|hold| hold.at.to_f32().into()),
            Grip::Spawn => scene.spawn().map(|(_, at)| at),
            _ => Some(egui::pos2(scene.aids.ghost_distance, 0.0)),
        };
        Self {
            grip,
            moved: moved.clone(),
            frame: scene.index,
            from,
            boxes: BoxKind::ALL.iter().map(|&kind| (kind, areas(scene.frame(), kind))).collect(),
            selected: selected.to_vec(),
            hold: scene.hold().cloned(),
            place: place.unwrap_or_default(),
        }
    }

    /// The box that a drawing gesture adds.
    pub fn drawn(&self) -> Option<BoxId> {
        if let Grip::Draw(kind) = self.grip { Some((kind, self.boxes[&kind].len())) } else { None }
    }

    /// The edit that puts things where the pointer now says, unless they are already there.
    pub fn edit(&self, scene: &Scene, to: Pos2, step: f32) -> Option<Edit> {
        let shift = snap((to - self.from).to_pos2(), step).to_vec2();
        let place = point_of(self.place + shift);
        let (def, next) = (&scene.shown.file.frames[self.frame], scene.shown.file.frames.get(self.frame + 1));
        let set = |key: KeyPath, value: Result<Value, _>| {
            value.ok().map(|value| Edit::set(&self.moved, key, value))
        };
        match self.grip {
            Grip::Marquee | Grip::Ghost => None,
            Grip::Sprite if def.offset.unwrap_or_default() == place => None,
            Grip::Sprite if place == Default::default() => {
                Some(Edit::Unset { subject: (&self.moved).into(), key: KeyPath::frame(self.frame, "offset") })
            }
            Grip::Sprite => set(KeyPath::frame(self.frame, "offset"), Value::try_from(place)),
            Grip::Spawn if scene.spawn().is_some_and(|(_, at)| point_of(at) == place) => None,
            Grip::Spawn => set(KeyPath::frame(self.frame, "spawn").field("at"), Value::try_from(place)),
            Grip::Victim => {
                let held = self.hold.as_ref().filter(|_| scene.hold().is_some_and(|now| now.at != place))?;
                let whole = |frame: usize, hold: &HoldDef| set(KeyPath::frame(frame, "hold"), written(hold));
                let own = match def.hold {
                    Some(_) => set(KeyPath::frame(self.frame, "hold").field("at"), Value::try_from(place)),
                    None => whole(self.frame, &HoldDef { at: place, ..held.clone() }),
                };
                // A hold carries on, so the next frame is given the one that it had.
                let follows = def.release.is_none() && next.is_some_and(|next| next.hold.is_none());
                Some(Edit::Several(
                    own.into_iter().chain(whole(self.frame + 1, held).filter(|_| follows)).collect(),
                ))
            }
            Grip::Box(_) | Grip::Edge(..) | Grip::Draw(_) => {
                let changed = self
                    .boxes_at(to, shift, step)?
                    .into_iter()
                    .filter(|(kind, boxes)| *boxes != areas(scene.frame(), *kind));
                let edits: Vec<Edit> =
                    changed.map(|(kind, boxes)| boxes_edit(scene, &self.moved, kind, boxes)).collect();
                (!edits.is_empty()).then_some(Edit::Several(edits))
            }
        }
    }

    /// None while a box would have no area.
    fn boxes_at(&self, to: Pos2, shift: Vec2, step: f32) -> Option<BTreeMap<BoxKind, Vec<Area>>> {
        let mut boxes = self.boxes.clone();
        let mut reshape = |(kind, index): BoxId, change: &dyn Fn(Rect) -> Rect| {
            let area = boxes.get_mut(&kind)?.get_mut(index)?;
            area_of(change(rect_of(area.rect()))).map(|changed| *area = changed)
        };
        match self.grip {
            Grip::Edge(which, _) => reshape(which, &|rect| pulled(rect, self.grip, shift))?,
            Grip::Draw(kind) => boxes
                .get_mut(&kind)?
                .push(area_of(Rect::from_two_pos(snap(self.from, step), snap(to, step)))?),
            _ => self.selected.iter().try_for_each(|&which| reshape(which, &|rect| rect.translate(shift)))?,
        }
        Some(boxes)
    }
}

/// A hold as a person would write it, without the flags that are off.
fn written(hold: &HoldDef) -> Result<Value, toml::ser::Error> {
    let mut table = toml::Table::try_from(hold)?;
    table.retain(|_, value| value.as_bool() != Some(false));
    Ok(table.into())
}

/// Sets the frame's boxes of one kind, and with "Carry" on, those of the frames that inherit them.
pub fn boxes_edit(scene: &Scene, moved: &MoveRef, kind: BoxKind, boxes: Vec<Area>) -> Edit {
    let later = scene.shown.file.frames[scene.index + 1..].iter();
    let heirs = later
        .take_while(|frame| scene.aids.carry && !kind.reaches_out() && frame.boxes(kind).is_none())
        .count();
    Edit::Move(moved.clone(), MoveEdit::Boxes { frames: scene.index..=scene.index + heirs, kind, boxes })
}
