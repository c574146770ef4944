//! Every change that the editor can make.

use super::draft::Draft;
use super::{KeyPath, MoveRef, Subject, Template, cpu_table, frames, names, roster, timing};
use anyhow::Result;
use kumite_engine::data::{AiFile, Area, BoxKind, Phase};
use std::ops::RangeInclusive;
use toml::Value;

/// A typed change. Editing something inherited overrides it in the subject's own file.
#[derive(Clone, Debug)]
pub enum Edit {
    Set {
        subject: Subject,
        key: KeyPath,
        value: Value,
    },
    /// Goes back to the inherited or default value.
    Unset {
        subject: Subject,
        key: KeyPath,
    },
    Insert {
        subject: Subject,
        list: KeyPath,
        index: usize,
        value: Value,
    },
    Remove {
        subject: Subject,
        list: KeyPath,
        index: usize,
    },
    Reorder {
        subject: Subject,
        list: KeyPath,
        from: usize,
        to: usize,
    },
    /// Renames an entry of a table. References to a hit, sheet, variable or constant follow.
    RenameKey {
        subject: Subject,
        table: KeyPath,
        from: String,
        to: String,
    },
    Move(MoveRef, MoveEdit),
    /// `cells` are the sprites to use, and which of them is the active one.
    NewMove {
        made: MoveRef,
        template: Template,
        input: String,
        cells: Option<(Vec<String>, usize)>,
    },
    DuplicateMove {
        from: MoveRef,
        to: MoveRef,
    },
    RenameMove {
        moved: MoveRef,
        to: String,
    },
    /// Also takes it out of cancel lists.
    DeleteMove(MoveRef),
    /// Deletes the fighter's own file, so that the inherited move shows again.
    RevertMove(MoveRef),
    NewFighter {
        id: String,
        extends: String,
    },
    /// Writes these rows into the fighter's `ai.toml`.
    CpuTable {
        fighter: String,
        table: AiFile,
    },
    /// A whole file; none deletes it.
    Text {
        path: String,
        text: Option<String>,
    },
    /// All or none, undone as one.
    Several(Vec<Edit>),
}

/// A change to a move that keeps the rest of it right. None changes a frame that it does not name.
#[derive(Clone, Debug)]
pub enum MoveEdit {
    /// Boxes that hit are given a hit to carry.
    Boxes {
        frames: RangeInclusive<usize>,
        kind: BoxKind,
        boxes: Vec<Area>,
    },
    /// The same, with boxes of its own for each frame from `first` on.
    BoxesOfEach {
        first: usize,
        kind: BoxKind,
        boxes: Vec<Vec<Area>>,
    },
    Sprite {
        frame: usize,
        sprite: String,
    },
    Phase {
        frames: RangeInclusive<usize>,
        phase: Option<Phase>,
    },
    /// References to the old label follow.
    Label {
        frame: usize,
        label: Option<String>,
    },
    /// Frames from [`super::copy_frames`], of this move or another.
    InsertFrames {
        at: usize,
        frames: Vec<toml::Table>,
    },
    DeleteFrames(RangeInclusive<usize>),
    MoveFrame {
        from: usize,
        to: usize,
    },
    /// Changes frames or stun so that the move measures this.
    Measure(Figure, i32),
    /// The frames that carried the move's only hit go on carrying that one.
    AddHit(String),
}

/// A figure of frame data that can be typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Startup,
    Active,
    Recovery,
    Total,
    Damage,
    OnHit,
    OnBlock,
}

/// Gives an `id` to a game that has none. Its players' data is under its title, which is therefore recorded.
fn assign_game_id(draft: &mut Draft) -> Result<()> {
    let file = draft.layers(&Subject::Game)?.own;
    if let Some(title) = file.get("name").filter(|_| !file.contains_key("id")) {
        draft.set(&Subject::Game, &KeyPath::of("id"), crate::starter::generate_game_id())?;
        draft.set(&Subject::Game, &KeyPath::of("former_name"), title)?;
    }
    Ok(())
}

impl Edit {
    pub fn set(subject: impl Into<Subject>, key: KeyPath, value: impl Into<Value>) -> Self {
        Self::Set { subject: subject.into(), key, value: value.into() }
    }

