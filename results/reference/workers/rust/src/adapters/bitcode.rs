use crate::{harness::Adapter, model::bitcode::RootRecord};
use bitcode::Buffer;
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<Buffer> = RefCell::new(Buffer::new());
}

// A Buffer keeps its allocations between calls, so the caller gets a copy.
pub fn adapter() -> Adapter<RootRecord> {
    Adapter::plain(
        |value| SCRATCH.with_borrow_mut(|buffer| Ok(buffer.encode(value).to_vec())),
        |data| SCRATCH.with_borrow_mut(|buffer| Ok(buffer.decode(data)?)),
    )
}
