//! The Rules tab of a fighter.

use crate::support::{Desk, scratch_game, write};
use kumite::document::{Edit, KeyPath, Subject};

const PROBE: &str = "characters/probe/fighter.toml";

/// The Rules tab of a fighter that extends Suzu, who has one rule, and has these `lines`.
fn open_rules_tab(lines: &str) -> Desk {
    let game = scratch_game();
    write(game.path(), PROBE, format!("format = 1\nextends = 'suzu'\n{lines}"));
    let mut desk = Desk::open(game);
    desk.editor_mut().selection.open(Subject::Fighter("probe".into()));
    desk.settle();
    desk.click("Rules tab");
    desk
}

fn count_rules(desk: &Desk) -> usize {
    desk.editor().document.game().fighters["probe"].rules.rules.len()
}

#[test]
fn checkbox_restores_the_inherited_rules_without_losing_own_ones() {
    let mut desk = open_rules_tab("[[rules]]\non = 'hit'\ndo = [{ add = { meter = 1 } }]\n");
    assert!(count_rules(&desk) == 1 && desk.shows("replaces the rules of"));
    desk.click("Use the inherited rules");
    assert_eq!((count_rules(&desk), desk.shows("replaces the rules of")), (2, false));
    desk.click("Use the inherited rules");
    assert_eq!((count_rules(&desk), desk.shows("replaces the rules of")), (1, false));
    assert!(desk.text(PROBE).contains("meter = 1"));
}

#[test]
fn new_rule_is_added_after_the_inherited_ones() {
    let (mut desk, subject) = (open_rules_tab(""), Subject::Fighter("probe".into()));
    desk.click("add rule");
    let value = "{ on = 'hit', do = [] }".parse().unwrap();
    let edit = Edit::Insert { subject, list: KeyPath::of("rules"), index: usize::MAX, value };
    desk.editor_mut().document.apply(&edit).unwrap();
    let file: toml::Table = desk.text(PROBE).parse().unwrap();
    assert_eq!((file.get("rules"), file["added_rules"].as_array().unwrap().len()), (None, 2));
    assert_eq!(count_rules(&desk), 3);
}
