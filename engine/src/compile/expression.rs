//! The text of an expression, compiled. What is constant is worked out here.

use super::diagnostic::suggestion;
use super::reporter::Key;
use super::scope::Scope;
use super::terms::Terms;
use crate::input::Input;
use crate::limits;
use crate::random::mix;
use crate::rules::{
    Binary, Expr, Fighter, Figure, GameRules, KeyState, NUMBER_LIMIT, Number, Reading, Sense, Situation,
    Store, Unary, Undefined, Who, truth,
};

/// Each function as it is called, and what it gives.
pub const FUNCTIONS: &[(&str, &str)] = &[
    ("min(a, b)", "The lesser."),
    ("max(a, b)", "The greater."),
    ("abs(a)", "Without its sign."),
    ("floor(a)", "Rounded down."),
    ("sign(a)", "-1, 0 or 1."),
    ("if(c, a, b)", "`a` if `c` is true, else `b`."),
    (
        "random(n)",
        "A whole number from 0 to below `n`. Each call has its own, and a replay gets the same ones.",
    ),
];

const DIRECTIONS: [(&str, Input); 4] =
    [("up", Input::UP), ("down", Input::DOWN), ("forward", Input::RIGHT), ("back", Input::LEFT)];
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];
/// How tightly `not` binds: looser than a comparison, so that `not time > 3` reads as English.
const NOT: u8 = 3;
const NEGATE: u8 = 7;

pub(super) struct Problem {
    pub message: String,
    pub fix: String,
}

pub(super) fn problem<T>(message: impl Into<String>, fix: impl Into<String>) -> Result<T, Problem> {
    Err(Problem { message: message.into(), fix: fix.into() })
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

pub(super) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(|c| in_word(c) && c != '.')
}

fn plain_names() -> impl Iterator<Item = &'static str> {
    Figure::ALL.iter().map(|it| it.word()).chain(Situation::ALL.iter().map(|it| it.word())).chain(KEYWORDS)
}

pub(super) fn is_built_in(name: &str) -> bool {
    plain_names().any(|known| known == name)
}

/// Every name that an expression of this fighter can use, but for a move's own variables.
pub fn names_in_expressions(game: &GameRules, fighter: &Fighter) -> Vec<String> {
    all_names(&Terms::of(game), &fighter.file, fighter.moves.iter().map(|it| &it.id))
}

fn all_names<'a>(
    terms: &Terms,
    fighter: &crate::data::FighterFile,
    moves: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let mut names: Vec<String> = fighter.variables.keys().chain(fighter.constants.keys()).cloned().collect();
    names.extend(plain_names().map(String::from));
    for who in ["", "opponent.", "owner."] {
        names.extend(Figure::ALL.iter().filter(|_| !who.is_empty()).map(|it| format!("{who}{}", it.word())));
        names.extend(terms.classes.iter().map(|class| format!("{who}class.{class}")));
    }
    for &question in KeyState::ALL {
        let directions = DIRECTIONS.iter().map(|it| it.0).filter(|_| question != KeyState::Began);
        let keys = terms.notation.buttons.iter().map(String::as_str).chain(directions);
        names.extend(keys.map(|key| format!("{}.{key}", question.word())));
    }
    names.extend(moves.flat_map(|id| ["move", "previous", "count"].map(|prefix| format!("{prefix}.{id}"))));
    names
}

pub(super) fn compile(key: Key, text: &str, scope: Scope) -> Result<Expr, Problem> {
    compile_with(key, text, scope, &[])
}

/// An expression of `ai.toml`, which can also read what the CPU has seen.
pub(super) fn compile_with_senses(key: Key, text: &str, scope: Scope) -> Result<Expr, Problem> {
    compile_with(key, text, scope, Sense::ALL)
}

fn compile_with(key: Key, text: &str, scope: Scope, senses: &'static [Sense]) -> Result<Expr, Problem> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, scope, senses, salt: key.mix_into(scope.salt) };
    let expr = parser.expression(0, 0)?;
    match parser.take() {
        "" => Ok(expr),
        "=" => problem("`=` does not compare", "write `==`"),
        extra => problem(
            format!("`{extra}` does not belong here"),
            "put an operator such as `and` or `+` before it, or remove it",
        ),
    }
}

