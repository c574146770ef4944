//! The search for infinites against an exhaustive one that shares nothing with it but the simulation.

use crate::probe::Probe;
use fastrand::Rng;
use kumite_engine::data::ReactionKind;
use kumite_engine::input::History;
use kumite_engine::sim::At;
use kumite_engine::{Cues, Facing, Fix, Input, Match, Rules, Setup, Slot, step};
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

const A: Input = Input::of_buttons(1);
const B: Input = Input::of_buttons(2);
const POWER_UP: Input = Input::of_buttons(8);
/// From point-blank range to beyond every generated attack.
const DISTANCES: std::ops::Range<i32> = 28..48;

/// What a generated fighter's loop needs, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    ExMove,
    Restart,
    Tip,
    LowHealth,
    LowMeter,
    PowerUp,
    OwnCorner,
    Crouching,
    Airborne,
    CounterHit,
    RuleFollowUp,
}

const KINDS: [Kind; 11] = {
    use Kind::*;
    [
        ExMove,
        Restart,
        Tip,
        LowHealth,
        LowMeter,
        PowerUp,
        OwnCorner,
        Crouching,
        Airborne,
        CounterHit,
        RuleFollowUp,
    ]
};

fn generate_condition(kind: Kind, rng: &mut Rng) -> Option<String> {
    Some(match kind {
        Kind::LowHealth => format!("health < {}", rng.u32(150..900)),
        Kind::LowMeter => format!("meter < {}", rng.u32(1..250)),
        Kind::PowerUp => "power > 0".into(),
        Kind::OwnCorner => format!("wall_behind < {}", rng.u32(1..60)),
        Kind::Crouching => "opponent.crouching".into(),
        _ => return None,
    })
}

/// A fighter with a would-be loop of this `kind` whose stun is `slack` ticks more than it needs, and
/// sometimes with a second condition on it.
fn generate_fighter(kind: Kind, slack: i32, rng: &mut Rng) -> Probe {
    let (startup, active, recovery, reach) = (rng.u32(2..5), rng.u32(1..3), rng.u32(8..12), rng.u32(20..28));

    let hit = |stun: u32| {
        format!("damage = 20, hitstop = 1, meter = 0, pushback = 0, hitstun = {}", stun as i32 + slack)
    };
    let link_stun = startup + active + recovery;
    let create_attack = |keys: &str, tip: &str, hits: &str| {
        format!(
            "{keys}\nframes = [{{ ticks = {startup}, phase = 'startup' }},
               {{ ticks = {active}, phase = 'active', attack = [[0, 10, {reach}, 60]], hit = 'main' }}, {tip}
               {{ ticks = {recovery}, phase = 'recovery' }}]\n{hits}"
        )
    };
    let second = KINDS[rng.usize(..KINDS.len())];
    let conditions = Vec::from_iter([kind, second].into_iter().filter_map(|it| generate_condition(it, rng)));
    let condition = if conditions.is_empty() { "1".into() } else { conditions.join(" and ") };
    let weak = "damage = 20, hitstop = 1, meter = 0, hitstun = 2";
    let floats = "damage = 20, hitstop = 1, meter = 0, juggle = 0, air_reaction = 'float'";
    let (strong, tip, rule) = match kind {
        Kind::Restart => {
            let held = if rng.bool() { " and held.A" } else { "" };
            let rule =
                format!("{{ on = 'frame', during = 'recovery', if = 'hit{held}', do = [{{ goto = 'a' }}] }}");
            (hit(startup + active), String::new(), rule)
        }
        Kind::Tip => {
            let tip =
                format!("{{ ticks = 1, attack = [[0, 10, {}, 60]], hit = 'main' }},", reach + rng.u32(1..4));
            (hit(startup + recovery + 1), tip, String::new())
        }
        Kind::Airborne => (floats.into(), String::new(), String::new()),
        Kind::CounterHit => (format!("{floats}, counter_reaction = 'lift'"), String::new(), String::new()),
        Kind::RuleFollowUp => {
            let trigger =
                rng.choice(["on = 'hit', if = 'held.B'", "on = 'tick', if = 'hit and pressed.B'"]).unwrap();
            (hit(startup + 3), String::new(), format!("{{ {trigger}, do = [{{ goto = 'follow_up' }}] }}"))
        }
        _ => (hit(link_stun), String::new(), String::new()),
    };
    let hits = format!(
        "hits.main = {{ {weak}, instead = [{{ if = '{condition}', hit = 'strong' }}] }}\nhits.strong = {{ {strong} }}"
    );
    let power_up =
        "input = '5D'\nframes = [{ ticks = 3 }]\nrules = [{ on = 'enter', do = [{ set = { power = 1 } }] }]";
    let float_stun = link_stun as i32 + slack;
    let reactions = format!(
        "[reactions.float]\nmove = 'hover'\nstun = {float_stun}\ngravity = 0\n\
         [reactions.lift]\nmove = 'hover'\nstun = 20\ngravity = 0\nlaunch = [0, 1]\nblock = 'light_block'\n[cues]"
    );
    let mut probe = Probe::with(&[])
        .rooted(if kind == Kind::Airborne { &["jump"] } else { &[] })
        .game_toml("[cues]", &reactions)
        .add_shared_move("hover", "stance = 'air'\nframes = [{ ticks = 1 }]")
        .file("moves/a.toml", &create_attack(&format!("input = '5A'\nrules = [{rule}]"), &tip, &hits))
        .file("moves/b.toml", &create_attack("input = '5B'", "", &format!("hits.main = {{ {weak} }}")));
    if condition.contains("power") {
        probe = probe.append_to_fighter("variables.power.max = 1").file("moves/power_up.toml", power_up);
    }
    match kind {
        // Only from its tip does `a` link into this, which cancels back into it.
        Kind::Tip => {
            let frames = format!(
                "{{ ticks = {startup} }}, {{ ticks = 1, attack = [[0, 10, 40, 60]] }}, {{ ticks = 20 }}"
            );
            let keys = "input = '5B'\ncancels = [{ into = 'a', on = 'hit' }]";
            probe.file("moves/b.toml", &format!("{keys}\nframes = [{frames}]\nhits.main = {{ {} }}", hit(10)))
        }
        Kind::ExMove => {
            let keys = format!("input = '5A'\ncost = {}", rng.u32(1..=300));
            probe.file("moves/ex.toml", &create_attack(&keys, "", &format!("hits.main = {{ {weak} }}")))
        }
        Kind::RuleFollowUp => probe.file(
            "moves/follow_up.toml",
            &create_attack("", "", &format!("hits.main = {{ {} }}", hit(link_stun))),
        ),
        _ => probe,
    }
}

