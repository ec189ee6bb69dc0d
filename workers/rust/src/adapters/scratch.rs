//! A reusable output buffer, for libraries that would otherwise grow a new one in each call.

use crate::harness::Result;
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Passes the cleared buffer to `write`, and returns an exact copy of what it wrote.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Vec<u8>> {
    SCRATCH.with_borrow_mut(|buffer| {
        buffer.clear();
        write(buffer)?;
        Ok(buffer.clone())
    })
}
