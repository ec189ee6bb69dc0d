use crate::{
    harness::{Adapter, Result},
    model::named::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, |data| Ok(serde_json::from_reader(data)?))),
        ..Adapter::plain(
            |value| Ok(serde_json::to_vec(value)?),
            |data| Ok(serde_json::from_slice(data)?),
        )
    }
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    serde_json::to_writer(&mut stream, value)?;
    Ok(stream)
}
