//! The text of MUGEN's expressions. What Kumite has a figure for is read as that figure, in MUGEN's units.

use super::attributes::Attributes;
use super::expression::{Expr, Op, Read};
use crate::import::mugen::units::Units;
use std::collections::{BTreeSet, HashMap};

const MOST_TOKENS: usize = 600;
const DEEPEST: usize = 40;

/// What an expression can ask about its character.
#[derive(Default)]
pub struct Vocabulary {
    pub units: Units,
    /// By the names that `Const` takes.
    pub constants: HashMap<String, f64>,
    pub actions: BTreeSet<i32>,
}

type Parsed<T> = Result<T, String>;

/// An expression, and whether it is a whole number, which divides differently.
type Typed = (Expr, bool);

/// A list of expressions, or why it is not translated.
pub fn parse(text: &str, vocabulary: &Vocabulary) -> Parsed<Vec<Expr>> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, depth: 0, vocabulary };
    let mut list = vec![parser.expression(0)?.0];
    while parser.accept(",") && !parser.peek().is_empty() {
        list.push(parser.expression(0)?.0);
    }
    match parser.peek() {
        "" => Ok(list),
        other => Err(format!("`{other}` is not translated")),
    }
}

fn tokens(mut text: &str) -> Parsed<Vec<String>> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let length = match text.get(..2) {
            _ if first == '"' => text[1..].find('"').ok_or("a quote is not closed")? + 2,
            _ if in_word(first) => text.find(|c| !in_word(c)).unwrap_or(text.len()),
            Some("!=" | "<=" | ">=" | "&&" | "||" | "^^" | "**" | ":=") => 2,
            _ => first.len_utf8(),
        };
        if tokens.len() == MOST_TOKENS {
            return Err(format!("an expression has more than {MOST_TOKENS} parts"));
        }
        let (token, rest) = text.split_at(length);
        tokens.push(if first == '"' { token.into() } else { token.to_lowercase() });
        text = rest;
    }
    Ok(tokens)
}

fn comparison(token: &str) -> Option<Op> {
    Some(match token {
        "=" => Op::Equal,
        "!=" => Op::Unequal,
        "<" => Op::Less,
        "<=" => Op::AtMost,
        ">" => Op::Greater,
        ">=" => Op::AtLeast,
        _ => return None,
    })
}

/// How tightly an operator binds; 0 for anything else.
fn binding(token: &str) -> u8 {
    match token {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "=" | "!=" => 4,
        "<" | "<=" | ">" | ">=" => 5,
        "+" | "-" => 6,
        "*" | "/" | "%" => 7,
        _ => 0,
    }
}

struct Parser<'a> {
    tokens: Vec<String>,
    next: usize,
    depth: usize,
    vocabulary: &'a Vocabulary,
}

