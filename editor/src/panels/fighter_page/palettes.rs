//! A new palette, in the art's own colours.

use crate::app::theme;
use crate::document::KeyPath;
use crate::form::{Form, chrome};
use egui::Ui;
use kumite_engine::data::{Color, PaletteDef};
use kumite_engine::rules::{Fighter, Sheet};
use kumite_runtime::GameFolder;

use toml::Value;

/// The colour table of an indexed PNG.
fn colors_of(folder: &GameFolder, sheet: &Sheet) -> Option<Vec<Color>> {
    let reader = png::Decoder::new(std::io::Cursor::new(folder.read(&sheet.image).ok()?)).read_info().ok()?;
    let info = Some(reader.info()).filter(|info| info.color_type == png::ColorType::Indexed)?;
    let alphas = info.trns.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(255));
    let colors = info.palette.as_deref()?.as_chunks::<3>().0.iter().zip(alphas);
    Some(colors.map(|(&[r, g, b], alpha)| Color([r, g, b, alpha])).collect())
}

fn standing_sheet(fighter: &Fighter) -> Option<&Sheet> {
    super::figure::standing(fighter).map(|picture| fighter.art.sheet(picture.sheet))
}

pub fn note_if_idle(ui: &mut Ui, form: &Form, fighter: &Fighter) {
    let is_inherited = !form.layers().own.contains_key("palettes");
    if is_inherited && standing_sheet(fighter).is_some_and(|sheet| !sheet.takes_palette) {
        chrome::note(
            ui,
            "This palette was made for inherited art. Add one for this fighter's own.",
            theme::WARNING,
        );
    }
}

pub fn adder(ui: &mut Ui, form: &mut Form) {
    let clicked = chrome::adder(ui, "palette", "add palette").clicked();
    let Some(fighter) = super::selected(form).filter(|_| clicked) else { return };
    let standing = standing_sheet(fighter);
    let alike =
        fighter.art.sheets.values().filter(|it| standing.is_none_or(|own| own.placeholder == it.placeholder));
    let folder = form.workspace.document.loader().folder();
    let Some((sheet, colors)) =
        standing.into_iter().chain(alike).find_map(|it| Some((it, colors_of(folder, it)?)))
    else {
        let why =
            "A palette recolours indexed PNGs, and this fighter has none: save its sheets in indexed colour";
        return form.workspace.complain(why);
    };
    // Palettes that were made for other art would scramble this, so they are not carried over.
    let keeps_others = sheet.takes_palette || form.layers().own.contains_key("palettes");
    let (list, place) = (KeyPath::of("palettes"), if keeps_others { fighter.art.palettes.len() } else { 0 });
    let Ok(palette) = Value::try_from(PaletteDef { name: format!("Palette {}", place + 1), colors }) else {
        return;
    };
    if keeps_others {
        form.append(&list, palette);
    } else {
        form.set(&list, vec![palette]);
    }
    form.go_to(ui, &list.item(place));
}