/// A depth-first search of every input on every tick, for a combo that returns to a state it has been in.
struct Oracle<'a> {
    rules: &'a Rules,
    cues: Cues,
    /// By checksum: whether the state is on the current path.
    visited: HashMap<u64, bool>,
}

impl Oracle<'_> {
    fn play(&mut self, state: &mut Match, inputs: [Input; 2], ticks: u32) {
        (0..ticks).for_each(|_| step(self.rules, state, inputs, &mut self.cues));
    }

    /// Forgets what only counts up, so that a loop comes back to the very same state.
    fn normalize(&self, state: &mut Match, before: &Match) {
        (state.tick, state.clock, state.phase_ticks) = (before.tick, before.clock, before.phase_ticks);
        // Every tick is tried, so a press need not wait in the buffer.
        state.sides.iter_mut().for_each(|side| side.input = History::default());
        let (victim, old) = (&mut state.sides[1], &before.sides[1]);
        (victim.health, victim.meter, victim.dizzy_gauge) = (old.health, old.meter, old.dizzy_gauge);
        (victim.hits_taken, victim.damage_taken) = (victim.hits_taken.min(1), 0);
        let stand = self.rules.fighters[0].roles.stand;
        if state[At::fighter(Slot::P1)].move_id == stand {
            state.force_move(self.rules, Slot::P1, stand);
        }
    }

    /// Whether a combo from `root` can go on for ever.
    fn can_loop(&mut self, root: &Match) -> bool {
        let mut path = Vec::new();
        let mut next = Some(*root);
        loop {
            if let Some(state) = next.take() {
                match self.visited.entry(state.checksum()) {
                    Entry::Occupied(entry) if *entry.get() => return true,
                    Entry::Occupied(_) => {}
                    Entry::Vacant(entry) => {
                        path.push((state, *entry.key(), [A, B, Input::NONE].into_iter()));
                        entry.insert(true);
                    }
                }
            }
            let Some((before, key, inputs)) = path.last_mut() else { return false };
            let Some(input) = inputs.next() else {
                self.visited.insert(*key, false);
                path.pop();
                continue;
            };
            let mut state = *before;
            self.play(&mut state, [input, Input::NONE], 1);
            let is_hit = state.sides[1].health < before.sides[1].health;
            if state.combo(Slot::P1) == 1 + u16::from(is_hit)
                && state.sides[1].stun_kind() == Some(ReactionKind::Hit)
            {
                self.normalize(&mut state, before);
                next = Some(state);
            }
        }
    }

    /// Whether pressing A from `start` begins a loop. The victim holds `victim[0]`, and `victim[1]` on the
    /// tick of contact, when the attacker may also press B.
    fn can_open_loop(&mut self, start: &Match, victim: [Input; 2]) -> bool {
        let mut state = *start;
        for tick in 0..8 {
            let before = state;
            self.play(&mut state, [if tick == 0 { A } else { Input::NONE }, victim[0]], 1);
            if state.combo(Slot::P1) > 0 {
                return [Input::NONE, B].into_iter().any(|input| {
                    let mut state = before;
                    self.play(&mut state, [input, victim[1]], 1);
                    self.normalize(&mut state, start);
                    state.combo(Slot::P1) > 0 && self.can_loop(&state)
                });
            }
        }
        false
    }

    /// Tries every start. Health, meter, the power-up and jumps are varied if the fighter's text has them.
    fn has_infinite(&mut self, probe: &Probe) -> bool {
        let texts = probe.0.iter().filter(|(path, _)| path.contains("/probe/moves/"));
        let text: String =
            texts.filter_map(|(path, _)| probe.0.text(path).map(|it| it.to_string())).collect();
        let count = |is_varied: bool| 1 + usize::from(is_varied);
        let healths = &[1_000, 100][..count(text.contains("health"))];
        let meters = &[300, 0][..count(text.contains("meter <") || text.contains("cost"))];
        let preludes = &[Input::NONE, POWER_UP][..count(text.contains("power"))];
        let jump_ticks = if self.rules.fighters[1].find("jump").is_some() { 0..45 } else { 0..0 };
        let mut starts = Vec::new();
        for (distance, centre) in DISTANCES.flat_map(|distance| [0, 4_000, -4_000].map(|it| (distance, it))) {
            for (&health, &meter) in
                healths.iter().flat_map(|health| meters.iter().map(move |it| (health, it)))
            {
                for &prelude in preludes {
                    let setup = Setup {
                        distance: Some(Fix::from_num(distance)),
                        centre: Fix::from_num(centre),
                        health: [Some(health), None],
                        meter: [Some(meter), Some(0)],
                        ..Setup::default()
                    };
                    let mut state = Match::new(self.rules, setup);
                    self.play(&mut state, [prelude, Input::NONE], 1);
                    self.play(&mut state, [Input::NONE; 2], 4);
                    starts.push(state);
                }
            }
        }
        let up = Input::of_direction(8, Facing::Left);
        starts.into_iter().any(|mut start| {
            let victims = [[Input::NONE; 2], [Input::DOWN; 2], [Input::NONE, B]];
            victims.into_iter().any(|victim| self.can_open_loop(&start, victim))
                || jump_ticks.clone().any(|tick| {
                    self.play(&mut start, [Input::NONE, if tick < 5 { up } else { Input::NONE }], 1);
                    self.can_open_loop(&start, [Input::NONE; 2])
                })
        })
    }
}

#[test]
fn infinites_agree_with_exhaustive_search() {
    let mut outcomes = BTreeSet::new();
    for seed in 0..4 * KINDS.len() {
        let (kind, mut rng) = (KINDS[seed % KINDS.len()], Rng::with_seed(seed as u64));
        let probe = generate_fighter(kind, [-1, 0, 0, 1][seed / KINDS.len()], &mut rng);
        let (rules, found) = (probe.rules(), probe.search());
        let expected =
            Oracle { rules: &rules, cues: Cues::default(), visited: HashMap::new() }.has_infinite(&probe);
        let text = probe.0.text("characters/probe/moves/a.toml").unwrap();
        assert_eq!(
            !found.infinites.is_empty(),
            expected,
            "seed {seed}, {kind:?}: {text}\n{:?}",
            found.infinites
        );
        assert!(expected || found.searched.complete, "seed {seed}: {:?}", found.searched);
        outcomes.insert((kind, expected));
    }
    assert_eq!(outcomes.len(), 2 * KINDS.len(), "each kind must come with and without a loop: {outcomes:?}");
}
