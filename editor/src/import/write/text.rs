//! Numbers as a designer would type them.

use toml_edit::Value;

/// To two decimal places, and with no point if it is whole.
pub fn number(number: impl Into<f64>) -> Value {
    let rounded = (number.into() * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

pub fn numbers<T: Into<f64>>(list: impl IntoIterator<Item = T>) -> Value {
    list.into_iter().map(number).collect()
}

pub fn areas(list: impl IntoIterator<Item = [f32; 4]>) -> Value {
    list.into_iter().map(numbers).collect()
}
