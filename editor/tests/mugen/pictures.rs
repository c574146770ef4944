//! Sprites, palettes and actions.

use crate::packing::{self, ENCODINGS, Sprite, Stored, color, sprite};
use crate::scratch::{Guest, starter};
use crate::tester;
use kumite_engine::data::{Blend, BoxKind};
use kumite_engine::rules::Ending;

fn lone(name: &'static str, bytes: impl Into<Vec<u8>>) -> Guest {
    Guest::import(&tester::folder(&vec![(name, bytes.into())]).path().join(name))
}

/// What is under a clear pixel does not matter.
fn visible(colors: &[u8]) -> Vec<&[u8]> {
    colors.chunks(4).map(|color| if color[3] == 0 { &[] } else { color }).collect()
}

#[test]
fn every_encoding_of_version_2_gives_the_same_pixels() {
    let mut sprites: Vec<_> = (0..).zip(ENCODINGS).map(|(group, stored)| sprite(group, 3, stored)).collect();
    sprites.push(Sprite { axis: [-5, 7], ..sprite(20, 3, Stored::Link(5)) });
    let guest = lone("art.sff", packing::sff2(&sprites));
    for sprite in &sprites {
        let (pixels, origin) = guest.sprite(sprite.key[0].into(), 3, 0);
        let mut wanted = sprite.colors(4);
        if matches!(sprite.stored, Stored::Raw24 | Stored::Png24) {
            wanted.chunks_mut(4).for_each(|color| color[3] = 255);
        }
        assert!(visible(&pixels) == visible(&wanted), "{:?}", sprite.stored);
        assert_eq!((pixels.dimensions(), origin), ((41, 45), sprite.axis.map(f32::from)));
    }
    assert!(guest.imported.animations.is_empty() && !guest.shows_the_mannequin());
}

#[test]
fn palettes_recolour_the_body_and_nothing_else() {
    let effect = Sprite { palette: 2, ..sprite(0, 1, Stored::Rle8) };
    let guest = lone("art.sff", packing::sff2(&[sprite(0, 0, Stored::Lz5), effect]));
    let shown = |image| [0, 1, 2].map(|palette| guest.sprite(0, image, palette).0[(0, 1)].0[..3].to_vec());
    assert_eq!(shown(0), [0, 1, 1].map(|palette| color(palette, 9)));
    assert_eq!(shown(1), [color(2, 9); 3]);
}

#[test]
fn version_1_takes_its_colours_from_the_act_files_in_the_preferred_order() {
    let own = |group, image| Sprite { palette: 3, ..sprite(group, image, Stored::Raw) };
    let mut bright = sprite(0, 1, Stored::Raw);
    bright.indices[50..60].copy_from_slice(&[0xc0, 0xff, 0xff, 0xc1, 0x40, 0x80, 0xc5, 0xc5, 0xc5, 0xbf]);
    let body = [sprite(0, 0, Stored::Raw), bright.clone(), sprite(0, 2, Stored::Link(3))];
    let sprites =
        [&[sprite(9000, 0, Stored::Raw), own(9000, 1)][..], &body, &[own(50, 0), own(50, 1)]].concat();
    let def = "[info]\npal.defaults = 2\n[FILES]\nSprite = a.sff\npal1 = one.act\npal2 = .\\TWO.ACT";
    let acts = [("one.act", packing::act(1)), ("two.act", packing::act(2))];
    let files = [vec![("a.def", def.into()), ("a.sff", packing::sff1(&sprites))], acts.into()].concat();
    let guest = Guest::import(tester::folder(&files).path());
    assert_eq!([guest.indices(0, 1), guest.indices(0, 2)], [bright.indices.clone(), bright.indices]);
    let shown =
        |group, image| [0, 1].map(|palette| guest.sprite(group, image, palette).0[(0, 1)].0[..3].to_vec());
    assert_eq!(shown(0, 0), [color(2, 9), color(1, 9)]);
    assert_eq!([shown(9000, 1), shown(50, 1)], [[color(3, 9); 2]; 2]);
    assert!(guest.fighter().art.portrait.is_some());
    assert_eq!(lone("a.sff", packing::sff1(&sprites)).sprite(0, 0, 0).0[(0, 1)].0[..3], color(0, 9));
}

const ACTIONS: &str = "\
[begin action 7]
Clsn2Default: 1
 Clsn2[0] = 10, 0, -10, -50
