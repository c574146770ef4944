//! For how long a cue is kept, so that what it shows can be drawn to its end.

use kumite_engine::rules::Effect;
use kumite_engine::{Cue, Rules};

/// Every cue is kept for this long, which covers a shake and the HUD's words.
pub const MIN_CUE_TICKS: u32 = 60;

pub fn get_effect<'a>(rules: &'a Rules, cue: &Cue) -> Option<&'a Effect> {
    rules.fighters[cue.art].art.media.effects.get_index(cue.show.effect?.index())?.1.as_ref()
}

fn get_duration(effect: &Effect) -> u32 {
    effect.cell_ticks.saturating_mul(effect.sheet.cells.count())
}

/// Whether `cue` can show nothing on `tick` or after it.
pub fn has_expired(rules: &Rules, cue: &Cue, tick: u32) -> bool {
    let age = tick.saturating_sub(cue.tick);
    age > MIN_CUE_TICKS && get_effect(rules, cue).is_none_or(|effect| age >= get_duration(effect))
}

/// The greatest age of a cue that has not expired.
pub fn find_max_lifetime(rules: &Rules) -> u32 {
    let effects = rules.fighters.iter().flat_map(|fighter| fighter.art.media.effects.values().flatten());
    effects.map(get_duration).fold(MIN_CUE_TICKS, u32::max)
}
