//! The state of one library. The process is short-lived, so inputs are leaked to borrow them
//! freely.

use super::{
    Adapter, Columnar, Result,
    timing::{Loop, Operation},
    tokens::{Reader, TokenCodec, Writer},
};
use std::{
    any::TypeId,
    collections::HashMap,
    time::{Duration, Instant},
};

pub struct Load<'a> {
    pub api: &'a str,
    pub frees: bool,
    pub count: usize,
    pub values: &'a str,
}

pub trait Session {
    fn encode(&mut self, hold: bool) -> Result<String>;
    fn decode(&mut self, data: &str, overwrite: bool) -> Result<String>;
    fn operation(&mut self, name: &str) -> Result<&mut dyn Operation>;
}

type OperationOnInputs = Box<dyn Fn(&'static [Vec<u8>]) -> Box<dyn Operation>>;

pub struct TypedSession<P: 'static, T: 'static, O, V> {
    adapter: Adapter<P, T, O, V>,
    open_columns: Option<OperationOnInputs>,
    frees: bool,
    plain: &'static [P],
    objects: &'static [T],
    inputs: &'static [Vec<u8>],
    operations: HashMap<String, Box<dyn Operation>>,
}

impl<P: TokenCodec, T, O: AsRef<[u8]> + 'static, V: 'static> TypedSession<P, T, O, V> {
    pub fn new(adapter: Adapter<P, T, O, V>, load: &Load) -> Self {
        let mut reader = Reader::new(load.values);
        let plain: Vec<P> = (0..load.count).map(|_| P::read(&mut reader)).collect();
        Self {
            adapter,
            open_columns: None,
            frees: load.frees,
            plain: plain.leak(),
            objects: &[],
            inputs: &[],
            operations: HashMap::new(),
        }
    }

    /// Returns a first call's time. If `P` and `T` are the same type, the copy is harness overhead.
    fn first_ns(call: Duration, copy: Duration) -> u128 {
        let converts = TypeId::of::<P>() != TypeId::of::<T>();
        if converts { call + copy } else { call }.as_nanos()
    }

    fn prepare(&self, name: &str) -> Result<Box<dyn Operation>> {
        let Adapter { encode, decode, from_plain, to_plain, lazy, .. } = self.adapter;
        let (plain, objects, inputs, frees) = (self.plain, self.objects, self.inputs, self.frees);
        if let ("open", Some(open_columns)) = (name, &self.open_columns) {
            return Ok(open_columns(inputs));
        }
        let format = move |object: &T| Ok(values_member([&to_plain(object)]));
        let format_plain = |value: &P| Ok(values_member([value]));
        Ok(match (name, lazy) {
            ("serialize", _) => Loop::boxed(objects, frees, encode, |o| Ok(data_member([o]))),
            ("deserialize", _) => Loop::boxed(inputs, frees, move |data| decode(data), format),
            ("from_plain", _) => Loop::boxed(plain, frees, move |v| Ok(from_plain(v)), format),
            ("to_plain", _) => {
                let decoded = inputs.iter().map(|data| decode(data)).collect::<Result<Vec<T>>>()?;
                Loop::boxed(decoded.leak(), frees, move |v| Ok(to_plain(v)), format_plain)
            }
            ("serialize_plain", _) => {
                let call = move |value| encode(&from_plain(value));
                Loop::boxed(plain, frees, call, |output| Ok(data_member([output])))
            }
            ("deserialize_plain", _) => {
                Loop::boxed(inputs, frees, move |data| Ok(to_plain(&decode(data)?)), format_plain)
            }
            ("open", Some((open, read))) => {
                Loop::boxed(inputs, frees, move |data| open(data), move |view| format(&read(view)?))
            }
            _ => return Err(format!("unknown operation {name}").into()),
        })
    }
}

impl<P: TokenCodec, T, O: AsRef<[u8]> + 'static, V: 'static> Session for TypedSession<P, T, O, V> {
    // An output is owned, so it is always held until the last call.
    fn encode(&mut self, hold: bool) -> Result<String> {
        let (mut objects, mut outputs, mut first) = (Vec::new(), Vec::new(), None);
        for plain in self.plain {
            let (object, copy) = timed(|| (self.adapter.from_plain)(plain));
            let (output, call) = timed(|| (self.adapter.encode)(&object));
            first.get_or_insert(Self::first_ns(call, copy));
            outputs.push(output?);
            objects.push(object);
        }
        self.objects = objects.leak();
        let held = if hold { r#","held":true"# } else { "" };
        Ok(format!(r#"{{{},"first_ns":{}{held}}}"#, data_member(&outputs), first.unwrap_or(0)))
    }

    fn decode(&mut self, data: &str, overwrite: bool) -> Result<String> {
        let mut inputs: Vec<_> = data.split(' ').map(|token| Reader::new(token).bytes()).collect();
        self.inputs = inputs.clone().leak();
        self.operations.retain(|name, _| name.starts_with("serialize") || name == "from_plain");
        let (mut results, mut first) = (Vec::new(), None);
        for input in &mut inputs {
            let (object, call) = timed(|| (self.adapter.decode)(input));
            let object = object?;
            if overwrite {
                input.fill(b'#');
            }
            let (result, copy) = timed(|| (self.adapter.to_plain)(&object));
            first.get_or_insert(Self::first_ns(call, copy));
            results.push(result);
        }
        let overwritten = if overwrite { r#","overwritten":true"# } else { "" };
        let (values, first) = (values_member(&results), first.unwrap_or(0));
        Ok(format!(r#"{{{values},"first_ns":{first}{overwritten}}}"#))
    }

    fn operation(&mut self, name: &str) -> Result<&mut dyn Operation> {
        let operation = match self.operations.remove(name) {
            Some(cached) => cached,
            None => self.prepare(name)?,
        };
        Ok(self.operations.entry(name.into()).or_insert(operation).as_mut())
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn data_member<'a>(outputs: impl IntoIterator<Item = &'a (impl AsRef<[u8]> + 'a)>) -> String {
    let mut writer = Writer::default();
    outputs.into_iter().for_each(|output| writer.bytes(output.as_ref()));
    format!(r#""data":"{}""#, writer.text())
}

fn values_member<'a>(values: impl IntoIterator<Item = &'a (impl TokenCodec + 'a)>) -> String {
    let mut writer = Writer::default();
    values.into_iter().for_each(|value| value.write(&mut writer));
    format!(r#""values":"{}""#, writer.text())
}

impl<P: TokenCodec + 'static, T: 'static, O: AsRef<[u8]> + 'static, V: 'static>
    Adapter<P, T, O, V>
{
    pub fn session(mut self, load: &Load) -> Box<dyn Session> {
        if let Some(stream) = self.stream.filter(|_| load.api == "stream") {
            (self.encode, self.decode) = stream;
        }
        Box::new(TypedSession::new(self, load))
    }
}

impl<T: TokenCodec + 'static, B: 'static> Columnar<T, B> {
    pub fn session(self, load: &Load) -> Box<dyn Session> {
        let Self { rows, open, to_rows } = self;
        let frees = load.frees;
        let mut session = TypedSession::new(rows, load);
        session.open_columns = Some(Box::new(move |inputs| {
            let format = move |batches: &Vec<B>| Ok(values_member([&to_rows(batches)?]));
            Loop::boxed(inputs, frees, move |data| open(data), format)
        }));
        Box::new(session)
    }
}
