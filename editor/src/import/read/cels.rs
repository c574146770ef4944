//! Drawing an Aseprite frame from its cels.
//!
//! `aseprite-loader`'s own renderer knows nothing of hidden groups, a cel's opacity or order,
//! backgrounds or tilemaps, and trusts the file's sizes.

use super::blend::{blend, times};
use crate::import::artwork::{Bounds, area};
use anyhow::{Context, Result, anyhow, bail, ensure};
use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::Header;
use aseprite_loader::binary::image::Image;
use aseprite_loader::binary::palette::{Palette, create_palette};
use aseprite_loader::binary::raw_frame::RawFrame;
use aseprite_loader::loader;
use image::RgbaImage;
use std::borrow::Cow;
use std::collections::HashMap;

/// The most pixels in the canvas, in one cel, and in all the tilesets.
const MOST_AT_ONCE: u64 = 1 << 24;
/// The most pixels that drawing every frame may touch.
const MOST_DRAWN: u64 = 1 << 29;

// The library's names for a layer's flags have the wrong values from the fifth on.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
// The header's flags.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_HAVE_OPACITY: u32 = 2;

pub struct Sprite<'a> {
    header: Header,
    palette: Option<Palette>,
    layers: Vec<Layer<'a>>,
    /// For each frame, the cels that show, from the back.
    frames: Vec<Vec<Cel<'a>>>,
    /// Each tileset's tiles, one under another, with the size of one.
    tilesets: HashMap<u32, (RgbaImage, [u32; 2])>,
}

/// A layer, with what its groups add.
struct Layer<'a> {
    chunk: &'a LayerChunk<'a>,
    visible: bool,
    opacity: u8,
}

/// A cel with its link followed.
struct Cel<'a> {
    chunk: &'a CelChunk<'a>,
    bounds: Bounds,
    opacity: u8,
}

/// The part of the canvas that has cels on it.
pub struct Drawn {
    pub image: RgbaImage,
    pub at: [i32; 2],
}

fn unpack(data: &[u8], compressed: bool, length: u64) -> Result<Cow<'_, [u8]>> {
    const WRONG: &str = "a cel does not have the pixels that it says: save the file again";
    if !compressed {
        return data.get(..length as usize).map(Cow::from).context(WRONG);
    }
    // No zlib stream grows by more than this, so a false size is refused before memory is taken.
    ensure!(length <= data.len() as u64 * 1032, WRONG);
    let mut bytes = vec![0; length as usize];
    loader::decompress(data, &mut bytes).map_err(|_| anyhow!(WRONG))?;
    // The library does not say how much it filled, but a stream that is short also fits in less.
    let is_short = bytes.last() == Some(&0) && {
        let fits = loader::decompress(data, &mut bytes[..length as usize - 1]).is_ok();
        bytes[length as usize - 1] = 0;
        fits
    };
    ensure!(!is_short, WRONG);
    Ok(bytes.into())
}

