//! The view that the editor gives of a match over a slow link.

use crate::games::{STARTER, edition};
use kumite_engine::{Input, Setup, Slot};
use kumite_runtime::Session;
use kumite_runtime::net::{Lag, MOST_ROLLBACK};

/// The first player presses the heavy punch on tick 11.
fn punch() -> Session {
    let mut session =
        Session::new(edition(&STARTER).game.versus(["kai"; 2], None).unwrap(), Setup::default());
    for tick in 1..=600 {
        session.advance([if tick == 11 { Input::of_buttons(4) } else { Input::NONE }, Input::NONE]);
    }
    session
}

/// How many ticks into the punch the fighter is when it is first seen.
fn first_seen(session: &mut Session, lag: Lag) -> u16 {
    let seen = (0..30).find_map(|tick| {
        session.seek(tick);
        let body = *lag.view(session).state.sides[0].fighter();
        session.rules().fighters[0].get(body.move_id).strikes.then_some(body.time)
    });
    seen.unwrap()
}

#[test]
fn the_far_players_move_loses_the_ticks_that_the_delay_does_not_hide() {
    let (mut session, lag) = (punch(), Lag { ping: 200, loss: 0, delay: Some(2), far: Slot::P1 });
    // 100 ms each way is six ticks.
    assert_eq!(first_seen(&mut session, lag), 5);
    assert_eq!(first_seen(&mut session, Lag { delay: Some(6), ..lag }), 1);
    assert_eq!(first_seen(&mut session, Lag { far: Slot::P2, ..lag }), 1);
    session.seek(80);
    assert_eq!(lag.view(&session).state, *session.state());
}

#[test]
fn loss_deepens_some_guesses_and_always_the_same_ones() {
    let (mut session, lag) = (punch(), Lag { ping: 100, loss: 20, delay: Some(1), far: Slot::P1 });
    let mut guessed = |tick| {
        session.seek(tick);
        lag.view(&session).guessed
    };
    let depths = Vec::from_iter((100..600).map(&mut guessed));
    assert!(depths.iter().all(|depth| (2..=MOST_ROLLBACK).contains(depth)));
    assert!((70..130).contains(&depths.iter().filter(|&&depth| depth > 2).count()));
    assert_eq!(Vec::from_iter((100..600).map(guessed)), depths);
}
