//! How a sheet is cut and where its origin is, and making a sheet from an image.

use crate::app::{Workspace, theme};
use crate::document::KeyPath;
use crate::form::{Form, chrome, unused_name};
use crate::import::read::{Key, Survey, Verdict};
use egui::{
    Color32, ColorImage, Context, Id, Painter, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui,
    Vec2, vec2,
};
use image::RgbaImage;
use kumite_engine::compile::join_inside;
use kumite_engine::rules::{Cell, Cells, Picture, Sheet, SheetId};
use kumite_runtime::draw::Sprite;
use toml::{Table, Value};

const GROUND: Color32 = Color32::from_rgb(46, 48, 58);
/// Past this many, the outlines of cells would hide the picture.
const MOST_OUTLINED: u32 = 1_024;

/// The whole image with its cells outlined, beside one cell enlarged, on which the origin is dragged.
pub fn show_cut(ui: &mut Ui, form: &mut Form, key: &KeyPath, sheet: &Sheet) {
    let (painter, id) = (super::well(ui), ui.make_persistent_id(("cell", key)));
    let (left, right) = painter.clip_rect().split_left_right_at_fraction(0.48);
    let Some(last) = sheet.cells.count().checked_sub(1) else { return };
    let chosen = ui.data(|data| data.get_temp::<u32>(id)).unwrap_or(0).min(last);
    let chosen = show_image(ui, &painter, right.shrink(8.0), form, sheet, chosen);
    ui.data_mut(|data| data.insert_temp(id, chosen));
    let origin = match sheet.cells {
        Cells::Grid { .. } => key.field("origin"),
        Cells::Named(_) => key.field("rects").field(&sheet.cells.name(chosen)).field("origin"),
    };
    let cell = sheet.cells.get(chosen);
    let (rect, zoom) = paint_cell(&painter, left.shrink(8.0), form, sheet, cell);
    let handle =
        ui.interact(rect, id.with("origin"), Sense::DRAG).on_hover_cursor(egui::CursorIcon::Crosshair);
    handle.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "origin picture"));
    let dragged = handle.interact_pointer_pos().map(|at| ((left.clamp(at) - rect.min) / zoom).round());
    if let Some(to) = dragged.filter(|to| *to != cell.origin.into()) {
        form.set(&origin, vec![to.x as i64, to.y as i64]);
    }
    let at = rect.min + dragged.unwrap_or(cell.origin.into()) * zoom;
    painter.hline(rect.x_range(), at.y, (1.0, theme::ACCENT.gamma_multiply(0.7)));
    painter.vline(at.x, rect.y_range(), (1.0, theme::ACCENT.gamma_multiply(0.7)));
    painter.circle_stroke(at, 4.0, (1.5, theme::ACCENT));
    form.usual.insert(origin, cell.origin.map(f64::from).to_vec().into());
    form.usual.insert(key.field("cell"), cell.rect[2..].to_vec().into());
    let text = format!("Cell {} of {}. Drag on it to place the origin.", sheet.cells.name(chosen), last + 1);
    chrome::note(ui, text, theme::FAINT);
}

/// Gives where a picture of this size goes, and the points for each pixel.
fn paint_ground(painter: &Painter, room: Rect, size: [u32; 2]) -> (Rect, f32) {
    let size = Vec2::from(size.map(|side| side as f32));
    let zoom = super::zoom(room.size(), size);
    let rect = Rect::from_min_size((room.center() - size * zoom / 2.0).round(), size * zoom);
    painter.rect_filled(rect, 0.0, GROUND);
    (rect, zoom)
}

/// The whole image at about the size that it is shown: as a texture, a large sheet would take 64 MB or more.
fn overview(context: &Context, workspace: &mut Workspace, sheet: &Sheet, zoom: f32) -> Option<TextureHandle> {
    let step = (1.0 / (zoom * context.pixels_per_point())).max(1.0) as usize;
    let (id, asked) =
        (Id::unique("sheet overview"), (sheet.image.clone(), step, workspace.document.revision()));
    let known = context.data(|data| data.get_temp::<((String, usize, u64), TextureHandle)>(id));
    if let Some((_, texture)) = known.filter(|(known, _)| *known == asked) {
        return Some(texture);
    }
    let pixels =
        workspace.textures.is_ready(&sheet.image).then(|| workspace.textures.pixels(&sheet.image))??;
    let ([width, height], mut colors) = (pixels.size(), Vec::new());
    for y in (0..height).step_by(step) {
        let row =
            pixels.cut(Cell { rect: [0, y, width, 1], origin: [0.0; 2], rotated: false }, sheet.key, &[]);
        colors.extend(row.as_chunks::<4>().0.iter().step_by(step).flatten());
    }
    let image = ColorImage::from_rgba_unmultiplied(
        [width, height].map(|side| (side as usize).div_ceil(step)),
        &colors,
    );
    let texture = context.load_texture(&sheet.image, image, TextureOptions::NEAREST);
    context.data_mut(|data| data.insert_temp(id, (asked, texture.clone())));
    Some(texture)
}

