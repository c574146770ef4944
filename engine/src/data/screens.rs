//! `screens.toml`.

use super::{Color, Exactly, Phrase, Table, table, words};
use indexmap::IndexMap;

table! {
    /// `screens.toml`: how the game looks and reads to its players. None of it changes a fight. Any colour, HUD area
    /// or text that is left out is the starter game's.
    #[derive(Default)]
    #[serde(default)]
    pub struct ScreensFile {
        /// The version of the file format: 1.
        pub format: Option<u32>,
        /// A TrueType or OpenType file for all text. An exported game carries it.
        pub font: Option<String>,
        /// Another, for the title, headings and announcements. Default: `font`.
        pub heading_font: Option<String>,
        /// The title screen, and what is behind every menu.
        pub title: TitleDef,
        /// WAV or Ogg Vorbis files that the menus play.
        pub sounds: IndexMap<MenuSound, String>,
        /// The ladder of CPU opponents.
        pub arcade: ArcadeDef,
        /// The colours of menus and the HUD.
        pub colors: IndexMap<Tone, Color>,
        /// Where each part of the HUD is, and its art.
        pub hud: IndexMap<HudPart, HudDef>,
        /// Everything that the game says. A word in braces, as in `{name}`, is filled in.
        pub text: IndexMap<Phrase, String>,
        /// What players call the game's classes of move. Default: the class as it is.
        pub classes: Table<String>,
        /// Images that are shown in place of announcements, such as `fight` and `knockout`.
        pub pictures: IndexMap<Announcement, String>,
    }
}

table! {
    /// The title screen, and what is behind every menu.
    #[derive(Default)]
    #[serde(default)]
    pub struct TitleDef {
        /// An image that is shown in place of the game's name.
        pub logo: Option<String>,
        /// The stage behind the menus. Default: the game's own.
        pub stage: Option<String>,
        /// An image that fills the screen in place of that stage.
        pub background: Option<String>,
        /// A WAV or Ogg Vorbis file, played in a loop. Default: that stage's.
        pub music: Option<String>,
    }
}

table! {
    /// The ladder of CPU opponents.
    #[derive(Default)]
    #[serde(default)]
    pub struct ArcadeDef {
        /// The most opponents that are drawn by lot, before those of `last`. Default: 6.
        pub fights: Option<u8>,
        /// Fighters who always come at the end, in this order.
        pub last: Vec<String>,
    }
}

table! {
    /// A part of the HUD. The second player's is a mirror image of the first's.
    #[derive(Default)]
    #[serde(default)]
    pub struct HudDef {
        /// Start, top, end and bottom, on a screen 240 high. Start and end count inward from the player's own edge, or
        /// if negative outward from the middle. A bar fills from its start. An area with no height hides the part.
        pub area: Option<Exactly<i16, 4>>,
        /// An image behind it, in place of the plain track.
        pub back: Option<String>,
        /// An image for what is filled: a bar, or the mark of a round that is won.
        pub fill: Option<String>,
        /// An image over it.
        pub frame: Option<String>,
        /// How far `back` and `frame` reach beyond the area.
        pub border: u8,
    }
}

words! {
    /// A part of the HUD.
    pub enum HudPart {
        /// The health bar.
        Health = "health",
        /// The guard gauge.
        Guard = "guard",
        /// The dizzy gauge.
        Dizzy = "dizzy",
        /// The bar of the stock that is being filled.
        Meter = "meter",
        /// The count of full stocks.
        Stocks = "stocks",
        /// The fighter's face.
        Portrait = "portrait",
        /// The fighter's name.
        Name = "name",
        /// The mark of the first round won. The rest follow on from its end.
        Rounds = "rounds",
        /// The combo counter, with its damage and words such as "counter" under it.
        Combo = "combo",
        /// The clock. It reaches as far past the middle as its start is before it.
        Clock = "clock",
    }
}

words! {
    /// What a colour is for.
    pub enum Tone {
        /// Most text.
        Text = "text",
        /// Hints, and what cannot be chosen.
        Faint = "faint",
        /// The title, the cursor and whatever stands out.
        Accent = "accent",
        /// Around letters and bars.
        Outline = "outline",
        /// Behind menus.
        Panel = "panel",
        /// The empty part of a bar.
        Track = "track",
        /// The health that is left.
        Health = "health",
        /// The same, below a quarter.
        HealthLow = "health_low",
        /// What a combo has taken, the dizzy gauge, and bad news.
        Damage = "damage",
        /// The meter and the guard gauge.
        Meter = "meter",
        /// Good news.
        Good = "good",
        /// The first player's cursor.
        First = "player_1",
        /// The second player's.
        Second = "player_2",
    }
}

words! {
    /// When a menu makes a sound.
    pub enum MenuSound {
        /// The cursor moves, or a value changes.
        Move = "move",
        /// Something is chosen.
        Confirm = "confirm",
        /// A screen is left.
        Back = "back",
    }
}

words! {
    /// Large words in the middle of a match.
    pub enum Announcement {
        /// Before a round that decides the match.
        FinalRound = "final_round",
        /// A round begins.
        Fight = "fight",
        /// The clock ran out.
        TimeUp = "time_up",
        /// One fighter is knocked out.
        Knockout = "knockout",
        /// Both are.
        DoubleKnockout = "double_knockout",
        /// Nobody won.
        Draw = "draw",
    }
}
