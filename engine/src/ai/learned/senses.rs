//! A network's inputs. All that they say of the opponent comes through [`Sight`], and none names a
//! fighter or a move, so what is learned against one opponent carries over to another.

use crate::ai::{Sight, View};
use crate::data::{BoxKind, Guard, ReactionKind, Stance};
use crate::rules::{Frame, Move, Rules};
use crate::sim::{At, Body, Match, Side};
use crate::units::{Facing, Fix, TICKS_PER_SECOND};

/// The distance that counts as 1: about a fighter's height.
const LENGTH: f32 = 100.0;
const SPEED: f32 = 5.0;
/// No input is larger than this, whatever the game's data.
const LARGEST: f32 = 8.0;
/// Each of the `range` inputs peaks at one of these distances and fades toward its neighbours.
const RANGES: [f32; 12] = [0.0, 30.0, 45.0, 60.0, 72.0, 84.0, 96.0, 112.0, 135.0, 170.0, 230.0, 320.0];

/// The baseline reads this many of the inputs, from the first.
pub(super) const BASELINE_INPUTS: usize = 6;

/// One moment, as a player knows it.
struct Scene<'a> {
    rules: &'a Rules,
    state: &'a Match,
    view: &'a View,
    at: At,
    side: &'a Side,
    body: &'a Body,
    doing: &'a Move,
    theirs: &'a Move,
    their_frame: &'a Frame,
    toward: Facing,
    distance: f32,
}

trait Signal {
    fn signal(self) -> f32;
}

impl Signal for f32 {
    fn signal(self) -> f32 {
        self.clamp(-LARGEST, LARGEST)
    }
}

impl Signal for bool {
    fn signal(self) -> f32 {
        self.into()
    }
}

macro_rules! senses {
    (|$scene:ident| $($name:literal: $value:expr,)*) => {
        /// The inputs, as `learned.toml` names them.
        pub(super) const NAMES: &[&str] = &[$($name),*];

        fn read($scene: &Scene, count: usize) -> Vec<(u8, f32)> {
            let (mut inputs, mut place) = (Vec::with_capacity(count.min(28)), 0..count as u8);
            $(
                let Some(input) = place.next() else { return inputs };
                let value = Signal::signal($value);
                if value != 0.0 {
                    inputs.push((input, value));
                }
            )*
            inputs
        }
    };
}

