//! One pass over everything that the commands reach.

use super::attributes::Attributes;
use super::buttons::Layout;
use super::draft::Draft;
use super::entries::Entry;
use super::expression::{Expr, Read};
use super::script::{COMMAND_STATE, Controller, Script, State};
use super::triggers::running_time;
use super::{Budget, Setting};
use crate::import::mugen::formats::text::Notes;
use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use kumite_engine::compile::check_id;
use kumite_engine::data::{ActionDef, Event, MoveFile, RuleDef, Several, Table, VariableDef};
use kumite_engine::limits;
use std::collections::{BTreeSet, HashMap, HashSet};

/// MUGEN's common states, and the shared moves that do their work.
const SHARED: [(i32, &[&str]); 9] = [
    (0, &["stand"]),
    (11, &["crouch"]),
    (20, &["walk", "walk_back"]),
    (40, &["jump"]),
    (50, &["jump_up", "jump_forward", "jump_back", "fall"]),
    (52, &["land"]),
    (100, &["run"]),
    (105, &["backstep"]),
    (106, &[]),
];
const MOST_MOVES_OF_A_STATE: usize = 12;

pub struct Source<'a> {
    pub setting: &'a Setting<'a>,
    pub script: &'a Script,
    pub layout: &'a Layout<'a>,
    pub budget: &'a Budget,
    pub entries: &'a [Entry],
    /// The controllers of the command state that run on every tick, as those of -2 and -3 do.
    pub others: &'a [usize],
}

#[derive(Default)]
pub struct Translated {
    pub moves: Vec<StateMove>,
    pub variables: Table<VariableDef>,
    pub rules: Vec<RuleDef>,
}

pub struct StateMove {
    pub id: String,
    pub state: i32,
    pub file: MoveFile,
    /// The action that it shows frame for frame, boxes and all, if it does.
    pub keeps: Option<i32>,
}

/// What expressions can name.
#[derive(Default, PartialEq)]
pub struct Known {
    /// Each with its state.
    pub moves: BTreeSet<(i32, String)>,
    pub variables: BTreeSet<String>,
    /// Each with its projectile's or helper's id.
    pub projectiles: BTreeSet<(i32, String)>,
}

impl Known {
    /// Shrinking is sure to settle, where growing and shrinking by turns may not.
    pub fn keep_only(&mut self, other: &Self) {
        self.moves.retain(|it| other.moves.contains(it));
        self.variables.retain(|it| other.variables.contains(it));
        self.projectiles.retain(|it| other.projectiles.contains(it));
    }
}

/// A state makes more than one move if it can be in play in more than one way.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Part {
    pub state: i32,
    pub follow_up: bool,
    pub helper: bool,
    /// The `HitDef` that is still active from the state before: its state, and its place there.
    pub carried: Option<(i32, usize)>,
    pub resumed: Option<Resumed>,
}

/// Where a state goes on after a `ChangeAnim`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Resumed {
    pub action: i32,
    pub element: usize,
    pub time: usize,
    /// The controller that changed the animation.
    pub after: usize,
}

pub struct Wanted {
    pub id: String,
    pub name: String,
    /// Whether it begins on the floor.
    pub grounded: bool,
}

/// How a command starts a move.
#[derive(Default)]
pub struct Start<'a> {
    pub inputs: IndexSet<&'a String>,
    pub requires: Vec<Expr>,
    pub cost: f64,
    label: Option<&'a String>,
}

pub struct Pass<'a> {
    pub source: &'a Source<'a>,
    known: &'a Known,
    pub found: Known,
    pub notes: Notes,
    /// By state, and whether it is a follow-up.
    pub starts: IndexMap<(i32, bool), Start<'a>>,
    pub wanted: IndexMap<Part, Wanted>,
    pub moves: Vec<StateMove>,
    taken: HashSet<String>,
}

