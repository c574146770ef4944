use crate::{play, probe};
use kumite_engine::ai::random_match;
use kumite_engine::analysis::{Activity, Advantage, Moment, advantage, doing, frame_meter, why};
use kumite_engine::{Cues, Match, Setup, Slot, step};

/// Each stretch of a player's row, from the first tick on.
fn stretches(moments: &[Moment], slot: Slot) -> Vec<(Activity, usize)> {
    let columns = frame_meter(&moments[1..]);
    let runs = columns.chunk_by(|a, b| a.cells[slot].activity == b.cells[slot].activity);
    let mut runs: Vec<_> = runs.map(|run| (run[0].cells[slot].activity, run.len())).collect();
    runs.pop_if(|(activity, _)| *activity == Activity::Free);
    runs
}

#[test]
fn the_meter_counts_as_frame_data_does() {
    use Activity::*;
    let (hit, blocked) = (play(&probe(), 60, ["5C", ""]), play(&probe(), 50, ["5C", "4*9"]));
    assert_eq!(stretches(&hit, Slot::P1), [(Startup, 7), (Active, 3), (Recovery, 14)]);
    assert_eq!(stretches(&hit, Slot::P2), [(Free, 8), (Stun, 19)]);
    assert_eq!(stretches(&blocked, Slot::P2), [(Free, 8), (BlockStun, 14)]);
    assert_eq!(frame_meter(&hit)[8].ticks, 8..=18, "the tick of contact takes its hitstop with it");
    assert_eq!(doing(&hit[8], Slot::P1), "Heavy, frame 2 of 3, active, hitstop 10");
}

#[test]
fn ticks_without_a_hurt_box_are_invulnerable() {
    let files =
        probe().replacing(&crate::game::move_path("wave"), "attack =", "hurt = [[0, 0, 9, 9]], attack =");
    let columns = frame_meter(&play(&files, 250, ["2 3 6A", ""]));
    let ticks = columns
        .iter()
        .filter(|column| column.cells[Slot::P1].invulnerable)
        .map(|column| *column.ticks.start());
    assert_eq!(Vec::from_iter(ticks), [3, 4, 5]);
}

#[test]
fn advantage_is_measured_whatever_is_pressed_next() {
    let measured = |distance, scripts, tick| advantage(&play(&probe(), distance, scripts), tick);
    let on_hit = Advantage { attacker: Slot::P1, blocked: false, ticks: 3 };
    assert_eq!(measured(60, ["5C", ""], 0), Some(on_hit));
    assert_eq!(measured(60, ["5C 5*33 5A", ""], 20), Some(on_hit));
    assert_eq!(
        measured(50, ["4*9", "5C"], 60),
        Some(Advantage { attacker: Slot::P2, blocked: true, ticks: -2 })
    );
    assert_eq!(measured(200, ["5C", ""], 60), None);
}

#[test]
fn any_stretch_of_a_random_match_can_be_asked_about() {
    let rules = probe().rules();
    for seed in 0..4 {
        let (mut state, mut cues) = (Match::new(&rules, Setup::default()), Cues::explained());
        let moments = Vec::from_iter(random_match(&rules, state, seed, 1_500).into_iter().map(|inputs| {
            step(&rules, &mut state, inputs, &mut cues);
            Moment::new(&rules, &state, &cues)
        }));
        assert!(why(&moments).len() > 20);
        for stretch in [1, 2, 7, 97].into_iter().flat_map(|length| moments.chunks(length)) {
            let (first, last) = (stretch[0].tick(), stretch[stretch.len() - 1].tick());
            assert!(why(stretch).iter().all(|reason| (first..=last).contains(reason.ticks.end())));
            let covered = frame_meter(stretch).into_iter().flat_map(|column| column.ticks);
            assert!(covered.eq(first..=last));
        }
    }
}
