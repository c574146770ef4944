//! `.sff`, versions 1 and 2: sprites and their palettes. Also `.act`, a palette alone.

use super::bytes::Bytes;
use super::compression;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::io::Cursor;

pub const MOST_SPRITES: usize = 40_000;
pub const LONGEST_SIDE: u32 = 4096;
const PCX_HEADER: usize = 128;
const PCX_PALETTE: usize = 768;

/// Red, green, blue and opacity for each of 256 indices. Index 0 is clear.
pub type Palette = [[u8; 4]; 256];

/// A sprite's or a sound's group, and its number in the group.
pub type Key = (i32, i32);

/// A file's table of contents. Pixels are unpacked only when they are asked for.
#[derive(Default)]
pub struct Sff<'a> {
    pub sprites: Vec<Sprite<'a>>,
    pub palettes: Vec<Palette>,
    /// The palette that a player's choice of colours replaces.
    pub body_palette: usize,
    /// The choices that the file itself holds: each one's number, and its place in `palettes`.
    pub choices: Vec<(i32, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sprite<'a> {
    pub key: Key,
    pub axis: [i32; 2],
    pub size: [u32; 2],
    /// None for true colour.
    pub palette: Option<usize>,
    encoding: Encoding,
    data: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Pcx { row: usize, packed: bool },
    Raw { channels: usize },
    Rle8,
    Rle5,
    Lz5,
    Png,
}

pub fn parse(file: &[u8]) -> Result<Sff<'_>> {
    ensure!(file.starts_with(b"ElecbyteSpr\0"), "it does not begin as an SFF file does");
    let file = Bytes(file);
    match file.u8(15)? {
        1 => version_1(file),
        2 => version_2(file),
        other => bail!("it is SFF version {other}, and only 1 and 2 are known"),
    }
}

/// An `.act` file lists its colours from the last index to the first.
pub fn parse_act(file: &[u8]) -> Result<Palette> {
    Ok(palette_of(Bytes(file).slice(0, PCX_PALETTE)?.0.as_chunks::<3>().0.iter().rev()))
}

/// From three bytes a colour, or four with an opacity.
fn palette_of(colors: impl Iterator<Item = impl AsRef<[u8]>>) -> Palette {
    let mut palette = [[0, 0, 0, 0xff]; 256];
    for (entry, color) in palette.iter_mut().zip(colors) {
        entry[..color.as_ref().len()].copy_from_slice(color.as_ref());
    }
    palette[0][3] = 0;
    palette
}

fn counted(count: usize, what: &str) -> Result<usize> {
    ensure!(count <= MOST_SPRITES, "it claims {count} {what}, and the limit is {MOST_SPRITES}");
    Ok(count)
}

fn checked_size([width, height]: [u32; 2]) -> Result<[u32; 2]> {
    ensure!(
        width.max(height) <= LONGEST_SIDE,
        "it claims to be {width} by {height}, and the limit is {LONGEST_SIDE} a side"
    );
    Ok([width, height])
}

/// Links only ever point back, which rules out circles.
fn linked<T: Copy>(earlier: &[T], index: u16) -> Result<T> {
    let found = earlier.get(usize::from(index)).copied();
    found.with_context(|| format!("it is a link to number {index}, which does not come before it"))
}

