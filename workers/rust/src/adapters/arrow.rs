use crate::{
    harness::{Adapter, Columnar, Result},
    model::columns::{RootRecord, to_batch, to_rows},
};
use arrow_array::RecordBatch;
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};

pub fn adapter() -> Columnar<RootRecord, RecordBatch> {
    Columnar { rows: Adapter::plain(encode, |data| to_rows(&open(data)?)), open, to_rows }
}

fn encode(table: &RootRecord) -> Result<Vec<u8>> {
    let batch = to_batch(table)?;
    let mut writer = StreamWriter::try_new(Vec::new(), batch.schema_ref())?;
    writer.write(&batch)?;
    Ok(writer.into_inner()?)
}

fn open(data: &[u8]) -> Result<Vec<RecordBatch>> {
    StreamReader::try_new(data, None)?.map(|batch| Ok(batch?)).collect()
}
