//! Parses requests and formats replies without a JSON library, since those are benchmarked.

use super::Result;
use std::{collections::HashMap, fmt::Write};

/// A parsed request. Requests are flat and have no escapes, so splitting on quotes is enough.
pub struct Request<'a>(HashMap<&'a str, &'a str>);

impl<'a> Request<'a> {
    pub fn parse(line: &'a str) -> Self {
        let mut pieces = line.split('"').skip(1);
        let mut members = HashMap::new();
        while let (Some(key), Some(between)) = (pieces.next(), pieces.next()) {
            let mut value = between.trim_matches([':', ',', '}', ' ']);
            if value.is_empty() {
                value = pieces.next().unwrap_or_default();
                pieces.next();
            }
            members.insert(key, value);
        }
        Self(members)
    }

    pub fn text(&self, key: &str) -> Result<&'a str> {
        Ok(self.0.get(key).ok_or(format!("the request has no {key}"))?)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.0.get(key) == Some(&"1")
    }

    pub fn number(&self, key: &str) -> Result<usize> {
        Ok(self.text(key)?.parse()?)
    }
}

pub fn error_reply(message: &str) -> String {
    let mut escaped = String::new();
    for character in message.chars() {
        if character < ' ' || matches!(character, '"' | '\\') {
            _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    format!(r#"{{"error":"{escaped}"}}"#)
}
