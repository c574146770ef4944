//! A place in a file that holds one value, and the edits that change it.

use super::shape::{Field, Shape};
use super::typing::Typed;
use super::{Form, hints};
use crate::document::{Edit, KeyPath, MoveEdit, Subject};
use kumite_engine::Source;
use kumite_engine::compile::{KeyStep, join_inside};
use toml::{Table, Value};

#[derive(Clone)]
pub(super) struct Slot {
    pub key: KeyPath,
    pub label: String,
    pub about: &'static str,
    pub shape: &'static Shape,
    pub place: Place,
    /// What it is when it is not set.
    pub default: Option<Value>,
    /// The same in words.
    pub unset: &'static str,
}

#[derive(Clone, PartialEq)]
pub(super) enum Place {
    Required,
    Optional,
    Item {
        list: KeyPath,
        index: usize,
        count: usize,
    },
    /// `named` if the designer chose its name.
    Entry {
        table: KeyPath,
        index: usize,
        named: bool,
    },
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Default,
    Inherited,
    Own,
    /// Its own, in place of an inherited one.
    Overriding,
}

impl Slot {
    pub fn of_field(table: &KeyPath, field: &'static Field) -> Self {
        Self {
            key: table.field(&field.key),
            label: field.key.clone(),
            about: &field.about,
            shape: &field.shape,
            place: if field.required { Place::Required } else { Place::Optional },
            default: field.default.clone(),
            unset: &field.unset,
        }
    }

    pub fn part(&self, key: KeyPath, label: String, shape: &'static Shape, place: Place) -> Self {
        Self { key, label, about: self.about, shape, place, default: None, unset: "" }
    }

    /// The slot that a key of a subject's file is.
    pub fn at(subject: &Subject, key: &KeyPath) -> Option<Self> {
        let (shape, place) = (Shape::of(subject), Place::Required);
        let top = Self {
            key: KeyPath::default(),
            label: String::new(),
            about: "",
            shape,
            place,
            default: None,
            unset: "",
        };
        key.0.iter().try_fold(top, |slot, step| match (slot.shape, step) {
            (Shape::List { item, .. }, KeyStep::Item(index)) => {
                Some(slot.part(slot.key.item(*index), slot.label.clone(), item, Place::Required))
            }
            (Shape::Map { entry, .. }, KeyStep::Field(name)) => {
                let place = Place::Entry { table: slot.key.clone(), index: 0, named: true };
                Some(slot.part(slot.key.field(name), name.clone(), entry, place))
            }
            (shape, KeyStep::Field(name)) => {
                shape.fields().iter().find(|it| it.key == *name).map(|it| Self::of_field(&slot.key, it))
            }
            _ => None,
        })
    }
}

/// A value as a field shows it.
pub(super) fn written(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        Value::Array(items) => items.iter().map(written).collect::<Vec<_>>().join(", "),
        Value::Table(keys) => {
            keys.iter().map(|(key, it)| format!("{key}: {}", written(it))).collect::<Vec<_>>().join("   ")
        }
        other => other.to_string(),
    }
}

pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 { Value::Integer(value as i64) } else { Value::Float(value) }
}

/// Reads typed text as a value of this shape.
pub(super) fn read(shape: &Shape, text: &str) -> Result<Value, String> {
    // An input method for Chinese or Japanese types these full-width.
    let narrow = |it: char| match it {
        '−' => '-',
        '。' => '.',
        '！'..='～' => char::from((it as u32 - 0xfee0) as u8),
        _ => it,
    };
    let plain: String = text.chars().map(narrow).collect();
    let as_number = plain.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite());
    // `1,000` could be either of two numbers.
    let as_number = as_number.filter(|_| plain.split_once(',').is_none_or(|(_, rest)| rest.len() != 3));
    match shape {
        Shape::Number { whole, range } => as_number
            .filter(|it| range.contains(it) && (!whole || it.fract() == 0.0))
            .map(number)
            .ok_or_else(|| {
                let kind = if *whole { "a whole number" } else { "a number" };
                format!("`{text}` is not {kind} from {} to {}", range.start(), range.end())
            }),
        Shape::Expression { or_number } => Ok(as_number.filter(|_| *or_number).map_or(plain.into(), number)),
        Shape::Color => kumite_engine::data::Color::try_from(plain).map(|color| String::from(color).into()),
        Shape::List { item, or_one } => {
            let parts = text.split([',', '，', '、']).map(str::trim).filter(|part| !part.is_empty());
            let mut items = parts.map(|part| read(item, part)).collect::<Result<Vec<_>, _>>()?;
            Ok(if *or_one && items.len() == 1 { items.remove(0) } else { items.into() })
        }
        _ => Ok(text.into()),
    }
}

