//! A flat roof above the city at night.

use super::{GROUND, Layer, Stage, props::*};
use crate::{
    canvas::{Canvas, Ramp},
    noise::{rough, smooth, speck},
    shape::{Shape, lettering, limb, oval, polygon, rect, rope},
};

pub const STAGE: Stage = Stage {
    id: "rooftop",
    tune: include_str!("../../music/rooftop.toml"),
    name: "Rooftop",
    color: 0x0c0c24,
    layers: &[
        Layer::fixed("sky", 0.05, sky),
        Layer::drifting("clouds", 0.1, 0.04, night_clouds),
        Layer::fixed("skyline", 0.2, skyline),
        Layer::fixed("towers", 0.5, towers),
        Layer::fixed("roof", 1., roof),
    ],
};

const SKY: Ramp = &[0x0c0c24, 0x141438, 0x1c1c4c, 0x2a2460, 0x3e2c70, 0x58347c, 0x7a4084, 0xa05088];
const CLOUD: Ramp = &[0x1c1c48, 0x282858, 0x38386c, 0x505088, 0x7474a8];
const MOON: Ramp = &[0x6870a8, 0x949cc8, 0xbcc4e0, 0xe0e4f0, 0xfcfcf0];
const FAR: Ramp = &[0x241e50, 0x30265e, 0x40306c, 0x543a7a, 0x6c4888, 0x9c7098, 0xd0a0a0];
const CONCRETE: Ramp = &[0x101024, 0x1a1c36, 0x262a48, 0x363c5c, 0x485070, 0x606a88, 0x8088a4, 0xacb0c0];
const BRICK: Ramp = &[0x181226, 0x2a1c32, 0x40283c, 0x5a3844, 0x7c504c, 0xa47058, 0xcc9868];
const LAMP: Ramp = &[0x443448, 0x705050, 0xa47858, 0xd8a864, 0xf8d888, 0xfff8d0];
const PINK: Ramp = &[0x301438, 0x581c54, 0x8c2470, 0xd03890, 0xff70b8, 0xffd8ec];
const CYAN: Ramp = &[0x142440, 0x1c4060, 0x246884, 0x30a0b4, 0x60dce0, 0xd8fcf8];

fn sky(c: &mut Canvas) {
    c.paint(c.everything(), SKY, |_, y| 0.3 + (y.max(0.) / 54.).powf(1.7));
    for star in 0..150 {
        let (x, y) = (speck(star, 1) * 460. - 230., speck(star, 2).powi(2) * 110. - 10.);
        if star % 19 == 0 {
            c.fill(rect(x - 1., y, 3, 1).and(rect(x, y - 1., 1, 3)), MOON, 0);
        }
        c.fill(rect(x, y, 1, 1), MOON, if star % 19 == 0 { 4 } else { star % 2 });
    }
    pool(c, [-70, 56, 62, 62], 2.8);
    c.paint(oval(-70, 56, 22, 22), MOON, |x, y| {
        4.3 - (x + 78.).hypot(y - 49.).powi(2) / 480. - f64::from(rough(x / 7., y / 6.) > 0.12)
    });
    for (x, lean) in [(30, -40), (120, 70)] {
        c.light(polygon(&[(x, 170), (x + lean - 13, -12), (x + lean + 13, -12)]), |_, y| 0.6 + y / 200.);
    }
}

fn night_clouds(c: &mut Canvas) {
    clouds(
        c,
        &[[-110, 80, 56, 10], [110, 36, 66, 13], [-260, 40, 60, 14], [290, 72, 60, 10]],
        CLOUD,
        5.,
        -1.,
    );
}

/// The lit ones of a grid of windows; whole floors tend to be lit together.
fn windows([x, y, w, h]: Bounds, pitch: (f64, f64), share: f64) -> Shape {
    rect(x + 2, y + 4, w - 4, h).only(|px, py| {
        let (column, row) = ((px - f64::from(x + 2)) / pitch.0, (py - f64::from(y + 4)) / pitch.1);
        column.fract() < 0.5
            && row.fract() < 0.33
            && speck(column + f64::from(x), row) * 0.6 + speck(x, row) * 0.4 < share
    })
}

