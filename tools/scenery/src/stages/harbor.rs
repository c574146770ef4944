//! A timber quay and a moored freighter on a bright day.

use super::{GROUND, Layer, Stage, props::*};
use crate::{
    canvas::{Canvas, Ramp},
    noise::{rough, smooth, speck},
    shape::{lettering, limb, line, oval, polygon, rect, rope},
};

pub const STAGE: Stage = Stage {
    id: "harbor",
    tune: include_str!("../../music/harbor.toml"),
    name: "Harbor",
    color: 0x3c78c0,
    layers: &[
        Layer::fixed("sky", 0.05, sky),
        Layer::drifting("clouds", 0.1, 0.05, fair_clouds),
        Layer::fixed("bay", 0.2, bay),
        Layer::fixed("freighter", 0.55, freighter),
        Layer::fixed("quay", 1., quay),
    ],
};

const SKY: Ramp = &[0x3068b8, 0x3c7cc8, 0x5094d8, 0x6cace4, 0x8cc4ec, 0xb0daf0, 0xd4ecf0];
const CLOUD: Ramp = &[0x94b4dc, 0xacc8e8, 0xc8dcf0, 0xe4f0f8, 0xfcfcf8];
const COAST: Ramp = &[0x4c7c88, 0x5c9090, 0x74a49c, 0x7ca8c0, 0x94bcd0, 0xacd0e0];
const SEA: Ramp = &[0x1c446c, 0x245884, 0x2c709c, 0x3c88b0, 0x54a4c4, 0x80c4d8, 0xd0f0f0];
const STEEL: Ramp = &[0x202838, 0x303c54, 0x44546c, 0x5c7088, 0x7c90a4, 0xa4b4c0, 0xccd4d8, 0xf0f0e8];
const RUST: Ramp = &[0x38242c, 0x583034, 0x7c403c, 0x9c5444, 0xb87054, 0xd49470];
const TEAL: Ramp = &[0x1c3440, 0x244c54, 0x306868, 0x44847c, 0x64a090, 0x94c0a8];
const OCHRE: Ramp = &[0x4c3830, 0x785838, 0xa47c40, 0xc8a04c, 0xe0c06c, 0xf0dc9c];
const TIMBER: Ramp = &[0x302830, 0x4c3c3c, 0x6c5448, 0x8c7058, 0xa88c6c, 0xc0a880, 0xd8c49c];

const HORIZON: i32 = 138;

fn sky(c: &mut Canvas) {
    c.paint(c.everything(), SKY, |x, y| 0.5 + y / 26. - x / 500.);
}

fn fair_clouds(c: &mut Canvas) {
    let banks = [
        [-140, 92, 70, 52],
        [150, 44, 44, 24],
        [-20, 26, 30, 13],
        [330, 98, 66, 44],
        [-300, 40, 38, 20],
        [60, 116, 60, 22],
        [-270, 122, 50, 14],
    ];
    clouds(c, &banks, CLOUD, 1.6, -1.1);
}

fn bay(c: &mut Canvas) {
    hills(c, COAST, 3., 124., |x| 118. + rough(x / 50., 2.) * 17.);
    let headland = |x: f64| 112. + ((x + 235.) / 24.).powi(2) + rough(x / 16., 4.) * 6.;
    hills(c, COAST, 1., 140., headland);
    for house in 0..70 {
        let x = -256. + speck(house, 1) * 120.;
        let y = 135. - speck(house, 2).powi(2) * (132. - headland(x));
        block(c, [x as i32, y as i32, 5, 3], STEEL, 6);
        c.fill(rect(x, y - 1., 5, 1), RUST, 4 + house % 2);
    }
    c.paint(c.below(HORIZON), SEA, |x, y| {
        let near = (y - f64::from(HORIZON)) / 50.;
        let swell = smooth(x / (5. + near * 9.) + y * 7., y / (0.8 + near));
        4.2 - near.min(1.2) * 1.7 + (swell * 0.95).round() + 2. * f64::from(swell > 0.88)
    });
    // The lighthouse, on its mole.
    block(c, [-262, 143, 150, 4], STEEL, 4);
    let tower = polygon(&[(-125, 110), (-118, 110), (-116, 143), (-127, 143)]);
    c.paint(tower.clone(), STEEL, |x, _| 7. - 2. * f64::from(x > -121.));
    c.paint(tower.only(|_, y| stripe(y, 14., 6.)).and(oval(-122, 104, 3, 2)), RUST, |x, _| {
        4. - f64::from(x > -121.)
    });
    c.fill(rect(-124, 105, 5, 4), OCHRE, 5);
    c.fill(rect(-127, 109, 11, 1), STEEL, 2);
    for (x, y) in [(-176, 160), (-88, 146), (226, 150)] {
        c.paint(polygon(&[(x, y - 16), (x + 8, y - 1), (x - 6, y - 1)]), STEEL, |px, _| {
            7. - f64::from(px >= f64::from(x))
        });
        c.fill(polygon(&[(x - 8, y), (x + 9, y), (x + 6, y + 3), (x - 6, y + 3)]), RUST, 2);
    }
}

