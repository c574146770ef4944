//! The ways in which an SFF file packs palette indices.

use anyhow::{Context, Result, ensure};

/// Packed bytes going in, and a known count of pixels coming out.
struct Unpacking<'a> {
    packed: std::slice::Iter<'a, u8>,
    pixels: Vec<u8>,
    count: usize,
}

impl<'a> Unpacking<'a> {
    fn new(packed: &'a [u8], count: usize) -> Self {
        Self { packed: packed.iter(), pixels: Vec::new(), count }
    }

    fn left(&self) -> usize {
        self.count - self.pixels.len()
    }

    fn byte(&mut self) -> Result<u8> {
        self.packed.next().copied().context("its data ends before its pixels do")
    }

    fn run(&mut self, index: u8, length: usize) {
        self.pixels.resize(self.pixels.len() + length.min(self.left()), index);
    }

    fn copy(&mut self, back: usize, length: usize) -> Result<()> {
        ensure!(back <= self.pixels.len(), "its data copies pixels from before its first");
        for _ in 0..length.min(self.left()) {
            self.pixels.push(self.pixels[self.pixels.len() - back]);
        }
        Ok(())
    }
}

/// A byte whose top two bits are `marker` counts a run of the next byte. Any other is a pixel.
fn marked_runs(packed: &[u8], count: usize, marker: u8) -> Result<Vec<u8>> {
    let mut out = Unpacking::new(packed, count);
    while out.left() > 0 {
        let byte = out.byte()?;
        let (index, length) = if byte & 0xc0 == marker { (out.byte()?, byte & 0x3f) } else { (byte, 1) };
        out.run(index, length.into());
    }
    Ok(out.pixels)
}

pub fn pcx(packed: &[u8], count: usize) -> Result<Vec<u8>> {
    marked_runs(packed, count, 0xc0)
}

pub fn rle8(packed: &[u8], count: usize) -> Result<Vec<u8>> {
    marked_runs(packed, count, 0x40)
}

/// Each packet is one long run, and then short ones of three bits of length and five of colour.
pub fn rle5(packed: &[u8], count: usize) -> Result<Vec<u8>> {
    let mut out = Unpacking::new(packed, count);
    while out.left() > 0 {
        let (length, shorts) = (out.byte()?, out.byte()?);
        let index = if shorts & 0x80 == 0 { 0 } else { out.byte()? };
        out.run(index, usize::from(length) + 1);
        for _ in 0..shorts & 0x7f {
            let short = out.byte()?;
            out.run(short & 0x1f, usize::from(short >> 5) + 1);
        }
    }
    Ok(out.pixels)
}

/// Each bit of a control byte says whether the next packet is a run or a copy of earlier pixels.
pub fn lz5(packed: &[u8], count: usize) -> Result<Vec<u8>> {
    let mut out = Unpacking::new(packed, count);
    // Every fourth short copy has no distance byte: it is made of the spare bits of all four.
    let (mut spare_bits, mut short_copies) = (0, 0);
    while out.left() > 0 {
        let control = out.byte()?;
        for bit in 0..8 {
            if out.left() == 0 {
                break;
            }
            let first = out.byte()?;
            if control >> bit & 1 == 0 {
                let length = match first >> 5 {
                    0 => usize::from(out.byte()?) + 8,
                    short => short.into(),
                };
                out.run(first & 0x1f, length);
            } else if first & 0x3f == 0 {
                let back = usize::from(first) << 2 | usize::from(out.byte()?);
                let length = usize::from(out.byte()?) + 3;
                out.copy(back + 1, length)?;
            } else {
                spare_bits = spare_bits << 2 | first >> 6;
                short_copies = (short_copies + 1) % 4;
                let back = if short_copies == 0 { spare_bits } else { out.byte()? };
                out.copy(usize::from(back) + 1, usize::from(first & 0x3f) + 1)?;
            }
        }
    }
    Ok(out.pixels)
}
