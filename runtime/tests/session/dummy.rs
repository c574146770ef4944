use crate::{VERSIONS, damage_taken, practice, script};
use kumite_engine::{CueKind, Cues, Slot};
use kumite_runtime::Session;
use kumite_runtime::dummy::{Dummy, DummyGuard, DummyStance, Habits};

fn dummy(stance: DummyStance, guard: DummyGuard) -> Dummy {
    Dummy::new(Slot::P2, Habits { stance, guard, ..Habits::default() })
}

fn against(mut dummy: Dummy, version: usize, text: &str) -> Session {
    let mut session = Session::new(VERSIONS[version].clone(), practice());
    for input in script(text) {
        let answer = dummy.input(session.rules(), session.state());
        session.advance([input, answer]);
    }
    session
}

fn contacts(session: &Session) -> Vec<&'static str> {
    let mut words = Vec::new();
    session.review(session.ticks(), &mut Cues::default(), |_, _, cues| {
        let kinds = cues.iter().map(|cue| cue.kind);
        words.extend(
            kinds.filter(|it| matches!(it, CueKind::Hit { .. } | CueKind::Block { .. })).map(CueKind::word),
        );
    });
    words
}

const THREE_HEAVIES: &str = "5C 5*39 5C 5*149 5C 5*9";

#[test]
fn each_guard_blocks_what_it_says() {
    let met = |guard| contacts(&against(dummy(DummyStance::Stand, guard), 1, THREE_HEAVIES));
    assert_eq!(met(DummyGuard::Never), ["hit", "hit", "hit"]);
    assert_eq!(met(DummyGuard::Always), ["block", "block", "block"]);
    assert_eq!(met(DummyGuard::AfterHit), ["hit", "block", "hit"]);
}

#[test]
fn a_dummy_reacts_to_the_hit_that_an_edit_makes() {
    let mut wary = dummy(DummyStance::Stand, DummyGuard::AfterHit);
    let mut session = against(wary.clone(), 0, "5C 5*39 5C 5*9");
    session.seek(8);
    session.revise_from_pin(VERSIONS[1].clone(), |rules, state, [_, held]| wary.revise(rules, state, held));
    assert_eq!((session.state().tick, damage_taken(&session)), (8, 80));
    assert_eq!(contacts(&session), ["hit", "block"]);
}

#[test]
fn a_random_dummy_presses_the_same_after_an_edit() {
    let mut random = dummy(DummyStance::Random, DummyGuard::Never);
    let mut session = against(random.clone(), 0, "5*300");
    let inputs = |session: &Session| Vec::from_iter(session.ticks().map(|tick| session.inputs_at(tick)));
    let before = inputs(&session);
    session.choose_pin(Some(100));
    session.revise_from_pin(VERSIONS[1].clone(), |rules, state, [_, held]| random.revise(rules, state, held));
    assert_eq!(inputs(&session), before);
}

/// The moves that a starter's dummy is in, tick by tick, while the other fighter presses this from close by.
fn answers(habits: Habits, text: &str) -> Vec<String> {
    let loader = kumite_runtime::Loader::open(concat!(env!("CARGO_MANIFEST_DIR"), "/..").as_ref()).unwrap();
    let rules = loader.game().versus(["kai"; 2], None).unwrap();
    let setup = kumite_engine::Setup { distance: Some(kumite_engine::Fix::from_num(30)), ..practice() };
    let (mut session, mut dummy) = (Session::new(rules, setup), Dummy::new(Slot::P2, habits));
    let mut answer = |input| {
        session.advance([input, dummy.input(session.rules(), session.state())]);
        session.state().move_of(session.rules(), kumite_engine::sim::At::fighter(Slot::P2)).id.clone()
    };
    script(text).into_iter().map(&mut answer).collect()
}

#[test]
fn a_reversal_starts_on_the_first_free_tick_after_a_block_and_after_a_knockdown() {
    for (guard, attack) in [(DummyGuard::Always, "5C 5*90"), (DummyGuard::Never, "2D 5*200")] {
        let idle = answers(Habits { guard, ..Habits::default() }, attack);
        let is_free = |id: &String| ["stand", "crouch", "rise"].contains(&id.as_str());
        let first_free = idle.iter().rposition(|id| !is_free(id)).unwrap() + 1;
        let reversing =
            answers(Habits { guard, reversal: Some("fireball".into()), ..Habits::default() }, attack);
        assert_eq!(reversing.iter().position(|id| id == "fireball"), Some(first_free), "{idle:?}");
    }
}

#[test]
fn a_dummy_rolls_out_of_a_fall_and_breaks_a_throw_only_when_told() {
    for told in [false, true] {
        let habits = Habits { recovers: told, breaks_throws: told, ..Habits::default() };
        assert_eq!(answers(habits.clone(), "2D 5*120").contains(&"recovery_roll".into()), told);
        let held = answers(habits, "6C 5*120").iter().filter(|id| *id == "held").count();
        assert!(held > 0 && (held < 5) == told, "{held}");
    }
}
