//! The names that exist in a game, for picking from. A list is built only when it is asked for.

use super::Form;
use super::picker::Choice;
use crate::document::{MoveRef, Subject};
use kumite_engine::Source;
use kumite_engine::compile::{FUNCTIONS, STEP_WORDS, names_in_expressions};
use kumite_engine::data::{
    Announcement, HudPart, Level, MenuSound, Occasion, Phase, Stance, Tone, key_codes, short_key_name,
};
use kumite_engine::rules::{Fighter, Move, Sense};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Announcements,
    Buttons,
    Classes,
    ClassesAndMoves,
    /// Directions and buttons.
    Controls,
    Despawned,
    Effects,
    Fighters,
    FontFiles,
    Hits,
    HudParts,
    ImageFiles,
    InheritedMoves,
    Keys,
    Levels,
    MenuSounds,
    Moves,
    Occasions,
    /// A move's phases and labels.
    Parts,
    Poses,
    Reactions,
    Sheets,
    SoundFiles,
    Sounds,
    SpawnedMoves,
    Sprites,
    Stages,
    Stances,
    Tones,
    Variables,
}

impl Names {
    pub fn are_files(self) -> bool {
        matches!(self, Self::FontFiles | Self::ImageFiles | Self::SoundFiles)
    }

    /// The few that are shown as chips whether or not they are chosen.
    pub(super) fn at_hand(self) -> Option<Self> {
        match self {
            Self::ClassesAndMoves => Some(Self::Classes),
            Self::Parts | Self::Buttons => Some(self),
            _ => None,
        }
    }
}

fn plain<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Vec<Choice> {
    names.into_iter().map(|name| Choice::new(name.as_ref(), "")).collect()
}

