//! The JSON that Aseprite and TexturePacker write beside a packed image, as a hash or an array.

use super::Reader;
use super::files::{Kind, kind_of, natural};
use super::timeline::{Slice, SliceKey, Tag};
use crate::import::artwork::{Bounds, Clip, Form, Frame, MOST_FRAMES, MOST_PIXELS, Picture, area};
use crate::import::names;
use anyhow::{Context, Result, anyhow, ensure};
use image::{RgbaImage, imageops};
use indexmap::IndexMap;
use kumite_engine::limits;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Deserialize)]
pub struct Atlas {
    frames: Option<Entries>,
    /// TexturePacker's form for Phaser, with several images.
    #[serde(default)]
    textures: Vec<Page>,
    /// Its form for PixiJS: the names of each animation's frames.
    #[serde(default)]
    animations: IndexMap<String, Vec<String>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct Page {
    image: Option<String>,
    size: Option<Size>,
    frames: Entries,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    size: Option<Size>,
    frame_tags: Vec<TagEntry>,
    slices: Vec<SliceEntry>,
    layers: Vec<LayerEntry>,
}

#[derive(Deserialize)]
struct LayerEntry {
    name: String,
}

/// In the order written, and with every one of those that share a name.
struct Entries(Vec<Entry>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    filename: String,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Point<i16>>,
    source_size: Option<Size>,
    duration: Option<u32>,
    pivot: Option<Point<f32>>,
    anchor: Option<Point<f32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
struct Rect {
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: u32,
    h: u32,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
struct Point<T> {
    x: T,
    y: T,
}

#[derive(Deserialize)]
struct TagEntry {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: Direction,
    /// Aseprite writes this number in quotes.
    repeat: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
struct SliceEntry {
    name: String,
    keys: Vec<KeyEntry>,
}

#[derive(Deserialize)]
struct KeyEntry {
    frame: usize,
    bounds: Rect,
    pivot: Option<Point<i32>>,
}

// By hand, because an untagged enum would lose the line and the cause of an error inside.
impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Vec<Entry>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("frames, as a list or by name")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Entry>, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose()).collect()
            }

            fn visit_map<A: MapAccess<'de>>(self, mut named: A) -> Result<Vec<Entry>, A::Error> {
                let entries = std::iter::from_fn(|| named.next_entry::<String, Entry>().transpose());
                let entries = entries.map(|it| it.map(|(filename, entry)| Entry { filename, ..entry }));
                entries.collect::<Result<_, _>>().map(in_numbered_order)
            }
        }

        deserializer.deserialize_any(Either).map(Self)
    }
}

/// Tags count frames by their places, which a tool that sorts keys changes. Aseprite's usual names say them too.
fn in_numbered_order(mut entries: Vec<Entry>) -> Vec<Entry> {
    let number = |entry: &Entry| {
        let mut runs = entry.filename.rsplit(|letter: char| !letter.is_ascii_digit());
        runs.find_map(|digits| digits.parse::<usize>().ok())
    };
    let numbers: BTreeSet<usize> = entries.iter().filter_map(number).collect();
    if numbers.into_iter().eq(0..entries.len()) {
        entries.sort_by_cached_key(number);
    }
    entries
}

impl Rect {
    fn bounds(self) -> Bounds {
        Bounds::at([self.x, self.y], [self.w, self.h])
    }
}

impl Entry {
    /// Where its pixels are in the image, where they go on its canvas, and that canvas.
    fn placement(&self) -> (Rect, bool, [i32; 2], [u32; 2]) {
        let at = self.sprite_source_size.map_or([0; 2], |it| [it.x.into(), it.y.into()]);
        let canvas = self.source_size.map_or([self.frame.w, self.frame.h], |it| [it.w, it.h]);
        (self.frame, self.rotated, at, canvas)
    }

    fn stored(&self) -> Bounds {
        let Rect { x, y, w, h } = self.frame;
        Bounds::at([x, y], if self.rotated { [h, w] } else { [w, h] })
    }
}

impl Atlas {
    /// None for JSON that is about something else.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Outline {
            frames: Option<IgnoredAny>,
            textures: Option<IgnoredAny>,
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let is_atlas = match serde_json::from_str::<Outline>(&text) {
            Ok(outline) => outline.frames.or(outline.textures).is_some() && text.contains("\"frame\""),
            Err(error) => error.is_eof() || text.contains("\"frames\""),
        };
        Ok(is_atlas.then(|| serde_json::from_str(&text)).transpose()?)
    }

    fn pages(&self) -> impl Iterator<Item = (Option<&str>, Option<Size>, &[Entry])> {
        let own = self.frames.iter().map(|frames| (self.meta.image.as_deref(), self.meta.size, &*frames.0));
        own.chain(self.textures.iter().map(|page| (page.image.as_deref(), page.size, &*page.frames.0)))
    }

    /// The path of each of its images.
    pub fn images(&self, files: &super::Files, file: &str) -> Result<Vec<String>> {
        let usual = format!("{}.png", names::stem(file));
        self.pages().map(|(image, ..)| files.named_by(file, image.unwrap_or(&usual))).collect()
    }
}