0,0, 3,-4, 5, VH, AS128D256, 2, 0.5, 90
Clsn1: 1
 Clsn2 [0] = 0, -40, 30, -30
Clsn2: 0
Interpolate Offset
0,0, 0,0, 0
LoopStart
-1,0, 0,0, 6
[Begin Action 8]
[Begin Action 9]
0,0, 0,0, 2, , AS64D192
0,5, 0,0, -1
[Begin Action 7]
0,0, 0,0, 1
";

#[test]
fn an_action_keeps_its_frames_boxes_and_transforms() {
    let sprites = packing::sff2(&[sprite(0, 0, Stored::Raw)]);
    let guest = Guest::import(tester::folder(&vec![("a.air", ACTIONS.into()), ("a.sff", sprites)]).path());
    let (action, boxes) = (guest.action(7), |frame: usize| {
        let boxes = guest.action(7).frames[frame]
            .boxes
            .iter()
            .filter(|it| matches!(it.0, BoxKind::Attack | BoxKind::Hurt));
        boxes.map(|(kind, rect)| (*kind, rect.min.to_f32(), rect.max.to_f32())).collect::<Vec<_>>()
    });
    assert_eq!(Vec::from_iter(action.file.frames.iter().map(|it| it.ticks)), [5, 1, 5]);
    assert_eq!(action.ending, Ending::LoopFrom(2));
    assert_eq!([boxes(0), boxes(2)], [[(BoxKind::Hurt, [-10.0, 0.0], [10.0, 50.0])]; 2]);
    assert_eq!(boxes(1), [(BoxKind::Attack, [0.0, 30.0], [30.0, 40.0])]);
    let picture = action.frames[0].picture.unwrap();
    assert_eq!((picture.offset, picture.scale, picture.rotate), ([3.0, 4.0], [-2.0, -0.5], 90.0));
    assert_eq!((picture.blend, picture.opacity), (Blend::Add, 0.5));
    assert!(action.frames[2].picture.is_none());
    for action in [guest.action(8), guest.action(9)] {
        let picture = action.frames[0].picture.unwrap();
        assert_eq!((action.ending, picture.blend, picture.opacity), (Ending::Hold, Blend::Normal, 0.25));
    }
    let lines: Vec<_> = guest.imported.skipped.iter().map(|it| it.line.unwrap()).collect();
    assert_eq!(lines, [8, 9, 15, 16]);
}

#[test]
fn a_lone_air_file_gives_boxes_and_timing() {
    let guest = lone("A.AIR", ACTIONS);
    let kept = guest.imported.animations.iter().map(|it| (&*it.name, it.frames));
    assert_eq!(Vec::from_iter(kept), [("7", 3), ("8", 2), ("9", 2)]);
    assert!(guest.action(7).strikes && guest.shows_the_mannequin());
}

/// `KUMITE_BIG_CHARACTER=5000:some/folder` also writes one of that many sprites there, to be timed.
#[test]
fn a_large_character_reports_its_progress() {
    let files = |count: u16| {
        let enlarged = |small: Sprite| {
            let indices =
                (0..135).flat_map(|y| (0..123).map(move |x| y / 3 * 41 + x / 3)).map(|it| small.indices[it]);
            Sprite { size: [123, 135], indices: indices.collect(), ..small.clone() }
        };
        let sprites = (0..count)
            .map(|index| enlarged(sprite(index / 10, index % 10, ENCODINGS[3 + usize::from(index % 4)])));
        let frames = |group| {
            String::from_iter(
                (0..10).map(|image| format!("Clsn2: 1\nClsn2[0] = 0,0,{image},-90\n{group},{image},0,0,3\n")),
            )
        };
        let actions: String =
            (0..count / 10).map(|group| format!("[Begin Action {group}]\n{}", frames(group))).collect();
        vec![("big.sff", packing::sff2(&Vec::from_iter(sprites))), ("big.air", actions.into())]
    };
    if let Some((count, folder)) = std::env::var("KUMITE_BIG_CHARACTER").unwrap_or_default().split_once(':') {
        tester::write(folder.as_ref(), &files(count.parse().unwrap()));
    }
    let (source, progress) = (tester::folder(&files(200)), kumite::progress::Progress::hidden());
    let imported = kumite::import::mugen::import(source.path(), starter().1.game(), &progress).unwrap();
    assert_eq!((imported.animations.len(), progress.share()), (20, 1.0));
}