fn container(c: &mut Canvas, bounds: Bounds, ramp: Ramp) {
    let [x, y, w, h] = bounds;
    let rib = f64::from(h / 9 + 2);
    block(c, bounds, ramp, 3);
    c.paint(rect(x + 2, y + 2, w - 4, h - 4), ramp, |px, py| {
        3. - f64::from(stripe(px, rib, rib / 2. - 0.6) || py < f64::from(y + 3))
    });
}

fn crane(c: &mut Canvas) {
    for x in [236, 286] {
        c.fill(truss([x, 40, 7, 132], true).and(rect(x, 40, 2, 132)), OCHRE, 2);
    }
    c.fill(limb(&[(242, 130), (286, 92), (242, 92), (286, 52)], 2., 2.), OCHRE, 1);
    c.fill(truss([66, 32, 252, 8], false).and(rect(66, 31, 252, 2)), OCHRE, 3);
    c.fill(limb(&[(238, 32), (254, -6), (288, 32)], 2., 2.), OCHRE, 3);
    c.fill(
        line(&[(90, 31), (254, -6), (170, 31)]).and(rect(92, 40, 1, 22)).and(rect(104, 40, 1, 22)),
        STEEL,
        2,
    );
    block(c, [88, 38, 22, 5], STEEL, 3);
    container(c, [80, 62, 38, 14], RUST);
    block(c, [216, 40, 20, 15], STEEL, 6);
    c.fill(rect(217, 43, 11, 6), SEA, 2);
}

