//! Any JSON value, whose first word tells its kind.

use crate::harness::words::{Reader, Words, Writer};
use serde_json::Value;
use std::collections::HashMap;

impl Words for Value {
    fn read(reader: &mut Reader) -> Self {
        match reader.word() {
            "b" => bool::read(reader).into(),
            "i" => i64::read(reader).into(),
            "d" => f64::read(reader).into(),
            "s" => String::read(reader).into(),
            "a" => Self::Array(Words::read(reader)),
            "o" => HashMap::<String, Self>::read(reader).into_iter().collect(),
            _ => Self::Null,
        }
    }

    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Null => writer.word("null"),
            Self::Bool(flag) => lettered('b', flag, writer),
            Self::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
                Some(real) => lettered('d', &real, writer),
                None => writer.word(format_args!("i {number}")),
            },
            Self::String(text) => lettered('s', text, writer),
            Self::Array(items) => lettered('a', items, writer),
            Self::Object(entries) => lettered('o', &HashMap::from_iter(entries.clone()), writer),
        }
    }
}

fn lettered(kind: char, value: &impl Words, writer: &mut Writer) {
    writer.word(kind);
    value.write(writer);
}
