//! A small game to spoil: the repository's rules, shared moves and first stage, and a bare fighter.

use kumite_engine::input::parse_script;
use kumite_engine::rules::Move;
use kumite_engine::{
    Compiler, Cue, Cues, Diagnostic, Facing, Fix, Game, Match, Rules, Setup, Source, Sources, step,
};
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub const FIGHTER: &str = "characters/probe/fighter.toml";
pub const HEADER: &str = "format = 1\nextends = \"common\"\n";
/// A move of six lines that strikes on its first tick.
pub const JAB: &str =
    "input = \"5A\"\n[[frames]]\nticks = 3\nattack = [[10, 40, 50, 14]]\n[hits.main]\ndamage = 30\n";

fn read_into(sources: &mut Sources, path: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        None => {
            for entry in file.read_dir().unwrap() {
                read_into(sources, &format!("{path}/{}", entry.unwrap().file_name().display()));
            }
        }
        Some("toml") => sources.insert_text(path, std::fs::read_to_string(file).unwrap()),
        Some("png") => {
            let header = std::fs::read(file).unwrap();
            let [width, height] =
                [16, 20].map(|at| u32::from_be_bytes(header[at..at + 4].try_into().unwrap()));
            sources.insert(path, Source::Image { width, height });
        }
        Some(_) => sources.insert(path, Source::Sound),
    }
}

#[derive(Clone)]
pub struct Files(pub Sources);

pub fn files() -> Files {
    static PLAIN: LazyLock<Files> = LazyLock::new(|| {
        let mut sources = Sources::default();
        for path in ["game.toml", "characters/common", "stages/dojo"] {
            read_into(&mut sources, path);
        }
        Files(sources).with(FIGHTER, HEADER)
    });
    PLAIN.clone()
}

pub fn move_path(id: &str) -> String {
    format!("characters/probe/moves/{id}.toml")
}

impl Files {
    pub fn with(mut self, path: &str, text: &str) -> Self {
        self.0.insert_text(path, text);
        self
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.remove(path);
        self
    }

    pub fn with_move(self, id: &str, text: &str) -> Self {
        self.with(&move_path(id), text)
    }

    /// Adds these lines to the fighter's two.
    pub fn with_header(self, lines: &str) -> Self {
        self.with(FIGHTER, &format!("{HEADER}{lines}"))
    }

    pub fn with_fighter(self, id: &str, lines: &str) -> Self {
        self.with(&format!("characters/{id}/fighter.toml"), &format!("format = 1\n{lines}"))
    }

    pub fn with_image(mut self, path: &str, [width, height]: [u32; 2]) -> Self {
        self.0.insert(path, Source::Image { width, height });
        self
    }

    /// Replaces the first occurrence, which must exist.
    pub fn replacing(self, path: &str, old: &str, new: &str) -> Self {
        let text = self.0.text(path).unwrap().clone();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.with(path, &text.replacen(old, new, 1))
    }

    pub fn compile(&self) -> Game {
        Compiler::default().compile(&self.0)
    }

    /// The fighter against itself, in a game that must have no errors.
    #[track_caller]
    pub fn rules(&self) -> Rules {
        let game = self.compile();
        assert_eq!(Vec::from_iter(game.errors().map(summary)), [""; 0]);
        versus(&game)
    }

    /// The one problem that there must be.
    #[track_caller]
    pub fn problem(&self) -> Diagnostic {
        let mut found = self.compile().diagnostics;
        assert_eq!(found.len(), 1, "{:#?}", Vec::from_iter(found.iter().map(summary)));
        found.remove(0)
    }

    /// There must be one problem, an error at this `file:line` whose message or fix has these words.
    #[track_caller]
    pub fn is_refused(&self, place: &str, words: &str) {
        let error = self.problem();
        assert!(
            error.is_error() && error.place().ends_with(place) && summary(&error).contains(words),
            "{error}"
        );
    }
}

pub fn summary(problem: &Diagnostic) -> String {
    format!("{}: {}: {}", problem.place(), problem.message, problem.fix)
}

pub fn versus(game: &Game) -> Rules {
    game.versus(["probe"; 2], None).unwrap()
}

pub fn move_of(rules: &Rules, id: &str) -> Arc<Move> {
    let fighter = &rules.fighters[0];
    fighter.moves[fighter.find(id).unwrap().index()].clone()
}

/// The match after the first player, 40 from the second, has held this; and all its cues.
pub fn play(rules: &Rules, script: &str) -> (Match, Vec<Cue>) {
    let mut state = Match::new(rules, Setup { distance: Some(Fix::from_num(40)), ..Setup::default() });
    let (mut cues, mut heard) = (Cues::default(), Vec::new());
    for input in parse_script(script, &rules.game.file.buttons, Facing::Right).unwrap() {
        step(rules, &mut state, [input, Default::default()], &mut cues);
        heard.extend(cues.iter());
    }
    (state, heard)
}
