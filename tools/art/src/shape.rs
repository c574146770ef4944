//! Outlines as text: `fore: -3,0 -4,5 0,15! 4,5` is a smooth curve on the forearm with one corner.

use anyhow::{Context, Error, Result, bail};
use glam::Vec2;
use serde::Deserialize;
use tiny_skia::{Path, PathBuilder};

use crate::skeleton::Bone;

#[derive(Clone, Copy)]
pub struct Knot {
    pub at: Vec2,
    pub corner: bool,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Shape {
    pub bone: Bone,
    pub knots: Vec<Knot>,
}

/// A patch or a line on a piece: `<paint> [line] <shape>`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Mark {
    /// `light`, `shade` or `crease`; an ink, which keeps the shading; or one colour.
    pub paint: String,
    pub line: bool,
    pub shape: Shape,
}

pub fn numbers(text: &str) -> Result<Vec<f32>> {
    let parsed: Result<_, _> = text.split(',').map(str::parse).collect();
    parsed.with_context(|| format!("`{text}` is not a list of numbers"))
}

pub fn point(text: &str) -> Result<Vec2> {
    match numbers(text)?[..] {
        [x, y] => Ok(Vec2::new(x, y)),
        _ => bail!("`{text}` is not a point such as `3,-4`"),
    }
}

impl TryFrom<String> for Shape {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let (bone, points) = text.split_once(':').context("expected `bone: points`")?;
        let knot =
            |word: &str| Ok(Knot { at: point(word.trim_end_matches('!'))?, corner: word.ends_with('!') });
        Ok(Self { bone: bone.parse()?, knots: points.split_whitespace().map(knot).collect::<Result<_>>()? })
    }
}

impl TryFrom<String> for Mark {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let (paint, rest) = text.split_once(' ').context("expected `paint shape`")?;
        let line = rest.strip_prefix("line ");
        Ok(Self {
            paint: paint.to_owned(),
            line: line.is_some(),
            shape: line.unwrap_or(rest).to_owned().try_into()?,
        })
    }
}

/// A Catmull-Rom spline through the knots.
pub fn curve(knots: &[Knot], closed: bool) -> Option<Path> {
    let count = knots.len();
    let handle = |i: usize| {
        let at_an_end = !closed && (i == 0 || i == count - 1);
        if knots[i].corner || at_an_end {
            return Vec2::ZERO;
        }
        (knots[(i + 1) % count].at - knots[(i + count - 1) % count].at) / 5.5
    };
    let mut path = PathBuilder::new();
    let start = knots.first()?.at;
    path.move_to(start.x, start.y);
    for from in 0..count - usize::from(!closed) {
        let to = (from + 1) % count;
        let end = knots[to].at;
        let (a, b) = (knots[from].at + handle(from), end - handle(to));
        path.cubic_to(a.x, a.y, b.x, b.y, end.x, end.y);
    }
    if closed {
        path.close();
    }
    path.finish()
}
