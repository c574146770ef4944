//! Hit sparks and other effects, for an attacker who faces right. A cell is drawn around its origin,
//! with y down; angles are in turns, clockwise from the right.

use std::{collections::HashSet, f64::consts::TAU, path::Path};

use anyhow::{Result, ensure};

use crate::{
    canvas::{Canvas, Ramp},
    noise::{smooth, speck},
    shape::{Shape, line, oval, polygon, rect},
};

const CELLS: usize = 6;

const FIRE: Ramp = &[0xc83018, 0xf87818, 0xffc030, 0xfff090, 0xffffff];
const CRIMSON: Ramp = &[0x88104c, 0xe01c40, 0xff6058, 0xffc0a0, 0xffffff];
const ICE: Ramp = &[0x1c40b8, 0x2880f0, 0x50c8ff, 0xb8f4ff, 0xffffff];
const MINT: Ramp = &[0x087870, 0x18c098, 0x60f0c0, 0xc8ffe8, 0xffffff];
const GOLD: Ramp = &[0xa86818, 0xe8b028, 0xffe860, 0xfffcc0, 0xffffff];
const VIOLET: Ramp = &[0x5028a8, 0x9050e8, 0xc890ff, 0xecd8ff, 0xffffff];
const LEAF: Ramp = &[0x187830, 0x38b840, 0x88e860, 0xd8ffa8, 0xffffff];
const DUST: Ramp = &[0x30786c6c, 0x20a89c90, 0x10d0c8b8, 0xf4f0e0];
const ROCK: Ramp = &[0x40302c, 0x886850, 0xb89468];

