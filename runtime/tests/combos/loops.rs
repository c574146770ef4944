//! Planted loops are found, and their near misses are not reported.

use crate::probe::{Attack, JAB, Probe};
use kumite_engine::analysis::Loop;

fn moves(loops: &[Loop]) -> Vec<String> {
    loops.iter().map(|it| it.moves.join(" ")).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn a_link_loop_is_found_to_the_tick() {
    // Stun of 13 leaves it +4, which is its own startup.
    let jab = |hit| Probe::with(&[("jab", Attack { hit, ..JAB })]).search();
    let found = jab("damage = 20; hitstun = 13; pushback = 0");
    assert_eq!(moves(&found.infinites), ["jab"]);
    let Loop { finding, cycle, stopped_by, .. } = &found.infinites[0];
    assert_eq!((cycle.as_str(), *stopped_by, finding.corner), ("5A", "dizzy", false));
    assert!(finding.hits > 30, "{finding:?}");
    // One tick of the link, and five of the input buffer.
    assert_eq!(finding.tightest.as_ref().unwrap().ticks, 6);
    assert_eq!(moves(&jab("damage = 20; hitstun = 12; pushback = 0").infinites), NONE);
}

#[test]
fn a_link_that_pushes_away_loops_only_if_there_is_time_to_walk_back() {
    let jab = |hit| Probe::with(&[("jab", Attack { hit, ..JAB })]).rooted(&["walk"]).search().infinites;
    let found = jab("damage = 20; hitstun = 20; pushback = 12");
    assert!(moves(&found) == ["jab"] && found[0].cycle.contains('6'), "{found:?}");
    assert_eq!(moves(&jab("damage = 20; hitstun = 14; pushback = 12")), NONE);
}

#[test]
fn a_cancel_cycle_is_found() {
    let hit = "damage = 30; hitstun = 14; pushback = 0";
    let left = Attack { ticks: [6, 2, 30], hit, cancels: &["right"], ..JAB };
    let right = |cancels| Attack { input: "236B", cancels, ..left };
    let found = Probe::with(&[("left", left), ("right", right(&["left"]))]).search();
    assert_eq!(moves(&found.infinites), ["left right"]);
    assert!(["5A > 236B", "236B > 5A"].contains(&found.infinites[0].cycle.as_str()), "{:?}", found.infinites);
    assert_eq!(moves(&Probe::with(&[("left", left), ("right", right(&[]))]).search().infinites), NONE);
}

#[test]
fn a_juggle_that_needs_the_wall_is_found_in_the_corner() {
    // A pursuit box also reaches a victim who is falling.
    let launcher =
        |hit| Attack { ticks: [4, 2, 12], reach: 50, hit, ..JAB }.text().replace("attack =", "pursuit =");
    let search = |hit| Probe::with(&[]).file("moves/launcher.toml", &launcher(hit)).rooted(&[]).search();
    let found = search("damage = 30; reaction = \"launch_back\"; launch = [7, 5]; juggle = 0");
    assert_eq!(moves(&found.infinites), ["launcher"]);
    assert!(found.infinites[0].finding.corner);
    assert_eq!(crate::probe::best(&found, "launcher", false, 0).hits, 1);
    let limited = search("damage = 30; reaction = \"launch_back\"; launch = [7, 5]");
    assert_eq!(
        (moves(&limited.infinites).len(), crate::probe::best(&limited, "launcher", true, 0).hits),
        (0, 3)
    );
}

#[test]
fn separate_loops_are_each_reported() {
    let hit = "damage = 20; hitstun = 13; pushback = 0";
    let chain = Attack { input: "5B", ticks: [9, 2, 30], cancels: &["chain"], hit, ..JAB };
    let mut found =
        moves(&Probe::with(&[("jab", Attack { hit, ..JAB }), ("chain", chain)]).search().infinites);
    found.sort();
    assert_eq!(found, ["chain", "jab"]);
}

#[test]
fn a_loop_that_costs_meter_counts_only_if_it_earns_it_back() {
    let paid = |hit| Probe::with(&[("jab", Attack { keys: "cost = 50", hit, ..JAB })]).search().infinites;
    let found = paid("damage = 20; hitstun = 13; pushback = 0; meter = 50");
    assert!(moves(&found) == ["jab"] && found[0].finding.meter >= 50, "{found:?}");
    assert_eq!(moves(&paid("damage = 20; hitstun = 13; pushback = 0; meter = 45")), NONE);
}

#[test]
fn a_loop_that_the_data_itself_ends_is_not_an_infinite() {
    let hit = "damage = 20; hitstun = 13; pushback = 0";
    let found =
        Probe::with(&[("jab", Attack { keys: "requires = \"opponent.hits_taken < 9\"", hit, ..JAB })])
            .search();
    assert_eq!((moves(&found.infinites).len(), crate::probe::best(&found, "jab", false, 0).hits), (0, 9));
}

#[test]
fn a_block_string_with_no_gap_is_found() {
    let jab = |hit| Probe::with(&[("jab", Attack { hit, ..JAB })]).search();
    let found = jab("damage = 20; blockstun = 13; block_pushback = 0");
    assert_eq!((moves(&found.block_strings), found.infinites.len()), (vec!["jab".to_owned()], 0));
    assert_eq!(found.block_strings[0].stopped_by, "guard crush");
    // The victim is free on the very tick that the next one lands, and could do a reversal.
    assert_eq!(moves(&jab("damage = 20; blockstun = 12; block_pushback = 0").block_strings), NONE);
}

#[test]
fn a_wake_up_loop_is_one_that_nothing_gets_out_of() {
    let slam = |hit| Attack { ticks: [10, 6, 8], reach: 200, hit, ..JAB };
    let unblockable = slam("damage = 60; reaction = \"slammed\"; guard = \"unblockable\"");
    let found = Probe::with(&[("slam", unblockable)]).search();
    assert_eq!((moves(&found.wake_up_loops), found.infinites.len()), (vec!["slam".to_owned()], 0));
    assert!(found.wake_up_loops[0].finding.hits >= 5);

    let dodge = "input = \"214B\"\n[[frames]]\nticks = 30\nhurt = []\nthrowable = []\n";
    for probe in [
        Probe::with(&[("slam", unblockable)]).file("moves/dodge.toml", dodge),
        Probe::with(&[("slam", slam("damage = 60; reaction = \"slammed\"; guard = \"overhead\""))]),
        // This knockdown can be rolled out of.
        Probe::with(&[("slam", slam("damage = 60; reaction = \"trip\"; guard = \"unblockable\""))]),
    ] {
        assert_eq!(moves(&probe.search().wake_up_loops), NONE);
    }
}
