//! A mountain temple's courtyard at sunset.

mod courtyard;

use super::{Layer, Stage, props::*};
use crate::{
    canvas::{Canvas, Ramp},
    noise::{rough, smooth, speck},
    shape::{Shape, limb, line, oval, polygon, rect},
};

pub const STAGE: Stage = Stage {
    id: "dojo",
    tune: include_str!("../../../music/dojo.toml"),
    name: "Dojo",
    color: 0x201828,
    layers: &[
        Layer::fixed("sky", 0.05, sky),
        Layer::drifting("clouds", 0.1, 0.03, evening_clouds),
        Layer::fixed("mountains", 0.25, mountains),
        Layer::fixed("temple", 0.7, temple),
        Layer::fixed("courtyard", 1., courtyard::draw),
    ],
};

const SKY: Ramp =
    &[0x3a2a5c, 0x55336b, 0x7a3f72, 0xa34e70, 0xcc6468, 0xe8845e, 0xf5a860, 0xfbcb78, 0xfee9a8, 0xfff8dc];
const CLOUD: Ramp = &[0x5c3568, 0x7f4070, 0xad5470, 0xdc7468, 0xf7a06a, 0xffd08a];
const HAZE: Ramp = &[0x3c2a54, 0x4e3260, 0x653c6a, 0x7e4870, 0x985474, 0xb46476, 0xd07c74, 0xe89a72];
const TILE: Ramp = &[0x1e1a30, 0x2c2640, 0x3d3552, 0x524664, 0x6e5670, 0xa06e70, 0xd8946e];
const LACQUER: Ramp = &[0x24121e, 0x3e1824, 0x5e2028, 0x802c2c, 0xa43e30, 0xc85c3a, 0xe88a4c];
const WOOD: Ramp = &[0x1e1218, 0x34201f, 0x4e2f28, 0x6c4230, 0x8e5a3a, 0xb47a48, 0xd8a05c];
const PAPER: Ramp = &[0x4a2c2c, 0x6e4034, 0x985c3c, 0xc08048, 0xdea458, 0xf2c878, 0xffe8a8];
const STONE: Ramp = &[0x282034, 0x3c3044, 0x54424f, 0x745456, 0x966a5c, 0xb68462, 0xd4a06c, 0xecc080];
const PLASTER: Ramp = &[0x3c2c48, 0x503854, 0x66465e, 0x7c5666];
const PINE: Ramp = &[0x1c1c2c, 0x242e34, 0x32423a, 0x4c583e, 0x747042, 0xa88c4c];
const MAPLE: Ramp = &[0x34142a, 0x5a1c2e, 0x8a282e, 0xb83c2e, 0xdc602e, 0xf4903c, 0xffc05c];

fn sky(c: &mut Canvas) {
    c.paint(c.everything(), SKY, |x, y| (0.8 + y / 23. + smooth(x / 70., y / 5.) * 0.2).min(6.2));
    pool(c, [-142, 84, 130, 75], 2.8);
    c.paint(oval(-142, 82, 21, 21), SKY, |_, y| 9. - (y - 84.).max(0.) / 16.);
    birds(c, &[[-112, 52, 4], [-101, 59, 3], [-122, 61, 3], [-92, 50, 2]], HAZE, 1);
}

fn evening_clouds(c: &mut Canvas) {
    let banks = [
        [-170, 36, 70, 17],
        [-10, 20, 60, 13],
        [150, 42, 80, 20],
        [310, 26, 60, 15],
        [-310, 62, 55, 11],
        [-190, 78, 42, 5],
        [70, 68, 50, 8],
        [240, 76, 60, 8],
    ];
    clouds(c, &banks, CLOUD, 5., 1.2);
}

fn mountains(c: &mut Canvas) {
    hills(c, HAZE, 4., 112., |x| {
        (112. + rough(x / 42., 3.) * 20.).min(66. + (x - 135.).abs().max(5.) * 0.62 + rough(x / 11., 1.) * 4.)
    });
    hills(c, HAZE, 2., 132., |x| 128. + rough(x / 48., 8.) * 22.);
    for storey in 0..5 {
        let (y, half) = (130 - storey * 13, 18 - storey * 2);
        block(c, [196 - half / 2, y, half + 1, 14], HAZE, 1);
        c.fill(rect(195, y + 3, 3, 4), SKY, 5);
        let eaves = [
            (196 - half, y - 3),
            (190, y - 3),
            (196, y - 8),
            (203, y - 3),
            (197 + half, y - 3),
            (194 + half, y + 1),
            (199 - half, y + 1),
        ];
        c.fill(polygon(&eaves), HAZE, 0);
    }
    c.fill(rect(196, 56, 1, 16).and(rect(195, 61, 3, 9).only(|_, y| stripe(y, 2., 1.))), HAZE, 0);
    for tree in 0..150 {
        let x = f64::from(tree * 4 - 300);
        let top = 133. + smooth(x / 40., 5.) * 7. + speck(tree, 2) * 9.;
        let fir = rect(x - 9., top, 19, 70)
            .only(|px, y| (px - x).abs() < (y - top) * 0.26 + (y - top).rem_euclid(3.) * 0.5);
        c.paint(fir, HAZE, |px, _| f64::from(px < x));
    }
}

