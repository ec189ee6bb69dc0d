import avro from "avsc";
import { converting, overStreams } from "../harness/adapter.js";
import { fromAvroNames, schema, toAvroNames } from "../model/avro.js";

// Its type declarations lack this constructor's arguments.
const WrappedUnionType = /** @type {any} */ (avro.types.WrappedUnionType);

class DateType extends avro.types.LogicalType {
  /** @param {number} millis */
  _fromValue(millis) {
    return new Date(millis);
  }

  /** @param {unknown} date */
  _toValue(date) {
    return date instanceof Date ? date.getTime() : undefined;
  }

  /** @param {avro.Type} writerType */
  _resolve(writerType) {
    return writerType instanceof DateType ? (/** @type {Date} */ date) => date : undefined;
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

/** Creates an encoder with a reusable buffer. `toBuffer` would encode a value over 1 kB twice.
 * @param {avro.Type} type */
function encoderOf(type) {
  let scratch = Buffer.allocUnsafeSlow(1024);
  return (/** @type {unknown} */ value) => {
    let end = type.encode(value, scratch);
    if (end < 0) {
      scratch = Buffer.allocUnsafeSlow(2 * (scratch.length - end));
      end = type.encode(value, scratch);
    }
    const output = Buffer.allocUnsafe(end);
    scratch.copy(output, 0, 0, end);
    return output;
  };
}

/** Creates the stream API. A RawEncoder also encodes twice, unless the value fits in its batch.
 * @param {avro.Type} type @returns {import("../harness/adapter.js").Api} */
function streamsOf(type) {
  let batchSize = 65536;
  const { encode, decode } = overStreams(
    () => new avro.streams.RawEncoder(type, { batchSize }),
    () => new avro.streams.RawDecoder(type),
  );
  return {
    async encode(value) {
      const output = await encode(value);
      batchSize = Math.max(batchSize, output.length);
      return output;
    },
    decode,
  };
}

export default function setUp() {
  const signed = bigIntType((buffer) => buffer.readBigInt64LE());
  const unsigned = bigIntType((buffer) => buffer.readBigUInt64LE());
  const typeOf = (/** @type {any} */ definition) =>
    avro.Type.forSchema(definition, {
      logicalTypes: { "timestamp-millis": DateType },
      // Optional values are unwrapped. Other unions are wrapped, so that the branch is known.
      wrapUnions: false,
      typeHook: (/** @type {any} */ union, options) =>
        union.isWrapped ? new WrappedUnionType(union, options) : undefined,
    });
  const type = typeOf(schema(signed, unsigned));
  const writerSchema = process.env.SERDEMARK_WRITER_SCHEMA;
  const resolver = writerSchema ? type.createResolver(typeOf(JSON.parse(writerSchema))) : undefined;
  return converting(toAvroNames, fromAvroNames, {
    bytes: { encode: encoderOf(type), decode: (data) => type.fromBuffer(data, resolver) },
    stream: streamsOf(type),
  });
}