/// Reads a typed count of ticks or of damage, which may be below 0.
pub fn whole_number(text: &str) -> Result<i32, String> {
    let most = f64::from(u16::MAX);
    Ok(read(&Shape::Number { whole: true, range: -most..=most }, text)?.as_integer().unwrap_or(0) as i32)
}

impl Form<'_, '_> {
    pub fn value(&self, key: &KeyPath) -> Option<&Value> {
        key.get(&self.layers.merged)
    }

    pub(super) fn origin(&self, key: &KeyPath) -> Origin {
        let in_list = key.enclosing_list().is_some();
        match (self.value(key), key.get(&self.layers.own), key.get(&self.layers.inherited)) {
            (None, ..) => Origin::Default,
            (_, None, _) => Origin::Inherited,
            (_, Some(_), Some(_)) if !in_list => Origin::Overriding,
            _ => Origin::Own,
        }
    }

    /// The edit that gives a key a value, or takes it away.
    pub(super) fn change(&self, key: &KeyPath, value: Option<Value>) -> Edit {
        let subject = self.subject.clone();
        let plain = match value.clone() {
            Some(value) => Edit::Set { subject, key: key.clone(), value },
            None => Edit::Unset { subject, key: key.clone() },
        };
        let Subject::Move(moved) = &self.subject else { return plain };
        let text = value.as_ref().and_then(Value::as_str).map(String::from);
        let careful = match &key.0[..] {
            [KeyStep::Field(list), KeyStep::Item(frame), KeyStep::Field(name)] if list == "frames" => {
                let frame = *frame;
                match (name.as_str(), text) {
                    ("sprite", Some(sprite)) => MoveEdit::Sprite { frame, sprite },
                    ("sprite", None) => return self.drop_sprite(frame, plain),
                    ("label", label) => MoveEdit::Label { frame, label },
                    ("phase", _) => MoveEdit::Phase {
                        frames: self.workspace.selection.frames(),
                        phase: value.and_then(|word| word.try_into().ok()),
                    },
                    _ => return plain,
                }
            }
            [KeyStep::Field(table), KeyStep::Field(name)] if table == "hits" => match value {
                Some(_) => MoveEdit::AddHit(name.clone()),
                None if self.origin(key) == Origin::Own => return self.drop_hit(name, plain),
                None => return plain,
            },
            _ => return plain,
        };
        Edit::Move(moved.clone(), careful)
    }

    /// A frame that showed the sprite of the one before it goes on showing that sprite.
    fn drop_sprite(&self, frame: usize, unset: Edit) -> Edit {
        let [this, next] = [frame, frame + 1].map(|frame| KeyPath::frame(frame, "sprite"));
        let carries_on =
            self.value(&KeyPath::of("frames").item(frame + 1)).is_some() && self.value(&next).is_none();
        let kept = self
            .value(&this)
            .filter(|_| carries_on)
            .map(|it| Edit::set(self.subject.clone(), next, it.clone()));
        Edit::Several([unset].into_iter().chain(kept).collect())
    }

    /// No frame is left naming a hit that is gone.
    fn drop_hit(&self, name: &str, unset: Edit) -> Edit {
        let uses = KeyPath::texts(&self.layers.merged).into_iter().filter(|(key, text)| {
            *text == name
                && matches!(key.0[..], [_, KeyStep::Item(frame), _] if *key == KeyPath::frame(frame, "hit"))
        });
        Edit::Several([unset].into_iter().chain(uses.map(|(key, _)| self.change(&key, None))).collect())
    }

