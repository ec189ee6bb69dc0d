//! Reads and rewrites messages of the user's schema.

use crate::{
    harness::{Adapter, Result},
    model::plain::RootRecord,
};
use apache_avro::{Schema, reader::datum::GenericDatumReader, writer::datum::GenericDatumWriter};
use std::{env, fs};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter::plain(|value| Ok(value.data.clone()), transcode)
}

fn transcode(mut data: &[u8]) -> Result<RootRecord> {
    let (writer, reader) =
        (schema_in("SERDEMARK_WRITER_FILE")?, schema_in("SERDEMARK_READER_FILE")?);
    let resolver = GenericDatumReader::builder(&writer).reader_schema(&reader).build()?;
    let value = resolver.read_value(&mut data)?;
    let data = GenericDatumWriter::builder(&reader).build()?.write_value_to_vec(value)?;
    Ok(RootRecord { data })
}

fn schema_in(variable: &str) -> Result<Schema> {
    Ok(Schema::parse_str(&fs::read_to_string(env::var(variable)?)?)?)
}
