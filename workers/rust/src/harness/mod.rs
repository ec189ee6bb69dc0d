//! Speaks the line protocol and times adapters. It uses no measured library.

mod adapter;
mod message;
mod serve;
mod session;
mod tally;
mod timing;
pub mod words;

pub use adapter::Adapter;
pub use serve::serve;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
