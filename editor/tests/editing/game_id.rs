//! Every game gets an `id` of its own.

use crate::support::{read, scratch_game, write};
use kumite::document::{Document, Edit, KeyPath, Subject};
use kumite_engine::data::GameFile;
use std::path::Path;

fn rename_game(directory: &Path, titles: &[&str]) -> GameFile {
    let mut document = Document::open(directory).unwrap();
    for &title in titles {
        document.apply(&Edit::set(Subject::Game, KeyPath::of("name"), title)).unwrap();
    }
    assert_eq!(document.game().diagnostics.len(), 0);
    GameFile::clone(&document.game().rules.as_ref().unwrap().file)
}

#[test]
fn new_games_have_different_ids_that_renaming_keeps() {
    let games = [scratch_game(), scratch_game()];
    let [first, second] = games.each_ref().map(|game| rename_game(game.path(), &[]).id.unwrap());
    assert_ne!(first, second);
    let renamed = rename_game(games[0].path(), &["Renamed"]);
    assert_eq!((renamed.id, renamed.former_name), (Some(first), None));
}

#[test]
fn renaming_a_game_without_an_id_assigns_one_and_records_the_title() {
    let game = scratch_game();
    let text = read(game.path(), "game.toml");
    let lines = text.lines().filter(|line| !line.starts_with("id = "));
    write(game.path(), "game.toml", Vec::from_iter(lines).join("\n"));
    let renamed = rename_game(game.path(), &["First", "Second"]);
    assert!(renamed.id.is_some());
    assert_eq!((renamed.name.as_str(), renamed.former_name.as_deref()), ("Second", Some("Kumite")));
}
