//! What a source does not say about its fighter: proposed from the art, and then corrected.

use super::artwork::{Artwork, Clip, Form, Frame};
use super::role::{self, Role};
use anyhow::{Result, bail, ensure};
use kumite_engine::compile::{fold, suggestion};
use kumite_engine::limits;
use kumite_engine::units::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

/// How tall a fighter is made, in world units.
pub const USUAL_HEIGHT: f32 = 100.0;

/// Where the designer overrules what is proposed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections {
    /// In pixels from the top left of the standing frame. Every frame's origin moves with it.
    pub origin: Option<[i32; 2]>,
    pub scale: Option<f32>,
    pub faces_left: Option<bool>,
    /// By the animation's name in the source.
    pub roles: BTreeMap<String, Option<Role>>,
    pub names: BTreeMap<String, String>,
}

/// Everything that is needed, beside the art, to write a fighter.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The animation that the fighter is measured by.
    pub standing: usize,
    pub origin: [i32; 2],
    pub scale: f32,
    pub faces_left: bool,
    /// One for each animation.
    pub clips: Vec<ClipPlan>,
}

#[derive(Clone, Debug)]
pub struct ClipPlan {
    pub name: String,
    pub role: Option<Role>,
    /// One for each of its frames.
    pub origins: Vec<[i32; 2]>,
}

impl Corrections {
    /// Refuses a correction to an animation that is not there.
    pub fn check_names(&self, artwork: &Artwork) -> Result<()> {
        let known = || artwork.clips.iter().map(|clip| clip.name.as_str());
        match self
            .roles
            .keys()
            .chain(self.names.keys())
            .find(|name| !known().any(|it| fold(it) == fold(name)))
        {
            Some(name) => bail!("the source has no animation `{name}`: {}", suggestion(name, known())),
            None => Ok(()),
        }
    }
}

impl Plan {
    /// `artwork` has an animation, as whatever is read does.
    pub fn new(artwork: &Artwork, corrections: &Corrections) -> Result<Self> {
        let clips = &artwork.clips;
        let renamed: HashMap<_, _> = corrections.names.iter().map(|(old, new)| (fold(old), new)).collect();
        let names: Vec<&String> =
            clips.iter().map(|clip| renamed.get(&fold(&clip.name)).copied().unwrap_or(&clip.name)).collect();
        let roles = roles(clips, &names, corrections);
        let shown = || (0..clips.len()).filter(|&index| clips[index].visible().next().is_some());
        let upright = [Role::Idle, Role::Walk, Role::Run].map(Some);
        let standing = upright.iter().find_map(|role| shown().find(|&index| roles[index] == *role));
        let standing = standing.or(shown().next()).unwrap_or(0);
        let stand = clips[standing].first();
        let proposed = stand.pivot.unwrap_or_else(|| feet(stand));
        let origin = corrections.origin.unwrap_or(proposed);
        let far = limits::DISTANCE.unsigned_abs();
        ensure!(
            origin.iter().all(|it| it.unsigned_abs() <= far),
            "an origin is within {far} pixels of the corner"
        );
        let mut by_canvas = HashMap::from([(stand.picture.canvas, proposed)]);
        let plans = clips.iter().zip(names).zip(roles);
        let plans = plans.map(|((clip, name), role)| ClipPlan {
            name: name.clone(),
            role,
            origins: origins(clip, &mut by_canvas),
        });
        let mut plans: Vec<ClipPlan> = plans.collect();
        // Before the origins are corrected, so that moving them does not turn the fighter round.
        let faces_left = corrections.faces_left.unwrap_or_else(|| faces_left(clips, &plans));
        for own in plans.iter_mut().flat_map(|plan| &mut plan.origins) {
            *own = [0, 1].map(|axis| own[axis] + origin[axis] - proposed[axis]);
        }
        let scale = corrections.scale.unwrap_or_else(|| scale(stand.picture.body().size()[1]));
        ensure!((0.01..=100.0).contains(&scale), "a scale is from 0.01 to 100");
        Ok(Self { standing, origin, scale, faces_left, clips: plans })
    }
}

