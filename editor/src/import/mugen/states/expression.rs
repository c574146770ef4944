//! Expressions, simplified as they are built, so that what is known drops out and the rest reads well.

use super::attributes::Attributes;
use kumite_engine::limits;

const LARGEST: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    /// Something of MUGEN's, which has to be replaced before the expression can be written.
    Read(Read),
    /// One of Kumite's figures.
    Name(String),
    /// One of Kumite's figures that is true or false.
    Flag(String),
    Not(Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
    Call(&'static str, Vec<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    Time,
    AnimTime,
    /// The ticks since an element began. Elements count from 1.
    ElementTime(usize),
    Element,
    Action,
    State {
        previous: bool,
    },
    InStates {
        previous: bool,
        from: i32,
        to: i32,
    },
    MoveType(char),
    HitAttributes(Attributes),
    Command(String),
    Variable(String),
    /// How many are out, of one id or of any.
    Projectiles(Option<i32>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Multiply,
    Divide,
    Remainder,
}

impl Op {
    fn compares(self) -> bool {
        !matches!(self, Self::Add | Self::Multiply | Self::Divide | Self::Remainder)
    }

    /// The same comparison with its sides swapped.
    fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            other => other,
        }
    }

    fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            _ => Self::Greater,
        }
    }

    fn apply(self, a: f64, b: f64) -> Expr {
        match self {
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Add => (a + b).into(),
            Self::Multiply => (a * b).into(),
            Self::Divide => (a / b).into(),
            Self::Remainder => (a % b).into(),
        }
    }

    /// Its sign, and how tightly it binds.
    fn written(self) -> (&'static str, u8) {
        match self {
            Self::Equal => ("==", 4),
            Self::Unequal => ("!=", 4),
            Self::Less => ("<", 4),
            Self::AtMost => ("<=", 4),
            Self::Greater => (">", 4),
            Self::AtLeast => (">=", 4),
            Self::Add => ("+", 5),
            Self::Multiply => ("*", 6),
            Self::Divide => ("/", 6),
            Self::Remainder => ("%", 6),
        }
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Self::Number(if value.is_finite() { value.clamp(-LARGEST, LARGEST) } else { 0.0 })
    }
}

impl From<bool> for Expr {
    fn from(holds: bool) -> Self {
        Self::Number(f64::from(u8::from(holds)))
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self.truth() {
            Self::Number(value) => (value == 0.0).into(),
            Self::Not(inner) => *inner,
            Self::Binary(op, both) => Self::Binary(op.opposite(), both),
            other => Self::Not(other.into()),
        }
    }
}

impl Expr {
    pub const TRUE: Self = Self::Number(1.0);
    pub const FALSE: Self = Self::Number(0.0);

