//! The names that a move or a fighter's rules can use.

use super::expression;
use super::fighter::Header;
use super::reporter::{Key, Reporter};
use super::terms::Terms;
use crate::data::{CueDef, MoveFile, Table, Value, Values, VariableDef};
use crate::rules::{Expr, HitId, MoveId, NUMBER_LIMIT, Number, ReactionId, Staged};

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub terms: &'a Terms<'a>,
    pub header: &'a Header,
    /// In order.
    pub move_ids: &'a [String],
    /// In order. A cancel list or a condition may still name one of these, to no effect.
    pub removed: &'a [String],
    /// The move being compiled; none for the fighter's own rules.
    pub own: Option<&'a MoveFile>,
    /// A hash of the ids of the fighter and the move, which tells their `random` calls from all others.
    pub salt: u64,
}

pub(super) const ZERO: Expr = Expr::Constant(Number::ZERO);

impl Scope<'_> {
    pub fn with_salt(self, id: &str) -> Self {
        Self { salt: crate::random::mix_text(self.salt, id), ..self }
    }

    pub fn find_move(self, id: &str) -> Option<MoveId> {
        self.move_ids.binary_search_by(|known| known.as_str().cmp(id)).ok().map(MoveId::from)
    }

    pub fn is_removed(self, id: &str) -> bool {
        self.removed.binary_search_by(|known| known.as_str().cmp(id)).is_ok()
    }

    pub fn move_id(self, key: Key, id: &str, reporter: &mut Reporter) -> Option<MoveId> {
        let found = self.find_move(id);
        if found.is_none() {
            reporter.unknown(key, "move", id, self.move_ids.iter().map(String::as_str));
        }
        found
    }

    pub fn optional_move(self, key: Key, id: &Option<String>, reporter: &mut Reporter) -> Option<MoveId> {
        self.move_id(key, id.as_ref()?, reporter)
    }

    pub fn reaction(self, key: Key, name: &Option<String>, reporter: &mut Reporter) -> Option<ReactionId> {
        self.terms.reaction(key, name.as_ref()?, reporter)
    }

    pub fn hit(self, key: Key, name: &str, reporter: &mut Reporter) -> Option<HitId> {
        reporter.look_up(key, "hit of this move", name, self.own.map_or(&Table::new(), |own| &own.hits))
    }

    pub fn staged(self, key: Key, cue: &CueDef, reporter: &mut Reporter) -> Staged {
        super::art::staged(key, cue, &self.header.sprites.art.media, reporter)
    }

    /// An expression with an error is 0, and so a condition with one is false.
    pub fn expression(self, key: Key, text: &str, reporter: &mut Reporter) -> Expr {
        expression::compile(key, text, self).unwrap_or_else(|problem| {
            reporter.error(key, problem.message, problem.fix);
            ZERO
        })
    }

    pub fn condition(self, key: Key, text: &Option<String>, reporter: &mut Reporter) -> Option<Expr> {
        text.as_ref().map(|text| self.expression(key, text, reporter))
    }

    pub fn value(self, key: Key, value: &Value, reporter: &mut Reporter) -> Expr {
        match value {
            Value::Expression(text) => self.expression(key, text, reporter),
            Value::Number(number) if number.abs() <= NUMBER_LIMIT.to_num::<f64>() => {
                Expr::Constant(Number::from_num(*number))
            }
            Value::Number(number) => {
                reporter.error(key, format!("{number} is out of range"), "write a smaller number");
                ZERO
            }
        }
    }

    pub fn values(self, key: Key, values: &Values, reporter: &mut Reporter) -> [Expr; 2] {
        [0, 1].map(|axis| self.value(key.item(axis), &values.0[axis], reporter))
    }

    pub fn variables(self, variables: &Table<VariableDef>, reporter: &mut Reporter) -> Vec<VariableDef> {
        let table = Key::top("variables");
        let checked = variables.iter().map(|(name, &variable)| {
            self.check_new_name(table.field(name), name, true, reporter);
            let VariableDef { min, max, start, .. } = variable;
            let (message, fix) = ("the start is outside the bounds", "keep `min` <= `start` <= `max`");
            reporter.require((min..=max).contains(&start), table.field(name), message, fix);
            VariableDef { min: min.min(start), max: max.max(start), ..variable }
        });
        checked.collect()
    }

    pub fn check_new_name(self, key: Key, name: &str, is_variable: bool, reporter: &mut Reporter) {
        let fighter = &self.header.file;
        if !expression::is_name(name) {
            reporter.error(
                key,
                format!("an expression cannot spell `{name}`"),
                "use letters, digits and _, and begin with a letter",
            );
        } else if expression::is_built_in(name)
            || is_variable && fighter.constants.contains_key(name)
            || self.own.is_some() && fighter.variables.contains_key(name)
        {
            reporter.error(
                key,
                format!("`{name}` already means something in an expression"),
                "choose another name",
            );
        }
    }
}
