use crate::window::Window;
use crate::{repository, scratch_game, write};
use kumite_engine::data::{HudPart, Phrase, Tone};
use kumite_engine::rules::Screens;
use kumite_runtime::Loader;
use std::path::Path;

/// From Debian's fonts-wqy-microhei, which `./dev test` installs.
const CHINESE_FONT: &str = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";

fn problems(game: &Path) -> Vec<String> {
    Loader::open(game).unwrap().game().diagnostics.iter().map(|found| found.brief()).collect()
}

#[test]
fn the_starter_game_has_every_word_colour_and_area() {
    let loader = Loader::open(&repository()).unwrap();
    let file = &loader.game().screens.file;
    assert_eq!(
        [file.text.len(), file.colors.len(), file.hud.len()],
        [Phrase::ALL.len(), Tone::ALL.len(), HudPart::ALL.len()]
    );
    assert_eq!(Screens::default().say(Phrase::Rematch), "Rematch");
}

#[test]
fn a_name_that_looks_like_a_blank_stays_a_name() {
    let values: [(&str, &dyn std::fmt::Display); 2] = [("number", &"{total}"), ("total", &3)];
    assert_eq!(Screens::default().fill(Phrase::LadderFight, &values), "Fight {total} of 3");
}

/// The harness panics on a letter that no font has, so passing shows that the game's own font is used.
#[test]
#[ignore = "needs the WenQuanYi Micro Hei font"]
fn the_game_is_translated_with_its_own_chinese_font() {
    let font = std::fs::read(CHINESE_FONT).expect(CHINESE_FONT);
    let game = scratch_game();
    write(game.path(), "Fonts/Hei.ttc", font);
    let text = "\u{feff}format = 1\r\nfont = 'fonts\\hei.ttc'\r\n[text]\r\nversus = \"对战\"\r\nround = \"第{number}回合\"\r\n";
    write(game.path(), "screens.toml", text);
    assert_eq!(problems(game.path()), [""; 0]);
    let mut window = Window::title(game.path());
    window.choose("对战");
    window.confirm_until("fight");
    window.harness.run_steps(5);
}

#[test]
fn hud_art_is_drawn_in_place_of_the_plain_bars() {
    let game = scratch_game();
    let textured = |game: &Path| {
        let mut window = Window::versus(game);
        window.harness.run_steps(2);
        window.harness.output().shapes.iter().filter(|it| matches!(it.shape, egui::Shape::Mesh(_))).count()
    };
    let plain = textured(game.path());
    let image = "\"stages/dojo/sky.png\"";
    write(
        game.path(),
        "screens.toml",
        format!("format = 1\n[hud]\nhealth = {{ fill = {image}, frame = {image} }}\n"),
    );
    assert_eq!(textured(game.path()), plain + 4);
}

#[test]
fn mistakes_are_named_and_the_game_still_plays() {
    let game = scratch_game();
    write(game.path(), "fonts/bad.ttf", "not a font");
    for (text, wanted) in [
        ("font = \"fonts/bad.ttf\"", "screens.toml:2: `fonts/bad.ttf` cannot be read: it is not a TrueType"),
        ("font = \"../../font.ttf\"", "outside the game's folder"),
        (
            "[text]\nversu = \"x\"",
            "screens.toml:3: `versu` is not one of the choices here; did you mean `versus`?",
        ),
        ("[text]\nwins = \"{nmae} won\"", "nothing fills in `{nmae}`"),
        ("[title]\nlogo = \"stages/dojo/skyy.png\"", "did you mean `stages/dojo/sky.png`?"),
    ] {
        write(game.path(), "screens.toml", format!("format = 1\n{text}\n"));
        let found = problems(game.path());
        assert!(found.len() == 1 && found[0].contains(wanted), "{found:?}");
        assert!(Window::title(game.path()).says("Versus"));
    }
}
