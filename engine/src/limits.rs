//! The stated limits. Data past one is refused on load; a match that reaches one reports it.

macro_rules! limits {
    ($($name:ident: $type:ty = $value:expr, $what:literal;)*) => {
        $(#[doc = $what] pub const $name: $type = $value;)*

        /// Every limit with its value, for the reference.
        pub const ALL: &[(&str, u64)] = &[$(($what, $name as u64)),*];
    };
}

limits! {
    TEXT_BYTES: u64 = 4 << 20, "Bytes in a TOML file";
    ASSET_BYTES: u64 = 128 << 20, "Bytes in an image or a sound";
    IMAGE_SIDE: u32 = 16_384, "Pixels along a side of an image";
    IMAGE_PIXELS: u64 = 1 << 26, "Pixels in an image";
    SOUND_SAMPLES: u64 = 1 << 25, "Samples in a channel of a sound or a piece of music: 11 minutes at 48 kHz";
    FILES: usize = 200_000, "Files in a game";
    GAME_ID_BYTES: usize = 64, "Bytes in a game's `id`";
    BUTTONS: usize = 8, "Buttons of a game, and inputs of a move";
    CLASSES: usize = 32, "Classes";
    TABLE_ENTRIES: usize = 10_000, "Reactions, poses, sheets, sounds or effects, each";
    LAYERS: usize = 64, "Layers of a stage";
    MOVES: usize = 4_000, "Moves of a fighter";
    FRAMES: usize = 2_000, "Frames of a move";
    FRAME_TICKS: u16 = 10_000, "Ticks of a frame";
    BOXES: usize = 64, "Boxes of one kind on a frame";
    HITS: usize = 32, "Hits of a move";
    CANCELS: usize = 32, "Entries in a move's cancel list";
    RULES: usize = 256, "Rules of a move or a fighter, and actions of a rule";
    MOTION_STEPS: usize = 16, "Directions in a motion";
    VARIABLES: usize = 32, "Variables of a fighter";
    MOVE_VARIABLES: usize = 4, "Variables of a move";
    EXPRESSION_TOKENS: usize = 512, "Names, numbers and signs in an expression";
    EXPRESSION_DEPTH: usize = 32, "Nesting of an expression";
    INHERITANCE_DEPTH: usize = 16, "Length of a chain of `extends`";
    CPU_ROWS: usize = 128, "Rows of a CPU's table";
    CPU_RESPONSES: usize = 64, "Responses of a row";
    CPU_STEPS: usize = 64, "Steps of a response";
    DISTANCE: i32 = 4_096, "Size of a distance or other decimal, either way";
    SPEED: i32 = 512, "Speed, in units a tick";
    SPAWNED: usize = 8, "Projectiles and assists of one player at a time";
    GOTOS: usize = 8, "`goto` and `seek` actions of one body in a row, within a tick";
    CUES: usize = 32, "Cues in one tick";
    FROZEN_TICKS: u16 = 600, "Consecutive frozen ticks";
    COMBOS: usize = 1_000, "Combos in a fighter's combos.toml";
    ROUTE_STEPS: usize = 100, "Steps of a route";
    HIDDEN_UNITS: usize = 128, "Hidden units of a learned CPU";
    RUN_TICKS: u32 = 1_000_000, "Ticks in a run without a window";
}
