//! Measuring a fighter's moves a few at a time, and each only when something that it depends on changes.

use kumite_engine::analysis::{FrameData, has_frame_data, measure_rows};
use kumite_engine::compile::links;
use kumite_engine::rules::{Action, Fighter, Move, MoveId};
use kumite_engine::{Game, Rules};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How much of a drawn frame goes on measuring.
const BUDGET: Duration = Duration::from_millis(2);

/// A hash of everything that a move's figures depend on.
type Recipe = u64;

/// A fighter in one version of the game.
struct Version {
    rules: Rules,
    /// Its moves that have frame data, up the cancel ladder.
    moves: Vec<(MoveId, Recipe)>,
    by_id: HashMap<String, Recipe>,
}

/// A move's row. A move has several if its inputs measure differently.
pub(super) struct Row<'a> {
    pub subject: &'a Move,
    /// The move's first row, if this is a later one.
    pub first: Option<&'a FrameData>,
    /// None until it has been measured.
    pub now: Option<&'a FrameData>,
    pub saved: Option<&'a FrameData>,
    /// The saved game does not have it.
    pub is_new: bool,
}

#[derive(Default)]
pub(super) struct Measurements {
    current: Option<Version>,
    saved: Option<Version>,
    measured: HashMap<Recipe, Vec<FrameData>>,
    /// By address. The move is held so that no other can take that address.
    hashes: HashMap<usize, (Arc<Move>, u64)>,
    hasher: RandomState,
    /// How many moves have been played through, in all.
    pub played: usize,
}

impl Measurements {
    /// Says whether there is more to measure on the next drawn frame.
    pub fn update(&mut self, game: &Game, saved_game: &Game, fighter: &str) -> bool {
        let [now, then] = [game, saved_game].map(|game| game.versus([fighter; 2], None).ok());
        if !is_of(&self.current, &now) || !is_of(&self.saved, &then) {
            let mut hashes = HashMap::new();
            self.current = now.map(|rules| self.version(rules, &mut hashes));
            self.saved = then.map(|rules| self.version(rules, &mut hashes));
            self.hashes = hashes;
            let versions = self.current.iter().chain(&self.saved);
            let wanted: HashSet<&Recipe> = versions.flat_map(|version| version.by_id.values()).collect();
            self.measured.retain(|recipe, _| wanted.contains(recipe));
        }
        let began = Instant::now();
        for version in self.current.iter().chain(&self.saved) {
            for &(id, recipe) in &version.moves {
                if let std::collections::hash_map::Entry::Vacant(unmeasured) = self.measured.entry(recipe) {
                    unmeasured.insert(measure_rows(&version.rules, id));
                    self.played += 1;
                    if began.elapsed() > BUDGET {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn version(&self, rules: Rules, hashes: &mut HashMap<usize, (Arc<Move>, u64)>) -> Version {
        let fighter = &*rules.fighters[0];
        let mut hash_of = |subject: &Arc<Move>| {
            let address = Arc::as_ptr(subject).addr();
            let known = self.hashes.get(&address).map(|(_, hash)| *hash);
            let fresh = || self.hasher.hash_one((subject, &subject.file.from[..], &subject.file.input[..]));
            hashes.entry(address).or_insert_with(|| (subject.clone(), known.unwrap_or_else(fresh))).1
        };
        let own: Vec<u64> = fighter.moves.iter().map(&mut hash_of).collect();
        let with_sequels =
            |first: Vec<MoveId>| sequels(fighter, first).map(|id| own[id.index()]).collect::<Vec<_>>();
        let Fighter { health, gravity, damage_dealt, damage_taken, variables, poses, .. } = fighter;
        let body = (health, gravity, damage_dealt, damage_taken, variables, poses, &fighter.rules);
        let parts = (fighter.roles, &fighter.reaction_moves, &fighter.commands);
        let shared = (&rules.game, &rules.stage, body, parts, with_sequels(unbidden(fighter)));
        let shared = self.hasher.hash_one(shared);
        let listed = fighter.move_ids().filter(|&id| has_frame_data(fighter.get(id)));
        let recipe = |id: MoveId| self.hasher.hash_one((shared, own[id.index()], with_sequels(vec![id])));
        let mut moves: Vec<_> = listed.map(|id| (id, recipe(id))).collect();
        moves.sort_by_key(|&(id, _)| fighter.get(id).class.trailing_zeros());
        let by_id = moves.iter().map(|&(id, recipe)| (fighter.get(id).id.clone(), recipe)).collect();
        Version { rules, moves, by_id }
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let Some(current) = &self.current else { return Vec::new() };
        let rows = current.moves.iter().flat_map(|(id, recipe)| {
            let subject = current.rules.fighters[0].get(*id);
            let saved_recipe = self.saved.as_ref().and_then(|saved| saved.by_id.get(&subject.id));
            let [now, saved] = [Some(recipe), saved_recipe]
                .map(|recipe| recipe.and_then(|it| self.measured.get(it)).map_or(&[][..], Vec::as_slice));
            (0..now.len().max(1)).map(move |index| Row {
                subject,
                first: now.first().filter(|_| index > 0),
                now: now.get(index),
                saved: saved.get(index).or(saved.first()),
                is_new: saved_recipe.is_none(),
            })
        });
        rows.collect()
    }
}

fn is_of(version: &Option<Version>, rules: &Option<Rules>) -> bool {
    match (version, rules) {
        (Some(version), Some(rules)) => version.rules.is_same(rules),
        (version, rules) => version.is_none() && rules.is_none(),
    }
}

/// The moves that can come into any measurement: roles, reactions, and what the fighter's own rules start.
fn unbidden(fighter: &Fighter) -> Vec<MoveId> {
    let actions = fighter.rules.rules.iter().flat_map(|rule| &rule.actions);
    let started = actions.filter_map(Action::get_started_move);
    started.chain(fighter.roles.all()).chain(fighter.reaction_moves.iter().copied()).collect()
}

/// These moves, and all that they go on to or spawn.
fn sequels(fighter: &Fighter, mut open: Vec<MoveId>) -> impl Iterator<Item = MoveId> + use<> {
    let mut found = BTreeSet::new();
    while let Some(id) = open.pop() {
        if found.insert(id) {
            open.extend(links(fighter.get(id)).map(|(to, _)| to));
        }
    }
    found.into_iter()
}
