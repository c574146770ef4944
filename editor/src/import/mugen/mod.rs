//! A MUGEN or Ikemen GO character, translated once into an ordinary fighter.

mod body;
mod character;
pub mod formats;
mod frames;
mod sheets;
mod standard;
mod states;
mod units;
mod writing;

use super::{Animation, Imported, Skipped, write};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use body::Body;
use character::{Character, File};
use formats::air::{self, Action};
use formats::sff::{self, Key};
use formats::snd;
use formats::text::{Notes, Place};
use frames::Animator;
use kumite_engine::Game;
use kumite_engine::compile::NoMatch;
use kumite_engine::data::{FighterFile, FileKind, MoveFile, Several};
use kumite_engine::rules::{Fighter, GameRules};
use sheets::Sprites;
use states::{Script, Setting, Vocabulary};
use std::collections::BTreeMap;
use std::path::Path;

/// Whether a source is a `.def`, `.air` or `.sff` file, or a folder that holds one.
pub fn recognises(source: &Path) -> bool {
    !character::candidates(source).is_empty()
}

pub fn import(source: &Path, game: &Game, progress: &Progress) -> Result<Imported> {
    let (rules, base) = (game.rules.as_deref().ok_or(NoMatch::NoRules)?, write::shared_fighter(game)?);
    let mut notes = Notes::default();
    let mut character = character::read(source, &mut notes)?;
    let actions = match &character.actions {
        Some(File { name, content }) => {
            let actions = air::parse(name, content, &mut notes)?;
            ensure!(!actions.is_empty(), "`{name}` has no [Begin Action] with a frame");
            actions
        }
        None => BTreeMap::new(),
    };
    let body = &Body::new(&character.constants, character.screen_width, rules, base, &mut notes);
    let file = FighterFile {
        format: Some(FileKind::Game.current_version()),
        name: character.name.clone(),
        extends: Several(vec![base.id.to_string()]),
        boxes: body.stances(&actions, base).into_iter().collect(),
        ..body.file.clone()
    };
    let mut fighter =
        Translation { rules, base, body, actions: &actions, file, notes, imported: Imported::default() };
    let sounds = fighter.add_sounds(&character)?;
    let animator = fighter.add_sprites(&character, progress)?;
    fighter.add_moves(&mut character, &animator, &sounds)?;
    let Translation { file, notes, mut imported, .. } = fighter;
    imported.files.push(("fighter.toml".into(), writing::fighter_text(&file)?.into_bytes()));
    let skipped = |(place, reason): (Place, String)| Skipped {
        file: place.file.to_string(),
        line: (place.line > 0).then_some(place.line),
        reason,
    };
    imported.skipped = notes.0.into_iter().map(skipped).collect();
    Ok(imported)
}

struct Translation<'a> {
    rules: &'a GameRules,
    base: &'a Fighter,
    body: &'a Body,
    actions: &'a BTreeMap<i32, Action>,
    file: FighterFile,
    notes: Notes,
    imported: Imported,
}

