//! `characters/<fighter>/moves/<id>.toml`.

use super::{
    Area, Blend, CueDef, Decimal, Flip, HoldDef, Point, RuleDef, Several, SpawnDef, Table, Value, Values,
    VariableDef, Window, table, words,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

table! {
    /// `characters/<fighter>/moves/<id>.toml`: anything that a fighter can be doing.
    #[derive(Default)]
    #[serde(default)]
    pub struct MoveFile {
        /// The name that players see. Default: the id.
        pub name: Option<String>,
        /// A move whose values this one starts from. Its own id means the inherited move.
        pub extends: Option<String>,
        /// The commands that start it, in numpad notation.
        pub input: Several<String>,
        /// One of the game's classes.
        pub class: Option<String>,
        /// Which boxes it starts with. Default: `air` for a `j.` input, `crouch` for one like `2A`, else `stand`.
        pub stance: Option<Stance>,
        /// The stances that it can start from. Default: `air` for a `j.` input, else `stand` and `crouch`.
        pub from: Several<Stance>,
        /// It starts only within this distance of the opponent, and then before a move without one.
        pub within: Option<Decimal>,
        /// It starts only while this condition holds.
        pub requires: Option<String>,
        /// The meter that it needs and spends.
        pub cost: u16,
        /// The meter that starting it gives.
        pub gain: u16,
        /// Of two commands that match, the higher priority wins, whatever their motions. Default: 0.
        pub priority: i8,
        /// Marks it as movement, with its rank: a higher rank wins over, and interrupts, a lower.
        pub movement: Option<u8>,
        /// It is reached only through a cancel list that names it.
        pub follow_up: bool,
        /// The fighter can block, turn and start other moves throughout.
        pub free: bool,
        /// It ends when its input's last direction or button is let go, or `requires` fails.
        pub while_held: bool,
        /// It keeps the speed that the fighter had. Default: only in the `air` stance.
        pub keep_velocity: Option<bool>,
        /// The speed on entering it.
        pub velocity: Option<Values>,
        /// The pull in the air during it. Default: the fighter's own, or none for a spawned move.
        pub gravity: Option<Value>,
        /// The frames follow distance, not time: this much travel counts as one tick.
        pub pace: Option<Decimal>,
        /// After the last frame it starts again: `true` from the first, or a label from there.
        #[serde(rename = "loop")]
        pub repeat: Option<Repeat>,
        /// It stays on its last frame.
        pub hold_last: bool,
        /// The move that follows it. Default: standing, crouching or falling.
        pub next: Option<String>,
        /// The move that follows on meeting the floor. Default: in the `air` stance the game's, else it plays on.
        pub land: Option<String>,
        /// No throw of any kind takes hold during it.
        pub throw_immune: bool,
        /// Its pictures and boxes, in order.
        pub frames: Vec<FrameDef>,
        /// What its strikes and throws do, by name. Each lands once.
        pub hits: Table<HitDef>,
        /// What it can be cancelled into.
        pub cancels: Vec<CancelDef>,
        /// Hits that it takes without reacting.
        pub armor: Option<ArmorDef>,
        /// What its parry boxes catch, and what follows.
        pub parry: Option<ParryDef>,
        /// Marks it as a move of a projectile or assist. It starts with no boxes.
        pub spawned: Option<SpawnedDef>,
        /// Named numbers that its rules change, reset when it begins.
        pub variables: Table<VariableDef>,
        /// What it does beyond its frames.
        pub rules: Vec<RuleDef>,
    }
}

/// Whether, or from which label, a move loops.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a loop, expected true, false or a frame's label")]
pub enum Repeat {
    Whole(bool),
    From(String),
}

words! {
    /// How a fighter is placed.
    pub enum Stance {
        /// On its feet.
        Stand = "stand",
        /// Crouching.
        Crouch = "crouch",
        /// Off the floor.
        Air = "air",
        /// Lying on the floor.
        Lying = "lying",
    }
}

words! {
    /// A part of an attack.
    pub enum Phase {
        /// Before it can hit.
        Startup = "startup",
        /// While it can hit.
        Active = "active",
        /// After.
        Recovery = "recovery",
    }
}

words! {
    /// A kind of box. The first five reach out and last one frame; the rest are reached and carry on.
    pub enum BoxKind {
        /// The body's strike.
        Attack = "attack",
        /// A projectile's strike.
        Projectile = "projectile",
        /// A throw's reach.
        Throw = "throw",
        /// A strike that also hits the falling or floored.
        Pursuit = "pursuit",
        /// Where strikes are caught.
        Parry = "parry",
        /// The body.
        Hurt = "hurt",
        /// A projectile's body.
        ProjectileHurt = "projectile_hurt",
        /// Where a throw takes hold.
        Throwable = "throwable",
        /// A falling or floored body.
        Juggle = "juggle",
        /// The room that a fighter takes.
        Push = "push",
    }
}

impl BoxKind {
    pub const COUNT: usize = Self::ALL.len();
    pub const STRIKES: u32 = Self::Attack.bit() | Self::Projectile.bit() | Self::Pursuit.bit();
    /// The kinds that carry one of the move's hits.
    pub const HITTING: u32 = Self::STRIKES | Self::Throw.bit();
    pub const REACHING: u32 = Self::HITTING | Self::Parry.bit();

    pub fn reaches_out(self) -> bool {
        self.bit() & Self::REACHING != 0
    }
}

table! {
    /// A picture and its boxes, held for some ticks.
    #[derive(Default)]
    pub struct FrameDef {
        /// A name that cancels, loops and rules can point to.
        pub label: Option<String>,
        /// `sheet:cell`, or `none`. Left out: the picture stays as it was.
        pub sprite: Option<String>,
        /// Which part of an attack it is.
        pub phase: Option<Phase>,
        /// How long it lasts.
        #[schemars(range(min = 1, max = crate::limits::FRAME_TICKS))]
        pub ticks: u16,
        /// After its ticks, it lasts until this condition holds.
        pub until: Option<String>,
        /// How far this frame's picture is shifted.
        pub offset: Option<Point>,
        /// How it is mirrored.
        pub flip: Option<Flip>,
        /// Degrees that it is turned, head backward.
        pub rotate: Option<Decimal>,
        /// What its width and height are multiplied by.
        pub scale: Option<Point>,
        /// How it mixes with what is behind it.
        pub blend: Option<Blend>,
        /// How solid it is, from 0 to 1.
        pub opacity: Option<Decimal>,
        /// The body's strike, on this frame only.
        pub attack: Option<Vec<Area>>,
        /// A projectile's strike, on this frame only.
        pub projectile: Option<Vec<Area>>,
        /// A throw's reach, on this frame only.
        pub throw: Option<Vec<Area>>,
        /// A strike that also hits the falling or floored, on this frame only.
        pub pursuit: Option<Vec<Area>>,
        /// Where strikes are caught, on this frame only.
        pub parry: Option<Vec<Area>>,
        /// The body, from this frame on. `[]` cannot be struck.
        pub hurt: Option<Vec<Area>>,
        /// A projectile's body, from this frame on.
        pub projectile_hurt: Option<Vec<Area>>,
        /// Where a throw takes hold, from this frame on.
        pub throwable: Option<Vec<Area>>,
        /// Where a pursuit reaches it, from this frame on.
        pub juggle: Option<Vec<Area>>,
        /// The room that it takes, from this frame on. `[]` passes through.
        pub push: Option<Vec<Area>>,
        /// The hit that this frame's boxes carry. Default: the move's only hit.
        pub hit: Option<String>,
        /// The speed on entering it: `[forward, up]`.
        pub velocity: Option<Values>,
        /// What is added to the speed each tick, from here on.
        pub acceleration: Option<Values>,
        /// How much sideways speed is lost each tick, from here on.
        pub friction: Option<Value>,
        /// The pull in the air, from here on.
        pub gravity: Option<Value>,
        /// A displacement on entering it.
        pub step: Option<Values>,
        /// A projectile or assist that appears on entering it.
        pub spawn: Option<SpawnDef>,
        /// Where a held victim is, from here on.
        pub hold: Option<HoldDef>,
        /// A hit dealt to the held victim, who stays held and cannot be knocked out by it.
        pub pummel: Option<String>,
        /// A hit dealt to the held victim, who is let go into its reaction.
        pub release: Option<String>,
        /// The ticks for which the whole match freezes, as for a super.
        pub freeze: Option<u16>,
        /// The name of a sound to play on entering it.
        pub sound: Option<String>,
        /// A spark or shake on entering it.
        pub cue: Option<CueDef>,
    }
}

impl FrameDef {
    /// The boxes of one kind, if this frame states them.
    pub fn boxes(&self, kind: BoxKind) -> Option<&[Area]> {
        match kind {
            BoxKind::Attack => &self.attack,
            BoxKind::Projectile => &self.projectile,
            BoxKind::Throw => &self.throw,
            BoxKind::Pursuit => &self.pursuit,
            BoxKind::Parry => &self.parry,
            BoxKind::Hurt => &self.hurt,
            BoxKind::ProjectileHurt => &self.projectile_hurt,
            BoxKind::Throwable => &self.throwable,
            BoxKind::Juggle => &self.juggle,
            BoxKind::Push => &self.push,
        }
        .as_deref()
    }
}

table! {
    /// What a strike or a throw does.
    #[derive(Default)]
    #[serde(default)]
    pub struct HitDef {
        /// The health that it takes, before scaling.
        pub damage: u16,
        /// The health that it takes when blocked. Default: the game's share for the move's class.
        pub chip: Option<u16>,
        /// How it is blocked.
        pub guard: Guard,
        /// One of the game's reactions. Default: the game's `roles.hit`.
        pub reaction: Option<String>,
        /// The reaction of a victim in the air. Default: the reaction's `air`.
        pub air_reaction: Option<String>,
        /// The reaction on a counter hit. Default: the reaction's `counter`.
        pub counter_reaction: Option<String>,
        /// Another reaction while a condition holds, as for a power-up.
        pub stronger: Option<StrongerDef>,
        /// Other hits of the move. The first whose condition holds on contact is dealt in place of this one.
        pub instead: Vec<InsteadDef>,
        /// Overrides the reaction's freeze.
        pub hitstop: Option<u16>,
        /// Overrides the reaction's stun, where it has one.
        pub hitstun: Option<u16>,
        /// Overrides the block reaction's stun.
        pub blockstun: Option<u16>,
        /// Overrides the reaction's pushback.
        pub pushback: Option<Decimal>,
        /// Overrides the block reaction's pushback.
        pub block_pushback: Option<Decimal>,
        /// Launches the victim at this speed: `[away, up]`.
        pub launch: Option<Point>,
        /// The juggle points that it costs on a launched or floored victim. Default: 1.
        pub juggle: Option<u8>,
        /// The meter that it gives the attacker on hit. Default: the game's share of its damage, or none if a `cost` led to it.
        pub meter: Option<u16>,
        /// What it adds to the guard gauge. Default: the game's share of its damage.
        pub guard_damage: Option<Decimal>,
        /// What it adds to the dizzy gauge. Default: the game's share of its damage.
        pub dizzy: Option<Decimal>,
        /// It takes hold of its victim. Without this, a throw box throws at once, into the reaction.
        pub grab: Option<GrabDef>,
        /// In a clash, it spends the other strike.
        pub guard_point: bool,
        /// It sends back a projectile that it hits.
        pub reflect: bool,
        /// It never lands on a fighter: it is only a guard point or a reflector.
        pub harmless: bool,
        /// Overrides the reaction's sound.
        pub sound: Option<String>,
        /// Overrides the reaction's spark.
        pub effect: Option<String>,
        /// Overrides the reaction's shake.
        pub shake: Option<u8>,
    }
}

words! {
    /// How a hit is blocked.
    #[derive(Default)]
    pub enum Guard {
        /// Standing or crouching.
        #[default]
        Mid = "mid",
        /// Crouching.
        Low = "low",
        /// Standing.
        Overhead = "overhead",
        /// Not at all.
        Unblockable = "unblockable",
    }
}

table! {
    /// A reaction that applies while a condition holds.
    pub struct StrongerDef {
        /// The condition, read on the attacker.
        #[serde(rename = "if")]
        pub condition: String,
        /// The reaction.
        pub reaction: String,
    }
}

table! {
    /// A hit that is dealt in place of another while a condition holds, as for a strike that is harder up close.
    pub struct InsteadDef {
        /// The condition, read on the attacker.
        #[serde(rename = "if")]
        pub condition: String,
        /// One of the move's hits. Its own `instead` is not asked.
        pub hit: String,
    }
}

table! {
    /// How a hit takes hold of its victim.
    #[derive(Default)]
    #[serde(default)]
    pub struct GrabDef {
        /// Which of the four kinds of throw it is.
        pub kind: GrabKind,
        /// The move that the thrower goes to, which holds and releases the victim.
        pub goto: Option<String>,
        /// For a range throw, the greatest distance between the two.
        pub range: Option<Decimal>,
        /// Whether it can be broken during a breakable pose. Default: only a box throw.
        pub breakable: Option<bool>,
        /// A box throw takes only airborne victims, not grounded ones.
        pub air: bool,
    }
}

words! {
    /// A kind of throw.
    #[derive(Default)]
    pub enum GrabKind {
        /// A throw box on a throwable box.
        #[default]
        Box = "box",
        /// On a frame that names the hit: any grounded victim in range, even attacking, but not in stun.
        Range = "range",
        /// A strike that cannot be blocked, and takes hold even in stun.
        Hit = "hit",
        /// A strike that takes hold unless it is blocked.
        Blockable = "blockable",
    }
}

table! {
    /// An entry in a move's cancel list.
    #[derive(Default)]
    #[serde(default)]
    pub struct CancelDef {
        /// Classes or move ids. Default: every class above this move's.
        pub into: Option<Several<String>>,
        /// After what. Default: `hit` and `block`.
        pub on: Option<Several<CancelOn>>,
        /// When. Default: throughout.
        pub during: Option<Window>,
        /// Only while this condition holds.
        #[serde(rename = "if")]
        pub condition: Option<String>,
    }
}

words! {
    /// What a move has done so far.
    pub enum CancelOn {
        /// It has touched nothing.
        Whiff = "whiff",
        /// It has hit.
        Hit = "hit",
        /// It was blocked.
        Block = "block",
        /// Anything.
        Always = "always",
    }
}

table! {
    /// Hits that a move takes, with their damage, without reacting.
    pub struct ArmorDef {
        /// How many.
        pub hits: u8,
        /// When. Default: throughout.
        pub during: Option<Window>,
    }
}

table! {
    /// What a move's parry boxes catch, and what follows.
    #[derive(Default)]
    #[serde(default)]
    pub struct ParryDef {
        /// The counter move. Left out: the move plays on.
        pub goto: Option<String>,
        /// The kinds of hit that it catches. Default: all but `unblockable`.
        pub catches: Option<Several<Guard>>,
        /// How long the parrier freezes. Default: the caught hit's hitstop.
        pub hitstop: Option<u16>,
        /// How much longer the attacker freezes.
        pub advantage: u16,
    }
}

table! {
    /// The life of a projectile or assist. It also ends with its last move, or well outside the view.
    #[derive(Default)]
    #[serde(default)]
    pub struct SpawnedDef {
        /// How many hits it can land or take. Left out: it lands its hits freely, and one hit on it spends it.
        pub durability: Option<u8>,
        /// The most ticks that it lasts.
        pub lifetime: Option<u16>,
        /// How many one player may have out. A move whose frames spawn one more cannot start.
        pub limit: Option<u8>,
        /// The move that it goes to when spent. Left out: it vanishes.
        pub spent: Option<String>,
        /// It keeps its place beside its owner, as an aura does.
        pub follow: bool,
        /// It is drawn behind the fighters.
        pub behind: bool,
    }
}
