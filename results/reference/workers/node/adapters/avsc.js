import avro from "avsc";
import { converting, overStreams } from "../harness/adapter.js";
import { fromAvroNames, schema, toAvroNames } from "../model/avro.js";

class DateType extends avro.types.LogicalType {
  /** @param {number} millis */
  _fromValue(millis) {
    return new Date(millis);
  }

  /** @param {unknown} date */
  _toValue(date) {
    return date instanceof Date ? date.getTime() : undefined;
  }

  /** @param {avro.Type} written */
  _resolve(written) {
    return written instanceof DateType ? (/** @type {Date} */ date) => date : undefined;
  }
}

/** @param {(buffer: Buffer) => bigint} fromBuffer */
function bigIntType(fromBuffer) {
  return avro.types.LongType.__with({
    fromBuffer,
    toBuffer(/** @type {bigint} */ number) {
      const buffer = Buffer.allocUnsafe(8);
      buffer.writeBigInt64LE(BigInt.asIntN(64, number));
      return buffer;
    },
    fromJSON: BigInt,
    toJSON: String,
    isValid: (/** @type {unknown} */ number) => typeof number === "bigint",
    compare: (/** @type {bigint} */ a, /** @type {bigint} */ b) => Math.sign(Number(a - b)),
  });
}

export default function setUp() {
  const signed = bigIntType((buffer) => buffer.readBigInt64LE());
  const unsigned = bigIntType((buffer) => buffer.readBigUInt64LE());
  const typeOf = (/** @type {any} */ described) =>
    avro.Type.forSchema(described, {
      logicalTypes: { "timestamp-millis": DateType },
      wrapUnions: false,
    });
  const type = typeOf(schema(signed, unsigned));
  const other = process.env.SERDEMARK_WRITER_SCHEMA;
  const resolver = other ? type.createResolver(typeOf(JSON.parse(other))) : undefined;
  return converting(toAvroNames, fromAvroNames, {
    bytes: {
      encode: (value) => type.toBuffer(value),
      decode: (data) => type.fromBuffer(data, resolver),
    },
    stream: overStreams(
      () => new avro.streams.RawEncoder(type),
      () => new avro.streams.RawDecoder(type),
    ),
  });
}
