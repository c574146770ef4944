//! Decoded images, and a texture for each sprite that has been drawn.
//!
//! A texture holds one sprite, so a neighbour never bleeds into it and no sheet is too large. What the prepared
//! match can show stays in memory. Anything else stays only while it is being drawn.

use super::skin::Fonts;
use super::{Skin, Sprite};
use crate::folder::GameFolder;
use crate::images::{self, Pixels};
use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2, vec2,
};
use kumite_engine::data::{Blend, Filter};
use kumite_engine::rules::Screens;
use kumite_engine::{Facing, Rules, Source};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

/// What is not the match's is freed once it has gone undrawn for this long.
const IDLE_SECONDS: f64 = 3.0;
/// Of the images that are not the match's, those last cut from stay decoded while they fit in this.
const SPARE_BYTES: usize = 64 << 20;
/// And this many do at any size, or two fighters on a menu would take turns at being decoded.
const SPARE_IMAGES: usize = 2;
/// An image of no more pixels than this is decoded in a small part of a frame.
const QUICK_PIXELS: u32 = 2_000_000;

/// When something was last drawn: none if on this frame.
#[derive(Default)]
struct LastUse(Option<f64>);

impl LastUse {
    fn is_recent(&mut self, now: f64) -> bool {
        now - *self.0.get_or_insert(now) < IDLE_SECONDS
    }
}

/// An image's pixels, from whichever thread asks for them first; none inside if it cannot be decoded.
type Decoded = Arc<OnceLock<Option<Pixels>>>;

/// Does some work on another thread, and then has the window drawn again.
pub type Worker = Box<dyn Fn(Box<dyn FnOnce() + Send>) + Send + Sync>;

#[derive(Default)]
struct Image {
    /// It stays when the pixels are freed.
    size: Option<[u32; 2]>,
    pixels: Decoded,
    /// Whether drawing goes on without it until the worker has decoded it.
    is_awaited: bool,
    textures: HashMap<u64, (TextureHandle, LastUse)>,
    is_prepared: bool,
    last_use: LastUse,
    /// The value of [`Textures::cuts`] when its pixels were last asked for.
    last_cut: u64,
}

pub struct Textures {
    folder: GameFolder,
    images: HashMap<String, Image>,
    cuts: u64,
    fonts: Fonts,
    hasher: RandomState,
    worker: Option<Worker>,
}

impl Image {
    fn bytes(&self) -> Option<usize> {
        self.pixels.get()?.as_ref().map(Pixels::bytes)
    }
}

fn decode<'a>(folder: &GameFolder, path: &str, pixels: &'a Decoded) -> Option<&'a Pixels> {
    pixels.get_or_init(|| images::load(folder, path).ok()).as_ref()
}

impl Textures {
    pub fn new(folder: &GameFolder) -> Self {
        Self {
            folder: folder.clone(),
            images: HashMap::new(),
            cuts: 0,
            fonts: Fonts::default(),
            hasher: RandomState::new(),
            worker: None,
        }
    }

    /// For a window that must not wait: a large image is left out of the picture until it has been decoded.
    /// A match's sprites are not kept either, since editing leaves old ones behind.
    pub fn for_editing(folder: &GameFolder, worker: Worker) -> Self {
        Self { worker: Some(worker), ..Self::new(folder) }
    }

    /// The game's colours, words and fonts, ready to draw with.
    pub fn skin(&mut self, context: &Context, screens: &Arc<Screens>) -> Skin {
        self.fonts.skin(context, &self.folder, screens)
    }

    /// Whether drawing from this image needs no file to be read first.
    pub fn knows(&self, path: &str) -> bool {
        self.images.contains_key(path)
    }

    /// Decodes what a match can show, so that no move's first use stutters, and drops the rest.
    pub fn prepare(&mut self, rules: &Rules, screens: &Screens) {
        let layers = rules.stage.scenery.layers.iter().map(|layer| &layer.image);
        let mut wanted: BTreeSet<&String> = layers.chain(screens.images()).collect();
        for art in rules.fighters.iter().map(|fighter| &fighter.art) {
            let effects = art.media.effects.values().flatten().map(|effect| &effect.sheet);
            wanted.extend(art.sheets.values().chain(effects).map(|sheet| &sheet.image).chain(&art.portrait));
        }
        self.images.retain(|path, _| wanted.contains(path));
        wanted.iter().for_each(|path| self.image(path).is_prepared = true);
        if self.worker.is_some() {
            return self.decode_aside(wanted.into_iter().map(String::as_str));
        }
        let folder = &self.folder;
        self.images
            .par_iter_mut()
            .for_each(|(path, image)| image.size = decode(folder, path, &image.pixels).map(Pixels::size));
    }

