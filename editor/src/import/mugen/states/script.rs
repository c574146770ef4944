//! A character's states, their controllers and its commands, with every expression read.

use super::expression::{Expr, Read};
use super::triggers::{self, Vocabulary};
use crate::import::mugen::formats::command::{self, Command};
use crate::import::mugen::formats::text::{Notes, Place, Section};
use indexmap::IndexMap;
use std::collections::{BTreeMap, HashMap};

/// The state whose controllers start moves from commands.
pub const COMMAND_STATE: i32 = -1;

#[derive(Default)]
pub struct Script {
    pub states: BTreeMap<i32, State>,
    /// A name may be defined more than once.
    pub commands: IndexMap<String, Vec<Definition>>,
}

pub struct Definition {
    pub place: Place,
    pub command: Result<Command, String>,
}

pub struct State {
    pub number: i32,
    pub header: Parameters,
    pub controllers: Vec<Controller>,
}

/// A section whose values are lists of expressions.
pub struct Parameters {
    pub section: Section,
    values: HashMap<String, Result<Vec<Expr>, String>>,
}

pub struct Controller {
    /// Its `type`, in lower case.
    pub kind: String,
    pub parameters: Parameters,
    pub trigger: Expr,
    /// The trigger lines that could not be read.
    pub problems: Vec<(Place, String)>,
}

impl Parameters {
    fn new(section: Section, vocabulary: &Vocabulary) -> Self {
        let entries = section.entries.iter().rev().filter(|entry| !entry.key.starts_with("trigger"));
        let values = entries.map(|it| (it.key.clone(), triggers::parse(&it.value, vocabulary))).collect();
        Self { section, values }
    }

    /// Empty if the key is absent.
    pub fn list(&self, key: &str) -> Result<&[Expr], String> {
        match self.section.text(key).and(self.values.get(key)) {
            Some(Ok(list)) => Ok(list),
            Some(Err(why)) => Err(format!("in `{key}`, {why}")),
            None => Ok(&[]),
        }
    }

    /// The first value, if it is a plain number. Anything else does not count as translated.
    pub fn constant(&self, key: &str) -> Option<f64> {
        let number = self.values.get(key)?.as_ref().ok()?.first()?.number()?;
        self.section.text(key).and(Some(number))
    }

    pub fn all(&self) -> impl Iterator<Item = &Expr> {
        self.values.values().flatten().flatten()
    }

    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.all().flat_map(Expr::reads)
    }
}

impl Controller {
    fn new(section: Section, state: i32, vocabulary: &Vocabulary) -> Self {
        let (mut groups, mut problems) = (HashMap::<&str, Vec<Expr>>::new(), Vec::new());
        for entry in &section.entries {
            let Some(group) = entry.key.strip_prefix("trigger") else { continue };
            let line = triggers::parse(entry.take(), vocabulary).map(|mut list| list.swap_remove(0));
            groups.entry(group).or_default().push(line.unwrap_or_else(|why| {
                // A move that can be started too freely is better than one that cannot be started.
                let assumed = state == COMMAND_STATE && group == "all";
                problems.push((entry.place.clone(), format!("{why}, so the line counts as {assumed}")));
                assumed.into()
            }));
        }
        let shared = groups.remove("all").unwrap_or_default();
        let numbered = (1..).map_while(|number: u32| groups.remove(&*number.to_string()).map(Expr::all));
        let trigger = Expr::all(shared.into_iter().chain([Expr::any(numbered)]));
        section.text("ignorehitpause");
        Self {
            kind: section.word("type"),
            trigger,
            problems,
            parameters: Parameters::new(section, vocabulary),
        }
    }

    pub fn section(&self) -> &Section {
        &self.parameters.section
    }

    pub fn place(&self) -> &Place {
        &self.section().place
    }

    /// Its `type`, as the author spelled it.
    pub fn name(&self) -> &str {
        self.section().text("type").unwrap_or("a controller with no type")
    }

