//! Exporting the starter game and launching it, each as a whole command, with the players that are beside the editor.

use crate::launch::{self, EDITOR};
use criterion::Criterion;
use kumite::export::{Players, Target};
use std::path::Path;
use std::process::Command;

fn export(game: &Path, target: Target, out: &Path) {
    let mut command = Command::new(EDITOR);
    command.arg("export").arg(game).args(["--target", target.word(), "--out"]).arg(out);
    assert!(command.output().unwrap().status.success());
}

pub fn export_and_launch(criterion: &mut Criterion) {
    let home = tempfile::tempdir().unwrap();
    let (game, out) = (home.path().join("game"), home.path().join("out"));
    kumite::starter::write(&game).unwrap();
    let name = kumite::export::file_name(kumite_runtime::Loader::open(&game).unwrap().game().title());
    let (players, mut group) =
        (Players(Path::new(EDITOR).with_file_name("")), criterion.benchmark_group("shipping"));
    group.sampling_mode(criterion::SamplingMode::Flat);
    for target in Target::ALL {
        if let Err(missing) = players.find(target) {
            println!("skipped: {missing}");
            continue;
        }
        let mut has_run = false;
        group.bench_function(format!("export for {}", target.word()), |bencher| {
            has_run = true;
            bencher.iter(|| export(&game, target, tempfile::tempdir().unwrap().path()));
        });
        if has_run {
            export(&game, target, &out);
            let zip = out.join(format!("{name}-{}.zip", target.word()));
            println!("Its zip has {} bytes.\n", zip.metadata().unwrap().len());
        }
    }
    if launch::has_display() {
        let (player, mut peak) = (out.join(format!("{name}-linux")).join(&name), None);
        group.bench_function("launch, until the title screen is drawn", |bencher| {
            export(&game, Target::Linux, &out);
            launch::time(bencher, Command::new(&player), "title", &mut peak);
        });
        peak.into_iter().for_each(|peak| println!("Its peak memory is {peak} MB.\n"));
    }
}
