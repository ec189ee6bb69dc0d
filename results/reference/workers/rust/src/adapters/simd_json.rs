use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::json::RootRecord,
};
use simd_json::{
    Buffers,
    serde::{from_reader_with_buffers, from_slice_with_buffers, to_writer},
};
use std::cell::RefCell;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub fn adapter() -> Adapter<RootRecord> {
    Adapter {
        stream: Some((write, read)),
        ..Adapter::plain(|value| scratch::written(|buffer| Ok(to_writer(buffer, value)?)), decode)
    }
}

// simd-json parses in place, so it needs a copy of the input.
fn decode(data: &[u8]) -> Result<RootRecord> {
    INPUT.with_borrow_mut(|input| {
        data.clone_into(input);
        BUFFERS.with_borrow_mut(|buffers| Ok(from_slice_with_buffers(input, buffers)?))
    })
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    to_writer(&mut stream, value)?;
    Ok(stream)
}

fn read(stream: &[u8]) -> Result<RootRecord> {
    BUFFERS.with_borrow_mut(|buffers| Ok(from_reader_with_buffers(stream, buffers)?))
}
