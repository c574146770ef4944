//! `characters/<id>/combos.toml`.

use super::table;

table! {
    /// `characters/<id>/combos.toml`: routes that must work, or must not. They are the fighter's
    /// combo tests and its trials. The file is not inherited.
    pub struct CombosFile {
        /// The version of the format: 1.
        pub format: Option<u32>,
        /// Trials are offered in this order.
        #[serde(default)]
        pub combos: Vec<ComboDef>,
    }
}

table! {
    /// A route, its set-up, and what is expected of it.
    #[derive(Default)]
    pub struct ComboDef {
        /// The name that players see. Default: the route.
        pub name: Option<String>,
        /// Inputs joined by `,` for a link, `xx` or `~` for a cancel, or `>` for either, as in
        /// `j.D, c.C > 236A`.
        pub route: String,
        /// False if no timing may make it combo. Default: true.
        pub works: Option<bool>,
        /// The health that it must take.
        pub damage: Option<u32>,
        /// What the combo counter must reach.
        pub hits: Option<u16>,
        /// Meter at the start, in points.
        pub meter: Option<u32>,
        /// Whether the victim starts with its back to the wall.
        pub corner: Option<bool>,
        /// How far apart the two start. Default: any distance from which it works.
        pub distance: Option<u16>,
        /// The victim's id. Default: the same fighter.
        pub against: Option<String>,
        /// Whether the victim is crouching.
        pub crouching: Option<bool>,
        /// False keeps a route that works out of the players' trials. Default: true.
        pub trial: Option<bool>,
        /// Advice that is shown with the trial.
        pub hint: Option<String>,
    }
}

impl ComboDef {
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.route)
    }

    pub fn must_work(&self) -> bool {
        self.works != Some(false)
    }
}