fn freighter(c: &mut Canvas) {
    crane(c);
    for (x, top) in [(-34, 66), (176, 52)] {
        post(c, [x, top, 3, 70], STEEL, 6);
        c.fill(rect(x - 7, top + 9, 17, 1), STEEL, 6);
    }
    let bunting = rope((-33, 68), (-82, 118), 4.).and(rope((-33, 68), (146, 84), 22.));
    c.fill(bunting.clone(), STEEL, 3);
    for (flag, &(x, y)) in bunting.0.iter().step_by(11).enumerate() {
        c.fill(polygon(&[(x - 2, y + 1), (x + 3, y + 1), (x + 1, y + 7)]), [RUST, OCHRE, TEAL][flag % 3], 4);
    }
    for stack in 0..5 {
        for tier in 0..[1, 2, 2, 1, 2][stack] {
            let ramp = [TEAL, RUST, STEEL, OCHRE][(stack * 3 + tier) % 4];
            container(c, [-20 + stack as i32 * 31, 119 - tier as i32 * 12, 30, 12], ramp);
        }
    }
    post(c, [190, 68, 17, 34], RUST, 4);
    post(c, [190, 65, 17, 5], STEEL, 2);
    post(c, [190, 75, 17, 4], STEEL, 7);
    for (deck, [x, width]) in (0..).zip([[140, 76], [142, 72], [144, 66], [138, 48]]) {
        let y = 119 - deck * 12;
        block(c, [x, y, width, 12], STEEL, 6);
        c.fill(rect(x, y + 1, width, 2), STEEL, 5);
        c.fill(rect(x - 2, y, width + 4, 1), STEEL, 7);
        let pane = if deck == 3 { 5. } else { 2. };
        c.fill(rect(x + 3, y + 4, width - 6, 3).only(|x, _| stripe(x, 6., pane)), SEA, 1);
    }
    let deck = |x: f64| 131. - ((10. - x).max(0.) / 27.).powi(2);
    let hull = polygon(&[(-86, 116), (228, 116), (228, 150), (216, 174), (-54, 174), (-62, 150)])
        .only(|x, y| y > deck(x));
    c.fill(
        rect(-82, 110, 308, 24)
            .only(|x, y| (0. ..5.).contains(&(deck(x) - y)) && (stripe(x, 6., 1.) || deck(x) - y >= 4.)),
        STEEL,
        6,
    );
    c.paint(hull.clone(), STEEL, |x, y| match y - deck(x) {
        ..3. => 6.,
        ..5. => 1.,
        depth => {
            3.2 - depth / 32. + (-x / 80.).max(0.)
                - 0.7 * f64::from(stripe(x, 26., 1.) || stripe(depth, 12., 1.))
        }
    });
    c.fill(
        hull.clone().only(|x, y| {
            speck(x, 3) > 0.9
                && (5. ..5. + speck(x, 5) * 16.).contains(&(y - deck(x)))
                && stripe(x + y, 3., 2.)
        }),
        RUST,
        2,
    );
    c.paint(hull.only(|_, y| y > 163.), RUST, |x, y| 2.8 - (y - 164.) / 7. + smooth(x / 5., y / 2.) * 0.4);
    c.fill(lettering("SEA OTTER", -36, 139, 1), STEEL, 6);
    c.fill(
        oval(-54, 135, 2, 2).and(rect(-54, 135, 1, 13)).and(line(&[(-58, 145), (-54, 149), (-50, 145)])),
        STEEL,
        0,
    );
    // The hull's reflection, and the jetty that carries the crane.
    let ripple = |x: f64, y: f64| smooth(x / 9. + y * 5., y);
    c.paint(
        rect(-70, 174, 390, 22).only(|x, y| ripple(x, y) > ((y - 188.) / 12.).max((-x - 50.) / 14.)),
        SEA,
        |x, y| (0.7 + ripple(x, y)).round(),
    );
    c.fill(rect(-60, 173, 282, 2).only(|x, y| ripple(x, y) > -0.1), SEA, 5);
    block(c, [228, 168, 100, 10], STEEL, 4);
    birds(c, &[[-150, 48, 6], [-118, 34, 5], [-176, 66, 4], [22, 44, 5], [-236, 24, 6]], STEEL, 7);
}

fn packing_case(c: &mut Canvas, x: i32, y: i32, size: i32) {
    c.paint(rect(x, y, size, size), TIMBER, |px, py| {
        3. - f64::from(stripe(px, 5., 1.)) + smooth(px, py / 6.) * 0.4
    });
    c.shade(limb(&[(x + 3, y + size - 2), (x + size - 3, y + 4)], 3., 3.), -1.5);
    c.fill(limb(&[(x + 2, y + size - 3), (x + size - 3, y + 2)], 3., 3.), TIMBER, 4);
    for plank in [[x, y, 4, size], [x + size - 4, y, 4, size], [x, y, size, 4], [x, y + size - 4, size, 4]] {
        block(c, plank, TIMBER, 4);
    }
    c.fill(line(&[(x, y + size), (x + size, y + size), (x + size, y)]), TIMBER, 0);
}

fn oil_drum(c: &mut Canvas, x: i32, ramp: Ramp) {
    pool(c, [x + 14, 200, 20, 4], -3.);
    post(c, [x, 172, 20, 28], ramp, 3);
    for y in [180, 190, 198] {
        c.shade(rope((x, y), (x + 19, y), 1.), 1);
        c.shade(rope((x, y + 1), (x + 19, y + 1), 1.), -1);
    }
    c.fill(oval(f64::from(x) + 9.5, 172, 9.5, 2), ramp, 5);
    c.fill(oval(f64::from(x) + 9.5, 172, 7.5, 1), ramp, 3);
}

