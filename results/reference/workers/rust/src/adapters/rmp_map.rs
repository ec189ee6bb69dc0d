use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::named::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, |data| Ok(rmp_serde::from_read(data)?))),
        ..Adapter::plain(
            |value| scratch::written(|buffer| Ok(rmp_serde::encode::write_named(buffer, value)?)),
            |data| Ok(rmp_serde::from_slice(data)?),
        )
    }
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    rmp_serde::encode::write_named(&mut stream, value)?;
    Ok(stream)
}