fn tokens(mut text: &str) -> Result<Vec<&str>, Problem> {
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let length = match text.get(..2) {
            _ if in_word(first) => text.find(|c| !in_word(c)).unwrap_or(text.len()),
            Some("==" | "!=" | "<=" | ">=" | "&&" | "||") => 2,
            _ => first.len_utf8(),
        };
        if tokens.len() == limits::EXPRESSION_TOKENS {
            return problem(
                format!("an expression has at most {} parts", limits::EXPRESSION_TOKENS),
                "split it with a variable",
            );
        }
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    Ok(tokens)
}

/// An operator, and how tightly it binds.
fn infix(token: &str) -> Option<(Binary, u8)> {
    Some(match token {
        "or" | "||" => (Binary::Or, 1),
        "and" | "&&" => (Binary::And, 2),
        "==" => (Binary::Equal, 4),
        "!=" => (Binary::Unequal, 4),
        "<" => (Binary::Less, 4),
        "<=" => (Binary::AtMost, 4),
        ">" => (Binary::Greater, 4),
        ">=" => (Binary::AtLeast, 4),
        "+" => (Binary::Add, 5),
        "-" => (Binary::Subtract, 5),
        "*" => (Binary::Multiply, 6),
        "/" => (Binary::Divide, 6),
        "%" => (Binary::Remainder, 6),
        _ => return None,
    })
}

fn unary(operator: Unary, value: Expr) -> Expr {
    match value {
        Expr::Constant(value) => Expr::Constant(operator.apply(value)),
        _ => Expr::Unary(operator, value.into()),
    }
}

fn binary(operator: Binary, a: Expr, b: Expr) -> Result<Expr, Problem> {
    let result = match (&a, &b) {
        (Expr::Constant(a), Expr::Constant(b)) => operator.apply(*a, *b),
        (_, Expr::Constant(b)) if operator.apply(Number::ZERO, *b).is_err() => Err(Undefined::DivisionByZero),
        _ => return Ok(Expr::Binary(operator, [a, b].into())),
    };
    match result {
        Ok(value) => Ok(Expr::Constant(value)),
        Err(Undefined::DivisionByZero) => problem("this divides by zero", "divide by something else"),
        Err(Undefined::Overflow(_)) => {
            problem("this overflows", format!("keep every value within {NUMBER_LIMIT}"))
        }
    }
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    next: usize,
    scope: Scope<'a>,
    senses: &'static [Sense],
    salt: u64,
}

impl<'a> Parser<'a> {
    /// Empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).copied().unwrap_or_default()
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn close(&mut self) -> Result<(), Problem> {
        if self.take() == ")" { Ok(()) } else { problem("a `(` is not closed", "add the `)`") }
    }

