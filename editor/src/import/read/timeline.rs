//! Aseprite's tags and slices, which its own files and its JSON share.

use super::Reader;
use crate::import::artwork::{Bounds, Clip, Form, Frame, MOST_FRAMES};
use crate::import::names;
use anyhow::{Result, ensure};
use kumite_engine::data::BoxKind;
use kumite_engine::limits;

const MOST_SLICES: usize = 1_000;

pub struct Tag {
    pub name: String,
    pub from: usize,
    pub to: usize,
    pub reverse: bool,
    pub ping_pong: bool,
    /// How many times it plays, each way of a ping-pong counting once. 0 is for ever.
    pub repeat: usize,
}

pub struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// A slice from one frame until its next key. An empty one hides it.
pub struct SliceKey {
    pub frame: usize,
    pub bounds: Bounds,
    /// From the top left of `bounds`.
    pub pivot: Option<[i32; 2]>,
}

impl Tag {
    /// Its frames as they play, counted from the one that it starts on.
    fn order(&self) -> Vec<usize> {
        let last = self.to - self.from;
        let mut order: Vec<usize> = (0..=last).collect();
        if self.ping_pong && self.repeat == 0 {
            order.extend((1..last).rev());
        }
        for pass in 1..self.repeat {
            match self.ping_pong {
                false => order.extend(0..=last),
                true if pass % 2 == 1 => order.extend((0..last).rev()),
                true => order.extend(1..=last),
            }
        }
        order
    }
}

impl Slice {
    fn on(&self, frame: usize) -> Option<&SliceKey> {
        let begun = self.keys.partition_point(|key| key.frame <= frame);
        self.keys[..begun].last().filter(|key| !key.bounds.is_empty())
    }
}

fn box_called(name: &str) -> Option<BoxKind> {
    let words = names::words(name);
    let known = |word: &str| match word.strip_suffix("box").unwrap_or(word) {
        "hit" | "atk" | "strike" => Some(BoxKind::Attack),
        "body" | "vulnerable" => Some(BoxKind::Hurt),
        "collision" | "collider" => Some(BoxKind::Push),
        "grab" => Some(BoxKind::Throw),
        "counter" => Some(BoxKind::Parry),
        word => BoxKind::ALL.iter().copied().find(|kind| kind.word().replace('_', "") == word),
    };
    // `attack hurtbox` is the hurt box of an attack.
    let boxed = words.iter().filter(|word| word.ends_with("box"));
    known(&words.concat()).or_else(|| boxed.chain(words.iter().rev()).find_map(|word| known(word)))
}

impl Reader<'_> {
    /// Gives frames the boxes and origins that slices say.
    pub(super) fn apply_slices(
        &mut self,
        file: &str,
        frames: &mut [Frame],
        slices: Vec<Slice>,
    ) -> Result<()> {
        ensure!(slices.len() <= MOST_SLICES, "it has more than {MOST_SLICES} slices");
        let (mut best, mut boxes) = (vec![0.0; frames.len()], 0);
        for mut slice in slices {
            slice.keys.sort_by_key(|key| key.frame);
            let within = |number: i32| number.unsigned_abs() <= limits::IMAGE_SIDE;
            let numbers = slice.keys.iter().flat_map(|SliceKey { bounds, pivot, .. }| {
                [bounds.left, bounds.top, bounds.right, bounds.bottom]
                    .into_iter()
                    .chain(pivot.unwrap_or([0; 2]))
            });
            ensure!(
                numbers.into_iter().all(within),
                "the slice `{}` lies far outside the picture",
                slice.name
            );
            let kind = box_called(&slice.name);
            let is_origin = |word: &String| matches!(word.as_str(), "origin" | "pivot" | "feet" | "anchor");
            let names_origin = names::words(&slice.name).iter().any(is_origin);
            let mut used = kind.is_some();
            for (index, frame) in frames.iter_mut().enumerate() {
                let Some(&SliceKey { bounds, pivot, .. }) = slice.on(index) else { continue };
                frame.boxes.extend(kind.map(|kind| (kind, bounds)));
                boxes += usize::from(kind.is_some());
                let [width, height] = bounds.size().map(|side| side as i32);
                let Some([x, y]) = pivot.or(names_origin.then_some([width / 2, height])) else { continue };
                // Of several slices with pivots, a frame takes the one that is drawn round its art.
                let claim = match kind {
                    _ if names_origin => 2.0,
                    Some(kind) if kind.reaches_out() => 0.0,
                    _ => bounds.overlap(frame.picture.bounds) + f32::MIN_POSITIVE,
                };
                if claim > best[index] {
                    (best[index], frame.pivot) = (claim, Some([bounds.left + x, bounds.top + y]));
                    used = true;
                }
            }
            ensure!(boxes <= 10 * MOST_FRAMES, "its slices make more than {} boxes", 10 * MOST_FRAMES);
            if !used {
                let reason = "gives no origin, and is not named for a kind of box such as `hurt` or `attack`";
                self.skip(file, format!("the slice `{}` {reason}", slice.name));
            }
        }
        Ok(())
    }

    /// An animation for each tag.
    pub(super) fn tagged(&mut self, file: &str, form: Form, frames: &[Frame], tags: &[Tag]) -> Result<()> {
        let mut covered = vec![false; frames.len()];
        for tag @ Tag { name, from, to, .. } in tags {
            ensure!(
                from <= to && *to < frames.len(),
                "the tag `{name}` runs from frame {from} to {to}, and there are {} frames",
                frames.len()
            );
            ensure!(
                tag.repeat <= 1 || (to + 1 - from).saturating_mul(tag.repeat) <= limits::FRAMES,
                "the tag `{name}` repeats to more than {} frames",
                limits::FRAMES
            );
            covered[*from..=*to].fill(true);
            let mut own = frames[*from..=*to].to_vec();
            if tag.reverse {
                own.reverse();
            }
            self.add(Clip { order: tag.order(), ..Clip::new(name, file, form, own) })?;
        }
        let left = covered.iter().filter(|&&covered| !covered).count();
        if let Some(first) = covered.iter().position(|&covered| !covered) {
            self.skip(file, format!("frames in no tag: {left}, the first being frame {}", first + 1));
        }
        Ok(())
    }
}
