use crate::{
    harness::{Adapter, Result},
    model::encodable::RootRecord,
};
use bincode::config::standard;

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, |mut data| Ok(bincode::decode_from_std_read(&mut data, standard())?))),
        ..Adapter::plain(
            |value| Ok(bincode::encode_to_vec(value, standard())?),
            |data| Ok(bincode::decode_from_slice(data, standard())?.0),
        )
    }
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    bincode::encode_into_std_write(value, &mut stream, standard())?;
    Ok(stream)
}
