//! Fractions that rules add to health and meter accumulate.

use crate::prelude::*;

/// Health and meter after `action` has run on each of 100 ticks, from 500 and 100.
fn run_100_times(action: &str) -> [i32; 2] {
    let text =
        format!("input = '5D'\nframes = [{{ ticks = 100 }}]\nrules = [{{ on = 'tick', do = [{action}] }}]");
    let fight = Fight::at_distance(200).health([500; 2]).meter([100; 2]).with_move("custom", &text);
    let side = fight.p1("5D").play().end().sides[P1];
    [side.health, side.meter]
}

#[test]
fn added_fractions_sum_exactly() {
    for (amount, total) in
        [(-0.1, -10), (0.1, 10), (0.5, 50), (-0.5, -50), (0.2, 20), (-0.2, -20), (1.75, 175)]
    {
        let action = format!("{{ add = {{ health = {amount}, meter = {amount} }} }}");
        assert_eq!(run_100_times(&action), [500 + total, 100 + total], "{action}");
    }
}

#[test]
fn fractions_accumulate_through_set_too() {
    assert_eq!(run_100_times("{ set = { health = 'health - 0.1', meter = 'meter + 0.25' } }"), [490, 125]);
}

#[test]
fn whole_values_are_stored_exactly_and_bounds_hold() {
    assert_eq!(run_100_times("{ add = { meter = 0.3 } }, { set = { meter = 7 } }")[1], 7);
    assert_eq!(run_100_times("{ add = { health = -9.5, meter = 9.5 } }"), [1, 300]);
}
