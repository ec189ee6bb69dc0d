//! The plain form in which values cross the protocol. The driver's words are trusted.

use std::{
    collections::HashMap,
    fmt::{Debug, Display, Write},
    iter::Peekable,
    str::{FromStr, Split},
};

pub trait Words {
    fn read(reader: &mut Reader) -> Self;
    fn write(&self, writer: &mut Writer);
}

pub struct Reader<'a>(Peekable<Split<'a, char>>);

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split(' ').peekable())
    }

    pub fn word(&mut self) -> &'a str {
        self.0.next().expect("another word")
    }

    pub fn number<T: FromStr<Err: Debug>>(&mut self) -> T {
        self.word().parse().expect("a number")
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let digits = &self.word()[1..];
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).expect("hex");
        (0..digits.len()).step_by(2).map(byte).collect()
    }
}

#[derive(Default)]
pub struct Writer(String);

impl Writer {
    pub fn word(&mut self, word: impl Display) {
        _ = write!(self.0, " {word}");
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.hex('x', bytes);
    }

    /// Describes a value that the schema's type cannot hold.
    pub fn misfit(&mut self, description: &str) {
        self.hex('!', description.as_bytes());
    }

    fn hex(&mut self, prefix: char, bytes: &[u8]) {
        self.word(prefix);
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        self.0.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
    }

    pub fn text(&self) -> &str {
        self.0.trim_start()
    }
}

/// Implements `Words` for a type, from one expression for each way.
macro_rules! words {
    ($([$generic:ident])? for $type:ty, |$reader:ident| $read:expr, |$value:ident, $writer:ident| $write:expr) => {
        impl$(<$generic: Words>)? Words for $type {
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

words!(for i32, |r| r.number(), |v, w| w.word(v));
words!(for u32, |r| r.number(), |v, w| w.word(v));
words!(for i64, |r| r.number(), |v, w| w.word(v));
words!(for u64, |r| r.number(), |v, w| w.word(v));
words!(for bool, |r| r.word() == "1", |v, w| w.word(u8::from(*v)));
words!(for Vec<u8>, |r| r.bytes(), |v, w| w.bytes(v));
words!(for String, |r| String::from_utf8(r.bytes()).expect("UTF-8"), |v, w| w.bytes(v.as_bytes()));
words!(
    for f32,
    |r| f32::from_bits(u32::from_str_radix(r.word(), 16).expect("hex")),
    |v, w| w.word(format_args!("{:08x}", v.to_bits()))
);
words!(
    for f64,
    |r| f64::from_bits(u64::from_str_radix(r.word(), 16).expect("hex")),
    |v, w| w.word(format_args!("{:016x}", v.to_bits()))
);
words!([T] for Box<T>, |r| Box::new(T::read(r)), |v, w| T::write(v, w));
words!(
    [T] for Option<T>,
    |r| r.0.next_if_eq(&"null").is_none().then(|| T::read(r)),
    |v, w| match v {
        Some(value) => value.write(w),
        None => w.word("null"),
    }
);
words!([T] for Vec<T>, |r| (0..r.number::<usize>()).map(|_| T::read(r)).collect(), |v, w| {
    w.word(v.len());
    v.iter().for_each(|item| item.write(w));
});
words!(
    [T] for HashMap<String, T>,
    |r| (0..r.number::<usize>()).map(|_| (String::read(r), T::read(r))).collect(),
    |v, w| {
        w.word(v.len());
        for (key, item) in v {
            key.write(w);
            item.write(w);
        }
    }
);
