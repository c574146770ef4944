//! The paving that the fighters stand on, and what stands around it.

use super::{LACQUER, MAPLE, PAPER, PINE, STONE, TILE, WOOD, emblem, foliage};
use crate::{
    canvas::Canvas,
    noise::{rough, speck},
    shape::{Shape, limb, line, oval, polygon, rect, rope},
    stages::{GROUND, props::*},
};

fn stone_lantern(c: &mut Canvas, x: i32) {
    c.shade(polygon(&[(x - 12, 200), (x + 12, 195), (x + 54, 207), (x + 26, 210)]), -1);
    post(c, [x - 4, 168, 9, 26], STONE, 4);
    for (half, y, height) in [(13, 194, 6), (9, 190, 4), (5, 178, 3), (7, 167, 3), (11, 163, 4), (7, 151, 12)]
    {
        block(c, [x - half, y, half * 2 + 1, height], STONE, 4);
        c.shade(rect(x + half / 3, y + 1, half - half / 3 + 1, height - 1), -2);
    }
    let cap = polygon(&[
        (x - 16, 146),
        (x - 9, 146),
        (x, 139),
        (x + 10, 146),
        (x + 17, 146),
        (x + 14, 152),
        (x - 13, 152),
    ]);
    c.paint(cap.and(oval(x, 137, 2, 3)), STONE, |px, y| {
        if y > 149. { 1. } else { (4.4 - (px - f64::from(x)) / 5.).round() }
    });
    c.paint(rect(x - 4, 154, 9, 7), PAPER, |px, y| 6.4 - (px - f64::from(x)).hypot(y - 158.) / 2.);
    c.fill(rect(x, 154, 1, 7), STONE, 1);
}

fn maple(c: &mut Canvas, side: i32) {
    let branch = |points: &[(i32, i32)], first, last| {
        limb(&points.iter().map(|&(x, y)| (x * side, y)).collect::<Vec<_>>(), first, last)
    };
    pool(c, [side * 350 + 14, 201, 74, 14], -2.4);
    let wood = branch(&[(358, 190), (354, 160), (362, 122), (350, 84), (326, 48), (318, 6)], 21., 6.)
        .and(branch(&[(354, 98), (318, 76), (284, 46), (246, 34), (206, 12)], 9., 2.))
        .and(branch(&[(360, 116), (380, 74), (376, 20)], 10., 5.))
        .and(branch(&[(354, 184), (346, 194), (334, 198)], 12., 3.))
        .and(branch(&[(360, 184), (368, 195), (380, 198)], 12., 3.));
    // The same trunk, moved away from the sun, leaves a lit rim.
    let shaded = Shape(wood.0.iter().map(|&(x, y)| (x + 2, y)).collect());
    c.fill(wood, WOOD, 4);
    c.paint(shaded, WOOD, |x, y| (1.6 + rough(x / 2., y / 11.) * 1.6).round());
    for [x, y, rx, ry] in [
        [370, -22, 46, 24],
        [296, -16, 44, 18],
        [372, 44, 30, 14],
        [326, 18, 40, 15],
        [244, 6, 36, 12],
        [282, 44, 26, 8],
        [200, 12, 20, 7],
        [334, 62, 18, 6],
    ] {
        foliage(c, [x * side, y, rx, ry], MAPLE, 3.);
    }
}

fn drum(c: &mut Canvas, x: i32) {
    pool(c, [x + 10, 198, 38, 6], -2.5);
    for side in [-1, 1] {
        c.fill(limb(&[(x + side * 17, 197), (x + side * 9, 168)], 4., 4.), WOOD, 2);
    }
    block(c, [x - 18, 188, 37, 4], WOOD, 3);
    c.paint(oval(x + 5, 158, 21, 19), LACQUER, |_, y| 4.4 - (y - 148.).abs() / 8.);
    c.paint(oval(x - 4, 158, 17, 19), PAPER, |px, y| {
        4. * f64::from(stripe((px - f64::from(x - 4)).atan2(y - 158.), 0.3, 0.09))
    });
    c.paint(oval(x - 5, 158, 14, 16), PAPER, |px, y| 3.4 - (px - f64::from(x) + y - 158.) / 22.);
    c.fill(emblem(x - 13, 150), LACQUER, 2);
}

fn bell(c: &mut Canvas, x: i32) {
    pool(c, [x + 10, 197, 44, 6], -2.5);
    for leg in [x - 24, x + 20] {
        post(c, [leg, 128, 5, 66], WOOD, 3);
        block(c, [leg - 2, 193, 9, 4], STONE, 4);
    }
    block(c, [x - 30, 130, 61, 5], WOOD, 3);
    block(c, [x - 33, 125, 67, 4], TILE, 3);
    c.fill(rope((x - 21, 135), (x + 21, 135), 4.).and(rect(x - 1, 135, 3, 9)), PAPER, 3);
    let body =
        oval(x, 151, 10, 8).and(polygon(&[(x - 10, 151), (x + 11, 151), (x + 14, 177), (x - 13, 177)]));
    c.paint(body, PINE, |px, y| {
        let boss = (150. ..160.).contains(&y) && stripe(px, 3., 1.) && stripe(y, 3., 1.);
        4.2 - (px - f64::from(x - 5)).abs() / 4.5 + f64::from(boss) - f64::from(y > 160. && stripe(y, 6., 1.))
    });
}

pub fn draw(c: &mut Canvas) {
    c.paint(c.below(GROUND), STONE, |x, y| {
        let path = on_ground(x, y).0.abs() < 56.;
        3.2 + ((y - 191.) / 12.).min(1.3) - x.abs() / 600.
            + 0.6 * f64::from(path)
            + rough(x / 16., y / 2.5) * 0.45
    });
    joints(c, c.below(GROUND), |x, y| {
        let (across, near) = on_ground(x, y);
        (across / 56. + (near * 6.).floor() / 2. * f64::from(across.abs() > 56.), near * 6.)
    });
    c.light(c.below(GROUND), |_, y| ((y - 197.) / 5.).min(0.) - (y - 226.).max(0.) / 18.);
    for crack in 0..16 {
        let (x, y) = (f64::from(crack * 48 - 380), 200. + speck(crack, 4) * 36.);
        c.shade(line(&[(x, y), (x + 4., y + 1.), (x + 3., y + 3.), (x + 9., y + 4.)]), -1);
    }
    for x in (-380..390).step_by(23).filter(|x: &i32| x.abs() > 130 && speck(*x, 1) > 0.35) {
        foliage(c, [x, 188, 10, 4], PINE, 2.4);
    }
    drum(c, -272);
    bell(c, 276);
    for side in [-1, 1] {
        stone_lantern(c, side * 176);
        maple(c, side);
    }
    for leaf in 0..190 {
        let x = (1. - speck(leaf, 1).powi(4)) * if leaf % 2 == 0 { 392. } else { -392. };
        let y = 200. + speck(leaf, 2).powi(2) * 44.;
        c.fill(rect(x, y, 3, 1).and(rect(x + f64::from(leaf % 3), y - 1., 1, 1)), MAPLE, 2 + leaf % 3);
    }
}
