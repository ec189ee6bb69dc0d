use crate::{
    harness::{Adapter, Columnar, Result},
    model::columns::{RootRecord, to_batch, to_rows},
};
use arrow_array::RecordBatch;
use bytes::Bytes;
use parquet::{
    arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReaderBuilder},
    basic::{Compression, ZstdLevel},
    file::properties::WriterProperties,
};

pub fn adapter<const ZSTD: bool>() -> Columnar<RootRecord, RecordBatch> {
    Columnar { rows: Adapter::plain(encode::<ZSTD>, |data| to_rows(&open(data)?)), open, to_rows }
}

fn encode<const ZSTD: bool>(table: &RootRecord) -> Result<Vec<u8>> {
    let properties = ZSTD.then(|| {
        WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default())).build()
    });
    let batch = to_batch(table)?;
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), properties)?;
    writer.write(&batch)?;
    Ok(writer.into_inner()?)
}

// The reader must own its input.
fn open(data: &[u8]) -> Result<Vec<RecordBatch>> {
    let reader = ParquetRecordBatchReaderBuilder::try_new(Bytes::copy_from_slice(data))?.build()?;
    reader.map(|batch| Ok(batch?)).collect()
}
