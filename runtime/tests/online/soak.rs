//! Whole CPU matches over bad links, and ggrs's own test of the simulation.

use crate::games::{STARTER, edition};
use crate::party::{GUEST, HOST, Party, TICK, rough};
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Match, Setup};
use kumite_runtime::net::{Edition, Intent, Kumite, MOST_ROLLBACK, Pick, Prediction, Role};
use rayon::prelude::*;

#[test]
fn a_few_matches_over_bad_links_end_as_they_do_offline() {
    soak(4);
}

#[test]
#[ignore = "takes minutes in a release build: ./dev soak"]
fn a_thousand_matches_over_bad_links() {
    soak(1_000);
}

/// Ticks, rollbacks, waits, and the wins of each slot.
type Counts = [u64; 5];

fn soak(matches: u32) {
    let played =
        (0..matches).into_par_iter().map_init(|| edition(&STARTER), |edition, seed| play(edition, seed));
    let [ticks, rollbacks, waits, first, second] =
        played.reduce(Counts::default, |a, b| std::array::from_fn(|index| a[index] + b[index]));
    println!(
        "{matches} matches, won {first} to {second}: {ticks} ticks, {rollbacks} rollbacks, {waits} waits"
    );
    assert!(rollbacks > ticks / 100, "these matches hardly tested rollback");
}

/// Every other match has the longest round trip. All have jitter, reordering, repeats and 10% loss.
fn play(edition: &Edition, seed: u32) -> Counts {
    let mut chance = fastrand::Rng::with_seed(seed.into());
    let millis = if seed.is_multiple_of(2) { 250 } else { chance.u64(..250) };
    let mut party = Party::hosted(edition, rough(millis), seed);
    party.join(edition, Role::Player);
    let (fighters, stages) = (edition.fighters().len() as u32, edition.stages().len() as u16);
    for (peer, fighter) in [(HOST, seed / 2 % fighters), (GUEST, seed / 2 / fighters % fighters)] {
        let peer = &mut party.peers[peer];
        peer.period = TICK.mul_f32(0.995 + chance.f32() / 100.0);
        peer.online.settings().delay = chance.bool().then(|| chance.u8(..=4));
        let pick = Pick { fighter: fighter as u16, palette: 0, stage: Some(chance.u16(..stages)) };
        peer.online.choose(pick, Intent::Ready);
    }
    if seed.is_multiple_of(3) {
        party.pass(chance.f32() * 10.0);
        party.join(edition, Role::Spectator);
    }
    let end = party.finish();
    let tallies = [HOST, GUEST].map(|peer| party.peers[peer].bout().tally());
    assert!(tallies.iter().all(|tally| tally.deepest <= MOST_ROLLBACK));
    let won = |slot| u64::from(end.phase == RoundPhase::Over { winner: Some(slot) });
    let [first, second] = kumite_engine::Slot::BOTH.map(won);
    let (rollbacks, waits) =
        (tallies[0].rollbacks + tallies[1].rollbacks, tallies[0].waits + tallies[1].waits);
    [end.tick.into(), rollbacks.into(), waits.into(), first, second]
}

/// ggrs rolls back on every tick, and compares the checksums of each state's several playings.
#[test]
fn every_pairing_passes_the_sync_test() {
    let game = edition(&STARTER).game;
    let ids = Vec::from_iter(game.roster().map(|fighter| fighter.id.as_str()));
    let pairings =
        Vec::from_iter(ids.iter().flat_map(|&first| ids.iter().map(move |&second| [first, second])));
    pairings.into_par_iter().enumerate().for_each(|(seed, pair)| {
        let rules = game.versus(pair, None).unwrap();
        let start = Match::new(&rules, Setup { intro: true, seed: seed as u32, ..Setup::default() });
        let mut session = ggrs::SessionBuilder::<Kumite>::new()
            .with_max_prediction_window(MOST_ROLLBACK as usize + 1)
            .with_check_distance(MOST_ROLLBACK as usize)
            .start_synctest_session()
            .unwrap();
        let (mut prediction, mut undone) = (Prediction::new(rules.clone(), start), 0);
        for inputs in cpu_match(&rules, start, Level::Hard, seed as u64, 2_500) {
            (0..2).for_each(|player| session.add_local_input(player, inputs[player].0).unwrap());
            undone =
                prediction.obey(session.advance_frame().unwrap_or_else(|error| panic!("{pair:?}: {error}")));
            prediction.confirm(prediction.latest().tick.saturating_sub(MOST_ROLLBACK));
        }
        assert_eq!(undone, MOST_ROLLBACK);
    });
}
