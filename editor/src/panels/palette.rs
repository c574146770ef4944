//! The command palette: every command, move, fighter and stage, and typed frame data.

use crate::app::{Command, Workspace};
use crate::document::{Figure, MoveEdit, MoveRef, Subject};
use crate::form::{Choice, Finder, search};
use egui::Context;

#[derive(Clone)]
enum Action {
    Run(Command),
    Open(Subject),
    Measure(Figure, i32),
}

#[derive(Default)]
pub struct Palette(Option<Opened>);

struct Opened {
    finder: Finder,
    /// Each choice's action is at its place in `actions`.
    choices: Vec<Choice>,
    actions: Vec<Action>,
    found: Vec<(Choice, Action)>,
}

impl Palette {
    pub fn run(&mut self, context: &Context, workspace: &Workspace, command: Command) {
        if command == Command::Palette {
            let (choices, actions) = everything(context, workspace).unzip();
            let opened =
                self.0.insert(Opened { finder: Finder::default(), choices, actions, found: Vec::new() });
            opened.find(workspace);
        }
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        let Some(opened) = &mut self.0 else { return };
        let modal = crate::app::theme::dialog("palette").show(context, |ui| {
            ui.set_width(460.0);
            if opened.finder.field(ui, "command", "A command, a move, or a figure such as \"startup 6\"") {
                opened.find(workspace);
            }
            opened.finder.list(ui, opened.found.len(), |row| &opened.found[row].0)
        });
        match modal.inner.map(|row| opened.found[row].1.clone()) {
            Some(Action::Run(command)) => workspace.run(command),
            Some(Action::Open(subject)) => workspace.selection.open(subject),
            Some(Action::Measure(figure, wanted)) => workspace.edit_move(MoveEdit::Measure(figure, wanted)),
            None if modal.should_close() => {}
            None => return,
        }
        self.0 = None;
        context.request_repaint();
    }
}

impl Opened {
    fn find(&mut self, workspace: &Workspace) {
        let query = self.finder.query.trim();
        let found = search(&self.choices, query).into_iter();
        self.found = found.map(|place| (self.choices[place].clone(), self.actions[place].clone())).collect();
        // `5A` is a move's input before it is five active ticks.
        let has_input = |action: &Action| match action {
            Action::Open(Subject::Move(moved)) if moved.fighter == workspace.selection.moved.fighter => {
                let compiled = moved.compiled(workspace.game());
                compiled.is_some_and(|(_, it)| {
                    it.file.input.iter().any(|input| input.eq_ignore_ascii_case(query))
                })
            }
            _ => false,
        };
        let is_phrase = query.contains(' ') || query.len() > 4 || self.found.is_empty();
        if let Some((figure, wanted)) = Figure::parse_phrase(query) {
            let choice = Choice::new(phrase(figure, wanted), &workspace.selection.moved.id);
            self.found.insert(
                if is_phrase { 0 } else { self.found.len() },
                (choice, Action::Measure(figure, wanted)),
            );
        }
        self.found.sort_by_key(|(_, action)| !has_input(action));
    }
}

fn phrase(figure: Figure, wanted: i32) -> String {
    match figure {
        Figure::OnHit => format!("Make it {wanted:+} on hit"),
        Figure::OnBlock => format!("Make it {wanted:+} on block"),
        _ => format!("Make its {} {wanted}", format!("{figure:?}").to_lowercase()),
    }
}

/// The selected fighter's moves come before the others', which are listed only where they are declared.
fn everything<'a>(
    context: &'a Context,
    workspace: &'a Workspace,
) -> impl Iterator<Item = (Choice, Action)> + 'a {
    let (game, selected) = (workspace.game(), &workspace.selection.moved.fighter);
    let commands = Command::all().filter(|it| *it != Command::Palette).map(|command| {
        let keys = command.shortcut().map(|(shortcut, _)| context.format_shortcut(&shortcut));
        (Choice::new(command.label(), keys.unwrap_or_default()), Action::Run(command))
    });
    let fighters = game.fighters.iter().map(|(id, fighter)| {
        (Choice::new(id, format!("fighter {}", *fighter.name)), Action::Open(Subject::Fighter(id.clone())))
    });
    let stages = game.stages.iter().map(|(id, stage)| {
        let about = format!("stage {}", stage.scenery.name.as_deref().unwrap_or(id));
        (Choice::new(id, about), Action::Open(Subject::Stage(id.clone())))
    });
    let (own, others): (Vec<_>, Vec<_>) = game.fighters.iter().partition(|(id, _)| *id == selected);
    let moves = own.into_iter().chain(others).flat_map(move |(owner, fighter)| {
        fighter.moves.iter().filter_map(move |it| {
            let subject = Subject::Move(MoveRef::new(owner, &it.id));
            let is_declared =
                || it.sources.first().and_then(|path| Subject::of_file(path)).as_ref() == Some(&subject);
            let name = if owner == selected {
                it.id.clone()
            } else {
                is_declared().then(|| format!("{owner} / {}", it.id))?
            };
            let whose = if owner == selected { format!("{owner}'s ") } else { String::new() };
            let about = format!("{whose}{}  {}", it.name(), it.file.input.join(" "));
            Some((Choice::new(name, about.trim()), Action::Open(subject)))
        })
    });
    commands.chain(fighters).chain(stages).chain(moves)
}
