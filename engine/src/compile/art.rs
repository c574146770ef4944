//! Sheets, sounds and effects, and from a `sprite` to a picture.

use super::lineage::Ancestor;
use super::reporter::{Asset, Key, Reporter};
use super::sources::Sources;
use crate::data::{CueDef, Decimal, EffectDef, FallbackDef, FighterFile, Flip, Point, SheetDef, Table};
use crate::rules::{Art, Cell, Cells, Effect, Media, Picture, Sheet, SheetId, Show, Staged};
use std::sync::Arc;

/// A fighter's art, with what is needed to fit stand-in moves to it.
#[derive(Default)]
pub(super) struct Sprites {
    pub art: Arc<Art>,
    /// The sheets that had an error. Naming one is not a second error.
    unusable: Vec<String>,
    /// How many cells a placeholder's moves expect of each sheet.
    expected: Table<u32>,
    /// What is shown in place of each sheet that is only a stand-in.
    fallbacks: Table<Vec<(SheetId, FallbackDef)>>,
}

impl Sprites {
    pub fn compile(
        sources: &Sources,
        shared: &Media,
        lineage: &[Ancestor],
        file: &FighterFile,
        reporter: &mut Reporter,
    ) -> Self {
        let last_to = |gives: &dyn Fn(&FighterFile) -> bool| lineage.iter().rposition(|it| gives(&it.def));
        let palettes_from = last_to(&|def| !def.palettes.is_empty());
        let (mut art, mut unusable) = (Art { media: shared.clone(), ..Art::default() }, Vec::new());
        let table = Key::top("sheets");
        for (name, def) in &file.sheets {
            let owner = last_to(&|it| it.sheets.get(name).is_some_and(|sheet| sheet.image.is_some()));
            let ancestor = &lineage[owner.unwrap_or(0)];
            match sheet(table.field(name), def, sources, ancestor.file.folder(), reporter) {
                Some(sheet) => {
                    let placeholder = ancestor.def.placeholder;
                    // A palette was made for the art that its fighter has, not for a child's or a stand-in's.
                    let takes_palette =
                        !def.own_colors && owner <= palettes_from && (!placeholder || owner == palettes_from);
                    art.sheets.insert(name.clone(), Sheet { placeholder, takes_palette, ..sheet });
                }
                None => unusable.push(name.clone()),
            }
        }
        for ancestor in lineage {
            add_media(
                &mut art.media,
                &ancestor.def.sounds,
                &ancestor.def.effects,
                sources,
                ancestor.file.folder(),
                reporter,
            );
        }
        if let Some((owner, path)) = last_to(&|def| def.portrait.is_some()).zip(file.portrait.as_ref()) {
            art.portrait = reporter
                .image(Key::top("portrait"), sources, lineage[owner].file.folder(), path)
                .map(|it| it.0);
        }
        art.palettes = file.palettes.clone();
        let mut expected = Table::new();
        for ancestor in lineage.iter().filter(|it| it.def.placeholder) {
            for (name, def) in &ancestor.def.sheets {
                let own = sheet(Key::Top, def, sources, ancestor.file.folder(), &mut Reporter::new([]));
                expected.extend(own.map(|sheet| (name.clone(), sheet.cells.count())));
            }
        }
        let stand_ins = art.sheets.iter().filter(|(_, sheet)| sheet.placeholder);
        let fallbacks = stand_ins.map(|(name, _)| {
            let available = file.sheets[name].fallbacks.iter().filter_map(|fallback| {
                let (index, _, sheet) = art.sheets.get_full(&fallback.sheet)?;
                (!sheet.placeholder).then(|| (SheetId::from(index), fallback.clone()))
            });
            (name.clone(), available.collect())
        });
        let fallbacks = fallbacks.collect();
        Self { art: Arc::new(art), unusable, expected, fallbacks }
    }

    /// The first cell of the first sheet, which in a lineage with stand-ins is the one at rest.
    pub fn resting(&self) -> Option<Picture> {
        self.picture(Key::Top, self.art.sheets.keys().next()?, false, &mut Reporter::new([]))
    }

    /// `placeholder` says that the name was written for a stand-in's sheets, not for this fighter's.
    pub fn picture(
        &self,
        key: Key,
        sprite: &str,
        placeholder: bool,
        reporter: &mut Reporter,
    ) -> Option<Picture> {
        let (name, cell) = sprite
            .split_once(':')
            .map_or((sprite.trim(), None), |(name, cell)| (name.trim(), Some(cell.trim())));
        if sprite == "none" || self.unusable.iter().any(|it| it == name) {
            return None;
        }
        let id: SheetId = reporter.look_up(key, "sheet", name, &self.art.sheets)?;
        let cells = &self.art.sheet(id).cells;
        let count = self.expected.get(name).copied().filter(|_| placeholder).unwrap_or(cells.count());
        let index = match (cell, cells) {
            (None, _) => 0,
            (Some(cell), Cells::Named(named)) if !placeholder || named.contains_key(cell) => {
                return Some(Picture::plain(
                    id,
                    reporter.look_up::<usize, _>(key, "sprite of this sheet", cell, named)? as u32,
                ));
            }
            (Some(cell), _) => cell.parse().ok().filter(|&index| index < count).or_else(|| {
                reporter.error(
                    key,
                    format!("the sheet `{name}` has no cell `{cell}`"),
                    format!("its cells are 0 to {}", count - 1),
                );
                None
            })?,
        };
        let as_far_along = |sheet: SheetId| {
            (u64::from(index) * u64::from(self.art.sheet(sheet).cells.count()) / u64::from(count)) as u32
        };
        let mut fallbacks = self.fallbacks.get(name).into_iter().flatten();
        let Some((other, fallback)) =
            fallbacks.find(|(_, it)| it.only_for.is_empty() || it.only_for.contains(&index))
        else {
            return Some(Picture::plain(id, as_far_along(id)));
        };
        let available = i64::from(self.art.sheet(*other).cells.count());
        let chosen = |cell: i32| {
            (i64::from(cell) + if cell < 0 { available } else { 0 }).clamp(0, available - 1) as u32
        };
        let plain = Picture::plain(*other, fallback.cell.map_or_else(|| as_far_along(*other), chosen));
        Some(transformed(plain, Some(fallback.offset), None, Some(fallback.rotate), fallback.scale))
    }
}

