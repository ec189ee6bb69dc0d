//! Any JSON value, whose first token gives its type.

use crate::harness::tokens::{Reader, TokenCodec, Writer};
use serde_json::Value;
use std::collections::HashMap;

impl TokenCodec for Value {
    fn read(reader: &mut Reader) -> Self {
        match reader.token() {
            "b" => bool::read(reader).into(),
            "i" => i64::read(reader).into(),
            "d" => f64::read(reader).into(),
            "s" => String::read(reader).into(),
            "a" => Self::Array(TokenCodec::read(reader)),
            "o" => HashMap::<String, Self>::read(reader).into_iter().collect(),
            _ => Self::Null,
        }
    }

    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Null => writer.token("null"),
            Self::Bool(flag) => write_tagged('b', flag, writer),
            Self::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
                Some(real) => write_tagged('d', &real, writer),
                None => writer.token(format_args!("i {number}")),
            },
            Self::String(text) => write_tagged('s', text, writer),
            Self::Array(items) => write_tagged('a', items, writer),
            Self::Object(entries) => {
                write_tagged('o', &HashMap::from_iter(entries.clone()), writer)
            }
        }
    }
}

fn write_tagged(kind: char, value: &impl TokenCodec, writer: &mut Writer) {
    writer.token(kind);
    value.write(writer);
}
