//! A fighter's `combos.toml`. It is kept beside the rules, not in them, so no fight depends on it.

use super::parse::{format_problem, parse};
use super::reporter::{Key, Reporter};
use super::sources::{File, fold};
use super::{Compiled, Diagnostic, KeyStep, suggestion};
use crate::data::{ComboDef, CombosFile, FileKind};
use crate::input::{NotationError, RouteError, RouteStep};
use crate::limits;
use crate::rules::GameRules;
use std::sync::Arc;

/// The name of the file in a fighter's folder.
pub const COMBOS_FILE: &str = "combos.toml";

/// An entry of `combos.toml` whose route can be read. Whether it works is for the simulation to say.
#[derive(Clone, Debug)]
pub struct Combo {
    pub def: ComboDef,
    pub steps: Vec<RouteStep>,
    /// Its place in the file's list.
    pub place: usize,
    pub file: Arc<str>,
    text: Option<Arc<str>>,
}

impl Combo {
    /// One that no file holds.
    pub fn of(game: &GameRules, def: ComboDef) -> Result<Self, RouteError> {
        let steps = game.notation().parse_route(&def.route)?;
        Ok(Self { def, steps, place: 0, file: COMBOS_FILE.into(), text: None })
    }

    /// An error that points at one of its keys.
    pub fn error(&self, key: &str, message: String, fix: String) -> Diagnostic {
        let key =
            vec![KeyStep::Field("combos".into()), KeyStep::Item(self.place), KeyStep::Field(key.into())];
        Diagnostic { key, text: self.text.clone(), ..Diagnostic::of_file(&self.file, message, fix) }
    }
}

/// An entry that has an error is left out.
pub(super) fn compile(game: &GameRules, fighters: &[&String], file: &File) -> Compiled<Vec<Combo>> {
    let CombosFile { format, combos: defs } = match parse::<CombosFile>(file) {
        Ok(parsed) => Arc::unwrap_or_clone(parsed),
        Err(error) => return (None, vec![*error]),
    };
    let (mut reporter, list) = (Reporter::new([file]), Key::top("combos"));
    if let Some((message, fix)) = format.and_then(|_| format_problem(FileKind::Game, format)) {
        reporter.error(Key::top("format"), message, fix);
        return (None, reporter.found);
    }
    reporter.at_most(list, "combos", defs.len(), limits::COMBOS);
    let combos = defs.into_iter().take(limits::COMBOS).enumerate().filter_map(|(place, def)| {
        let key = list.item(place);
        let fits = is_sound(game, fighters, key, &def, &mut reporter);
        let combo = Combo::of(game, def);
        let combo =
            combo.map_err(|it| reporter.error(key.field("route"), it.to_string(), fix(game, &it))).ok()?;
        fits.then(|| Combo { place, file: file.path.clone(), text: file.text().cloned(), ..combo })
    });
    (Some(Arc::new(combos.collect())), reporter.found)
}

fn is_sound(
    game: &GameRules,
    fighters: &[&String],
    key: Key,
    def: &ComboDef,
    reporter: &mut Reporter,
) -> bool {
    let mut sound = true;
    if let Some(id) = def.against.as_ref().filter(|id| !fighters.iter().any(|it| fold(it) == fold(id))) {
        reporter.unknown(key.field("against"), "fighter", id, fighters.iter().map(|it| it.as_str()));
        sound = false;
    }
    let most = game.max_meter();
    let fix = format!("write at most {most}");
    let holds = def.meter.is_none_or(|meter| i64::from(meter) <= i64::from(most));
    sound &= reporter.require(holds, key.field("meter"), "a fighter cannot hold this much meter", &fix);
    let farthest = game.widest_distance().to_num::<i32>();
    let fix = format!("write at most {farthest}");
    let fits = def.distance.is_none_or(|distance| i32::from(distance) <= farthest);
    sound &= reporter.require(fits, key.field("distance"), "the fighters cannot be this far apart", &fix);
    for (name, given) in
        [("damage", def.damage.is_some()), ("hits", def.hits.is_some()), ("trial", def.trial == Some(true))]
    {
        let message = format!("a route that must not work has no `{name}`");
        sound &=
            reporter.require(def.must_work() || !given, key.field(name), &message, "remove this, or `works`");
    }
    sound
}

fn fix(game: &GameRules, error: &RouteError) -> String {
    match error {
        RouteError::Notation(_, NotationError::UnknownButton(name)) => {
            suggestion(name, game.file.buttons.iter().map(String::as_str))
        }
        RouteError::TooLong => "split it into several".into(),
        _ => "write inputs joined by `,` or `>`, as in `j.D, c.C > 236A`".into(),
    }
}
