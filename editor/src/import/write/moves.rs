//! A move for each animation, and the shared moves again where the art's own frames should play.

use super::stances::SQUASH;
use super::text::{areas, numbers};
use super::{MOVE_SCHEMA, Sheet, Writer};
use crate::import::role::Role;
use anyhow::Result;
use kumite_engine::data::{BoxKind, FrameDef, Phase, Repeat, Stance};
use kumite_engine::rules::Move;
use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

fn frame(sheet: &Sheet, index: usize, ticks: u16) -> Table {
    let sprite = format!("{}:{}", sheet.name, sheet.cells[index].number);
    Table::from_iter([("sprite", value(sprite)), ("ticks", value(i64::from(ticks)))])
}

fn frames(sheet: &Sheet, played: &[usize]) -> Vec<Table> {
    let ticks = sheet.plan.ticks(sheet.clip, played);
    played.iter().zip(ticks).map(|(&index, ticks)| frame(sheet, index, ticks)).collect()
}

/// What a frame has beside its picture and its length.
fn extras(def: &FrameDef) -> Result<Table> {
    let plain = FrameDef { sprite: None, label: None, ..def.clone() };
    let written = plain.serialize(toml_edit::ser::ValueSerializer::new())?;
    let mut table = Item::from(written).into_table().unwrap_or_default();
    table.remove("ticks");
    Ok(table)
}

impl Sheet<'_> {
    fn hits_on(&self, frame: usize) -> bool {
        self.clip.frames[frame].boxes.iter().any(|(kind, _)| kind.bit() & BoxKind::HITTING != 0)
    }

    pub fn hits(&self) -> bool {
        (0..self.clip.frames.len()).any(|frame| self.hits_on(frame))
    }

    /// The frames of a crouch, without those that go down into it.
    pub(super) fn crouched(&self) -> Vec<usize> {
        let height = |&index: &usize| self.clip.frames[index].picture.bounds.size()[1];
        let lowest = self.clip.order.iter().map(height).filter(|&it| it > 0).min().unwrap_or(0);
        let is_low = |index: &usize| (lowest..=lowest + lowest / 10).contains(&height(index));
        self.clip.order.iter().copied().filter(is_low).collect()
    }
}

