use crate::game::move_path;
use crate::{probe, told};

const THROW: &str = r#"name = "Throw"
input = "5D"
frames = [{ ticks = 2 }, { ticks = 3, throw = [[0, 10, 60, 60]] }, { ticks = 9 }]
hits.main = { damage = 90 }
"#;

#[test]
fn a_hit_says_which_boxes_met_and_what_came_of_it() {
    assert_eq!(
        told(&probe(), 60, ["5C", ""]).0,
        [
            "1: P1's 5C started Heavy.",
            "8: The attack box of P1's Heavy met P2's hurt box, and the table gives \"hit\".",
            "8: P2 took 80, and is in heavy_high for 19 ticks.",
        ]
    );
}

#[test]
fn a_whiff_is_short_by_just_what_it_would_take_to_touch() {
    told(&probe(), 80, ["5C", ""])
        .says("8: P1's Heavy whiffed: its attack box was 7 units short of P2's hurt box.");
    told(&probe(), 73, ["5C", ""]).says("only touched the edge of P2's hurt box");
    told(&probe(), 72, ["5C", ""]).says("took 80").never_says("whiffed");
}

#[test]
fn a_whiff_says_which_way_it_was_off() {
    told(&probe(), 60, ["5*20 5C", "2*60"]).says("was 7 units above P2's hurt box");
    told(&probe(), 74, ["5*20 5C", "2*60"]).says("was 1 unit short of and 7 units above");
}

#[test]
fn an_attack_on_someone_invulnerable_says_so() {
    let dodge = "name = \"Dodge\"\ninput = \"5D\"\nframes = [{ ticks = 30, hurt = [] }]\n";
    told(&probe().with_move("dodge", dodge), 60, ["5C", "5D"]).says("whiffed: P2 had no hurt box, in Dodge.");
}

#[test]
fn a_projectile_that_hits_has_not_whiffed_and_one_that_passes_over_has() {
    let cast = "input = \"5D\"\nframes = [{ ticks = 9, spawn = { move = \"shot\", at = [30, 0] } }]\n";
    let shot = r#"name = "Shot"
velocity = [6, 0]
loop = true
spawned = { durability = 1, lifetime = 50 }
frames = [{ ticks = 5, projectile = [[0, 50, 10, 10]] }]
hits.main = { damage = 40 }
"#;
    let files = probe().with_move("cast", cast).with_move("shot", shot);
    told(&files, 150, ["5D", ""]).says("The projectile box of P1's Shot met").never_says("whiffed");
    told(&files, 150, ["5D", "2*80"]).says("P1's Shot whiffed: its projectile box was 5 units above");
}

#[test]
fn a_failed_block_says_why() {
    let with_guard = |guard: &str| {
        let low_box = probe().replacing(&move_path("jab"), "[10, 52,", "[10, 20,");
        low_box.replacing(&move_path("jab"), "damage = 30", &format!("damage = 30, guard = \"{guard}\""))
    };
    told(&with_guard("low"), 60, ["5A", "4*9"])
        .says("P2 did not block Jab: it is a low, which must be blocked crouching.");
    told(&with_guard("low"), 60, ["5A", "1*9"]).says("P2 blocked").never_says("did not block");
    told(&with_guard("overhead"), 60, ["5A", "1*9"]).says("it is an overhead");
    told(&with_guard("unblockable"), 60, ["5A", "4*9"]).says("it is unblockable");
    told(&probe(), 100, ["5*12 5A", "5C 4*20"]).says("P2 did not block: it was still in Heavy.");
    told(&probe(), 100, ["5A", "6*9"]).says("P2 did not block: it held toward P1.");
}

#[test]
fn a_combo_drops_by_as_many_ticks_as_the_link_was_late() {
    // Free on tick 35 and +3, so a jab of startup 3 links only from that very tick.
    let link = |late: u32| told(&probe(), 50, [&format!("5C 5*{} 5A", 33 + late), ""]);
    link(0).says("2 hits for 110").never_says("dropped");
    link(1).says("38: The combo dropped by 1 tick: P2 was out of stun on tick 38.");
    link(4).says("41: The combo dropped by 4 ticks: P2 was out of stun on tick 38.");
    link(40).never_says("dropped");
    told(&probe(), 50, ["5C 5*35 5A", "5*20 4*30"]).says("P2 blocked").says("dropped by 2 ticks");
}

#[test]
fn a_throw_that_cannot_take_hold_says_why_once() {
    let files = probe().with_move("grab", THROW);
    told(&files, 50, ["5D", ""]).says("P1 threw P2.").never_says("whiffed");
    let attacked = told(&files, 50, ["5D", "5C"]);
    assert_eq!(
        attacked.0.iter().filter(|line| line.contains("P2 was starting a strike")).count(),
        1,
        "{attacked:#?}"
    );
    let ranged =
        files.replacing(&move_path("grab"), "damage = 90", "grab = { kind = \"range\", range = 40 }");
    told(
        &ranged.replacing(&move_path("grab"), "throw = [[0, 10, 60, 60]]", "hit = \"main\""),
        52,
        ["5D", ""],
    )
    .says("P2 was 12 units beyond its range of 40");
}

#[test]
fn a_trade_names_both_moves_though_both_are_gone() {
    told(&probe().replacing(&move_path("jab"), "[10, 52,", "[10, 20,"), 60, ["5C", "5*5 5A"])
        .says("8: The attack box of P1's Heavy met P2's hurt box")
        .says("8: The attack box of P2's Jab met P1's hurt box")
        .never_says("whiffed");
}

#[test]
fn a_limit_is_a_reason() {
    let runaway = "input = \"5D\"\nframes = [{ ticks = 3 }]\nrules = [{ on = \"tick\", do = [{ velocity = [\"1 / vy\", 0] }] }]\n";
    told(&probe().with_move("runaway", runaway), 60, ["5D", ""])
        .says("1: A limit was reached: an expression divided by zero");
}
