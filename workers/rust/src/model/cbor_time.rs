//! A time as CBOR's standard date and time string, for `#[serde(with)]`.

use ciborium::tag::Required;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use time::OffsetDateTime;

type Tagged = Required<Text, 0>;

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Text(#[serde(with = "time::serde::rfc3339")] OffsetDateTime);

pub fn serialize<S: Serializer>(time: &OffsetDateTime, serializer: S) -> Result<S::Ok, S::Error> {
    Tagged::serialize(&Required(Text(*time)), serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<OffsetDateTime, D::Error> {
    let Required(Text(time)) = Tagged::deserialize(deserializer)?;
    Ok(time)
}
