import { zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { parquetRead } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { absent, fromInt64, identity, orNull, unscaled } from "../model/column.js";
import { COLUMNS, makeRow, ROWS } from "../model/columns.js";

/**
 * @typedef {import("../model/column.js").Column} Column
 * @typedef {import("../model/column.js").Convert} Convert
 * @typedef {Omit<import("hyparquet").SchemaElement, "name" | "logical_type">} ColumnType
 * @typedef {ColumnType & { write?: Convert, read?: Convert }} Mapping
 * @typedef {{ count: number, chunks: Map<string, import("hyparquet").ColumnData[]> }} Table
 */

/** @type {Record<string, (column: Column) => Mapping>} */
const MAPPINGS = {
  bool: () => ({ type: "BOOLEAN" }),
  int32: () => ({ type: "INT32" }),
  uint32: () => ({ type: "INT32", converted_type: "UINT_32" }),
  int64: (column) => ({ type: "INT64", write: BigInt, read: fromInt64(column) }),
  uint64: (column) => ({ type: "INT64", converted_type: "UINT_64", write: BigInt, read: fromInt64(column) }),
  float32: () => ({ type: "FLOAT" }),
  float64: () => ({ type: "DOUBLE" }),
  string: () => ({ type: "BYTE_ARRAY", converted_type: "UTF8" }),
  bytes: () => ({ type: "BYTE_ARRAY", read: (view) => Buffer.from(view) }),
  date: () => ({ type: "INT32", converted_type: "DATE" }),
  millis: () => ({ type: "INT64", converted_type: "TIMESTAMP_MILLIS" }),
  micros: (column) => ({ type: "INT64", converted_type: "TIMESTAMP_MICROS", write: BigInt, read: fromInt64(column) }),
  decimal: ({ precision, scale }) => ({
    ...{ type: precision > 18 ? "BYTE_ARRAY" : "INT64", converted_type: "DECIMAL", precision, scale },
    write: unscaled,
    read: (number) => number.toFixed(scale),
  }),
};

const READ_OPTIONS = {
  utf8: false, // Otherwise a column of bytes is decoded as text.
  parsers: { dateFromDays: identity, timestampFromMicroseconds: identity },
  compressors: { ZSTD: (/** @type {Uint8Array} */ page) => zstdDecompressSync(page) },
};

/** @param {Buffer} data @returns {Promise<Table>} */
async function open(data) {
  /** @type {Table} */
  const table = { count: 0, chunks: new Map() };
  await parquetRead({
    ...READ_OPTIONS,
    file: {
      byteLength: data.length,
      slice: (start, end) => new Uint8Array(data.subarray(start, end)).buffer,
    },
    onChunk(chunk) {
      table.chunks.set(chunk.columnName, [...(table.chunks.get(chunk.columnName) ?? []), chunk]);
      table.count = Math.max(table.count, chunk.rowEnd);
    },
  });
  return table;
}

/** @param {string} library */
export default function setUp(library) {
  const columns = COLUMNS.map((column) => {
    const { write = identity, read = identity, ...element } = MAPPINGS[column.kind](column);
    return { ...column, element, write: orNull(write), read: orNull(read) };
  });
  /** @type {(ColumnType & { name: string })[]} */
  const elements = columns.map(({ name, isOptional, element }) => ({
    name,
    repetition_type: isOptional ? "OPTIONAL" : "REQUIRED",
    ...element,
  }));
  const schema = [{ name: "root", num_children: columns.length }, ...elements];
  const codec = library.endsWith("+zstd") ? "ZSTD" : "SNAPPY";
  const compressors = { ZSTD: (/** @type {Uint8Array} */ page) => zstdCompressSync(page) };

  /** @param {Table} table */
  function readAll({ count, chunks }) {
    const readers = columns.map((column) => {
      if (!chunks.has(column.name)) return absent(column);
      const values = new Array(count);
      for (const { rowStart, columnData } of chunks.get(column.name) ?? []) {
        for (let index = 0; index < columnData.length; index++) values[rowStart + index] = columnData[index];
      }
      return (/** @type {number} */ index) => column.read(values[index]);
    });
    return { [ROWS]: Array.from({ length: count }, (_, index) => makeRow(readers, index)) };
  }

  return {
    isAsync: true,
    bytes: {
      encode(/** @type {Record<string, object[]>} */ { [ROWS]: rows }) {
        const columnData = columns.map(({ name, get, write }) => ({ name, data: rows.map((row) => write(get(row))) }));
        return Buffer.from(parquetWriteBuffer({ columnData, schema, codec, compressors }));
      },
      decode: async (/** @type {Buffer} */ data) => readAll(await open(data)),
    },
    lazy: { open, readAll },
  };
}