    pub fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    pub fn flag(name: impl Into<String>) -> Self {
        Self::Flag(name.into())
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    pub fn is_false(&self) -> bool {
        *self == Self::FALSE
    }

    pub fn is_true(&self) -> bool {
        self.number().is_some_and(|value| value != 0.0)
    }

    fn is_condition(&self) -> bool {
        match self {
            Self::Flag(_) | Self::Not(_) | Self::All(_) | Self::Any(_) => true,
            Self::Binary(op, _) => op.compares(),
            Self::Read(read) => {
                matches!(
                    read,
                    Read::InStates { .. } | Read::MoveType(_) | Read::HitAttributes(_) | Read::Command(_)
                )
            }
            _ => false,
        }
    }

    /// 1 or 0.
    pub fn truth(self) -> Self {
        if self.is_condition() { self } else { self.with(Op::Unequal, Self::FALSE) }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    fn joined(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            let inner = match (part.truth(), all) {
                (Self::Number(value), _) if (value != 0.0) == all => continue,
                (Self::Number(_), _) => return (!all).into(),
                (Self::All(inner), true) | (Self::Any(inner), false) => inner,
                (other, _) => vec![other],
            };
            for part in inner {
                // Only the nearest are compared, so that a long list takes no longer than its length.
                if !kept.iter().rev().take(16).any(|known| *known == part) {
                    kept.push(part);
                }
            }
        }
        match kept.len() {
            0 => all.into(),
            1 => kept.swap_remove(0),
            _ if all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        self.with(Op::Multiply, factor.into())
    }

    pub fn plus(self, amount: f64) -> Self {
        self.with(Op::Add, amount.into())
    }

    /// The part of `part op number`.
    fn around(&self, wanted: Op) -> Option<(Self, f64)> {
        match self {
            Self::Binary(op, both) if *op == wanted => {
                both[1].number().map(|number| (both[0].clone(), number))
            }
            _ => None,
        }
    }

    pub fn with(self, op: Op, other: Self) -> Self {
        match (self.number(), other.number()) {
            (Some(a), Some(b)) => op.apply(a, b),
            (Some(_), None) if !matches!(op, Op::Divide | Op::Remainder) => other.with(op.mirrored(), self),
            (None, Some(number)) => self.with_number(op, number),
            _ => Self::Binary(op, [self, other].into()),
        }
    }

    fn with_number(self, op: Op, number: f64) -> Self {
        let (sum, product) = (self.around(Op::Add), self.around(Op::Multiply));
        match (op, sum, product) {
            (Op::Add, ..) if number == 0.0 => self,
            (Op::Add, Some((part, added)), _) => part.plus(added + number),
            (Op::Multiply, ..) if number == 0.0 => Self::FALSE,
            (Op::Multiply, ..) if (number - 1.0).abs() < 1e-9 => self,
            (Op::Multiply, Some((part, added)), _) => part.times(number).plus(added * number),
            (Op::Multiply, _, Some((part, factor))) => part.times(factor * number),
            (Op::Divide, ..) => self.times(1.0 / number),
            (Op::Remainder, ..) if number.abs() < 1.0 => Self::FALSE,
            (_, Some((part, added)), _) if op.compares() => part.with(op, (number - added).into()),
            (_, _, Some((part, factor))) if op.compares() => {
                part.with(if factor < 0.0 { op.mirrored() } else { op }, (number / factor).into())
            }
            _ if op.compares() && self.is_condition() => {
                Self::call("if", vec![self, op.apply(1.0, number), op.apply(0.0, number)])
            }
            _ => match self {
                Self::Read(Read::State { previous }) if op.compares() => {
                    in_states(previous, op, number as i32)
                }
                _ => Self::Binary(op, [self, number.into()].into()),
            },
        }
    }

    pub fn call(function: &'static str, mut parts: Vec<Self>) -> Self {
        match (function, &parts.iter().map(Self::number).collect::<Vec<_>>()[..]) {
            ("abs", [Some(a)]) => a.abs().into(),
            ("floor", [Some(a)]) => a.floor().into(),
            ("if", [Some(condition), _, _]) => parts.swap_remove(if *condition == 0.0 { 2 } else { 1 }),
            ("if", [_, Some(a), Some(b)]) if a == b => (*a).into(),
            ("if", [_, Some(1.0), Some(0.0)]) => parts.swap_remove(0).truth(),
            ("if", [_, Some(0.0), Some(1.0)]) => !parts.swap_remove(0),
            _ => Self::Call(function, parts),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::Binary(_, both) => &both[..],
            Self::Call(_, parts) | Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        }
    }

    /// Itself and everything in it, outermost first.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|next| waiting.extend(next.parts().iter().rev())))
    }

    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.nodes().filter_map(|node| if let Self::Read(read) = node { Some(read) } else { None })
    }

    pub fn size(&self) -> usize {
        self.nodes().count()
    }

    /// With each part that `known` has something for replaced, and simplified again.
    pub fn replaced(&self, known: &dyn Fn(&Self) -> Option<Self>) -> Self {
        if let Some(replacement) = known(self) {
            return replacement;
        }
        let parts = self.parts().iter().map(|part| part.replaced(known));
        match self {
            Self::Not(inner) => !inner.replaced(known),
            Self::Binary(op, both) => both[0].replaced(known).with(*op, both[1].replaced(known)),
            Self::Call(function, _) => Self::call(function, parts.collect()),
            Self::All(_) => Self::all(parts),
            Self::Any(_) => Self::any(parts),
            leaf => leaf.clone(),
        }
    }

