//! `game.toml`.

use super::{BoxKind, Decimal, EffectDef, Exactly, PadButton, Point, Several, Table, table, words};

table! {
    /// `game.toml`: the buttons, keys and rules that every fighter shares.
    pub struct GameFile {
        /// The version of the file format: 1.
        pub format: u32,
        /// The game's title.
        pub name: String,
        /// What players' settings and replays are stored under. Unique to this game, and never changed. Default: the title.
        pub id: Option<String>,
        /// The title that the game had before it had an `id`, under which players' data is looked for once. Default: the title.
        pub former_name: Option<String>,
        /// The names of the buttons, as inputs spell them. Each begins with a letter.
        pub buttons: Vec<String>,
        /// The classes of move, from the foot of the cancel ladder to its top.
        pub classes: Vec<String>,
        /// The fighters that come first, in order. The rest follow by id; an id that is not there is passed over.
        #[serde(default)]
        pub roster: Vec<String>,
        /// The stage used when none is chosen. Default: the first by id.
        pub stage: Option<String>,
        /// For each player, the physical keys for `up`, `down`, `left`, `right` and each button.
        pub keys: Vec<Table<Several<String>>>,
        /// The pad button for each of the game's buttons. Default: `west`, `south`, `north`, `east`, then the right
        /// shoulder and trigger, then the left.
        #[serde(default)]
        pub pad: Table<PadButton>,
        /// The view, and the walls that it makes.
        pub camera: CameraRules,
        /// How inputs are read.
        pub input: InputRules,
        /// Rounds and the clock.
        pub rounds: RoundRules,
        /// Damage, combos and knockback.
        pub hits: HitRules,
        /// Blocking and the guard gauge.
        pub guard: GuardRules,
        /// Throws and throw breaks.
        pub throws: ThrowRules,
        /// The super meter.
        pub meter: MeterRules,
        /// The dizzy gauge.
        pub dizzy: Gauge,
        /// The moves and reactions that the engine starts by itself.
        pub roles: Roles,
        /// What an overlap of two boxes means. A pair that is not listed means nothing.
        pub contacts: Vec<ContactRow>,
        /// What hits do to their victims, by name.
        pub reactions: Table<ReactionDef>,
        /// What is seen and heard when something happens, by occasion.
        #[serde(default)]
        pub cues: indexmap::IndexMap<Occasion, CueDef>,
        /// WAV or Ogg Vorbis files that every fighter can play, by name.
        #[serde(default)]
        pub sounds: Table<String>,
        /// Sparks that every fighter can show, by name.
        #[serde(default)]
        pub effects: Table<EffectDef>,
        /// The servers behind room codes.
        #[serde(default)]
        pub online: super::OnlineDef,
    }
}

table! {
    /// The view, and the walls that it makes.
    pub struct CameraRules {
        /// The view's width and height in world units, whatever the size of the window.
        pub view: Exactly<u16, 2>,
        /// How close to the view's edge a fighter's origin may come.
        pub margin: Decimal,
        /// The most that the camera moves in a tick.
        pub speed: Decimal,
        /// The most that the view rises to follow a jump.
        pub rise: Decimal,
        /// A fighter this close to the stage's wall occupies the corner, and nobody gets behind it.
        pub corner: Decimal,
    }
}

/// Leaves out the view's height and rise, which make no wall.
impl std::hash::Hash for CameraRules {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let Self { view: Exactly([width, _]), margin, speed, rise: _, corner } = self;
        (width, margin, speed, corner).hash(hasher);
    }
}

table! {
    /// How inputs are read. Times are in ticks.
    pub struct InputRules {
        /// The longest time from one direction of a motion to the next.
        pub step: u16,
        /// Another `step` for particular motions, such as `623 = 8`.
        #[serde(default)]
        pub steps: Table<u16>,
        /// The longest time from a motion's last direction to its button.
        pub button: u16,
        /// How long a direction is held to charge it.
        pub charge: u16,
        /// How long after its press a command can still start a move. Freezes do not count.
        pub buffer: u8,
        /// How far apart the presses of a chord such as `A+B` may be.
        pub chord: u8,
        /// The longest time between the presses of a mash such as `AAAA`.
        pub mash: u8,
        /// The distance between the fighters within which a `c.` input applies.
        pub close: Decimal,
        /// What left and right held together give.
        pub left_right: Socd,
        /// What up and down held together give.
        pub up_down: Socd,
    }
}

words! {
    /// What opposite directions held together give.
    pub enum Socd {
        /// Neither.
        Neutral = "neutral",
        /// The one pressed later.
        Last = "last",
        /// The one pressed earlier.
        First = "first",
        /// Up; for left and right, neither.
        Up = "up",
    }
}