impl ClipPlan {
    /// How long each of the frames `played` lasts. Rounding never builds up: each ends on the tick
    /// nearest to where the artist ended it.
    pub fn ticks(&self, clip: &Clip, played: &[usize]) -> Vec<u16> {
        let usual = self.role.map_or(5, Role::usual_ticks);
        let (mut milliseconds, mut spent) = (0, 0);
        let ticks = played.iter().map(|&index| {
            let Some(lasts) = clip.frames[index].milliseconds else { return usual };
            milliseconds += u64::from(lasts);
            let due = (milliseconds * u64::from(TICKS_PER_SECOND) + 500) / 1000;
            let ticks = due.saturating_sub(spent).max(1);
            spent += ticks;
            ticks.min(limits::FRAME_TICKS.into()) as u16
        });
        ticks.collect()
    }
}

/// Each role goes to the animation whose name says it most plainly.
fn roles(clips: &[Clip], names: &[&String], corrections: &Corrections) -> Vec<Option<Role>> {
    let stated: HashMap<_, _> = corrections.roles.iter().map(|(name, role)| (fold(name), *role)).collect();
    let stated = |index: usize| stated.get(&fold(&clips[index].name)).copied();
    let claims = (0..clips.len()).filter_map(|index| match stated(index) {
        Some(role) => Some((0, index, role?)),
        None if clips[index].visible().next().is_none() => None,
        None => Role::called(names[index]).map(|(role, other_letters)| (1 + other_letters, index, role)),
    });
    let mut claims: Vec<_> = claims.collect();
    claims.sort_unstable();
    // With nothing called idle, the first animation that says nothing of itself is likeliest.
    let is_plain = |&index: &usize| {
        stated(index).is_none() && !role::is_action(names[index]) && clips[index].visible().next().is_some()
    };
    claims.extend((0..clips.len()).find(is_plain).map(|index| (0, index, Role::Idle)));
    let mut holders = BTreeMap::new();
    let mut roles = vec![None; clips.len()];
    for (_, index, role) in claims {
        if *holders.entry(role).or_insert(index) == index {
            roles[index] = Some(role);
        }
    }
    roles
}

/// Midway between the outsides of the feet, on the ground.
fn feet(frame: &Frame) -> [i32; 2] {
    let [width, height] = frame.picture.canvas.map(|side| side as i32);
    if frame.picture.bounds.is_empty() {
        return [width / 2, height];
    }
    let feet = frame.picture.feet();
    [(feet.left + feet.right).div_euclid(2), feet.bottom]
}

/// An artist keeps the ground in one place on canvases of one size.
fn origins(clip: &Clip, by_canvas: &mut HashMap<[u32; 2], [i32; 2]>) -> Vec<[i32; 2]> {
    let first = clip.first();
    let canvas = first.picture.canvas;
    let shared = match first.picture.bounds.is_empty() {
        true => by_canvas.get(&canvas).copied().unwrap_or_else(|| feet(first)),
        false => *by_canvas.entry(canvas).or_insert_with(|| first.pivot.unwrap_or_else(|| feet(first))),
    };
    let origin = |frame: &Frame| {
        // Frames that were cropped one by one are stood on their bottom centres.
        let [wider, taller] = [0, 1].map(|axis| frame.picture.canvas[axis] as i32 - canvas[axis] as i32);
        frame.pivot.unwrap_or([shared[0] + wider / 2, shared[1] + taller])
    };
    clip.frames.iter().map(origin).collect()
}

/// A whole number where one is near, since pixel art is then enlarged evenly.
fn scale(pixels_tall: u32) -> f32 {
    let exact = if pixels_tall == 0 { 1.0 } else { USUAL_HEIGHT / pixels_tall as f32 };
    let near = (exact.round() / exact - 1.0).abs() <= 0.15;
    if near { exact.round() } else { ((exact * 100.0).round() / 100.0).max(0.01) }
}

/// Attacks reach forward. Without them, or where they disagree, art is taken to face right.
fn faces_left(clips: &[Clip], plans: &[ClipPlan]) -> bool {
    let (mut left, mut right) = (0.0, 0.0);
    for (clip, plan) in clips.iter().zip(plans) {
        if !role::is_attack(&plan.name) && (clip.form != Form::Row || plan.role.is_some()) {
            continue;
        }
        for (frame, origin) in clip.frames.iter().zip(&plan.origins) {
            for (x, weight) in (frame.picture.bounds.left - origin[0]..)
                .zip(frame.picture.column_weights(frame.picture.bounds.top))
            {
                // Far and solid counts most: a blow, and not the body or a thin blade drawn back.
                let reach = (f64::from(x) + 0.5).powi(2) * weight as f64;
                *(if x < 0 { &mut left } else { &mut right }) += reach;
            }
        }
    }
    left > 2.0 * right
}
