//! A buffer that is kept between calls, for the libraries that would grow a new one in each.

use crate::harness::Result;
use std::cell::RefCell;

thread_local! {
    static SCRATCH: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Lends the emptied buffer to `write`, and returns an exact copy of what it wrote.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Vec<u8>> {
    SCRATCH.with_borrow_mut(|buffer| {
        buffer.clear();
        write(buffer)?;
        Ok(buffer.clone())
    })
}
