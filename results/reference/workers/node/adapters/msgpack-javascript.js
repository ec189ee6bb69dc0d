import { Decoder, Encoder } from "@msgpack/msgpack";
import { hasBigInts, hasBytes } from "../model/plain.js";

export default function setUp() {
  const encoder = new Encoder({ useBigInt64: hasBigInts });
  const decoder = new Decoder({ useBigInt64: hasBigInts });
  return {
    bytes: {
      encode: (/** @type {unknown} */ value) => encoder.encode(value),
      // A decoded bytes field is a view of what it was read from, so that must be a copy.
      decode: (/** @type {Buffer} */ data) => decoder.decode(hasBytes ? Buffer.from(data) : data),
    },
  };
}
