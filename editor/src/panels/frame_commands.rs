//! The commands that act on the selected frames and boxes, and their clipboard.

use super::canvas::{area_of, areas, snapped};
use super::outline;
use crate::app::{Command, Page, Workspace};
use crate::document::{Edit, KeyPath, MoveEdit, copy_frames};
use anyhow::{Context as _, Result, ensure};
use egui::Context;
use kumite_engine::data::{Area, BoxKind, Phase};
use kumite_engine::rules::{Fighter, Frame, Move};
use kumite_runtime::draw::Sprite;
use std::collections::BTreeMap;
use toml::Table;

type Boxes = BTreeMap<BoxKind, Vec<Area>>;

/// What was last copied. It can be pasted into any frame, move or fighter.
#[derive(Default)]
pub enum Clipboard {
    #[default]
    Empty,
    Boxes(Boxes),
    Frames(Vec<Table>),
}

/// Adds a frame after the one on the canvas, with its timing and the boxes that are reached, and nothing that it does.
pub(super) fn add_frame(workspace: &mut Workspace, sprite: Option<String>) -> Result<()> {
    let frame = workspace.selection.frame;
    let mut made = copy_frames(workspace.document, &workspace.selection.moved, frame..=frame)?;
    let reached = |key: &str| BoxKind::ALL.iter().any(|kind| kind.word() == key && !kind.reaches_out());
    made[0].retain(|key, _| matches!(key, "sprite" | "phase" | "ticks") || reached(key));
    made[0].extend(sprite.map(|sprite| ("sprite".into(), sprite.into())));
    insert(workspace, frame + 1, made);
    Ok(())
}

/// The frame's selected boxes, or the others.
fn boxes_where(workspace: &Workspace, frame: &Frame, selected: bool) -> Boxes {
    let chosen = &workspace.selection.boxes;
    let of_kind = |kind| {
        let each = areas(frame, kind).into_iter().enumerate();
        (
            kind,
            each.filter(|(index, _)| chosen.contains(&(kind, *index)) == selected)
                .map(|(_, area)| area)
                .collect(),
        )
    };
    chosen.iter().map(|&(kind, _)| of_kind(kind)).collect()
}

fn setting(workspace: &Workspace, frames: std::ops::RangeInclusive<usize>, boxes: Boxes) -> Edit {
    let edit = |(kind, boxes)| {
        Edit::Move(workspace.selection.moved.clone(), MoveEdit::Boxes { frames: frames.clone(), kind, boxes })
    };
    Edit::Several(boxes.into_iter().map(edit).collect())
}

impl Clipboard {
    pub fn run(&mut self, context: &Context, workspace: &mut Workspace, command: Command) {
        let Some((fighter, current)) = workspace.current().filter(|_| workspace.selection.page == Page::Move)
        else {
            return;
        };
        let result = match command {
            Command::Copy => self.copy(context, workspace, current),
            Command::Cut => self.copy(context, workspace, current).map(|()| {
                workspace.run(if workspace.selection.boxes.is_empty() {
                    Command::DeleteFrames
                } else {
                    Command::DeleteBoxes
                });
            }),
            Command::Paste => self.paste(workspace, fighter, current),
            _ => on_boxes(workspace, fighter, current, command)
                .and_then(|()| on_frames(workspace, fighter, current, command)),
        };
        if let Err(error) = result {
            workspace.complain(format!("{}: {error:#}", command.label()));
        }
    }

    fn copy(&mut self, context: &Context, workspace: &mut Workspace, current: &Move) -> Result<()> {
        let selection = &workspace.selection;
        // The system's clipboard gets it as TOML. The window reports a paste only when that holds text.
        let (text, said) = if selection.boxes.is_empty() {
            let frames = copy_frames(workspace.document, &selection.moved, selection.frames())?;
            let copied = (
                toml::to_string(&BTreeMap::from([("frames", &frames)]))?,
                crate::plural::counted(frames.len(), "frame"),
            );
            *self = Self::Frames(frames);
            copied
        } else {
            let boxes = boxes_where(workspace, &current.frames[selection.frame], true);
            let copied =
                (toml::to_string(&boxes)?, format!("{} of the frame's boxes", selection.boxes.len()));
            *self = Self::Boxes(boxes);
            copied
        };
        context.copy_text(text);
        workspace.say(format!("Copied {said}"));
        Ok(())
    }

    fn paste(&self, workspace: &mut Workspace, fighter: &Fighter, current: &Move) -> Result<()> {
        let (moved, range) = (workspace.selection.moved.clone(), workspace.selection.frames());
        match self {
            Self::Empty => anyhow::bail!("copy some boxes or frames first"),
            Self::Boxes(copied) => {
                let (mut edits, mut pasted) = (Vec::new(), Vec::new());
                for (&kind, copied) in copied {
                    let joined = |frame: usize| {
                        let mut own = areas(&current.frames[frame], kind);
                        own.retain(|area| !copied.contains(area));
                        [own, copied.clone()].concat()
                    };
                    let count = joined(workspace.selection.frame).len();
                    pasted.extend((count - copied.len()..count).map(|index| (kind, index)));
                    let (first, boxes) = (*range.start(), range.clone().map(joined).collect());
                    edits.push(Edit::Move(moved.clone(), MoveEdit::BoxesOfEach { first, kind, boxes }));
                }
                workspace.edit_then(Edit::Several(edits), |selection| selection.boxes = pasted);
            }
            Self::Frames(frames) => {
                let (mut frames, at) = (frames.clone(), range.end() + 1);
                // Another fighter may lack the sheet, and then its own picture goes on showing.
                let has_sheet = |sprite: &str| {
                    sprite == "none"
                        || fighter.art.sheets.contains_key(sprite.split(':').next().unwrap_or_default())
                };
                frames.iter_mut().for_each(|frame| {
                    frame.retain(|key, value| key != "sprite" || value.as_str().is_some_and(has_sheet))
                });
                insert(workspace, at, frames);
            }
        }
        Ok(())
    }
}