/// The way from a folder of the game to one of its files.
pub(super) fn relative(folder: &str, path: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (folder.split_terminator('/').collect(), path.split('/').collect());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

impl<'a> Form<'_, 'a> {
    /// Whose moves and art the names are of. The game's own file is read against the selected fighter.
    fn fighter(&self) -> Option<&'a Fighter> {
        let id = match &self.subject {
            Subject::Fighter(id) | Subject::Cpu(id) | Subject::Move(MoveRef { fighter: id, .. }) => id,
            _ => &self.workspace.selection.moved.fighter,
        };
        self.workspace.game().fighters.get(id).map(|fighter| &**fighter)
    }

    /// The names in one of the subject's own tables.
    fn entries(&self, table: &str) -> impl Iterator<Item = &String> {
        self.layers.merged.get(table).and_then(|it| it.as_table()).into_iter().flat_map(|it| it.keys())
    }

    /// The folder that the subject's paths are written from.
    pub fn folder(&self) -> String {
        let path = self.subject.path(self.workspace.document.loader().sources());
        path.rsplit_once('/').unwrap_or_default().0.into()
    }

    pub(super) fn names(&self, names: Names) -> Vec<Choice> {
        let (game, fighter) = (self.workspace.game(), self.fighter());
        let rules = game.rules.iter().map(|rules| &rules.file);
        let moves = |wanted: fn(&Move) -> bool| -> Vec<Choice> {
            let all = fighter.iter().flat_map(|it| &it.moves).filter(|it| wanted(it));
            all.map(|it| Choice::new(&it.id, it.file.name.clone().unwrap_or_default())).collect()
        };
        let art = fighter.iter().map(|fighter| &fighter.art);
        let media = match self.subject {
            Subject::Game => game.rules.as_ref().map(|rules| &*rules.media),
            _ => fighter.map(|fighter| &fighter.art.media),
        };
        match names {
            Names::Announcements => plain(Announcement::ALL.iter().map(|it| it.word())),
            Names::Buttons => plain(rules.flat_map(|it| &it.buttons)),
            Names::Classes => plain(rules.flat_map(|it| &it.classes)),
            Names::ClassesAndMoves => {
                [self.names(Names::Classes), moves(|it| !it.commands.is_empty())].concat()
            }
            Names::Controls => [plain(["up", "down", "left", "right"]), self.names(Names::Buttons)].concat(),
            Names::Despawned => [plain(["self"]), self.names(Names::SpawnedMoves)].concat(),
            Names::Effects => plain(media.iter().flat_map(|it| it.effects.keys())),
            Names::Fighters => {
                let heir = fighter.filter(|_| !matches!(self.subject, Subject::Game | Subject::Screens));
                let unrelated = |other: &Fighter| heir.is_none_or(|own| !other.lineage.contains(&own.id));
                plain(game.fighters.iter().filter(|(_, other)| unrelated(other)).map(|(id, _)| id))
            }
            Names::FontFiles => self.files(|source| *source == Source::Font),
            Names::Hits => plain(self.entries("hits")),
            Names::HudParts => plain(HudPart::ALL.iter().map(|it| it.word())),
            Names::ImageFiles => self.files(|source| matches!(source, Source::Image { .. })),
            Names::InheritedMoves => {
                let lineage = fighter.iter().flat_map(|it| it.lineage.iter().rev().skip(1));
                let ids = lineage.filter_map(|id| game.fighters.get(id)).flat_map(|it| &it.moves);
                plain(ids.map(|it| &it.id).collect::<std::collections::BTreeSet<_>>())
            }
            Names::Keys => key_codes().map(|code| Choice::new(short_key_name(&code), "")).collect(),
            Names::Levels => plain(Level::ALL.iter().map(|it| it.word())),
            Names::MenuSounds => plain(MenuSound::ALL.iter().map(|it| it.word())),
            Names::Moves => moves(|_| true),
            Names::Occasions => plain(Occasion::ALL.iter().map(|it| it.word())),
            Names::Parts if !matches!(self.subject, Subject::Move(_)) => {
                let frames = fighter.iter().flat_map(|it| &it.moves).flat_map(|it| &it.file.frames);
                let (phases, labels) =
                    (Phase::ALL.iter().map(|it| it.word()), frames.filter_map(|it| it.label.as_deref()));
                plain(phases.chain(labels).collect::<indexmap::IndexSet<_>>())
            }
            Names::Parts => {
                let frames = self.layers.merged.get("frames").and_then(|it| it.as_array());
                let named = |key| frames.into_iter().flatten().filter_map(move |it| it.get(key)?.as_str());
                plain(named("phase").chain(named("label")).collect::<indexmap::IndexSet<_>>())
            }
            Names::Poses => plain(fighter.iter().flat_map(|it| it.file.poses.keys())),
            Names::Reactions => plain(rules.flat_map(|it| it.reactions.keys())),
            Names::Sheets => plain(art.flat_map(|it| it.sheets.keys())),
            Names::SoundFiles => self.files(|source| *source == Source::Sound),
            Names::Sounds => plain(media.iter().flat_map(|it| it.sounds.keys())),
            Names::SpawnedMoves => moves(|it| it.spawned.is_some()),
            Names::Sprites => {
                let mut sheets: Vec<_> = art.flat_map(|it| &it.sheets).collect();
                sheets.sort_by_key(|(_, sheet)| sheet.placeholder);
                let cells = sheets.into_iter().flat_map(|(name, sheet)| {
                    (0..sheet.cells.count()).map(move |cell| format!("{name}:{}", sheet.cells.name(cell)))
                });
                plain(cells.chain(["none".into()]))
            }
            Names::Stages => plain(game.stages.keys()),
            Names::Stances => plain(Stance::ALL.iter().map(|it| it.word())),
            Names::Tones => plain(Tone::ALL.iter().map(|it| it.word())),
            Names::Variables => {
                let shared = fighter.iter().flat_map(|it| it.file.variables.keys());
                let all = self.entries("variables").chain(shared).map(String::as_str);
                plain(all.chain(["meter", "health"]).collect::<indexmap::IndexSet<_>>())
            }
        }
    }

    /// The nearest first.
    fn files(&self, wanted: fn(&Source) -> bool) -> Vec<Choice> {
        let (folder, sources) = (self.folder(), self.workspace.document.loader().sources());
        let mut paths: Vec<_> =
            sources.iter().filter(|(_, it)| wanted(it)).map(|(path, _)| relative(&folder, path)).collect();
        paths.sort_by_key(|path| path.matches("../").count());
        plain(paths)
    }

    /// Everything that can begin a step of a CPU's response.
    pub(super) fn step_words(&self) -> Vec<Choice> {
        let moves = self.fighter().into_iter().flat_map(|it| &it.moves).filter(|it| !it.commands.is_empty());
        moves.map(|it| Choice::new(&it.id, it.file.input.join(" / "))).chain(plain(STEP_WORDS)).collect()
    }

    /// Everything that an expression of this subject can say.
    pub(super) fn vocabulary(&self) -> Vec<Choice> {
        let known = self.workspace.game().rules.as_ref().zip(self.fighter());
        let known = known.map(|(rules, fighter)| names_in_expressions(rules, fighter)).unwrap_or_default();
        let mut words = plain(self.entries("variables").chain(&known).collect::<indexmap::IndexSet<_>>());
        if matches!(self.subject, Subject::Cpu(_)) {
            words.extend(plain(Sense::ALL.iter().map(|it| it.word())));
        }
        words.extend(FUNCTIONS.iter().map(|(call, meaning)| {
            Choice::new(call.split_inclusive('(').next().unwrap_or(call), format!("{call}: {meaning}"))
        }));
        words
    }
}
