//! Real characters, against figures that were worked out from their files by other means.

use crate::sample_files::find_sample;
use crate::scratch::Guest;
use kumite_engine::data::BoxKind;
use kumite_engine::rules::Move;

/// The group and image, the size, the axis, and the CRC-32 of the indices.
type Figures = ([i32; 2], [u32; 2], [i32; 2], u32);

const VERSION_1: [Figures; 5] = [
    ([0, 0], [47, 106], [18, 105], 0xfd2ac9e0),
    ([200, 1], [61, 106], [14, 105], 0x298ab4ad),
    ([9000, 0], [25, 25], [0, 0], 0x9fec69b7),
    ([9000, 1], [120, 140], [0, 0], 0x2d681746),
    ([5001, 0], [53, 106], [20, 50], 0x1dce7652),
];
const VERSION_2: [Figures; 5] = [
    ([0, 0], [47, 106], [18, 105], 0x9300d25c),
    ([200, 1], [61, 106], [14, 105], 0xf4e12b18),
    ([9000, 0], [25, 25], [0, 0], 0x899f1fac),
    ([9000, 1], [120, 140], [0, 0], 0x2d681746),
    ([5001, 0], [53, 106], [20, 50], 0x930eb48b),
];
const LARGE: [Figures; 5] = [
    ([0, 0], [188, 424], [72, 420], 0x7732d53d),
    ([200, 1], [244, 424], [56, 420], 0x394ba219),
    ([9000, 0], [100, 100], [0, 0], 0x0e6de778),
    ([9000, 1], [480, 560], [0, 0], 0x22bbabee),
    ([5001, 0], [212, 424], [80, 200], 0x56d0b249),
];

fn crc_32(bytes: &[u8]) -> u32 {
    let bit = |crc: u32, _| crc >> 1 ^ if crc & 1 == 1 { 0xedb88320 } else { 0 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit))
}

/// `commonest` is the index that the standing sprite has most of, and its colour.
fn assert_sprites(guest: &Guest, count: usize, figures: [Figures; 5], commonest: (u8, [u8; 3])) {
    let groups = guest.fighter().file.sheets.iter().filter(|it| it.0.starts_with("group_"));
    assert_eq!(groups.map(|it| it.1.rects.len()).sum::<usize>(), count);
    for ([group, image], size, axis, crc) in figures {
        let (pixels, origin) = guest.sprite(group, image, 0);
        let indices = guest.indices(group, image);
        assert_eq!(
            (pixels.dimensions().into(), origin, crc_32(&indices)),
            (size, axis.map(|it| it as f32), crc)
        );
        assert!(
            pixels.pixels().zip(&indices).all(|(pixel, &index)| pixel[3] == if index == 0 { 0 } else { 255 })
        );
    }
    let place = guest.indices(0, 0).iter().position(|&index| index == commonest.0).unwrap();
    assert_eq!(guest.sprite(0, 0, 0).0.pixels().nth(place).unwrap().0[..3], commonest.1);
    assert!(!guest.shows_the_mannequin() && guest.fighter().art.portrait.is_some());
}

/// Left, bottom, right and top.
fn boxes(subject: &Move, frame: usize, kind: BoxKind) -> Vec<[i32; 4]> {
    let own = subject.frames[frame].boxes.iter().filter(|it| it.0 == kind).map(|it| it.1);
    own.map(|it| [it.min.x, it.min.y, it.max.x, it.max.y].map(|side| side.to_num())).collect()
}

/// The counts are of actions, of frames, and of actions with Clsn1.
fn assert_actions(guest: &Guest, counts: [usize; 3]) {
    let kept: Vec<&Move> = guest.imported.animations.iter().map(|it| guest.get(&it.move_id)).collect();
    assert!(
        kept.iter().zip(&guest.imported.animations).all(|(kept, listed)| kept.frames.len() == listed.frames)
    );
    let reaching = kept.iter().filter(|it| it.frames.iter().any(|frame| frame.reaches_out)).count();
    assert_eq!([kept.len(), kept.iter().map(|it| it.frames.len()).sum(), reaching], counts);
}

fn assert_kung_fu_man_actions(guest: &Guest, counts: [usize; 3]) {
    assert_actions(guest, counts);
    let ticks = |action| Vec::from_iter(guest.action(action).file.frames.iter().map(|it| it.ticks));
    assert_eq!((ticks(0), ticks(200)), (vec![10, 7, 7, 7, 7, 45, 7, 7, 7, 7, 40], vec![2, 1, 4, 3, 2]));
    assert_eq!(boxes(guest.action(0), 0, BoxKind::Hurt), [[-13, 0, 16, 79], [-7, 79, 5, 93]]);
    assert_eq!(boxes(guest.action(200), 2, BoxKind::Attack), [[16, 71, 61, 80]]);
    assert_eq!(
        boxes(guest.action(200), 2, BoxKind::Hurt),
        [[-10, 0, 19, 80], [6, 78, 18, 94], [19, 71, 61, 80]]
    );
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn whole_characters() {
    for (name, sprites, figures, commonest, palettes, actions) in [
        ("mugen-kfm-sff1", 264, VERSION_1, (240, [247, 239, 231]), 6, [108, 595, 31]),
        // A 33rd action has a Clsn1 with no area.
        ("mugen-code-fu-man", 274, VERSION_1, (240, [247, 239, 231]), 6, [111, 604, 32]),
        ("mugen-kfm-sff2", 281, VERSION_2, (16, [247, 239, 231]), 12, [117, 655, 37]),
        ("mugen-kfm720-png", 281, LARGE, (16, [248, 239, 230]), 12, [117, 655, 37]),
    ] {
        let folder = find_sample(name);
        let guest = Guest::import(&folder);
        assert_sprites(&guest, sprites, figures, commonest);
        assert_kung_fu_man_actions(&guest, actions);
        let file = &guest.fighter().file;
        assert_eq!((file.health, file.sounds.len(), file.palettes.len()), (Some(1000), 12, palettes));
        let speeds = [file.constants["walk_speed"], file.constants["jump_speed"], file.gravity.unwrap()];
        assert_eq!(speeds.map(|it| it.to_f64()), [2.4, 8.4, 0.44]);
        assert_eq!(guest.action(200).file.frames[2].sprite.as_deref(), Some("group_200:2"));
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn a_lone_sff() {
    let folder = find_sample("mugen-kfm-sff2-rle8");
    assert_sprites(&Guest::import(&folder), 281, VERSION_2, (16, [247, 239, 231]));
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn lone_air_files() {
    let folder = find_sample("");
    assert_kung_fu_man_actions(&Guest::import(&folder.join("air-shift-jis")), [98, 474, 23]);
    assert_kung_fu_man_actions(&Guest::import(&folder.join("air-crlf/kfm.air")), [108, 595, 31]);
    let effects = Guest::import(&folder.join("air-ikemen-effects"));
    assert_actions(&effects, [19, 41, 0]);
    let frames = effects.imported.animations.iter().flat_map(|it| &effects.get(&it.move_id).file.frames);
    // A second frame gives a scale of 1.
    assert_eq!(Vec::from_iter(frames.filter_map(|it| it.scale).map(|it| it.to_f32())), [[0.5, 0.5]]);
    assert_eq!(effects.skipped().iter().filter(|it| it.contains("Interpolate")).count(), 14);
}
