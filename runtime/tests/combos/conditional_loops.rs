//! Loops that need something besides a standing victim at point-blank range are found, and replay.

use crate::probe::{Attack, JAB, Probe, best};
use kumite_engine::analysis::{Loop, Search};

/// Leaves [`JAB`] +4, which is its own startup.
const LINKING_HIT: &str = "damage = 20; hitstun = 13; pushback = 0; meter = 0";

/// The one infinite of `probe`, whose proof has been replayed.
#[track_caller]
fn find_only_infinite(probe: &Probe) -> Loop {
    let mut infinites = probe.search().infinites;
    assert!(infinites.len() == 1 && infinites[0].finding.hits >= 20, "{infinites:#?}");
    infinites.remove(0)
}

#[track_caller]
fn assert_has_no_infinite(probe: &Probe) -> Search {
    let found = probe.search();
    assert_eq!(found.infinites.first(), None);
    found
}

/// A jab that links into itself only while `condition` holds.
fn create_conditional_jab(condition: &str) -> Probe {
    let instead = format!("damage = 20; instead = [{{ if = '{condition}', hit = 'linking' }}]");
    let text = Attack { hit: &instead, ..JAB }.text() + "[hits.linking]\n" + &LINKING_HIT.replace("; ", "\n");
    Probe::with(&[]).rooted(&[]).file("moves/jab.toml", &text.replace("attack =", "hit = 'blow'\nattack ="))
}

/// A jab with these keys, and a slower one on the same input that costs `cost`.
fn create_jab_with_ex(hit: &str, cost: u32, ex_hit: &str) -> Probe {
    let keys = format!("cost = {cost}");
    Probe::with(&[("jab", Attack { hit, ..JAB }), ("ex", Attack { keys: &keys, hit: ex_hit, ..JAB })])
        .rooted(&[])
}

#[test]
fn link_behind_ex_move_on_same_input_is_found() {
    let probe = create_jab_with_ex(LINKING_HIT, 50, "damage = 60");
    let found = find_only_infinite(&probe);
    assert_eq!((&found.moves[..], found.finding.meter), (&["jab".to_owned()][..], 0));
    assert!(best(&probe.search(), "jab", false, 0).hits > 20);
}

#[test]
fn loop_that_its_own_meter_ends_is_reported_only_if_long() {
    let earning = "damage = 20; hitstun = 13; pushback = 0; meter = 4";
    let found = find_only_infinite(&create_jab_with_ex(earning, 100, "damage = 60"));
    assert_eq!((found.finding.hits, found.stopped_by), (25, "meter"));
    assert_has_no_infinite(&create_jab_with_ex(earning, 20, "damage = 60"));
}

#[test]
fn loop_that_earns_meter_and_must_spend_it_is_found() {
    let earning = "damage = 20; hitstun = 13; pushback = 0; meter = 7";
    let found = find_only_infinite(&create_jab_with_ex(earning, 30, LINKING_HIT));
    assert_eq!((found.moves.join(" "), found.stopped_by), ("ex jab".to_owned(), "dizzy"));
}

#[test]
fn move_that_restarts_itself_is_found() {
    let restarting = |keys: &str, rule: &str| {
        let hit = "damage = 20; hitstun = 13; pushback = 0";
        let text = Attack { ticks: [4, 2, 30], keys, hit, ..JAB }.text();
        Probe::with(&[])
            .rooted(&[])
            .file("moves/jab.toml", &format!("{text}[[rules]]\n{}", rule.replace("; ", "\n")))
    };
    for (keys, rule) in [
        ("", "on = 'hit'; do = [{ goto = 'jab' }]"),
        ("", "on = 'frame'; during = 'recovery'; if = 'hit and held.A'; do = [{ goto = 'jab' }]"),
        (
            "",
            "on = 'tick'; during = 'recovery'; if = 'pressed.B'; do = [{ rearm = true }, { seek = 'startup' }]",
        ),
        (
            "while_held = true",
            "on = 'frame'; during = 'recovery'; do = [{ rearm = true }, { seek = 'startup' }]",
        ),
    ] {
        assert_eq!(find_only_infinite(&restarting(keys, rule)).moves, ["jab"], "{rule}");
    }
    let chained = Attack { keys: "next = 'jab'", hit: LINKING_HIT, ..JAB };
    assert_eq!(find_only_infinite(&Probe::with(&[("jab", chained)]).rooted(&[])).moves, ["jab"]);
    let counted = "on = 'hit'; if = 'opponent.hits_taken < 70'; do = [{ goto = 'jab' }]";
    assert_has_no_infinite(&restarting("", counted));
}

