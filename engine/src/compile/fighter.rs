//! A fighter from its lineage.

use super::art::Sprites;
use super::lineage::{Ancestor, MoveFiles};
use super::memo::Memo;
use super::parse::merge;
use super::reporter::{Key, Reporter};
use super::scope::Scope;
use super::sources::{File, Sources};
use super::terms::Terms;
use super::{Compiled, Diagnostic, ai, commands, fighter_rules, learned, lint, moves};
use crate::data::{FighterFile, PoseDef, Roles, SheetDef};
use crate::hash::hash_of;
use crate::limits;
use crate::rules::{Cosmetic, CpuRules, Fighter, GameRules, Move, MoveId, MoveRoles, Pose};
use std::sync::Arc;

/// What is remembered from one compile of a fighter to the next.
#[derive(Default)]
pub(super) struct FighterCompiler {
    wholes: Memo<Compiled<Fighter>>,
    parts: Parts,
}

#[derive(Default)]
struct Parts {
    headers: Memo<Compiled<Header>>,
    moves: Memo<(Arc<Move>, Vec<Diagnostic>)>,
    tables: ai::Merges,
}

/// What comes of the `fighter.toml` files alone.
pub(super) struct Header {
    pub file: Arc<FighterFile>,
    pub sprites: Sprites,
}

/// All that one fighter is made from.
pub(super) struct Recipe<'a> {
    sources: &'a Sources,
    game: &'a GameRules,
    lineage: Vec<Ancestor<'a>>,
    tables: Vec<&'a File>,
    weights: Option<&'a File>,
    /// A hash of all of it.
    key: u64,
}

impl<'a> Recipe<'a> {
    pub fn new(sources: &'a Sources, game: &'a GameRules, game_key: u64, lineage: Vec<Ancestor<'a>>) -> Self {
        let (tables, weights) = (ai::files(sources, &lineage), learned::file(sources, &lineage));

        let moves = lineage.iter().flat_map(|ancestor| ancestor.move_files(sources));
        let files =
            lineage.iter().map(|it| it.file).chain(moves).chain(tables.iter().copied()).chain(weights);
        let key = hash_of(&(game_key, Vec::from_iter(files.map(|file| file.hash))));
        Self { sources, game, lineage, tables, weights, key }
    }
}

impl FighterCompiler {
    pub fn remembers(&self, recipe: &Recipe) -> bool {
        self.wholes.has(recipe.key)
    }

    pub fn compile(&mut self, recipe: &Recipe) -> Compiled<Fighter> {
        let whole = self.wholes.get_or(recipe.key, || self.parts.compile(recipe));
        self.wholes.sweep();
        whole
    }
}

impl Parts {
    fn compile(&mut self, recipe: &Recipe) -> Compiled<Fighter> {
        let &Recipe { sources, game, ref lineage, .. } = recipe;
        let (terms, own) = (&Terms::of(game), Vec::from_iter(lineage.iter().map(|it| it.file.hash)));
        let header_key = hash_of(&(terms.key(), sources.assets_hash(), own));
        let (header, mut found) = self.headers.get_or(header_key, || header(sources, terms, lineage));
        let Some(header) = header else { return (None, found) };
        let files = MoveFiles::gather(sources, lineage, &game.file.classes, &mut found);
        let mut reporter = Reporter::new(lineage.iter().rev().map(|it| it.file));
        let mut fighter = None;
        let scope = Scope {
            terms,
            header: &header,
            move_ids: &files.ids,
            removed: &files.removed,
            own: None,
            salt: 0,
        }
        .with_salt(&lineage[lineage.len() - 1].id);
        if reporter.at_most(Key::Top, "moves", files.ids.len(), limits::MOVES) {
            let moves = self.moves(scope, header_key, &files, &mut found);
            fighter = assemble(game, scope, lineage, moves, &mut reporter);
        }
        if let Some(fighter) = &mut fighter {
            let (cpu, problems) = ai::compile(scope, fighter, &recipe.tables, &mut self.tables);
            fighter.cpu = Cosmetic(CpuRules { weights: recipe.weights.map(learned::weights), ..cpu });
            found.extend(problems);
            if fighter.plays_learned() {
                found.extend(learned::check(game, fighter, &recipe.tables));
            }
            found.extend(lint::fighter(sources, game, lineage, fighter, &mut reporter));
        }
        found.append(&mut reporter.found);
        self.headers.sweep();
        self.moves.sweep();
        self.tables.sweep();
        (fighter.map(Arc::new), found)
    }

