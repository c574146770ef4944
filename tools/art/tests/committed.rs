//! The committed sprites and their declarations still come from the designs.

use std::{fs, io::Cursor, path::Path};

use kumite_art::{Design, Sheet, declarations};

fn indices(png: Vec<u8>) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    assert_eq!(reader.info().color_type, png::ColorType::Indexed);
    let mut indices = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut indices).unwrap();
    indices
}

/// One sheet stands for the rest, because drawing them all unoptimised takes minutes.
#[test]
fn each_figure_draws_its_committed_turn() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let ids = Design::ids(folder).unwrap();
    assert!(!ids.is_empty());
    for id in ids {
        let design = Design::load(folder, &id).unwrap();
        let sheet = Sheet::draw(&design, "turn").unwrap();
        let fighter = folder.join("../../characters").join(&id);
        let drawn = indices(sheet.strip().png(&design).unwrap());
        let committed = indices(fs::read(fighter.join("sprites/turn.png")).unwrap());
        assert_eq!(drawn.len(), committed.len(), "{id}");
        // Sines round differently from one platform to the next, which can move a pixel or two.
        let moved = drawn.iter().zip(&committed).filter(|(a, b)| a != b).count();
        assert!(moved < 20, "{id}: {moved} pixels differ; run `kumite-art draw {id}`");

        let declared: toml::Table = declarations(&design, &[sheet]).unwrap().parse().unwrap();
        let file: toml::Table = fs::read_to_string(fighter.join("fighter.toml")).unwrap().parse().unwrap();
        for key in ["image", "cell", "origin"] {
            assert_eq!(file["sheets"]["turn"][key], declared["sheets"]["turn"][key], "{id}");
        }
    }
}