pub fn run(source: &Source, known: &Known) -> Result<(Translated, Known, Notes)> {
    let Setting { game, base, .. } = source.setting;
    let taken = base.moves.iter().map(|it| &it.id).chain(game.file.classes.iter());
    let taken = taken.map(|id| id.to_lowercase()).collect();
    let (found, notes, starts, wanted, moves) = Default::default();
    let mut pass = Pass { source, known, found, notes, starts, wanted, moves, taken };
    pass.gather_starts();
    let rules = pass.fighter_rules();
    let mut done = 0;
    while let Some((&part, _)) = pass.wanted.get_index(done) {
        let made = Draft::new(&mut pass, part)?.finish()?;
        pass.found.moves.insert((part.state, made.id.clone()));
        pass.moves.push(made);
        done += 1;
    }
    pass.drop_orphans();
    super::cancels::place_follow_ups(&mut pass.moves);
    super::cancels::name_classes(&mut pass.moves);
    pass.note_unreached();
    let bounds = |name: &String| {
        let decimal = name.starts_with('f');
        (name.clone(), VariableDef { min: -i16::MAX, max: i16::MAX, start: 0, decimal, keep: false })
    };
    let variables = pass.found.variables.iter().map(bounds).collect();
    Ok((Translated { moves: pass.moves, variables, rules }, pass.found, pass.notes))
}

impl<'a> Pass<'a> {
    fn gather_starts(&mut self) {
        // As in MUGEN, of two entries that cannot be told apart the first wins.
        let mut winners = IndexMap::new();
        for entry in self.source.entries {
            let mut requires = self.readable(&entry.requires);
            if entry.free && requires.is_false() {
                self.notes
                    .add(&entry.place, "ChangeState is left out: it needs a variable that nothing sets");
                continue;
            }
            let written = requires.written().unwrap_or_else(|why| {
                self.notes.add(&entry.place, format!("the move starts without its conditions: {why}"));
                requires = Expr::TRUE;
                "1".into()
            });
            let inputs = entry.inputs.iter().filter(|&input| {
                let key = (input, written.clone(), entry.cost as u16);
                !entry.free || *winners.entry(key).or_insert(entry.target) == entry.target
            });
            let inputs: Vec<&String> = inputs.collect();
            if inputs.is_empty() {
                self.notes.add(&entry.place, "ChangeState is left out: an earlier one has the same input");
                continue;
            }
            let start = self.starts.entry((entry.target, !entry.free)).or_default();
            start.inputs.extend(inputs);
            start.requires.push(requires);
            start.cost = start.cost.max(entry.cost);
            start.label = start.label.or(entry.label.as_ref());
        }
        let free = self.starts.iter().filter(|it| !it.0.1);
        let free =
            free.map(|(key, start)| (key.0, start.inputs.iter().any(|input| !input.starts_with("j."))));
        for (state, grounded) in free.collect::<Vec<_>>() {
            self.want(Part { state, ..Part::default() }, grounded);
        }
    }

    /// The id of the move for a part, which is translated in its turn. None if there is no room for it.
    pub fn want(&mut self, part: Part, grounded: bool) -> Option<String> {
        if let Some(wanted) = self.wanted.get(&part) {
            return Some(wanted.id.clone());
        }
        let state = self.source.script.own(part.state)?;
        let siblings = self.wanted.keys().filter(|it| it.state == part.state).count();
        if siblings >= MOST_MOVES_OF_A_STATE || self.is_full() {
            return None;
        }
        let label =
            [false, true].iter().find_map(|&follow_up| self.starts.get(&(part.state, follow_up))?.label);
        let name = state.header.section.title.as_ref().or(label).cloned();
        let name = name.unwrap_or(format!("State {}", part.state));
        let replaces =
            SHARED.iter().find(|it| it.0 == part.state && part == Part { state: it.0, ..Part::default() });
        let id = match replaces.and_then(|it| it.1.first()) {
            Some(shared) => shared.to_string(),
            None => self.new_id(label.filter(|_| !name.is_ascii()).unwrap_or(&name), part.state),
        };
        self.wanted.insert(part, Wanted { id: id.clone(), name, grounded });
        Some(id)
    }

    /// Every action may need a move of its own as well.
    pub fn is_full(&self) -> bool {
        self.taken.len() + self.source.setting.actions.len() + 2 >= limits::MOVES
    }