/// A tiled roof whose eaves turn up at the corners, above a row of rafters.
fn roof(c: &mut Canvas, top: f64, height: f64, ridge: f64, eaves: f64) {
    let down = |x: f64, y: f64| (y + (x.abs() / eaves).powi(5) * 11. - top) / height;
    let half = |t: f64| ridge + (eaves - ridge) * t.max(0.).powf(1.7);
    let area = || rect(-eaves, top - 12., eaves * 2. + 1., height + 24.);
    let under = |x: f64, y: f64| (down(x, y) - 1.) * height;
    c.paint(
        area().only(|x, y| under(x, y) >= 0. && under(x, y) < 9. && x.abs() < eaves - under(x, y) * 2.5),
        LACQUER,
        |x, y| match under(x, y) as i32 {
            0 | 1 => 3.,
            3 | 4 if stripe(x, 5., 2.) => 4.,
            6 | 7 if stripe(x + 2., 5., 2.) => 2.,
            _ => 0.,
        },
    );
    c.paint(
        area().only(|x, y| (0. ..1.).contains(&down(x, y)) && x.abs() < half(down(x, y))),
        TILE,
        |x, y| {
            let t = down(x, y);
            let rib = (x / (0.8 + 0.2 * t)).rem_euclid(6.);
            let sun = t * 1.2 - x / eaves * 0.9;
            match half(t) - x.abs() {
                edge if edge < 2. + t * 3. => 5. - x.signum(),
                edge if edge < 4. + t * 6. => 1.,
                _ if under(x, y) > -2.5 => {
                    if rib < 3. {
                        5.
                    } else {
                        1.
                    }
                }
                _ if rib < 1.5 => (3.2 + sun).round(),
                _ if rib > 4.5 => 1.,
                _ => 2. + sun * 0.6 - f64::from(stripe(under(x, y), 4., 1.)),
            }
        },
    );
}

/// A mass of leaves, from its centre and radii, built of small lit clumps.
fn foliage(c: &mut Canvas, centre_and_radii: [i32; 4], ramp: Ramp, tone: f64) {
    let [cx, cy, rx, ry] = centre_and_radii.map(f64::from);
    let clumps = (rx * ry / 11.) as i32;
    for clump in 0..clumps {
        let down = 1. - 2. * f64::from(clump) / f64::from(clumps);
        let across = (speck(clump, cx) * 2. - 1.) * (1. - down * down).sqrt();
        let (px, py) = (cx + across * rx, cy + down * ry);
        let leaves = oval(px, py, 9, 6)
            .only(|x, y| ((x - px) / 8.).hypot((y - py) / 4.5) < 0.5 + speck((x + y) / 2., y) * 0.7);
        c.paint(leaves, ramp, |x, y| {
            (tone - down * 1.2 - across * 0.7 - (y - py) / 3.5 + speck((x - y) / 2., y) * 0.8 - 0.4).round()
        });
    }
}

/// The character for "martial", 17 pixels square.
fn emblem(x: i32, y: i32) -> Shape {
    let strokes: [&[(i32, i32)]; 8] = [
        &[(2, 2), (7, 2)],
        &[(0, 5), (16, 5)],
        &[(10, 0), (11, 9), (13, 14), (16, 16), (16, 13)],
        &[(13, 1), (15, 3)],
        &[(5, 7), (5, 14)],
        &[(5, 10), (8, 10)],
        &[(2, 9), (2, 15)],
        &[(0, 16), (9, 14)],
    ];
    strokes
        .iter()
        .map(|stroke| line(&stroke.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>()))
        .collect()
}

