//! Writes Aseprite files, from the format's specification.

use image::RgbaImage;

pub const VISIBLE: u16 = 1;
pub const GROUP: u16 = 1;

/// A frame's milliseconds and chunks.
pub type Frame = (u16, Vec<Vec<u8>>);

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as u32 + 4]), body].concat()
}

/// A zlib stream of one stored block.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let (a, b) = bytes.iter().fold((1, 0), |(a, b), &byte| {
        let a = (a + u32::from(byte)) % 65_521;
        (a, (b + a) % 65_521)
    });
    let length = bytes.len() as u16;
    [&[0x78, 1, 1], &*words(&[length, !length]), bytes, &(b << 16 | a).to_be_bytes()].concat()
}

pub fn file([width, height]: [u32; 2], depth: u16, frames: &[Frame]) -> Vec<u8> {
    let mut header =
        [words(&[0xa5e0, frames.len() as u16, width as u16, height as u16, depth]), longs(&[1])].concat();
    header.resize(124, 0);
    let frame = |(milliseconds, chunks): &Frame| {
        sized(&[words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]), chunks.concat()])
    };
    sized(&[header, frames.iter().flat_map(frame).collect()])
}

/// A tilemap layer, whose kind is 2, uses the first tileset.
pub fn layer(flags: u16, kind: u16, level: u16) -> Vec<u8> {
    blending_layer(flags, kind, level, 0)
}

pub fn blending_layer(flags: u16, kind: u16, level: u16, mode: u16) -> Vec<u8> {
    let tileset = if kind == 2 { longs(&[0]) } else { Vec::new() };
    sized(&[words(&[0x2004, flags, kind, level, 0, 0, mode]), vec![255, 0, 0, 0], text("layer"), tileset])
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z: i16,
}

impl Cel {
    pub fn on(layer: u16) -> Self {
        Self { layer, at: [0, 0], opacity: 255, z: 0 }
    }

    fn chunk(self, kind: u16, body: &[Vec<u8>]) -> Vec<u8> {
        let place = words(&[0x2005, self.layer, self.at[0] as u16, self.at[1] as u16]);
        sized(&[place, vec![self.opacity], words(&[kind, self.z as u16]), vec![0; 5], body.concat()])
    }

    pub fn packed(self, size: [u16; 2], bytes: &[u8]) -> Vec<u8> {
        self.chunk(2, &[words(&size), zlib(bytes)])
    }

    pub fn raw(self, size: [u16; 2], bytes: &[u8]) -> Vec<u8> {
        self.chunk(0, &[words(&size), bytes.into()])
    }

    pub fn image(self, image: &RgbaImage) -> Vec<u8> {
        self.packed([image.width() as u16, image.height() as u16], image)
    }

    pub fn linked(self, frame: u16) -> Vec<u8> {
        self.chunk(1, &[words(&[frame])])
    }

    /// One row of tiles. The top three bits of each flip it in x, in y and diagonally.
    pub fn tiles(self, tiles: &[u32]) -> Vec<u8> {
        let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(3, &[words(&[tiles.len() as u16, 1, 32]), masks, vec![0; 10], zlib(&longs(tiles))])
    }
}

pub fn tileset(tiles: &[RgbaImage]) -> Vec<u8> {
    let pixels = zlib(&tiles.iter().flat_map(|tile| tile.to_vec()).collect::<Vec<_>>());
    let size = words(&[tiles[0].width() as u16, tiles[0].height() as u16, 1]);
    let head = [words(&[0x2023]), longs(&[0, 2, tiles.len() as u32]), size, vec![0; 14], text("tiles")];
    sized(&[head.concat(), longs(&[pixels.len() as u32]), pixels])
}

pub fn palette(colors: &[[u8; 4]]) -> Vec<u8> {
    let entries = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    sized(&[words(&[0x2019]), longs(&[colors.len() as u32, 0, colors.len() as u32 - 1, 0, 0]), entries])
}

/// Each is a name, its first and last frames, a direction and a number of repeats.
pub fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let tag = |&(name, range, direction, repeat): &(&str, [u16; 2], u8, u16)| {
        [words(&range), vec![direction], words(&[repeat]), vec![0; 10], text(name)].concat()
    };
    sized(&[words(&[0x2018, tags.len() as u16]), vec![0; 8], tags.iter().flat_map(tag).collect()])
}

/// Each key is a frame, a left, a top, a width and a height.
pub fn slice(name: &str, keys: &[[u32; 5]], pivot: Option<[u32; 2]>) -> Vec<u8> {
    let key = |key: &[u32; 5]| [longs(key), pivot.map(|it| longs(&it)).unwrap_or_default()].concat();
    let head = longs(&[keys.len() as u32, if pivot.is_some() { 2 } else { 0 }, 0]);
    sized(&[words(&[0x2022]), head, text(name), keys.iter().flat_map(key).collect()])
}

/// One layer of these pictures, with more chunks in its first frame.
pub fn animation(pictures: &[RgbaImage], milliseconds: u16, more: &[Vec<u8>]) -> Vec<u8> {
    let mut frames: Vec<Frame> =
        pictures.iter().map(|it| (milliseconds, vec![Cel::on(0).image(it)])).collect();
    frames[0].1.insert(0, layer(VISIBLE, 0, 0));
    frames[0].1.extend_from_slice(more);
    file(pictures[0].dimensions().into(), 32, &frames)
}
