//! What the schemas do not say about a key. A key that is not listed here is still editable: as
//! plain text, behind the add menu.

use super::names::Names;
use super::shape::Shape;
use kumite_engine::data::BoxKind;

/// A definition's name in the schemas, and one of its keys.
type Place<'a> = (&'a str, &'a str);

/// What a key's text means.
pub(super) fn text(place: Place) -> Shape {
    Shape::Name(match place {
        (_, "if" | "requires" | "until") => return Shape::Expression { or_number: false },
        ("ResponseDef", "do") => return Shape::Steps,
        ("FighterFile", "extends") | (_, "roster") | ("ArcadeDef", "last") => Names::Fighters,
        ("ScreensFile", "font" | "heading_font") => Names::FontFiles,
        ("ScreensFile", "pictures") | ("HudDef", _) | ("TitleDef", "logo" | "background") => {
            Names::ImageFiles
        }
        ("ScreensFile", "text" | "classes") => return Shape::Text,
        ("FighterFile", "remove") => Names::InheritedMoves,
        ("MoveFile", "extends" | "next" | "land") | ("ReactionDef", "move") | (_, "goto") => Names::Moves,
        ("SpawnDef", "move") | (_, "spent") => Names::SpawnedMoves,
        (_, "despawn") => Names::Despawned,
        ("Roles", "hit" | "knockout" | "guard_crush" | "dizzy" | "throw_break" | "dropped") => {
            Names::Reactions
        }
        ("Roles", _) => Names::Moves,
        (_, "reaction" | "air_reaction" | "counter_reaction") => Names::Reactions,
        ("ReactionDef", "crouch" | "air" | "floored" | "block" | "counter" | "land" | "wall" | "then") => {
            Names::Reactions
        }
        (_, "class") => Names::Classes,
        (_, "into") => Names::ClassesAndMoves,
        (_, "hit" | "pummel" | "release") => Names::Hits,
        (_, "during" | "loop" | "seek") | ("Span", _) => Names::Parts,
        (_, "sprite") => Names::Sprites,
        (_, "sheet") => Names::Sheets,
        (_, "pose") => Names::Poses,
        (_, "sound") => Names::Sounds,
        (_, "effect") => Names::Effects,
        (_, "image" | "portrait") => Names::ImageFiles,
        (_, "sounds" | "music") => Names::SoundFiles,
        (_, "button" | "break_buttons") => Names::Buttons,
        (_, "keys") => Names::Keys,
        (_, "stage") => Names::Stages,
        _ => return Shape::Text,
    })
}

/// The names that a table's entries may have, where they are not the designer's own.
pub(super) fn keys((definition, key): Place) -> Option<Names> {
    match key {
        "sounds" if definition == "ScreensFile" => Some(Names::MenuSounds),
        "colors" if definition == "ScreensFile" => Some(Names::Tones),
        "hud" => Some(Names::HudParts),
        "pictures" => Some(Names::Announcements),
        "boxes" => Some(Names::Stances),
        "cues" => Some(Names::Occasions),
        "keys" => Some(Names::Controls),
        "levels" => Some(Names::Levels),
        "pad" => Some(Names::Buttons),
        "chip" | "classes" => Some(Names::Classes),
        "set" | "add" => Some(Names::Variables),
        _ => None,
    }
}

/// Whether nearly everyone needs it.
pub(super) fn is_common((definition, key): Place) -> bool {
    let common: &[&str] = match definition {
        "MoveFile" => &["name", "input", "class"],
        "FrameDef" => &["sprite", "phase"],
        "HitDef" => &["damage", "guard", "reaction", "hitstun", "blockstun"],
        "CancelDef" => &["into", "on", "during"],
        "RuleDef" => &["if"],
        "RowDef" => &["priority", "when", "if", "responses"],
        "ResponseDef" => &["weight"],
        "SkillDef" => &["reaction", "alertness", "accuracy", "hesitation"],
        "GrabDef" => &["kind", "goto"],
        "ParryDef" => &["goto"],
        "ArmorDef" => &["during"],
        "SpawnDef" => &["at"],
        "Span" => &["from", "to", "last"],
        "CueDef" => &["sound", "effect"],
        "FighterFile" => &["name", "extends", "health", "gravity", "portrait"],
        "SheetDef" => &["image", "cell", "origin", "scale"],
        "PoseDef" => &["sprite"],
        "StanceBoxes" => &["hurt", "push"],
        "StageFile" => &["name", "color", "music", "layers"],
        "ScreensFile" => &["font", "heading_font"],
        "TitleDef" => &["logo", "stage", "background", "music"],
        "ArcadeDef" => &["fights", "last"],
        "LayerDef" => &["parallax", "offset"],
        "ReactionDef" => &["kind", "stun", "hitstop", "pushback"],
        _ => &[],
    };
    common.contains(&key)
}

/// Whether it is one of a frame's boxes, which are edited on the canvas.
pub(super) fn is_drawn((definition, key): Place) -> bool {
    definition == "FrameDef" && BoxKind::ALL.iter().any(|kind| kind.word() == key)
}

/// The number that a new value starts as, where 0 would be useless.
pub(super) fn first_number(key: &str) -> f64 {
    match key {
        "scale" | "opacity" | "hits" | "max" | "add" | "set" | "damage_dealt" | "damage_taken" => 1.0,
        "freeze" | "steps" => 8.0,
        "cell" | "rect" => 32.0,
        _ => 0.0,
    }
}
