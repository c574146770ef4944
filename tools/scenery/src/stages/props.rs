//! What more than one stage draws. The light always comes from the left.

use super::GROUND;
use crate::{
    canvas::{Canvas, Ramp},
    noise::{rough, smooth, speck},
    shape::{Shape, line, oval, rect},
};

/// Left, top, width, height.
pub type Bounds = [i32; 4];

/// Whether `value` is in the first `width` of each `period`.
pub fn stripe(value: f64, period: f64, width: f64) -> bool {
    value.rem_euclid(period) < width
}

/// A flat face with lit top and left edges and dark bottom and right ones.
pub fn block(c: &mut Canvas, [x, y, w, h]: Bounds, ramp: Ramp, tone: i32) {
    c.fill(rect(x, y, w, h), ramp, tone);
    c.fill(rect(x, y + h - 1, w, 1).and(rect(x + w - 1, y, 1, h)), ramp, tone - 1);
    c.fill(rect(x, y, w, 1).and(rect(x, y, 1, h - 1)), ramp, tone + 1);
}

/// An upright cylinder.
pub fn post(c: &mut Canvas, [x, y, w, h]: Bounds, ramp: Ramp, tone: i32) {
    c.paint(rect(x, y, w, h), ramp, |px, _| {
        let across = (px + 0.5 - f64::from(x)) / f64::from(w);
        (f64::from(tone) + 1.3 - (across - 0.25).abs() * 4.).round()
    });
}

/// A soft patch of light or shadow, from its centre and radii.
pub fn pool(c: &mut Canvas, centre_and_radii: [i32; 4], strength: f64) {
    let [cx, cy, rx, ry] = centre_and_radii.map(f64::from);
    c.light(oval(cx, cy, rx, ry), |x, y| strength * (1. - ((x - cx) / rx).hypot((y - cy) / ry)).max(0.));
}

/// Stains and chips.
pub fn weather(c: &mut Canvas, shape: Shape) {
    c.light(shape, |x, y| (rough(x / 7., y / 9.) * 0.75).min(0.2) - f64::from(speck(x / 2., y) > 0.97));
}

/// Cuts a surface into pieces, such as bricks or planks; `piece` says which one a pixel is on.
pub fn joints(c: &mut Canvas, shape: Shape, piece: impl Fn(f64, f64) -> (f64, f64)) {
    let cell = |x, y| {
        let (column, row) = piece(x, y);
        (column.floor(), row.floor())
    };
    c.light(shape, |x, y| {
        let here = cell(x, y);
        let own = (speck(here.0, here.1) - 0.5) * 0.8;
        if here != cell(x + 1., y) || here != cell(x, y + 1.) {
            -1.2
        } else {
            own + 0.7 * f64::from(here != cell(x, y - 1.))
        }
    });
}

/// Courses of bricks or stones.
pub fn masonry(c: &mut Canvas, shape: Shape, width: f64, height: f64) {
    joints(c, shape, |x, y| (x / width + (y / height).floor() / 2., y / height));
}

/// Where a pixel lies on the ground: across, in units at the floor line, and towards the viewer,
/// from 0 at the back to about 1 at the bottom of the view.
pub fn on_ground(x: f64, y: f64) -> (f64, f64) {
    (x * 150. / (y - 66.), ((y - f64::from(GROUND)) / 22. + 1.).ln() / 1.17)
}

/// Banks of cloud, each given by the middle of its base, its half width and its height. A positive
/// `underlight` lights them from below.
pub fn clouds(c: &mut Canvas, banks: &[[i32; 4]], ramp: Ramp, stretch: f64, underlight: f64) {
    let middle = (ramp.len() - 1) as f64 / 2.;
    for bank in banks {
        let [cx, base, half, height] = bank.map(f64::from);
        for puff in 0..60 {
            let rise = 1. - f64::from(puff) / 60.;
            let across = (speck(puff, cx) * 2. - 1.) * (1. - rise * 0.8);
            let ry = (0.14 + 0.2 * speck(cx, puff)) * height * (1.1 - across.abs() * 0.8) + 1.;
            let (px, py, rx) = (cx + across * half, base - rise * height * 0.75 - 1., ry * stretch);
            let shape = oval(px, py, rx + 2., ry + 2.).only(|x, y| {
                y < base + smooth(x / 16., base) * 1.5
                    && ((x - px) / rx).hypot((y - py) / ry) < 1. + 0.2 * smooth(x / 3. / stretch, y / 2.5)
            });
            c.paint(shape, ramp, |x, y| {
                let lowness = (y - py) / ry * 1.2 + ((y - base) / height + 0.45) * 2.;
                middle + underlight * lowness - (x - px) / rx * 0.7 - (x - cx) / half * 0.6
            });
        }
    }
}

/// A range of hills under `crest`, with lit western slopes, fading into haze lower down.
pub fn hills(c: &mut Canvas, ramp: Ramp, tone: f64, haze_from: f64, crest: impl Fn(f64) -> f64) {
    let shape = c.everything().only(|x, y| y > crest(x));
    c.paint(shape, ramp, |x, y| {
        let depth = y - crest(x);
        let gully = x + rough(x / 14., y / 7.) * depth * 0.9;
        let lit = crest(gully - 2.) > crest(gully + 2.) && depth < 22. + 12. * smooth(x / 5., y / 5.);
        (tone + f64::from(lit)).max(tone + ((y - haze_from) / 14.).min(2.))
    });
}

/// Birds in flight, each a position and a half span.
pub fn birds(c: &mut Canvas, flock: &[[i32; 3]], ramp: Ramp, tone: i32) {
    for &[x, y, span] in flock {
        let droop = x.rem_euclid(3) - 2;
        let wings = [
            (x - span, y + droop),
            (x - span / 2, y - 2),
            (x, y),
            (x + span / 2, y - 2),
            (x + span, y + droop),
        ];
        c.fill(line(&wings).and(rect(x, y, 1, 2)), ramp, tone);
    }
}

/// Zigzag bracing between two rails, along x or, when `upright`, along y.
pub fn truss([x, y, w, h]: Bounds, upright: bool) -> Shape {
    let (length, depth) = if upright { (h, w - 1) } else { (w, h - 1) };
    let at = |along, across| {
        if upright { (x + across, y + along) } else { (x + along, y + across) }
    };
    let zigzag: Vec<_> = (0..=length / depth).map(|bay| at(bay * depth, bay % 2 * depth)).collect();
    line(&zigzag).and(line(&[at(0, 0), at(length, 0), at(length, depth), at(0, depth), at(0, 0)]))
}