impl Writer<'_> {
    /// The move that keeps an animation exactly as it is in the source.
    pub fn kept_move(&self, sheet: &Sheet) -> String {
        let mut file = DocumentMut::new();
        file["name"] = value(&sheet.plan.name);
        if let Some(input) = &sheet.input {
            file["input"] = value(input);
        }
        if sheet.hits() && self.rules.file.classes.iter().any(|class| class == "normal") {
            file["class"] = value("normal");
        }
        let played = &sheet.clip.order;
        let mut frames = frames(sheet, played);
        if let Some(first) = played.iter().position(|&index| sheet.hits_on(index)) {
            let last = played.iter().rposition(|&index| sheet.hits_on(index)).unwrap_or(first);
            for (place, frame) in frames.iter_mut().enumerate() {
                let later = if place > last { Phase::Recovery } else { Phase::Active };
                frame["phase"] = value(if place < first { Phase::Startup } else { later }.word());
            }
        }
        self.add_boxes(sheet, played, &mut frames, BoxKind::ALL.iter().copied());
        file["frames"] = ArrayOfTables::from_iter(frames).into();
        if sheet.hits() {
            let mut hits = Table::from_iter([("main", Table::from_iter([("damage", value(50))]))]);
            hits.set_implicit(true);
            file["hits"] = hits.into();
        }
        format!("{MOVE_SCHEMA}{file}")
    }

    fn add_boxes(
        &self,
        sheet: &Sheet,
        played: &[usize],
        frames: &mut [Table],
        kinds: impl Iterator<Item = BoxKind>,
    ) {
        for kind in kinds {
            let mut carried = Vec::new();
            for (&index, frame) in played.iter().zip(&mut *frames) {
                let boxes = self.boxes(sheet, index, kind);
                if boxes != carried {
                    frame[kind.word()] = value(areas(boxes.iter().copied()));
                }
                carried = if kind.reaches_out() { Vec::new() } else { boxes };
            }
        }
    }

    /// Each shared move that would skip or mistime the art's frames, by id.
    pub fn shared_moves(&self) -> Result<Vec<(String, String)>> {
        let mut files = Vec::new();
        for shared in &self.base.moves {
            files.extend(self.shared_move(shared)?.map(|text| (shared.id.clone(), text)));
        }
        Ok(files)
    }

    /// The role whose sheet is all that a shared move shows.
    fn role_of(&self, shared: &Move) -> Option<Role> {
        let sheet = shared.frames[0].picture.as_ref()?.sheet;
        let only = shared.frames.iter().all(|frame| frame.picture.is_some_and(|it| it.sheet == sheet));
        let name = &self.base.art.sheets.keys()[sheet.index()];
        Role::ALL.iter().copied().find(|role| only && role.sheet() == name)
    }

    fn shared_move(&self, shared: &Move) -> Result<Option<String>> {
        let def = &shared.file;
        let loops = !matches!(def.repeat, None | Some(Repeat::Whole(false)));
        let crouches = shared.stance == Stance::Crouch;
        let Some(role) = self.role_of(shared) else { return Ok(None) };
        let own = match role {
            Role::Block if crouches => self.with_role(Role::CrouchBlock).or(self.with_role(role)),
            Role::Walk => self.with_role(role).or(self.with_role(Role::Run)),
            Role::WalkBack => {
                self.with_role(role).or(self.with_role(Role::Walk)).or(self.with_role(Role::Run))
            }
            Role::Run => self.with_role(role).or(self.with_role(Role::Walk)),
            _ => self.with_role(role),
        };
        let Some(sheet) = own else { return Ok(None) };
        let mut played = match role {
            Role::Idle | Role::Walk | Role::WalkBack | Role::Run | Role::Dizzy if loops => {
                sheet.clip.order.clone()
            }
            Role::Hit | Role::Intro | Role::Win | Role::Lose => sheet.clip.order.clone(),
            Role::Crouch if loops => sheet.crouched(),
            Role::Block if shared.stance != Stance::Air => vec![sheet.clip.frames.len() - 1],
            _ => return Ok(None),
        };
        if role == Role::WalkBack && sheet.plan.role != Some(role) {
            played.reverse();
        }
        // A move whose later frames do more than show a picture is left to take the cells as far along.
        let first = extras(&def.frames[0])?;
        let later = def.frames[1..].iter().map(extras).collect::<Result<Vec<_>>>()?;
        if def.frames[0].until.is_some() || later.iter().any(|it| !it.is_empty()) {
            return Ok(None);
        }
        // What happens on the first frame happens once, so the loop goes round to the second.
        let lap = if let Some(Repeat::From(label)) = &def.repeat { Some(label) } else { None };
        if lap.is_some() {
            played.truncate(kumite_engine::limits::FRAMES - 1);
            played.push(played[0]);
        }
        let mut frames = frames(sheet, &played);
        let is_upright = !matches!(sheet.plan.role, Some(Role::Crouch | Role::CrouchBlock));
        if crouches && is_upright {
            frames.iter_mut().for_each(|frame| frame["scale"] = value(numbers([1.0, SQUASH])));
        } else {
            let reached = BoxKind::ALL.iter().copied().filter(|kind| !kind.reaches_out());
            self.add_boxes(sheet, &played, &mut frames, reached);
        }
        frames[0].extend(first);
        if let Some(label) = lap {
            frames[1]["label"] = value(label);
        }
        let mut file = DocumentMut::new();
        file["extends"] = value(&shared.id);
        file["frames"] = ArrayOfTables::from_iter(frames).into();
        Ok(Some(format!("{MOVE_SCHEMA}{file}")))
    }
}
