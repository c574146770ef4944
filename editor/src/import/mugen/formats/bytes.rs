//! Little-endian fields at offsets that a file only claims to have.

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl Bytes<'_> {
    pub fn slice(self, start: usize, length: usize) -> Result<Self> {
        let part = start.checked_add(length).and_then(|end| self.0.get(start..end));
        part.map(Self).with_context(|| {
            format!(
                "it is cut short or damaged: {length} bytes at {start} lie past the end, at {}",
                self.0.len()
            )
        })
    }

    pub fn rest(self, start: usize) -> Result<Self> {
        self.slice(start, self.0.len().saturating_sub(start))
    }

    fn array<const N: usize>(self, at: usize) -> Result<[u8; N]> {
        Ok(self.slice(at, N)?.0.try_into()?)
    }

    pub fn u8(self, at: usize) -> Result<u8> {
        self.array(at).map(u8::from_le_bytes)
    }

    pub fn u16(self, at: usize) -> Result<u16> {
        self.array(at).map(u16::from_le_bytes)
    }

    pub fn i16(self, at: usize) -> Result<i16> {
        self.array(at).map(i16::from_le_bytes)
    }

    pub fn i32(self, at: usize) -> Result<i32> {
        self.array(at).map(i32::from_le_bytes)
    }

    /// An offset, a length or a count.
    pub fn size(self, at: usize) -> Result<usize> {
        self.array(at).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }
}