    fn moves(
        &mut self,
        scope: Scope,
        header_key: u64,
        files: &MoveFiles,
        found: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<Move>> {
        let scope_key = hash_of(&(header_key, &files.ids, &files.removed));
        let moves = files.ids.iter().map(|id| {
            let (compiled, problems) = match files.chain(id) {
                Ok(chain) => {
                    let hashes = Vec::from_iter(chain.iter().map(|(layer, _)| layer.file.hash));
                    self.moves.get_or(hash_of(&(scope_key, id, hashes)), || moves::compile(scope, id, &chain))
                }
                Err(error) => (moves::broken(scope, id, files.strongest(id)), vec![*error]),
            };
            found.extend(problems);
            compiled
        });
        moves.collect()
    }
}

fn header(sources: &Sources, terms: &Terms, lineage: &[Ancestor]) -> Compiled<Header> {
    let mut reporter = Reporter::new(lineage.iter().rev().map(|it| it.file));
    let own = &lineage[lineage.len() - 1].def;
    let file = match merged_header(lineage) {
        Ok(merged) => FighterFile {
            name: own.name.clone(),
            extends: own.extends.clone(),
            is_abstract: own.is_abstract,
            placeholder: own.placeholder,
            remove: own.remove.clone(),
            rules: fighter_rules::find_lists(lineage).iter().flat_map(|list| list.rules).cloned().collect(),
            added_rules: Vec::new(),
            ..merged
        },
        Err(error) => {
            reporter.error(Key::top("extends"), error.message(), "restate the whole value here");
            return (None, reporter.found);
        }
    };
    let sizes = [
        ("variables", file.variables.len(), limits::VARIABLES),
        ("sheets", file.sheets.len(), limits::TABLE_ENTRIES),
        ("poses", file.poses.len(), limits::TABLE_ENTRIES),
        ("sounds", file.sounds.len(), limits::TABLE_ENTRIES),
        ("effects", file.effects.len(), limits::TABLE_ENTRIES),
    ];
    if !sizes.into_iter().all(|(what, count, limit)| reporter.at_most(Key::top(what), what, count, limit)) {
        return (None, reporter.found);
    }
    let sprites = Sprites::compile(sources, terms.media, lineage, &file, &mut reporter);
    (Some(Arc::new(Header { file: Arc::new(file), sprites })), reporter.found)
}

/// How a stand-in's art is cut and placed says nothing about the art that replaces it, so that
/// alone is not inherited.
fn merged_header(lineage: &[Ancestor]) -> Result<FighterFile, toml::de::Error> {
    let merged = |lineage: &[Ancestor]| {
        merge::<FighterFile>(lineage.iter().map(|it| it.file)).map(Arc::unwrap_or_clone)
    };
    let mut file = merged(lineage)?;
    let after_stand_ins = lineage.iter().rposition(|it| it.def.placeholder).map_or(0, |last| last + 1);
    let drawn = merged(&lineage[after_stand_ins..])?;
    for (name, sheet) in drawn.sheets.into_iter().filter(|(_, sheet)| sheet.image.is_some()) {
        file.sheets[&name] = SheetDef { fallbacks: file.sheets[&name].fallbacks.clone(), ..sheet };
    }
    for (name, pose) in drawn.poses.into_iter().filter(|(_, pose)| pose.sprite.is_some()) {
        file.poses[&name] = PoseDef { breakable: file.poses[&name].breakable, ..pose };
    }
    Ok(file)
}

fn assemble(
    game: &GameRules,
    scope: Scope,
    lineage: &[Ancestor],
    moves: Vec<Arc<Move>>,
    reporter: &mut Reporter,
) -> Option<Fighter> {
    let (file, id) = (&scope.header.file, &lineage[lineage.len() - 1].id);
    // A shared move set need not be a whole fighter. It is then checked, but cannot be played.
    let mut unplayable = Reporter::new([]);
    let lacking = if file.is_abstract { &mut unplayable } else { &mut *reporter };
    let roles = roles(scope, &game.file.roles, lacking)?;
    let (Some(health @ 1..=1_000_000), Some(gravity)) = (file.health, file.gravity) else {
        lacking.error(
            Key::top("health"),
            "a fighter needs `health`, from 1 to 1000000, and `gravity`",
            "give them, or extend `common`",
        );
        return None;
    };
    let reaction_moves = game.file.reactions.iter().map(|(name, reaction)| {
        let shown = reaction.shows.as_ref().unwrap_or(name);
        needed(scope, shown, &format!("the reaction `{name}`"), lacking).unwrap_or(roles.held)
    });
    let reaction_moves = reaction_moves.collect();
    super::ineffective::check_speed(Key::top("gravity"), gravity.0.into(), reporter);
    for name in file.constants.keys() {
        scope.check_new_name(Key::top("constants").field(name), name, false, reporter);
    }
    for (stance, boxes) in &file.boxes {
        for (kind, areas) in [
            ("hurt", &boxes.hurt),
            ("throwable", &boxes.throwable),
            ("juggle", &boxes.juggle),
            ("push", &boxes.push),
        ] {
            super::frames::check_areas(Key::top("boxes").field(stance.word()).field(kind), areas, reporter);
        }
    }
    let poses_are_placeholders = |name: &String| {
        let declares = |it: &&Ancestor| it.def.poses.get(name).is_some_and(|pose| pose.sprite.is_some());
        lineage.iter().rfind(declares).is_some_and(|it| it.def.placeholder)
    };
    let poses = file.poses.iter().map(|(name, pose): (_, &PoseDef)| {
        let key = Key::top("poses");
        let sprite = pose.sprite.as_ref().and_then(|sprite| {
            scope.header.sprites.picture(
                key.field(name).field("sprite"),
                sprite,
                poses_are_placeholders(name),
                reporter,
            )
        });
        let picture =
            sprite.map(|sprite| super::art::transformed(sprite, pose.offset, pose.flip, pose.rotate, None));
        Pose { picture: Cosmetic(picture), breakable: pose.breakable }
    });
    let poses = poses.collect();
    Some(Fighter {
        id: Cosmetic(id.clone()),
        name: Cosmetic(file.name.clone().unwrap_or_else(|| id.clone())),
        lineage: Cosmetic(lineage.iter().map(|it| it.id.clone()).collect()),
        file: Cosmetic(file.clone()),
        texts: Cosmetic(lineage.iter().filter_map(|ancestor| ancestor.file.text().cloned()).collect()),
        art: Cosmetic(scope.header.sprites.art.clone()),
        health: health as i32,
        gravity: gravity.0,
        damage_dealt: file
            .damage_dealt
            .as_ref()
            .map(|it| scope.value(Key::top("damage_dealt"), it, reporter)),
        damage_taken: file
            .damage_taken
            .as_ref()
            .map(|it| scope.value(Key::top("damage_taken"), it, reporter)),
        variables: scope.variables(&file.variables, reporter),
        rules: fighter_rules::compile(scope, lineage, &mut reporter.found),
        poses,
        commands: commands::index(game, &moves),
        moves,
        roles,
        reaction_moves,
        cpu: Cosmetic::default(),
    })
}

fn needed(scope: Scope, id: &str, purpose: &str, reporter: &mut Reporter) -> Option<MoveId> {
    let found = scope.find_move(id);
    if found.is_none() {
        let message = format!("this fighter has no move `{id}`, which game.toml needs for {purpose}");
        reporter.error(
            Key::top("extends"),
            message,
            format!("add moves/{id}.toml, or write `extends = \"common\"`"),
        );
    }
    found
}

fn roles(scope: Scope, names: &Roles, reporter: &mut Reporter) -> Option<MoveRoles> {
    let mut role = |id| needed(scope, id, "one of its roles", reporter);
    Some(MoveRoles {
        stand: role(&names.stand)?,
        crouch: role(&names.crouch)?,
        fall: role(&names.fall)?,
        land: role(&names.land)?,
        turn: role(&names.turn)?,
        crouch_turn: role(&names.crouch_turn)?,
        held: role(&names.held)?,
        intro: role(&names.intro)?,
        win: role(&names.win)?,
        lose: role(&names.lose)?,
    })
}
