//! What lands after a move, against what its frame data and its pushback say.

use crate::probe::{Attack, JAB, Probe, STARTER, assert_is_true_combo};
use kumite_engine::Rules;
use kumite_engine::analysis::{Answer, Exchange, OneByOne, Spacing, exchanges, measure};

fn after(rules: &Rules, id: &str, spacing: Spacing, corner: bool) -> Exchange {
    exchanges(rules, rules.fighters[0].find(id), spacing, corner, &OneByOne).unwrap().remove(0)
}

fn routes(answers: &[Answer]) -> Vec<&str> {
    answers.iter().map(|it| it.finding.notation.as_str()).collect()
}

/// A long kick of 21 ticks after contact, and a jab of startup 4.
fn kicker(hit: &str) -> Probe {
    let kick = Attack { input: "5B", ticks: [8, 2, 20], reach: 120, hit, ..JAB };
    Probe::with(&[("jab", JAB), ("kick", kick)])
}

#[test]
fn a_punish_needs_the_ticks() {
    let on_block = |hit| after(&kicker(hit).rules(), "kick", Spacing::Nearest, false).on_block.unwrap();
    let (unsafe_, safe) = (on_block("damage = 50; blockstun = 17"), on_block("damage = 50; blockstun = 18"));
    assert_eq!((unsafe_.advantage, routes(&unsafe_.punishes)), (Some(-4), vec!["5A"]));
    assert_eq!((safe.advantage, safe.punishes.len()), (Some(-3), 0));
}

#[test]
fn a_punish_needs_the_range() {
    let punishes = |hit, spacing| {
        let rules = kicker(hit).rooted(&["run"]).rules();
        routes(&after(&rules, "kick", spacing, false).on_block.unwrap().punishes).join("; ")
    };
    assert_eq!(punishes("damage = 50; blockstun = 16", Spacing::Nearest), "5A");
    assert_eq!(punishes("damage = 50; blockstun = 16", Spacing::Tip), "");
    assert_eq!(punishes("damage = 50; blockstun = 16; block_pushback = 70", Spacing::Nearest), "");
    assert_eq!(punishes("damage = 50; blockstun = 9; block_pushback = 70", Spacing::Nearest), "5B; 66, 5A");
}

#[test]
fn a_guard_cancel_does_not_make_a_move_unsafe() {
    let rules = STARTER.versus(["kai"; 2], None).unwrap();
    let blocked = after(&rules, "far_c", Spacing::Nearest, false).on_block.unwrap();
    assert!(
        blocked.punishes.is_empty()
            && blocked.guard_cancels.iter().any(|it| it.id == "guard_cancel_attack" && it.cost == 100)
    );
}

#[test]
fn a_hit_can_be_punished_or_linked_from() {
    let on_hit =
        |hit| after(&kicker(hit).rooted(&[]).rules(), "kick", Spacing::Nearest, false).on_hit.unwrap();
    assert_eq!(routes(&on_hit("damage = 50; hitstun = 17").punishes), ["5A"]);
    assert_eq!(routes(&on_hit("damage = 50; hitstun = 29").links), ["5B", "5A"]);
    assert_eq!(routes(&on_hit("damage = 50; hitstun = 28").links), ["5A"]);
    assert_eq!(routes(&on_hit("damage = 50; hitstun = 29; pushback = 70").links), ["5B"]);
}

#[test]
fn the_starters_answers_all_replay_and_their_advantage_is_the_frame_datas() {
    for fighters in [["kai", "mira"], ["mira", "bruno"], ["bruno", "suzu"], ["suzu", "kai"]] {
        let rules = STARTER.versus(fighters, None).unwrap();
        let mut answers = 0;
        for exchange in exchanges(&rules, None, Spacing::Nearest, true, &OneByOne).unwrap() {
            for after in exchange.on_block.iter().chain(&exchange.on_hit) {
                for answer in [&after.punishes, &after.guard_cancels, &after.links, &after.cancels]
                    .into_iter()
                    .flatten()
                {
                    assert_is_true_combo(
                        &STARTER.versus([&answer.p1, &answer.p2], None).unwrap(),
                        &answer.finding,
                    );
                    answers += 1;
                }
            }
            if exchange.id.starts_with("close_") || exchange.id.starts_with("far_") {
                let row = measure(&rules, rules.fighters[0].find(&exchange.id).unwrap());
                let measured = [exchange.on_block, exchange.on_hit].map(|it| it.unwrap().advantage);
                assert_eq!(measured, [row.on_block, row.on_hit], "{fighters:?}: {}", exchange.id);
            }
        }
        assert!(answers > 100, "{fighters:?}: {answers}");
    }
}
