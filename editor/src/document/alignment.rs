//! Matching the items of two versions of a list, which have no ids.

use std::cmp::Reverse;
use toml::Value;

/// For each item of `old`, the index of the item of `new` that it has become.
pub(super) fn align_items(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut alignment = Alignment { new_indices: vec![None; old.len()], is_taken: vec![false; new.len()] };
    let is_equal = |&(old_index, new_index): &(usize, usize)| old[old_index] == new[new_index];
    // Position comes first, because it is all that distinguishes equal items.
    let from_start = || (0..old.len()).zip(0..new.len());
    alignment.add_pairs(from_start().take_while(is_equal));
    alignment.add_pairs((0..old.len()).rev().zip((0..new.len()).rev()).take_while(is_equal));
    if old.len() == new.len() {
        alignment.add_pairs(from_start().filter(is_equal));
    }
    let mut candidates = Vec::new();
    for old_index in (0..old.len()).filter(|&index| alignment.new_indices[index].is_none()) {
        for new_index in (0..new.len()).filter(|&index| !alignment.is_taken[index]) {
            let similarity = measure_similarity(&old[old_index], &new[new_index]);
            candidates.extend((similarity > 0).then_some((similarity, old_index, new_index)));
        }
    }
    candidates.sort_by_key(|&(similarity, old, new)| (Reverse(similarity), old.abs_diff(new)));
    alignment.add_pairs(candidates.into_iter().map(|(_, old_index, new_index)| (old_index, new_index)));
    // An item that was rewritten entirely still follows the same neighbor.
    for old_index in 0..old.len() {
        let new_index = match old_index.checked_sub(1) {
            Some(previous) => alignment.new_indices[previous].map(|index| index + 1),
            None => Some(0),
        };
        alignment.add_pairs(new_index.filter(|&index| index < new.len()).map(|index| (old_index, index)));
    }
    alignment.new_indices
}

struct Alignment {
    new_indices: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Alignment {
    /// Skips each pair of an old and a new index of which either is already matched.
    fn add_pairs(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        for (old_index, new_index) in pairs {
            if self.new_indices[old_index].is_none() && !self.is_taken[new_index] {
                (self.new_indices[old_index], self.is_taken[new_index]) = (Some(new_index), true);
            }
        }
    }
}

/// The count of equal keys or elements; the maximum for equal values.
fn measure_similarity(old: &Value, new: &Value) -> usize {
    match (old, new) {
        _ if old == new => usize::MAX,
        (Value::Table(old), Value::Table(new)) => {
            old.iter().filter(|&(key, value)| new.get(key) == Some(value)).count()
        }
        (Value::Array(old), Value::Array(new)) => old.iter().zip(new).filter(|(old, new)| old == new).count(),
        _ => 0,
    }
}
