use crate::{
    harness::{Adapter, Result},
    model::csv_rows::RootRecord,
};

pub fn adapter() -> Adapter<RootRecord> {
    Adapter::plain(encode, decode)
}

fn encode(table: &RootRecord) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    table.rows().iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.into_inner()?)
}

fn decode(data: &[u8]) -> Result<RootRecord> {
    let rows = csv::Reader::from_reader(data).into_deserialize().collect::<csv::Result<_>>()?;
    Ok(RootRecord::from_rows(rows))
}
