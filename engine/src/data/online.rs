//! `[online]` in `game.toml`.

use super::table;

table! {
    /// The servers behind room codes. None is contacted until a player opens or joins a room.
    #[derive(Default)]
    pub struct OnlineDef {
        /// A `matchbox_server`, such as `wss://rooms.example.org`. Without one, players join only by address.
        pub server: Option<String>,
        /// STUN servers, such as `stun:stun.example.org:3478`. Players behind different routers need one.
        #[serde(default)]
        pub stun: Vec<String>,
        /// TURN servers, such as `turn:turn.example.org:3478` or, over TLS, `turns:turn.example.org:443`, which relay a match that finds no direct path.
        #[serde(default)]
        pub turn: Vec<String>,
        /// The TURN servers' user name.
        pub turn_username: Option<String>,
        /// Their password. Every player can read it.
        pub turn_password: Option<String>,
    }
}
