//! What the generated conversions need to build an Arrow column, and to find one.
#![allow(dead_code, reason = "a schema may have no column of some kind")]

use crate::harness::Result;
use arrow_array::{Array, ArrayRef, Decimal128Array, RecordBatch};
use std::sync::Arc;

pub fn shared(column: impl Array + 'static) -> ArrayRef {
    Arc::new(column)
}

/// Builds a column from texts that have as many places as its scale.
pub fn decimals<'a>(
    texts: impl Iterator<Item = Option<&'a str>>,
    precision: u8,
    scale: i8,
) -> Result<Decimal128Array> {
    let digits = texts.map(|text| text.map(|text| text.replace('.', "").parse()).transpose());
    let column = digits.collect::<std::result::Result<Vec<Option<i128>>, _>>()?;
    Ok(Decimal128Array::from(column).with_precision_and_scale(precision, scale)?)
}

pub fn optional<'a, A: 'static>(batch: &'a RecordBatch, name: &str) -> Result<Option<&'a A>> {
    let Some(column) = batch.column_by_name(name) else { return Ok(None) };
    let typed = column.as_any().downcast_ref();
    Ok(Some(typed.ok_or_else(|| format!("the column {name} is {}", column.data_type()))?))
}

pub fn required<'a, A: Array + 'static>(batch: &'a RecordBatch, name: &str) -> Result<&'a A> {
    let column = optional::<A>(batch, name)?.filter(|column| column.null_count() == 0);
    Ok(column.ok_or_else(|| format!("the column {name} is missing or has nulls"))?)
}
