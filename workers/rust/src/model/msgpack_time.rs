//! A time as MessagePack's timestamp extension, for `#[serde(with)]`.
//!
//! It has three forms: 32 bits of seconds; 30 bits of nanoseconds and 34 of seconds; and 32 bits of
//! nanoseconds and 64 of signed seconds.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_bytes::Bytes;
use std::fmt;
use time::OffsetDateTime;

const TIMESTAMP: i8 = -1;
const SECONDS_BITS: u32 = 34;

/// rmp-serde recognizes this name as an extension's type and data.
#[derive(Serialize, Deserialize)]
#[serde(rename = "_ExtStruct")]
struct Extension<T>((i8, T));

pub fn serialize<S: Serializer>(time: &OffsetDateTime, serializer: S) -> Result<S::Ok, S::Error> {
    let write = |data: &[u8]| Extension((TIMESTAMP, Bytes::new(data))).serialize(serializer);
    let (seconds, nanos) = (time.unix_timestamp(), time.nanosecond());
    match u32::try_from(seconds) {
        Ok(seconds) if nanos == 0 => write(&seconds.to_be_bytes()),
        _ if seconds >> SECONDS_BITS == 0 => {
            write(&(u64::from(nanos) << SECONDS_BITS | seconds as u64).to_be_bytes())
        }
        _ => write(&(u128::from(nanos) << 64 | u128::from(seconds as u64)).to_be_bytes()[4..]),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<OffsetDateTime, D::Error> {
    let Extension((TIMESTAMP, Parts { seconds, nanos })) = Extension::deserialize(deserializer)?
    else {
        return Err(de::Error::custom("the extension is not a timestamp"));
    };
    OffsetDateTime::from_unix_timestamp(seconds)
        .and_then(|time| time.replace_nanosecond(nanos))
        .map_err(de::Error::custom)
}

struct Parts {
    seconds: i64,
    nanos: u32,
}

impl<'de> Deserialize<'de> for Parts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Decoder)
    }
}

/// A visitor that borrows the data, to avoid a copy.
struct Decoder;

impl de::Visitor<'_> for Decoder {
    type Value = Parts;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a timestamp of 4, 8 or 12 bytes")
    }

    fn visit_bytes<E: de::Error>(self, data: &[u8]) -> Result<Parts, E> {
        let seconds_bits = match data.len() {
            4 | 8 => SECONDS_BITS,
            12 => 64,
            length => return Err(E::invalid_length(length, &self)),
        };
        let mut padded = [0; 16];
        padded[16 - data.len()..].copy_from_slice(data);
        let bits = u128::from_be_bytes(padded);
        let seconds = (bits & ((1 << seconds_bits) - 1)) as i64;
        Ok(Parts { seconds, nanos: (bits >> seconds_bits) as u32 })
    }
}
