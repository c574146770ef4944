//! `.air`: actions, which are lists of sprites with times and boxes.

use super::sff::Key;
use super::text::{self, Notes, Place};
use anyhow::{Result, bail, ensure};
use kumite_engine::limits;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Leaves room, among a fighter's moves, for the shared ones.
pub const MOST_ACTIONS: usize = limits::MOVES - 500;
const MOST_ELEMENTS: usize = 100_000;
/// Counting each time that a default applies.
const MOST_BOXES: usize = 500_000;

/// Two opposite corners, with y down.
pub type Clsn = [f64; 4];

#[derive(Clone, Default)]
pub struct Action {
    pub place: Place,
    pub title: Option<String>,
    pub elements: Vec<Element>,
    pub loop_start: usize,
}

#[derive(Clone, Default)]
pub struct Element {
    pub line: usize,
    /// None shows nothing.
    pub sprite: Option<Key>,
    pub offset: [f64; 2],
    /// None lasts for ever.
    pub ticks: Option<u32>,
    pub flip: [bool; 2],
    /// In lower case, as written: `a`, `a1`, `s` or `as128d128`.
    pub blend: String,
    pub scale: Option<[f64; 2]>,
    pub angle: f64,
    /// Clsn1.
    pub attack: Rc<[Clsn]>,
    /// Clsn2.
    pub hurt: Rc<[Clsn]>,
}

/// One kind of box, while an action is read.
#[derive(Default)]
struct Boxes {
    default: Vec<Clsn>,
    once: Option<Vec<Clsn>>,
}

impl Boxes {
    fn list(&mut self, default: bool) -> &mut Vec<Clsn> {
        if default { &mut self.default } else { self.once.get_or_insert_default() }
    }

    fn take(&mut self) -> Rc<[Clsn]> {
        self.once.take().as_deref().unwrap_or(&self.default).into()
    }
}

pub fn parse(file: &str, text: &str, notes: &mut Notes) -> Result<BTreeMap<i32, Action>> {
    let (file, mut actions) = (Place::whole(file), Vec::<(i32, Action)>::new());
    let (mut inside, mut boxes, mut filling) = (false, <[Boxes; 2]>::default(), None);
    for line in text::lines(text) {
        let (place, code) = (file.at(line.number), line.code.to_lowercase());
        if let Some(header) = line.header() {
            let header = header.to_lowercase().split_whitespace().collect::<String>();
            let number = header.strip_prefix("beginaction").and_then(|number| number.parse().ok());
            (inside, boxes, filling) = (number.is_some(), Default::default(), None);
            match number {
                Some(number) => actions
                    .push((number, Action { place, title: line.title.map(Into::into), ..Action::default() })),
                None => notes.add(&place, "this section is not an action"),
            }
            ensure!(actions.len() <= MOST_ACTIONS, "{} has more than {MOST_ACTIONS} actions", file.file);
            continue;
        }
        let Some((_, action)) = actions.last_mut().filter(|_| inside) else { continue };
        if code.starts_with("loopstart") {
            action.loop_start = action.elements.len();
        } else if code.starts_with("interpolate") {
            notes.add(&place, format!("`{}`: frames change at once, not by degrees", line.code));
        } else if code.starts_with("clsn") && code.contains('[') {
            // Its header says which kind it is, whatever number the line has.
            let corners = code.split_once('=').and_then(|(_, corners)| {
                corners.split(',').map_while(text::number).collect::<Vec<_>>().first_chunk().copied()
            });
            let (Some(corners), Some((kind, default))) = (corners, filling) else {
                notes.add(&place, "a box needs four numbers, and a `Clsn1:` or `Clsn2:` line above it");
                continue;
            };
            let list = Boxes::list(&mut boxes[kind], default);
            ensure!(
                list.len() < limits::BOXES,
                "{place}: a frame has at most {} boxes of a kind",
                limits::BOXES
            );
            list.push(corners);
        } else if let Some(rest) = code.strip_prefix("clsn") {
            let (kind, default) = (usize::from(!rest.starts_with('1')), rest.contains("default"));
            boxes[kind].list(default).clear();
            filling = Some((kind, default));
        } else if let Some(element) = element(&code) {
            let [attack, hurt] = boxes.each_mut().map(Boxes::take);
            action.elements.push(Element { line: line.number, attack, hurt, ..element });
            ensure!(
                action.elements.len() <= limits::FRAMES,
                "{place}: an action has at most {} frames",
                limits::FRAMES
            );
        } else if code.starts_with(|c: char| c.is_ascii_digit()) && code.contains(',') {
            bail!("{place}: this frame is cut short or damaged: write group, image, x, y, time");
        } else {
            notes.add(&place, "this line is neither a frame nor a box");
        }
    }
    settle(actions, notes)
}

fn element(code: &str) -> Option<Element> {
    let fields: Vec<&str> = code.split(',').map(str::trim).take(10).collect();
    // MUGEN reads as much of a field as is a number.
    let number = |index: usize| {
        let field = fields.get(index)?;
        text::number(&field[..field.find(|c: char| !"+-.0123456789".contains(c)).unwrap_or(field.len())])
    };
    let (group, image, time) = (number(0)? as i32, number(1)? as i32, number(4)?);
    let word = |index: usize| fields.get(index).copied().unwrap_or_default();
    let scale = [7, 8].map(|index| number(index).unwrap_or(1.0));
    Some(Element {
        sprite: (group >= 0 && image >= 0).then_some((group, image)),
        offset: [2, 3].map(|index| number(index).unwrap_or_default()),
        ticks: (time >= 0.0).then_some(time as u32),
        flip: ['h', 'v'].map(|letter| word(5).contains(letter)),
        blend: word(6).into(),
        scale: (scale != [1.0; 2]).then_some(scale),
        angle: number(9).unwrap_or_default(),
        ..Element::default()
    })
}

/// An action without frames shows those of the next, and of two with one number the first counts.
fn settle(actions: Vec<(i32, Action)>, notes: &mut Notes) -> Result<BTreeMap<i32, Action>> {
    let (mut settled, mut next) = (BTreeMap::new(), None);
    let (mut elements, mut boxes) = (0, 0);
    for (number, mut action) in actions.into_iter().rev() {
        if action.elements.is_empty() {
            let Some(Action { elements, loop_start, .. }) = next.and_then(|next| settled.get(&next)).cloned()
            else {
                notes.add(&action.place, format!("action {number} has no frames"));
                continue;
            };
            action = Action { elements, loop_start, ..action };
        }
        action.loop_start = action.loop_start.min(action.elements.len() - 1);
        elements += action.elements.len();
        boxes += action.elements.iter().map(|it| it.attack.len() + it.hurt.len()).sum::<usize>();
        ensure!(
            elements <= MOST_ELEMENTS && boxes <= MOST_BOXES,
            "{} is past the limit of {MOST_ELEMENTS} frames or {MOST_BOXES} boxes",
            action.place.file
        );
        if let Some(later) = settled.insert(number, action) {
            notes.add(&later.place, format!("action {number} is already defined"));
        }
        next = Some(number);
    }
    Ok(settled)
}