senses! { |it|
    "offset_x": length(it.body.facing.apply(it.view.opponent.position.x - it.body.position.x)),
    "offset_y": it.rise(),
    "health": share(it.side.health, it.rules.fighters[it.at.slot].health),
    "opponent_health": share(it.view.opponent.health, it.rules.fighters[it.at.slot.other()].health),
    "distance": length(it.view.distance).hypot(it.rise()),
    "opponent_stunned": it.view.opponent.stun.is_some() || it.view.opponent.held,

    "range_30": it.range(1),
    "range_45": it.range(2),
    "range_60": it.range(3),
    "range_72": it.range(4),
    "range_84": it.range(5),
    "range_96": it.range(6),
    "range_112": it.range(7),
    "range_135": it.range(8),
    "range_170": it.range(9),
    "range_230": it.range(10),

    "danger": it.view.danger.is_some(),
    "danger_low": it.view.danger == Some(Guard::Low),
    "danger_overhead": it.view.danger == Some(Guard::Overhead),
    "danger_unblockable": it.view.danger == Some(Guard::Unblockable),
    "projectile": it.view.projectile.is_some(),
    "projectile_near": it.view.projectile.map_or(0.0, |away| fading(length(away), 1.6)),
    "opening": it.view.opening > 0,
    "opening_short": (it.view.opening as f32 / 10.0).min(1.0),
    "opening_long": (it.view.opening as f32 / 30.0).min(1.0),

    "opponent_airborne": it.view.opponent.airborne(),
    "opponent_speed": speed(-it.toward.apply(it.view.opponent.velocity.x)),
    "opponent_climb": speed(it.view.opponent.velocity.y),
    "opponent_crouching": it.theirs.stance == Stance::Crouch,
    "opponent_busy": !it.theirs.free && it.view.opponent.stun.is_none(),
    "opponent_attacking": it.their_frame.attacking,
    "opponent_invulnerable": it.their_frame.kinds & BoxKind::Hurt.bit() == 0,
    "opponent_guarded": it.their_frame.armored || it.their_frame.kinds & BoxKind::Parry.bit() != 0,
    "opponent_blocking": it.view.opponent.stun == Some(ReactionKind::Block),
    "opponent_hit": it.view.opponent.stun == Some(ReactionKind::Hit),
    "opponent_floored": it.view.opponent.stun == Some(ReactionKind::Floored),
    "opponent_getting_up": it.view.opponent.stun == Some(ReactionKind::Getup),
    "opponent_move_left": if it.theirs.free { 0.0 } else {
        (it.theirs.ticks.saturating_sub(it.view.opponent.time.into()) as f32 / 30.0).min(2.0)
    },
    "opponent_meter": share(it.view.opponent.meter, it.rules.game.max_meter()),
    "opponent_cornered": it.cornered(it.view.opponent.position.x, it.toward),

    "airborne": it.body.airborne(),
    "height": length(it.body.position.y),
    "speed": speed(it.toward.apply(it.body.velocity.x)),
    "climb": speed(it.body.velocity.y),
    "crouching": it.doing.stance == Stance::Crouch,
    "blocking": it.side.stun_kind() == Some(ReactionKind::Block),
    "hit": it.side.stun_kind() == Some(ReactionKind::Hit),
    "down": matches!(it.side.stun_kind(), Some(ReactionKind::Floored | ReactionKind::Getup)),
    "caught": it.state.is_held(it.at.slot),
    "busy": !it.doing.free && it.side.stun.is_none(),
    // Only that it touched: whether that was a hit or a block takes a reaction time to see.
    "touched": it.body.contact.is_some(),
    "move_length": if it.doing.free { 0.0 } else { (it.doing.ticks as f32 / 30.0).min(2.0) },
    "move_damage": it.doing.hits.first().map_or(0.0, |hit| 10.0 * share(hit.damage, it.rules.fighters[it.at.slot].health)),
    "just_began": fading(it.body.time.into(), 12.0),
    "just_recovered": it.side.throw_immunity > 0,
    "meter": share(it.side.meter, it.rules.game.max_meter()),
    "guard_gauge": it.side.guard_gauge.to_num::<f32>() / it.rules.game.guard.gauge.size.0.to_num::<f32>().max(1.0),
    "cornered": it.cornered(it.body.position.x, -it.toward),
    "own_projectile": it.state.spawned().any(|at| at.slot == it.at.slot),
    "time_short": it.state.seconds_left(it.rules).map_or(0.0, |_| fading(it.state.clock as f32, 20.0 * TICKS_PER_SECOND as f32)),
}

/// The first `count` inputs, without those that are zero.
pub(super) fn sense(
    rules: &Rules,
    state: &Match,
    sight: &Sight,
    view: &View,
    count: usize,
) -> Vec<(u8, f32)> {
    let at = At::fighter(sight.slot());
    let theirs = rules.fighters[at.slot.other()].get(view.opponent.move_id);
    let scene = Scene {
        rules,
        state,
        view,
        at,
        side: &state.sides[at.slot],
        body: &state[at],
        doing: state.move_of(rules, at),
        theirs,
        their_frame: &theirs.frames[usize::from(view.opponent.frame)],
        toward: Facing::toward(state[at].position.x, view.opponent.position.x).unwrap_or(state[at].facing),
        distance: view.distance.to_num(),
    };
    read(&scene, count)
}

impl Scene<'_> {
    fn rise(&self) -> f32 {
        length(self.view.opponent.position.y - self.body.position.y)
    }

    fn range(&self, place: usize) -> f32 {
        let [below, peak, above] = [place - 1, place, place + 1].map(|place| RANGES[place]);
        ((self.distance - below) / (peak - below)).min((above - self.distance) / (above - peak)).max(0.0)
    }

    /// How near the end of the stage is, looking this way from `x`.
    fn cornered(&self, x: Fix, way: Facing) -> f32 {
        fading(length(self.rules.stage.half_width - way.apply(x)), 1.2)
    }
}

fn length(distance: Fix) -> f32 {
    distance.to_num::<f32>() / LENGTH
}

fn speed(speed: Fix) -> f32 {
    speed.to_num::<f32>() / SPEED
}

fn share(part: i32, whole: i32) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// 1 at zero, and down to 0 at `end`.
fn fading(value: f32, end: f32) -> f32 {
    (1.0 - value / end).max(0.0)
}
