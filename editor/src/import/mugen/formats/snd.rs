//! `.snd`: WAV files, one after another.

use super::bytes::Bytes;
use super::sff::Key;
use anyhow::{Context, Result, ensure};

pub const MOST_SOUNDS: usize = 5_000;

pub fn parse(file: &[u8]) -> Result<Vec<(Key, &[u8])>> {
    ensure!(file.starts_with(b"ElecbyteSnd\0"), "it does not begin as an SND file does");
    let file = Bytes(file);
    let (count, mut at) = (file.size(16)?, file.size(20)?);
    ensure!(count <= MOST_SOUNDS, "it claims {count} sounds, and the limit is {MOST_SOUNDS}");
    let next = |index| {
        let mut read = || {
            let header = file.slice(at, 16)?;
            let wav = file.slice(at + 16, header.size(4)?)?.0;
            let end = at + 16 + wav.len();
            at = header.size(0)?;
            ensure!(at >= end || index + 1 == count, "the list of sounds ends or turns back here");
            Ok(((header.i32(8)?, header.i32(12)?), wav))
        };
        read().with_context(|| format!("sound {} of {count}", index + 1))
    };
    (0..count).map(next).collect()
}
