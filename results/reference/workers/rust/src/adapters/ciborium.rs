use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::cbor::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, read)),
        ..Adapter::plain(
            |value| scratch::written(|buffer| Ok(ciborium::into_writer(value, buffer)?)),
            read,
        )
    }
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    ciborium::into_writer(value, &mut stream)?;
    Ok(stream)
}

// The library reads only from `Read`, which a slice implements.
fn read(stream: &[u8]) -> Result<RootRecord> {
    Ok(ciborium::from_reader(stream)?)
}
