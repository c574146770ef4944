//! The things that can be edited, and the files that make each.

use super::KeyPath;
use kumite_engine::compile::{COMBOS_FILE, composed, fold, overlay};
use kumite_engine::rules::{Fighter, Move, USUAL_SCREENS};
use kumite_engine::{Game, Sources};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// Keys of `fighter.toml` that a child does not inherit.
const OWN_FIGHTER_KEYS: [&str; 5] = ["name", "extends", "abstract", "placeholder", "remove"];

/// A move as one fighter has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MoveRef {
    pub fighter: String,
    pub id: String,
}

impl MoveRef {
    pub fn new(fighter: &str, id: &str) -> Self {
        Self { fighter: fighter.into(), id: id.into() }
    }

    pub fn compiled<'a>(&self, game: &'a Game) -> Option<(&'a Fighter, &'a Move)> {
        let fighter = game.fighters.get(&self.fighter)?;
        Some((fighter, fighter.get(fighter.find(&self.id)?)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Game,
    Screens,
    Stage(String),
    Fighter(String),
    /// A fighter's `ai.toml`.
    Cpu(String),
    Move(MoveRef),
    /// A fighter's `combos.toml`.
    Combos(String),
}

impl From<&MoveRef> for Subject {
    fn from(moved: &MoveRef) -> Self {
        Self::Move(moved.clone())
    }
}

/// What a subject's files say, as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    /// Its own file; empty for a move that is only inherited.
    pub own: Table,
    /// What it would have without its own file.
    pub inherited: Table,
    pub merged: Table,
}

impl Subject {
    /// What a file of the game is about.
    pub fn of_file(path: &str) -> Option<Self> {
        let path = composed(path);
        let parts: Vec<&str> = path.split('/').collect();
        match (fold(parts[0]).as_str(), &parts[1..]) {
            ("game.toml", []) => Some(Self::Game),
            ("screens.toml", []) => Some(Self::Screens),
            ("stages", [id, ..]) => Some(Self::Stage(id.to_string())),
            ("characters", [id, moves, .., file]) if fold(moves) == "moves" => {
                Some(Self::Move(MoveRef::new(id, file.rsplit_once('.')?.0)))
            }
            ("characters", [id, file]) if fold(file) == "ai.toml" => Some(Self::Cpu(id.to_string())),
            ("characters", [id, file]) if fold(file) == COMBOS_FILE => Some(Self::Combos(id.to_string())),
            // Weights are made by training, and have no form.
            ("characters", [_, file]) if fold(file).starts_with("learned") => None,
            ("characters", [id, ..]) => Some(Self::Fighter(id.to_string())),
            _ => None,
        }
    }

    /// The file that its edits go to, spelled as on disk if it is there.
    pub fn path(&self, sources: &Sources) -> String {
        let folder = |id: &String| {
            Self::Fighter(id.clone()).path(sources).rsplit_once('/').unwrap_or_default().0.to_owned()
        };
        let usual = match self {
            Self::Game => "game.toml".into(),
            Self::Screens => "screens.toml".into(),
            Self::Stage(id) => format!("stages/{id}/stage.toml"),
            Self::Fighter(id) => format!("characters/{id}/fighter.toml"),
            Self::Combos(id) => format!("{}/{COMBOS_FILE}", folder(id)),
            Self::Cpu(id) => format!("{}/ai.toml", folder(id)),
            Self::Move(MoveRef { fighter, id }) => {
                let directory = format!("{}/moves", folder(fighter));
                sources
                    .find_move_file(&directory, id)
                    .map_or_else(|| format!("{directory}/{id}.toml"), String::from)
            }
        };
        sources.spelling(&usual).map_or(usual, String::from)
    }

    /// The files that it inherits from, weakest first.
    pub fn ancestors(&self, sources: &Sources, game: &Game) -> Vec<String> {
        let mut paths = match self {
            Self::Game | Self::Screens | Self::Stage(_) | Self::Combos(_) => Vec::new(),
            Self::Fighter(id) | Self::Cpu(id) => {
                let kind = if matches!(self, Self::Cpu(_)) { Self::Cpu } else { Self::Fighter };
                let lineage = game.fighters.get(id).into_iter().flat_map(|fighter| fighter.lineage.iter());
                lineage.map(|id| kind(id.clone()).path(sources)).collect()
            }
            Self::Move(moved) => moved
                .compiled(game)
                .map(|(_, it)| it.sources.iter().rev().cloned().collect())
                .unwrap_or_default(),
        };
        let own = self.path(sources);
        paths.retain(|path| *path != own);
        paths
    }

    /// `text` gives a file's text. Fails if one is not TOML.
    pub(super) fn layers(
        &self,
        sources: &Sources,
        game: &Game,
        text: impl Fn(&str) -> Option<String>,
    ) -> Result<Layers, toml::de::Error> {
        let mut inherited = Table::new();
        if *self == Self::Screens {
            inherited = USUAL_SCREENS.parse()?;
            inherited.retain(|key, _| matches!(key, "colors" | "hud" | "text"));
        }
        let own: Table = text(&self.path(sources)).unwrap_or_default().parse()?;
        let ancestors =
            self.ancestors(sources, game).into_iter().map(|path| text(&path).unwrap_or_default().parse());
        let mut ancestors: Vec<Table> = ancestors.collect::<Result<_, _>>()?;
        forget_replaced_stand_ins(&mut ancestors, &own);
        for ancestor in ancestors {
            overlay(&mut inherited, ancestor);
            // An ancestor's added rules are more of the `rules` that this fighter inherits.
            if let Some(Value::Array(added)) = inherited.remove("added_rules")
                && let Value::Array(rules) = inherited.entry("rules").or_insert(Value::Array(Vec::new()))
            {
                rules.extend(added);
            }
        }
        let own_keys = if matches!(self, Self::Fighter(_)) { &OWN_FIGHTER_KEYS[..] } else { &["extends"] };
        inherited.retain(|key, _| !own_keys.contains(&key));
        let mut merged = inherited.clone();
        overlay(&mut merged, own.clone());
        Ok(Layers { own, inherited, merged })
    }
}

/// As in the compiler, how a stand-in's art is cut and placed is not inherited by the art that replaces it.
fn forget_replaced_stand_ins(ancestors: &mut [Table], own: &Table) {
    let stands_in = |file: &Table| file.get("placeholder").and_then(|it| it.as_bool()) == Some(true);
    let Some(last) = ancestors.iter().rposition(stands_in).filter(|_| !stands_in(own)) else { return };
    let (stand_ins, drawn) = ancestors.split_at_mut(last + 1);
    for (table, picture, kept) in [("sheets", "image", "fallbacks"), ("poses", "sprite", "breakable")] {
        for (name, entry) in stand_ins.iter_mut().filter_map(|it| it.get_mut(table)?.as_table_mut()).flatten()
        {
            let replaces = |file: &Table| KeyPath::of(table).field(name).field(picture).get(file).is_some();
            if let Some(entry) = entry.as_table_mut().filter(|_| drawn.iter().chain([own]).any(replaces)) {
                entry.retain(|key, _| key == picture || key == kept);
            }
        }
    }
}
