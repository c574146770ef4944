//! `.ase` and `.aseprite` files. `aseprite-loader` parses the chunks.

use super::Reader;
use super::cels::{self, Sprite};
use super::timeline::{Slice, SliceKey, Tag};
use crate::import::artwork::{Bounds, Clip, Form, Frame, Picture};
use crate::import::names;
use anyhow::{Context, Result, anyhow, ensure};
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::slice::SliceChunk;
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::raw_frame::RawFrame;

const DAMAGED: &str = "it is cut short or damaged: save it again";
const MOST_CHUNKS: usize = 1_000_000;

/// Splits off a frame or a chunk, each of which begins with its own length.
fn split_sized<'a>(bytes: &mut &'a [u8], least: usize) -> Result<&'a [u8]> {
    let length = bytes.first_chunk().map(|&length| u32::from_le_bytes(length) as usize);
    length.filter(|&it| it >= least).and_then(|length| bytes.split_off(..length)).context(DAMAGED)
}

/// Only the chunks that are needed are parsed: the library refuses some sound ones of the rest,
/// such as the large palette of an RGB sprite.
fn frames<'a>(header: &Header, mut bytes: &'a [u8]) -> Result<Vec<RawFrame<'a>>> {
    let mut count = 0;
    let frame = |_| {
        let frame = split_sized(&mut bytes, 16)?;
        ensure!(frame[4..6] == [0xfa, 0xf1], DAMAGED);
        let (mut rest, mut chunks) = (&frame[16..], Vec::new());
        while !rest.is_empty() {
            let chunk = split_sized(&mut rest, 6)?;
            let is_needed = match u16::from_le_bytes([chunk[4], chunk[5]]) {
                // Layer, cel, tags, slice and tileset.
                0x2004 | 0x2005 | 0x2018 | 0x2022 | 0x2023 => true,
                // Palettes, old and new.
                0x0004 | 0x0011 | 0x2019 => header.color_depth == ColorDepth::Indexed,
                _ => false,
            };
            if is_needed {
                count += 1;
                ensure!(count <= MOST_CHUNKS, "it has more than {MOST_CHUNKS} cels and layers");
                chunks.push(parse_chunk(chunk).map_err(|_| anyhow!(DAMAGED))?.1);
            }
        }
        #[expect(deprecated, reason = "old files have one speed for all their frames")]
        let duration =
            Some(u16::from_le_bytes([frame[8], frame[9]])).filter(|&it| it > 0).unwrap_or(header.speed);
        Ok(RawFrame { duration, chunks })
    };
    (0..header.frames).map(frame).collect()
}

impl Reader<'_> {
    pub(super) fn aseprite(&mut self, file: &str, bytes: &[u8]) -> Result<()> {
        let (rest, header) =
            parse_header(bytes).map_err(|_| anyhow!("it is not an Aseprite file, or {DAMAGED}"))?;
        let raw = frames(&header, rest)?;
        let sprite = Sprite::new(header, &raw)?;
        for reason in sprite.shortfalls() {
            self.skip(file, reason);
        }
        let canvas = [header.width, header.height].map(u32::from);
        let frame = |(index, raw): (usize, &RawFrame)| {
            let cels::Drawn { image, at } =
                sprite.draw(index).with_context(|| format!("frame {}", index + 1))?;
            let picture = Picture::of(&image, at, canvas, &self.budget)?;
            Ok(Frame { milliseconds: Some(raw.duration.into()), ..picture.into() })
        };
        let mut frames: Vec<Frame> = raw.iter().enumerate().map(frame).collect::<Result<_>>()?;
        let (mut tags, mut slices) = (Vec::new(), Vec::new());
        for chunk in raw.iter().flat_map(|frame| &frame.chunks) {
            match chunk {
                Chunk::Tags(chunk) => tags.extend(chunk.tags.iter().map(Tag::from)),
                Chunk::Slice(chunk) => slices.push(Slice::from(chunk)),
                _ => {}
            }
        }
        self.apply_slices(file, &mut frames, slices)?;
        match tags.is_empty() {
            true => self.add(Clip::new(names::stem(file), file, Form::Aseprite, frames)),
            false => self.tagged(file, Form::Aseprite, &frames, &tags),
        }
    }
}

impl From<&tags::Tag<'_>> for Tag {
    fn from(tag: &tags::Tag) -> Self {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        Self {
            name: tag.name.into(),
            from: (*tag.frames.start()).into(),
            to: (*tag.frames.end()).into(),
            reverse: matches!(tag.animation_direction, Reverse | PingPongReverse),
            ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            repeat: tag.animation_repeat.into(),
        }
    }
}

impl From<&SliceChunk<'_>> for Slice {
    fn from(chunk: &SliceChunk) -> Self {
        let keys = chunk.slice_keys.iter().map(|key| SliceKey {
            frame: key.frame_number as usize,
            bounds: Bounds::at([key.x, key.y], [key.width, key.height]),
            pivot: key.pivot.map(|pivot| [pivot.x, pivot.y]),
        });
        Self { name: chunk.name.into(), keys: keys.collect() }
    }
}
