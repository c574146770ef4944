//! Best routes: of the starter fighters, and of fighters unlike them.

use crate::probe::{Attack, JAB, Probe, SMALL_BUDGET, STARTER, best, compile, proved_search, replay, scan};
use kumite_engine::analysis::{Checker, SEARCH_TICKS, Search};
use kumite_engine::compile::Combo;
use kumite_engine::input::{parse_script, write_script};
use kumite_engine::{Cues, Facing, Input, Match, Rules, Slot, step};

/// Kept as a test, each route must pass: that proves its notation too.
fn assert_routes_pass_as_tests(rules: &Rules, found: &Search) {
    let checker = Checker::new(rules);
    for route in found.best.iter().filter(|it| it.finding.meter <= 100) {
        let combo = Combo::of(&rules.game, route.finding.as_test(None)).unwrap();
        assert_eq!(checker.check(&combo).failure.map(|it| it.message), None, "{}", route.finding.p1_input);
    }
}

fn starter(id: &str) -> Search {
    search_starter(id, SEARCH_TICKS / 4)
}

fn search_starter(id: &str, budget: u64) -> Search {
    let rules = STARTER.versus([id; 2], None).unwrap();
    let found = proved_search(&rules, budget);
    for loops in [&found.infinites, &found.block_strings, &found.wake_up_loops] {
        assert_eq!(loops.first().map(|it| &it.finding.notation), None);
    }

    assert_routes_pass_as_tests(&rules, &found);
    // The search does at least as well as each of the trials.
    for combo in STARTER.combos_of(id).iter().filter(|it| it.def.must_work()) {
        let is_alike = |it: &&kumite_engine::analysis::Best| {
            it.finding.notation.starts_with(&combo.steps[0].text)
                && it.finding.meter as u32 == combo.def.meter.unwrap_or(0)
        };
        let most = found.best.iter().filter(is_alike).map(|it| it.finding.damage as u32).max();
        assert!(most >= combo.def.damage, "{}: {most:?}", combo.def.route);
    }
    found
}

#[test]
fn kai_has_no_loop_and_his_best_routes_use_jump_ins_cancels_and_meter() {
    let found = search_starter("kai", SEARCH_TICKS);
    assert!(found.searched.complete, "{:?}", found.searched);
    let [dry, paid] = [0, 100].map(|meter| best(&found, "jump_d", false, meter));
    assert!(
        dry.notation.starts_with("j.D, c.")
            && paid.notation.ends_with("> 236236A")
            && paid.damage > dry.damage
    );
    assert_eq!(best(&found, "charge_punch", false, 0).notation, "214[A]");
    assert!(found.best.iter().all(|it| it.starter != "great_wave" || it.finding.meter >= 100));
}

#[test]
fn mira_has_no_loop_and_her_best_routes_charge_and_dash() {
    let found = starter("mira");
    for part in ["> [4]6A", "[2]8B", ", 66, "] {
        assert!(found.best.iter().any(|it| it.finding.notation.contains(part)), "{part}");
    }
}

#[test]
fn bruno_has_no_loop_and_pursues_only_a_victim_who_cannot_roll_away() {
    let found = starter("bruno");
    assert!(best(&found, "claw", false, 0).notation.ends_with(", 22A"));
    assert_eq!(best(&found, "crouch_d", true, 0).hits, 1);
}

#[test]
fn suzu_has_no_loop_and_her_best_routes_go_through_her_stance() {
    assert!(best(&starter("suzu"), "close_c", false, 0).notation.contains("> 214C > 5A"));
}

