//! The JSON Schemas, read once into the shapes that a form draws.

use super::hints;
use super::names::Names;
use super::picker::Choice;
use crate::document::Subject;
use kumite_engine::data::schema::{referenced, schemas};
use serde_json::Value as Json;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use toml::Value;

#[derive(Debug)]
pub enum Shape {
    Flag,
    Number {
        whole: bool,
        range: RangeInclusive<f64>,
    },
    Text,
    /// The steps of a CPU's response.
    Steps,
    Color,
    /// A condition, or with `or_number` a value that may be a plain number.
    Expression {
        or_number: bool,
    },
    /// One of a fixed set of words.
    Word(Vec<Choice>),
    /// The name of something in the game.
    Name(Names),
    Tuple(Box<Shape>, usize),
    /// With `or_one`, a lone item may be written without its brackets.
    List {
        item: Box<Shape>,
        or_one: bool,
    },
    Record(Vec<Field>),
    /// Entries by name: any name, or one of `keys`.
    Map {
        keys: Option<Names>,
        entry: Box<Shape>,
    },
    /// A table with exactly one of these keys.
    OneOf(Vec<Field>),
    /// Several ways to write one thing.
    Either(Vec<Shape>),
}

/// A key of a table.
#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub about: String,
    pub shape: Shape,
    pub required: bool,
    /// Whether it is shown even when it is not set.
    pub common: bool,
    pub default: Option<Value>,
    /// What leaving it out means, in words.
    pub unset: String,
}

impl Shape {
    pub fn of(subject: &Subject) -> &'static Self {
        static FILES: LazyLock<[(&str, Shape); 8]> = LazyLock::new(|| {
            schemas().map(|(name, root)| (name, read(&root, &root, (text(&root["title"]), ""))))
        });
        let wanted = match subject {
            Subject::Move(_) => "move",
            Subject::Fighter(_) => "fighter",
            Subject::Cpu(_) => "ai",
            Subject::Game => "game",
            Subject::Screens => "screens",
            Subject::Stage(_) => "stage",
            Subject::Combos(_) => "combos",
        };
        &FILES.iter().find(|(name, _)| *name == wanted).expect("every kind of file has a schema").1
    }

    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Record(fields) | Self::OneOf(fields) => fields,
            _ => &[],
        }
    }

    /// Whether it is drawn as a heading with rows below, and not as one row.
    pub fn is_group(&self) -> bool {
        match self {
            Self::Record(_) | Self::Map { .. } | Self::OneOf(_) => true,
            Self::List { item, .. } => item.is_group() || matches!(**item, Self::Tuple(..)),
            _ => false,
        }
    }

    /// Whether a value is written in this one of an [`Self::Either`]'s ways.
    pub fn fits(&self, value: &Value) -> bool {
        match value {
            Value::Boolean(_) => matches!(self, Self::Flag),
            Value::Table(_) => self.is_group(),
            _ => !self.is_group() && !matches!(self, Self::Flag),
        }
    }
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn about(schema: &Json) -> String {
    text(&schema["description"]).replace('\n', " ")
}

/// `place` is the definition and the key that this schema belongs to.
fn read(root: &Json, schema: &Json, place: (&str, &str)) -> Shape {
    match referenced(schema) {
        Some("Color") => return Shape::Color,
        Some("Value") => return Shape::Expression { or_number: true },
        Some(name) => {
            let definition = &root["definitions"][name];
            let has_keys = definition.get("properties").or(definition.get("oneOf")).is_some();
            return read(root, definition, if has_keys { (name, "") } else { place });
        }
        None => {}
    }
    let inner = |schema| Box::new(read(root, schema, place));
    if let Some(ways) = schema["anyOf"].as_array() {
        return match &ways[..] {
            [one, list] if list["items"] == *one => Shape::List { item: inner(one), or_one: true },
            _ => Shape::Either(ways.iter().map(|way| *inner(way)).collect()),
        };
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        if choices.iter().all(|choice| choice["const"].is_string()) {
            return Shape::Word(
                choices.iter().map(|it| Choice::new(text(&it["const"]), about(it))).collect(),
            );
        }
        let described = |choice| fields(root, choice, place.0).map(|it| Field { about: about(choice), ..it });
        return Shape::OneOf(choices.iter().flat_map(described).collect());
    }
    match text(&schema["type"]) {
        "boolean" => Shape::Flag,
        kind @ ("integer" | "number") => {
            let least = schema["minimum"].as_f64().unwrap_or(i32::MIN.into());
            let most = schema["maximum"].as_f64().unwrap_or(i32::MAX.into());
            Shape::Number { whole: kind == "integer", range: least..=most }
        }
        "array" => match schema["maxItems"].as_u64() {
            Some(count) => Shape::Tuple(inner(&schema["items"]), count as usize),
            None => Shape::List { item: inner(&schema["items"]), or_one: false },
        },
        "object" if schema["additionalProperties"].is_object() => {
            Shape::Map { keys: hints::keys(place), entry: inner(&schema["additionalProperties"]) }
        }
        "object" => Shape::Record(fields(root, schema, place.0).collect()),
        _ => hints::text(place),
    }
}

fn fields<'a>(root: &'a Json, schema: &'a Json, definition: &'a str) -> impl Iterator<Item = Field> {
    let keys = schema["properties"].as_object().into_iter().flatten();
    keys.filter(move |(key, _)| !hints::is_drawn((definition, key))).map(move |(key, property)| {
        let about = about(property);
        let said = ["Default: ", "Left out: "].iter().find_map(|lead| about.split_once(lead));
        let unset =
            said.map_or("", |(_, rest)| rest.split(". ").next().unwrap_or(rest).trim_end_matches('.'));
        Field {
            key: key.clone(),
            shape: read(root, property, (definition, key)),
            required: schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key)),
            common: hints::is_common((definition, key)),
            default: Value::try_from(&property["default"]).ok().or_else(|| literal(unset)),
            unset: unset.replace('`', ""),
            about,
        }
    })
}

/// The default that a description gives, if it is a number or a list of words.
fn literal(said: &str) -> Option<Value> {
    let words = said
        .split(" and ")
        .map(|word| word.strip_prefix('`')?.strip_suffix('`').filter(|it| !it.contains('`')));
    let words = || words.collect::<Option<Vec<_>>>().filter(|words| words.len() > 1).map(Value::from);
    said.parse::<i64>().ok().map(Value::from).or_else(words)
}
