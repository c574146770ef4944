//! What a thrower does to its victim: `TargetBind`, `TargetLifeAdd` and `TargetState`.

use super::draft::{Draft, Firings};
use super::expression::Expr;
use super::script::{Controller, State};
use super::timeline::Timeline;
use crate::import::mugen::formats::air::Element;
use crate::import::mugen::units::point;
use kumite_engine::data::{ActionDef, HitDef, HoldDef};
use kumite_engine::limits;

/// The heights of the feet, the waist and the head, on which MUGEN's required sprites have their axes.
const AXES: [f64; 3] = [0.0, 50.0, 90.0];

/// The shared pose nearest to one of the required sprites, and the height of the sprite's axis in it.
fn pose(element: &Element) -> (String, f64) {
    let (group, image) = element.sprite.unwrap_or((5000, 0));
    let (axis, step) = (AXES.get(group as usize % 10).copied().unwrap_or_default(), (image / 10).clamp(0, 5));
    let bent = |name: &str| (format!("{name}_{}", [1, 2, 4][step.min(2) as usize]), axis);
    let angle = match group / 10 {
        500 if step == 0 && !element.flip[1] => return ("standing".into(), axis),
        500 if !element.flip[1] => return bent("bent_back"),
        501 if !element.flip[1] => return bent("bent_forward"),
        502 if !element.flip[1] => return bent("crouch_bent_forward"),
        503 => [0, 45, 90, 90, 135, 135][step as usize],
        504 => 90,
        506 if step > 0 => 180,
        507 => [315, 270, 225][step.min(2) as usize],
        _ => 0,
    };
    // These poses turn about the waist.
    (format!("turn_{}", (angle + 180 * i32::from(element.flip[1])) % 360), axis.min(AXES[1]))
}