#[test]
fn releasing_a_while_held_attack_early_is_found() {
    let jab =
        Attack { ticks: [4, 2, 30], keys: "while_held = true", hit: "damage = 20; pushback = 0", ..JAB };
    assert_eq!(find_only_infinite(&Probe::with(&[("jab", jab)]).rooted(&[])).moves, ["jab"]);
}

#[test]
fn link_only_at_the_tip_is_found() {
    // Its last active tick reaches one unit farther, and leaves it 4 ticks more advantage.
    let create_probe = |hitstun: u32| {
        let poke = format!(
            "input = '5A'\nhits.poke = {{ damage = 20, hitstun = {hitstun}, pushback = 0 }}
             frames = [{{ ticks = 3 }}, {{ ticks = 4, attack = [[0, 10, 62, 70]] }},
                       {{ ticks = 1, attack = [[0, 10, 63, 70]] }}, {{ ticks = 8 }}]"
        );
        let kick = Attack {
            input: "5B",
            ticks: [6, 2, 30],
            reach: 100,
            hit: LINKING_HIT,
            cancels: &["poke"],
            ..JAB
        };
        Probe::with(&[("kick", kick)]).rooted(&[]).file("moves/poke.toml", &poke)
    };
    assert_eq!(find_only_infinite(&create_probe(14)).finding.distance, 78);
    assert!(assert_has_no_infinite(&create_probe(13)).searched.complete);
}

#[test]
fn links_that_need_health_or_meter_are_found() {
    for (condition, health, meter) in [
        ("health < 300", "299,1000", 0),
        ("health * 4 <= max_health and meter >= 150", "250,1000", 150),
        ("opponent.health < 700", "1000,699", 0),
        ("health < opponent.health", "1,1000", 0),
        ("meter > 20 and meter < 50", "1000,1000", 21),
    ] {
        let found = find_only_infinite(&create_conditional_jab(condition)).finding;
        assert_eq!((&*found.health, found.meter), (health, meter), "{condition}");
    }
    let keys = "requires = 'meter < 100 and health < 500'";
    let required = Probe::with(&[("jab", Attack { keys, hit: LINKING_HIT, ..JAB })]).rooted(&[]);
    assert_eq!(find_only_infinite(&required).finding.health, "499,1000");
}

#[test]
fn links_that_need_a_power_up_are_found() {
    let add_variable =
        |probe: Probe, rules: &str| probe.append_to_fighter(&format!("variables.power.max = 600\n{rules}"));
    let create_move = |keys: &str, on: &str, action: &str| {
        format!(
            "input = '22B'\n{keys}\nframes = [{{ ticks = 10 }}]\nrules = [{{ on = '{on}', do = [{{ {action} }}] }}]"
        )
    };
    let timer = "rules = [{ on = 'tick', if = 'power > 0', do = [{ add = { power = -1 } }] }]";
    let on_hit = "rules = [{ on = 'hit', do = [{ add = { power = 1 } }] }]";
    for (condition, rules, text, expected) in [
        ("power > 0", timer, create_move("cost = 100", "end", "set = { power = 600 }"), "22B"),
        ("power >= 3", "", create_move("", "end", "add = { power = 1 }"), "22B x3"),
        (
            "power >= 90",
            "",
            create_move("while_held = true\nloop = true", "tick", "add = { power = 1 }"),
            "22B",
        ),
        ("power >= 8", on_hit, create_move("", "end", "cue = {}"), "5A x"),
    ] {
        println!("{condition}");
        let probe = add_variable(create_conditional_jab(condition).rooted(&["walk"]), rules);
        let found = find_only_infinite(&probe.file("moves/power_up.toml", &text));
        assert!(found.power_up.as_ref().is_some_and(|it| it.starts_with(expected)), "{found:?}");
    }
}

#[test]
fn links_that_need_the_wall_behind_are_found() {
    assert!(find_only_infinite(&create_conditional_jab("wall_behind < 20")).own_corner);
    assert!(find_only_infinite(&create_conditional_jab("wall_behind > 40 and wall_behind < 50")).own_corner);
    // Only a wall keeps this one from stepping back out of reach.
    let text =
        Attack { hit: LINKING_HIT, ..JAB }.text().replace("ticks = 8", "ticks = 8\nvelocity = [-7, 0]");
    assert!(find_only_infinite(&Probe::with(&[]).rooted(&[]).file("moves/jab.toml", &text)).own_corner);
}

