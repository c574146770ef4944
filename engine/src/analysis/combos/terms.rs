//! The smallest parts of a fighter's expressions, and what each of them reads.

use crate::analysis::family::iter_actions;
use crate::input::Input;
use crate::rules::{
    Action, Binary, Expr, Figure, KeyState, Move, Reading, RuleSet, Situation, Store, Unary, Who,
};
use std::collections::BTreeSet;

/// Something that an expression reads, as far as a search must treat it differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    Meter,
    OpponentMeter,
    /// Either fighter's.
    Health,
    HitsTaken,
    /// Ticks in a move, or since being spawned.
    Time,
    /// A variable of the fighter, or how many of something it has spawned.
    Variable,
    Distance,
    WallAhead,
    WallBehind,
    /// The class or phase of the opponent's move.
    OpponentMove,
    Clock,
    Round,
    Random,
    /// Anything that follows from the presses and is part of a search key.
    Other,
}

/// A part of an expression with no `and`, `or`, `not` or `if` in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term(pub Expr);

impl Term {
    pub fn list_quantities(&self) -> BTreeSet<Quantity> {
        let mut quantities = BTreeSet::new();
        visit_nodes(&self.0, &mut |node| match node {
            Expr::Read(reading) => quantities.extend(classify_reading(*reading)),
            Expr::Random { .. } => quantities.extend([Quantity::Random]),
            _ => {}
        });
        quantities
    }

    /// The indices of the fighter's variables that it reads.
    pub fn list_variables(&self) -> BTreeSet<usize> {
        let mut indices = BTreeSet::new();
        visit_nodes(&self.0, &mut |node| {
            if let Expr::Read(Reading::Stored(Store::Variable(index))) = *node {
                indices.insert(index.into());
            }
        });
        indices
    }

    /// Whether its value is 0 or 1.
    pub fn is_condition(&self) -> bool {
        matches!(self.0, Expr::Unary(Unary::Not, _))
    }

    /// Whether it reads how many of something are spawned.
    pub fn reads_count(&self) -> bool {
        let mut reads_count = false;
        visit_nodes(&self.0, &mut |node| reads_count |= matches!(node, Expr::Read(Reading::Count(_))));
        reads_count
    }
}

/// What is added to `store`, if assigning `value` to it is an addition.
pub(super) fn get_addend(store: Store, value: &Expr) -> Option<&Expr> {
    match value {
        Expr::Binary(Binary::Add, operands) if operands[0] == Expr::Read(Reading::Stored(store)) => {
            Some(&operands[1])
        }
        _ => None,
    }
}

/// None for a constant of the match.
fn classify_reading(reading: Reading) -> Option<Quantity> {
    Some(match reading {
        Reading::Figure(_, Figure::MaxHealth) => return None,
        Reading::Figure(Who::Opponent, Figure::Meter) => Quantity::OpponentMeter,
        Reading::Figure(_, Figure::Meter) | Reading::Stored(Store::Meter) => Quantity::Meter,
        Reading::Figure(_, Figure::Health) | Reading::Stored(Store::Health) => Quantity::Health,
        Reading::Figure(_, Figure::HitsTaken) => Quantity::HitsTaken,
        Reading::Figure(_, Figure::Time) | Reading::Situation(Situation::Age) => Quantity::Time,
        Reading::Stored(Store::Variable(_)) | Reading::Count(_) => Quantity::Variable,
        Reading::Situation(Situation::Distance | Situation::Ahead | Situation::Gap) => Quantity::Distance,
        Reading::Situation(Situation::WallAhead) => Quantity::WallAhead,
        Reading::Situation(Situation::WallBehind) => Quantity::WallBehind,
        Reading::Class(Who::Opponent, _)
        | Reading::Figure(Who::Opponent, Figure::Recovering | Figure::Attacking) => Quantity::OpponentMove,
        Reading::Situation(Situation::Clock) => Quantity::Clock,
        Reading::Situation(Situation::Round) => Quantity::Round,
        _ => Quantity::Other,
    })
}

fn list_operands(expression: &Expr) -> &[Expr] {
    match expression {
        Expr::Constant(_) | Expr::Read(_) => &[],
        Expr::Unary(_, operand) | Expr::Random { below: operand, .. } => std::slice::from_ref(operand),
        Expr::Binary(_, operands) => &operands[..],
        Expr::If(operands) => &operands[..],
    }
}

