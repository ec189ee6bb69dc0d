use super::scratch;
use crate::harness::{Adapter, Result};
use serde::{Serialize, de::DeserializeOwned};

pub fn adapter<T: Clone + Serialize + DeserializeOwned>() -> Adapter<T> {
    Adapter {
        stream: Some((write, |data| Ok(rmp_serde::from_read(data)?))),
        ..Adapter::plain(
            |value| scratch::written(|buffer| Ok(rmp_serde::encode::write_named(buffer, value)?)),
            |data| Ok(rmp_serde::from_slice(data)?),
        )
    }
}

fn write(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    rmp_serde::encode::write_named(&mut stream, value)?;
    Ok(stream)
}
