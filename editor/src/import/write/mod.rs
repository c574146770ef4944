//! From [`Artwork`] and its [`Plan`] to a fighter's files.

mod moves;
mod sheets;
mod stances;
mod text;

pub use sheets::{Cell, shelves};

use super::artwork::{Artwork, Clip};
use super::names::{Taken, slug};
use super::plan::{ClipPlan, Plan};
use super::role::Role;
use super::{Animation, Imported};
use crate::progress::Progress;
use anyhow::{Context, Result};
use kumite_engine::Game;
use kumite_engine::compile::NoMatch;
use kumite_engine::data::FileKind;
use kumite_engine::rules::{Fighter, GameRules};
use rayon::prelude::*;
use toml_edit::{DocumentMut, Table, value};

/// The first lines of files, by which a text editor finds their keys.
pub const FIGHTER_SCHEMA: &str = "#:schema ../../schemas/fighter.schema.json\n";
pub const MOVE_SCHEMA: &str = "#:schema ../../../schemas/move.schema.json\n";
/// What comes before the button in the inputs of animations that arrive with attack boxes.
const MOTIONS: [&str; 10] = ["5", "6", "4", "236", "214", "623", "421", "41236", "63214", "22"];

pub struct Writer<'a> {
    artwork: &'a Artwork,
    plan: &'a Plan,
    rules: &'a GameRules,
    /// The fighter with the shared moves.
    base: &'a Fighter,
    /// One for each animation.
    pub sheets: Vec<Sheet<'a>>,
}

/// An animation, and what it becomes.
pub struct Sheet<'a> {
    pub clip: &'a Clip,
    pub plan: &'a ClipPlan,
    pub name: String,
    pub move_id: String,
    /// Only a move with boxes that hit has one, since nothing else would start it.
    pub input: Option<String>,
    /// One for each of its frames.
    pub cells: Vec<Cell>,
    /// The designer has removed it, so no move is written to show it.
    pub is_absent: bool,
}

/// A sheet's entry in `fighter.toml`, and its image.
pub struct Drawn {
    pub name: String,
    pub table: Table,
    pub path: String,
    pub png: Vec<u8>,
}

pub fn image_path(sheet: &str) -> String {
    format!("sprites/{sheet}.png")
}

/// The fighter whose moves an imported one inherits.
pub fn shared_fighter(game: &Game) -> Result<&Fighter> {
    game.fighters.values().find(|it| it.file.placeholder).map(|it| &**it).context(
        "the game has no working fighter with the shared moves: copy `characters/common` from a new game",
    )
}

pub fn move_path(id: &str) -> String {
    format!("moves/{id}.toml")
}

impl<'a> Writer<'a> {
    /// `beside` is a fighter whose names of sheets and moves are to be kept clear of.
    pub fn new(
        artwork: &'a Artwork,
        plan: &'a Plan,
        game: &'a Game,
        beside: Option<&Fighter>,
    ) -> Result<Self> {
        let rules = game.rules.as_deref().ok_or(NoMatch::NoRules)?;
        let base = shared_fighter(game)?;
        let others = || beside.into_iter().chain([base]);
        let moves = others().flat_map(|it| &it.moves).map(|it| &it.id);
        let mut ids: Taken = moves.chain(&rules.file.classes).collect();
        let names = others().flat_map(|it| it.file.sheets.keys()).map(String::as_str);
        let mut names: Taken = names.chain(Role::ALL.iter().map(|role| role.sheet())).collect();
        let free = |taken: &mut Taken, name: &str| {
            let name = slug(name);
            taken.take_like(&name, |number| {
                format!("{name}_art{}", if number > 2 { number.to_string() } else { "".into() })
            })
        };
        let buttons = &rules.file.buttons;
        let mut used: Taken = others().flat_map(|it| &it.moves).flat_map(|it| it.file.input.iter()).collect();
        let inputs =
            MOTIONS.iter().flat_map(|motion| buttons.iter().map(move |button| format!("{motion}{button}")));
        let mut inputs = inputs.filter(|input| used.take(input));
        let sheets = artwork.clips.iter().zip(&plan.clips).map(|(clip, plan)| {
            let placed = clip.frames.iter().zip(&plan.origins).enumerate();
            let cells = placed.map(|(number, (frame, &origin))| Cell {
                number,
                picture: frame.picture.clone(),
                origin,
            });
            let name = plan.role.map_or_else(|| free(&mut names, &plan.name), |role| role.sheet().into());
            let move_id = free(&mut ids, &plan.name);
            let sheet =
                Sheet { clip, plan, name, move_id, input: None, cells: cells.collect(), is_absent: false };
            Sheet { input: sheet.hits().then(|| inputs.next()).flatten(), ..sheet }
        });
        let writer = Self { artwork, plan, rules, base, sheets: sheets.collect() };
        writer.check_boxes()?;
        Ok(writer)
    }

