//! Kung Fu Man against `kai`, on his own inputs. His x, a, y and b are A, B, C and D.

use crate::sample_files::find_sample;
use crate::scratch::Guest;
use kumite_engine::Slot::{P1, P2};

const CLOSE: i32 = 32;

/// The state and its input. Then, from the animation and the first `HitDef` alone: the first active tick,
/// the ticks with Clsn1, the total and the damage. Last, the startup, active and total that the state makes
/// of those, where they differ.
type Row = (i32, &'static str, [u32; 3], i32, Option<[u32; 3]>);

#[rustfmt::skip]
const ROWS: [Row; 28] = [
    (200, "5A", [4, 4, 12], 23, None),
    (210, "5C", [9, 2, 23], 57, None),
    (230, "5B", [5, 3, 15], 26, None),
    (240, "5D", [8, 8, 25], 63, None),
    (400, "2A", [4, 6, 12], 23, None),
    (410, "2C", [5, 10, 22], 37, None),
    (430, "2B", [5, 3, 17], 28, None),
    (440, "2D", [10, 4, 30], 72, None),
    // The damage is dealt by the state that it leads to.
    (800, "6C", [1, 1, 22], 78, None),
    (1000, "2 3 6A", [9, 3, 33], 90, None),
    (1010, "2 3 6C", [10, 3, 38], 90, None),
    (1020, "2 3 6A+C", [11, 9, 41], 95, None),
    // A knee goes on into a jump that keeps its hit, and then a landing.
    (1050, "6 5 6B", [8, 2, 9], 80, Some([8, 14, 46])),
    (1060, "6 5 6D", [8, 2, 9], 90, Some([8, 18, 53])),
    (1070, "6 5 6B+D", [7, 1, 7], 35, Some([7, 17, 51])),
    // The kick out of a knee lasts until it lands, here from 70 up.
    (1055, "6 5 6B 5*23 5B", [7, 3, 33], 35, Some([7, 3, 25])),
    (1075, "6 5 6B+D 5*30 5B", [7, 3, 33], 42, Some([7, 3, 22])),
    (1100, "6 2 3A", [4, 6, 31], 52, None),
    (1110, "6 2 3C", [5, 7, 38], 57, None),
    (1120, "6 2 3A+C", [3, 6, 37], 30, None),
    (1200, "2 1 4A", [14, 2, 31], 100, None),
    (1210, "2 1 4C", [18, 2, 36], 125, None),
    (1220, "2 1 4A+C", [10, 3, 35], 125, None),
    (1400, "2 3 6B", [9, 4, 30], 100, None),
    (1410, "2 3 6D", [10, 4, 34], 100, None),
    // Its first `HitDef` is set only two ticks before its fourth element.
    (1420, "2 3 6B+D", [9, 11, 43], 25, Some([14, 6, 43])),
    (3000, "2 3 6 2 3 6A", [14, 7, 88], 72, None),
    (3050, "2 1 4 2 1 4C", [8, 5, 44], 155, None),
];
const AIR_NORMALS: [(i32, char, i32); 4] = [(600, 'A', 20), (610, 'C', 72), (630, 'B', 26), (640, 'D', 70)];

fn versions(names: &[&str]) -> Vec<Guest> {
    names.iter().map(|name| Guest::import(&find_sample(name))).collect()
}

fn assert_row(guest: &Guest, (state, input, animation, damage, changed): Row) {
    let (subject, played) = (guest.state(state), guest.play(CLOSE, input, ""));
    assert!(played.moves.contains(&subject.id), "`{input}` gives {:?}, not state {state}", played.moves);
    let row = guest.measure(subject);
    let active = row.active.unwrap().0.iter().step_by(2).sum();
    assert_eq!(
        [row.startup.unwrap(), active, row.total.unwrap()],
        changed.unwrap_or(animation),
        "state {state}"
    );
    let dealt = if subject.file.follow_up { row.damage } else { played.damage().first().copied() };
    assert_eq!(dealt, Some(damage), "state {state}");
}

fn assert_air_normals(guest: &Guest) {
    for (state, button, damage) in AIR_NORMALS {
        let played = guest.play(90, &format!("9*5 5*22 5{button}"), "");
        assert_eq!(
            (&played.moves[..], played.damage()),
            (&[guest.state(state).id.clone()][..], vec![damage])
        );
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn every_attack_comes_out_with_its_timing_and_damage() {
    for guest in versions(&["mugen-kfm-sff2", "mugen-kfm720-png"]) {
        ROWS.into_iter().for_each(|row| assert_row(&guest, row));
        assert_air_normals(&guest);
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn his_states_details_carry_over() {
    for guest in versions(&["mugen-kfm-sff2", "mugen-kfm720-png"]) {
        let damage = |distance, input| guest.play(distance, input, "").damage();
        assert_eq!(damage(115, "2 3 6A"), [85], "the palm is weaker at its tip");
        assert_eq!(damage(CLOSE, "6 5 6B"), [80], "the knee's hit carries on, but lands once");
        assert_eq!(damage(CLOSE, "6 2 3A+C"), [30, 30, 61]);
        assert_eq!(damage(CLOSE, "2 3 6 2 3 6A"), [72, 72, 67]);
        let ladder = guest.play(CLOSE, "5A 5*14 5C 5*8 2 3 6A 5*8 2 1 4 2 1 4A", "");
        assert_eq!(ladder.moves[..4], [200, 210, 1000, 3050].map(|state| guest.state(state).id.clone()));
        assert_eq!(guest.play(CLOSE, "2D 5*9 2 3 6A", "").moves.len(), 1, "the sweep cannot be cancelled");
        assert_eq!(
            guest.play_with_meter(32, 200, "2 3 6A+C", "").meter(),
            38,
            "too little for the fast palm"
        );
        assert_eq!(guest.play_with_meter(100, 200, "2 3 6 2 3 6A", "").meter(), 0);
        let side = |input| {
            let played = guest.play(CLOSE, input, "");
            played.path(P2)[150][0] > played.path(P1)[150][0]
        };
        assert_eq!([side("6C*5"), side("4C*5")], [true, false], "he throws the way that is held");
        let parry = guest.play(60, "5 6A", "5C");
        assert_eq!((parry.health(P1), parry.moves.last()), (1000, Some(&guest.state(1310).id)));
        assert_eq!(guest.play(200, "5C+D", "").moves, ["taunt"]);
    }
}

/// Code Fu Man and the version of 2001 have no zankou, and the timing of their own `.air` files.
#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn the_older_versions_play_too() {
    for guest in versions(&["mugen-code-fu-man", "mugen-kfm-sff1"]) {
        for (state, input, _, damage, _) in ROWS.into_iter().filter(|row| !(1400..1500).contains(&row.0)) {
            let subject = guest.state(state);
            // The file of 2001 has lost the state that says which command is whose.
            let guessed = guest.skipped().iter().any(|it| it.contains("is a guess"))
                && (1050..1100).contains(&state)
                || state / 100 == 12;
            let own = subject.commands[0].perform(kumite_engine::Facing::Right);
            let own = kumite_engine::input::write_script(
                &own,
                &guest.rules.game.file.buttons,
                kumite_engine::Facing::Right,
            );
            if guessed && subject.file.follow_up {
                continue;
            }
            let played = guest.play(CLOSE, if guessed { &own } else { input }, "");
            assert!(
                played.moves.contains(&subject.id),
                "`{input}` gives {:?}, not state {state}",
                played.moves
            );
            assert!(
                subject.file.follow_up || played.damage()[0] == damage,
                "state {state}: {:?}",
                played.hits
            );
        }
        assert_air_normals(&guest);
    }
}