    /// Reads as far as the first operator that binds no tighter than `looser`.
    fn expression(&mut self, looser: u8, depth: usize) -> Result<Expr, Problem> {
        if depth > limits::EXPRESSION_DEPTH {
            return problem(
                format!("an expression nests at most {} deep", limits::EXPRESSION_DEPTH),
                "split it with a variable",
            );
        }
        let mut left = self.operand(depth + 1)?;
        let mut compared = false;
        while let Some((operator, binding)) = infix(self.peek()).filter(|&(_, binding)| binding > looser) {
            if binding == 4 && std::mem::replace(&mut compared, true) {
                return problem("comparisons do not chain", "write `a < b and b < c`");
            }
            self.next += 1;
            left = binary(operator, left, self.expression(binding, depth + 1)?)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Expr, Problem> {
        match self.take() {
            "" => problem("the expression ends too soon", "finish it with a name or a number"),
            "not" => Ok(unary(Unary::Not, self.expression(NOT, depth)?)),
            "!" => Ok(unary(Unary::Not, self.expression(NEGATE, depth)?)),
            "-" => Ok(unary(Unary::Negate, self.expression(NEGATE, depth)?)),
            "(" => self.expression(0, depth).and_then(|inner| self.close().map(|()| inner)),
            word @ ("true" | "false") => Ok(Expr::Constant(truth(word == "true"))),
            number if number.starts_with(|c: char| c.is_ascii_digit() || c == '.') => match number.parse() {
                Ok(value) if value <= NUMBER_LIMIT => Ok(Expr::Constant(value)),
                _ => problem(format!("`{number}` is not a number in range"), "write one like 12 or 0.5"),
            },
            name if name.starts_with(in_word) && self.peek() == "(" => self.call(name, depth),
            name if name.starts_with(in_word) => self.name(name),
            other => problem(format!("`{other}` does not belong here"), "write a name or a number"),
        }
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Expr, Problem> {
        let salt = mix(self.salt, self.next as u64);
        let mut arguments = Vec::new();
        while arguments.is_empty() || self.peek() == "," {
            self.next += 1;
            arguments.push(self.expression(0, depth)?);
        }
        self.close()?;
        let mut arguments = arguments.into_iter();
        match (name, [(); 4].map(|()| arguments.next())) {
            ("min", [Some(a), Some(b), None, _]) => binary(Binary::Min, a, b),
            ("max", [Some(a), Some(b), None, _]) => binary(Binary::Max, a, b),
            ("abs", [Some(a), None, ..]) => Ok(unary(Unary::Abs, a)),
            ("floor", [Some(a), None, ..]) => Ok(unary(Unary::Floor, a)),
            ("sign", [Some(a), None, ..]) => Ok(unary(Unary::Sign, a)),
            ("if", [Some(condition), Some(a), Some(b), None]) => Ok(Expr::If([condition, a, b].into())),
            ("random", [Some(below), None, ..]) => Ok(Expr::Random { below: below.into(), salt }),
            _ => problem(
                format!("no function `{name}` takes these values"),
                suggestion(name, FUNCTIONS.iter().map(|it| it.0)),
            ),
        }
    }

    fn name(&self, name: &str) -> Result<Expr, Problem> {
        let Scope { terms, header, move_ids, own, .. } = self.scope;
        if let Some(constant) = header.file.constants.get(name) {
            return Ok(Expr::Constant(constant.0.into()));
        }
        if name == Situation::Threatened.word() && !terms.has_proximity_guard {
            return Ok(Expr::Constant(truth(false)));
        }
        if let Some(("move" | "previous" | "count", id)) = name.split_once('.')
            && self.scope.is_removed(id)
        {
            return Ok(Expr::Constant(Number::ZERO));
        }
        self.reading(name).map(Expr::Read).ok_or_else(|| {
            let known = all_names(terms, &header.file, move_ids.iter());
            let known = own.iter().flat_map(|own| own.variables.keys()).chain(&known);
            Problem {
                message: format!("nothing is called `{name}`"),
                fix: suggestion(
                    name,
                    known.map(String::as_str).chain(self.senses.iter().map(|it| it.word())),
                ),
            }
        })
    }

    fn reading(&self, name: &str) -> Option<Reading> {
        let Some((prefix, rest)) = name.split_once('.') else {
            let situation =
                || Situation::ALL.iter().find(|it| it.word() == name).map(|&it| Reading::Situation(it));
            return self
                .of_body(Who::Myself, name)
                .or_else(situation)
                .or(self.scope.store(name).map(Reading::Stored));
        };
        match prefix {
            "opponent" => self.of_body(Who::Opponent, rest),
            "seen" => self.senses.iter().find(|it| it.word() == name).map(|&it| Reading::Sense(it)),
            "owner" => self.of_body(Who::Owner, rest),
            "class" => self.of_body(Who::Myself, name),
            "move" => self.scope.find_move(rest).map(Reading::Move),
            "previous" => self.scope.find_move(rest).map(Reading::Previous),
            "count" => self.scope.find_move(rest).map(Reading::Count),
            _ => {
                let question = *KeyState::ALL.iter().find(|it| it.word() == prefix)?;
                let button =
                    self.scope.terms.notation.buttons.iter().position(|it| it.eq_ignore_ascii_case(rest));
                let direction = DIRECTIONS.iter().find(|it| it.0 == rest && question != KeyState::Began);
                let key = button.map(|index| Input::of_buttons(1 << index)).or(direction.map(|it| it.1))?;
                Some(Reading::Key(question, key))
            }
        }
    }

    fn of_body(&self, who: Who, name: &str) -> Option<Reading> {
        match name.strip_prefix("class.") {
            Some(class) => {
                Some(Reading::Class(who, 1 << self.scope.terms.classes.iter().position(|it| it == class)?))
            }
            None => Figure::ALL.iter().find(|it| it.word() == name).map(|&it| Reading::Figure(who, it)),
        }
    }
}

impl Scope<'_> {
    pub fn store(self, name: &str) -> Option<Store> {
        let own = self.own.and_then(|own| own.variables.get_index_of(name));
        match (name, own, self.header.file.variables.get_index_of(name)) {
            ("health", ..) => Some(Store::Health),
            ("meter", ..) => Some(Store::Meter),
            (_, Some(index), _) => Some(Store::MoveVariable(index as u8)),
            (_, _, index) => index.map(|index| Store::Variable(index as u8)),
        }
    }
}
