//! Solves a pose for one build, and places costume points on the result.
//!
//! Space is in pixels from the origin, x forward and y up.

use std::str::FromStr;

use anyhow::{Error, Result, bail};
use glam::{Affine2, FloatExt, Mat2, Vec2};
use serde::Deserialize;

use crate::pose::{Limb, LimbPose, Pose};

// The standard body, for which outlines and poses are written.
const ARM_BONE: f32 = 15.0;
const LEG_BONE: f32 = 24.0;
const ANKLE_HEIGHT: f32 = 4.0;
const TOES: Vec2 = Vec2::new(9.5, -ANKLE_HEIGHT);
const KNEE_RADIUS: f32 = 5.0;
const WAIST: f32 = 11.0;
const SHOULDER: Vec2 = Vec2::new(11.0, 26.0);
const HIP_HALF_WIDTH: f32 = 5.0;
const NECK: Vec2 = Vec2::new(1.0, 35.0);
const WAIST_RADIUS: f32 = 10.0;
const CHEST_RADIUS: f32 = 12.5;
/// How far from facing the viewer an untwisted trunk is, in degrees.
const THREE_QUARTERS: f32 = 35.0;
/// A limb reaching past its length grows by this much at most, which sells a strike.
const MAX_STRETCH: f32 = 1.15;
/// Heads turn in steps, so that a face keeps the same pixels from cell to cell.
const HEAD_STEP: f32 = 15.0;

/// Girth and length of each part, as multiples of the standard body's.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Build {
    arm: Vec2,
    leg: Vec2,
    trunk: Vec2,
    hand: f32,
    foot: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bone {
    /// y runs up the spine from the hips.
    Trunk,
    /// The trunk's front, which slides round as it twists.
    Chest,
    Head,
    /// Upper arm or thigh; y runs down the bone.
    Upper,
    /// Forearm or shin.
    Lower,
    /// Hand or foot; x runs to the fingers or toes.
    End,
    Prop,
}

impl FromStr for Bone {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "trunk" => Self::Trunk,
            "chest" => Self::Chest,
            "head" => Self::Head,
            "upper" | "thigh" => Self::Upper,
            "fore" | "shin" => Self::Lower,
            "hand" | "foot" => Self::End,
            "prop" => Self::Prop,
            _ => bail!("no bone is called `{name}`"),
        })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Chain {
    pub upper: Affine2,
    pub lower: Affine2,
    pub end: Affine2,
}

pub struct Skeleton {
    hips: Affine2,
    chest: Affine2,
    trunk_scale: Vec2,
    twist: f32,
    pub head: Affine2,
    chains: [Chain; 4],
}

fn clockwise(degrees: f32) -> Affine2 {
    Affine2::from_angle(-degrees.to_radians())
}

fn about(pivot: Vec2, turn: Affine2) -> Affine2 {
    Affine2::from_translation(pivot) * turn * Affine2::from_translation(-pivot)
}

impl Skeleton {
    pub fn solve(build: &Build, pose: &Pose) -> Self {
        let hip = pose.hip * build.leg.y;
        let hips = Affine2::from_translation(hip) * clockwise(pose.lean);
        let chest = hips * about(Vec2::Y * WAIST * build.trunk.y, clockwise(pose.bend));
        let breadth = |twist: f32| (THREE_QUARTERS + twist).to_radians().cos();
        let chains = Limb::ALL.map(|limb| {
            let side = if limb.is_far() { 1.0 } else { -1.0 };
            let posed = &pose.limbs[limb as usize];
            if limb.is_arm() {
                let socket = SHOULDER * Vec2::new(side * breadth(pose.twist), 1.0);
                arm(build, chest.transform_point2(socket * build.trunk), posed)
            } else {
                let socket = side * breadth(pose.twist * 0.8) * HIP_HALF_WIDTH * build.trunk.x;
                leg(build, hips.transform_point2(Vec2::X * socket), posed)
            }
        });
        let narrowing = 0.8 + 0.24 * breadth(pose.twist).abs();
        let neck = chest.transform_point2(NECK * build.trunk);
        let mut skeleton = Self {
            hips,
            chest,
            trunk_scale: build.trunk * Vec2::new(narrowing, 1.0),
            twist: pose.twist,
            head: Affine2::from_translation(neck),
            chains,
        };
        skeleton.carry(about(hip, clockwise(pose.rot)));
        let drop = if pose.rest { skeleton.lowest(build) } else { 0.0 };
        skeleton.carry(Affine2::from_translation(pose.shift - Vec2::Y * drop));
        let tilt = ((pose.head + pose.rot) / HEAD_STEP).round() * HEAD_STEP;
        skeleton.head = Affine2::from_translation(skeleton.head.translation.round()) * clockwise(tilt);
        skeleton
    }

    fn carry(&mut self, by: Affine2) {
        let limbs = self.chains.iter_mut();
        let limbs = limbs.flat_map(|chain| [&mut chain.upper, &mut chain.lower, &mut chain.end]);
        for bone in limbs.chain([&mut self.hips, &mut self.chest, &mut self.head]) {
            *bone = by * *bone;
        }
    }

    /// The height of the underside of the trunk or head, for laying a body on the floor.
    fn lowest(&self, build: &Build) -> f32 {
        let chest = self.on_trunk(Vec2::Y * SHOULDER.y).y;
        let trunk = chest.min(self.hips.translation.y) - 8.0 * build.trunk.x;
        trunk.min(self.on_trunk(NECK + Vec2::Y * 5.0).y - 8.0)
    }

    pub fn chain(&self, limb: Limb) -> &Chain {
        &self.chains[limb as usize]
    }

