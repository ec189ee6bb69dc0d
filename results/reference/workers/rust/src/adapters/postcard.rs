use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::positional::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter::plain(encode, |data| Ok(postcard::from_bytes(data)?))
}

fn encode(value: &RootRecord) -> Result<Vec<u8>> {
    scratch::written(|buffer| {
        postcard::to_io(value, buffer)?;
        Ok(())
    })
}
