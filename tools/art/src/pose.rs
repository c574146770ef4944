//! Poses as one line of words, read left to right: `stance hip+=4,-2 fh=31,2 streak=fh`.
//!
//! `README.md` lists the words. Distances are those of the standard body, so a pose fits any build.

use anyhow::{Context, Result, bail, ensure};
use glam::{FloatExt, Vec2};
use indexmap::IndexMap;

use crate::shape::{numbers, point};

const MAX_INHERITANCE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limb {
    NearArm,
    FarArm,
    NearLeg,
    FarLeg,
}

impl Limb {
    pub const ALL: [Self; 4] = [Self::NearArm, Self::FarArm, Self::NearLeg, Self::FarLeg];

    /// The word for the limb's end: near or far, hand or foot.
    pub fn word(self) -> &'static str {
        ["nh", "fh", "nf", "ff"][self as usize]
    }

    pub fn named(word: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|limb| limb.word() == word);
        found.with_context(|| format!("`{word}` is not a word of a pose"))
    }

    pub fn is_arm(self) -> bool {
        matches!(self, Self::NearArm | Self::FarArm)
    }

    pub fn is_far(self) -> bool {
        matches!(self, Self::FarArm | Self::FarLeg)
    }
}

#[derive(Clone, Copy, Default)]
pub struct LimbPose {
    /// A wrist from its shoulder, or a sole from the origin.
    pub target: Vec2,
    /// Where the fingers or toes point, in degrees up from forward.
    pub angle: Option<f32>,
    /// The elbow or knee bends the other way.
    pub flipped: bool,
    pub open: bool,
    /// Drawn over the trunk.
    pub front: bool,
}

#[derive(Clone, Copy)]
pub enum Smear {
    /// A crescent over the degrees that the limb has just swept, anticlockwise.
    Arc(Limb, f32),
    Streak(Limb),
}

/// What a prop is placed from.
#[derive(Clone, Copy)]
pub enum Anchor {
    Origin,
    Head,
    Tip(Limb),
}

#[derive(Clone)]
pub struct PlacedProp {
    pub name: String,
    pub on: Anchor,
    pub offset: Vec2,
    pub scale: f32,
    pub angle: f32,
    pub behind: bool,
}

#[derive(Clone, Default)]
pub struct Pose {
    pub hip: Vec2,
    pub lean: f32,
    pub bend: f32,
    pub twist: f32,
    pub head: f32,
    pub limbs: [LimbPose; 4],
    pub rot: f32,
    pub shift: Vec2,
    pub wind: Vec2,
    pub face: String,
    pub rest: bool,
    pub mirror: bool,
    pub bodiless: bool,
    pub smears: Vec<Smear>,
    pub props: Vec<PlacedProp>,
}

impl Pose {
    /// Reads `line`, in which `^` stands for `previous` and other names are looked up in `named`.
    pub fn read(line: &str, previous: &Self, named: &IndexMap<String, String>) -> Result<Self> {
        let mut pose = Self::default();
        let applied = pose.apply(line, previous, named, 0);
        applied.with_context(|| format!("in the pose `{line}`"))?;
        Ok(pose)
    }