    fn with_role(&self, role: Role) -> Option<&Sheet<'a>> {
        self.sheets.iter().find(|sheet| sheet.plan.role == Some(role) && !sheet.is_absent)
    }

    /// The sheet and the frame that the fighter is measured by.
    fn standing(&self) -> (&Sheet<'a>, usize) {
        let sheet = &self.sheets[self.plan.standing];
        (sheet, sheet.cells.iter().position(|cell| !cell.picture.bounds.is_empty()).unwrap_or(0))
    }

    /// A fighter with none is left as the shared figure.
    fn has_pictures(&self) -> bool {
        self.standing().0.clip.visible().next().is_some()
    }

    pub fn draw(&self, name: &str, cells: &[Cell]) -> Result<Drawn> {
        let sheets::Layout { png, keys } =
            sheets::lay_out(cells).with_context(|| format!("cannot lay out `{name}`"))?;
        let path = image_path(name);
        let mut table = Table::from_iter([("image", value(&path))]);
        table.extend(keys);
        if self.plan.scale != 1.0 {
            table["scale"] = value(self.plan.scale.to_string().parse::<toml_edit::Value>()?);
        }
        if self.plan.scale < 1.0 {
            table["filter"] = value("linear");
        }
        if self.plan.faces_left {
            table["faces_left"] = value(true);
        }
        Ok(Drawn { name: name.into(), table, path, png })
    }

    /// Every fallback ends at `idle`, so a fighter with no such animation stands in one picture.
    pub fn still_idle(&self) -> Option<Cell> {
        let (sheet, frame) = self.standing();
        (self.with_role(Role::Idle).is_none() && self.has_pictures())
            .then(|| Cell { number: 0, ..sheet.cells[frame].clone() })
    }

    /// What was made of each animation, and what was passed over.
    pub fn report(&self) -> Imported {
        let animations = self.sheets.iter().map(|sheet| Animation {
            name: sheet.clip.name.clone(),
            move_id: sheet.move_id.clone(),
            frames: sheet.clip.order.len(),
        });
        Imported {
            files: Vec::new(),
            animations: animations.collect(),
            skipped: self.artwork.skipped.clone(),
        }
    }

    /// The whole of a new fighter.
    pub fn fighter(&self, progress: &Progress) -> Result<Imported> {
        progress.begin("Writing", self.sheets.len());
        let draw = |sheet: &Sheet| {
            progress.advance(1)?;
            self.draw(&sheet.name, &sheet.cells)
        };
        let mut drawn =
            Vec::from_iter(self.still_idle().map(|cell| self.draw(Role::Idle.sheet(), &[cell])).transpose()?);
        // A few at a time, since each is a whole image in memory.
        for sheets in self.sheets.chunks(4) {
            drawn.extend(sheets.par_iter().map(draw).collect::<Result<Vec<_>>>()?);
        }
        let mut imported = self.report();
        let mut sheets = Table::new();
        sheets.set_implicit(true);
        for Drawn { name, table, path, png } in drawn {
            sheets.insert(&name, table.into());
            imported.files.push((path, png));
        }
        let mut file = DocumentMut::new();
        file["format"] = value(i64::from(FileKind::Game.current_version()));
        file["extends"] = value(&*self.base.id);
        if self.has_pictures() {
            file["boxes"] = self.stances().into();
        }
        file["sheets"] = sheets.into();
        let kept = self.sheets.iter().map(|sheet| (sheet.move_id.clone(), self.kept_move(sheet)));
        let moves = kept.chain(self.shared_moves()?).map(|(id, text)| (move_path(&id), text));
        let texts = moves.chain([("fighter.toml".into(), format!("{FIGHTER_SCHEMA}{file}"))]);
        imported.files.extend(texts.map(|(path, text)| (path, text.into_bytes())));
        Ok(imported)
    }
}
