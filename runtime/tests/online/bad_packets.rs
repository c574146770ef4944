//! Packets that no honest peer sends, from strangers and from the other player.

use crate::games::{BRIEF, STARTER, edition};
use crate::memory::{MemoryPort, address};
use crate::party::{GUEST, HOST, Party, round_trip};
use fastrand::Rng;
use kumite_engine::Input;
use kumite_runtime::net::transport::{Address, Transport};
use kumite_runtime::net::wire::{Body, Inputs, PACKET_BYTES, Packet, Share, Status};
use kumite_runtime::net::{Cause, Online, Progress, Role, SILENCE, Settings};
use std::cell::RefCell;
use std::rc::Rc;

/// A port whose packets are rewritten on their way out.
struct Tampered<F>(MemoryPort, F);

impl<F: FnMut(&mut Vec<u8>)> Transport for Tampered<F> {
    fn send(&mut self, to: Address, packet: &[u8]) {
        let mut packet = packet.to_vec();
        self.1(&mut packet);
        self.0.send(to, &packet);
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        self.0.receive(take)
    }

    fn candidates(&mut self) -> Vec<Address> {
        self.0.candidates()
    }
}

/// Two ready players, one of whom sends its packets through `tamper`.
fn party_with_liar(liar: usize, seed: u32, tamper: impl FnMut(&mut Vec<u8>) + 'static) -> Party {
    let (edition, mut party) = (edition(&STARTER), Party::empty(round_trip(50), seed.into()));
    let mut ports: Vec<Box<dyn Transport>> = Vec::new();
    let mut tamper = Some(tamper);
    for peer in [HOST, GUEST] {
        ports.push(match tamper.take_if(|_| peer == liar) {
            Some(tamper) => Box::new(Tampered(party.web.port(), tamper)),
            None => Box::new(party.web.port()),
        });
    }
    let settings = Settings { seed: Some(seed), ..Settings::default() };
    party.add(Online::host(ports.remove(0), edition.clone(), settings));
    party.add(Online::join(ports.remove(0), edition, settings, Role::Player));
    party.peers.iter_mut().for_each(|peer| peer.ready(1));
    party
}

fn in_status(mut change: impl FnMut(&mut Status)) -> impl FnMut(&mut Vec<u8>) {
    move |bytes| {
        let mut packet = Packet::decode(bytes).unwrap();
        if let Body::Status(status) = &mut packet.body {
            change(status);
        }
        *bytes = packet.encode();
    }
}

/// Lies from this confirmed tick on.
fn in_inputs(from: u32, mut change: impl FnMut(&mut Inputs)) -> impl FnMut(&mut Vec<u8>) {
    in_status(move |status| {
        if let Some(play) = status.play.as_mut().filter(|play| play.confirmed >= from)
            && let Share::Inputs(inputs) = &mut play.share
        {
            change(inputs);
        }
    })
}

/// As ggrs packs this many unchanged inputs.
fn unchanged(count: usize) -> Vec<u8> {
    [2, 2, 13].repeat(count)
}

pub fn garbage(chance: &mut Rng) -> Vec<u8> {
    let length = [0, 3, 12, 40, PACKET_BYTES, PACKET_BYTES + 1, 9_000][chance.usize(..7)];
    let mut bytes = if chance.bool() { b"KMT1".to_vec() } else { Vec::new() };
    let filler = [None, Some(0), Some(0xff)][chance.usize(..3)];
    bytes.extend((0..length).map(|_| filler.unwrap_or_else(|| chance.u8(..))));
    bytes
}

#[test]
fn strangers_change_nothing_and_leave_nothing_behind() {
    let overheard = Rc::new(RefCell::new(Vec::new()));
    let ear = overheard.clone();
    let mut party = party_with_liar(GUEST, 1, move |packet| ear.borrow_mut().clone_from(packet));
    let (mut strangers, mut chance) = (Vec::from_iter((0..200).map(|_| party.web.port())), Rng::with_seed(1));
    let mut pester = |party: &mut Party, ticks: u32| {
        for _ in 0..ticks {
            for _ in 0..10 {
                let real = Packet::decode(&overheard.borrow());
                let hello =
                    Body::Hello { nonce: chance.u64(..), version: "0".into(), rules: 0, role: Role::Player };
                let bytes = match (chance.u8(..4), real) {
                    (0, Some(real)) => real.encode(),
                    (1, Some(real)) => Packet { body: Body::Bye(Cause::Left), ..real }.encode(),
                    (2, _) => Packet { token: chance.u64(..), body: hello }.encode(),
                    _ => garbage(&mut chance),
                };
                strangers[chance.usize(..200)].send(address(chance.u16(..2)), &bytes);
            }
            party.pass(1.0 / 60.0);
        }
        party.pass(0.2);
        strangers
            .iter_mut()
            .for_each(|port| port.receive(&mut |_, answer| assert!(answer.len() < 30)).unwrap());
    };
    pester(&mut party, 600);
    // The record of the match itself takes 12 bytes a tick, and its lists double.
    let growth = allocation_counter::measure(|| pester(&mut party, 600));
    assert!(growth.bytes_current < 64 << 10, "{growth:?}");
    party.finish();
}

