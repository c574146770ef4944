//! Behaviour past frame data: `[[rules]]`.

use super::{CueDef, Point, Several, Table, Value, Values, Window, table, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

table! {
    /// When something happens and a condition holds, do some actions.
    pub struct RuleDef {
        /// The events that run it.
        pub on: Several<Event>,
        /// In a move's rule, only in this part of the move.
        pub during: Option<Window>,
        /// Only while this condition holds.
        #[serde(rename = "if")]
        pub condition: Option<String>,
        /// The actions, in order. A `goto`, `seek` or `end` is the last that runs for the event.
        #[serde(rename = "do")]
        pub actions: Vec<ActionDef>,
    }
}

words! {
    /// Something that a rule can run on.
    pub enum Event {
        /// The first tick of the move.
        Enter = "enter",
        /// The move is left, for any reason. Its rules cannot change the move.
        Exit = "exit",
        /// The last frame has played out. Without a `goto` or `seek`, the move then ends.
        End = "end",
        /// The first tick of each frame.
        Frame = "frame",
        /// Every tick that is not frozen.
        Tick = "tick",
        /// It meets the floor.
        Land = "land",
        /// It is stopped by a wall.
        Wall = "wall",
        /// Its strike hits.
        Hit = "hit",
        /// Its strike is blocked.
        Blocked = "blocked",
        /// It is hit, with armor or without.
        Hurt = "hurt",
        /// It blocks a strike.
        Guarded = "guarded",
        /// It parries a strike.
        Parried = "parried",
        /// Its strike is parried.
        WasParried = "was_parried",
        /// Its strike meets another.
        Clashed = "clashed",
        /// Its throw takes hold.
        Grabbed = "grabbed",
        /// A throw takes hold of it.
        Thrown = "thrown",
        /// Its box hits a projectile.
        HitProjectile = "hit_projectile",
        /// It is a projectile, and is sent back.
        Reflected = "reflected",
    }
}

/// Something that a rule does, written as a table with one key.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ActionDef {
    /// Starts the move with this id.
    Goto(String),
    /// Goes to this move's first frame with this label or phase.
    Seek(String),
    /// With `true`, ends the move now.
    End(bool),
    /// Gives values to variables, `health` or `meter`. Health stays above 0.
    Set(Table<Value>),
    /// Adds to variables, `health` or `meter`.
    Add(Table<Value>),
    /// Sets the speed: `[forward, up]`. Write `"vx"` or `"vy"` to keep one.
    Velocity(Values),
    /// Sets what is added to the speed each tick.
    Acceleration(Values),
    /// Sets how much sideways speed is lost each tick.
    Friction(Value),
    /// Sets the pull in the air.
    Gravity(Value),
    /// Moves by this much, pushing what is in the way.
    Step(Values),
    /// Moves by this much, through anything: `["ahead + 50", 0]` is behind the opponent.
    Teleport(Values),
    /// Turns.
    Face(Face),
    /// Makes a projectile or assist.
    Spawn(SpawnDef),
    /// Removes the player's projectiles or assists that were spawned as this move, or `self`.
    Despawn(String),
    /// Places the held victim.
    Hold(HoldDef),
    /// Deals this hit of the move to the held victim, who stays held.
    Pummel(String),
    /// Deals this hit of the move to the held victim, and lets go.
    Release(String),
    /// With `true`, lets the move's hits land again.
    Rearm(bool),
    /// Freezes the whole match for this many ticks.
    Freeze(u16),
    /// Plays a sound, shows a spark or shakes the screen.
    Cue(CueDef),
}

words! {
    /// A way to turn.
    pub enum Face {
        /// Toward the opponent.
        Opponent = "opponent",
        /// The other way from now.
        Around = "around",
    }
}

table! {
    /// A projectile or assist to make. It acts from the next tick.
    pub struct SpawnDef {
        /// Its move, which has a `[spawned]` table.
        #[serde(rename = "move")]
        pub starts: String,
        /// Where it appears, from the spawner's origin.
        pub at: Option<Values>,
        /// Its speed, unless its move sets one.
        pub velocity: Option<Values>,
    }
}

table! {
    /// Where a held victim is.
    pub struct HoldDef {
        /// One of the shared poses.
        pub pose: String,
        /// The victim's origin, from the thrower's.
        pub at: Point,
        /// Whether the victim faces the same way as the thrower.
        #[serde(default)]
        pub turned: bool,
        /// Whether the victim is drawn in front of the thrower.
        #[serde(default)]
        pub front: bool,
    }
}
