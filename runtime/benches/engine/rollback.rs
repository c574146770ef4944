//! What the deepest rollback costs.

use crate::{starter_game, versus};
use criterion::Criterion;
use kumite_engine::ai::random_match;
use kumite_engine::{Match, Setup, limits};
use kumite_runtime::net::{MOST_ROLLBACK, Prediction};
use std::hint::black_box;

/// Goes through a recorded match a tick at a time. At each, it restores the state of eight ticks
/// ago and plays those again, saving each state with its checksum, as an online match does.
pub fn eight_ticks(criterion: &mut Criterion) {
    for pair in [["kai", "mira"], ["bruno", "suzu"]] {
        let rules = versus(&starter_game(), pair);
        let start = Match::new(&rules, Setup::default());
        let inputs = random_match(&rules, start, 1, limits::RUN_TICKS);
        let (mut prediction, depth) = (Prediction::new(rules.clone(), start), MOST_ROLLBACK as usize);
        criterion.bench_function(&format!("rollback/8 ticks, {}", pair.join(" against ")), |bencher| {
            bencher.iter(|| {
                if prediction.confirmed().tick as usize + depth > inputs.len() {
                    prediction = Prediction::new(rules.clone(), start);
                }
                let from = prediction.confirmed().tick;
                prediction.rewind(from);
                inputs[from as usize..][..depth].iter().for_each(|&held| prediction.play(held));
                black_box(prediction.confirm(from + 1));
            });
        });
    }
}
