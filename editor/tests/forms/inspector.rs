use crate::support::{Desk, HEAVY, HEAVY_PATH, read, write};
use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use kumite::document::{KeyPath, MoveRef};

fn on_tab(tab: &str) -> Desk {
    let mut desk = Desk::on("probe", "heavy");
    desk.click(&format!("{tab} tab"));
    desk
}

fn with_damage(damage: u16) -> String {
    HEAVY.replace("damage = 80", &format!("damage = {damage}"))
}

#[test]
fn typing_is_one_edit_of_one_value() {
    let mut desk = on_tab("Hits");
    desk.click("damage");
    for letter in ["1", "2", "5"] {
        desk.type_text(letter);
        assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    }
    desk.key(Key::Enter);
    assert_eq!(desk.text(HEAVY_PATH), with_damage(125));
    desk.ctrl(Key::Z);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    assert_eq!(desk.editor().document.undo_label(), None);
}

#[test]
fn saving_takes_even_the_letter_that_came_with_the_shortcut() {
    let mut desk = on_tab("Hits");
    desk.fill("damage", "9");
    let save = Event::Key {
        key: Key::S,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    desk.harness.input_mut().events.extend([Event::Text("5".into()), save]);
    desk.settle();
    assert_eq!(read(desk.game.path(), HEAVY_PATH), with_damage(95));
}

#[test]
fn what_is_typed_goes_to_the_move_that_it_was_typed_in() {
    let mut desk = on_tab("Hits");
    desk.fill("damage", "33");
    desk.editor_mut().selection.select_move(MoveRef::new("kai", "far_c"));
    desk.settle();
    assert_eq!(desk.text(HEAVY_PATH), with_damage(33));
    assert_eq!(desk.editor().document.unsaved().collect::<Vec<_>>(), [HEAVY_PATH]);
}

#[test]
fn a_field_is_finished_before_a_drag_elsewhere_and_undoes_apart_from_it() {
    let mut desk = on_tab("Hits");
    desk.fill("damage", "33");
    let caption = desk.rect("hitstun").left_center() - vec2(40.0, 0.0);
    desk.drag(caption, caption + vec2(20.0, 0.0));
    assert_eq!(desk.text(HEAVY_PATH), with_damage(33).replace("hitstun = 19", "hitstun = 23"));
    desk.ctrl(Key::Z);
    assert_eq!(desk.text(HEAVY_PATH), with_damage(33));
}

#[test]
fn escape_drops_what_was_typed_and_nonsense_is_refused_with_the_reason() {
    let mut desk = on_tab("Hits");
    desk.fill("damage", "5");
    desk.key(Key::Escape);
    for wrong in ["lots", "-1", "1.5", "70000", "1,000", "NaN"] {
        desk.enter("damage", wrong);
        assert_eq!(
            desk.editor().status(),
            format!("Cannot set damage: `{wrong}` is not a whole number from 0 to 65535")
        );
    }
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    desk.allow_any_script();
    desk.enter("damage", "  ９０ ");
    assert_eq!(desk.text(HEAVY_PATH), with_damage(90));
}

#[test]
fn the_arrows_step_a_number_and_tab_goes_on_to_the_next_field() {
    let mut desk = on_tab("Hits");
    desk.click("damage");
    desk.key(Key::ArrowUp);
    desk.key(Key::ArrowUp);
    assert_eq!(desk.text(HEAVY_PATH), with_damage(82));
    desk.fill("hitstun", "20");
    desk.key(Key::Tab);
    desk.type_text("15");
    desk.key(Key::Enter);
    assert!(desk.text(HEAVY_PATH).contains("hitstun = 20\nblockstun = 15\n"));
}

#[test]
fn an_added_key_is_written_only_when_it_has_a_value() {
    let mut desk = on_tab("Move");
    desk.search("add key", "requires");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    desk.type_text("meter > 5");
    desk.key(Key::Enter);
    assert!(desk.text(HEAVY_PATH).contains("requires = \"meter > 5\"\n"));
    desk.click("remove requires");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    assert!(!desk.has("requires"));
}

#[test]
fn one_click_adds_a_cancel_and_chips_change_it() {
    let mut desk = on_tab("Cancels");
    desk.click("remove cancel 1");
    desk.click("add cancel");
    let sensible =
        "into = [\"command\", \"special\", \"super\"]\non = [\"hit\", \"block\"]\nduring = \"active\"\n";
    assert!(desk.text(HEAVY_PATH).contains(sensible), "{}", desk.text(HEAVY_PATH));
    for chip in ["into command", "on block", "on whiff", "during recovery"] {
        desk.click_as(Role::Button, chip);
    }
    desk.search("add to into", "backstep");
    let changed = "into = [\"special\", \"super\", \"backstep\"]\non = [\"hit\", \"whiff\"]\nduring = [\"active\", \"recovery\"]\n";
    assert!(desk.text(HEAVY_PATH).contains(changed), "{}", desk.text(HEAVY_PATH));
    desk.click("write during as a span");
    desk.enter("last", "5");
    assert!(desk.text(HEAVY_PATH).contains("during = { last = 5 }"), "{}", desk.text(HEAVY_PATH));
    desk.assert_no_errors();
}

#[test]
fn a_rule_is_made_with_completion() {
    let mut desk = on_tab("Rules");
    desk.allow_any_script();
    desk.search("add variable", "力量");
    desk.click("add rule");
    desk.search("add action", "add");
    desk.fill("if", "力");
    desk.key(Key::Tab);
    desk.type_text(" < 1 and opponent.hea");
    desk.click_as(Role::MenuItem, "opponent.health");
    desk.type_text(" > 0");
    assert!(!desk.text(HEAVY_PATH).contains("if ="));
    desk.key(Key::Enter);
    let rule = desk.own(&(&MoveRef::new("probe", "heavy")).into(), &KeyPath::of("rules").item(0));
    let wanted: toml::Table =
        "on = 'enter'\ndo = [{ add = { '力量' = 1 } }]\nif = '力量 < 1 and opponent.health > 0'"
            .parse()
            .unwrap();
    assert_eq!(rule, Some(wanted.into()));
    desk.assert_no_errors();
}

#[test]
fn an_inherited_move_says_so_and_a_value_is_overridden_and_reverted() {
    let (mut desk, path) = (Desk::on("probe", "backstep"), "characters/probe/moves/backstep.toml");
    desk.click("Move tab");
    assert!(desk.shows("Inherited from common"));
    desk.enter("input", "44, 11");
    assert!(desk.text(path).ends_with("extends = \"backstep\"\ninput = [\"44\", \"11\"]\n"));
    desk.click("revert input to inherited");
    assert!(!desk.text(path).contains("input"));
    desk.click("override inherited input");
    assert!(desk.text(path).contains("input = \"44\""));
    desk.click("Revert the whole move");
    assert_eq!(desk.editor().document.unsaved().len(), 0);
}

#[test]
fn hits_come_go_and_are_renamed_with_their_frames_kept_right() {
    let mut desk = on_tab("Hits");
    desk.enter("rename punch", "fist");
    assert_eq!(
        desk.text(HEAVY_PATH),
        HEAVY.replace("\"punch\"", "\"fist\"").replace("hits.punch", "hits.fist")
    );
    desk.click("add hit");
    desk.click("remove fist");
    assert!(
        desk.text(HEAVY_PATH).contains("[hits.main]") && !desk.text(HEAVY_PATH).contains("hit = \"fist\"")
    );
    desk.assert_no_errors();
}

#[test]
fn a_frames_sprite_changes_no_other_frame() {
    let mut desk = on_tab("Frame");
    let sprites = |desk: &Desk| -> Vec<u32> {
        let (_, heavy) = MoveRef::new("probe", "heavy").compiled(desk.editor().document.game()).unwrap();
        heavy.frames.iter().map(|frame| frame.picture.unwrap().cell).collect()
    };
    for frame in [2, 1] {
        desk.editor_mut().selection.select_frame(frame);
        desk.settle();
        desk.click("remove sprite");
    }
    assert_eq!(sprites(&desk), [0, 0, 1]);
    desk.editor_mut().selection.select_frame(0);
    desk.settle();
    desk.search("sprite", "idle:3");
    assert_eq!(sprites(&desk), [3, 0, 1]);
}

#[test]
fn a_problem_is_shown_at_its_field_which_is_opened_and_scrolled_to() {
    let game = crate::support::scratch_game();
    let many: String = (0..30).map(|number| format!("[hits.spare_{number}]\ndamage = 1\n")).collect();
    write(
        game.path(),
        HEAVY_PATH,
        HEAVY.replace("[hits.punch]", &format!("{many}[hits.punch]")).replace("heavy_high", "heavy_hihg"),
    );
    let mut desk = Desk::open(game);
    let problem = desk.editor().document.game().errors().next().unwrap().clone();
    desk.editor_mut().selection.open_problem(&problem);
    desk.harness.run_steps(40);
    let field = desk.rect("reaction");
    let note =
        desk.harness.get_by_label("no reaction is called `heavy_hihg`: did you mean `heavy_high`?").rect();
    assert!((0.0..12.0).contains(&(note.top() - field.bottom())) && field.bottom() < 500.0, "{field} {note}");
    desk.search("reaction", "heavy_high");
    desk.assert_no_errors();
}

#[test]
fn no_move_or_tab_is_wider_than_the_inspector() {
    let mut desk = on_tab("Frame");
    let place = desk.rect("Frame tab");
    for tab in ["Frame", "Move", "Hits", "Cancels", "Rules"] {
        desk.click(&format!("{tab} tab"));
        for (fighter, id) in [
            ("kai", "charge_punch"),
            ("mira", "hawk"),
            ("suzu", "rekka_1"),
            ("bruno", "piledriver"),
            ("kai", "jump"),
        ] {
            desk.editor_mut().selection.select_move(MoveRef::new(fighter, id));
            desk.settle();
            assert_eq!(desk.rect("Frame tab"), place, "{tab} of {id}");
            desk.harness.check_accessibility();
        }
    }
}

#[test]
fn a_key_misspelt_in_a_text_editor_can_be_removed() {
    let mut desk = on_tab("Hits");
    write(desk.game.path(), HEAVY_PATH, HEAVY.replace("hitstop = 10\n", "hitstop = 10\ndamge = 3\n"));
    desk.editor_mut().reload(&[HEAVY_PATH.into()].into());
    desk.settle();
    desk.click("remove damge");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}

#[test]
fn a_cancel_added_to_an_inherited_list_keeps_the_inherited_entries() {
    let game = crate::support::scratch_game();
    write(game.path(), "characters/heir/fighter.toml", "format = 1\nextends = \"probe\"\n");
    let (mut desk, heir) = (Desk::open(game), MoveRef::new("heir", "heavy"));
    desk.editor_mut().selection.select_move(heir.clone());
    desk.click("Cancels tab");
    let count = |desk: &Desk| heir.compiled(desk.editor().document.game()).unwrap().1.cancels.len();
    desk.click("add cancel");
    assert_eq!(count(&desk), 2);
    desk.click("Revert cancels to inherited");
    assert_eq!(count(&desk), 1);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}
