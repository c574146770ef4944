//! Hair, belts and coat tails: strips that leave a bone, then hang and wave in the pose's wind.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::Deserialize;

use crate::shape::{Knot, Shape};

const NARROW: f32 = 8.0;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ribbon {
    /// Two points: where it is tied, and a point that it sets off towards.
    pub root: Shape,
    length: f32,
    /// Its width at even steps from root to tip.
    widths: Vec<f32>,
    /// How soon it gives in to gravity and wind: 0 never, 1 at once.
    limp: f32,
    /// How far it waves, in degrees.
    wave: f32,
    /// Keeps neighbouring ribbons out of step, in turns.
    #[serde(default)]
    lag: f32,
}

impl Ribbon {
    /// The outline, `phase` of the way through a wave.
    pub fn outline(&self, root: Vec2, towards: Vec2, wind: Vec2, phase: f32) -> Vec<Knot> {
        let hang = (wind + Vec2::NEG_Y).normalize_or(Vec2::NEG_Y);
        let last = self.widths.len().saturating_sub(1).max(1);
        let step = self.length / last as f32;
        let mut heading = (towards - root).normalize_or(hang);
        let mut at = root;
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (index, width) in self.widths.iter().enumerate() {
            let along = index as f32 / last as f32;
            let wave = (TAU * (along * 0.8 - phase + self.lag)).sin() * self.wave * along.sqrt();
            let direction = Vec2::from_angle(wave.to_radians()).rotate(heading);
            for (edge, side) in [(&mut left, 0.5), (&mut right, -0.5)] {
                let point = at + direction.perp() * width * side;
                edge.push(Knot {
                    at: point.with_y(point.y.max(0.0)),
                    corner: index == last || point.y < 0.0,
                });
            }
            at += direction * step;
            // Narrow strips lie along the floor; wide ones are cut off by it.
            if *width < NARROW {
                at.y = at.y.max(width / 2.0);
            }
            heading = Vec2::from_angle(heading.angle_to(hang) * self.limp).rotate(heading);
        }
        left.extend(right.into_iter().rev());
        left
    }
}