/// Scales and flips a picture, then turns it about the origin, then shifts it.
pub(super) fn transformed(
    base: Picture,
    offset: Option<Point>,
    flip: Option<Flip>,
    rotate: Option<Decimal>,
    scale: Option<Point>,
) -> Picture {
    let [width, height] = scale.map_or([1.0; 2], Point::to_f32);
    let sign = |flipped| if matches!(flip, Some(Flip::Both)) || flip == Some(flipped) { -1.0 } else { 1.0 };
    let scale = [width * sign(Flip::X), height * sign(Flip::Y)];
    let degrees = rotate.unwrap_or_default().to_f32();
    let (sin, cos) = degrees.to_radians().sin_cos();
    let ([x, y], [dx, dy]) =
        ([0, 1].map(|axis| base.offset[axis] * scale[axis]), offset.unwrap_or_default().to_f32());
    Picture {
        offset: [x * cos - y * sin + dx, x * sin + y * cos + dy],
        scale: [0, 1].map(|axis| base.scale[axis] * scale[axis]),
        rotate: degrees + base.rotate * sign(Flip::X) * sign(Flip::Y),
        ..base
    }
}

fn sheet(
    key: Key,
    def: &SheetDef,
    sources: &Sources,
    folder: &str,
    reporter: &mut Reporter,
) -> Option<Sheet> {
    let Some(written) = &def.image else {
        reporter.error(key, "this sheet has no image", "add `image = \"sprites/name.png\"`");
        return None;
    };
    let (image, [width, height]) = reporter.image(key.field("image"), sources, folder, written)?;
    let cells = if def.rects.is_empty() {
        let size = def.cell.map_or([width, height], |cell| cell.0);
        if !(1..=width).contains(&size[0]) || !(1..=height).contains(&size[1]) {
            reporter.error(
                key.field("cell"),
                "this cell does not fit in its image",
                format!("the image is {width} by {height}"),
            );
            return None;
        }
        let origin = def.origin.map_or([(size[0] / 2) as f32, size[1] as f32], Point::to_f32);
        Cells::Grid { size, columns: width / size[0], rows: height / size[1], origin }
    } else {
        let named = def.rects.iter().map(|(name, def)| {
            let [left, top, upright_width, upright_height] = def.rect.0;
            let (across, down) =
                if def.rotated { (upright_height, upright_width) } else { (upright_width, upright_height) };
            if left.saturating_add(across) > width || top.saturating_add(down) > height {
                reporter.error(
                    key.field("rects").field(name),
                    "this sprite reaches outside its image",
                    format!("the image is {width} by {height}"),
                );
                return None;
            }
            Some((name.clone(), Cell { rect: def.rect.0, origin: def.origin.to_f32(), rotated: def.rotated }))
        });
        Cells::Named(named.collect::<Option<_>>()?)
    };
    let scale = def.scale.map_or(1.0, Decimal::to_f32);
    reporter.require(
        scale > 0.0,
        key.field("scale"),
        "a scale is above 0",
        "to mirror the art, write `faces_left = true`",
    );
    let (filter, faces_left) = (def.filter, def.faces_left);
    Some(Sheet {
        image,
        cells,
        scale,
        filter,
        faces_left,
        key: def.key,
        takes_palette: false,
        placeholder: false,
    })
}

/// Adds what a file in `folder` declares. A name that is already there keeps its place.
pub(super) fn add_media(
    media: &mut Media,
    sounds: &Table<String>,
    effects: &Table<EffectDef>,
    sources: &Sources,
    folder: &str,
    reporter: &mut Reporter,
) {
    for (name, written) in sounds {
        let path = reporter.path(Key::top("sounds").field(name), Asset::Sound, sources, folder, written);
        media.sounds.insert(name.clone(), path);
    }
    for (name, def) in effects {
        let centre = crate::data::Exactly(
            def.cell.0.map(|side| Decimal(crate::units::Fix::saturating_from_num(side / 2))),
        );
        let (image, cell, origin) = (Some(def.image.clone()), Some(def.cell), def.origin.or(Some(centre)));
        let cut = SheetDef { image, cell, origin, scale: def.scale, ..SheetDef::default() };
        let sheet = sheet(Key::top("effects").field(name), &cut, sources, folder, reporter);
        let cell_ticks = def.ticks.unwrap_or(2).max(1).into();
        media.effects.insert(name.clone(), sheet.map(|sheet| Effect { sheet, cell_ticks, blend: def.blend }));
    }
}

pub(super) fn staged(key: Key, cue: &CueDef, media: &Media, reporter: &mut Reporter) -> Staged {
    let show = Show {
        sound: cue
            .sound
            .as_ref()
            .and_then(|it| reporter.look_up(key.field("sound"), "sound", it, &media.sounds)),
        effect: cue
            .effect
            .as_ref()
            .and_then(|it| reporter.look_up(key.field("effect"), "effect", it, &media.effects)),
        shake: cue.shake,
    };
    Staged { show, at: cue.at.unwrap_or_default().vec2() }
}