    /// The words after the comma in its header.
    pub fn label(&self) -> Option<&str> {
        let label = self.section().argument.split_once(',')?.1.trim();
        label.starts_with(char::is_alphabetic).then_some(label)
    }

    pub fn changes_state(&self) -> bool {
        self.kind == "changestate" || self.kind == "selfstate"
    }

    pub fn note_problems(&self, notes: &mut Notes) {
        for (place, why) in &self.problems {
            notes.add(place, why);
        }
    }

    pub fn note_left_out(&self, why: &str, notes: &mut Notes) {
        notes.add(self.place(), format!("{} is left out: {why}", self.name()));
    }
}

impl State {
    pub fn place(&self) -> &Place {
        &self.header.section.place
    }

    /// The letter that the header gives for `type`, `physics` or `movetype`.
    pub fn letter(&self, key: &str, default: char) -> char {
        self.header.section.word(key).chars().next().unwrap_or(default)
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Controller> {
        self.controllers.iter().filter(move |controller| controller.kind == kind)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.of_kind(kind).next().is_some()
    }

    /// The states that it changes to by a plain number.
    pub fn targets(&self) -> impl Iterator<Item = i32> {
        let keys = |controller: &Controller| match &*controller.kind {
            "changestate" => Some("value"),
            "hitdef" | "reversaldef" => Some("p1stateno"),
            _ => None,
        };
        self.controllers.iter().filter_map(move |it| Some(it.parameters.constant(keys(it)?)? as i32))
    }
}

impl Script {
    /// Takes in one file's states and commands.
    pub fn add(&mut self, sections: Vec<Section>, vocabulary: &Vocabulary, notes: &mut Notes) {
        let mut current = None;
        for section in sections {
            match &*section.kind {
                "statedef" => {
                    let number = section.argument.split(',').next().and_then(|it| it.trim().parse().ok());
                    current = number.filter(|number| !self.states.contains_key(number));
                    match current {
                        Some(number) => {
                            let header = Parameters::new(section, vocabulary);
                            self.states.insert(number, State { number, header, controllers: Vec::new() });
                        }
                        None => notes
                            .add(&section.place, "this state has no number, or one that is already taken"),
                    }
                }
                "state" => {
                    if let Some(state) = current.and_then(|number| self.states.get_mut(&number)) {
                        state.controllers.push(Controller::new(section, state.number, vocabulary));
                    }
                }
                "command" => self.add_command(&section),
                "remap" => {
                    for entry in section.entries.iter().filter(|it| !it.value.eq_ignore_ascii_case(&it.key)) {
                        notes.add(&entry.place, "buttons are not remapped: the game's keys say what each is");
                    }
                }
                _ => {}
            }
        }
    }

    fn add_command(&mut self, section: &Section) {
        let (Some(name), Some(text)) = (section.text("name"), section.text("command")) else { return };
        let command =
            command::parse(text).and_then(|command| match (&command, &section.numbers("time")[..]) {
                // Authors tell that the computer is playing by commands that no hand could make.
                (Command::Pressed(press), &[time])
                    if time + 1.0 < press.motion.len().max(press.presses) as f64 =>
                {
                    Err("it has more steps than ticks".into())
                }
                _ => Ok(command),
            });
        self.commands
            .entry(name.into())
            .or_default()
            .push(Definition { place: section.place.clone(), command });
    }

    pub fn definitions(&self, name: &str) -> impl Iterator<Item = &Command> {
        self.commands.get(name).into_iter().flatten().flat_map(|definition| &definition.command)
    }

    /// The character's own state of this number, unless it is one whose work the game's shared moves do.
    pub fn own(&self, number: i32) -> Option<&State> {
        let shared = number < 100 || (120..=155).contains(&number) || (5000..6000).contains(&number);
        self.states.get(&number).filter(|_| !shared)
    }
}