table! {
    /// Rounds and the clock. Times are in ticks unless they say otherwise.
    #[derive(Hash)]
    pub struct RoundRules {
        /// Rounds needed to win the match. A drawn round counts for both players.
        pub wins: u8,
        /// The length of a round in seconds, or 0 for no clock.
        pub seconds: u16,
        /// The time before the fight begins.
        pub intro: u16,
        /// The freeze when a round is decided.
        pub freeze: u16,
        /// The slow motion after a knockout's freeze.
        pub slow_motion: u16,
        /// How many times slower that is.
        pub slowdown: u8,
        /// The longest wait for both fighters to come to rest before the win pose.
        pub settle: u16,
        /// The time for the win pose.
        pub pose: u16,
    }
}

table! {
    /// Damage, combos and knockback.
    #[derive(Hash)]
    pub struct HitRules {
        /// The percentage of its damage that each hit of a combo does. The last repeats.
        pub scaling: Vec<u16>,
        /// The percentage of its damage that a counter hit does.
        pub counter_damage: u16,
        /// Extra ticks of stun from a counter hit.
        pub counter_stun: u16,
        /// The juggle points that a launched or floored fighter can take before it cannot be hit.
        pub juggle_limit: u8,
        /// The ticks over which pushback slows to a stop.
        pub pushback_ticks: u16,
        /// Whether every clash spends both strikes, as a guard point spends the other's.
        pub clashes_spend: bool,
        /// The freeze when a clash spends a strike, or projectiles meet.
        pub clash_hitstop: u16,
    }
}

table! {
    /// Blocking and the guard gauge.
    pub struct GuardRules {
        /// A button that blocks, in place of holding back.
        pub button: Option<String>,
        /// When a fighter can block in the air.
        pub air: AirGuard,
        /// How near an attack makes `threatened` true, for proximity guard. 0 turns it off.
        pub proximity: Decimal,
        /// By class, the percentage of its damage that a blocked hit does.
        #[serde(default)]
        pub chip: Table<u16>,
        /// Whether chip damage can knock out.
        pub chip_knocks_out: bool,
        /// Blocked hits fill it; when it is full, the guard is crushed.
        pub gauge: Gauge,
    }
}

words! {
    /// When a fighter can block in the air.
    pub enum AirGuard {
        /// Not at all.
        Never = "never",
        /// Only when not rising.
        Falling = "falling",
        /// At any time.
        Always = "always",
    }
}

table! {
    /// A gauge that hits fill and time empties.
    #[derive(Copy, Hash)]
    pub struct Gauge {
        /// When it is full. 0 turns it off.
        pub size: Decimal,
        /// The percentage of a hit's damage that is added, up to a third of `size`, unless the hit gives its own amount.
        pub fill: u16,
        /// How much drains on each tick out of stun.
        pub drain: Decimal,
    }
}

table! {
    /// Throws and throw breaks.
    pub struct ThrowRules {
        /// Pressing one of these breaks a breakable hold.
        pub break_buttons: Vec<String>,
        /// Whether a box throw fails on a victim in the startup or active phase of a strike.
        pub lose_to_attacks: bool,
        /// Whether a box throw can take a victim in hit stun who has a throwable box.
        pub during_hitstun: bool,
        /// The ticks after any stun in which a fighter cannot be thrown.
        pub immunity: u8,
    }
}

table! {
    /// The super meter, in points.
    #[derive(Hash)]
    pub struct MeterRules {
        /// The points in one stock.
        pub stock: u16,
        /// How many stocks a fighter can hold.
        pub stocks: u8,
        /// The points at the start of a match.
        pub start: u16,
        /// Whether meter carries over into the next round.
        pub keep: bool,
        /// The percentage of a hit's damage that the attacker gains, unless the move cost meter.
        pub on_hit: u16,
        /// The same when the hit is blocked.
        pub on_block: u16,
        /// The percentage of a hit's damage that its victim gains, hit or blocking.
        pub on_receive: u16,
    }
}

table! {
    /// The moves and reactions that the engine starts by itself.
    pub struct Roles {
        /// The move of a fighter who is doing nothing.
        pub stand: String,
        /// The same with down held.
        pub crouch: String,
        /// The same in the air.
        pub fall: String,
        /// The move after an air move meets the floor.
        pub land: String,
        /// The move of a standing fighter who is crossed.
        pub turn: String,
        /// The move of a crouching fighter who is crossed.
        pub crouch_turn: String,
        /// The move of a fighter who is held by a throw.
        pub held: String,
        /// The move before a round.
        pub intro: String,
        /// The move after winning a round.
        pub win: String,
        /// The move after losing or drawing on time.
        pub lose: String,
        /// The reaction of a hit that names none.
        pub hit: String,
        /// The reaction to a knockout or dizzying hit that would not knock down by itself.
        pub knockout: String,
        /// The reaction when the guard gauge fills.
        pub guard_crush: String,
        /// The reaction after getting up with a full dizzy gauge.
        pub dizzy: String,
        /// The reaction of both fighters to a throw break.
        pub throw_break: String,
        /// The reaction of a victim who is let go without a release.
        pub dropped: String,
    }
}

