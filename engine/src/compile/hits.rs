//! A move's hits, with the game's defaults filled in.

use super::reporter::{Key, Reporter};
use super::scope::Scope;
use crate::data::{CueDef, Gauge, GrabDef, GrabKind, HitDef, MoveFile};
use crate::limits;
use crate::rules::{Cosmetic, Grab, Hit};
use crate::units::Fix;

pub(super) fn compile(scope: Scope, key: Key, def: &HitDef, file: &MoveFile, reporter: &mut Reporter) -> Hit {
    let list = key.field("instead");
    reporter.at_most(list, "hits", def.instead.len(), limits::HITS);
    let instead = def.instead.iter().take(limits::HITS).enumerate().filter_map(|(index, instead)| {
        let key = list.item(index);
        let condition = scope.expression(key.field("if"), &instead.condition, reporter);
        let other = &file.hits[scope.hit(key.field("hit"), &instead.hit, reporter)?.index()];
        // Its problems are reported where it is compiled under its own name.
        Some((condition, alone(scope, key, other, file, &mut Reporter::new([]))))
    });
    Hit { instead: instead.collect(), ..alone(scope, key, def, file, reporter) }
}

fn alone(scope: Scope, key: Key, def: &HitDef, file: &MoveFile, reporter: &mut Reporter) -> Hit {
    let terms = scope.terms;
    let share = |percent: u16| (u32::from(def.damage) * u32::from(percent) / 100) as i32;
    // However hard a hit is, it does not fill a gauge by itself unless it says so.
    let fill = |gauge: Gauge| Fix::saturating_from_num(share(gauge.fill)).min(gauge.size.0 / 3);
    let chip = file.class.as_ref().and_then(|class| terms.chip.get(class));
    let cue = CueDef {
        sound: def.sound.clone(),
        effect: def.effect.clone(),
        at: None,
        shake: def.shake.unwrap_or(0),
    };
    let stronger = def.stronger.as_ref().and_then(|stronger| {
        let key = key.field("stronger");
        let condition = scope.expression(key.field("if"), &stronger.condition, reporter);
        Some((condition, terms.reaction(key.field("reaction"), &stronger.reaction, reporter)?))
    });
    super::ineffective::check_launch(key.field("launch"), def.launch, reporter);
    Hit {
        damage: def.damage.into(),
        chip: def.chip.map_or(chip.map_or(0, |&percent| share(percent)), i32::from),
        guard: def.guard,
        reaction: scope
            .reaction(key.field("reaction"), &def.reaction, reporter)
            .unwrap_or(terms.usual_reaction),
        air_reaction: scope.reaction(key.field("air_reaction"), &def.air_reaction, reporter),
        counter_reaction: scope.reaction(key.field("counter_reaction"), &def.counter_reaction, reporter),
        stronger,
        instead: Box::default(),
        hitstop: def.hitstop,
        hitstun: def.hitstun,
        blockstun: def.blockstun,
        pushback: def.pushback.map(|it| it.0),
        block_pushback: def.block_pushback.map(|it| it.0),
        launch: def.launch.map(|it| it.vec2()),
        juggle: def.juggle.unwrap_or(1),
        meter_on_hit: def.meter.map_or(share(terms.meter.on_hit), i32::from),
        meter_on_block: share(terms.meter.on_block).min(def.meter.map_or(i32::MAX, i32::from)),
        meter_when_paid: def.meter.map_or(0, i32::from),
        meter_on_receive: share(terms.meter.on_receive),
        guard_damage: def.guard_damage.map_or(fill(terms.guard_gauge), |it| it.0.max(Fix::ZERO)),
        dizzy: def.dizzy.map_or(fill(terms.dizzy_gauge), |it| it.0.max(Fix::ZERO)),
        grab: def.grab.as_ref().map(|def| grab(scope, key.field("grab"), def, reporter)),
        guard_point: def.guard_point,
        reflect: def.reflect,
        harmless: def.harmless,
        show: Cosmetic(scope.staged(key, &cue, reporter).show),
    }
}

fn grab(scope: Scope, key: Key, def: &GrabDef, reporter: &mut Reporter) -> Grab {
    let ranged = def.kind == GrabKind::Range;
    reporter.require(
        ranged == def.range.is_some(),
        key,
        "`kind = \"range\"` and `range` go together",
        "give both or neither",
    );
    Grab {
        kind: def.kind,
        goto: scope.optional_move(key.field("goto"), &def.goto, reporter),
        range: def.range.unwrap_or_default().0,
        breakable: def.breakable.unwrap_or(def.kind == GrabKind::Box),
        air: def.air,
    }
}