    pub fn set(&mut self, key: &KeyPath, value: impl Into<Value>) {
        let edit = self.change(key, Some(value.into()));
        self.workspace.edit(edit);
    }

    /// The edit that leaves a slot with nothing in it.
    pub(super) fn emptied(&self, slot: &Slot) -> Typed {
        let is_inherited =
            slot.key.enclosing_list().is_none() && slot.key.get(&self.layers.inherited).is_some();
        match slot.shape {
            Shape::List { .. } if slot.place != Place::Optional || is_inherited => {
                Ok(self.change(&slot.key, Some(Value::Array(Vec::new()))))
            }
            _ if slot.place != Place::Optional => Err("it needs a value".into()),
            _ if self.value(&slot.key).is_none()
                || self.origin(&slot.key) == Origin::Inherited && is_inherited =>
            {
                Ok(Edit::Several(Vec::new()))
            }
            _ => Ok(self.change(&slot.key, None)),
        }
    }

    /// What a new value starts as: something that works, where the game has anything to name.
    pub(super) fn first_value(&self, shape: &Shape, key: &str) -> Value {
        match shape {
            Shape::Flag => true.into(),
            Shape::Number { range, .. } => {
                number(hints::first_number(key).clamp(*range.start(), *range.end()))
            }
            Shape::Expression { or_number: true } => number(hints::first_number(key)),
            Shape::Expression { .. } => "true".into(),
            Shape::Text => "new".into(),
            Shape::Steps => "wait 10".into(),
            Shape::Color => "#ffffff".into(),
            Shape::Word(words) => words[0].name.as_str().into(),
            Shape::Name(names) => self.names(*names).first().map_or("", |it| &it.name).into(),
            Shape::Tuple(_, 4) if key != "rect" => vec![-16, 0, 32, 64].into(),
            Shape::Tuple(_, 4) => vec![0, 0, 32, 32].into(),
            Shape::Tuple(item, count) => vec![self.first_value(item, key); *count].into(),
            Shape::List { item, or_one: true } => self.first_value(item, key),
            Shape::List { .. } => Value::Array(Vec::new()),
            Shape::Map { keys: Some(names), entry } if matches!(**entry, Shape::Expression { .. }) => {
                let first = self.names(*names).into_iter().take(1);
                first.map(|it| (it.name, self.first_value(entry, key))).collect::<Table>().into()
            }
            Shape::Map { .. } => Table::new().into(),
            Shape::Either(ways) => self.first_value(&ways[0], key),
            Shape::OneOf(fields) => self.first_keys(&fields[..1]).into(),
            Shape::Record(_) if key == "cancels" => self.first_cancel().into(),
            Shape::Record(fields) => self.first_keys(fields).into(),
        }
    }

    pub(super) fn first_keys(&self, fields: &[Field]) -> Table {
        let needed = fields.iter().filter(|field| field.required || field.key == "image");
        let mut keys: Table =
            needed.map(|it| (it.key.clone(), self.first_value(&it.shape, &it.key))).collect();
        let image = keys.get("image").and_then(|path| join_inside(&self.folder(), path.as_str()?));
        let source = image.and_then(|path| self.workspace.document.loader().sources().get(&path));
        if let (Some(Source::Image { width, height }), Some(cell)) = (source, keys.get_mut("cell")) {
            *cell = vec![*width.min(height); 2].into();
        }
        keys
    }

    /// Into every higher class, on contact, while the move is active.
    fn first_cancel(&self) -> Table {
        let classes = self.names(super::names::Names::Classes).into_iter().map(|class| class.name);
        let own = self.layers.merged.get("class").and_then(Value::as_str);
        let higher: Vec<String> = classes.skip_while(|class| Some(class.as_str()) != own).skip(1).collect();
        let is_active = self.names(super::names::Names::Parts).iter().any(|part| part.name == "active");
        let keys = [
            (!higher.is_empty()).then(|| ("into", higher.into())),
            Some(("on", vec!["hit", "block"].into())),
            is_active.then(|| ("during", "active".into())),
        ];
        keys.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
