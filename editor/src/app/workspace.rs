//! What every panel draws from, and how it asks for changes.

use super::{Command, Selection};
use crate::document::{Document, Edit, MoveEdit};
use crate::lab::Playback;
use crate::panels::Outlines;
use kumite_engine::Game;
use kumite_engine::rules::{Fighter, Move};
use kumite_runtime::draw::{Sprite, Textures};

/// Something that a panel asks for. It is done when every panel has been drawn.
#[derive(Debug)]
pub enum Request {
    /// The edits made while a mouse button stays down undo as one.
    Edit(Edit),
    /// An edit, and what to select if it succeeds.
    EditThen(Edit, Selection),
    Command(Command),
    /// Reads a file that has just been put into the game, without waiting for the watcher.
    Reload(String),
    Watch(Playback),
    /// A line for the status bar.
    Say(String),
    /// The same, for something that went wrong.
    Complain(String),
}

pub struct Workspace<'a> {
    pub document: &'a Document,
    pub selection: &'a mut Selection,
    pub textures: &'a mut Textures,
    pub outlines: &'a mut Outlines,
    pub requests: &'a mut Vec<Request>,
}

impl<'a> Workspace<'a> {
    pub fn game(&self) -> &'a Game {
        self.document.game()
    }

    /// The selected fighter and move.
    pub fn current(&self) -> Option<(&'a Fighter, &'a Move)> {
        self.selection.moved.compiled(self.game())
    }

    /// The rectangle around what a sprite has drawn in it, with y up; none if it is empty or not yet known.
    pub fn art_bounds(&mut self, sprite: &Sprite) -> Option<egui::Rect> {
        self.outlines.bounds(self.textures, sprite)
    }

    pub fn edit(&mut self, edit: Edit) {
        self.requests.push(Request::Edit(edit));
    }

    /// Edits the selected move.
    pub fn edit_move(&mut self, edit: MoveEdit) {
        self.edit(Edit::Move(self.selection.moved.clone(), edit));
    }

    /// Makes an edit, and if it succeeds changes the selection.
    pub fn edit_then(&mut self, edit: Edit, select: impl FnOnce(&mut Selection)) {
        let mut selection = self.selection.clone();
        select(&mut selection);
        self.requests.push(Request::EditThen(edit, selection));
    }

    pub fn run(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    /// Plays a match in the preview.
    pub fn watch(&mut self, playback: Playback) {
        self.requests.push(Request::Watch(playback));
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.requests.push(Request::Say(text.into()));
    }

    pub fn complain(&mut self, text: impl Into<String>) {
        self.requests.push(Request::Complain(text.into()));
    }
}