table! {
    /// A row of the contact table.
    pub struct ContactRow {
        /// These kinds of box,
        pub this: Several<BoxKind>,
        /// overlapping these of the opponent's,
        pub other: Several<BoxKind>,
        /// give this.
        pub gives: Outcome,
    }
}

words! {
    /// What an overlap means.
    pub enum Outcome {
        /// The other is thrown.
        Throw = "throw",
        /// The other's strike is parried.
        Parry = "parry",
        /// Both get the `clashed` event; a guard point spends the other strike.
        Clash = "clash",
        /// The other, a projectile, loses durability or is reflected.
        ProjectileHit = "projectile_hit",
        /// The other is hit, or blocks.
        Hit = "hit",
        /// The fighters are pushed apart.
        Push = "push",
    }
}

table! {
    /// What a hit does to its victim. The fighter supplies only the move's pictures and boxes.
    #[derive(Default)]
    #[serde(default)]
    pub struct ReactionDef {
        /// The move that the victim shows. Default: the one with this reaction's name.
        #[serde(rename = "move")]
        pub shows: Option<String>,
        /// What state the victim is in.
        pub kind: ReactionKind,
        /// How many ticks it lasts. Left out: until the victim lands.
        pub stun: Option<u16>,
        /// How many ticks attacker and victim freeze.
        pub hitstop: u16,
        /// How far the victim slides away.
        pub pushback: Decimal,
        /// The ticks at the end of the stun in which the victim no longer slides.
        pub still: u16,
        /// The speed at which the victim flies: `[away, up]`.
        pub launch: Option<Point>,
        /// The pull on the victim in the air. Default: the fighter's own.
        pub gravity: Option<Decimal>,
        /// The reaction instead, if the victim is crouching.
        pub crouch: Option<String>,
        /// The reaction instead, if the victim is in the air.
        pub air: Option<String>,
        /// The reaction instead, if the victim is lying down. Default: `air`.
        pub floored: Option<String>,
        /// The reaction instead, if the hit is blocked.
        pub block: Option<String>,
        /// The reaction instead, on a counter hit.
        pub counter: Option<String>,
        /// The reaction that follows on meeting the floor.
        pub land: Option<String>,
        /// The reaction that follows on meeting a wall.
        pub wall: Option<String>,
        /// The reaction that follows when the stun ends.
        pub then: Option<String>,
        /// Kinds of box that the victim does not have meanwhile.
        pub without: Vec<BoxKind>,
        /// Later hits do their damage, but neither freeze nor restart this reaction.
        pub steady: bool,
        /// The sound of a hit with this reaction.
        pub sound: Option<String>,
        /// Its spark.
        pub effect: Option<String>,
        /// How far it shakes the screen.
        pub shake: u8,
    }
}

words! {
    /// The state of a fighter in a reaction.
    #[derive(Default)]
    pub enum ReactionKind {
        /// In hit stun: another hit continues the combo.
        #[default]
        Hit = "hit",
        /// In block stun: it can go on blocking.
        Block = "block",
        /// Lying down. It cannot be thrown, and stays here when knocked out.
        Floored = "floored",
        /// Getting up. It cannot be thrown, the combo is over, and a dizzy begins at the end.
        Getup = "getup",
        /// Helpless but not in a combo, and open to throws.
        Open = "open",
    }
}

words! {
    /// Something that happens in a match.
    pub enum Occasion {
        /// A round's intro begins.
        Round = "round",
        /// The fight begins.
        Fight = "fight",
        /// A hit catches an attack; shown as well as the hit's own cue.
        Counter = "counter",
        /// A throw takes hold.
        Throw = "throw",
        /// A throw is broken.
        ThrowBreak = "throw_break",
        /// A strike is parried.
        Parry = "parry",
        /// Two strikes or two projectiles meet.
        Clash = "clash",
        /// Armor takes a hit.
        Armor = "armor",
        /// A projectile is reflected.
        Reflect = "reflect",
        /// A guard is crushed.
        GuardCrush = "guard_crush",
        /// A fighter becomes dizzy.
        Dizzy = "dizzy",
        /// A `freeze` action stops the match.
        Freeze = "freeze",
        /// A fighter is knocked out.
        Ko = "ko",
        /// The clock runs out.
        TimeOut = "time_out",
    }
}

table! {
    /// Something to see and hear. It never affects the fight.
    #[derive(Default)]
    #[serde(default)]
    pub struct CueDef {
        /// The name of a sound.
        pub sound: Option<String>,
        /// The name of an effect.
        pub effect: Option<String>,
        /// Where the effect appears, from the origin or the point of contact.
        pub at: Option<Point>,
        /// How far the screen shakes.
        pub shake: u8,
    }
}

impl MeterRules {
    /// The points in a full meter.
    #[inline]
    pub fn get_capacity(&self) -> i32 {
        i32::from(self.stock) * i32::from(self.stocks)
    }
}
