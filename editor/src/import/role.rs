//! What an animation is for, from what artists call it.

use super::names::words;
use serde::{Deserialize, Serialize};

macro_rules! roles {
    ($($role:ident = $sheet:literal, $ticks:literal, $names:literal;)*) => {
        /// A place among the shared moves.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Role { $(#[serde(rename = $sheet)] $role,)* }

        impl Role {
            pub const ALL: &[Self] = &[$(Self::$role),*];

            /// The name of the sheet that the shared moves look for.
            pub fn sheet(self) -> &'static str {
                match self { $(Self::$role => $sheet,)* }
            }

            /// The length of a frame whose source gives none.
            pub fn usual_ticks(self) -> u16 {
                match self { $(Self::$role => $ticks,)* }
            }

            fn names(self) -> &'static str {
                match self { $(Self::$role => $names,)* }
            }
        }
    };
}

roles! {
    Idle = "idle", 8, "idle idling stand standing stance neutral breathing";
    Walk = "walk", 6, "walk walking forward walkforward go move moving";
    WalkBack = "walk_back", 6, "walkback walkbackward walkbackwards backwalk backward backwards";
    Run = "run", 5, "run running sprint dash forwarddash";
    Backstep = "backstep", 5, "backstep backdash dashback backwarddash";
    Roll = "roll", 5, "roll rolling dodge";
    Turn = "turn", 5, "turn turnaround";
    Crouch = "crouch", 8, "crouch crouching crouched crouchidle duck ducking squat";
    Jump = "jump", 6, "jump jumping jumpup leap goingup";
    Flip = "flip", 5, "flip somersault jumpforward";
    Fall = "fall", 6, "fall falling jumpfall jumpdown goingdown";
    Block = "block", 6, "block blocking guard guarding defend defense defence standguard standblock";
    CrouchBlock = "crouch_block", 6, "crouchblock crouchguard blockcrouch guardcrouch blocklow lowblock";
    Hit = "hit", 5, "hit hurt takehit gethit hitstun damage damaged takedamage pain flinch";
    AirHit = "air_hit", 6, "airhit airhurt knockback launched";
    Death = "death", 7, "death dead die dying dies ko knockout knockdown";
    Getup = "getup", 6, "getup standup wakeup";
    Crush = "crush", 8, "crush guardcrush guardbreak";
    Dizzy = "dizzy", 10, "dizzy stun stunned dazed";
    Intro = "intro", 8, "intro appear entrance spawn";
    Win = "win", 8, "win victory celebrate";
    Lose = "lose", 10, "lose defeat defeated";
}

const ATTACKS: &str = "attack attacks attacking atk punch punching kick kicking jab slash slashing strike \
    stab swing thrust uppercut hook sweep shoot shooting shot cast throw throwing melee combo special smash";

/// Whether the name is an attack's, which has no role whatever else it says: `jump kick`.
pub fn is_attack(name: &str) -> bool {
    words(name).iter().any(|word| ATTACKS.split_whitespace().any(|attack| word.ends_with(attack)))
}

/// Whether the name says what a fighter does, and not only who it is.
pub fn is_action(name: &str) -> bool {
    is_attack(name) || Role::called(name).is_some()
}

impl Role {
    /// The role that a name stands for, with how many of its letters say something else.
    pub fn called(name: &str) -> Option<(Self, usize)> {
        let words = words(name);
        let phrases = (1..=3).flat_map(|length| words.windows(length).enumerate());
        let known = phrases.filter_map(|(start, phrase)| {
            let joined = phrase.concat();
            let role = Self::ALL.iter().find(|role| role.names().split(' ').any(|it| it == joined))?;
            // The longest phrase, and then the last: what comes first is often the fighter's name.
            Some(((phrase.len(), start), *role, joined.len()))
        });
        let (_, role, letters) = known.max().filter(|_| !is_attack(name))?;
        Some((role, words.concat().len() - letters))
    }
}