#[test]
fn nobody_can_hold_the_dummys_guard() {
    let mut party = Party::of_two(&edition(&BRIEF), round_trip(30), 1);
    party.peers[GUEST].extra = Input::GUARD;
    party.finish();
    assert!(party.peers[HOST].bout().inputs().iter().all(|held| !held[1].has(Input::GUARD)));
}

/// Each of these would make ggrs panic, allocate without bound or wait for ever.
#[test]
fn impossible_inputs_end_the_match_as_silence_does() {
    let lies: [fn(&mut Inputs); 9] = [
        |inputs| inputs.packed = vec![0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f],
        |inputs| inputs.packed = [0xfd, 0x7f].repeat(500),
        |inputs| inputs.packed = vec![0x80],
        |inputs| inputs.packed = vec![40, 1],
        |inputs| inputs.packed = unchanged(129),
        |inputs| inputs.first = i32::MAX as u32,
        |inputs| inputs.first = u32::MAX,
        |inputs| inputs.packed.clear(),
        |inputs| inputs.received = 0,
    ];
    for (index, lie) in lies.into_iter().enumerate() {
        for from in [0, 50] {
            let mut party = party_with_liar(GUEST, 1, in_inputs(from, lie));
            let growth = allocation_counter::measure(|| {
                let took = party.until(|party| !party.peers[HOST].endings.is_empty());
                assert!(took < 2 * SILENCE, "lie {index}");
            });
            assert_eq!(party.peers[HOST].progress(), Some(Progress::Stopped(Cause::Silence)), "lie {index}");
            assert!(growth.bytes_max < 1 << 20, "lie {index}: {growth:?}");
        }
    }
}

#[test]
fn a_peer_that_claims_to_be_far_behind_slows_the_other_only_so_much() {
    let mut party =
        party_with_liar(GUEST, 1, in_inputs(0, |inputs| (inputs.made, inputs.lead) = (1, i16::MIN)));
    party.until_tick(60);
    party.pass(10.0);
    assert!(party.peers[HOST].tick_reached() > 60 + 480);
}

#[test]
fn picks_and_terms_that_the_game_lacks_start_nothing() {
    let bad_pick = in_status(|status| status.seats.iter_mut().flatten().for_each(|it| it.pick.fighter = 999));
    let bad_terms = in_status(|status| status.play.iter_mut().for_each(|play| play.terms.stage = 999));
    for (mut party, honest) in
        [(party_with_liar(GUEST, 1, bad_pick), HOST), (party_with_liar(HOST, 1, bad_terms), GUEST)]
    {
        party.pass(7.0);
        assert_eq!(party.peers[honest].progress(), None);
    }
}

/// Nothing is asserted of the fight: the other player may be made to play anything, but must get to an end.
/// `KUMITE_FUZZ_CASES` makes a run longer.
#[test]
fn a_peer_whose_packets_are_scrambled_cannot_crash_or_hang_the_other() {
    for seed in 0..std::env::var("KUMITE_FUZZ_CASES").map_or(60, |count| count.parse().unwrap()) {
        let (mut chance, liar) = (Rng::with_seed(seed.into()), seed as usize % 2);
        let mut sent = 0;
        let mut party = match seed % 3 {
            0 => party_with_liar(liar, seed, move |bytes| {
                sent += 1;
                if sent > 8 && chance.u8(..8) == 0 {
                    let at = chance.usize(14..bytes.len().max(15)).min(bytes.len() - 1);
                    bytes[at] = [0, 0x7f, 0xff, chance.u8(..)][chance.usize(..4)];
                }
            }),
            _ => party_with_liar(
                liar,
                seed,
                in_inputs(seed % 2 * 20, move |inputs| scramble(inputs, &mut chance)),
            ),
        };
        party.pass(4.0);
        party.peers[liar].frozen = true;
        party.pass(11.0);
        let honest = &party.peers[1 - liar];
        assert!(honest.progress() != Some(Progress::Live) && !honest.online.is_connected(), "seed {seed}");
    }
}

fn scramble(inputs: &mut Inputs, chance: &mut Rng) {
    match chance.u8(..12) {
        0 => inputs.first = inputs.first.saturating_add_signed(chance.i32(-70..50)),
        1 => inputs.received = chance.u32(..inputs.received + 60),
        2 => inputs.packed = unchanged(chance.usize(..60)),
        3 => inputs.packed = Vec::from_iter((0..chance.usize(..40)).map(|_| chance.u8(..16))),
        // Inputs of no length count as ticks, and take half the room.
        4 => {
            let empty = chance.u8(..16);
            inputs.first = inputs.first.saturating_sub(empty.into());
            inputs.packed = [vec![empty << 3 | 1], unchanged(chance.usize(..50))].concat();
        }
        5 => (inputs.made, inputs.lead) = (chance.u32(..), chance.i16(..)),
        _ => {}
    }
}
