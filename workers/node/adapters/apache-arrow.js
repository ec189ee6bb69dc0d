import * as arrow from "apache-arrow";
import { absent, fromInt64, identity, orNull, unscaled } from "../model/column.js";
import { COLUMNS, makeRow, ROWS } from "../model/columns.js";

/**
 * @typedef {import("../model/column.js").Column} Column
 * @typedef {import("../model/column.js").Convert} Convert
 * @typedef {{ type: arrow.DataType, storage?: arrow.DataType, write?: Convert, read?: Convert }} Mapping
 * Values are set and got as `storage`, where the accessors of `type` would convert them to milliseconds.
 */

/** @param {string} text */
function toDecimal(text) {
  const digits = unscaled(text);
  return new Uint32Array(BigInt64Array.of(digits, digits >> 64n).buffer);
}

/** @param {string} digits @param {number} scale */
function withPoint(digits, scale) {
  const padded = digits.replace(/\d+/, (magnitude) => magnitude.padStart(scale + 1, "0"));
  return scale ? `${padded.slice(0, -scale)}.${padded.slice(-scale)}` : digits;
}

/** @type {Record<string, (column: Column) => Mapping>} */
const MAPPINGS = {
  bool: () => ({ type: new arrow.Bool() }),
  int32: () => ({ type: new arrow.Int32() }),
  uint32: () => ({ type: new arrow.Uint32() }),
  int64: (column) => ({ type: new arrow.Int64(), write: BigInt, read: fromInt64(column) }),
  uint64: (column) => ({ type: new arrow.Uint64(), write: BigInt, read: fromInt64(column) }),
  float32: () => ({ type: new arrow.Float32() }),
  float64: () => ({ type: new arrow.Float64() }),
  string: () => ({ type: new arrow.Utf8() }),
  bytes: () => ({ type: new arrow.Binary(), read: (view) => Buffer.from(view) }),
  date: () => ({ type: new arrow.DateDay(), storage: new arrow.Int32() }),
  millis: () => ({ type: new arrow.TimestampMillisecond("UTC"), write: Number, read: (millis) => new Date(millis) }),
  micros: (column) => ({
    type: new arrow.TimestampMicrosecond("UTC"),
    storage: new arrow.Int64(),
    write: BigInt,
    read: fromInt64(column),
  }),
  decimal: ({ scale, precision }) => ({
    type: new arrow.Decimal(scale, precision, 128),
    write: toDecimal,
    read: (digits) => withPoint(String(digits), scale),
  }),
};

export default function setUp() {
  const columns = COLUMNS.map((column) => {
    const { type, storage = type, write = identity, read = identity } = MAPPINGS[column.kind](column);
    return { ...column, type, storage, write: orNull(write), read: orNull(read) };
  });
  const fields = columns.map(({ name, type, isOptional }) => new arrow.Field(name, type, isOptional));
  const [schema, struct] = [new arrow.Schema(fields), new arrow.Struct(fields)];

  /** @param {object[]} rows */
  function toBatch(rows) {
    const children = columns.map(({ type, storage, write, get }) => {
      const builder = arrow.makeBuilder({ type: storage, nullValues: [null] });
      for (const row of rows) builder.append(write(get(row)));
      return builder.finish().flush().clone(type);
    });
    return new arrow.RecordBatch(schema, arrow.makeData({ type: struct, length: rows.length, children }));
  }

  /** @param {arrow.RecordBatch} batch */
  function toRows(batch) {
    const readers = columns.map((column) => {
      const data = batch.getChild(column.name)?.data[0];
      if (!data) return absent(column);
      const vector = new arrow.Vector([column.storage === column.type ? data : data.clone(column.storage)]);
      return (/** @type {number} */ index) => column.read(vector.get(index));
    });
    return Array.from({ length: batch.numRows }, (_, index) => makeRow(readers, index));
  }

  const open = (/** @type {Buffer} */ data) => arrow.tableFromIPC(data);
  const readAll = (/** @type {arrow.Table} */ table) => ({ [ROWS]: table.batches.flatMap(toRows) });
  return {
    bytes: {
      encode(/** @type {any} */ table) {
        const bytes = arrow.tableToIPC(new arrow.Table(toBatch(table[ROWS])), "stream");
        return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      },
      decode: (/** @type {Buffer} */ data) => readAll(open(data)),
    },
    lazy: { open, readAll },
  };
}