/// A name, the side of a cell, how far down the origin is, and how to draw a cell.
type Effect = (&'static str, i32, i32, fn(&mut Cell));

const EFFECTS: [Effect; 13] = [
    ("hit_light", 64, 32, |cell| impact(cell, FIRE, 0.72, 8)),
    ("hit_heavy", 64, 32, hit_heavy),
    ("hit_counter", 64, 32, hit_counter),
    ("block", 64, 32, block),
    ("parry", 64, 32, parry),
    ("clash", 64, 32, clash),
    ("throw_break", 64, 32, throw_break),
    ("guard_crush", 64, 32, guard_crush),
    ("dust", 64, 60, |cell| dust(cell, 0.8)),
    ("quake", 64, 60, quake),
    ("heal", 64, 32, heal),
    ("power", 64, 32, power),
    ("super_flash", 128, 64, super_flash),
];

pub fn save(folder: &Path) -> Result<()> {
    for (name, side, down, draw) in EFFECTS {
        let mut strip = Canvas::new(0..side * CELLS as i32, 0..side);
        for index in 0..CELLS {
            let mut cell = Cell { index, pixels: Vec::new() };
            draw(&mut cell);
            for ((x, y), ramp, tone) in cell.pixels {
                let (x, y) = (x + side / 2, y + down);
                ensure!(
                    (0..side).contains(&x) && (0..side).contains(&y),
                    "{name} spills out of cell {index}"
                );
                strip.fill(rect(index as i32 * side + x, y, 1, 1), ramp, tone);
            }
        }
        strip.save_rgba(&folder.join(format!("{name}.png")))?;
    }
    Ok(())
}

struct Cell {
    index: usize,
    pixels: Vec<((i32, i32), Ramp, f64)>,
}

impl Cell {
    /// This cell's value out of one for each cell.
    fn key(&self, values: [i32; CELLS]) -> f64 {
        values[self.index].into()
    }

    /// From 0 on the first cell to 1 on the last.
    fn age(&self) -> f64 {
        self.index as f64 / (CELLS - 1) as f64
    }

    /// Draws a shape that gets hotter with each pixel in from its edge, and cools with age.
    fn glow(&mut self, shape: Shape, ramp: Ramp) {
        let mut inside: HashSet<_> = shape.0.into_iter().collect();
        let mut tone = self.key([2, 2, 1, 1, 1, 1]);
        while !inside.is_empty() {
            self.pixels.extend(inside.iter().map(|&pixel| (pixel, ramp, tone)));
            let enclosed = |&(x, y): &(i32, i32)| {
                [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().all(|next| inside.contains(next))
            };
            inside = inside.iter().copied().filter(enclosed).collect();
            tone += 1.;
        }
    }

    fn flat(&mut self, shape: Shape, ramp: Ramp, tone: f64) {
        self.pixels.extend(shape.0.into_iter().map(|pixel| (pixel, ramp, tone)));
    }

    /// Streaks, behind what is already drawn, that fly out as far as `reach`, spread over `arc` around `heading`.
    fn sparks(&mut self, ramp: Ramp, count: i32, reach: f64, heading: f64, arc: f64) {
        let (tail, head) =
            (self.key([10, 35, 58, 76, 89, 98]) / 100., self.key([40, 68, 84, 93, 98, 100]) / 100.);
        let in_front = std::mem::take(&mut self.pixels);
        for spark in 0..count {
            let angle = heading + arc * ((f64::from(spark) + speck(spark, count)) / f64::from(count) - 0.5);
            let far = reach * (0.65 + 0.35 * speck(count, spark));
            let (x, y) = polar(angle, far * head);
            self.flat(line(&[polar(angle, far * tail), (x, y)]), ramp, (3.4 - self.age() * 2.).round());
            self.flat(rect(x, y, 1, 1), ramp, (4.4 - self.age() * 2.).round());
        }
        self.pixels.extend(in_front);
    }
}

fn polar(angle: f64, distance: f64) -> (f64, f64) {
    ((angle * TAU).cos() * distance, (angle * TAU).sin() * distance)
}

/// A needle along `angle`, widest a third of the way out.
fn ray(angle: f64, from: f64, to: f64, half_width: f64) -> Shape {
    let ((x, y), (dx, dy)) = (polar(angle, from + (to - from) / 3.), polar(angle + 0.25, half_width));
    polygon(&[polar(angle, from), (x + dx, y + dy), polar(angle, to), (x - dx, y - dy)])
}

/// An uneven burst of needles, longer towards the right.
fn burst(count: i32, from: f64, to: f64, half_width: f64) -> Shape {
    let needle = |index| {
        let angle = (f64::from(index) + speck(index, count) * 0.5) / f64::from(count);
        let length = (0.92 + 0.08 * (angle * TAU).cos()) * if index % 2 == 0 { 1. } else { 0.75 };
        ray(angle, from * length, to * length, half_width * length)
    };
    (0..count).map(needle).collect()
}

/// A four-pointed star with hollow sides.
fn twinkle(x: f64, y: f64, across: f64, down: f64) -> Shape {
    oval(x, y, across, down)
        .only(|px, py| ((px - x) / across).abs().powf(0.55) + ((py - y) / down).abs().powf(0.55) < 1.)
}

fn ring(across: f64, down: f64, thickness: f64) -> Shape {
    oval(0, 0, across, down).only(|x, y| {
        thickness > 0. && (x / (across + 0.3 - thickness)).hypot(y / (down + 0.3 - thickness)) >= 1.
    })
}

/// A ring that grows to `radius`, thins and breaks up.
fn shock(cell: &Cell, radius: f64, squash: f64) -> Shape {
    let radius = radius * cell.key([30, 58, 76, 88, 95, 100]) / 100.;
    let gaps = cell.key([-9, -9, -9, -5, -1, 3]) / 10.;
    ring(radius * squash, radius, cell.key([0, 4, 4, 3, 2, 1]))
        .only(|x, y| smooth(y.atan2(x) * 3., 0.) > gaps)
}

fn impact(cell: &mut Cell, ramp: Ramp, size: f64, points: i32) {
    let from = cell.key([-6, -8, 0, 10, 20, 0]) * size;
    let to = cell.key([27, 32, 32, 32, 31, 0]) * size;
    let half_width = cell.key([6, 9, 8, 6, 4, 0]) / 2. * size.sqrt();
    cell.glow(burst(points, from, to, half_width), ramp);
    cell.sparks(ramp, points, 30. * size.sqrt(), 0., 0.6);
}

fn hit_heavy(cell: &mut Cell) {
    cell.glow(shock(cell, 30., 0.6), FIRE);
    impact(cell, FIRE, 1., 12);
}

fn hit_counter(cell: &mut Cell) {
    cell.glow(shock(cell, 30., 1.), VIOLET);
    impact(cell, CRIMSON, 1., 14);
    let width = cell.key([7, 9, 6, 3, 0, 0]) / 2.;
    let slashes = [0.12, 0.38, 0.62, 0.88].map(|angle| ray(angle, -12., 42., width));
    cell.glow(slashes.into_iter().collect(), GOLD);
}

/// The defender's guard, bowed towards the attacker.
fn shield(height: f64, thickness: f64, shift: f64) -> Shape {
    let across = height * 0.55;
    let centre = across - 6. + shift;
    oval(centre, 0, across, height)
        .only(|x, y| x < centre && ((x - centre - thickness) / across).hypot(y / (height + 0.5)) > 1.)
}

fn block(cell: &mut Cell) {
    let (height, age) = (cell.key([15, 22, 25, 27, 28, 28]), cell.age());
    cell.glow(shield(height, cell.key([8, 9, 7, 5, 3, 2]), age * 3.), ICE);
    cell.glow(shield(height * 0.65, cell.key([0, 4, 4, 3, 2, 0]), -4. - age * 8.), ICE);
    cell.glow(twinkle(-3., 0., cell.key([16, 13, 0, 0, 0, 0]), 16.), ICE);
    cell.sparks(ICE, 10, 30., 0.5, 0.5);
}

fn parry(cell: &mut Cell) {
    cell.glow(shock(cell, 27., 1.), MINT);
    cell.glow(twinkle(0., 0., cell.key([20, 31, 31, 26, 16, 5]), cell.key([20, 31, 22, 11, 5, 3])), MINT);
    for corner in [0.125, 0.375, 0.625, 0.875] {
        let ((x, y), size) = (polar(corner, 14. + cell.age() * 20.), cell.key([0, 5, 7, 7, 5, 3]));
        cell.flat(twinkle(x.round(), y.round(), size, size), MINT, 3.);
    }
}

fn clash(cell: &mut Cell) {
    let (from, width) = (cell.key([-8, -10, 2, 16, 28, 0]), cell.key([4, 5, 4, 3, 2, 0]));
    let blades =
        [0.15, 0.35, 0.65, 0.85].map(|angle| ray(angle, from, cell.key([28, 37, 38, 38, 38, 0]), width));
    cell.glow(shock(cell, 22., 1.), ICE);
    cell.glow(
        blades.into_iter().collect::<Shape>().and(twinkle(0., 0., cell.key([26, 30, 14, 0, 0, 0]), 14.)),
        GOLD,
    );
    cell.sparks(GOLD, 18, 30., 0., 1.);
}

fn throw_break(cell: &mut Cell) {
    let half = shield(
        cell.key([13, 20, 23, 24, 23, 20]),
        cell.key([7, 8, 7, 5, 3, 2]),
        -cell.key([2, 10, 16, 20, 23, 24]),
    );
    let mirrored = Shape(half.0.iter().map(|&(x, y)| (-x, y)).collect());
    cell.glow(half.and(mirrored).and(twinkle(0., 0., cell.key([14, 12, 7, 3, 0, 0]), 30.)), VIOLET);
    for heading in [0., 0.5] {
        cell.sparks(VIOLET, 5, 30., heading, 0.2);
    }
}

fn guard_crush(cell: &mut Cell) {
    // A pane in twelve pieces, which fly apart, turning and shrinking.
    let (age, size) = (cell.age(), cell.key([10, 10, 9, 7, 5, 3]));
    for piece in 0..12 {
        let angle = f64::from(piece) / 12.;
        let (x, y) = polar(angle, cell.key([11, 17, 20, 23, 25, 26]) * [1., 0.6, 0.85][piece as usize % 3]);
        let spin = angle + age * (speck(piece, 9) - 0.5) * 1.5;
        let corners = [(0.5, 1.), (0.1, 0.9), (-0.12, 0.7)].map(|(turn, length)| {
            let (dx, dy) = polar(spin + turn, size * length);
            (x + dx, y + dy + age * age * 2.)
        });
        cell.glow(polygon(&corners), ICE);
        cell.flat(line(&corners[..2]), ICE, 4.);
    }
    cell.glow(burst(9, cell.key([-4, -4, 6, 0, 0, 0]), cell.key([20, 30, 24, 0, 0, 0]), 4.), CRIMSON);
}

fn dust(cell: &mut Cell, size: f64) {
    let (spread, swell, age) = (cell.key([8, 14, 19, 22, 24, 26]), cell.key([4, 6, 7, 7, 6, 4]), cell.age());
    for (out, bulk) in [(0.3, 0.6), (0.62, 0.85), (1., 1.)] {
        for side in [-1., 1.] {
            let radius = swell * bulk * (size + 0.15);
            let (cx, cy) = (side * out * spread * size, -radius * 0.6 - age * age * 8. * out);
            // Each puff is eaten away from below as it ages.
            let puff = |inset: f64| {
                oval(cx - inset * 0.6, cy - inset, radius + 1., radius + 1.).only(|x, y| {
                    y < 1.
                        && (x - cx + inset * 0.5).hypot(y - cy + inset * 0.7)
                            < radius - inset + smooth(x / 2.5, y / 2.5)
                        && (x - cx + side * 2.).hypot(y - cy - radius * 0.6) > (age - 0.4) * radius * 1.9
                })
            };
            for (tone, inset) in [(0., 0.), (1., 0.6), (2., 1.4), (3., 2.6)] {
                cell.flat(puff(inset), DUST, tone);
            }
        }
    }
}

fn quake(cell: &mut Cell) {
    let (from, to) = (cell.key([0, 0, 12, 30, 0, 0]), cell.key([30, 52, 56, 56, 0, 0]));
    let spikes = (-3..=3).map(|spike| {
        let length = [1., 0.72, 0.66, 0.56][i32::abs(spike) as usize];
        ray(0.75 + f64::from(spike) * 0.062, from * length, to * length, cell.key([4, 5, 3, 2, 0, 0]))
    });
    cell.glow(spikes.collect(), FIRE);
    dust(cell, 1.);
    let flight = 0.15 + cell.age() * 0.8;
    for rock in 0..9 {
        let (x, y) =
            (f64::from(rock - 4) * 6.6 * flight, -3. - (14. + speck(rock, 3) * 34.) * (flight * 2.6).sin());
        let radius = 2.5 + speck(rock, 5) * 1.8;
        for (tone, inset) in [(0., 0.), (1., 1.), (2., 2.)] {
            let corners = [0., 0.22, 0.45, 0.6, 0.8].map(|turn| {
                let (dx, dy) = polar(turn + flight * speck(rock, 7), radius - inset);
                (x + dx - inset * 0.3, y + dy - inset * 0.3)
            });
            cell.flat(polygon(&corners), ROCK, tone);
        }
    }
}

fn heal(cell: &mut Cell) {
    let (radius, rise) = (cell.key([12, 20, 24, 24, 21, 16]), cell.key([24, 18, 9, -1, -11, -20]) as i32);
    let halo = ring(radius, radius / 4., cell.key([2, 3, 2, 2, 1, 1]));
    cell.flat(Shape(halo.0.iter().map(|&(x, y)| (x, y + rise)).collect()), LEAF, 2.);
    for mote in 0..9 {
        let life = (cell.age() * 0.8 + 0.35 - speck(mote, 1) * 0.4).clamp(0., 1.);
        let (x, y) = (f64::from(mote * 6 - 24), (6. + f64::from(mote * 7 % 5) * 5. - life * 32.).round());
        let arm = ((life * TAU / 2.).sin() * 5.).round();
        if mote % 2 == 0 {
            cell.flat(twinkle(x, y, arm, arm * 1.4), LEAF, 3.);
        } else if arm > 1. {
            for (tone, half, arm) in [(0., 2., arm + 1.), (2., 1., arm), (4., 0., arm - 1.)] {
                let cross = rect(x - arm, y - half, arm * 2. + 1., half * 2. + 1.).and(rect(
                    x - half,
                    y - arm,
                    half * 2. + 1.,
                    arm * 2. + 1.,
                ));
                cell.flat(cross, LEAF, tone);
            }
        }
    }
}

fn power(cell: &mut Cell) {
    // Tongues of flame around a hollow, so that the fighter shows through.
    let (top, foot, width) = (
        cell.key([4, -14, -26, -30, -30, -30]),
        cell.key([30, 30, 28, 16, 0, -14]),
        cell.key([3, 5, 5, 4, 3, 2]),
    );
    for (lane, shortfall) in [(-12., 0.), (12., 0.1), (-22., 0.35), (22., 0.25), (0., 0.7)] {
        let (tip, age) = (top + (foot - top) * shortfall, cell.age());
        let tongue = rect(lane - 9., tip, 19, foot - tip).only(|x, y| {
            let down = (y - tip) / (foot - tip);
            let sway = (y / 6. + age * 7. + lane).sin() * 2. - lane.signum() * down * down * 4.;
            (x - lane - sway).abs() < width * (down.max(0.).powf(1.6) * TAU / 2.).sin() + 0.3
        });
        cell.glow(tongue, FIRE);
    }
    cell.sparks(GOLD, 9, 30., 0.75, 0.45);
}

fn super_flash(cell: &mut Cell) {
    // Light rushes in for two cells, then bursts.
    let (from, to) = (cell.key([62, 42, 0, 14, 36, 52]), cell.key([30, 8, 56, 62, 62, 62]));
    cell.glow(burst(22, from, to, cell.key([2, 3, 4, 4, 3, 2])), ICE);
    let radius = cell.key([50, 28, 20, 42, 54, 61]);
    cell.glow(ring(radius, radius, cell.key([2, 4, 20, 8, 4, 1])), ICE);
    cell.glow(twinkle(0., 0., cell.key([12, 30, 63, 63, 50, 22]), cell.key([12, 30, 63, 44, 16, 5])), GOLD);
}
