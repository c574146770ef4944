//! A look at a fighter that arrives complete, as a MUGEN character does.

use crate::import::artwork::{Artwork, Bounds, Budget, Clip, Form, Frame, Picture};
use crate::import::plan::Corrections;
use crate::import::{Imported, Target, install};
use anyhow::{Context, Result};
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_runtime::draw::Sprite;
use kumite_runtime::images;
use std::collections::hash_map::{Entry, HashMap};

/// An id that no fighter of the game is likely to have.
const ID: &str = "import preview";

/// Its animations as the game would show them, and the scale that it has.
pub(super) fn artwork(game: &Target, imported: &Imported) -> Result<(Artwork, Corrections)> {
    let folder = install::folder_for(&game.sources, ID);
    let compiled = install::prove(&game.sources, &folder, &imported.files)?;
    let (fighter, budget) = (compiled.fighter(ID)?, Budget::default());
    let files: HashMap<String, &[u8]> =
        imported.files.iter().map(|(path, bytes)| (format!("{folder}/{path}"), &**bytes)).collect();
    let scale = fighter.art.sheets.values().find(|it| !it.placeholder).map_or(1.0, |it| it.scale);
    let blank = Picture::of(&image::RgbaImage::new(1, 1), [0, 0], [1, 1], &budget)?;
    let (mut decoded, mut pictures, mut clips) = (HashMap::new(), HashMap::new(), Vec::new());
    for animation in &imported.animations {
        let kept = fighter.get(fighter.find(&animation.move_id).context("an animation has no move")?);
        let mut frames = Vec::new();
        for frame in &kept.frames {
            let sprite = frame.picture.map(|it| Sprite::of(&fighter.art, it, 0));
            let (mut picture, mut origin) = (blank.clone(), [0, 0]);
            if let Some((sprite, bytes)) = sprite.and_then(|it| Some((it, files.get(it.image)?))) {
                let key = (sprite.image, sprite.cell.rect);
                if let Entry::Vacant(entry) = pictures.entry(key) {
                    if !decoded.contains_key(sprite.image) {
                        decoded.insert(sprite.image, images::decode(bytes)?);
                    }
                    let cut = decoded[sprite.image].cut(sprite.cell, sprite.key, sprite.palette);
                    entry.insert(Picture::of(&cut, [0, 0], cut.dimensions().into(), &budget)?);
                }
                (picture, origin) = (pictures[&key].clone(), sprite.cell.origin.map(|it| it as i32));
            }
            let boxes = frame.boxes.iter().map(|&(kind, rect)| {
                let [[left, bottom], [right, top]] =
                    [rect.min, rect.max].map(|it| it.to_f32().map(|it| (it / scale) as i32));
                (kind, Bounds { left, top: -top, right, bottom: -bottom }.from(origin.map(|it| -it)))
            });
            let milliseconds = Some(frame.ticks.to_num::<u32>() * 1000 / TICKS_PER_SECOND);
            frames.push(Frame {
                milliseconds,
                pivot: Some(origin),
                boxes: boxes.collect(),
                ..picture.into()
            });
        }
        clips.push(Clip::new(&animation.name, "", Form::Atlas, frames));
    }
    if clips.is_empty() {
        clips.push(Clip::new("no animations", "", Form::Atlas, vec![blank.into()]));
    }
    let corrections = Corrections { scale: Some(scale), faces_left: Some(false), ..Corrections::default() };
    Ok((Artwork { clips, skipped: imported.skipped.clone(), ..Artwork::default() }, corrections))
}
