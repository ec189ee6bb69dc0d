use crate::{harness::Adapter, model::archivable::RootRecord};
use rkyv::{Archived, rancor::BoxedError, util::AlignedVec};

// Inputs come from malloc, which aligns them as rkyv needs; validation would say if not.
pub fn adapter() -> Adapter<RootRecord, RootRecord, AlignedVec, Archived<RootRecord>> {
    Adapter {
        lazy: Some((
            |data| Ok(rkyv::access::<_, BoxedError>(data)?),
            |view| Ok(rkyv::deserialize::<_, BoxedError>(view)?),
        )),
        ..Adapter::plain(
            |value| Ok(rkyv::to_bytes::<BoxedError>(value)?),
            |data| Ok(rkyv::from_bytes::<_, BoxedError>(data)?),
        )
    }
}
