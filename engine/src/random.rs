//! Stateless random numbers. They are written out, with test vectors, so that no library update can change a fight.

use crate::units::Slot;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// One step of SplitMix64 from `state`, with `value` folded into it.
pub(crate) fn mix(state: u64, value: u64) -> u64 {
    let bits = (state ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub(crate) fn mix_text(state: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), state)
}

/// A number in `0..bound` that depends on every one of `keys`.
pub(crate) fn draw_below(bound: u32, keys: impl IntoIterator<Item = u64>) -> u32 {
    ((u128::from(keys.into_iter().fold(0, mix)) * u128::from(bound)) >> 64) as u32
}

/// The seed of the computer player in `slot`, in a match with `seed`.
pub(crate) fn derive_player_seed(seed: u64, slot: Slot) -> u64 {
    xxh3_64([seed, u64::from(slot == Slot::P2)].map(u64::to_le_bytes).as_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_match_the_test_vectors() {
        // The first output of SplitMix64 for the seed 0.
        assert_eq!(mix(0, 0), 0xe220_a839_7b1d_cdaf);
        assert_eq!([1, 2, 3].map(|key| draw_below(1000, [7, key])), [239, 275, 420]);
        assert_eq!(mix_text(1, "kai"), 0xe671_c468_9f4d_2f64);
        assert_eq!(
            Slot::BOTH.map(|slot| derive_player_seed(1, slot)),
            [0x26f2_a114_8cf5_2011, 0x6ca7_f978_e158_28a6]
        );
    }
}
