//! Writes MUGEN's binary files, in every encoding.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stored {
    Raw,
    Raw24,
    Raw32,
    Rle8,
    Rle5,
    Lz5,
    Png8,
    Png24,
    Png32,
    /// The pixels of the sprite at this place in the file.
    Link(u16),
}

pub const ENCODINGS: [Stored; 9] = {
    use Stored::*;
    [Raw, Raw24, Raw32, Rle8, Rle5, Lz5, Png8, Png24, Png32]
};

#[derive(Clone)]
pub struct Sprite {
    pub key: [u16; 2],
    pub size: [u16; 2],
    pub axis: [i16; 2],
    pub indices: Vec<u8>,
    pub stored: Stored,
    pub palette: u16,
}

/// Long and short runs, and rows that repeat, in 32 colours.
pub fn sprite(group: u16, image: u16, stored: Stored) -> Sprite {
    let index = |x: u16, y: u16| match y % 7 {
        0 => 0,
        1 => 9,
        _ => ((x / 3 + y / 14 + image % 32) % 32) as u8,
    };
    let indices = (0..45).flat_map(|y| (0..41).map(move |x| index(x, y))).collect();
    Sprite { key: [group, image], size: [41, 45], axis: [20, 45], indices, stored, palette: 0 }
}

pub fn color(palette: u16, index: u8) -> [u8; 3] {
    [index.wrapping_mul(7), 255 - index, 40 + 50 * palette as u8]
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn longs(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

fn runs(pixels: &[u8], longest: usize) -> impl Iterator<Item = (u8, usize)> {
    pixels.chunk_by(|a, b| a == b).flat_map(move |run| run.chunks(longest)).map(|run| (run[0], run.len()))
}

fn marked_runs(pixels: &[u8], marker: u8) -> Vec<u8> {
    let packet = |(index, length): (u8, usize)| match length == 1 && index & 0xc0 != marker {
        true => vec![index],
        false => vec![marker | length as u8, index],
    };
    runs(pixels, 63).flat_map(packet).collect()
}

fn rle5(pixels: &[u8]) -> Vec<u8> {
    let (mut runs, mut out) = (runs(pixels, 256).peekable(), Vec::new());
    while let Some((index, length)) = runs.next() {
        let shorts = std::iter::from_fn(|| runs.next_if(|run| run.1 <= 8)).take(127);
        let shorts: Vec<u8> = shorts.map(|(index, length)| (length as u8 - 1) << 5 | index).collect();
        out.extend([(length - 1) as u8, u8::from(index != 0) << 7 | shorts.len() as u8]);
        out.extend((index != 0).then_some(index).into_iter().chain(shorts));
    }
    out
}

/// Copies from one row above, briefly, or from seven rows above, at length.
fn lz5(pixels: &[u8], width: usize) -> Vec<u8> {
    let (mut out, mut at, mut control, mut shorts) = (Vec::new(), 0, 0, Vec::new());
    for packet in (0..8).cycle() {
        if at == pixels.len() {
            break;
        }
        if packet == 0 {
            control = out.len();
            out.push(0);
        }
        let alike = |back: usize, most: usize| {
            (at..pixels.len())
                .take(most)
                .take_while(|&it| at >= back && pixels[it] == pixels[it - back])
                .count()
        };
        let (far, near) = (alike(7 * width, 100), alike(width, 30));
        out[control] |= u8::from(far == 100 || near >= 2) << packet;
        at += if far == 100 {
            out.extend([((7 * width - 1) >> 8 << 6) as u8, (7 * width - 1) as u8, far as u8 - 3]);
            far
        } else if near >= 2 {
            shorts.push(out.len());
            out.push(near as u8 - 1);
            if shorts.len() < 4 {
                out.push(width as u8 - 1);
            } else {
                shorts
                    .drain(..)
                    .enumerate()
                    .for_each(|(nth, place)| out[place] |= (width as u8 - 1) << (2 * nth) & 0xc0);
            }
            near
        } else {
            let (index, length) = runs(&pixels[at..], 263).next().unwrap();
            out.extend(if length < 8 {
                vec![(length as u8) << 5 | index]
            } else {
                vec![index, (length - 8) as u8]
            });
            length
        };
    }
    out
}

impl Sprite {
    /// Index 0 is clear, if there is a fourth channel to say so.
    pub fn colors(&self, channels: usize) -> Vec<u8> {
        let pixel = |&index: &u8| {
            color(self.palette, index).into_iter().chain([255 * u8::from(index > 0)]).take(channels)
        };
        self.indices.iter().flat_map(pixel).collect()
    }

    fn png(&self, kind: png::ColorType, pixels: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0].into(), self.size[1].into());
        encoder.set_color(kind);
        // As in real files, the colours are in the SFF's palette and not here.
        encoder.set_palette(vec![0; 768]);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        bytes
    }

    /// Its format, its depth and its data.
    fn packed(&self) -> (u8, u8, Vec<u8>) {
        let (format, depth, data) = match self.stored {
            Stored::Link(_) => return (0, 8, Vec::new()),
            Stored::Raw => return (0, 8, self.indices.clone()),
            Stored::Raw24 => return (0, 24, self.colors(3)),
            Stored::Raw32 => return (0, 32, self.colors(4)),
            Stored::Rle8 => (2, 8, marked_runs(&self.indices, 0x40)),
            Stored::Rle5 => (3, 5, rle5(&self.indices)),
            Stored::Lz5 => (4, 5, lz5(&self.indices, self.size[0].into())),
            Stored::Png8 => (10, 8, self.png(png::ColorType::Indexed, &self.indices)),
            Stored::Png24 => (11, 24, self.png(png::ColorType::Rgb, &self.colors(3))),
            Stored::Png32 => (12, 32, self.png(png::ColorType::Rgba, &self.colors(4))),
        };
        (format, depth, [longs(&[self.indices.len()]), data].concat())
    }

    fn link(&self) -> u16 {
        if let Stored::Link(place) = self.stored { place } else { 0 }
    }

    fn pcx(&self, with_palette: bool) -> Vec<u8> {
        let [width, height] = self.size;
        let mut pcx =
            [vec![10, 5, 1, 8], words(&[0, 0, width - 1, height - 1]), vec![0; 53], vec![1]].concat();
        pcx.extend(words(&[width.next_multiple_of(2)]));
        pcx.resize(128, 0);
        for row in self.indices.chunks(width.into()) {
            pcx.extend(marked_runs(&[row, &[0][..usize::from(width % 2)]].concat(), 0xc0));
        }
        if with_palette {
            pcx.extend([12].into_iter().chain((0..=255).flat_map(|index| color(self.palette, index))));
        }
        pcx
    }
}