    fn apply(
        &mut self,
        line: &str,
        previous: &Self,
        named: &IndexMap<String, String>,
        depth: usize,
    ) -> Result<()> {
        ensure!(depth < MAX_INHERITANCE, "poses inherit in a circle");
        for word in line.split_whitespace() {
            if let Some((key, value)) = word.split_once('=') {
                self.set(key, value)?;
            } else if let Some(name) = word.strip_prefix('~') {
                let mut other = Self::default();
                other.apply(name, previous, named, depth + 1)?;
                self.go_halfway_to(&other);
            } else if let Some(line) = named.get(word) {
                self.apply(line, previous, named, depth + 1)?;
            } else {
                match word {
                    "^" => {
                        *self = previous.clone();
                        self.smears.clear();
                        self.props.clear();
                    }
                    "rest" => self.rest = true,
                    "mirror" => self.mirror = !self.mirror,
                    "bodiless" => self.bodiless = true,
                    _ => bail!("no pose is called `{word}`"),
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        // `key+=` keeps what was there and adds to it.
        let (key, kept) = key.strip_suffix('+').map_or((key, 0.0), |key| (key, 1.0));
        match key {
            "hip" => self.hip = self.hip * kept + point(value)?,
            "shift" => self.shift = self.shift * kept + point(value)?,
            "wind" => self.wind = self.wind * kept + point(value)?,
            "lean" => self.lean = self.lean * kept + value.parse::<f32>()?,
            "bend" => self.bend = self.bend * kept + value.parse::<f32>()?,
            "twist" => self.twist = self.twist * kept + value.parse::<f32>()?,
            "head" => self.head = self.head * kept + value.parse::<f32>()?,
            "rot" => self.rot = self.rot * kept + value.parse::<f32>()?,
            "face" => value.clone_into(&mut self.face),
            "open" => self.choose(value, |limb| &mut limb.open)?,
            "flip" => self.choose(value, |limb| &mut limb.flipped)?,
            "front" => self.choose(value, |limb| &mut limb.front)?,
            "streak" => self.smears.push(Smear::Streak(Limb::named(value)?)),
            "arc" => {
                let (limb, sweep) = value.split_once(',').context("expected `arc=nf,90`")?;
                let arc = Smear::Arc(Limb::named(limb)?, sweep.parse()?);
                self.smears.push(arc);
            }
            "prop" | "behind" => self.props.push(PlacedProp::read(value, key == "behind")?),
            _ => {
                let limb = &mut self.limbs[Limb::named(key)? as usize];
                let [x, y, ref angle @ ..] = numbers(value)?[..] else {
                    bail!("expected `{key}=x,y` or `{key}=x,y,angle`");
                };
                limb.target = limb.target * kept + Vec2::new(x, y);
                limb.angle = angle.first().copied().or(limb.angle.filter(|_| kept > 0.0));
            }
        }
        Ok(())
    }

    /// Sets a flag on the listed limbs and clears it on the others.
    fn choose(&mut self, list: &str, flag: fn(&mut LimbPose) -> &mut bool) -> Result<()> {
        for limb in &mut self.limbs {
            *flag(limb) = false;
        }
        for word in list.split_terminator(',') {
            *flag(&mut self.limbs[Limb::named(word)? as usize]) = true;
        }
        Ok(())
    }

    fn go_halfway_to(&mut self, other: &Self) {
        self.hip = self.hip.midpoint(other.hip);
        self.shift = self.shift.midpoint(other.shift);
        self.wind = self.wind.midpoint(other.wind);
        for (own, theirs) in [
            (&mut self.lean, other.lean),
            (&mut self.bend, other.bend),
            (&mut self.twist, other.twist),
            (&mut self.head, other.head),
            (&mut self.rot, other.rot),
        ] {
            *own = own.lerp(theirs, 0.5);
        }
        for (own, theirs) in self.limbs.iter_mut().zip(other.limbs) {
            own.target = own.target.midpoint(theirs.target);
            own.angle = None;
            own.flipped = theirs.flipped;
        }
        self.face.clone_from(&other.face);
    }
}

impl PlacedProp {
    /// Reads `name[@anchor][:x,y[,scale[,angle]]]`.
    fn read(text: &str, behind: bool) -> Result<Self> {
        let (name, placing) = text.split_once(':').unwrap_or((text, "0,0"));
        let (name, on) = match name.split_once('@') {
            Some((name, "head")) => (name, Anchor::Head),
            Some((name, limb)) => (name, Anchor::Tip(Limb::named(limb)?)),
            None => (name, Anchor::Origin),
        };
        let [x, y, ref more @ ..] = numbers(placing)?[..] else {
            bail!("expected `{name}:x,y`");
        };
        Ok(Self {
            name: name.to_owned(),
            on,
            offset: Vec2::new(x, y),
            scale: more.first().copied().unwrap_or(1.0),
            angle: more.get(1).copied().unwrap_or(0.0),
            behind,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Pose> {
        let named = [("stance", "hip=0,40 lean=10"), ("loop", "loop")];
        let named = named.map(|(name, line)| (name.to_owned(), line.to_owned()));
        Pose::read(line, &Pose::default(), &named.into())
    }

    #[test]
    fn a_pose_inherits_adds_and_blends() {
        let pose = read("stance hip+=4,-2 lean=30 ~stance").unwrap();
        assert_eq!((pose.hip, pose.lean), (Vec2::new(2.0, 39.0), 20.0));
    }

    #[test]
    fn a_bad_pose_names_its_cause() {
        for (line, cause) in [("loop", "circle"), ("stnace", "`stnace`"), ("nh=1", "x,y")] {
            let error = read(line).err().unwrap();
            assert!(error.root_cause().to_string().contains(cause), "{error:#}");
        }
    }
}