fn warehouse(c: &mut Canvas) {
    let wall = polygon(&[(-394, 22), (-284, 62), (-284, 194), (-394, 194)]);
    c.fill(wall.clone(), RUST, 3);
    masonry(c, wall.clone(), 10., 4.);
    c.light(wall, |x, y| ((y - 40. - (x + 394.) * 0.364) / 10.).min(0.));
    c.fill(limb(&[(-398, 20), (-277, 64)], 6., 6.), STEEL, 2);
    c.fill(limb(&[(-398, 16), (-276, 60)], 2., 2.), STEEL, 5);
    block(c, [-380, 112, 72, 82], STEEL, 4);
    c.paint(rect(-376, 116, 64, 78), TEAL, |_, y| {
        if y > 164. { 0. } else { ((y - 112.) / 5.).min(3.) - f64::from(stripe(y, 4., 1.)) }
    });
    packing_case(c, -368, 171, 22);
    c.shade(rect(-376, 166, 64, 28), -2);
    block(c, [-378, 88, 68, 18], STEEL, 6);
    c.fill(lettering("EAST BAY", -375, 92, 2), SEA, 1);
    c.fill(oval(-352, 66, 9, 9), STEEL, 5);
    c.paint(oval(-352, 66, 7, 7), SEA, |x, y| {
        if x == -352. || y == 66. { 5. } else { 1. + f64::from(x + y < -288.) }
    });
    post(c, [-290, 66, 4, 128], STEEL, 4);
    c.fill(oval(-300, 140, 8, 8).only(|x, y| (x + 300.).hypot(y - 140.) > 4.), STEEL, 7);
    c.fill(
        oval(-300, 140, 8, 8)
            .only(|x, y| (x + 300.).hypot(y - 140.) > 4. && (x + 300.).abs().min((y - 140.).abs()) < 2.),
        RUST,
        3,
    );
    c.shade(polygon(&[(-394, 194), (-284, 194), (-258, 203), (-394, 203)]), -1.2);
}

fn quay(c: &mut Canvas) {
    c.paint(c.below(GROUND), TIMBER, |x, y| {
        let (across, near) = on_ground(x, y);
        3.5 + near.min(0.6) + smooth(across / 2.5, near * 3.) * 0.3
    });
    joints(c, c.below(GROUND), |x, y| {
        let (across, near) = on_ground(x, y);
        (across / 19., near * 1.3 + speck(across / 19., 0))
    });
    block(c, [-394, 188, 788, 5], STEEL, 4);
    c.paint(rect(-394, 189, 788, 3).only(|x, y| stripe(x + y, 16., 8.)), OCHRE, |x, y| {
        3. + smooth(x / 3., y) * 0.5
    });
    c.shade(rect(-394, 193, 788, 2), -1);
    for x in [-146, -20, 106, 232] {
        c.paint(rope((x - 126, 178), (x, 178), 7.), TIMBER, |x, _| 5. - f64::from(stripe(x, 3., 1.)));
        c.fill(rope((x - 126, 179), (x, 179), 7.), TIMBER, 2);
    }
    for x in [-146, -20, 106, 232] {
        pool(c, [x + 6, 196, 15, 3], -3.);
        for part in [[x - 5, 176, 11, 18], [x - 7, 193, 15, 3], [x - 7, 172, 15, 4], [x - 5, 171, 11, 1]] {
            post(c, part, STEEL, 2);
        }
        post(c, [x - 6, 178, 13, 3], TIMBER, 5);
    }
    warehouse(c);
    c.shade(polygon(&[(276, 196), (394, 196), (394, 205), (296, 205)]), -1.2);
    for (x, y, ramp, owner) in [(276, 148, TEAL, "PACIFIC"), (306, 99, RUST, "CARGO")] {
        container(c, [x, y, 124, 49], ramp);
        weather(c, rect(x, y, 124, 49));
        c.fill(lettering(owner, x + 12, y + 14, 3), STEEL, 5);
    }
    pool(c, [-232, 199, 48, 5], -3.);
    for [x, y, size] in [[-278, 168, 30], [-247, 174, 24], [-268, 143, 24], [250, 173, 26]] {
        packing_case(c, x, y, size);
    }
    for (x, ramp) in [(-214, TEAL), (176, RUST), (198, OCHRE)] {
        oil_drum(c, x, ramp);
    }
    for turn in 0..4 {
        c.fill(oval(-170, 199 - turn * 2, 11, 3), TIMBER, 1);
        c.paint(oval(-170, 198 - turn * 2, 11, 3), TIMBER, |x, y| 5. - f64::from(stripe(x + y, 3., 1.)));
    }
    c.fill(oval(-170, 192, 6, 1), TIMBER, 1);
}
