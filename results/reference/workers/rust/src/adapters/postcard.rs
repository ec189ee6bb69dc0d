use crate::{harness::Adapter, model::positional::RootRecord};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter::plain(|value| Ok(postcard::to_stdvec(value)?), |data| Ok(postcard::from_bytes(data)?))
}
