//! A stance's boxes, to be dragged over a move that is in that stance.

use super::figure;
use crate::app::theme;
use crate::document::KeyPath;
use crate::form::{Form, chrome};
use crate::panels::canvas::{BoxId, Grip, Lens, area_of, next_under, paint_selected, pulled, rect_of, snap};
use egui::{Id, Rect, Role, Sense, Ui, WidgetInfo};
use kumite_engine::data::{BoxKind, Stance, StanceBoxes};
use kumite_engine::rules::Fighter;
use kumite_runtime::draw::{Sprite, paint_box};
use toml::Value;

/// How things were when a drag began. The view holds still until it ends.
#[derive(Clone, Copy)]
struct Drag {
    grip: Grip,
    rect: Rect,
    lens: Lens,
}

fn boxes_of(StanceBoxes { hurt, throwable, juggle, push }: &StanceBoxes) -> Vec<(BoxId, Rect)> {
    let kinds = [
        (BoxKind::Push, push),
        (BoxKind::Juggle, juggle),
        (BoxKind::Throwable, throwable),
        (BoxKind::Hurt, hurt),
    ];
    let each = kinds.into_iter().flat_map(|(kind, areas)| {
        areas.iter().enumerate().map(move |(index, area)| ((kind, index), rect_of(area.rect())))
    });
    each.collect()
}

/// `key` is that of the stance's table.
pub fn show(ui: &mut Ui, form: &mut Form, fighter: &Fighter, key: &KeyPath) {
    let mut stances = fighter.file.boxes.iter();
    let Some((&stance, boxes)) = stances.find(|(it, _)| key.last_field() == Some(it.word())) else { return };
    let (painter, boxes, id) = (super::well(ui), boxes_of(boxes), Id::unique((&*fighter.id, key)));
    let response = ui.interact(painter.clip_rect(), id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "stance picture"));
    let (drag, mut chosen) =
        ui.data(|data| data.get_temp::<(Option<Drag>, Option<BoxId>)>(id)).unwrap_or_default();
    let mut drag = drag.filter(|_| response.dragged());
    let sprite = sprite_in(fighter, stance);
    let all = boxes.iter().fold(Rect::ZERO, |all, (_, rect)| all.union(*rect));
    let lens = drag.map_or_else(|| figure::fitted(response.rect, form.workspace, sprite, all), |it| it.lens);
    let rect_of = |which: Option<BoxId>| boxes.iter().find(|it| Some(it.0) == which).map(|it| it.1);
    let pointer = ui.input(|input| input.pointer.press_origin()).or(response.hover_pos());
    let under = pointer.and_then(|at| Grip::among(boxes.iter().copied(), lens, at, chosen.as_slice()));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        chosen = next_under(boxes.iter().copied(), lens, pointer, chosen);
    } else if response.drag_started() {
        chosen = under.and_then(Grip::of_box);
        drag = under.zip(rect_of(chosen)).map(|(grip, rect)| Drag { grip, rect, lens });
    }
    if let Some((Drag { grip, rect, .. }, ((kind, index), shift))) =
        drag.zip(chosen.zip(response.total_drag_delta()))
    {
        let to = pulled(rect, grip, snap((shift / lens.scale()).to_pos2(), 1.0).to_vec2());
        if let Some(Ok(area)) =
            area_of(to).filter(|it| Some(*it) != rect_of(chosen).and_then(area_of)).map(Value::try_from)
        {
            form.set(&key.field(kind.word()).item(index), area);
        }
    }
    ui.data_mut(|data| data.insert_temp(id, (drag, chosen)));
    if let Some(grip) = drag.map(|it| it.grip).or(under.filter(|_| response.hovered())) {
        ui.ctx().set_cursor_icon(grip.cursor());
    }
    figure::paint_through(&painter, form.workspace, sprite, lens);
    boxes.iter().for_each(|&((kind, _), rect)| paint_box(&painter, lens.screen_rect(rect), kind, 1.0));
    rect_of(chosen).into_iter().for_each(|rect| paint_selected(&painter, lens.screen_rect(rect)));
    let hint = match chosen {
        Some((kind, index)) => format!("{} {}. Click again for the box beneath.", kind.word(), index + 1),
        None => "Drag a box or its edge. Every move in this stance that has none of its own follows.".into(),
    };
    chrome::note(ui, hint, theme::FAINT);
}

fn sprite_in(fighter: &Fighter, stance: Stance) -> Option<Sprite<'_>> {
    let usual = fighter.roles.all().into_iter().chain(fighter.move_ids()).map(|id| fighter.get(id));
    let picture = usual.filter(|it| it.stance == stance).find_map(|it| *it.frames[0].picture)?;
    Some(Sprite::of(&fighter.art, picture, 0))
}
