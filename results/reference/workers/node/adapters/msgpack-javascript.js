import { Decoder, Encoder } from "@msgpack/msgpack";
import { hasBigInts, hasBytes } from "../model/plain.js";

export default function setUp() {
  const encoder = new Encoder({ useBigInt64: hasBigInts });
  const decoder = new Decoder({ useBigInt64: hasBigInts });
  return {
    bytes: {
      encode: (/** @type {unknown} */ value) => encoder.encode(value),
      // Decoded bytes fields are views of the input, so decode from a copy.
      decode: (/** @type {Buffer} */ data) => decoder.decode(hasBytes ? Buffer.from(data) : data),
    },
  };
}