fn insert(workspace: &mut Workspace, at: usize, frames: Vec<Table>) {
    let (moved, last) = (workspace.selection.moved.clone(), at + frames.len() - 1);
    workspace.edit_then(Edit::Move(moved, MoveEdit::InsertFrames { at, frames }), |selection| {
        selection.select_frame(at);
        selection.anchor = (last > at).then_some(last);
    });
}

fn on_boxes(workspace: &mut Workspace, fighter: &Fighter, current: &Move, command: Command) -> Result<()> {
    let (index, range) = (workspace.selection.frame, workspace.selection.frames());
    let frame = &current.frames[index];
    match command {
        Command::SelectAllBoxes => {
            let of_kind = |&kind| (0..frame.boxes_of(kind).count()).map(move |index| (kind, index));
            workspace.selection.boxes = BoxKind::ALL.iter().flat_map(of_kind).collect();
        }
        Command::DeleteBoxes => {
            ensure!(
                !workspace.selection.boxes.is_empty(),
                "select a box first; Shift+Delete deletes the frame"
            );
            workspace
                .edit_then(setting(workspace, index..=index, boxes_where(workspace, frame, false)), |it| {
                    it.boxes.clear()
                });
        }
        Command::ApplyToRange => {
            ensure!(range.start() != range.end(), "Shift-click another frame first, to select a range");
            let kinds: Vec<BoxKind> = workspace.selection.boxes.iter().map(|&(kind, _)| kind).collect();
            let applied = BoxKind::ALL.iter().filter(|kind| kinds.is_empty() || kinds.contains(kind));
            workspace.edit(setting(
                workspace,
                range,
                applied.map(|&kind| (kind, areas(frame, kind))).collect(),
            ));
        }
        Command::ProposeHurt => {
            let kind = if current.spawned.is_some() { BoxKind::ProjectileHurt } else { BoxKind::Hurt };
            let (first, mut boxes) = (*range.start(), Vec::new());
            for index in range {
                let picture = current.frames[index].picture.context("a frame has no picture")?;
                let cover = outline::cover(workspace.textures, &Sprite::of(&fighter.art, picture, 0));
                boxes.push(cover.into_iter().filter_map(|rect| area_of(snapped(rect, 1.0))).collect());
            }
            workspace.edit_move(MoveEdit::BoxesOfEach { first, kind, boxes });
        }
        _ => {}
    }
    Ok(())
}

fn on_frames(workspace: &mut Workspace, fighter: &Fighter, current: &Move, command: Command) -> Result<()> {
    let (moved, frames, frame) =
        (workspace.selection.moved.clone(), workspace.selection.frames(), workspace.selection.frame);
    let count = current.frames.len();
    match command {
        Command::PreviousFrame => workspace.selection.select_frame((frame + count - 1) % count),
        Command::NextFrame => workspace.selection.select_frame((frame + 1) % count),
        Command::DuplicateFrames => {
            insert(workspace, frames.end() + 1, copy_frames(workspace.document, &moved, frames)?)
        }
        Command::InsertFrame => {
            // The next cell of the sheet is nearly always the one that is wanted.
            let picture = current.frames[frame]
                .picture
                .filter(|it| it.cell + 1 < fighter.art.sheet(it.sheet).cells.count());
            add_frame(workspace, picture.map(|it| fighter.art.sprite_name(it.sheet, it.cell + 1)))?;
        }
        Command::DeleteFrames => {
            let first = *frames.start();
            workspace
                .edit_then(Edit::Move(moved, MoveEdit::DeleteFrames(frames)), |it| it.select_frame(first));
        }
        Command::FrameEarlier | Command::FrameLater => {
            let to = if command == Command::FrameLater {
                (frame + 1).min(count - 1)
            } else {
                frame.saturating_sub(1)
            };
            workspace.edit_then(Edit::Move(moved, MoveEdit::MoveFrame { from: frame, to }), |it| {
                it.select_frame(to)
            });
        }
        Command::Shorten | Command::Lengthen => {
            let change = if command == Command::Lengthen { 1 } else { -1 };
            let ticks = |frame: usize| {
                (current.frames[frame].ticks.to_num::<i64>() + change)
                    .clamp(1, kumite_engine::limits::FRAME_TICKS.into())
            };
            workspace.edit(Edit::Several(
                frames.map(|frame| Edit::set(&moved, KeyPath::frame(frame, "ticks"), ticks(frame))).collect(),
            ));
        }
        Command::MarkStartup => workspace.edit_move(MoveEdit::Phase { frames, phase: Some(Phase::Startup) }),
        Command::MarkActive => workspace.edit_move(MoveEdit::Phase { frames, phase: Some(Phase::Active) }),
        Command::MarkRecovery => {
            workspace.edit_move(MoveEdit::Phase { frames, phase: Some(Phase::Recovery) })
        }
        _ => {}
    }
    Ok(())
}
