//! Stores a `u64` as the `i64` with the same bits, for `#[serde(with)]`.

use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i64(*number as i64)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    Ok(i64::deserialize(deserializer)? as u64)
}