impl Reader<'_> {
    pub(super) fn atlas(&mut self, file: &str, atlas: Atlas) -> Result<()> {
        let entries = || atlas.pages().flat_map(|(.., entries)| entries);
        ensure!(entries().count() <= MOST_FRAMES, "it has more than {MOST_FRAMES} frames");
        let distinct: HashSet<_> = entries().map(Entry::placement).collect();
        let pixels = distinct.iter().fold(0, |sum: u64, it| sum.saturating_add(area([it.0.w, it.0.h])));
        ensure!(pixels <= 2 * MOST_PIXELS, "its frames have more than {} pixels in all", 2 * MOST_PIXELS);
        // TexturePacker gives every sprite its centre unless the artist says otherwise.
        let pivot_of = |entry: &Entry| entry.pivot.or(entry.anchor);
        let has_pivots = entries().filter_map(pivot_of).any(|it| it != Point { x: 0.5, y: 0.5 });
        let mut frames = Vec::new();
        let mut decoded = 0;
        for ((_, size, entries), path) in atlas.pages().zip(atlas.images(self.files, file)?) {
            let mut image = self.files.image(&path).with_context(|| format!("cannot read `{path}`"))?;
            let (width, height) = image.dimensions();
            decoded += area([width, height]);
            ensure!(decoded <= 2 * MOST_PIXELS, "its images have more than {} pixels", 2 * MOST_PIXELS);
            if let Some(Size { w, h }) = size.filter(|it| (it.w, it.h) != (width, height)) {
                anyhow::bail!(
                    "it is for an image of {w}x{h}, and `{path}` is {width}x{height}: export both again"
                );
            }
            self.artwork.key = self.options.key.clear(&mut image).or(self.artwork.key);
            let mut pictures = HashMap::new();
            for entry in entries {
                let picture = match pictures.get(&entry.placement()) {
                    Some(known) => std::sync::Arc::clone(known),
                    None => self
                        .unpack(&image, entry)
                        .with_context(|| format!("the frame `{}`", entry.filename))?,
                };
                pictures.insert(entry.placement(), picture.clone());
                let along = |share: f32, side: u32| (share.clamp(-4.0, 4.0) * side as f32).round() as i32;
                let pivot = pivot_of(entry).filter(|_| has_pivots);
                frames.push(Frame {
                    name: Some(entry.filename.clone()),
                    milliseconds: entry.duration,
                    pivot: pivot.map(|it| [along(it.x, picture.canvas[0]), along(it.y, picture.canvas[1])]),
                    ..picture.into()
                });
            }
        }
        let Meta { frame_tags, slices, layers, .. } = atlas.meta;
        if !frame_tags.is_empty() {
            frames = self.stacked(frames, &layers)?;
        }
        self.apply_slices(file, &mut frames, slices.into_iter().map(Slice::from).collect())?;
        if frame_tags.is_empty() {
            return self.by_name(file, frames, &atlas.animations);
        }
        self.tagged(file, Form::Atlas, &frames, &frame_tags.into_iter().map(Tag::from).collect::<Vec<_>>())
    }

    /// An export with split layers has every frame once for each layer, and tags that count each once.
    fn stacked(&self, frames: Vec<Frame>, layers: &[LayerEntry]) -> Result<Vec<Frame>> {
        let known: HashSet<&str> = layers.iter().map(|layer| layer.name.as_str()).collect();
        let layer_of = |frame: &Frame| {
            let (_, name) = name_of(frame).rsplit_once(')')?.0.split_once('(')?;
            known.get(name).copied()
        };
        let runs: Vec<&[Frame]> = frames.chunk_by(|a, b| layer_of(a) == layer_of(b)).collect();
        let is_layer = |run: &&[Frame]| run.len() == runs[0].len() && layer_of(&run[0]).is_some();
        if runs.len() < 2 || !runs.iter().all(is_layer) {
            return Ok(frames);
        }
        let stack = |(index, bottom): (usize, &Frame)| {
            let pictures = || runs.iter().map(|run| &run[index].picture);
            let all = pictures().map(|it| it.bounds).fold(Bounds::default(), Bounds::union);
            ensure!(all.area() <= limits::IMAGE_PIXELS, "its layers lie too far apart");
            self.budget.spend(pictures().map(|it| it.bounds.area()).sum::<u64>() + all.area())?;
            let (mut image, at) = (RgbaImage::new(all.size()[0], all.size()[1]), [all.left, all.top]);
            for picture in pictures() {
                let Bounds { left, top, .. } = picture.bounds.from(at);
                imageops::overlay(&mut image, &picture.pixels, left.into(), top.into());
            }
            Ok(Frame {
                picture: Picture::of(&image, at, bottom.picture.canvas, &self.budget)?,
                ..bottom.clone()
            })
        };
        runs[0].iter().enumerate().map(stack).collect()
    }

    fn unpack(&self, image: &RgbaImage, entry: &Entry) -> Result<std::sync::Arc<Picture>> {
        let ((_, rotated, at, canvas), stored) = (entry.placement(), entry.stored());
        let (width, height) = image.dimensions();
        let whole = Bounds::at([0, 0], [width, height]);
        ensure!(whole.intersection(stored) == stored, "it reaches outside the image of {width}x{height}");
        ensure!(
            canvas[0].max(canvas[1]) <= limits::IMAGE_SIDE,
            "its `sourceSize` is past the limit of {} a side",
            limits::IMAGE_SIDE
        );
        let (placed, room) = (Bounds::at(at, [entry.frame.w, entry.frame.h]), Bounds::at([0, 0], canvas));
        // Padding may stick out of the canvas, but a frame does not lie clear of it.
        ensure!(
            placed.is_empty() || !placed.intersection(room).is_empty(),
            "it lies outside its `sourceSize`"
        );
        if !rotated {
            return Picture::cut(image, stored, at, canvas, &self.budget);
        }
        let [across, down] = stored.size();
        let turned = imageops::crop_imm(image, stored.left as u32, stored.top as u32, across, down);
        Picture::of(&imageops::rotate270(&*turned), at, canvas, &self.budget)
    }

    /// The animations that are listed, and then one for each run of names that differ only in a number.
    fn by_name(
        &mut self,
        file: &str,
        frames: Vec<Frame>,
        listed: &IndexMap<String, Vec<String>>,
    ) -> Result<()> {
        let named: HashMap<&str, &Frame> = frames.iter().map(|it| (name_of(it), it)).collect();
        for (name, members) in listed {
            ensure!(
                members.len() <= MOST_FRAMES,
                "the animation `{name}` has more than {MOST_FRAMES} frames"
            );
            let own = members.iter().map(|member| {
                let frame = named.get(member.as_str()).map(|&frame| frame.clone());
                frame
                    .ok_or_else(|| anyhow!("the animation `{name}` has a frame `{member}`, which is missing"))
            });
            self.add(Clip::new(name, file, Form::Atlas, own.collect::<Result<_>>()?))?;
        }
        let used: HashSet<&str> = listed.values().flatten().map(String::as_str).collect();
        let mut runs: IndexMap<String, Vec<Frame>> = IndexMap::new();
        for frame in frames.iter().filter(|frame| !used.contains(name_of(frame))) {
            let name = names::unnumbered(bare(frame)).unwrap_or(bare(frame).into());
            runs.entry(name).or_default().push(frame.clone());
        }
        for (name, mut run) in runs {
            // Aseprite's frames, which have durations, are in order whatever they are called.
            if run[0].milliseconds.is_none() {
                run.sort_by(|a, b| natural(name_of(a), name_of(b)));
            }
            let name = match run.as_slice() {
                [only] if !bare(only).is_empty() => bare(only).into(),
                _ if name.is_empty() => names::stem(file).into(),
                _ => name,
            };
            self.add(Clip::new(&name, file, Form::Atlas, run))?;
        }
        Ok(())
    }
}

fn name_of(frame: &Frame) -> &str {
    frame.name.as_deref().unwrap_or_default()
}

/// A frame's name without the extension of the file that it came from.
fn bare(frame: &Frame) -> &str {
    let name = name_of(frame);
    name.rsplit_once('.').filter(|_| kind_of(name).is_some_and(|it| it != Kind::Json)).map_or(name, |it| it.0)
}

impl From<TagEntry> for Tag {
    fn from(TagEntry { name, from, to, direction, repeat }: TagEntry) -> Self {
        Self {
            name,
            from,
            to,
            reverse: matches!(direction, Direction::Reverse | Direction::PingpongReverse),
            ping_pong: matches!(direction, Direction::Pingpong | Direction::PingpongReverse),
            repeat: repeat.and_then(|it| it.to_string().trim_matches('"').parse().ok()).unwrap_or(0),
        }
    }
}

impl From<SliceEntry> for Slice {
    fn from(SliceEntry { name, keys }: SliceEntry) -> Self {
        let keys = keys.into_iter().map(|KeyEntry { frame, bounds, pivot }| SliceKey {
            frame,
            bounds: bounds.bounds(),
            pivot: pivot.map(|it| [it.x, it.y]),
        });
        Self { name, keys: keys.collect() }
    }
}