fn radio_tower(c: &mut Canvas) {
    let half = |y: f64| 1. + ((y - 44.).max(0.) / 27.).powi(2);
    let mast = rect(20, 34, 61, 140).only(|x, y| {
        let out = (x - 50.).abs();
        out < half(y) && (out > half(y) - 1.5 || stripe(y + out, 6., 1.) || stripe(y - out, 6., 1.))
    });
    c.paint(mast, LAMP, |_, y| (3.2 - (y - 70.).max(0.) / 34.).round() - f64::from(stripe(y, 24., 12.)));
    block(c, [46, 70, 9, 4], LAMP, 3);
    block(c, [42, 98, 17, 5], LAMP, 3);
    c.fill(rect(50, 32, 1, 2), PINK, 4);
}

fn skyline(c: &mut Canvas) {
    for (row, tone, base) in [(0, 3., 128.), (1, 2., 146.), (2, 1., 166.)] {
        if row == 2 {
            radio_tower(c);
        }
        for lot in 0..32 {
            let (x, w) = (lot * 17 - 270 + row * 6, 10 + (speck(lot, row) * 11.) as i32);
            let y = (base - speck(row + 5, lot).powi(3) * 48.) as i32;
            let outline = rect(x, y, w, 120).and(rect(x + 3, y - lot % 4, w - 6, 4)).and(rect(
                x + w / 2,
                y - 9,
                i32::from(lot % 3 == 0),
                9,
            ));
            c.paint(outline, FAR, |px, py| {
                tone - f64::from(px > f64::from(x + w - 4)) + ((py - base) / 22.).clamp(0., 1.4)
            });
            c.paint(windows([x, y, w, 100], (2., 3.), 0.36), FAR, |px, py| {
                (4.3 + speck(px, py) * 1.6).round()
            });
        }
    }
}

/// Glowing tubes on a dark board.
fn neon(c: &mut Canvas, [x, y, w, h]: Bounds, tubes: Shape, ramp: Ramp) {
    pool(c, [x + w / 2, y + h / 2, w / 2 + 18, h / 2 + 18], 2.);
    c.fill(rect(x, y, w, h), ramp, 3);
    c.paint(rect(x + 1, y + 1, w - 2, h - 2), ramp, |_, _| 0.);
    for (reach, tone) in [(2, 0.5), (1, 1.)] {
        c.fill(tubes.0.iter().map(|&(x, y)| oval(x, y, reach, reach)).collect(), ramp, tone);
    }
    c.paint(tubes, ramp, |_, py| 4. + f64::from(py < f64::from(y + h / 2) && stripe(py, 2., 1.)));
}

fn towers(c: &mut Canvas) {
    let lots = [
        [-306, 84, 50],
        [-204, 44, 50],
        [-250, 112, 54],
        [-158, 122, 44],
        [-104, 158, 52],
        [-44, 170, 60],
        [24, 162, 50],
        [132, 58, 46],
        [84, 134, 54],
        [232, 30, 48],
        [186, 106, 52],
        [276, 96, 40],
    ];
    for [x, y, w] in lots {
        let face = [x, y, w - 10, 170];
        c.fill(rect(x + 12, y - 22, i32::from(y < 100), 22), CONCRETE, 3);
        c.fill(rect(x + 11, y - 23, 3 * i32::from(y < 100), 2), PINK, 3);
        block(c, [x + 6, y - 7, w / 2, 8], CONCRETE, 2);
        c.fill(rect(x, y, w, 200), CONCRETE, 1);
        block(c, face, CONCRETE, 2);
        block(c, [x - 1, y, w - 8, 3], CONCRETE, 3);
        let pitch = if w % 4 == 0 { (6., 7.) } else { (4., 6.) };
        c.fill(windows(face, pitch, 1.), CONCRETE, 1);
        c.light(rect(x, y, w, 200), |_, y| ((y - 140.) / 45.).clamp(0., 1.));
        c.paint(windows(face, pitch, 0.44), if x % 3 == 0 { CYAN } else { LAMP }, |px, py| {
            (1.2 + speck(px / 3., py / 6.) * 1.7).round()
        });
        c.fill(windows([x + w - 11, y, 11, 170], (3., pitch.1), 0.36), LAMP, 0);
    }
    let downwards = |text: &str, x, y| {
        (0..)
            .zip(text.split_inclusive(|_| true))
            .map(|(row, letter)| lettering(letter, x, y + row * 12, 2))
            .collect::<Shape>()
    };
    neon(c, [-162, 54, 14, 66], downwards("HOTEL", -158, 58), PINK);
    neon(c, [224, 52, 14, 42], downwards("BAR", 228, 56), LAMP);
    neon(c, [124, 64, 54, 18], lettering("ARCADE", 128, 68, 2), CYAN);
    neon(c, [-250, 94, 38, 18], lettering("JAZZ", -246, 98, 2), CYAN);
}

