//! Which frame of an animation, as the artist has now saved it, each earlier picture has become.

use crate::import::artwork::Picture;
use crate::import::names::unnumbered;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The share of its pixels that a retouched picture still has, at least.
const ALIKE: f32 = 0.7;
/// How much more alike than any other a pair must be.
const CLEAR_LEAD: f32 = 0.1;
/// The most pixels that are compared in looking for retouched pictures.
const MOST_COMPARED: u64 = 1 << 27;

#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub name: Option<&'a str>,
    pub picture: &'a Picture,
    pub origin: [i32; 2],
}

pub struct Matching<'a> {
    old: &'a [Seen<'a>],
    new: &'a [Seen<'a>],
    /// For each old picture, the new frame that it is.
    pub became: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    /// `known` pairs stand. The rest go from the surest evidence to the weakest, and what is in doubt stays unpaired.
    pub fn new(old: &'a [Seen], new: &'a [Seen], known: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut this = Self { old, new, became: vec![None; old.len()], taken: vec![false; new.len()] };
        known.for_each(|(old, new)| this.pair(old, new));
        if old.len() == new.len() {
            this.by_key(|index, it| Some((index, it.picture.hash)));
        }
        this.by_key(|_, it| Some((it.name?, it.picture.hash)));
        this.by_key(|_, it| Some((it.picture.hash, it.picture.bounds.from(it.origin))));
        this.by_key(|_, it| Some(it.picture.hash));
        this.by_likeness();
        this.by_outline();
        // Inserting a frame renumbers those after it, and then a number says nothing.
        let renamed = this.pairs().any(|(from, to)| old[from].name != new[to].name);
        let numbers_hold = !renamed && old.last().map(|it| it.name) == new.last().map(|it| it.name);
        this.by_key(|_, it| it.name.filter(|name| numbers_hold || unnumbered(name).is_none()));
        this.by_place();
        this
    }

    fn pair(&mut self, old: usize, new: usize) {
        if self.became[old].is_none() && !std::mem::replace(&mut self.taken[new], true) {
            self.became[old] = Some(new);
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.became.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    fn lost(&self) -> Vec<usize> {
        (0..self.old.len()).filter(|&index| self.became[index].is_none()).collect()
    }

    /// The new frames that no old picture has become.
    pub fn fresh(&self) -> Vec<usize> {
        (0..self.new.len()).filter(|&index| !self.taken[index]).collect()
    }

    /// Pairs those with equal keys, in order.
    fn by_key<K: Eq + Hash>(&mut self, key: impl Fn(usize, Seen<'a>) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (key, new) in self.fresh().into_iter().filter_map(|it| Some((key(it, self.new[it])?, it))) {
            waiting.entry(key).or_default().push_back(new);
        }
        for old in self.lost() {
            if let Some(new) = key(old, self.old[old]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.pair(old, new);
            }
        }
    }

    /// Recoloured pictures keep their outlines. One that several share tells nothing.
    fn by_outline(&mut self) {
        let outline = |it: &Seen| {
            let covered: Vec<u8> = it.picture.pixels.pixels().map(|pixel| u8::from(pixel[3] > 0)).collect();
            xxh3_64_with_seed(&covered, it.picture.pixels.width().into())
        };
        let mut sharing: HashMap<u64, [Vec<usize>; 2]> = HashMap::new();
        for (side, (all, left)) in [(self.old, self.lost()), (self.new, self.fresh())].into_iter().enumerate()
        {
            left.into_iter()
                .for_each(|index| sharing.entry(outline(&all[index])).or_default()[side].push(index));
        }
        for [old, new] in sharing.into_values() {
            if let (&[old], &[new]) = (&*old, &*new) {
                self.pair(old, new);
            }
        }
    }

    fn by_likeness(&mut self) {
        let (lost, fresh) = (self.lost(), self.fresh());
        let pixels: u64 = lost.iter().map(|&index| self.old[index].picture.bounds.area().max(64)).sum();
        if pixels * fresh.len() as u64 > MOST_COMPARED {
            return;
        }
        let row = |&old: &usize| fresh.iter().map(|&new| likeness(self.old[old], self.new[new])).collect();
        let table: Vec<Vec<f32>> = lost.iter().map(row).collect();
        for (row, scores) in table.iter().enumerate() {
            let Some((column, &best)) = scores.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)) else {
                break;
            };
            let rivals = scores.iter().chain(table.iter().map(|scores| &scores[column]));
            // The best itself is in both its row and its column.
            if best >= ALIKE && rivals.filter(|&&score| score > best - CLEAR_LEAD).count() == 2 {
                self.pair(lost[row], fresh[column]);
            }
        }
    }

    /// Where as many frames lie between the same two neighbours as did before, they were repainted.
    fn by_place(&mut self) {
        let ends = (self.old.len(), self.new.len());
        let anchors: Vec<(usize, usize)> = self.pairs().chain([ends]).collect();
        let (mut old, mut new) = (0, 0);
        for (next_old, next_new) in anchors {
            if next_new.checked_sub(new) == Some(next_old - old) && !self.taken[new..next_new].contains(&true)
            {
                (old..next_old).zip(new..).for_each(|(old, new)| self.pair(old, new));
            }
            (old, new) = (next_old + 1, next_new + 1);
        }
    }
}

/// Of the pixels that either covers when their origins meet, the share that are the same.
fn likeness(a: Seen, b: Seen) -> f32 {
    let (here, there) = (a.picture.bounds.from(a.origin), b.picture.bounds.from(b.origin));
    let visible = |it: Seen| it.picture.pixels.pixels().filter(|pixel| pixel[3] > 0).count();
    let (mut both, mut same) = (0, 0);
    for (x, y, pixel) in a.picture.pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let (x, y) =
            (x.wrapping_add_signed(here.left - there.left), y.wrapping_add_signed(here.top - there.top));
        let other = b.picture.pixels.get_pixel_checked(x, y).filter(|other| other[3] > 0);
        both += usize::from(other.is_some());
        same += usize::from(other == Some(pixel));
    }
    same as f32 / (visible(a) + visible(b) - both).max(1) as f32
}