/// Draws a cell as it is stored. Gives where, and the points for each pixel.
fn paint_cell(painter: &Painter, room: Rect, form: &mut Form, sheet: &Sheet, cell: Cell) -> (Rect, f32) {
    let (rect, zoom) = paint_ground(painter, room, [cell.rect[2], cell.rect[3]]);
    let stored = Sprite::of_sheet(sheet, Picture::plain(SheetId::default(), 0));
    let sprite = Sprite { cell, corner: Vec2::ZERO, axes: [Vec2::X, Vec2::Y], ..stored };
    form.workspace.textures.paint(painter, &sprite, rect.min, Vec2::splat(zoom), Color32::WHITE);
    (rect, zoom)
}

/// Gives the chosen cell, which a click changes.
fn show_image(ui: &Ui, painter: &Painter, room: Rect, form: &mut Form, sheet: &Sheet, chosen: u32) -> u32 {
    let Some(size) = form.workspace.textures.size(&sheet.image) else { return chosen };
    let (rect, zoom) = paint_ground(painter, room, size);
    if let Some(texture) = overview(ui.ctx(), form.workspace, sheet, zoom) {
        painter.image(texture.id(), rect, Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), Color32::WHITE);
    }
    let outline = |index| {
        let Cell { rect: pixels, rotated, .. } = sheet.cells.get(index);
        let [left, top, width, height] = pixels.map(|it| it as f32 * zoom);
        Rect::from_min_size(
            rect.min + vec2(left, top),
            if rotated { vec2(height, width) } else { vec2(width, height) },
        )
    };
    for index in (0..sheet.cells.count()).take_while(|_| sheet.cells.count() <= MOST_OUTLINED) {
        painter.rect_stroke(outline(index), 0.0, (1.0, theme::FAINT.gamma_multiply(0.5)), StrokeKind::Middle);
    }
    painter.rect_stroke(outline(chosen), 0.0, (1.5, theme::ACCENT), StrokeKind::Inside);
    let pointer =
        ui.interact(rect, ui.make_persistent_id("sheet picture"), Sense::CLICK).interact_pointer_pos();
    pointer
        .and_then(|at| (0..sheet.cells.count()).find(|&index| outline(index).contains(at)))
        .unwrap_or(chosen)
}

pub fn adder(ui: &mut Ui, form: &mut Form) {
    let button = chrome::adder(ui, "sheet", "add sheet");
    let Some((written, fighter)) = form.pick_image(&button).zip(super::selected(form)) else { return };
    let path = join_inside(&form.folder(), &written).unwrap_or_default();
    let Some(pixels) = form.workspace.textures.pixels(&path) else {
        return form.workspace.complain(format!("Cannot use `{path}`: it cannot be read as an image"));
    };
    let mut sheet = Table::from_iter([("image".to_owned(), written.into())]);
    sheet.extend(proposed_cut(pixels.to_rgba()));
    // A fighter's sheets are nearly always drawn at one size, and facing one way.
    let own = fighter
        .art
        .sheets
        .iter()
        .find(|(_, it)| !it.placeholder)
        .map(|(name, _)| KeyPath::of("sheets").field(name));
    for key in ["scale", "filter", "faces_left"] {
        sheet.extend(own.as_ref().and_then(|own| Some((key.into(), form.value(&own.field(key))?.clone()))));
    }
    let stem = std::path::Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
    let layers = form.layers();
    let is_taken = |name: &str| {
        KeyPath::of("sheets").field(name).get(&layers.own).is_some()
            || fighter.art.sheets.get(name).is_some_and(|it| !it.placeholder)
    };
    let key = KeyPath::of("sheets").field(&unused_name(&stem.to_lowercase().replace(' ', "_"), is_taken));
    form.set(&key, sheet);
    form.go_to(ui, &key);
}

/// The cell and colour key that the importer would find, and an origin under the first cell's art.
fn proposed_cut(mut image: RgbaImage) -> Table {
    let key = Key::default().clear(&mut image);
    let survey = Survey::of(&image);
    let [width, height] = match survey.verdict {
        Verdict::Cells(cell) => cell,
        Verdict::Open(cells) => cells.first().copied().unwrap_or(survey.size),
        Verdict::OnePicture => survey.size,
    };
    let feet =
        (0..height).rfind(|&y| (0..width).any(|x| image.get_pixel(x, y)[3] > 0)).map_or(height, |y| y + 1);
    let cut = [("cell", Value::from(vec![width, height])), ("origin", vec![width / 2, feet].into())];
    let key = key.map(|color| ("key", String::from(color).into()));
    cut.into_iter().chain(key).map(|(name, value)| (name.to_owned(), value)).collect()
}