fn water_tank(c: &mut Canvas, x: i32) {
    pool(c, [x + 36, 198, 56, 7], -2.4);
    c.fill(
        limb(&[(x + 5, 140), (x + 59, 192)], 2., 2.).and(limb(&[(x + 59, 140), (x + 5, 192)], 2., 2.)),
        CONCRETE,
        3,
    );
    for leg in [x + 3, x + 30, x + 57] {
        block(c, [leg, 136, 4, 62], CONCRETE, 4);
    }
    post(c, [x, 72, 64, 62], BRICK, 3);
    c.light(rect(x, 72, 64, 62), |px, y| {
        smooth(px, y / 14.) * 0.4 - f64::from(stripe(px, 6., 1.)) - f64::from(y < 77.)
    });
    for y in [84, 104, 118, 127] {
        c.paint(rope((x - 1, y), (x + 64, y), -2.), CONCRETE, |px, _| 6. - (px - f64::from(x)) / 18.);
    }
    c.paint(polygon(&[(x - 5, 73), (x + 32, 50), (x + 69, 73)]), CONCRETE, |px, y| {
        (3.6 - (px - f64::from(x + 32)) / (y - 48.) * 1.3).round()
    });
    block(c, [x - 5, 133, 74, 4], CONCRETE, 4);
    c.fill(
        rect(x + 44, 70, 9, 128).only(|px, y| stripe(px - f64::from(x + 44), 8., 1.) || stripe(y, 6., 1.)),
        CONCRETE,
        5,
    );
}

fn stairwell(c: &mut Canvas, x: i32) {
    c.fill(rect(x, 78, 130, 119), BRICK, 2);
    masonry(c, rect(x, 78, 130, 119), 11., 5.);
    c.shade(rect(x, 78, 130, 5), -1);
    block(c, [x - 4, 72, 136, 6], CONCRETE, 4);
    block(c, [x + 34, 106, 48, 91], CONCRETE, 2);
    for panel in [[x + 37, 109, 42, 87], [x + 42, 156, 32, 34]] {
        block(c, panel, CONCRETE, 3);
    }
    c.paint(rect(x + 48, 120, 20, 22), LAMP, |px, y| {
        2.6 - (y - 120.) / 14. - f64::from(stripe(px + y, 6., 1.) || stripe(px - y, 6., 1.))
    });
    block(c, [x + 39, 149, 7, 3], CONCRETE, 6);
    pool(c, [x + 58, 104, 58, 62], 2.8);
    c.fill(oval(x + 58, 97, 4, 3), LAMP, 5);
    c.fill(oval(x + 58, 96, 8, 5).only(|_, y| y < 97.), CONCRETE, 2);
    neon(c, [x + 6, 112, 21, 11], lettering("EXIT", x + 9, 115, 1), CYAN);
    post(c, [x + 96, 78, 5, 119], CONCRETE, 4);
    pool(c, [x + 58, 208, 76, 17], 2.2);
    let aerial = rect(x + 30, 22, 2, 50)
        .and(rect(x + 12, 30, 40, 1))
        .and(rect(x + 14, 25, 36, 11).only(|px, _| stripe(px, 7., 1.)));
    c.fill(aerial, CONCRETE, 5);
}