impl Parser<'_> {
    fn ahead(&self, skip: usize) -> &str {
        self.tokens.get(self.next + skip).map_or("", String::as_str)
    }

    fn peek(&self) -> &str {
        self.ahead(0)
    }

    fn take(&mut self) -> String {
        let token = self.peek().to_owned();
        self.next += 1;
        token
    }

    fn accept(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { Err(format!("a `{token}` is missing")) }
    }

    fn expression(&mut self, looser: u8) -> Parsed<Typed> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(format!("an expression nests more than {DEEPEST} deep"));
        }
        let mut left = self.operand()?;
        while binding(self.peek()) > looser {
            left = self.infix(left)?;
            // A range names its subject twice, so ranges of ranges double.
            if left.0.size() > (2 * self.next).min(MOST_TOKENS / 2) {
                return Err("an expression is too long".into());
            }
        }
        self.depth -= 1;
        Ok(left)
    }

    fn infix(&mut self, (left, left_whole): Typed) -> Parsed<Typed> {
        let sign = self.take();
        if binding(&sign) == 4 && self.range_follows() {
            let inside = self.range(left)?;
            return Ok((if sign == "=" { inside } else { !inside }, true));
        }
        let (right, right_whole) = self.expression(binding(&sign))?;
        let whole = left_whole && right_whole;
        Ok(match sign.as_str() {
            "||" => (Expr::any([left, right]), true),
            "&&" => (Expr::all([left, right]), true),
            "^^" => (left.truth().with(Op::Unequal, right.truth()), true),
            "+" => (left.with(Op::Add, right), whole),
            "-" => (left.with(Op::Add, right.times(-1.0)), whole),
            "*" => (left.with(Op::Multiply, right), whole),
            "%" => (running_time(&left).with(Op::Remainder, right), true),
            "/" => match left.with(Op::Divide, right) {
                Expr::Number(quotient) if whole => (quotient.trunc().into(), true),
                quotient if whole => (Expr::call("floor", vec![quotient]), true),
                quotient => (quotient, false),
            },
            _ => (left.with(comparison(&sign).unwrap_or(Op::Equal), right), true),
        })
    }

    /// A round bracket opens a range only if it holds a comma of its own.
    fn range_follows(&self) -> bool {
        let mut depth = 0;
        for token in self.tokens.iter().skip(self.next) {
            match token.as_str() {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                "," if depth == 1 => return true,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        false
    }

    fn range(&mut self, subject: Expr) -> Parsed<Expr> {
        let above = if self.take() == "[" { Op::AtLeast } else { Op::Greater };
        let low = self.expression(0)?.0;
        self.expect(",")?;
        let high = self.expression(0)?.0;
        let below = if self.accept("]") { Op::AtMost } else { self.expect(")").map(|()| Op::Less)? };
        if let (Expr::Read(Read::State { previous }), Some(low), Some(high)) =
            (&subject, low.number(), high.number())
        {
            let (from, to) =
                (low as i32 + i32::from(above == Op::Greater), high as i32 - i32::from(below == Op::Less));
            return Ok(Expr::Read(Read::InStates { previous: *previous, from, to }));
        }
        Ok(Expr::all([subject.clone().with(above, low), subject.with(below, high)]))
    }

    fn operand(&mut self) -> Parsed<Typed> {
        let token = self.take();
        match token.as_str() {
            "" => Err("an expression ends too soon".into()),
            "!" => Ok((!self.expression(8)?.0, true)),
            "-" => self.expression(8).map(|(value, whole)| (value.times(-1.0), whole)),
            "+" => self.expression(8),
            "(" => self.expression(0).and_then(|inner| self.expect(")").map(|()| inner)),
            "enemy" | "enemynear" if self.accept(",") => {
                let name = self.take();
                self.figure("opponent.", &name)
            }
            _ if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                let value: f64 = token.parse().map_err(|_| format!("`{token}` is not a number"))?;
                Ok((value.into(), !token.contains('.')))
            }
            _ if self.peek() == "(" => self.call(&token),
            _ => self.trigger(&token),
        }
    }

    fn constant(&mut self) -> Parsed<f64> {
        self.expression(5)?.0.number().ok_or("a number that changes is not translated here".into())
    }

    fn call(&mut self, name: &str) -> Parsed<Typed> {
        self.next += 1;
        let called = match name {
            "const" => {
                let name = self.take();
                let value = self.vocabulary.constants.get(&name);
                (
                    (*value.ok_or(format!("`Const({name})` is not translated"))?).into(),
                    name.starts_with("data"),
                )
            }
            "var" | "fvar" => (Expr::Read(Read::Variable(variable(name, self.constant()?))), name == "var"),
            "animelemtime" => (Expr::Read(Read::ElementTime(self.constant()? as usize)), true),
            "animelemno" if self.accept("0") => (Expr::Read(Read::Element), true),
            "animexist" | "selfanimexist" => {
                (self.vocabulary.actions.contains(&(self.constant()? as i32)).into(), true)
            }
            "numprojid" | "numhelper" => (Expr::Read(Read::Projectiles(Some(self.constant()? as i32))), true),
            "numexplod" | "ishelper" => self.expression(0).map(|_| (Expr::FALSE, true))?,
            "abs" => self.expression(0).map(|(value, whole)| (Expr::call("abs", vec![value]), whole))?,
            "floor" => (Expr::call("floor", vec![self.expression(0)?.0]), true),
            "ceil" => (Expr::call("floor", vec![self.expression(0)?.0.times(-1.0)]).times(-1.0), true),
            "const240p" | "const480p" | "const720p" => {
                let width = match name {
                    "const240p" => 320.0,
                    "const480p" => 640.0,
                    _ => 1280.0,
                };
                (self.expression(0)?.0.times(self.vocabulary.units.width / width), false)
            }
            "ifelse" | "cond" => {
                let condition = self.expression(0)?.0.truth();
                let mut branch = || self.expect(",").and_then(|()| self.expression(0));
                let (yes, no) = (branch()?, branch()?);
                (Expr::call("if", vec![condition, yes.0, no.0]), yes.1 && no.1)
            }
            _ => return Err(unknown(name)),
        };
        self.expect(")").map(|()| called)
    }

    /// The old triggers that take `=` or `!=` and then something other than an expression.
    fn is_or_is_not(&mut self, subject: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Typed> {
        let negated = self.accept("!=");
        if !negated {
            self.expect("=")?;
        }
        subject(self).map(|holds| (if negated { !holds } else { holds }, true))
    }

    /// The `, >= 0` of `AnimElem = 2, >= 0`.
    fn second_comparison(&mut self, subject: Expr) -> Parsed<Expr> {
        if !self.accept(",") {
            return Ok(subject.with(Op::Equal, Expr::FALSE));
        }
        let op = comparison(self.peek()).inspect(|_| self.next += 1).unwrap_or(Op::Equal);
        Ok(subject.with(op, self.constant()?.into()))
    }

    fn trigger(&mut self, name: &str) -> Parsed<Typed> {
        let length = 1.0 / self.vocabulary.units.length;
        let whole = match name {
            "time" | "statetime" => Expr::Read(Read::Time),
            "animtime" => Expr::Read(Read::AnimTime),
            "anim" => Expr::Read(Read::Action),
            "stateno" | "prevstateno" => Expr::Read(Read::State { previous: name != "stateno" }),
            "numproj" => Expr::Read(Read::Projectiles(None)),
            "movecontact" => Expr::any(["hit", "blocked"].map(Expr::flag)),
            "movehit" | "numtarget" => Expr::flag("hit"),
            "moveguarded" => Expr::flag("blocked"),
            "inguarddist" => Expr::flag("opponent.attacking"),
            "random" => Expr::call("random", vec![1000.0.into()]),
            "roundno" => Expr::name("round"),
            "frontedgedist" | "frontedgebodydist" => Expr::name("wall_ahead").times(length),
            "backedgedist" | "backedgebodydist" => Expr::name("wall_behind").times(length),
            "p2bodydist" | "p2dist" => {
                let distance = match self.take().as_str() {
                    "x" => Expr::name(if name == "p2dist" { "ahead" } else { "gap" }),
                    _ => Expr::name("y").with(Op::Add, Expr::name("opponent.y").times(-1.0)),
                };
                return Ok((distance.times(length), false));
            }
            // One player against one, in the middle of a round, with no computer at the controls.
            "roundstate" => 2.0.into(),
            "alive" | "numenemy" | "palno" => Expr::TRUE,
            "ailevel" | "ishelper" | "numhelper" | "numexplod" | "numpartner" | "hitpausetime" | "win"
            | "lose" | "matchover" => Expr::FALSE,
            "command" => {
                return self
                    .is_or_is_not(|it| Ok(Expr::Read(Read::Command(it.take().trim_matches('"').into()))));
            }
            "movetype" => {
                return self.is_or_is_not(|it| {
                    Ok(Expr::Read(Read::MoveType(it.take().chars().next().unwrap_or('i'))))
                });
            }
            "animelem" | "timemod" => {
                return self.is_or_is_not(|it| {
                    let number = it.constant()?;
                    it.second_comparison(match name {
                        "animelem" => Expr::Read(Read::ElementTime(number as usize)),
                        _ => running_time(&Expr::Read(Read::Time)).with(Op::Remainder, number.into()),
                    })
                });
            }
            "hitdefattr" => {
                return self.is_or_is_not(|it| {
                    let mut text = it.take();
                    while it.peek() == "," && it.ahead(1).len() == 2 {
                        text += &(it.take() + &it.take());
                    }
                    Ok(Expr::Read(Read::HitAttributes(Attributes::parse(&text))))
                });
            }
            _ => {
                return match name.strip_prefix("p2") {
                    Some(rest) => self.figure("opponent.", rest).map_err(|_| unknown(name)),
                    None => self.figure("", name),
                };
            }
        };
        Ok((whole, true))
    }

    /// What can be asked of either fighter.
    fn figure(&mut self, who: &str, name: &str) -> Parsed<Typed> {
        let Units { length, meter, .. } = self.vocabulary.units;
        let (figure, flag) = (|it| Expr::name(format!("{who}{it}")), |it| Expr::flag(format!("{who}{it}")));
        match name {
            "life" => Ok((figure("health"), true)),
            "lifemax" => Ok((figure("max_health"), true)),
            "power" => Ok((figure("meter").times(1.0 / meter), true)),
            "ctrl" => Ok((flag("free"), true)),
            "vel" if self.accept("x") => Ok((figure("vx").times(1.0 / length), false)),
            "vel" if self.accept("y") => Ok((figure("vy").times(-1.0 / length), false)),
            "pos" if self.accept("y") => Ok((figure("y").times(-1.0 / length), false)),
            "statetype" => self.is_or_is_not(|it| {
                Ok(flag(match it.take().as_str() {
                    "s" => "standing",
                    "c" => "crouching",
                    "a" => "airborne",
                    _ => "floored",
                }))
            }),
            "movetype" => self.is_or_is_not(|it| {
                Ok(match it.take().as_str() {
                    "a" => flag("attacking"),
                    "h" => flag("stunned"),
                    _ => !Expr::any(["attacking", "stunned"].map(flag)),
                })
            }),
            _ => Err(unknown(name)),
        }
    }
}

fn unknown(name: &str) -> String {
    format!("the trigger `{name}` is not translated")
}

pub fn variable(kind: &str, index: f64) -> String {
    format!("{kind}_{}", index as u16)
}

/// With `Time` left for the match to read. Kumite counts a move's ticks from 1.
pub fn running_time(expr: &Expr) -> Expr {
    expr.replaced(&|node| (*node == Expr::Read(Read::Time)).then(|| Expr::name("time").plus(-1.0)))
}
