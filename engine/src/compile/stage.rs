//! A stage from its file.

use super::Compiled;
use super::parse::parse;
use super::reporter::{Asset, Key, Reporter};
use super::sources::{File, Sources};
use crate::data::{LayerDef, StageFile};
use crate::rules::{Cosmetic, GameRules, Stage};
use std::sync::Arc;

pub(super) fn compile(sources: &Sources, game: &GameRules, id: &str, file: &File) -> Compiled<Stage> {
    let def = match parse::<StageFile>(file) {
        Ok(def) => def,
        Err(error) => return (None, vec![*error]),
    };
    let mut reporter = Reporter::new([file]);
    let fix = format!("make it at least {}", game.camera.view.0[0]);
    reporter.require(
        def.width.0 / 2 >= game.half_view(),
        Key::top("width"),
        "the stage is narrower than the view",
        &fix,
    );
    let list = Key::top("layers");
    reporter.at_most(list, "layers", def.layers.len(), crate::limits::LAYERS);
    let layers = def.layers.iter().take(crate::limits::LAYERS).enumerate().filter_map(|(index, layer)| {
        let key = list.item(index);
        let (image, _) = reporter.image(key.field("image"), sources, file.folder(), &layer.image)?;
        let visible = layer.scale.is_none_or(|scale| scale.0 > 0);
        reporter
            .require(visible, key.field("scale"), "a scale is above 0", "write 1 for a unit a pixel")
            .then(|| LayerDef { image, ..layer.clone() })
    });
    let layers = layers.collect();
    let music = def
        .music
        .as_ref()
        .and_then(|it| reporter.path(Key::top("music"), Asset::Sound, sources, file.folder(), it));
    let stage = Stage {
        id: Cosmetic(id.into()),
        half_width: (def.width.0 / 2).max(game.half_view()),
        start: def.start.0,
        scenery: Cosmetic(StageFile { layers, music, ..StageFile::clone(&def) }),
        text: Cosmetic(file.text().cloned().unwrap_or_default()),
    };
    (Some(Arc::new(stage)), reporter.found)
}