    /// With numbers in place of some of Kumite's figures.
    pub fn given(&self, figures: &[(&str, f64)]) -> Self {
        self.replaced(&|node| match node {
            Self::Name(name) | Self::Flag(name) => {
                figures.iter().find(|it| it.0 == name).map(|it| it.1.into())
            }
            _ => None,
        })
    }

    /// The numbers that it can come to, each with its condition, if there are only a few.
    pub fn cases(&self) -> Option<Vec<(Self, f64)>> {
        self.cases_within(3)
    }

    fn cases_within(&self, splits: u8) -> Option<Vec<(Self, f64)>> {
        if let Some(number) = self.number() {
            return Some(vec![(Self::TRUE, number)]);
        }
        let (condition, mut cases) = (self.nodes().find(|node| node.is_condition())?, Vec::new());
        for holds in [true, false] {
            let settled = self.replaced(&|node| (node == condition).then(|| holds.into()));
            let this = if holds { condition.clone() } else { !condition.clone() };
            let inner = settled.cases_within(splits.checked_sub(1)?)?;
            cases.extend(inner.into_iter().map(|(rest, number)| (Self::all([this.clone(), rest]), number)));
        }
        Some(cases)
    }

    /// As Kumite writes it, or why it cannot be.
    pub fn written(&self) -> Result<String, String> {
        if self.size() > limits::EXPRESSION_TOKENS / 4 {
            return Err("an expression is too long".into());
        }
        self.write(0, 0)
    }

    fn write(&self, looser: u8, depth: usize) -> Result<String, String> {
        if depth > limits::EXPRESSION_DEPTH / 4 {
            return Err("an expression nests too deeply".into());
        }
        let list = |binding, between: &str| {
            let parts = self.parts().iter().map(|part| part.write(binding, depth + 1));
            parts.collect::<Result<Vec<_>, _>>().map(|parts| parts.join(between))
        };
        let (text, binding) = match self {
            Self::Number(value) => return Ok(rounded(*value).to_string()),
            Self::Name(name) | Self::Flag(name) => return Ok(name.clone()),
            Self::Read(read) => return Err(format!("{} cannot be read here", read.described())),
            Self::Call(function, _) => return Ok(format!("{function}({})", list(0, ", ")?)),
            Self::Not(_) => (format!("not {}", list(7, "")?), 3),
            Self::All(_) => (list(2, " and ")?, 2),
            // Brackets around each `and` are not needed, but help.
            Self::Any(_) => (list(2, " or ")?, 1),
            Self::Binary(op, both) => {
                let (sign, binding) = op.written();
                let left = both[0].write(binding - u8::from(!op.compares()), depth + 1)?;
                let text = match (op, both[1].number()) {
                    (Op::Add, Some(number)) if number < 0.0 => format!("{left} - {}", rounded(-number)),
                    (Op::Multiply, Some(-1.0)) => format!("-{left}"),
                    _ => format!("{left} {sign} {}", both[1].write(binding, depth + 1)?),
                };
                (text, binding)
            }
        };
        Ok(if binding <= looser { format!("({text})") } else { text })
    }
}

impl Read {
    fn described(&self) -> String {
        match self {
            Self::Time => "`Time`".into(),
            Self::AnimTime | Self::ElementTime(_) | Self::Element | Self::Action => "the animation".into(),
            Self::State { .. } | Self::InStates { .. } => "a state's number".into(),
            Self::MoveType(_) => "`MoveType`".into(),
            Self::HitAttributes(_) => "`HitDefAttr`".into(),
            Self::Command(name) => format!("the command \"{name}\""),
            Self::Variable(name) => format!("`{name}`"),
            Self::Projectiles(_) => "`NumProj`".into(),
        }
    }
}

fn in_states(previous: bool, op: Op, state: i32) -> Expr {
    let (from, to) = match op {
        Op::Equal => (state, state),
        Op::AtLeast => (state, i32::MAX),
        Op::AtMost => (i32::MIN, state),
        _ => return !in_states(previous, op.opposite(), state),
    };
    Expr::Read(Read::InStates { previous, from, to })
}

/// To four places, which is as fine as the engine's numbers are.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}