fn version_1(file: Bytes) -> Result<Sff> {
    let (count, mut at) = (counted(file.size(20)?, "sprites")?, file.size(24)?);
    let mut sff = Sff::default();
    let (mut places, mut current) = (HashMap::<Palette, usize>::new(), None);
    for index in 0..count {
        let header = file.slice(at, 32).with_context(|| format!("sprite {} of {count}", index + 1))?;
        let key = (header.u16(12)?.into(), header.u16(14)?.into());
        let (next, length, shares) = (header.size(0)?, header.size(4)?, header.u8(18)? != 0);
        let mut read = || {
            ensure!(next > at || index + 1 == count, "the list of sprites ends or turns back here");
            if length == 0 {
                return linked(&sff.sprites, header.u16(16)?);
            }
            // Some tools count a palette that they left out, so the next sprite's place is trusted first.
            let room = next.checked_sub(at + 32).filter(|&room| room > 0).unwrap_or(length);
            let data = file.slice(at + 32, length.min(room))?;
            if !shares || current.is_none() {
                let start = data.0.len().checked_sub(PCX_PALETTE).filter(|&start| start >= PCX_HEADER);
                let colors = data.rest(start.context("it is cut short: it has no room for its palette")?)?;
                let palette = palette_of(colors.0.as_chunks::<3>().0.iter());
                current = Some(*places.entry(palette).or_insert_with(|| {
                    sff.palettes.push(palette);
                    sff.palettes.len() - 1
                }));
            } else if key == (0, 0) {
                // The large portrait, with colours of its own, usually comes between the small one and this.
                current = Some(0);
            }
            Ok(Sprite { palette: current, ..pcx(data)? })
        };
        let sprite = read().with_context(|| format!("sprite {},{}", key.0, key.1))?;
        sff.sprites.push(Sprite { key, axis: [header.i16(8)?.into(), header.i16(10)?.into()], ..sprite });
        at = next;
    }
    sff.body_palette = sff.standing_palette();
    Ok(sff)
}

fn pcx(data: Bytes) -> Result<Sprite> {
    ensure!(data.u8(3)? == 8 && data.u8(65)? == 1, "it is not a PCX picture of 256 colours");
    let side = |at| anyhow::Ok((u32::from(data.u16(at + 4)?) + 1).saturating_sub(data.u16(at)?.into()));
    let (size, row) = (checked_size([side(4)?, side(6)?])?, usize::from(data.u16(66)?));
    ensure!((0..=8).contains(&(row as i64 - i64::from(size[0]))), "its rows do not match its width");
    let encoding = Encoding::Pcx { row, packed: data.u8(2)? != 0 };
    Ok(Sprite { key: (0, 0), axis: [0; 2], size, palette: None, encoding, data: data.rest(PCX_HEADER)?.0 })
}

fn version_2(file: Bytes) -> Result<Sff> {
    let table = |at, what, entry| file.slice(file.size(at)?, counted(file.size(at + 4)?, what)? * entry);
    let (sprites, palettes) = (table(36, "sprites", 28)?, table(44, "palettes", 16)?);
    let blocks = [file.rest(file.size(52)?)?, file.rest(file.size(60)?.min(file.0.len()))?];
    let (mut sff, mut places) = (Sff::default(), Vec::new());
    for (index, node) in palettes.0.as_chunks::<16>().0.iter().map(|node| Bytes(node)).enumerate() {
        let mut read = || {
            let length = node.size(12)?;
            if length == 0 {
                return linked(&places, node.u16(6)?);
            }
            let colors = blocks[0].slice(node.size(8)?, length)?.0.as_chunks::<4>().0.iter().take(256);
            // Before version 2.01 the fourth byte is padding.
            let has_opacity = file.u8(13)? > 0 && colors.clone().any(|color| color[3] > 0);
            sff.palettes.push(palette_of(colors.map(|color| &color[..3 + usize::from(has_opacity)])));
            Ok(sff.palettes.len() - 1)
        };
        let place = read().with_context(|| format!("palette {}", index + 1))?;
        places.push(place);
        if node.u16(0)? == 1 {
            sff.choices.push((node.u16(2)?.into(), place));
        }
    }
    for node in sprites.0.as_chunks::<28>().0.iter().map(|node| Bytes(node)) {
        let key = (node.u16(0)?.into(), node.u16(2)?.into());
        let sprite = stored_sprite(node, blocks, &sff.sprites, &places)
            .with_context(|| format!("sprite {},{}", key.0, key.1))?;
        sff.sprites.push(Sprite { key, axis: [node.i16(8)?.into(), node.i16(10)?.into()], ..sprite });
    }
    let first_choice = sff.choices.iter().find(|choice| choice.0 == 1);
    sff.body_palette = first_choice.map_or(sff.standing_palette(), |choice| choice.1);
    Ok(sff)
}