    /// Plain letters, so that an expression can name it.
    pub fn new_id(&mut self, name: &str, state: i32) -> String {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(8);
        let mut stem = words.collect::<Vec<_>>().join("_").to_lowercase();
        stem.truncate(48);
        if !stem.starts_with(char::is_alphabetic) || stem.starts_with("action_") || check_id(&stem).is_err() {
            stem = format!("state_{state}");
        }
        let ids = (1..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") });
        ids.into_iter().find(|id| self.taken.insert(id.clone())).unwrap_or(stem)
    }

    /// The shared move that does the work of one of MUGEN's common states.
    pub fn shared(&self, state: i32) -> impl Iterator<Item = &'static str> + use<'a> {
        let base = self.source.setting.base;
        let ids = SHARED.iter().filter(move |it| it.0 == state).flat_map(|it| it.1);
        ids.copied().filter(|id| base.find(id).is_some())
    }

    /// With what MUGEN knows by number or by command put in the game's own terms.
    pub fn readable(&self, expr: &Expr) -> Expr {
        let Source { script, layout, .. } = self.source;
        expr.replaced(&|node| match node {
            Expr::Read(Read::Variable(name)) if self.known.variables.contains(name) => Some(Expr::name(name)),
            Expr::Read(Read::Variable(_)) => Some(Expr::FALSE),
            Expr::Read(Read::InStates { previous, from, to }) => {
                let shared = SHARED.iter().flat_map(|it| self.shared(it.0).map(|id| (it.0, id)));
                let all = shared.chain(self.known.moves.iter().map(|(state, id)| (*state, &**id)));
                let prefix = if *previous { "previous" } else { "move" };
                let inside = all.filter(|(state, _)| (from..=to).contains(&state));
                Some(Expr::any(inside.map(|(_, id)| Expr::flag(format!("{prefix}.{id}")))))
            }
            Expr::Read(Read::Projectiles(wanted)) => {
                let counted = self.known.projectiles.iter().filter(|it| wanted.is_none_or(|id| id == it.0));
                let counts = counted.take(8).map(|(_, id)| Expr::name(format!("count.{id}")));
                Some(counts.fold(Expr::FALSE, |sum, count| sum.with(super::expression::Op::Add, count)))
            }
            Expr::Read(Read::Command(name)) => script
                .definitions(name)
                .map(|it| layout.reading(it))
                .collect::<Option<Vec<_>>>()
                .map(Expr::any),
            Expr::Read(Read::MoveType('a')) => Some(Expr::flag("attacking")),
            Expr::Read(Read::MoveType('h')) => Some(Expr::flag("stunned")),
            Expr::Read(Read::MoveType(_)) => Some(!Expr::any(["attacking", "stunned"].map(Expr::flag))),
            _ => None,
        })
    }

    /// From the states that run on every tick, whatever the fighter is doing.
    fn fighter_rules(&mut self) -> Vec<RuleDef> {
        let states = &self.source.script.states;
        let always = [-3, -2].iter().filter_map(|number| states.get(number)).flat_map(|it| &it.controllers);
        let commanding = self.source.others.iter().map(|&index| &states[&COMMAND_STATE].controllers[index]);
        let mut rules = Vec::new();
        for controller in always.chain(commanding).filter(|it| it.kind != "null") {
            match self.fighter_rule(controller) {
                Ok(_) if rules.len() == limits::RULES => {
                    controller.note_left_out("a fighter has no room for more rules", &mut self.notes);
                }
                Ok(rule) => rules.extend(rule),
                Err(why) => controller.note_left_out(&why, &mut self.notes),
            }
        }
        rules
    }

    fn fighter_rule(&mut self, controller: &Controller) -> Result<Option<RuleDef>, String> {
        controller.note_problems(&mut self.notes);
        let trigger = self.readable(&running_time(&controller.trigger));
        if trigger.is_false() {
            return Err("what it waits for never happens here".into());
        }
        let condition = condition(&trigger)?;
        let actions = self.stateless_actions(controller, &running_time)?;
        controller.section().note_unread(controller.name(), &mut self.notes);
        let rule = RuleDef { on: Several(vec![Event::Tick]), during: None, condition, actions };
        Ok((!rule.actions.is_empty()).then_some(rule))
    }

    /// Removes the moves whose only way in could not be written after all.
    fn drop_orphans(&mut self) {
        let files: HashMap<&String, &MoveFile> = self.moves.iter().map(|it| (&it.id, &it.file)).collect();
        let started = self.moves.iter().filter(|it| !it.file.input.is_empty() && !it.file.follow_up);
        let (mut waiting, mut reached) = (Vec::from_iter(started.map(|it| &it.id)), HashSet::new());
        while let Some(id) = waiting.pop() {
            if let Some(file) = files.get(id).filter(|_| reached.insert(id.clone())) {
                waiting.extend(links(file));
            }
        }
        self.moves.retain(|it| reached.contains(&it.id));
        self.found.moves.retain(|it| reached.contains(&it.1));
        self.found.projectiles.retain(|it| reached.contains(&it.1));
    }

    fn note_unreached(&mut self) {
        let reached: HashSet<i32> = self.moves.iter().map(|it| it.state).collect();
        for state in
            self.source.script.states.values().filter(|it| it.number >= 0 && !reached.contains(&it.number))
        {
            let why = match (state.letter("movetype", 'i'), self.source.script.own(state.number)) {
                ('h', _) => "a victim is moved by the game's own reactions",
                _ if (170..=191).contains(&state.number) => {
                    "the game's intro, win and lose moves show its action"
                }
                (_, None) => "the game's shared moves do its work",
                _ => "no command leads to it",
            };
            self.notes.add(state.place(), format!("state {} is left out: {why}", state.number));
        }
    }

    /// By the strongest attack in the state, or in those that it leads straight to.
    pub fn class(&self, state: &State, start: &Start) -> Option<String> {
        let next = state.targets().filter_map(|number| self.source.script.own(number)).take(8);
        let attacks = [state]
            .into_iter()
            .chain(next)
            .flat_map(|it| it.of_kind("hitdef").chain(it.of_kind("projectile")));
        let attacks: Vec<_> = attacks.map(|it| Attributes::parse(&it.section().word("attr"))).collect();
        let has = |kinds| attacks.iter().any(|attack| attack.has(kinds));
        let input = start.inputs.first().map_or("", |input| input.trim_start_matches("j."));
        let class = match input.chars().filter(char::is_ascii_digit).count() {
            _ if has("ha, hp, ht") => "super",
            _ if has("sa, sp, st") => "special",
            3.. => "special",
            1 if input.starts_with(['5', '2']) => "normal",
            _ => "command",
        };
        self.source.setting.game.file.classes.iter().find(|known| *known == class).cloned()
    }
}

/// The ids of the moves that a move leads to.
fn links(file: &MoveFile) -> impl Iterator<Item = &String> {
    let keys = [&file.next, &file.land].into_iter().chain(file.parry.iter().map(|it| &it.goto));
    let grabs = file.hits.values().flat_map(|hit| &hit.grab).map(|grab| &grab.goto);
    let keys = keys.chain(file.spawned.iter().map(|it| &it.spent)).chain(grabs).flatten();
    let by_rules = file.rules.iter().flat_map(|rule| &rule.actions).filter_map(|action| match action {
        ActionDef::Goto(id) => Some(id),
        ActionDef::Spawn(spawn) => Some(&spawn.starts),
        _ => None,
    });
    let spawns = file.frames.iter().flat_map(|frame| &frame.spawn).map(|spawn| &spawn.starts);
    let cancels = file.cancels.iter().flat_map(|cancel| &cancel.into).flat_map(|into| &into.0);
    keys.chain(by_rules).chain(spawns).chain(cancels)
}

/// None if it always holds.
pub fn condition(expr: &Expr) -> Result<Option<String>, String> {
    if expr.is_true() { Ok(None) } else { expr.written().map(Some) }
}
