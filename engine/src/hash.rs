//! Hashes that are the same on every platform.

use std::hash::{Hash, Hasher};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

struct Portable(Xxh3Default);

impl Hasher for Portable {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    // Lengths and enum tags are pointer-sized, and pointers are narrower on the web.
    fn write_usize(&mut self, value: usize) {
        self.write(&(value as u64).to_le_bytes());
    }

    fn write_isize(&mut self, value: isize) {
        self.write(&(value as i64).to_le_bytes());
    }
}

pub fn hash_of(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = Portable(Xxh3Default::new());
    value.hash(&mut hasher);
    hasher.finish()
}

/// Lays fields side by side, to be hashed in one go. For many small ones that is far faster than streaming.
struct Packed<'a> {
    bytes: &'a mut [u8; PACKED_BYTES],
    length: usize,
}

/// Enum tags that take no room in memory take a byte here.
const PACKED_BYTES: usize = 5_120;

impl Hasher for Packed<'_> {
    fn finish(&self) -> u64 {
        xxh3_64(&self.bytes[..self.length])
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
    }

    // Only enum tags and the lengths of small arrays come here, and a byte is a byte on every platform.
    #[inline(always)]
    fn write_usize(&mut self, value: usize) {
        self.write_u8(value as u8);
    }
}

/// For a value of at most 4 KiB with nothing on the heap.
#[inline]
pub(crate) fn hash_of_small<T: Hash + Copy>(value: &T) -> u64 {
    const { assert!(size_of::<T>() <= 4_096) };
    let mut hasher = Packed { bytes: &mut [0; PACKED_BYTES], length: 0 };
    value.hash(&mut hasher);
    hasher.finish()
}