fn stored_sprite<'a>(
    node: Bytes,
    blocks: [Bytes<'a>; 2],
    earlier: &[Sprite<'a>],
    palettes: &[usize],
) -> Result<Sprite<'a>> {
    let (length, palette) = (node.size(20)?, palettes.get(usize::from(node.u16(24)?)).copied());
    if length == 0 {
        let original = linked(earlier, node.u16(12)?)?;
        return Ok(Sprite { palette: original.palette.map(|own| palette.unwrap_or(own)), ..original });
    }
    let data = blocks[usize::from(node.u16(26)? & 1)].slice(node.size(16)?, length)?;
    let (encoding, indexed) = match (node.u8(14)?, node.u8(15)?) {
        (0, depth @ (24 | 32)) => (Encoding::Raw { channels: usize::from(depth / 8) }, false),
        (0, _) => (Encoding::Raw { channels: 1 }, true),
        (2, _) => (Encoding::Rle8, true),
        (3, _) => (Encoding::Rle5, true),
        (4, _) => (Encoding::Lz5, true),
        (format @ 10..=12, _) => (Encoding::Png, format == 10),
        (other, _) => bail!("it is stored in format {other}, which SFF does not have"),
    };
    // All but raw data begins with its unpacked length.
    let data = data.rest(if matches!(encoding, Encoding::Raw { .. }) { 0 } else { 4 })?.0;
    let size = checked_size([node.u16(4)?.into(), node.u16(6)?.into()])?;
    ensure!(!indexed || palette.is_some(), "it names a palette that the file lacks");
    Ok(Sprite { key: (0, 0), axis: [0; 2], size, palette: palette.filter(|_| indexed), encoding, data })
}

impl Sff<'_> {
    fn standing_palette(&self) -> usize {
        self.sprites.iter().find(|sprite| sprite.key == (0, 0)).and_then(|it| it.palette).unwrap_or(0)
    }
}

impl Sprite<'_> {
    pub fn area(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// Row by row: an index for each pixel if it has a palette, or else four bytes of colour.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        self.unpack().with_context(|| format!("sprite {},{}", self.key.0, self.key.1))
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let (data, [width, height]) = (self.data, self.size.map(|side| side as usize));
        let plain = |count| anyhow::Ok(Bytes(data).slice(0, count)?.0.to_vec());
        match self.encoding {
            _ if self.area() == 0 => Ok(Vec::new()),
            Encoding::Pcx { row, packed } => {
                let padded = if packed { compression::pcx(data, row * height) } else { plain(row * height) }?;
                Ok(padded.chunks_exact(row).map(|row| &row[..width]).collect::<Vec<_>>().concat())
            }
            Encoding::Raw { channels: 3 } => Ok(plain(3 * self.area())?
                .as_chunks::<3>()
                .0
                .iter()
                .flat_map(|it| [it[0], it[1], it[2], 0xff])
                .collect()),
            Encoding::Raw { channels } => plain(channels * self.area()),
            Encoding::Rle8 => compression::rle8(data, self.area()),
            Encoding::Rle5 => compression::rle5(data, self.area()),
            Encoding::Lz5 => compression::lz5(data, self.area()),
            Encoding::Png => {
                let size = kumite_runtime::images::size(Cursor::new(data))?;
                ensure!(size == self.size, "its PNG is not the size that the file claims for it");
                match self.palette {
                    Some(_) => kumite_runtime::images::palette_indices(data)
                        .context("its PNG is damaged, or has no palette"),
                    None => Ok(image::load_from_memory(data)?.into_rgba8().into_raw()),
                }
            }
        }
    }
}