fn visit_nodes(expression: &Expr, visit: &mut impl FnMut(&Expr)) {
    visit(expression);
    list_operands(expression).iter().for_each(|operand| visit_nodes(operand, visit));
}

/// Every question that `expression` asks about a held, pressed or released button or direction.
pub(super) fn list_key_reads(expression: &Expr) -> Vec<(KeyState, Input)> {
    let mut reads = Vec::new();
    visit_nodes(expression, &mut |node| match *node {
        Expr::Read(Reading::Key(state, key))
            if state != KeyState::Began && !reads.contains(&(state, key)) =>
        {
            reads.push((state, key));
        }
        _ => {}
    });
    reads
}

/// A set of terms, in the order in which they were first added.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms(pub indexmap::IndexSet<Term>);

impl Terms {
    /// Adds an expression of which only the truth matters.
    pub fn add_condition(&mut self, condition: &Expr) {
        self.add_expression(condition, true);
    }

    fn add_expression(&mut self, expression: &Expr, is_condition: bool) {
        let is_logic = |node: &Expr| {
            matches!(
                node,
                Expr::Binary(Binary::And | Binary::Or, _) | Expr::Unary(Unary::Not, _) | Expr::If(_)
            )
        };
        let mut has_logic = false;
        visit_nodes(expression, &mut |node| has_logic |= is_logic(node));
        match expression {
            Expr::Constant(_) => {}
            Expr::If(operands) => {
                self.add_condition(&operands[0]);
                operands[1..].iter().for_each(|branch| self.add_expression(branch, is_condition));
            }
            _ if has_logic => {
                list_operands(expression).iter().for_each(|it| self.add_expression(it, is_logic(expression)));
            }
            // `not` maps every value to 0 or 1.
            _ if is_condition => self.0.extend([Term(Expr::Unary(Unary::Not, Box::new(expression.clone())))]),
            _ => self.0.extend([Term(expression.clone())]),
        }
    }

    fn add_action(&mut self, action: &Action) {
        let values: Vec<&Expr> = match action {
            // Adding to a value does not depend on it.
            Action::Set(store, value) => vec![get_addend(*store, value).unwrap_or(value)],
            Action::Friction(value) | Action::Gravity(value) => vec![value],
            Action::Velocity(both)
            | Action::Acceleration(both)
            | Action::Step(both)
            | Action::Teleport(both) => both.iter().collect(),
            Action::Spawn { at, velocity, .. } => at.iter().chain(velocity).collect(),
            _ => Vec::new(),
        };
        values.into_iter().for_each(|value| self.add_expression(value, false));
    }

    pub fn add_rules(&mut self, set: &RuleSet) {
        let is_cosmetic = |action: &Action| matches!(action, Action::Cue(_));
        for rule in set.rules.iter().filter(|rule| !rule.actions.iter().all(is_cosmetic)) {
            rule.condition.iter().for_each(|condition| self.add_condition(condition));
            rule.actions.iter().for_each(|action| self.add_action(action));
        }
    }

    /// Adds every expression of `subject` but the conditions of its cancels, which decide the next move.
    pub fn add_move(&mut self, subject: &Move) {
        let untils = subject.frames.iter().filter_map(|frame| frame.until.as_deref());
        let conditions = subject.requires.iter().chain(untils).chain(iter_hit_conditions(subject));
        conditions.for_each(|condition| self.add_condition(condition));
        iter_actions(subject).for_each(|action| self.add_action(action));
        self.add_rules(&subject.rules);
    }

    /// Those that read `quantity`.
    pub fn iter_reading(&self, quantity: Quantity) -> impl Iterator<Item = &Term> {
        self.0.iter().filter(move |term| term.list_quantities().contains(&quantity))
    }
}

/// The conditions of the `instead` and `stronger` of a move's hits.
pub(super) fn iter_hit_conditions(subject: &Move) -> impl Iterator<Item = &Expr> {
    subject.hits.iter().flat_map(|hit| {
        let instead = hit.instead.iter().map(|(condition, _)| condition);
        instead.chain(hit.stronger.iter().map(|(condition, _)| condition))
    })
}