impl Translation<'_> {
    /// Gives each sound's name.
    fn add_sounds(&mut self, character: &Character) -> Result<BTreeMap<Key, String>> {
        let mut names = BTreeMap::new();
        let Some(File { name: file, content }) = &character.sounds else { return Ok(names) };
        for ((group, item), wav) in snd::parse(content).with_context(|| format!("cannot read `{file}`"))? {
            let name = format!("sound_{group}_{item}");
            let problem = match names.contains_key(&(group, item)) {
                true => Some("an earlier one has its number".into()),
                false => kumite_runtime::sound::decode(wav.to_vec()).err().map(|error| error.to_string()),
            };
            if let Some(why) = problem {
                self.notes.add(&Place::whole(file), format!("sound {group},{item} is left out: {why}"));
                continue;
            }
            let path = format!("sounds/{name}.wav");
            self.file.sounds.insert(name.clone(), path.clone());
            self.imported.files.push((path, wav.to_vec()));
            names.insert((group, item), name);
        }
        Ok(names)
    }

    fn add_sprites(&mut self, character: &Character, progress: &Progress) -> Result<Animator> {
        let units = self.body.units;
        let Some(File { name, content }) = &character.sprites else {
            return Ok(Animator { units, sprites: None });
        };
        let mut add = || {
            let (acts, preferred) = (&character.palettes, &character.preferred_palettes);
            let sprites =
                Sprites::new(sff::parse(content)?, &Place::whole(name), acts, preferred, &mut self.notes);
            ensure!(!sprites.by_key.is_empty(), "it has no sprites");
            let groups = sprites.groups();
            let names = Sprites::names(&groups);
            let sheets: Vec<_> =
                standard::sheets(&sprites, self.actions, self.base).into_iter().chain(groups).collect();
            for drawn in sprites.draw_all(&sheets, units.pixel[0], content.len(), progress)? {
                self.imported.files.extend(drawn.def.image.clone().map(|path| (path, drawn.png)));
                self.file.sheets.insert(drawn.name, drawn.def);
            }
            if let Some(png) = sprites.portrait()? {
                self.imported.files.push((self.file.portrait.insert("portrait.png".into()).clone(), png));
            }
            self.file.palettes = sprites.palettes();
            Ok(Animator { units, sprites: Some(names) })
        };
        add().with_context(|| format!("cannot read `{name}`"))
    }

    fn add_moves(
        &mut self,
        character: &mut Character,
        animator: &Animator,
        sounds: &BTreeMap<Key, String>,
    ) -> Result<()> {
        let Self { rules: game, base, body, actions, .. } = *self;
        let constants = body::constants(&character.constants);
        let vocabulary =
            Vocabulary { units: body.units, constants, actions: actions.keys().copied().collect() };
        let mut script = Script::default();
        for sections in character.scripts.drain(..).filter(|_| !actions.is_empty()) {
            script.add(sections, &vocabulary, &mut self.notes);
        }
        let setting = Setting { game, base, body, animator, actions, sounds };
        let translated = states::translate(&setting, &script, &mut self.notes)?;
        (self.file.variables, self.file.added_rules) = (translated.variables, translated.rules);
        // An action is kept by its shared move, or else by the state of its number, or else by any state.
        let mut keepers = BTreeMap::new();
        for (id, file, keeps) in standard::moves(animator, actions, body, base) {
            if translated.moves.iter().all(|own| own.id != id) {
                self.add_move(&id, &file, "standard actions")?;
                keepers.extend(keeps.map(|action| (action, id)));
            }
        }
        let mut moves = translated.moves;
        moves.sort_by_key(|it| it.keeps != Some(it.state));
        for made in moves {
            self.add_move(&made.id, &made.file, &format!("state {}", made.state))?;
            if let Some(action) = made.keeps {
                keepers.entry(action).or_insert(made.id);
            }
        }
        for (&number, action) in actions {
            animator.note_losses(action, &mut self.notes);
            let move_id = match keepers.remove(&number) {
                Some(id) => id,
                None => {
                    let (id, mut file) = (format!("action_{number}"), animator.plain_move(action));
                    file.name = Some(action.title.clone().unwrap_or(format!("Action {number}")));
                    // An attack that goes round and round is of no use as it stands.
                    if !file.hits.is_empty() && action.loop_start == 0 {
                        file.repeat = None;
                    }
                    frames::finish(&mut file);
                    self.add_move(&id, &file, &format!("action {number}"))?;
                    id
                }
            };
            self.imported.animations.push(Animation {
                name: number.to_string(),
                move_id,
                frames: action.elements.len(),
            });
        }
        Ok(())
    }

    fn add_move(&mut self, id: &str, file: &MoveFile, origin: &str) -> Result<()> {
        self.imported.files.push((write::move_path(id), writing::move_text(file, origin)?.into_bytes()));
        Ok(())
    }
}
