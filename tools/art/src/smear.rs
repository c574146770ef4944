//! The trails that make a strike look fast.

use glam::Vec2;

use crate::{pose::Smear, shape::Knot, skeleton::Skeleton};

const ARC_STEPS: usize = 10;

pub fn outlines(smear: Smear, skeleton: &Skeleton) -> Vec<Vec<Knot>> {
    let (Smear::Arc(limb, _) | Smear::Streak(limb)) = smear;
    let root = skeleton.chain(limb).upper.translation;
    let reach = skeleton.tip(limb) - root;
    match smear {
        Smear::Arc(_, sweep) => {
            vec![crescent(root, reach * 1.1, sweep, 0.36), crescent(root, reach * 0.66, sweep * 0.6, 0.14)]
        }
        Smear::Streak(_) => [(7.5, 1.0, 0.8), (-7.5, 0.95, 0.65), (11.0, 0.7, 0.4)]
            .map(|(aside, head, length)| {
                let across = reach.normalize_or(Vec2::X).perp();
                let front = root + reach * head + across * aside;
                let widest = front - reach * 0.15;
                let back = front - reach * length;
                polygon([front, widest + across * 1.2, back, widest - across * 1.2])
            })
            .into(),
    }
}

/// Thickest at the limb, and thinning to nothing where the swing began.
fn crescent(centre: Vec2, reach: Vec2, sweep: f32, thickness: f32) -> Vec<Knot> {
    let edge = |step: usize, inset: f32| {
        let behind = step as f32 / ARC_STEPS as f32;
        let radius = 1.0 - inset * (1.0 - behind).powf(1.6);
        centre + Vec2::from_angle(-(sweep * behind).to_radians()).rotate(reach) * radius
    };
    let outer = (0..=ARC_STEPS).map(|step| edge(step, 0.0));
    polygon(outer.chain((0..ARC_STEPS).rev().map(|step| edge(step, thickness))))
}

fn polygon(points: impl IntoIterator<Item = Vec2>) -> Vec<Knot> {
    let corner = |at| Knot { at, corner: true };
    points.into_iter().map(corner).collect()
}
