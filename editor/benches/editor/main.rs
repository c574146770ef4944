//! What the editor costs. `KUMITE_GAME=DIR` has `tour/` and `launch/` use that game in place of the starter.

#[path = "../../tests/support/mod.rs"]
mod support;

mod generated;
mod launch;
mod shipping;
mod tour;
mod window;

use criterion::{Criterion, criterion_group};
use std::time::Duration;

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .nresamples(2_000)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = generated::all, launch::editor, shipping::export_and_launch
}

fn main() {
    tour::all(&std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default());
    benches();
}
