//! What a new move starts as. Each template has the boxes that moves of its kind usually have.

use super::KeyPath;
use super::draft::MOVE_HEADER;
use super::text::TomlText;
use anyhow::Result;
use kumite_engine::rules::{Fighter, GameRules};
use toml::{Table, Value};

/// The text of a template's main file, and of the companion whose id ends in a suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    pub name: &'static str,
    pub about: &'static str,
    /// Its usual input, with `{0}` to `{3}` for the game's first buttons.
    input: &'static str,
    text: &'static str,
    companion: Option<(&'static str, &'static str)>,
}

macro_rules! template {
    ($name:literal, $input:literal, $file:literal $(+ $suffix:literal)?, $about:literal) => {
        Template {
            name: $name,
            about: $about,
            input: $input,
            text: include_str!(concat!("templates/", $file, ".toml")),
            companion: template!(@companion $file $($suffix)?),
        }
    };
    (@companion $file:literal) => { None };
    (@companion $file:literal $suffix:literal) => { Some(($suffix, include_str!(concat!("templates/", $file, $suffix, ".toml")))) };
}

impl Template {
    pub const ALL: [Self; 9] = [
        template!("Far normal", "5{2}", "far_normal", "A standing strike. It can be thrown."),
        template!("Close normal", "c.5{2}", "close_normal", "Comes out up close, and has no throwable box."),
        template!("Crouching normal", "2{1}", "crouching_normal", "A low strike."),
        template!("Air normal", "j.{2}", "air_normal", "An overhead that ends on landing."),
        template!("Special", "623{2}", "special", "Knocks down, and cannot be thrown while active."),
        template!(
            "Projectile",
            "236{0}",
            "projectile" + "_shot",
            "A move, and the projectile that it spawns."
        ),
        template!("Throw", "6{3}", "throw" + "_hold", "A throw box, and the move that holds and releases."),
        template!("Parry", "214{1}", "parry" + "_counter", "A parry box, and its counter."),
        template!("Blank", "", "blank", "Frames and nothing else."),
    ];

    pub fn usual_input(self, buttons: &[String]) -> String {
        let button = |index: usize| buttons.get(index).or(buttons.last()).map_or("", String::as_str);
        (0..4).fold(self.input.into(), |input: String, index| {
            input.replace(&format!("{{{index}}}"), button(index))
        })
    }

    /// Whether it has an active frame, for one of a sheet's cells to go on.
    pub fn has_phases(self) -> bool {
        self.text.contains("phase = ")
    }

    /// An id as a name: `rising_kick` is "Rising kick".
    pub fn title(id: &str) -> String {
        let mut letters = id.chars().map(|c| if c == '_' { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// The id and the text of each move that it makes.
    pub(super) fn files(
        self,
        id: &str,
        input: &str,
        cells: Option<&(Vec<String>, usize)>,
        game: &GameRules,
        fighter: &Fighter,
    ) -> Result<Vec<(String, String)>> {
        let companion = self.companion.map(|(suffix, text)| (format!("{id}{suffix}"), text));
        let mut files = Vec::new();
        for (own_id, written) in [(id.to_owned(), self.text)].into_iter().chain(companion.clone()) {
            let mut text = TomlText::parse(&format!("{MOVE_HEADER}{written}"))?;
            let table: Table = written.parse()?;
            text.set(&KeyPath::of("name"), &Self::title(&own_id).into())?;
            for (key, value) in KeyPath::texts(&table) {
                let known = match key.last_field().unwrap_or_default() {
                    "input" => text.set(&key, &input.into()).map(|()| !input.is_empty())?,
                    _ if value == "COMPANION" => {
                        text.set(&key, &companion.as_ref().map_or("", |it| &it.0).into()).map(|()| true)?
                    }
                    // Another game may call these otherwise, and then its defaults serve.
                    "class" => game.file.classes.iter().any(|class| class == value),
                    "reaction" => game.file.reactions.contains_key(value),
                    "sound" => fighter.art.media.sounds.contains_key(value),
                    "effect" => fighter.art.media.effects.contains_key(value),
                    "pose" if fighter.pose(value).is_none() => {
                        text.unset(&KeyPath(key.0[..key.0.len() - 1].to_vec()));
                        true
                    }
                    _ => true,
                };
                if !known {
                    text.unset(&key);
                }
            }
            if let Some((sprites, active)) = cells.filter(|_| !table.contains_key("spawned")) {
                spread(&mut text, &table, sprites, *active)?;
            }
            files.push((own_id, text.text()));
        }
        Ok(files)
    }
}

/// Gives the template's first, middle and last frames the sprites before, at and after the active one.
fn spread(text: &mut TomlText, template: &Table, sprites: &[String], active: usize) -> Result<()> {
    let frames = template["frames"].as_array().map_or(&[][..], Vec::as_slice);
    let (list, active) = (KeyPath::of("frames"), active.min(sprites.len().saturating_sub(1)));
    for (index, frame) in frames.iter().enumerate().rev() {
        let own = match index {
            _ if frames.len() == 1 => sprites,
            0 => &sprites[..active],
            _ if index + 1 == frames.len() => sprites.get(active + 1..).unwrap_or_default(),
            _ => &[],
        };
        let own = if own.is_empty() { sprites.get(active..=active).unwrap_or_default() } else { own };
        let (ticks, count) = (frame["ticks"].as_integer().unwrap_or(1), own.len() as i64);
        for (place, sprite) in (0..).zip(own) {
            let share = if frames.len() == 1 {
                ticks
            } else {
                (ticks * (place + 1) / count - ticks * place / count).max(1)
            };
            let at = index + place as usize;
            if place > 0 {
                let mut keys = Table::from_iter([("sprite".to_owned(), Value::from(""))]);
                keys.extend(frame.get("phase").map(|phase| ("phase".to_owned(), phase.clone())));
                text.insert(&list, at, &keys.into())?;
            }
            text.set(&KeyPath::frame(at, "sprite"), &sprite.as_str().into())?;
            text.set(&KeyPath::frame(at, "ticks"), &share.into())?;
        }
    }
    Ok(())
}