fn temple(c: &mut Canvas) {
    for (x, y, lean) in [(-232, 96, 10), (-300, 116, -6), (160, 128, -8), (268, 100, -12)] {
        c.fill(
            limb(&[(x + lean, 170), (x - lean / 2, y + 28), (x + lean / 2, y + 12), (x, y)], 7., 3.),
            WOOD,
            1,
        );
        for bough in
            [[x + 20, y + 30, 17, 4], [x - 19, y + 22, 18, 4], [x + 13, y + 11, 15, 4], [x - 2, y, 14, 5]]
        {
            foliage(c, bough, PINE, 2.4);
        }
    }
    garden_wall(c);
    hall(c);
}

fn garden_wall(c: &mut Canvas) {
    c.paint(c.below(152), PLASTER, |x, y| 0.4 + ((y - 155.) / 4.).min(2.) - x / 500.);
    weather(c, c.below(160));
    c.fill(c.below(177), STONE, 2);
    masonry(c, c.below(177), 13., 6.);
    for x in (-352..352).step_by(44) {
        block(c, [x, 154, 4, 23], WOOD, 2);
    }
    c.fill(rect(-350, 175, 700, 2), WOOD, 2);
    c.paint(rect(-350, 148, 700, 7), TILE, |x, y| if stripe(x, 4., 2.) { 2. + (y - 148.) / 3. } else { 1. });
    block(c, [-350, 145, 700, 3], TILE, 4);
}

fn hall(c: &mut Canvas) {
    c.fill(rect(-60, 58, 121, 26), PAPER, 1);
    for x in (-60..=60).step_by(20) {
        c.paint(rect(x + 4, 69, 13 * i32::from(x < 60), 8), PAPER, |x, _| 3. * f64::from(stripe(x, 2., 1.)));
        block(c, [x - 2, 58, 4, 26], LACQUER, 2);
    }
    roof(c, 32., 26., 46., 92.);
    block(c, [-48, 28, 97, 5], TILE, 4);
    for side in [-1, 1] {
        c.paint(
            limb(&[(side * 43, 28), (side * 48, 25), (side * 48, 20), (side * 44, 16)], 5., 1.),
            PAPER,
            |x, _| 3. + f64::from(stripe(x, 3., 1.)),
        );
    }

    // The screens are dim, because the fighters start in front of them.
    c.paint(rect(-102, 108, 205, 68), PAPER, |x, y| {
        let lattice = stripe(x, 5., 1.) || stripe(y, 7., 1.);
        ((y - 122.) / 12.).min(1.) - f64::from(lattice)
    });
    c.paint(rect(-102, 162, 205, 14), WOOD, |x, y| 2. - f64::from(stripe(x, 10., 1.)) + f64::from(y < 163.));
    // The open doors show a scroll between two candles.
    c.paint(rect(-28, 112, 57, 64), WOOD, |x, y| {
        0.6 + f64::from(y > 166.) - 0.6 * f64::from(stripe(x, 8., 1.))
    });
    block(c, [-11, 131, 23, 29], PAPER, 2);
    c.fill(emblem(-8, 137), WOOD, 0);
    for x in [-19, 19] {
        pool(c, [x, 153, 11, 15], 2.6);
        c.fill(rect(x, 156, 1, 12).and(rect(x - 2, 168, 5, 1)), WOOD, 4);
        c.fill(rect(x, 152, 1, 3), PAPER, 6);
    }
    for x in [-104, -68, -32, 27, 63, 99] {
        post(c, [x, 108, 7, 68], LACQUER, 3);
        block(c, [x - 1, 171, 9, 4], PAPER, 1);
    }
    block(c, [-110, 119, 222, 5], LACQUER, 3);
    c.light(rect(-110, 108, 222, 26), |_, y| (y - 134.) / 14.);
    roof(c, 80., 28., 66., 134.);
    block(c, [-12, 61, 25, 25], PAPER, 4);
    c.fill(rect(-10, 63, 21, 21), TILE, 0);
    c.fill(emblem(-8, 65), PAPER, 5);
    for x in [-83, -47, 48, 84] {
        pool(c, [x, 128, 17, 16], 0.9);
        c.fill(rect(x, 116, 1, 23).and(rect(x - 2, 120, 5, 15)), WOOD, 0);
        c.paint(oval(x, 127, 5, 6), MAPLE, |px, y| {
            4.2 - (px - f64::from(x)).hypot(y - 127.) / 2.2 - 0.7 * f64::from(stripe(y, 2., 1.))
        });
    }

    c.fill(rect(-118, 175, 237, 40), STONE, 3);
    masonry(c, rect(-118, 178, 237, 40), 18., 7.);
    block(c, [-120, 175, 241, 3], STONE, 5);
    for step in 0..8 {
        let (half, y) = (34 + step * 2, 175 + step * 4);
        block(c, [-half, y, half * 2 + 1, 4], STONE, 4);
    }
}
