//! What `extends` and `remove` do, for fighters and for moves.

use crate::game::*;
use kumite_engine::limits;

const ABSTRACT: &str = "abstract = true\n";

#[test]
fn a_later_parent_overrides_an_earlier_and_the_child_overrides_both() {
    let files = files()
        .with_fighter("quick", &format!("{ABSTRACT}name = 'Quick'\nextends = 'common'\nhealth = 800\nconstants = {{ a = 1, b = 1, c = 1 }}"))
        .with_fighter("tough", &format!("{ABSTRACT}extends = 'common'\nconstants = {{ b = 2, c = 2 }}"))
        .with("characters/quick/moves/jab.toml", JAB)
        .with("characters/tough/moves/jab.toml", &JAB.replace("30", "31"))
        .with_fighter("probe", "extends = ['quick', 'tough']\nconstants.c = 3");
    let rules = files.rules();
    let fighter = &rules.fighters[0];
    assert_eq!(*fighter.lineage, ["common", "quick", "tough", "probe"]);
    assert_eq!(["a", "b", "c", "back_speed"].map(|name| fighter.file.constants[name].0), [1, 2, 3, 2]);
    assert_eq!((fighter.health, &**fighter.name, move_of(&rules, "jab").hits[0].damage), (800, "probe", 31));
    assert_eq!(Vec::from_iter(files.compile().roster().map(|it| it.id.to_string())), ["probe"]);
}

#[test]
fn a_move_file_replaces_the_inherited_move_unless_it_extends_it() {
    let shared = files().with("characters/common/moves/jab.toml", &format!("cost = 7\n{JAB}guard = 'low'"));
    let replaced = move_of(&shared.clone().with_move("jab", JAB).rules(), "jab");
    assert_eq!((replaced.cost, replaced.hits[0].guard.word()), (0, "mid"));
    let merged = move_of(&shared.with_move("jab", "extends = 'jab'\nhits.main.damage = 5").rules(), "jab");
    assert_eq!((merged.cost, merged.hits[0].guard.word(), merged.hits[0].damage), (7, "low", 5));
}

#[test]
fn a_list_is_replaced_whole() {
    let walk =
        move_of(&files().with_move("walk", "extends = 'walk'\nframes = [{ ticks = 9 }]").rules(), "walk");
    assert_eq!((walk.frames.len(), walk.ticks), (1, 9));
}

#[test]
fn an_inherited_move_builds_on_the_childs_version_of_its_base() {
    let rules = files().with_move("walk", "extends = 'walk'\ngain = 3").rules();
    assert_eq!(move_of(&rules, "walk_back").gain, 3);
}

#[test]
fn a_removed_move_is_gone_but_can_be_extended_or_written_again() {
    let removed = files().with_header("remove = ['roll', 'walk']");
    let rules = removed.rules();
    assert_eq!(
        ["roll", "walk", "walk_back"].map(|id| rules.fighters[0].find(id).is_some()),
        [false, false, true]
    );
    let again = removed
        .with_fighter("heir", "extends = 'probe'")
        .with("characters/heir/moves/roll.toml", JAB)
        .compile();
    assert_eq!(["roll", "walk"].map(|id| again.fighters["heir"].find(id).is_some()), [true, false]);
    files().with_header("remove = ['rol']").is_refused("probe/fighter.toml:3", "did you mean `roll`?");
}

#[test]
fn a_removed_move_drops_out_of_inherited_cancel_lists_and_conditions() {
    let rules = files().with_header("remove = ['guard_cancel_roll', 'recovery_roll', 'run']").rules();
    assert!(move_of(&rules, "drop_back").cancels[0].moves.is_empty());
    assert!(play(&rules, "9*10").0.sides[0].fighter().airborne());
}

#[test]
fn removing_a_move_that_the_game_needs_is_refused() {
    files().with_header("remove = ['stand']").is_refused("probe/fighter.toml:2", "has no move `stand`");
}

#[test]
fn a_missing_parent_is_named() {
    files()
        .with_fighter("probe", "extends = 'comon'")
        .is_refused("probe/fighter.toml:2", "did you mean `common`?");
    files().with_move("jab", "extends = 'wlak'").is_refused("jab.toml:1", "did you mean `walk`?");
    files().with_move("jab", "extends = 'jab'").is_refused("jab.toml:1", "no move `jab` is inherited");
}

#[test]
fn a_cycle_of_fighters_is_refused_and_the_rest_still_play() {
    files().with_fighter("loop", "extends = 'loop'").is_refused("loop/fighter.toml:2", "loop extends loop");
    let game =
        files().with_fighter("a", "extends = 'b'").with_fighter("b", "extends = ['common', 'a']").compile();
    assert!(game.errors().any(|error| error.message.ends_with("a extends b extends a")));
    assert_eq!(Vec::from_iter(game.fighters.keys()), ["common", "probe"]);
}

#[test]
fn a_cycle_of_moves_is_refused_and_the_fighter_still_plays() {
    let game = files().with_move("a", "extends = 'b'").with_move("b", "extends = 'a'").compile();
    assert_eq!(
        Vec::from_iter(game.errors().map(|error| error.message.contains("extends itself"))),
        [true; 2]
    );
    assert!(move_of(&versus(&game), "a").broken);
}

#[test]
fn a_chain_is_limited_in_length() {
    let fighters = |length: usize| {
        let first = files().with_fighter("f2", "extends = 'common'");
        (3..=length).fold(first, |files, link| {
            files.with_fighter(&format!("f{link}"), &format!("extends = 'f{}'", link - 1))
        })
    };
    let moves = |length: usize| {
        let first = files().with_move("m1", "frames = [{ ticks = 1 }]");
        (2..=length).fold(first, |files, link| {
            files.with_move(&format!("m{link}"), &format!("extends = 'm{}'", link - 1))
        })
    };
    moves(limits::INHERITANCE_DEPTH).rules();
    moves(limits::INHERITANCE_DEPTH + 1).is_refused(".toml:1", "at most 16 moves");
    let game = fighters(limits::INHERITANCE_DEPTH + 1).compile();
    assert_eq!(["f16", "f17"].map(|id| game.fighters.contains_key(id)), [true, false]);
    assert!(game.errors().any(|error| error.message.contains("at most 15 others")));
}
