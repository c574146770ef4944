//! The editor on a generated fighter of 500 moves and 5,000 frames.

use crate::support;
use crate::window::Window;
use criterion::Criterion;
use kumite::app::{Command, Page};
use kumite::document::{Document, Edit, MoveEdit, MoveRef, Subject};
use kumite_engine::data::{BoxKind, Decimal, Exactly};
use kumite_engine::{Fix, Match, Mode, Setup};
use kumite_runtime::Session;
use tempfile::TempDir;

const MOVES: usize = 500;
const FRAMES_EACH: usize = 10;
const REPLAYED_TICKS: u32 = 600;

fn move_text(number: usize, damage: usize) -> String {
    // Each has a motion of its own, spelled from its number.
    let motion: String = [1, 7, 49]
        .map(|place| ['1', '2', '3', '4', '6', '7', '9'][number / 4 / place % 7])
        .into_iter()
        .collect();
    let mut text = format!("input = \"{motion}{}\"\nclass = \"special\"\n", ['A', 'B', 'C', 'D'][number % 4]);
    for frame in 0..FRAMES_EACH {
        let (phase, attack) = match frame {
            0..4 => ("startup", ""),
            4..6 => ("active", "attack = [[10, 40, 50, 20]]\n"),
            _ => ("recovery", ""),
        };
        text += &format!("\n[[frames]]\nsprite = \"walk:{}\"\nphase = \"{phase}\"\nticks = 2\n", frame % 8);
        text += &format!("hurt = [[-16, 0, 32, 60], [-12, 60, {}, 30]]\n{attack}", 24 + frame);
    }
    let next = (number + 1) % MOVES;
    text + &format!(
        "\n[hits.main]\ndamage = {damage}\n\n[[cancels]]\ninto = [\"move_{next}\", \"super\"]\nduring = \"active\"\n"
    )
}

fn large_game() -> TempDir {
    let game = support::scratch_game();
    support::write(game.path(), "characters/large/fighter.toml", "format = 1\nextends = \"common\"\n");
    for number in 0..MOVES {
        support::write(
            game.path(),
            &format!("characters/large/moves/move_{number}.toml"),
            move_text(number, 20),
        );
    }
    game
}

/// Never the same twice, so that nothing remembered can answer it.
fn box_edit(count: &mut i32) -> Edit {
    *count += 1;
    let area =
        Exactly([10, 40, 30 + *count % 100, 10 + *count / 100 % 100].map(|it| Decimal(Fix::from_num(it))));
    Edit::Move(
        MoveRef::new("large", "move_250"),
        MoveEdit::Boxes { frames: 4..=4, kind: BoxKind::Attack, boxes: vec![area] },
    )
}

fn open(game: &TempDir) -> Window {
    let mut window = Window::open(game.path());
    window.editor.selection.open(Subject::Move(MoveRef::new("large", "move_250")));
    window
}

fn edit_to_replay(criterion: &mut Criterion, game: &TempDir) {
    let mut document = Document::open(game.path()).unwrap();
    let rules = |document: &Document| document.game().versus(["large"; 2], None).unwrap();
    let (first, setup) = (rules(&document), Setup { mode: Mode::Practice { meter: 0 }, ..Setup::default() });
    let mut session = Session::new(first.clone(), setup);
    for inputs in kumite_engine::ai::random_match(&first, Match::new(&first, setup), 1, REPLAYED_TICKS) {
        session.advance(inputs);
    }
    session.choose_pin(Some(0));
    let mut count = 0;
    criterion.bench_function("generated/an edit, and 600 ticks replayed", |bencher| {
        bencher.iter(|| {
            document.apply(&box_edit(&mut count)).unwrap();
            session.revise_from_pin(rules(&document), |_, _, _| {});
        });
    });
}

fn frames(criterion: &mut Criterion, game: &TempDir) {
    criterion.bench_function("generated/open and draw the first frame", |bencher| {
        bencher.iter(|| open(game).draw())
    });
    let (mut window, mut count) = (open(game), 0);
    window.run(Command::PausePreview);
    for page in [Page::FrameData, Page::Cancels, Page::Move] {
        window.editor.selection.page = page;
        criterion
            .bench_function(&format!("generated/a frame of the {page:?} page, match running"), |bencher| {
                bencher.iter(|| window.draw())
            });
    }
    criterion.bench_function("generated/an edit and its frame, as while dragging", |bencher| {
        bencher.iter(|| {
            window.editor.document.apply(&box_edit(&mut count)).unwrap();
            window.draw();
        });
    });
}

fn saved_from_outside(criterion: &mut Criterion, game: &TempDir) {
    let (mut window, mut damage) = (open(game), 20);
    criterion.bench_function("generated/a move saved from outside, until it is drawn", |bencher| {
        bencher.iter(|| {
            damage += 1;
            let before = window.editor.document.revision();
            support::write(game.path(), "characters/large/moves/move_250.toml", move_text(250, damage));
            while window.editor.document.revision() == before {
                window.draw();
            }
        });
    });
}

pub fn all(criterion: &mut Criterion) {
    let game = large_game();
    edit_to_replay(criterion, &game);
    frames(criterion, &game);
    saved_from_outside(criterion, &game);
}