/// A sprite shares the palette before it if that is the same, and so does the standing one.
pub fn sff1(sprites: &[Sprite]) -> Vec<u8> {
    let mut file = [b"ElecbyteSpr\0\0\x01\0\x01".to_vec(), longs(&[1, sprites.len(), 512, 32])].concat();
    file.resize(512, 0);
    for (index, sprite) in sprites.iter().enumerate() {
        let shares = index > 0 && (sprites[index - 1].palette == sprite.palette || sprite.key == [0, 0]);
        let data = if matches!(sprite.stored, Stored::Link(_)) { Vec::new() } else { sprite.pcx(!shares) };
        file.extend(longs(&[file.len() + 32 + data.len(), data.len()]));
        file.extend(words(&[
            sprite.axis[0] as u16,
            sprite.axis[1] as u16,
            sprite.key[0],
            sprite.key[1],
            sprite.link(),
        ]));
        file.extend([u8::from(shares)].into_iter().chain([0; 13]).chain(data));
    }
    file
}

/// With the palettes 1,1 and 1,2, then 9000,1, and then 1,3 as a link to 1,2.
pub fn sff2(sprites: &[Sprite]) -> Vec<u8> {
    let palette = |number| (0..=255).flat_map(move |index| color(number, index).into_iter().chain([0]));
    let mut blocks: [Vec<u8>; 2] = [(0..3).flat_map(palette).collect(), Vec::new()];
    let nodes = [
        ([1, 1, 256, 0], 0, 1024),
        ([1, 2, 256, 0], 1024, 1024),
        ([9000, 1, 256, 0], 2048, 1024),
        ([1, 3, 256, 1], 0, 0),
    ];
    let mut tables: Vec<u8> =
        nodes.iter().flat_map(|it| [words(&it.0), longs(&[it.1, it.2])].concat()).collect();
    for (index, sprite) in sprites.iter().enumerate() {
        let ((format, depth, data), block) = (sprite.packed(), index % 2);
        tables.extend(words(&[sprite.key, sprite.size, sprite.axis.map(|it| it as u16)].concat()));
        tables.extend(
            [words(&[sprite.link()]), vec![format, depth], longs(&[blocks[block].len(), data.len()])]
                .concat(),
        );
        tables.extend(words(&[sprite.palette, block as u16]));
        blocks[block].extend(data);
    }
    let (first, second) = (512 + tables.len(), 512 + tables.len() + blocks[0].len());
    let places = longs(&[576, sprites.len(), 512, 4, first, blocks[0].len(), second, blocks[1].len()]);
    let mut file = [b"ElecbyteSpr\0\0\0\0\x02".to_vec(), vec![0; 20], places].concat();
    file.resize(512, 0);
    [file, tables, blocks.concat()].concat()
}

pub fn act(palette: u16) -> Vec<u8> {
    (0..=255).rev().flat_map(|index| color(palette, index)).collect()
}

pub fn wav() -> Vec<u8> {
    let format = [words(&[1, 1]), longs(&[8000, 8000]), words(&[1, 8])].concat();
    [b"RIFF", &*longs(&[36 + 64]), b"WAVEfmt ", &longs(&[16]), &format, b"data", &longs(&[64]), &[128; 64]]
        .concat()
}

pub fn snd(sounds: &[([usize; 2], Vec<u8>)]) -> Vec<u8> {
    let mut file = [b"ElecbyteSnd\0\0\x01\0\x01".to_vec(), longs(&[sounds.len(), 512])].concat();
    file.resize(512, 0);
    for ([group, item], wav) in sounds {
        file.extend(longs(&[file.len() + 16 + wav.len(), wav.len(), *group, *item]));
        file.extend(wav);
    }
    file
}
