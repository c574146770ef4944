//! A starter game with one imported fighter, `guest`, who plays on the left against `kai`.

use image::RgbaImage;
use kumite::import::{Imported, mugen};
use kumite::progress::Progress;
use kumite_engine::analysis::{FrameData, measure};
use kumite_engine::input::parse_script;
use kumite_engine::rules::{Fighter, Move};
use kumite_engine::sim::At;
use kumite_engine::{CueKind, Cues, Facing, Fix, Match, Rules, Setup, Slot, step};
use kumite_runtime::draw::Sprite;
use kumite_runtime::{Loader, images};
use std::path::Path;
use tempfile::TempDir;

pub fn starter() -> (TempDir, Loader) {
    let folder = tempfile::tempdir().unwrap();
    kumite::starter::write(folder.path()).unwrap();
    let loader = Loader::open(folder.path()).unwrap();
    (folder, loader)
}

pub struct Guest {
    _folder: TempDir,
    loader: Loader,
    pub imported: Imported,
    pub rules: Rules,
}

/// What happened in a match.
pub struct Played {
    /// The guest's moves in order, without those that it shares with everyone.
    pub moves: Vec<String>,
    /// The tick and the damage of each of the guest's hits.
    pub hits: Vec<(u32, i32)>,
    pub blocked: usize,
    /// The match after each tick.
    pub states: Vec<Match>,
}

impl Guest {
    /// Every import must pass `kumite check` with nothing to say.
    pub fn import(source: &Path) -> Self {
        let (folder, loader) = starter();
        assert!(mugen::recognises(source));
        let imported = mugen::import(source, loader.game(), &Progress::hidden()).unwrap();
        let files = imported.files.iter().map(|(path, bytes)| (path, bytes));
        kumite_runtime::atomic::write_folder(&folder.path().join("characters/guest"), files).unwrap();
        let loader = Loader::open(folder.path()).unwrap();
        let found = loader.game().diagnostics.iter().cloned().chain(loader.check_assets());
        assert_eq!(found.map(|it| it.to_string()).collect::<String>(), "");
        let rules = loader.game().versus(["guest", "kai"], None).unwrap();
        Self { _folder: folder, loader, imported, rules }
    }

    pub fn fighter(&self) -> &Fighter {
        &self.rules.fighters[0]
    }

    pub fn get(&self, id: &str) -> &Move {
        self.fighter().get(self.fighter().find(id).unwrap_or_else(|| panic!("there is no move `{id}`")))
    }

    /// The move that keeps an action.
    pub fn action(&self, number: i32) -> &Move {
        self.get(&self.imported.animations.iter().find(|it| it.name == number.to_string()).unwrap().move_id)
    }

    /// The first move that was made of a state.
    pub fn state(&self, number: i32) -> &Move {
        let origin = format!("# From MUGEN's state {number}.");
        let mut files = self.imported.files.iter();
        let (path, _) = files.find(|it| String::from_utf8_lossy(&it.1).contains(&origin)).expect(&origin);
        self.get(path.trim_start_matches("moves/").trim_end_matches(".toml"))
    }

    pub fn measure(&self, subject: &Move) -> FrameData {
        measure(&self.rules, self.fighter().find(&subject.id).unwrap())
    }

    /// Each as `file:line: reason`.
    pub fn skipped(&self) -> Vec<String> {
        self.imported.skipped.iter().map(ToString::to_string).collect()
    }

    /// A sprite as the game draws it in one of the palettes, and its origin.
    pub fn sprite(&self, group: i32, image: i32, palette: usize) -> (RgbaImage, [f32; 2]) {
        let art = &self.fighter().art;
        let sheets =
            art.sheets.iter().enumerate().filter(|it| it.1.0.split('_').nth(1) == Some(&*group.to_string()));
        let mut cells = sheets
            .flat_map(|(index, (_, sheet))| (0..sheet.cells.count()).map(move |cell| (index, sheet, cell)));
        let (index, _, cell) = cells.find(|it| it.1.cells.name(it.2) == image.to_string()).unwrap();
        let sprite = Sprite::of(art, kumite_engine::rules::Picture::plain(index.into(), cell), palette);
        let pixels = images::load(self.loader.folder(), sprite.image).unwrap();
        (pixels.cut(sprite.cell, sprite.key, sprite.palette), sprite.cell.origin)
    }

