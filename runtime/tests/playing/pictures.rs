use crate::{scratch_game, write};
use image::{Rgba, RgbaImage};
use kumite_runtime::Loader;
use kumite_runtime::draw::{Textures, film_move};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 128]);

/// The frames of a move on a sheet of this image, each as rows of letters.
fn filmed(image: &RgbaImage, sheet: &str, frames: &[&str]) -> Vec<String> {
    let game = scratch_game();
    image.save(game.path().join("characters/probe/art.png")).unwrap();
    write(
        game.path(),
        "characters/probe/fighter.toml",
        format!("format = 1\nextends = 'common'\n[sheets.art]\nimage = '.\\ART.png'\n{sheet}"),
    );
    let frames: String = frames.iter().map(|frame| format!("[[frames]]\nticks = 1\n{frame}\n")).collect();
    write(game.path(), "characters/probe/moves/shown.toml", frames);
    let loader = Loader::open(game.path()).unwrap();
    assert_eq!(loader.game().errors().next().map(ToString::to_string), None);
    let fighter = &loader.game().fighters["probe"];
    let film = film_move(
        &mut Textures::new(loader.folder()),
        fighter,
        fighter.get(fighter.find("shown").unwrap()),
        false,
    )
    .unwrap();
    let letter = |pixel: &Rgba<u8>| {
        [(RED, 'r'), (BLUE, 'b'), (Rgba([0; 4]), '.')]
            .into_iter()
            .find(|it| it.0 == *pixel)
            .map_or('?', |it| it.1)
    };
    let rows = |image: &RgbaImage| {
        image.rows().map(|row| row.map(letter).collect::<String>()).collect::<Vec<_>>().join("/")
    };
    film.0.iter().map(|(image, _)| rows(image)).collect()
}

/// `rrb` over `rrr`, the last pixel magenta.
fn art() -> RgbaImage {
    RgbaImage::from_fn(3, 2, |x, y| {
        [[RED, RED, BLUE], [RED, RED, Rgba([255, 0, 255, 255])]][y as usize][x as usize]
    })
}

#[test]
fn a_frame_is_rendered_pixel_for_pixel_whatever_its_scale() {
    assert_eq!(filmed(&art(), "key = '#ff00ff'\nscale = 2.7", &["sprite = 'art'"]), ["rrb/rr."]);
    assert_eq!(filmed(&art(), "key = '#ff00ff'\nfaces_left = true", &["sprite = 'art'"]), ["brr/.rr"]);
}

#[test]
fn trimmed_frames_of_different_widths_flip_about_the_origin() {
    let sheet = "rects.wide = { rect = [0, 0, 3, 1], origin = [1, 1] }\nrects.narrow = { rect = [1, 0, 2, 1], origin = [0, 1] }";
    let frames = [
        "sprite = 'art:wide'",
        "sprite = 'art:narrow'",
        "sprite = 'art:wide'\nflip = 'x'",
        "sprite = 'art:narrow'\nflip = 'x'",
    ];
    assert_eq!(filmed(&art(), sheet, &frames), [".rrb", "..rb", "brr.", "br.."]);
}

#[test]
fn a_sprite_stored_on_its_side_is_stood_up_and_a_frame_can_turn_it_back() {
    let sheet = "key = '#ff00ff'\nrects.up = { rect = [0, 0, 2, 3], origin = [0, 0], rotated = true }";
    assert_eq!(filmed(&art(), sheet, &["sprite = 'art:up'"]), ["b./rr/rr"]);
    assert_eq!(filmed(&art(), sheet, &["sprite = 'art:up'\nrotate = -90"]), ["rrb/rr."]);
}

#[test]
fn a_changed_picture_shows_and_a_half_saved_one_does_not_blank_it() {
    let (game, path) = (scratch_game(), "characters/probe/art.png");
    art().save(game.path().join(path)).unwrap();
    let mut textures = Textures::new(Loader::open(game.path()).unwrap().folder());
    assert_eq!(textures.pixels(path).unwrap().to_rgba()[(0, 0)], RED);
    write(game.path(), path, b"\x89PNG");
    textures.reload(path);
    assert_eq!(textures.pixels(path).unwrap().to_rgba()[(0, 0)], RED);
    RgbaImage::from_pixel(3, 2, BLUE).save(game.path().join(path)).unwrap();
    textures.reload(path);
    assert_eq!(textures.pixels(path).unwrap().to_rgba()[(0, 0)], BLUE);
}
