//! A three-way merge of settings, for when another window or a person has changed the stored ones.

use super::{Bindings, OnlineSettings, Settings};
use crate::sound::Volumes;
use kumite_engine::data::Table;

/// Sets `stored` to `local` if this window has changed it from `base`.
fn merge_value<T: Clone + PartialEq>(stored: &mut T, base: &T, local: &T) {
    if local != base {
        stored.clone_from(local);
    }
}

/// Merges the named fields with [`merge_value`]. The pattern makes a field that is left out a compile error.
macro_rules! merge_fields {
    ($type:ident { $($field:ident),* } except { $($other:ident),* }, $stored:expr, $base:expr, $local:expr) => {{
        let $type { $($field,)* $($other: _,)* } = $stored;
        $(merge_value($field, &$base.$field, &$local.$field);)*
    }};
}

fn merge_bindings(stored: &mut Table<Vec<String>>, base: &Table<Vec<String>>, local: &Table<Vec<String>>) {
    stored.retain(|control, _| local.contains_key(control) || !base.contains_key(control));
    let changed = local.iter().filter(|(control, codes)| base.get(*control) != Some(codes));
    stored.extend(changed.map(|(control, codes)| (control.clone(), codes.clone())));
}

impl Settings {
    /// Applies the changes between `base` and `local`, and leaves every other value as it is.
    pub fn apply_changes(&mut self, base: &Self, local: &Self) {
        merge_fields!(
            Settings { fullscreen, whole_scaling, dead_zone, swap_pads, level }
            except { format, volume, online, players, trials },
            &mut *self, base, local
        );
        merge_fields!(Volumes { all, music, sounds } except {}, &mut self.volume, base.volume, local.volume);
        merge_fields!(OnlineSettings { delay, host, join } except {}, &mut self.online, base.online, local.online);
        for ((stored, base), local) in self.players.iter_mut().zip(&base.players).zip(&local.players) {
            merge_fields!(Bindings { opposites } except { keys, pad }, &mut *stored, base, local);
            merge_bindings(&mut stored.keys, &base.keys, &local.keys);
            merge_bindings(&mut stored.pad, &base.pad, &local.pad);
        }
        // The game only ever adds trials.
        for (fighter, names) in &local.trials {
            for name in
                names.iter().filter(|name| base.trials.get(fighter).is_none_or(|it| !it.contains(*name)))
            {
                self.trials.entry(fighter.clone()).or_default().insert(name.clone());
            }
        }
    }
}