    /// A sprite's palette indices, row by row, as its sheet stores them.
    pub fn indices(&self, group: i32, image: i32) -> Vec<u8> {
        let sheets = self
            .fighter()
            .file
            .sheets
            .iter()
            .filter(|it| it.0.split('_').nth(1) == Some(&*group.to_string()));
        let (sheet, rect) =
            sheets.filter_map(|(_, it)| Some((it, it.rects.get(&image.to_string())?))).next().unwrap();
        let png = &self.imported.files.iter().find(|it| Some(&it.0) == sheet.image.as_ref()).unwrap().1;
        let (all, across) = (images::palette_indices(png).unwrap(), images::decode(png).unwrap().size()[0]);
        let [left, top, width, height] = rect.rect.0.map(|it| it as usize);
        all.chunks(across as usize)
            .skip(top)
            .take(height)
            .flat_map(|row| row[left..left + width].to_vec())
            .collect()
    }

    pub fn shows_the_mannequin(&self) -> bool {
        let fighter = self.fighter();
        let frames = fighter.moves.iter().flat_map(|it| &it.frames).filter_map(|frame| *frame.picture);
        let mut pictures = frames.chain(fighter.poses.iter().filter_map(|pose| *pose.picture));
        pictures.any(|picture| fighter.art.sheet(picture.sheet).placeholder)
    }

    /// With full meter, and then four seconds of nothing.
    pub fn play(&self, distance: i32, guest: &str, kai: &str) -> Played {
        self.play_with_meter(self.rules.game.max_meter(), distance, guest, kai)
    }

    pub fn play_with_meter(&self, meter: i32, distance: i32, guest: &str, kai: &str) -> Played {
        let (rules, buttons) = (&self.rules, &self.rules.game.file.buttons);
        let scripts = [(guest, Facing::Right), (kai, Facing::Left)]
            .map(|it| parse_script(it.0, buttons, it.1).unwrap());
        let setup =
            Setup { distance: Some(Fix::from_num(distance)), meter: [Some(meter), None], ..Setup::default() };
        let (mut state, mut cues) = (Match::new(rules, setup), Cues::default());
        let mut played = Played { moves: vec![], hits: vec![], blocked: 0, states: vec![] };
        for tick in 0..scripts[0].len() + 240 {
            step(
                rules,
                &mut state,
                scripts.each_ref().map(|it| it.get(tick).copied().unwrap_or_default()),
                &mut cues,
            );
            let (body, doing) = (&state[At::fighter(Slot::P1)], state.move_of(rules, At::fighter(Slot::P1)));
            let before = played.states.last().map(|before| before[At::fighter(Slot::P1)]);
            let began = before.is_none_or(|before| before.move_id != body.move_id || before.time > body.time);
            // A throw that takes hold on its first tick is gone by the end of it.
            let between = before.map_or(self.fighter().roles.stand, |it| it.move_id) != body.previous;
            let passed = between.then(|| self.fighter().get(body.previous));
            let own = passed
                .into_iter()
                .chain([doing])
                .filter(|it| began && self.loader.game().fighters["common"].find(&it.id).is_none());
            played.moves.extend(own.map(|it| it.id.clone()));
            for cue in cues.iter() {
                match cue.kind {
                    CueKind::Hit { damage } if cue.by == Some(Slot::P1) => {
                        played.hits.push((state.tick, damage))
                    }
                    CueKind::Block { .. } if cue.by == Some(Slot::P1) => played.blocked += 1,
                    CueKind::Limit(limit) => panic!("{limit}"),
                    _ => {}
                }
            }
            played.states.push(state);
        }
        assert!(state.is_free(rules, Slot::P1), "`{guest}` leaves the guest stuck in {:?}", played.moves);
        played
    }
}

impl Played {
    pub fn damage(&self) -> Vec<i32> {
        self.hits.iter().map(|hit| hit.1).collect()
    }

    /// Where a fighter is after each tick.
    pub fn path(&self, slot: Slot) -> Vec<[f64; 2]> {
        let place = |state: &Match| state[At::fighter(slot)].position;
        self.states.iter().map(|state| [place(state).x.to_num(), place(state).y.to_num()]).collect()
    }

    pub fn health(&self, slot: Slot) -> i32 {
        self.states.last().unwrap().sides[slot].health
    }

    pub fn meter(&self) -> i32 {
        self.states.last().unwrap().sides[Slot::P1].meter
    }
}
