use crate::{
    harness::{Adapter, Result},
    model::archivable::RootRecord,
};
use rkyv::{Archived, api::high::to_bytes_in, rancor::BoxedError, util::AlignedVec};
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<AlignedVec> = RefCell::new(AlignedVec::new());
}

// Inputs come from malloc, which aligns them as rkyv needs; validation would catch a misalignment.
pub fn adapter() -> Adapter<RootRecord, RootRecord, AlignedVec, Archived<RootRecord>> {
    Adapter {
        lazy: Some((
            |data| Ok(rkyv::access::<_, BoxedError>(data)?),
            |view| Ok(rkyv::deserialize::<_, BoxedError>(view)?),
        )),
        ..Adapter::plain(encode, |data| Ok(rkyv::from_bytes::<_, BoxedError>(data)?))
    }
}

// The buffer is reused, so the caller gets a copy.
fn encode(value: &RootRecord) -> Result<AlignedVec> {
    SCRATCH.with_borrow_mut(|buffer| {
        buffer.clear();
        Ok(to_bytes_in::<_, BoxedError>(value, buffer)?.clone())
    })
}
