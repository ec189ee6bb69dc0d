//! The adapter interface, which each module in `adapters/` implements.

use super::Result;

/// A library that works on `T` and writes `O`. `P` is the application's type, usually the same as
/// `T`, and `V` is the view that a lazy library opens.
pub struct Adapter<P, T = P, O = Vec<u8>, V = ()> {
    pub encode: fn(&T) -> Result<O>,
    pub decode: fn(&[u8]) -> Result<T>,
    pub stream: Option<Stream<T, O>>,
    pub from_plain: fn(&P) -> T,
    pub to_plain: fn(&T) -> P,
    pub lazy: Option<Lazy<T, V>>,
}

pub type Stream<T, O> = (fn(&T) -> Result<O>, fn(&[u8]) -> Result<T>);

/// The two stages of decoding: opening a buffer, and reading all of it.
pub type Lazy<T, V> = (fn(&[u8]) -> Result<&V>, fn(&V) -> Result<T>);

impl<P: Clone, O, V> Adapter<P, P, O, V> {
    /// Creates an adapter for a library that works on the application's own types.
    pub fn plain(encode: fn(&P) -> Result<O>, decode: fn(&[u8]) -> Result<P>) -> Self {
        Self { encode, decode, stream: None, from_plain: P::clone, to_plain: P::clone, lazy: None }
    }
}

/// A library that reads a table into batches of columns, `B`, which own their memory.
pub struct Columnar<T, B> {
    pub rows: Adapter<T>,
    pub open: fn(&[u8]) -> Result<Vec<B>>,
    pub to_rows: fn(&[B]) -> Result<T>,
}