fn air_conditioner(c: &mut Canvas, x: i32) {
    pool(c, [x + 26, 199, 34, 5], -3.);
    block(c, [x, 170, 42, 27], CONCRETE, 5);
    c.fill(rect(x + 1, 167, 40, 3), CONCRETE, 6);
    c.fill(rect(x + 3, 197, 4, 2).and(rect(x + 35, 197, 4, 2)).and(oval(x + 14, 183, 11, 11)), CONCRETE, 2);
    c.paint(oval(x + 14, 183, 9, 9), CONCRETE, |px, y| {
        let (dx, dy) = (px - f64::from(x + 14), y - 183.);
        if dx.hypot(dy) < 2.5 {
            6.
        } else {
            4. * f64::from(stripe(dy.atan2(dx) + dx.hypot(dy) / 12., 1.257, 0.7))
        }
    });
    c.fill(rect(x + 29, 174, 10, 19).only(|_, y| stripe(y, 3., 1.)), CONCRETE, 2);
    weather(c, rect(x, 170, 42, 27));
}

fn roof(c: &mut Canvas) {
    c.fill(
        rect(-394, 142, 788, 34)
            .only(|x, y| x.abs() > 132. && (stripe(x + y, 8., 1.) || stripe(x - y, 8., 1.))),
        CONCRETE,
        3,
    );
    for side in [-1, 1] {
        block(c, [side * 264 - 132, 141, 264, 2], CONCRETE, 4);
        for bay in 2..6 {
            post(c, [side * bay * 66 - 1, 138, 3, 38], CONCRETE, 4);
        }
    }
    c.fill(c.below(178), BRICK, 2);
    masonry(c, c.below(178), 11., 4.);
    for x in (-396..396).step_by(44) {
        block(c, [x, 174, 44, 5], CONCRETE, 4);
    }
    c.paint(c.below(GROUND), CONCRETE, |x, y| {
        2.4 + ((y - 191.) / 7.).min(1.5) + rough(x / 20., y / 3.) * 0.5
    });
    joints(c, c.below(GROUND), |x, y| {
        let (across, near) = on_ground(x, y);
        (across / 48. + 0.5, near * 5.)
    });
    pool(c, [-20, 216, 220, 30], 1.);
    // A worn landing circle.
    let circle = c.below(GROUND).only(|x, y| {
        let (across, near) = on_ground(x, y);
        (0.9..1.).contains(&(across / 128.).hypot((near - 0.6) / 0.36)) && rough(x / 4., y / 1.5) > -0.4
    });
    c.fill(circle, CONCRETE, 6);
    for (x, y, ramp) in [(-168, 208, PINK), (166, 227, CYAN), (-292, 230, CYAN)] {
        let (cx, cy) = (f64::from(x), f64::from(y));
        let puddle = oval(x, y, 44, 8)
            .only(|x, y| ((x - cx) / 32.).hypot((y - cy) / 5.) < 1. + rough(x / 9., y / 2.) * 0.6);
        c.shade(puddle.clone(), -1);
        let puddle = puddle.only(|_, y| stripe(y, 2., 1.));
        c.paint(puddle.only(|x, y| (x - cx).abs() < 9. + smooth(y, 1.) * 8.), ramp, |x, y| {
            (2.4 + smooth(x / 5., y) * 0.6).round()
        });
    }
    water_tank(c, -344);
    stairwell(c, 268);
    for x in [-252, 206] {
        air_conditioner(c, x);
    }
    for (x, top) in [(-200, 160), (186, 168)] {
        post(c, [x, top, 8, 197 - top], CONCRETE, 5);
        post(c, [x - 3, top - 4, 14, 5], CONCRETE, 5);
    }
}