impl<'a> Draft<'a, '_> {
    /// What the victim shows while this state holds it.
    fn victim_timeline(&self) -> Option<Timeline<'a>> {
        let states = &self.pass.source.script.states;
        let mut throws = states.values().flat_map(|state| state.of_kind("hitdef"));
        let throw =
            throws.find(|it| it.parameters.constant("p1stateno") == Some(self.state.number.into()))?;
        let victim = states.get(&(throw.parameters.constant("p2stateno")? as i32))?;
        let number = victim.of_kind("changeanim2").next()?.parameters.constant("value")? as i32;
        Some(Timeline::new(number, self.setting.actions.get(&number)?, 0, 0))
    }

    fn ticks_of(&self, kind: &str) -> Vec<(usize, &'a Controller)> {
        let controllers = self.state.controllers.iter().enumerate().filter(|it| it.1.kind == kind);
        controllers
            .flat_map(|(index, it)| {
                self.firings(index, &it.trigger).into_iter().map(move |firing| (firing.0, it))
            })
            .collect()
    }

    pub fn bind(&mut self, controller: &Controller, firings: Firings) -> Result<(), String> {
        let (victim, units, mut acting) =
            (self.victim_timeline(), self.setting.units(), Vec::<(usize, _)>::new());
        let mut before = None;
        for (tick, holds) in firings {
            let place = self
                .values(&controller.parameters, "pos", tick)?
                .iter()
                .map(Expr::number)
                .collect::<Option<Vec<_>>>();
            let place = place.ok_or("its place depends on the match")?;
            // One pose for a whole frame of the thrower's, so that it can be a key of the frame.
            let moment = self.frame_starts[self.frame_at(tick)] + self.timeline.time;
            let shown = victim.as_ref().map(|it| it.elements[it.element(moment)].clone()).unwrap_or_default();
            let (mut pose, axis) = pose(&shown);
            if moment == 0 && self.setting.base.pose("standing_breakable").is_some() {
                pose = "standing_breakable".into();
            }
            self.setting.base.pose(&pose).ok_or(format!("the game has no pose `{pose}`"))?;
            let [x, y] = [0, 1].map(|axis| place.get(axis).copied().unwrap_or_default());
            // The victim faces the thrower, so its own offset counts backward.
            let at =
                point([(x - shown.offset[0]) * units.length, -(y + shown.offset[1]) * units.length - axis]);
            let hold = HoldDef { pose, at, turned: shown.flip[0] != shown.flip[1], front: false };
            let now = (holds, vec![ActionDef::Hold(hold)]);
            if before.as_ref().is_none_or(|(last, then)| last + 1 < tick || *then != now) {
                acting.push((tick, now.clone()));
            }
            before = Some((tick, now));
        }
        self.place_all(controller, acting)
    }

    pub fn handle_victim(&mut self, controller: &Controller, firings: Firings) -> Result<(), String> {
        let Some(last_bind) = self.ticks_of("targetbind").iter().map(|it| it.0).max() else {
            return Err("the state does not hold its target".into());
        };
        let release =
            self.ticks_of("targetstate").iter().map(|it| it.0).filter(|&tick| tick >= last_bind).min();
        let (wounds, mut acting) = (self.ticks_of("targetlifeadd"), Vec::new());
        let (Some(&(first, _)), name) = (firings.first(), format!("hit_{}", self.file.hits.len() + 1)) else {
            return Ok(());
        };
        let damage_of = |controller: &Controller| {
            let added = self.values(&controller.parameters, "value", first)?.first().and_then(Expr::number);
            added.map(|added| -added).ok_or("its damage depends on the match".to_owned())
        };
        // Damage on the tick of the release or after it is the release's. With no release, the last damage lets go.
        let letting_go = release.or(wounds.iter().map(|it| it.0).filter(|&tick| tick >= last_bind).min());
        let lets_go = Some(first) == letting_go && (controller.kind == "targetstate" || release.is_none());
        let hit = match &*controller.kind {
            "targetfacing" if controller.parameters.constant("value") == Some(-1.0) => return Ok(()),
            "targetfacing" => return Err("a held victim faces its thrower".into()),
            _ if lets_go => {
                let damage = wounds
                    .iter()
                    .filter(|it| it.0 >= first)
                    .map(|it| damage_of(it.1))
                    .sum::<Result<f64, _>>()?;
                let state = controller.parameters.constant("value").filter(|_| release.is_some());
                HitDef {
                    damage: damage as u16,
                    ..self.toss(state.and_then(|it| self.pass.source.script.states.get(&(it as i32))))
                }
            }
            "targetstate" => return Err("the victim is still held, in the shared poses".into()),
            _ if letting_go.is_some_and(|tick| first >= tick) => return damage_of(controller).map(drop),
            _ => HitDef { damage: damage_of(controller)? as u16, hitstop: Some(0), ..HitDef::default() },
        };
        if self.file.hits.len() >= limits::HITS {
            return Err(format!("a move has at most {} hits", limits::HITS));
        }
        self.file.hits.insert(name.clone(), hit);
        let action = if lets_go { ActionDef::Release(name) } else { ActionDef::Pummel(name) };
        acting.extend(firings.into_iter().map(|(tick, holds)| (tick, (holds, vec![action.clone()]))));
        self.place_all(controller, acting)
    }

    /// A release at the speed that the victim's own state starts with.
    fn toss(&self, victim: Option<&State>) -> HitDef {
        let speed = victim.and_then(|state| match state.header.list("velset").ok()? {
            [x, y, ..] => x.number().zip(y.number()).filter(|&speed| speed != (0.0, 0.0)),
            _ => None,
        });
        let pull =
            victim.and_then(|state| state.of_kind("veladd").find_map(|it| it.parameters.constant("y")));
        let reaction = if speed.is_some_and(|(x, _)| x > 0.0) { "tossed_back" } else { "tossed_forward" };
        let launch = speed.map(|(x, y)| self.launch(reaction, [-x, -y], pull));
        HitDef { reaction: self.reaction(reaction), launch, hitstop: Some(0), ..HitDef::default() }
    }
}
