//! Implements the line protocol and times adapters. It uses no benchmarked library.

mod adapter;
mod counting;
mod message;
mod serve;
mod session;
mod timing;
pub mod tokens;

#[allow(unused_imports, reason = "only a table library is columnar")]
pub use adapter::{Adapter, Columnar};
pub use serve::serve;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
