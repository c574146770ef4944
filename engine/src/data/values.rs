//! The small values that files are made of.

use super::table;
use crate::limits;
use crate::units::{Fix, Rect, Vec2};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// A number that may have a fraction. It becomes fixed-point as it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Decimal(pub Fix);

impl Decimal {
    /// The shortest decimal that reads back as this value.
    pub fn to_f64(self) -> f64 {
        self.0.to_string().parse().unwrap_or_default()
    }

    pub fn to_f32(self) -> f32 {
        self.0.to_num()
    }
}

impl TryFrom<f64> for Decimal {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let limit = limits::DISTANCE;
        if value.abs() <= f64::from(limit) {
            Ok(Self(Fix::from_num(value)))
        } else {
            Err(format!("{value} is out of range, expected a number from -{limit} to {limit}"))
        }
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.frac() == 0 {
            serializer.serialize_i32(self.0.to_num())
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl JsonSchema for Decimal {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Decimal".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "minimum": -limits::DISTANCE, "maximum": limits::DISTANCE})
    }
}

/// A list of exactly `N` values. A plain array would silently drop a surplus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exactly<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = Vec::<T>::deserialize(deserializer)?;
        values.try_into().map(Self).map_err(|values: Vec<T>| {
            de::Error::custom(format!("this list has {} values, expected {N}", values.len()))
        })
    }
}

impl<T: Serialize, const N: usize> Serialize for Exactly<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<T: JsonSchema, const N: usize> JsonSchema for Exactly<T, N> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{N} of {}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "items": generator.subschema_for::<T>(), "minItems": N, "maxItems": N})
    }
}

/// `[x, y]`.
pub type Point = Exactly<Decimal, 2>;

impl Default for Point {
    fn default() -> Self {
        Self([Decimal::default(); 2])
    }
}

impl Point {
    pub fn vec2(self) -> Vec2 {
        Vec2 { x: self.0[0].0, y: self.0[1].0 }
    }

    pub fn to_f32(self) -> [f32; 2] {
        self.vec2().to_f32()
    }
}

/// `[back edge, bottom edge, width, height]` from the origin, with x forward and y up.
pub type Area = Exactly<Decimal, 4>;

impl Area {
    pub fn rect(self) -> Rect {
        let [x, y, width, height] = self.0.map(|number| number.0);
        Rect { min: Vec2 { x, y }, max: Vec2 { x: x + width, y: y + height } }
    }
}

impl From<Rect> for Area {
    fn from(Rect { min, max }: Rect) -> Self {
        Self([min.x, min.y, max.x - min.x, max.y - min.y].map(Decimal))
    }
}

/// A number, or an expression in quotes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a value, expected a number or an expression in quotes")]
pub enum Value {
    Number(f64),
    Expression(String),
}

/// `[x, y]`, each a number or an expression.
pub type Values = Exactly<Value, 2>;

/// One word, or a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Several<T>(pub Vec<T>);

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for Several<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

// By hand, because an untagged enum would lose the place and the cause of an error inside.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("text in quotes, or a list of such")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Vec<T>, E> {
                T::deserialize(StrDeserializer::new(word)).map(|one| vec![one])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

impl<T: Serialize> Serialize for Several<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [one] => one.serialize(serializer),
            list => list.serialize(serializer),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Several<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Several {}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<T>();
        json_schema!({"anyOf": [one, {"type": "array", "items": one}]})
    }
}

/// `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        match (number, digits.len()) {
            (Some(rgb), 6) => Ok(Self((rgb << 8 | 0xff).to_be_bytes())),
            (Some(rgba), 8) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(format!("`{text}` is not a colour, expected one like \"#ff8800\"")),
        }
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b, a]): Color) -> Self {
        let alpha = if a == 0xff { String::new() } else { format!("{a:02x}") };
        format!("#{r:02x}{g:02x}{b:02x}{alpha}")
    }
}

/// Part of a move, named by phases and frame labels so that retiming keeps it right.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this is not a window, expected a phase or label, a list of them, \
                 { from = \"label\", to = \"label\" } or { last = 5 }"
)]
pub enum Window {
    /// Every frame with one of these phases or labels.
    Named(Several<String>),
    /// A run of frames or ticks.
    Span(Span),
}

table! {
    /// A run of a move's frames, or its last ticks.
    #[derive(Default)]
    pub struct Span {
        /// The phase or label of the first frame. Default: the move's first.
        pub from: Option<String>,
        /// The phase or label of the last frame. Default: the move's last.
        pub to: Option<String>,
        /// Only this many ticks at the end of the move.
        pub last: Option<u16>,
    }
}