#[test]
fn a_victim_who_mashes_at_random_gets_out_of_nothing() {
    let rules = STARTER.versus(["bruno", "suzu"], None).unwrap();
    let (buttons, mut random) = (&rules.game.file.buttons, fastrand::Rng::with_seed(1));
    for finding in proved_search(&rules, SMALL_BUDGET).best.iter().map(|it| &it.finding) {
        let own = parse_script(&finding.p1_input, buttons, Facing::Right).unwrap();
        let (mut state, mut cues) = (Match::new(&rules, finding.setup), Cues::default());
        let unaware = own.iter().take_while(|&&input| {
            step(&rules, &mut state, [input, Input::NONE], &mut cues);
            state.combo(Slot::P1) == 0
        });
        let mut mashed = vec![Input::NONE; unaware.count() + 1];
        mashed.resize_with(own.len(), || {
            Input::of_direction(random.u8(1..=9), Facing::Left) | Input::of_buttons(random.u8(0..16))
        });
        let seen = replay(&rules, finding, &write_script(&mashed, buttons, Facing::Left));
        assert_eq!((seen.lost, seen.longest_combo), (finding.damage, finding.hits), "{}", finding.notation);
    }
}

#[test]
fn a_game_with_other_buttons_and_chains_is_searched() {
    let rules = compile(&scan("tests/fights/arcade")).versus(["acrobat"; 2], None).unwrap();
    let found = proved_search(&rules, SMALL_BUDGET);
    let route = best(&found, "light_punch", false, 0);
    assert!(route.hits >= 4 && route.notation.contains("LP > "), "{route:?}");
    assert_routes_pass_as_tests(&rules, &found);
}

#[test]
fn a_victim_blocks_with_the_games_own_button() {
    let probe = Probe::with(&[("jab", JAB)]).game_toml("[guard]", "[guard]\nbutton = \"D\"");
    assert!(best(&probe.search(), "jab", false, 0).p2_input.contains("2D"));
}

#[test]
fn meter_that_a_combo_earns_is_spent_in_it() {
    let jab = |hit| Attack { hit, cancels: &["big"], ..JAB };
    let big = Attack { input: "236B", keys: "cost = 100", hit: "damage = 200", ticks: [4, 2, 40], ..JAB };
    let damage =
        |hit| best(&Probe::with(&[("jab", jab(hit)), ("big", big)]).search(), "jab", false, 0).damage;
    assert_eq!([damage("damage = 20; meter = 99"), damage("damage = 20; meter = 100")], [20, 220]);
}

#[test]
fn moves_and_stuns_that_go_on_and_on_do_not_hold_the_search_up() {
    let slow = Attack { ticks: [800, 2, 3], hit: "damage = 5; hitstun = 5000", ..JAB };
    let found = proved_search(
        &Probe::with(&[("slow", slow), ("jab", Attack { input: "5B", ticks: [4, 2, 3], ..slow })]).rules(),
        100_000,
    );
    assert!(
        !found.searched.complete && !found.best.is_empty() && found.searched.ticks < 20_000_000,
        "{:?}",
        found.searched
    );
}

#[test]
fn a_fighter_with_no_attack_has_no_routes() {
    let found = Probe::with(&[]).search();
    assert!(found.best.is_empty() && found.searched.complete);
}

#[test]
fn five_hundred_moves_stay_within_the_budget_and_the_search_says_that_it_stopped() {
    let mut probe = Probe::with(&[]);
    for number in 0..500_usize {
        let motion: String = [number % 5, number / 5 % 5, number / 25 % 5]
            .map(|it| ['1', '2', '3', '4', '6'][it])
            .iter()
            .collect();
        let (input, hit) = (
            format!("{motion}{}", ['A', 'B', 'C', 'D'][number / 125]),
            format!("damage = {}", 10 + number / 10),
        );
        let attack = Attack {
            input: &input,
            hit: &hit,
            cancels: &["normal"],
            ticks: [4 + number as u32 % 5, 2, 12],
            ..JAB
        };
        probe = probe.file(&format!("moves/m{number}.toml"), &attack.text());
    }
    let budget = 2_000_000;
    let found = proved_search(&probe.game_toml("stocks = 3", "stocks = 0").rules(), budget);
    let searched = &found.searched;
    assert!(!searched.complete && searched.combos.unexplored > 0 && searched.starters > 400, "{searched:?}");
    assert!(searched.ticks < 10 * budget && found.best.iter().any(|it| it.finding.hits >= 3), "{searched:?}");
}
