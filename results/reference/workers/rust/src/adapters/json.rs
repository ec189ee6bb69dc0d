use super::scratch;
use crate::harness::{Adapter, Result};
use serde::{Serialize, de::DeserializeOwned};

pub fn adapter<T: Clone + Serialize + DeserializeOwned>() -> Adapter<T> {
    Adapter {
        stream: Some((write, |data| Ok(serde_json::from_reader(data)?))),
        ..Adapter::plain(
            |value| scratch::written(|buffer| Ok(serde_json::to_writer(buffer, value)?)),
            |data| Ok(serde_json::from_slice(data)?),
        )
    }
}

fn write(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    serde_json::to_writer(&mut stream, value)?;
    Ok(stream)
}
