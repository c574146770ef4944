//! A session's past: rewinding, replaying under new rules, and the dummy.

mod dummy;
mod long_effects;
mod past;

use kumite_engine::input::parse_script;
use kumite_engine::{Facing, Fix, Input, Mode, Rules, Setup, Source};
use kumite_runtime::loader::Change;
use kumite_runtime::{Loader, Session};
use std::path::Path;
use std::sync::LazyLock;

/// Startup 8 and +3 on hit. REACH and DAMAGE differ between versions.
const HEAVY: &str = r#"input = "5C"
frames = [{ ticks = 7 }, { ticks = 3, attack = [[10, 52, REACH, 14]] }, { ticks = 14 }]
hits.main = { damage = DAMAGE, reaction = "heavy_high", hitstop = 10, hitstun = 19 }
"#;

/// A fighter against itself, in three versions: its heavy falls short, reaches, and reaches and hurts more.
static VERSIONS: LazyLock<[Rules; 3]> = LazyLock::new(|| {
    let mut loader = Loader::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))).unwrap();
    let change =
        |path: &str, text: &str| Change { path: path.into(), source: Some(Source::Text(text.into())) };
    [("20", "80"), ("200", "80"), ("200", "120")].map(|(reach, damage)| {
        loader.apply(vec![
            change("characters/probe/fighter.toml", "format = 1\nextends = \"common\"\n"),
            change(
                "characters/probe/moves/heavy.toml",
                &HEAVY.replace("REACH", reach).replace("DAMAGE", damage),
            ),
        ]);
        loader.game().versus(["probe"; 2], None).unwrap()
    })
});

fn practice() -> Setup {
    Setup { mode: Mode::Practice { meter: 0 }, distance: Some(Fix::from_num(90)), ..Setup::default() }
}

fn script(text: &str) -> Vec<Input> {
    parse_script(text, &VERSIONS[0].game.file.buttons, Facing::Right).unwrap()
}

/// A session in which the first player has held this.
fn played(version: usize, text: &str) -> Session {
    let mut session = Session::new(VERSIONS[version].clone(), practice());
    for input in script(text) {
        session.advance([input, Input::NONE]);
    }
    session
}

fn damage_taken(session: &Session) -> i32 {
    session.rules().fighters[1].health - session.state().sides[1].health
}
