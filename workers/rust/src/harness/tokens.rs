//! Reads and writes values as protocol tokens. Input from the driver is trusted.

use std::{
    collections::HashMap,
    fmt::{Debug, Display, Write},
    iter::Peekable,
    str::{FromStr, Split},
};

/// A value that can be read from and written to tokens.
pub trait TokenCodec {
    fn read(reader: &mut Reader) -> Self;
    fn write(&self, writer: &mut Writer);
}

pub struct Reader<'a>(Peekable<Split<'a, char>>);

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split(' ').peekable())
    }

    pub fn token(&mut self) -> &'a str {
        self.0.next().expect("another token")
    }

    pub fn number<T: FromStr<Err: Debug>>(&mut self) -> T {
        self.token().parse().expect("a number")
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let digits = &self.token()[1..];
        let byte = |offset| u8::from_str_radix(&digits[offset..offset + 2], 16).expect("hex");
        (0..digits.len()).step_by(2).map(byte).collect()
    }
}

#[derive(Default)]
pub struct Writer(String);

impl Writer {
    pub fn token(&mut self, token: impl Display) {
        _ = write!(self.0, " {token}");
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.hex('x', bytes);
    }

    /// Describes a value that the schema's type cannot hold.
    pub fn unexpected(&mut self, description: &str) {
        self.hex('!', description.as_bytes());
    }

    fn hex(&mut self, prefix: char, bytes: &[u8]) {
        self.token(prefix);
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        self.0.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
    }

    pub fn text(&self) -> &str {
        self.0.trim_start()
    }
}

/// Implements `TokenCodec` for a type, from one expression for each direction.
macro_rules! impl_token_codec {
    ($([$generic:ident])? for $type:ty, |$reader:ident| $read:expr, |$value:ident, $writer:ident| $write:expr) => {
        impl$(<$generic: TokenCodec>)? TokenCodec for $type {
            fn read($reader: &mut Reader) -> Self {
                $read
            }

            fn write(&self, $writer: &mut Writer) {
                let $value = self;
                $write
            }
        }
    };
}

impl_token_codec!(for i32, |r| r.number(), |v, w| w.token(v));
impl_token_codec!(for u32, |r| r.number(), |v, w| w.token(v));
impl_token_codec!(for i64, |r| r.number(), |v, w| w.token(v));
impl_token_codec!(for u64, |r| r.number(), |v, w| w.token(v));
impl_token_codec!(for bool, |r| r.token() == "1", |v, w| w.token(u8::from(*v)));
impl_token_codec!(for Vec<u8>, |r| r.bytes(), |v, w| w.bytes(v));
impl_token_codec!(for String, |r| String::from_utf8(r.bytes()).expect("UTF-8"), |v, w| w.bytes(v.as_bytes()));
impl_token_codec!(
    for f32,
    |r| f32::from_bits(u32::from_str_radix(r.token(), 16).expect("hex")),
    |v, w| w.token(format_args!("{:08x}", v.to_bits()))
);
impl_token_codec!(
    for f64,
    |r| f64::from_bits(u64::from_str_radix(r.token(), 16).expect("hex")),
    |v, w| w.token(format_args!("{:016x}", v.to_bits()))
);
impl_token_codec!([T] for Box<T>, |r| Box::new(T::read(r)), |v, w| T::write(v, w));
impl_token_codec!(
    [T] for Option<T>,
    |r| r.0.next_if_eq(&"null").is_none().then(|| T::read(r)),
    |v, w| match v {
        Some(value) => value.write(w),
        None => w.token("null"),
    }
);
impl_token_codec!([T] for Vec<T>, |r| (0..r.number::<usize>()).map(|_| T::read(r)).collect(), |v, w| {
    w.token(v.len());
    v.iter().for_each(|item| item.write(w));
});
impl_token_codec!(
    [T] for HashMap<String, T>,
    |r| (0..r.number::<usize>()).map(|_| (String::read(r), T::read(r))).collect(),
    |v, w| {
        w.token(v.len());
        for (key, item) in v {
            key.write(w);
            item.write(w);
        }
    }
);
