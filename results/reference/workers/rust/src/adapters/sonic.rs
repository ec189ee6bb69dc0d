use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::json::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, |data| Ok(sonic_rs::from_reader(data)?))),
        ..Adapter::plain(
            |value| scratch::written(|buffer| Ok(sonic_rs::to_writer(buffer, value)?)),
            |data| Ok(sonic_rs::from_slice(data)?),
        )
    }
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    sonic_rs::to_writer(&mut stream, value)?;
    Ok(stream)
}