#[test]
fn loops_that_need_the_victims_state_are_found() {
    assert_eq!(find_only_infinite(&create_conditional_jab("opponent.crouching")).victim, "crouching");
    let create_juggle = |hit: &str, movement: &[&str]| {
        let hit = format!("damage = 20; air_reaction = 'spin_high'; juggle = 0; {hit}");
        let text = Attack { hit: &hit, height: 120, ..JAB }.text().replace("attack =", "pursuit =");
        Probe::with(&[]).rooted(movement).file("moves/jab.toml", &text)
    };
    assert_eq!(find_only_infinite(&create_juggle("", &["jump"])).victim, "airborne");
    assert!(find_only_infinite(&create_juggle("counter_reaction = 'spin_high'", &[])).counter_hit);
    assert!(assert_has_no_infinite(&create_juggle("", &[])).searched.complete);
}

#[test]
fn loop_that_only_a_parry_starts_is_found() {
    let parry = "input = '5B'\nframes = [{ ticks = 12, parry = [[0, 0, 40, 90]] }, { ticks = 20 }]
                 parry = { goto = 'counter', advantage = 14 }";
    let counter = "frames = [{ ticks = 2 }, { ticks = 2, attack = [[0, 10, 90, 70]] }, { ticks = 5 }]
                   hits.counter = { damage = 20, reaction = 'spin_high' }";
    let hit = "damage = 20; air_reaction = 'spin_high'; juggle = 0; counter_reaction = 'light_high'";
    let jab = Attack { hit, height: 120, ..JAB }.text().replace("attack =", "pursuit =");
    let probe = Probe::with(&[]).rooted(&[]).file("moves/jab.toml", &jab);
    let found =
        find_only_infinite(&probe.file("moves/parry.toml", parry).file("moves/counter.toml", counter));
    assert_eq!(found.victim, "attacking");
}

#[test]
fn follow_up_that_a_rule_starts_is_found() {
    let create_probe = |rule: &str, hitstun: u32| {
        let jab = Attack { ticks: [4, 2, 20], hit: "damage = 20; pushback = 0", ..JAB }.text();
        let hit = format!("damage = 20; hitstun = {hitstun}; pushback = 0");
        let follow_up = Attack { hit: &hit, ..JAB }.text().replace("input = \"5A\"", "");
        let jab = format!("{jab}[[rules]]\n{}\ndo = [{{ goto = 'follow_up' }}]", rule.replace("; ", "\n"));
        Probe::with(&[]).rooted(&[]).file("moves/jab.toml", &jab).file("moves/follow_up.toml", &follow_up)
    };
    for rule in [
        "on = 'tick'; during = 'recovery'; if = 'pressed.B'",
        "on = 'tick'; if = 'hit and pressed.B and held.forward'",
        "on = 'tick'; during = 'recovery'; if = 'released.C'",
        "on = 'hit'; if = 'held.down'",
        "on = 'tick'; during = 'startup'; if = 'pressed.B'",
    ] {
        let hitstun = if rule.contains("startup") { 15 } else { 13 };
        assert_eq!(find_only_infinite(&create_probe(rule, hitstun)).moves, ["follow_up", "jab"], "{rule}");
        assert!(assert_has_no_infinite(&create_probe(rule, 12)).searched.complete, "{rule}");
    }
}

#[test]
fn link_that_needs_a_long_combo_is_found() {
    let jab = Attack { keys: "requires = 'opponent.hits_taken >= 3'", input: "5B", hit: LINKING_HIT, ..JAB };
    let opener = Attack { keys: "requires = 'opponent.hits_taken < 3'", hit: LINKING_HIT, ..JAB };
    assert_eq!(
        find_only_infinite(&Probe::with(&[("jab", jab), ("opener", opener)]).rooted(&[])).moves,
        ["jab"]
    );
}

#[test]
fn search_is_not_complete_if_the_data_reads_what_it_does_not_vary() {
    for (condition, expected) in
        [("clock < 10 and clock > 0", "`clock`"), ("round == 3", "`round`"), ("locked", "power-up")]
    {
        let probe = create_conditional_jab(condition).append_to_fighter("variables.locked.max = 1");
        let searched = assert_has_no_infinite(&probe).searched;
        assert!(!searched.complete && searched.omissions[0].contains(expected), "{searched:?}");
    }
}

#[test]
fn block_string_that_needs_low_health_is_found() {
    let (keys, hit) = ("requires = 'health < 300'", "damage = 20; blockstun = 13; block_pushback = 0");
    let found = Probe::with(&[("jab", Attack { keys, hit, ..JAB })]).rooted(&[]).search().block_strings;
    assert_eq!((&*found[0].finding.health, found[0].stopped_by), ("299,1000", "guard crush"));
}