    /// An image that is dropped before its turn comes is skipped.
    fn decode_aside<'a>(&self, paths: impl Iterator<Item = &'a str>) {
        let Some(worker) = &self.worker else { return };
        let queue =
            Vec::from_iter(paths.map(|path| (path.to_owned(), Arc::downgrade(&self.images[path].pixels))));
        let folder = self.folder.clone();
        worker(Box::new(move || {
            for (path, pixels) in queue.iter().filter_map(|(path, pixels)| Some((path, pixels.upgrade()?))) {
                decode(&folder, path, &pixels);
            }
        }));
    }

    /// Whether asking for its pixels would not hold up the window. If it would, they are on their way.
    pub fn is_ready(&mut self, path: &str) -> bool {
        if self.worker.is_none() || self.image(path).pixels.get().is_some() {
            return true;
        }
        let is_large =
            |source| matches!(source, Source::Image { width, height } if width * height > QUICK_PIXELS);
        if !self.image(path).is_awaited && self.folder.source(path).is_some_and(is_large) {
            self.image(path).is_awaited = true;
            self.decode_aside(std::iter::once(path));
        }
        !self.image(path).is_awaited
    }

    /// The prepared match is over.
    pub fn release(&mut self) {
        self.images.values_mut().for_each(|image| image.is_prepared = false);
    }

    /// Frees what is no longer in use. Call it after each drawn frame, with the time in seconds.
    pub fn sweep(&mut self, now: f64) {
        self.images.retain(|_, image| {
            if !image.is_prepared || self.worker.is_some() {
                image.textures.retain(|_, (_, last_use)| last_use.is_recent(now));
            }
            image.last_use.is_recent(now) || image.is_prepared
        });
        let mut spare =
            Vec::from_iter(self.images.values_mut().filter(|it| !it.is_prepared && it.bytes().is_some()));
        spare.sort_unstable_by_key(|image| image.last_cut);
        let mut bytes = 0;
        for (newer, image) in spare.into_iter().rev().enumerate() {
            bytes += image.bytes().unwrap_or(0);
            if newer >= SPARE_IMAGES && bytes > SPARE_BYTES {
                (image.pixels, image.is_awaited) = Default::default();
            }
        }
    }

    /// Reads a changed file again. If it cannot be decoded, as in the middle of a save, the old picture stays.
    pub fn reload(&mut self, path: &str) {
        self.fonts.forget(path);
        if let Some(old) = self.images.get_mut(path)
            && let Ok(pixels) = images::load(&self.folder, path)
        {
            *old = Image {
                is_prepared: old.is_prepared,
                pixels: Arc::new(Some(pixels).into()),
                ..Image::default()
            };
        }
    }

    fn image(&mut self, path: &str) -> &mut Image {
        let image = self.images.entry(path.into()).or_default();
        image.last_use = LastUse::default();
        image
    }

    pub fn pixels(&mut self, path: &str) -> Option<&Pixels> {
        self.cuts += 1;
        self.image(path).last_cut = self.cuts;
        let image = self.images.get_mut(path)?;
        let pixels = decode(&self.folder, path, &image.pixels);
        image.size = pixels.map(Pixels::size);
        pixels
    }

    pub fn size(&mut self, path: &str) -> Option<[u32; 2]> {
        let known = self.image(path).size;
        known.or_else(|| self.is_ready(path).then(|| self.pixels(path).map(Pixels::size))?)
    }

    fn texture(&mut self, context: &Context, sprite: &Sprite) -> Option<egui::TextureId> {
        let key = self.hasher.hash_one((
            sprite.cell.rect,
            sprite.cell.rotated,
            sprite.key,
            sprite.palette,
            sprite.filter,
            sprite.blend,
        ));
        if let Some((texture, last_use)) = self.image(sprite.image).textures.get_mut(&key) {
            *last_use = LastUse::default();
            return Some(texture.id());
        }
        if sprite.cell.rect[2..].contains(&0) || !self.is_ready(sprite.image) {
            return None;
        }
        let pixels = self.pixels(sprite.image)?;
        let texture = {
            let mut cut = pixels.cut(sprite.cell, sprite.key, sprite.palette);
            let most = context.input(|input| input.max_texture_side) as u32;
            if cut.width().max(cut.height()) > most {
                cut = image::imageops::thumbnail(&cut, cut.width().min(most), cut.height().min(most));
            }
            let mut colors =
                ColorImage::from_rgba_unmultiplied([cut.width() as usize, cut.height() as usize], &cut);
            if sprite.blend == Blend::Add {
                colors.pixels_mut().iter_mut().for_each(|color| *color = color.additive());
            }
            let options = if sprite.filter == Filter::Linear {
                TextureOptions::LINEAR
            } else {
                TextureOptions::NEAREST
            };
            context.load_texture(sprite.image, colors, options)
        };
        Some(self.image(sprite.image).textures.entry(key).or_insert((texture, LastUse::default())).0.id())
    }

    /// Draws a whole image over `rect`; for `Facing::Left`, mirrored.
    pub fn stretch(&mut self, painter: &Painter, path: &str, rect: Rect, facing: Facing) {
        let Some(size) = self.size(path) else { return };
        let scale = rect.size() / Vec2::from(size.map(|side| side as f32));
        // Art that is much enlarged is pixel art.
        let filter =
            if scale.y * painter.pixels_per_point() >= 2.0 { Filter::Nearest } else { Filter::Linear };
        let (sprite, scale) =
            (Sprite::of_image(path, size, 1.0, filter), scale * vec2(facing as i32 as f32, -1.0));
        self.paint(painter, &sprite, rect.center_bottom(), scale, Color32::WHITE);
    }

    /// Draws a whole image as large as fits in `room`, in its own shape.
    pub fn fit(&mut self, painter: &Painter, path: &str, room: Rect) {
        let Some(size) = self.size(path).map(|size| Vec2::from(size.map(|side| side as f32))) else { return };
        let rect = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        self.stretch(painter, path, rect, Facing::Right);
    }

    /// Draws a sprite with its body's origin at `origin`. `scale` is the screen's step for one
    /// unit forward and one unit up, so its y is negative.
    pub fn paint(&mut self, painter: &Painter, sprite: &Sprite, origin: Pos2, scale: Vec2, tint: Color32) {
        let Some(texture) = self.texture(painter.ctx(), sprite) else { return };
        let mut mesh = Mesh::with_texture(texture);
        let (uvs, color) = (
            [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)],
            tint.gamma_multiply(sprite.opacity),
        );
        let vertex = |(corner, uv)| egui::epaint::Vertex { pos: origin + corner * scale, uv, color };
        mesh.vertices.extend(sprite.corners().into_iter().zip(uvs).map(vertex));
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}