    /// The middle of a fist or foot.
    pub fn tip(&self, limb: Limb) -> Vec2 {
        self.chain(limb).end.transform_point2(Vec2::X * 4.0)
    }

    /// Where a point written on `bone` is. `chain` is the limb, or prop, being drawn.
    pub fn place(&self, bone: Bone, chain: &Chain, point: Vec2) -> Vec2 {
        match bone {
            Bone::Trunk => self.on_trunk(point),
            Bone::Chest => {
                let above_waist = (point.y / WAIST - 1.0).clamp(0.0, 1.0);
                let radius = WAIST_RADIUS.lerp(CHEST_RADIUS, above_waist);
                let around = (point.x / radius).clamp(-1.0, 1.0).asin().to_degrees();
                let turned = (around + self.twist * 0.7).clamp(-90.0, 90.0).to_radians();
                self.on_trunk(point.with_x(turned.sin() * radius))
            }
            Bone::Head => self.head.transform_point2(point),
            Bone::Upper => chain.upper.transform_point2(point),
            Bone::Lower => chain.lower.transform_point2(point),
            Bone::End | Bone::Prop => chain.end.transform_point2(point),
        }
    }

    fn on_trunk(&self, point: Vec2) -> Vec2 {
        let above_waist = ((point.y - WAIST) / 12.0 + 0.5).clamp(0.0, 1.0);
        let scaled = point * self.trunk_scale;
        let low = self.hips.transform_point2(scaled);
        low.lerp(self.chest.transform_point2(scaled), above_waist)
    }
}

fn arm(build: &Build, shoulder: Vec2, pose: &LimbPose) -> Chain {
    let wrist = shoulder + pose.target * build.arm.y;
    let bend = if pose.flipped { 1.0 } else { -1.0 };
    let joints = reach(shoulder, wrist, ARM_BONE * build.arm.y, bend);
    let mut chain = Chain::through(joints, ARM_BONE, build.arm.x);
    let along = chain.lower.matrix2.y_axis.to_angle();
    let angle = pose.angle.map_or(along, f32::to_radians);
    chain.end *= Affine2::from_scale_angle_translation(Vec2::splat(build.hand), angle, Vec2::ZERO);
    chain
}

fn leg(build: &Build, hip: Vec2, pose: &LimbPose) -> Chain {
    let mut ankle = pose.target * build.leg.y + Vec2::Y * ANKLE_HEIGHT * build.foot;
    // A foot that is told to point down stands on its toes, never through the floor.
    let toes_drop = |angle: f32| -Vec2::from_angle(angle).rotate(TOES * build.foot).y;
    if pose.target.y >= 0.0 {
        ankle.y = ankle.y.max(toes_drop(pose.angle.unwrap_or(0.0).to_radians()));
    }
    // A leg that stands behind the body turns its knee towards the viewer, and looks straighter.
    let behind = ((hip.x - ankle.x) / 12.0).clamp(0.0, 1.0);
    let planted = (1.0 - pose.target.y / 10.0).clamp(0.0, 1.0);
    let bend = (1.0 - 0.45 * behind * planted) * if pose.flipped { -1.0 } else { 1.0 };
    let mut joints = reach(hip, ankle, LEG_BONE * build.leg.y, bend);
    joints[1].y = joints[1].y.max(KNEE_RADIUS * build.leg.x);
    let mut chain = Chain::through(joints, LEG_BONE, build.leg.x);
    // A planted foot lies flat; a lifted one hangs from the shin, toes pointed.
    let hanging = chain.lower.matrix2.y_axis.to_angle() + 0.7;
    let steepest = -pose.target.y.max(0.0) / TOES.x;
    let natural = if pose.target.y < 1.0 { 0.0 } else { hanging.max(steepest) };
    let angle = pose.angle.map_or(natural, f32::to_radians);
    chain.end *= Affine2::from_scale_angle_translation(Vec2::splat(build.foot), angle, Vec2::ZERO);
    chain
}

/// The root, joint and end of two bones that reach for `target`. `bend` is 1 to put the joint
/// forward, and -1 to put it back.
fn reach(root: Vec2, target: Vec2, bone: f32, bend: f32) -> [Vec2; 3] {
    let direction = (target - root).normalize_or(Vec2::NEG_Y);
    let half = (root.distance(target) / 2.0).min(bone * MAX_STRETCH);
    let out = (bone * bone - half * half).max(0.0).sqrt() * bend;
    let joint = root + direction * half + direction.perp() * out;
    [root, joint, root + direction * half * 2.0]
}

impl Chain {
    /// Outlines written `bone` long are stretched between the joints. The end is not yet turned.
    fn through([root, joint, end]: [Vec2; 3], bone: f32, girth: f32) -> Self {
        let segment = |from: Vec2, to: Vec2| {
            let across = (to - from).normalize_or(Vec2::NEG_Y).perp() * girth;
            Affine2::from_mat2_translation(Mat2::from_cols(across, (to - from) / bone), from)
        };
        Self { upper: segment(root, joint), lower: segment(joint, end), end: Affine2::from_translation(end) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limb_reaches_its_target_without_changing_length() {
        let target = Vec2::new(12.0, -30.0);
        let [_, knee, ankle] = reach(Vec2::ZERO, target, LEG_BONE, 1.0);
        assert!(ankle.distance(target) < 0.01);
        assert!((knee.length() - LEG_BONE).abs() < 0.01);
        assert!((knee.distance(target) - LEG_BONE).abs() < 0.01);
        assert!(knee.x > target.x);
    }
}