impl<'a> Sprite<'a> {
    pub fn new(header: Header, raw: &'a [RawFrame<'a>]) -> Result<Self> {
        let size @ [width, height] = [header.width, header.height].map(u32::from);
        ensure!(
            (1..=MOST_AT_ONCE).contains(&area(size)),
            "it is {width}x{height}, and the limit is {MOST_AT_ONCE} pixels"
        );
        let palette = match header.color_depth {
            ColorDepth::Indexed => Some(create_palette(&header, raw).context("its palette is damaged")?),
            ColorDepth::Unknown(bits) => bail!("it has {bits} bits a pixel, and Aseprite writes 8, 16 or 32"),
            _ => None,
        };
        let mut sprite =
            Self { header, palette, layers: Vec::new(), frames: Vec::new(), tilesets: HashMap::new() };
        let (mut groups, mut tile_pixels) = (Vec::new(), 0);
        for chunk in raw.iter().flat_map(|frame| &frame.chunks) {
            match chunk {
                Chunk::Layer(chunk) => sprite.add_layer(chunk, &mut groups),
                Chunk::Tileset(chunk) => sprite.add_tileset(chunk, &mut tile_pixels)?,
                _ => {}
            }
        }
        let (mut placed, mut drawn) = (HashMap::new(), 0);
        for (index, frame) in raw.iter().enumerate() {
            let mut cels = Vec::new();
            for own in frame.cels() {
                let chunk = match own.content {
                    CelContent::LinkedCel { frame_position } => *placed
                        .get(&(usize::from(frame_position), own.layer_index))
                        .context("a cel is linked to one that is missing")?,
                    _ => own,
                };
                placed.insert((index, own.layer_index), chunk);
                let layer = sprite.layers.get(usize::from(own.layer_index)).context("a cel has no layer")?;
                if layer.visible {
                    let bounds = Bounds::at([own.x.into(), own.y.into()], sprite.size_of(chunk)?);
                    ensure!(bounds.area() <= MOST_AT_ONCE, "a cel has more than {MOST_AT_ONCE} pixels");
                    drawn += bounds.area();
                    let order = (i32::from(own.layer_index) + i32::from(own.z_index), own.z_index);
                    cels.extend(
                        (!bounds.is_empty()).then_some((order, Cel { chunk, bounds, opacity: own.opacity })),
                    );
                }
            }
            cels.sort_by_key(|(order, _)| *order);
            sprite.frames.push(cels.into_iter().map(|(_, cel)| cel).collect());
            drawn += sprite.covered(index).area();
        }
        ensure!(drawn <= MOST_DRAWN, "its frames have more than {MOST_DRAWN} pixels in all");
        Ok(sprite)
    }

    /// `groups` has the visibility and opacity at each level above this one.
    fn add_layer(&mut self, chunk: &'a LayerChunk<'a>, groups: &mut Vec<(bool, u8)>) {
        groups.truncate(chunk.child_level.into());
        let (shown, solid) = groups.last().copied().unwrap_or((true, 255));
        let is_group = chunk.layer_type == LayerType::Group;
        let has_opacity =
            self.header.flags & if is_group { GROUPS_HAVE_OPACITY } else { LAYERS_HAVE_OPACITY } != 0;
        let visible = shown && chunk.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE;
        let opacity = times(solid, if has_opacity { chunk.opacity } else { 255 });
        groups.push((visible, opacity));
        self.layers.push(Layer { chunk, visible, opacity });
    }

    fn add_tileset(&mut self, chunk: &TilesetChunk, pixels: &mut u64) -> Result<()> {
        let Some(tiles) = &chunk.tiles else { return Ok(()) };
        let tile = [chunk.width, chunk.height].map(u32::from);
        ensure!(area(tile) > 0, "a tileset's tiles have no size");
        *pixels = pixels.saturating_add(area(tile) * u64::from(chunk.number_of_tiles));
        ensure!(*pixels <= MOST_AT_ONCE, "its tilesets have more than {MOST_AT_ONCE} pixels");
        let image = self.colors(tiles.data, true, [tile[0], tile[1] * chunk.number_of_tiles], false)?;
        self.tilesets.insert(chunk.id, (image, tile));
        Ok(())
    }

    /// What will not look as it does in Aseprite.
    pub fn shortfalls(&self) -> impl Iterator<Item = String> {
        let blends = self.header.flags & GROUPS_HAVE_OPACITY != 0;
        let groups = self.layers.iter().filter(|it| it.visible && it.chunk.layer_type == LayerType::Group);
        groups.filter(move |group| blends && group.chunk.blend_mode != BlendMode::Normal).map(|group| {
            format!(
                "the blend mode of the group `{}`: flatten it, or give it to its layers",
                group.chunk.name
            )
        })
    }

    fn layer_of(&self, cel: &CelChunk) -> &Layer<'a> {
        &self.layers[usize::from(cel.layer_index)]
    }

    fn tileset_of(&self, cel: &CelChunk) -> Result<&(RgbaImage, [u32; 2])> {
        let layer = self.layer_of(cel).chunk;
        layer.tileset_index.and_then(|id| self.tilesets.get(&id)).with_context(|| {
            format!(
                "the tiles of the layer `{}` are not in this file: convert it to a plain layer",
                layer.name
            )
        })
    }

    fn size_of(&self, cel: &CelChunk) -> Result<[u32; 2]> {
        match cel.content {
            CelContent::Image(Image { width, height, .. }) => Ok([width.into(), height.into()]),
            CelContent::CompressedTilemap { width, height, .. } => {
                let [across, down] = self.tileset_of(cel)?.1;
                Ok([across * u32::from(width), down * u32::from(height)])
            }
            _ => bail!("it has a kind of cel that is newer than this importer: export a sheet with JSON"),
        }
    }

    fn covered(&self, frame: usize) -> Bounds {
        let canvas = Bounds::at([0, 0], [self.header.width.into(), self.header.height.into()]);
        let cels = self.frames[frame].iter().map(|cel| cel.bounds.intersection(canvas));
        cels.filter(|it| !it.is_empty()).fold(Bounds::default(), Bounds::union)
    }

    /// On a background, the transparent index is a colour like any other.
    fn colors(&self, data: &[u8], compressed: bool, size: [u32; 2], background: bool) -> Result<RgbaImage> {
        let depth = self.header.color_depth.pixel_size().unwrap_or(4);
        let bytes = unpack(data, compressed, area(size) * depth as u64)?;
        let rgba = match &self.palette {
            Some(palette) => {
                let colors = bytes.iter().map(|&index| palette.colors[usize::from(index)]);
                colors
                    .flat_map(|it| [it.red, it.green, it.blue, if background { 255 } else { it.alpha }])
                    .collect()
            }
            None if depth == 2 => {
                bytes.as_chunks::<2>().0.iter().flat_map(|it| [it[0], it[0], it[0], it[1]]).collect()
            }
            None => bytes.into_owned(),
        };
        RgbaImage::from_raw(size[0], size[1], rgba).context("a cel is too small")
    }

    fn pixels(&self, Cel { chunk, bounds, .. }: &Cel) -> Result<RgbaImage> {
        let size = bounds.size();
        match chunk.content {
            CelContent::Image(Image { data, compressed, .. }) => {
                self.colors(data, compressed, size, self.layer_of(chunk).chunk.flags.bits() & BACKGROUND != 0)
            }
            // The library reads the masks for x and y in the wrong order.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id: id,
                bitmask_y_flip: flip_x,
                bitmask_x_flip: flip_y,
                bitmask_diagonal_flip: diagonal,
                data,
            } => {
                let (tiles, [across, down]) = self.tileset_of(chunk)?;
                let map = unpack(data, true, area([width.into(), height.into()]) * 4)?;
                let map = map.as_chunks::<4>().0;
                Ok(RgbaImage::from_fn(size[0], size[1], |x, y| {
                    let tile = u32::from_le_bytes(map[(y / down * u32::from(width) + x / across) as usize]);
                    let x = if tile & flip_x != 0 { across - 1 - x % across } else { x % across };
                    let y = if tile & flip_y != 0 { down - 1 - y % down } else { y % down };
                    let (x, y) = if tile & diagonal != 0 { (y, x) } else { (x, y) };
                    let row = (tile & id).saturating_mul(*down).saturating_add(y);
                    tiles.get_pixel_checked(x, row).copied().unwrap_or([0; 4].into())
                }))
            }
            _ => bail!("its tilemap does not have 32 bits a tile: convert it to a plain layer"),
        }
    }

    pub fn draw(&self, frame: usize) -> Result<Drawn> {
        let covered = self.covered(frame);
        let (at, [width, height]) = ([covered.left, covered.top], covered.size());
        let mut image = RgbaImage::new(width, height);
        for cel in self.frames[frame].iter().filter(|cel| !cel.bounds.intersection(covered).is_empty()) {
            let (layer, front, place) = (self.layer_of(cel.chunk), self.pixels(cel)?, cel.bounds.from(at));
            let (mode, opacity) = (layer.chunk.blend_mode, times(layer.opacity, cel.opacity));
            if let BlendMode::Unknown(number) = mode {
                bail!("a layer has the unknown blend mode {number}: export a sheet with JSON");
            }
            for (x, y, &pixel) in front.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
                let (x, y) = (x.wrapping_add_signed(place.left), y.wrapping_add_signed(place.top));
                if let Some(back) = image.get_pixel_mut_checked(x, y) {
                    *back = blend(*back, pixel, mode, opacity);
                }
            }
        }
        Ok(Drawn { image, at })
    }
}