    /// For the undo menu.
    pub fn label(&self) -> String {
        let name = |key: &KeyPath| key.last_field().unwrap_or("value").replace('_', " ");
        match self {
            Self::Set { key, .. } => format!("set {}", name(key)),
            Self::Unset { key, .. } => format!("revert {}", name(key)),
            Self::Insert { list, .. } => format!("add to {}", name(list)),
            Self::Remove { list, .. } => format!("remove from {}", name(list)),
            Self::Reorder { list, .. } => format!("reorder {}", name(list)),
            Self::RenameKey { from, .. } => format!("rename {from}"),
            Self::Move(_, MoveEdit::Boxes { kind, .. } | MoveEdit::BoxesOfEach { kind, .. }) => {
                format!("change {} boxes", kind.word())
            }
            Self::Move(_, MoveEdit::Sprite { .. }) => "set sprite".into(),
            Self::Move(_, MoveEdit::Phase { .. }) => "set phase".into(),
            Self::Move(_, MoveEdit::Label { .. }) => "set label".into(),
            Self::Move(_, MoveEdit::InsertFrames { .. }) => "insert frames".into(),
            Self::Move(_, MoveEdit::DeleteFrames(_)) => "delete frames".into(),
            Self::Move(_, MoveEdit::MoveFrame { .. }) => "reorder frames".into(),
            Self::Move(_, MoveEdit::Measure(..)) => "retime".into(),
            Self::Move(_, MoveEdit::AddHit(_)) => "add hit".into(),
            Self::NewMove { made: to, .. } | Self::DuplicateMove { to, .. } => format!("make {}", to.id),
            Self::RenameMove { moved, .. } => format!("rename {}", moved.id),
            Self::DeleteMove(moved) => format!("delete {}", moved.id),
            Self::RevertMove(moved) => format!("revert {}", moved.id),
            Self::NewFighter { id, .. } => format!("make {id}"),
            Self::CpuTable { .. } => "write out the default table".into(),
            Self::Text { path, .. } => format!("change {path}"),
            Self::Several(edits) => edits.first().map(Self::label).unwrap_or_default(),
        }
    }

    pub(super) fn apply(&self, draft: &mut Draft) -> Result<()> {
        match self {
            Self::Set { subject: Subject::Game, key, value } if *key == KeyPath::of("name") => {
                assign_game_id(draft)?;
                draft.set(&Subject::Game, key, value)
            }
            Self::Set { subject, key, value } => draft.set(subject, key, value),
            Self::Unset { subject, key } => draft.unset(subject, key),
            // A fighter's own `rules` would cut it off from the shared ones, present and future.
            Self::Insert { subject: subject @ Subject::Fighter(_), list, value, .. }
                if *list == KeyPath::of("rules") && list.get(&draft.layers(subject)?.own).is_none() =>
            {
                let list = KeyPath::of("added_rules");
                draft.change_list(subject, &list, |text| text.insert(&list, usize::MAX, value))
            }
            Self::Insert { subject, list, index, value } => {
                draft.change_list(subject, list, |it| it.insert(list, *index, value))
            }
            Self::Remove { subject, list, index } => {
                draft.change_list(subject, list, |text| text.remove(list, *index))?;
                let layers = draft.layers(subject)?;
                let says_nothing = list.get(&layers.own) == Some(&Value::Array(Vec::new()))
                    && list.get(&layers.inherited).is_none();
                // Deeper down an empty list can mean something, as `hurt = []` does.
                if says_nothing && list.0.len() == 1 && *subject != Subject::Game {
                    draft.unset(subject, list)
                } else {
                    Ok(())
                }
            }
            Self::Reorder { subject, list, from, to } => {
                draft.change_list(subject, list, |it| it.reorder(list, *from, *to))
            }
            Self::RenameKey { subject, table, from, to } => {
                names::rename_key(draft, subject, table, from, to)
            }
            Self::Move(moved, edit) => match edit {
                MoveEdit::Boxes { frames, kind, boxes } => frames::set_boxes(
                    draft,
                    moved,
                    *frames.start(),
                    *kind,
                    &vec![boxes.clone(); frames.clone().count()],
                ),
                MoveEdit::BoxesOfEach { first, kind, boxes } => {
                    frames::set_boxes(draft, moved, *first, *kind, boxes)
                }
                MoveEdit::Sprite { frame, sprite } => frames::set_sprite(draft, moved, *frame, sprite),
                MoveEdit::Phase { frames, phase } => frames.clone().try_for_each(|frame| match phase {
                    Some(phase) => draft.set(&moved.into(), &KeyPath::frame(frame, "phase"), phase),
                    None => draft.unset(&moved.into(), &KeyPath::frame(frame, "phase")),
                }),
                MoveEdit::Label { frame, label } => names::relabel(draft, moved, *frame, label.as_deref()),
                MoveEdit::InsertFrames { at, frames } => frames::insert(draft, moved, *at, frames),
                MoveEdit::DeleteFrames(frames) => frames::delete(draft, moved, frames.clone()),
                MoveEdit::MoveFrame { from, to } => frames::reorder(draft, moved, *from, *to),
                MoveEdit::Measure(figure, wanted) => timing::make_measure(draft, moved, *figure, *wanted),
                MoveEdit::AddHit(name) => frames::add_hit(draft, moved, name),
            },
            Self::NewMove { made, template, input, cells } => {
                roster::new_move(draft, made, *template, input, cells.as_ref())
            }
            Self::DuplicateMove { from, to } => roster::duplicate_move(draft, from, to),
            Self::RenameMove { moved, to } => names::rename_move(draft, moved, to),
            Self::DeleteMove(moved) => roster::delete_move(draft, moved),
            Self::RevertMove(moved) => roster::revert_move(draft, moved),
            Self::NewFighter { id, extends } => roster::new_fighter(draft, id, extends),
            Self::CpuTable { fighter, table } => cpu_table::write_out(draft, fighter, table),
            Self::Text { path, text } => {
                draft.put(path.clone(), text.clone());
                Ok(())
            }
            Self::Several(edits) => edits.iter().try_for_each(|edit| edit.apply(draft)),
        }
    }
}
