use super::scratch;
use crate::{
    harness::{Adapter, Result},
    model::avro::RootRecord,
};
use apache_avro::{Schema, reader::datum::GenericDatumReader, writer::datum::GenericDatumWriter};
use std::{env, sync::LazyLock};

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::parse_str(include_str!("../../formats/dataset.avsc")).expect("a valid schema")
});
static WRITER: LazyLock<GenericDatumWriter> =
    LazyLock::new(|| GenericDatumWriter::builder(&SCHEMA).build().expect("a complete schema"));
static READER: LazyLock<GenericDatumReader> =
    LazyLock::new(|| GenericDatumReader::builder(&SCHEMA).build().expect("a complete schema"));

const WRITER_SCHEMA: &str = "SERDEMARK_WRITER_SCHEMA";

// The library reads only from `Read`, which a slice implements.
pub fn adapter() -> Adapter<RootRecord> {
    let read = if env::var_os(WRITER_SCHEMA).is_some() { read_resolving } else { read };
    Adapter { stream: Some((write, read)), ..Adapter::plain(encode, read) }
}

fn encode(value: &RootRecord) -> Result<Vec<u8>> {
    scratch::written(|buffer| {
        WRITER.write_ser(buffer, value)?;
        Ok(())
    })
}

fn write(value: &RootRecord) -> Result<Vec<u8>> {
    Ok(WRITER.write_ser_to_vec(value)?)
}

fn read(mut stream: &[u8]) -> Result<RootRecord> {
    Ok(READER.read_deser(&mut stream)?)
}

// Only a tree of Values can be resolved against another schema. This is never timed.
fn read_resolving(mut stream: &[u8]) -> Result<RootRecord> {
    let writer_schema = Schema::parse_str(&env::var(WRITER_SCHEMA)?)?;
    let reader = GenericDatumReader::builder(&writer_schema).reader_schema(&SCHEMA).build()?;
    Ok(apache_avro::from_value(&reader.read_value(&mut stream)?)?)
}
